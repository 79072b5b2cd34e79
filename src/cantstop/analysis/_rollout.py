"""Valuing options by playing the game out."""

from array import array
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from math import fsum, inf, sqrt
from typing import Any, SupportsIndex

from .._base._arguments import bounded
from .._base._options import Progress, chosen_seed
from .._base._workers import Workers
from .._core._core import State
from .._expert.model import Model
from .._expert.network._network import needs_hooks
from .._expert.search._search import play_out
from .._play._play import is_compiled
from ._positions import coach_for
from ._results import Hint, option_of

MAX_GAMES = 10**7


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

    The luck of rolls and draws is :ref:`taken off the results <rollouts>`, and every option gets
    the same dice. Each :class:`Option` has an ``error``.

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
    coach = coach_for(state, model)
    count, dice = bounded(games, "games", 1, MAX_GAMES), chosen_seed(seed)
    workers = Workers(threads, executor, progress)
    weighed = [each for each in coach.weigh(state) if each[0] != "draw"]
    results = [array("d") for _ in weighed]

    def take(batch: range, parts: list[list[float]]) -> None:
        for known, part in zip(results, parts, strict=True):
            known.extend(part)
        workers.progress(batch.stop * len(weighed), count * len(weighed))

    if weighed:
        work = partial(_play, state, model, [each[:2] for each in weighed], dice)
        workers.run(work, count, take, compiled=is_compiled(state) or not needs_hooks(state.rules))
    options = []
    for each, played in zip(weighed, results, strict=True):
        mean = fsum(played) / count
        squares = fsum((result - mean) ** 2 for result in played)
        error = sqrt(squares / (count - 1) / count) if count > 1 else inf
        value = min(max(mean, 0.0), 1.0) if coach.goal == "win" else mean
        option = option_of(each, state.player)
        if option.exact:
            value, error = option.value, 0.0
        options.append(replace(option, value=value, error=error))
    options.sort(key=lambda option: option.value, reverse=coach.goal != "turns")
    return Hint(options, coach.goal)


def _play(
    state: State, model: Model | None, actions: list[tuple[Any, Any]], seed: int, games: range
) -> list[list[float]]:
    coach = coach_for(state, model)
    return [play_out(coach, state, *action, seed, games) for action in actions]
