"""Playing many games between bots."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import SupportsIndex

from .._base._arguments import bounded, is_bool, sequence
from .._base._errors import CantStopError, show
from .._base._options import (
    check_executor,
    check_progress,
    checked_threads,
    chosen_seed,
    cores,
    usable_threads,
)
from .._core._core import Rules, State, rules_or_standard
from .._core._limits import MAX_PLAYERS
from ..bots import Bot
from ._batches import play_here, play_on
from ._match import Match
from ._results import Results
from ._tally import Tally

__all__ = ["Results", "simulate"]

MAX_GAMES = 10**15


def simulate(
    bots: Sequence[Bot],
    games: SupportsIndex = 1_000_000,
    *,
    rules: Rules | None = None,
    start: State | None = None,
    seed: SupportsIndex | None = None,
    threads: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    max_turns: SupportsIndex = 10_000,
    distributions: bool = False,
) -> Results:
    """Play games between bots, and count what happened.

    >>> simulate([bots.RuleOf28(), bots.Random()], games=1000, seed=1).wins
    (911, 89)

    :param bots: one for each seat. They move round by one seat with each game.
    :param games: how many to play.
    :param rules: by default, the standard game for ``len(bots)`` players.
    :param start: a position to play from, in place of ``rules``. The bots then keep their seats.
    :param seed: fixes the results, whatever the threads or executor. By default one is drawn.
    :param threads: by default every core, or one thread if a bot or a hook is written in Python.
        With an ``executor``, the most batches of games that it is given at once.
    :param executor: any :class:`concurrent.futures.Executor`. It is left running.
    :param progress: called as ``progress(done, games)`` on this thread, after each batch.
    :param max_turns: a game that has not ended after this many turns is unfinished.
    :param distributions: whether to gather :attr:`Results.distributions`. The games are the same,
        but they are played from State to State, by default on one thread.
    """
    players = sequence(bots, "bots", MAX_PLAYERS)
    if not 1 <= len(players) <= MAX_PLAYERS:
        raise CantStopError(f"a game takes 1 to {MAX_PLAYERS} bots, not {show(bots)}")
    games = bounded(games, "games", 1, MAX_GAMES)
    seed, threads = chosen_seed(seed), checked_threads(threads)
    check_progress(progress)
    check_executor(executor)
    if not is_bool(distributions):
        raise TypeError(f"distributions must be True or False, not {show(distributions)}")
    position = _position(len(players), rules, start)
    match = Match(players, position, seed, max_turns, start is None, distributions)

    if executor is None:
        batches = play_here(
            match, games, usable_threads(threads or (cores() if match.is_compiled else 1))
        )
    else:
        batches = play_on(executor, match, games, threads)
    zeros = (0,) * len(players)
    total = Tally(wins=zeros, seat_wins=zeros, scores=zeros)
    with closing(batches):
        for tally in batches:
            total += tally
            if progress is not None:
                progress(total.games, games)
    return Results(match, total)


simulate.__module__ = "cantstop"


def _position(players: int, rules: Rules | None, start: State | None) -> State:
    rules_or_standard(rules)
    if start is None:
        return State(Rules(players) if rules is None else rules)
    if not isinstance(start, State):
        raise TypeError(f"start must be a State, not {show(start)}")
    if rules is not None and rules != start.rules:
        raise CantStopError("start has other rules than those given; give only one of the two")
    return start
