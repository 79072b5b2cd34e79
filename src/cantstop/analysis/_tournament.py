"""Every pair of some bots, with the luck of the dice taken out if that is wanted."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import combinations
from typing import Any, SupportsIndex

from .._base._arguments import bounded, is_bool, sequence
from .._base._errors import CantStopError, show
from .._base._options import Progress, chosen_seed
from .._base._workers import Workers, check_wanted
from .._core._core import Rules, State, rules_or_standard
from .._expert.model import Model
from .._expert.search._search import Coach, luck_of
from .._play._bot_protocol import Bot, check_bot
from .._simulation._match import Match, one_order
from .._simulation._match_results import is_untrained, name_of
from .._simulation._simulation import Host, needs_no_python, nth_seed, play, sides_of
from ._estimates import FOLDS, UNIT, Sums, add_game, estimate
from ._standings import Tournament

MAX_BOTS = 64
MAX_GAMES = 10**12


def tournament(
    bots: Sequence[Bot],
    games: SupportsIndex,
    rules: Rules | None = None,
    seed: SupportsIndex | None = None,
    remove_luck: bool = False,
    threads: SupportsIndex | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    *,
    model: Model | None = None,
) -> Tournament:
    """Let every pair of some bots play, and rate them.

    ``seed``, ``threads``, ``executor`` and ``progress`` are as for :func:`simulate`.

    >>> found = cantstop.tournament([bots.Random(), bots.RuleOf28()], games=1000, seed=1)
    >>> found.share(1, 0) > 0.85, found.error(1, 0) < 0.01
    (True, True)

    :param bots: 2 to 64 of them.
    :param games: for each pair, who take the seats in turn.
    :param rules: for two players, or two teams. A bot then takes every seat of one team.
    :param remove_luck: whether to take off each result what the dice and draws did to it. The games
        are the same, and the errors smaller.
    :param model: rates that luck, in place of the shipped one.
    """
    players = sequence(bots, "bots", MAX_BOTS)
    if not 2 <= len(players) <= MAX_BOTS:
        raise CantStopError(f"a tournament takes 2 to {MAX_BOTS} bots, not {show(bots)}")
    for bot in players:
        check_bot(bot)
    if not is_bool(remove_luck):
        raise TypeError(f"remove_luck must be True or False, not {show(remove_luck)}")
    count, dice = bounded(games, "games", 1, MAX_GAMES), chosen_seed(seed)
    workers, start = Workers(threads, executor, progress), State(rules_or_standard(rules))
    sides = _two_sides(start.rules)
    if remove_luck:
        _coach(start.rules, model)
    elif model is not None:
        raise CantStopError("a model serves only to rate the luck; give remove_luck=True too")

    pairs = list(combinations(range(len(players)), 2))
    found, unfinished = {}, 0
    for number, (a, b) in enumerate(pairs):
        # A pair's dice do not depend on how many bots follow it in the list.
        key = nth_seed(dice, b * (b - 1) // 2 + a)
        matches = [
            Match(
                tuple(players[a if side >> seat & 1 else b] for seat in range(start.rules.players)),
                start,
                nth_seed(key, half),
                one_order(start.rules.players),
                per_game=not remove_luck,
            )
            for half, side in enumerate(sides)
        ]
        sums: Sums = Counter()

        def take(played: range, part: Sums, sums: Sums = sums, done: int = number * count) -> None:
            sums.update(part)
            workers.progress(done + played.stop, len(pairs) * count)

        work = partial(_play_pair, matches, sides, bool(remove_luck), model)
        workers.run(work, count, take, compiled=needs_no_python(matches[0]))
        found[a, b] = estimate(sums)
        unfinished += sums["unfinished", 0, 0]
    return Tournament(
        names=tuple(map(name_of, players)),
        games=count,
        seed=dice,
        rules=start.rules,
        remove_luck=bool(remove_luck),
        unfinished=unfinished,
        untrained=tuple(is_untrained(bot, start.rules) for bot in players),
        _pairs=found,
    )


tournament.__module__ = "cantstop"


def _two_sides(rules: Rules) -> list[int]:
    sides = sides_of(rules)
    if len(sides) != 2 or sides[0] & sides[1]:
        raise CantStopError(
            f"a tournament is played in pairs, so it needs rules for two players or two teams, "
            f"not {show(rules)}; simulate plays any table"
        )
    return sorted(sides, key=lambda side: not side & 1)


def _coach(rules: Rules, model: Model | None) -> Coach:
    coach = Coach(rules, model, untrained=True)
    if coach.goal != "win" and model is not None:
        raise CantStopError(f"luck needs a model with the goal 'win', not {show(coach.goal)}")
    return coach


def _play_pair(
    matches: list[Match], sides: list[int], remove_luck: bool, model: Model | None, games: range
) -> Sums:
    """The even games are the first match's, in which the first bot has the first side."""
    sums: Sums = Counter()
    for half, match in enumerate(matches):
        own = range((games.start + 1 - half) // 2, (games.stop + 1 - half) // 2)
        ours, theirs = sides[half], sides[1 - half]
        if remove_luck:
            watcher = _Watcher(_coach(match.start.rules, model), match.start, ours, theirs)
            batch = Host(match, own).watch_actions(watcher.look)
            for game, (points, luck) in zip(own, watcher.games, strict=True):
                add_game(sums, half, game % FOLDS, points, luck)
        else:
            batch = play(match, own)
            winners = bytes(batch.records[0]) if batch.records else b""
            for seats in set(winners):
                add_game(sums, half, 0, _points(seats, ours, theirs), 0, winners.count(seats))
        sums["unfinished", 0, 0] += batch.tally.unfinished
    return sums


def _points(winners: int, ours: int, theirs: int) -> int:
    """Each is a bit for each seat. A side also wins if only some of it is left."""
    return 1 + bool(winners & ours) - bool(winners & theirs)


class _Watcher:
    """Notes each game's half points and luck, for the side in some seats."""

    def __init__(self, coach: Coach, start: State, ours: int, theirs: int) -> None:
        self._coach, self._start, self._ours, self._theirs = coach, start, ours, theirs
        self._seats = [seat for seat in range(start.rules.players) if ours >> seat & 1]
        self.games: list[tuple[int, int]] = []

    def look(self, steps: list[tuple[tuple[Any, ...], State]]) -> None:
        before, luck = self._start, 0.0
        for action, after in steps:
            if action[0] in ("roll", "draw"):
                check_wanted()
                playing = [seat for seat in self._seats if seat not in before.resigned]
                luck += luck_of(self._coach, before, after, (playing or self._seats)[-1])
            before = after
        points = _points(sum(1 << seat for seat in before.winners), self._ours, self._theirs)
        self.games.append((points, round(luck * UNIT)))
