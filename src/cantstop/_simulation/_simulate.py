"""`simulate`: its arguments, and the sum of its batches."""

from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import SupportsIndex

from .._base._arguments import bounded, is_bool, sequence
from .._base._errors import CantStopError, show
from .._base._options import chosen_seed
from .._base._workers import Workers
from .._core._core import Rules, State, checked_state, rules_or_standard
from .._core._limits import MAX_PLAYERS
from .._play._bot_protocol import Bot, check_bot
from ._match import MAX_TURNS, Match, every_order, one_order
from ._match_results import Results
from ._replay import bots_in_python
from ._simulation import needs_no_python, play
from ._tally import Batch, Tally

MAX_GAMES = 10**15
MAX_GAMES_KEPT = 10**8  # of 13 bytes each
MOST_TURNS = 10**9
TRAILS = 1024  # so a replay is checked by playing at most this part of the games again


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
    max_turns: SupportsIndex = MAX_TURNS,
    distributions: bool = False,
    per_game: bool = False,
) -> Results:
    """Play games between bots, and count what happened.

    >>> simulate([bots.RuleOf28(), bots.Random()], games=1000, seed=1).wins
    (911, 89)

    :param bots: one for each seat. From game to game they go through every order of seats.
    :param games: how many to play.
    :param rules: by default, the standard game for ``len(bots)`` players.
    :param start: a position to play from, in place of ``rules``. The bots then keep their seats.
    :param seed: fixes the results, whatever the threads or executor. By default one is drawn.
    :param threads: by default every core, or one thread if a bot or a hook is written in Python.
        With an ``executor``, the most batches of games that it is given at once.
    :param executor: any :class:`concurrent.futures.Executor`. It is left running.
    :param progress: called as ``progress(done, games)`` on this thread, after each batch.
    :param max_turns: a game that has not ended after this many turns is unfinished.
    :param distributions: whether to gather :attr:`Results.distributions`.
    :param per_game: whether to keep :attr:`Results.per_game`.
    """
    players = sequence(bots, "bots", MAX_PLAYERS)
    if not 1 <= len(players) <= MAX_PLAYERS:
        raise CantStopError(f"a game takes 1 to {MAX_PLAYERS} bots, not {show(bots)}")
    for name, flag in ("distributions", distributions), ("per_game", per_game):
        if not is_bool(flag):
            raise TypeError(f"{name} must be True or False, not {show(flag)}")
    count = bounded(games, "games", 1, MAX_GAMES)
    if per_game and count > MAX_GAMES_KEPT:
        raise CantStopError(f"per_game keeps at most {MAX_GAMES_KEPT:,} games, not {count:,}")
    workers = Workers(threads, executor, progress)
    position = _position(len(players), rules, start)
    for bot in players:
        check_bot(bot)
    match = Match(
        players,
        position,
        chosen_seed(seed),
        (every_order if start is None else one_order)(len(players)),
        bounded(max_turns, "max_turns", 1, MOST_TURNS),
        bool(distributions),
        bool(per_game),
    )
    if bots_in_python(match):
        match = replace(match, games_in_a_trail=-(-count // TRAILS))
    return _play_match(match, count, workers)


simulate.__module__ = "cantstop"


def _position(players: int, rules: Rules | None, start: State | None) -> State:
    rules_or_standard(rules)
    if start is None:
        start = State(Rules(players) if rules is None else rules)
    elif not isinstance(start, State):
        raise TypeError(f"start must be a State, not {show(start)}")
    elif rules is not None and rules != start.rules:
        raise CantStopError("start has other rules than those given; give only one of the two")
    if start.rules.players != players:
        raise CantStopError(
            f"the rules seat {start.rules.players}, so give one bot for each seat, not {players}"
        )
    return checked_state(start)


def _play_match(match: Match, games: int, workers: Workers) -> Results:
    total = Tally.empty(len(match.bots))
    records = (array("B"), array("i"), array("q")) if match.per_game else None
    trails = array("I", [0]) * (
        -(-games // match.games_in_a_trail) if match.games_in_a_trail else 0
    )

    def take(played: range, batch: Batch) -> None:
        nonlocal total
        total += batch.tally
        for whole, part in zip(records or (), batch.records or (), strict=True):
            whole.extend(part)
        for group, trail in batch.trails.items():
            trails[group] = (trails[group] + trail) % 2**32
        workers.progress(played.stop, games)

    workers.run(partial(play, match), games, take, compiled=needs_no_python(match))
    return Results(match, total, records, trails)
