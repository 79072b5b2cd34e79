"""Valuing options by playing the game out."""

from array import array
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from math import fsum, inf, sqrt
from typing import Any, SupportsIndex

from .._base._arguments import bounded
from .._base._options import Progress, chosen_seed
from .._core._core import State, checked_state
from .._expert.model import Model
from .._expert.search._search import Coach, play_out
from ._results import Hint, option_of
from ._workers import MAX_GAMES, Workers

_BATCH = 16


def rollout(
    state: State,
    games: SupportsIndex = 500,
    *,
    seed: SupportsIndex | None = None,
    model: Model | None = None,
    threads: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Hint:
    """Every option of the player to act, best first, by what Experts make of it in play.

    The luck of each roll is :ref:`taken off the results <rollouts>`, and every option gets the
    same dice. Each :class:`Option` has an ``error``.

    >>> state = State.parse("4:7,8:11/6:11,7:7,10:7 p0 - 1,1,6,6")
    >>> [(option.move, option.error < 0.005) for option in analysis.rollout(state, 200, seed=1)]
    [((2, 12), True), ((7, 7), True)]

    :param games: how many to play for each option, up to 10 million.
    :param seed: fixes the results, whatever the threads or executor. By default one is drawn.
    :param threads: by default every core, or one thread if a hook is written in Python. With an
        ``executor``, the most batches of games that it is given at once.
    :param executor: any :class:`concurrent.futures.Executor`. It is left running.
    :param progress: called as ``progress(done, total)`` on this thread, with counts of games over
        all the options.
    """
    coach = Coach(checked_state(state).rules, model)
    count, dice = bounded(games, "games", 1, MAX_GAMES), chosen_seed(seed)
    workers = Workers(threads, executor, progress)
    actions = [option[:2] for option in coach.weigh(state)]
    if not actions:
        return Hint((), coach.goal)
    batches = workers.run(
        partial(_play, state, model, actions, dice),
        state,
        count,
        _BATCH,
        lambda done: workers.progress(done * len(actions), count * len(actions)),
    )
    options = []
    for (action, detail), parts in zip(actions, zip(*batches, strict=True), strict=True):
        mean = fsum(result for part in parts for result in part) / count
        squares = fsum((result - mean) ** 2 for part in parts for result in part)
        error = sqrt(squares / (count - 1) / count) if count > 1 else inf
        value = min(max(mean, 0.0), 1.0) if coach.goal == "win" else mean
        options.append(option_of(action, detail, value, error))
    options.sort(key=lambda option: option.value, reverse=coach.goal != "turns")
    return Hint(options, coach.goal)


def _play(
    state: State, model: Model | None, actions: list[tuple[Any, Any]], seed: int, games: range
) -> list[Sequence[float]]:
    coach = Coach(state.rules, model)
    return [array("d", play_out(coach, state, *action, seed, games)) for action in actions]
