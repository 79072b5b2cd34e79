"""The exact odds of the next rolls.

Each function takes a :class:`~cantstop.State` in which a roll is allowed, or some columns. Columns
stand for a turn with a marker on each of them, none free and none that gets to the top.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice
from math import comb
from typing import SupportsIndex

from ._base._arguments import bounded, integer
from ._base._errors import CantStopError, show
from ._core._core import (
    Rules,
    State,
    interrupts,
    pairings_by_roll,
    rules_or_standard,
    settled_by,
    turn_has_ended,
    uncached,
)
from ._core._limits import MAX_MARKERS, MAX_OUTCOMES
from ._core._phase import Phase
from ._core.hooks._variant import overrides
from ._play._play import holding

__all__ = ["bust", "expected_steps", "survival", "table"]

_MAX_ROLLS = 10_000
_MAX_ROWS = 10_000
_MAX_POSITIONS = 100_000  # that `survival` visits; a turn on the standard board has fewer
_MAX_WORK = 5_000_000  # positions valued, each once more for every 20 rolls in its fraction
_OFFERING = "moves", "landing", "may_climb", "after_roll"

_Where = State | Iterable[SupportsIndex]
_Weight = int | Fraction
_Lottery = tuple[tuple[_Weight, int], ...]  # chances, and the numbers of positions
_BUST, _SAFE = -1, 0  # in place of a position's number: the turn has ended


def bust(where: _Where, *, rules: Rules | None = None) -> Fraction:
    """The chance that the next roll has no legal move.

    >>> odds.bust((6, 7, 8))
    Fraction(13, 162)
    >>> odds.bust(State().replace(markers={6: 1, 7: 13, 8: 1}))
    Fraction(19, 108)
    """
    if type(where) is State and rules is None and not interrupts(where.rules):
        return _exactly(where.bust_probability())
    return sum((chance * risk for chance, risk, _ in _cases(where, rules, False)), Fraction())


def survival(where: _Where, rolls: SupportsIndex = 1, *, rules: Rules | None = None) -> Fraction:
    """The chance of this many rolls in a row without a bust, with the safest moves.

    >>> round(float(odds.survival((6, 7, 8), rolls=5)), 3)
    0.658
    >>> round(float(odds.survival(State().replace(markers={2: 1, 12: 1}), rolls=5)), 3)
    0.326
    """
    count = bounded(rolls, "rolls", 0, _MAX_ROLLS)
    if isinstance(where, State):
        return _Turn(_checked(where, rules), count).survival()
    cases = _cases(where, rules, False)
    return sum((chance * (1 - risk) ** count for chance, risk, _ in cases), Fraction())


def expected_steps(where: _Where, *, rules: Rules | None = None) -> Fraction:
    """The mean number of steps in the next roll's longest legal move; a bust counts 0.

    >>> round(float(odds.expected_steps((6, 7, 8))), 4)
    1.3179
    """
    return sum((chance * steps for chance, _, steps in _cases(where, rules, True)), Fraction())


def table(rules: Rules | None = None) -> dict[tuple[int, ...], Fraction]:
    """The :func:`bust` chance of each way to place all the markers, in the columns' order.

    >>> chances = odds.table()
    >>> len(chances), min(chances, key=chances.get)
    (165, (6, 7, 8))
    """
    rules = rules_or_standard(rules)
    markers = min(rules.markers, len(rules.columns))
    if (rows := comb(len(rules.columns), markers)) > _MAX_ROWS:
        raise CantStopError(
            f"this table would have {rows:,} rows, and the limit is {_MAX_ROWS:,}; "
            "ask odds.bust for the columns that you need"
        )
    return {columns: bust(columns, rules=rules) for columns in combinations(rules.columns, markers)}


@lru_cache(maxsize=4096)
def _exactly(chance: float) -> Fraction:
    return Fraction(chance).limit_denominator()  # there are far fewer than a million throws


def _checked(state: State, rules: Rules | None) -> State:
    if rules is not None and rules_or_standard(rules) != state.rules:
        raise CantStopError("this State has other rules than those given; leave out rules")
    if not state.can_roll:
        state.bust_probability()  # says why not
    return state


def _cases(
    where: _Where, rules: Rules | None, count_steps: bool
) -> list[tuple[_Weight, Fraction, Fraction]]:
    """The positions that are meant: each one's chance, its chance of a bust, and its steps."""
    if isinstance(where, State):
        return [(1, *_next_roll(_checked(where, rules)))]
    rules = rules_or_standard(rules)
    columns = _read_columns(where, rules)
    if rules.variants and any(overrides(rules.variants, hook) for hook in _OFFERING):
        return [(chance, *_next_roll(state)) for chance, state in _stand_ins(columns, rules)]
    busts = steps = throws = 0
    # A `pairings` hook may ask about its rules while they still have the standard pairings.
    for sums, pairings, ways in _sums(rules, id(pairings_by_roll(rules))):
        throws += ways
        if columns.isdisjoint(sums):
            busts += ways
        elif count_steps:
            steps += ways * max([sum(map(columns.__contains__, each)) for each in pairings])
    return [(1, Fraction(busts, throws), Fraction(steps, throws))]


@lru_cache(maxsize=16)
def _sums(rules: Rules, table: int) -> list[tuple[set[int], frozenset[tuple[int, ...]], int]]:
    """For the rolls that read alike: all their sums, those of each pairing, and their ways."""
    found: Counter[frozenset[tuple[int, ...]]] = Counter()
    for pairings, (_, ways) in zip(pairings_by_roll(rules), rules.rolls, strict=True):
        found[frozenset(tuple(sorted(map(sum, pairing))) for pairing in pairings)] += ways
    return [({*sum(pairings, ())}, pairings, ways) for pairings, ways in found.items()]


def _read_columns(where: object, rules: Rules) -> frozenset[int]:
    if isinstance(where, Mapping):
        raise TypeError(
            "markers alone do not tell the rules or the claims: give the State, or columns such "
            f"as (6, 7, 8), not the mapping {show(where)}"
        )
    if not isinstance(where, Iterable) or isinstance(where, str | bytes):
        raise TypeError(f"give a State, or columns such as (6, 7, 8), not {show(where)}")
    columns = [integer(column, "a column") for column in islice(where, len(rules.columns) + 1)]
    for column in columns:
        rules.height(column)  # refuses one that is not on the board
    if not columns or len(set(columns)) < len(columns):
        raise CantStopError(f"give one or more columns, each of them once, not {show(columns)}")
    return frozenset(columns)


def _stand_ins(columns: frozenset[int], rules: Rules) -> list[tuple[_Weight, State]]:
    """Positions to show to hooks: these markers on an empty board, after the opening's draws."""
    if len(columns) > MAX_MARKERS or min(map(rules.height, columns)) < 2:
        raise CantStopError(
            f"the hooks of {show(rules.variants)} need a position to look at: give a State, or "
            f"at most {MAX_MARKERS} columns that have a space below the top"
        )
    return [(chance, holding(state, columns)) for chance, state in _empty_boards(rules)]


@lru_cache(maxsize=4)
def _empty_boards(rules: Rules) -> list[tuple[_Weight, State]]:
    opening = State(uncached(rules))
    return [
        (chance, state.replace(banked=[{}] * rules.players, markers={}, dice=None))
        for chance, state, _ in _answered(opening, None, False)
    ]


def _next_roll(state: State) -> tuple[Fraction, Fraction]:
    """The chance of a bust, and the mean steps of the longest move."""
    busts: _Weight = 0
    steps: _Weight = 0
    for ways, after, ending in _rolled(state):
        busts += ways * (ending == _BUST)
        steps += ways * max(map(len, after.legal_moves()), default=0) if ending is None else 0
    throws = sum(ways for _, ways in state.rules.rolls)
    return Fraction(busts, throws), Fraction(steps, throws)


def _rolled(state: State) -> Iterator[tuple[_Weight, State, int | None]]:
    """What the next roll may lead to, by its ways; with _BUST or _SAFE if the turn has ended."""
    for dice, ways in state.rules.rolls:
        if interrupts(state.rules):
            for chance, after, ending in _answered(state.roll(dice), state, True):
                yield ways * chance, after, ending
        elif state.legal_moves(dice):
            after = state.roll(dice)
            yield ways, after, _SAFE if after.is_over else None
        else:
            yield ways, state, _BUST


def _answered(
    start: State, before: State | None, by_roll: bool
) -> Iterator[tuple[_Weight, State, int | None]]:
    """Where an action from `before` comes to rest: draws are weighed, and players take the
    default. Without `before`, the end of a turn stops nothing."""
    waiting: list[tuple[_Weight, State | None, State]] = [(1, before, start)]
    for _ in range(MAX_OUTCOMES):
        chance, previous, state = waiting.pop()
        question = state.question
        if before is not None and any(kind == "bust" for kind, _, _ in settled_by(state)[:1]):
            yield chance, state, _BUST
        elif previous is not None and turn_has_ended(previous, state, by_roll and state is start):
            yield chance, state, _SAFE
        elif question is not None and question.weights is not None:
            for answer, weight in zip(question.options, question.weights, strict=True):
                share = chance * Fraction(weight, sum(question.weights))
                waiting.append((share, previous and state, state.choose(answer)))
        elif state.phase is Phase.CHOOSE:
            answer = state.choices()[0] if question is None else question.default
            waiting.append((chance, previous and state, state.choose(answer)))
        else:
            yield chance, state, None
        if not waiting:
            return
    raise CantStopError(
        f"cannot work out the odds under {show(start.rules.variants)}: one action leads to more "
        f"than {MAX_OUTCOMES:,} answers"
    )


class _Turn:
    """The positions that some rolls can lead to, numbered from 1, the nearest first."""

    def __init__(self, start: State, rolls: int) -> None:
        self._rolls, self._rules = rolls, start.rules
        self._throws = sum(ways for _, ways in start.rules.rolls)
        self._numbers = {start: 1}
        self._lotteries: dict[_Lottery, int] = {}  # numbered from -2 down
        # By position: the ways of each kind of roll that does not bust, and where it can lead.
        self._rows: list[list[tuple[_Weight, tuple[int, ...]]]] = [[]]
        self._within: list[int] = []  # by how many rolls have gone: the rows that are in reach
        while len(self._within) < rolls and len(self._rows) <= len(self._numbers):
            is_last = len(self._within) == rolls - 1
            for state in list(islice(self._numbers, len(self._rows) - 1, None)):
                self._rows.append(self._last_row(state) if is_last else self._row(state))
            self._within.append(len(self._rows))

    def survival(self) -> Fraction:
        # Each value is a chance, times the throws of the rolls that are left. A lottery's stands
        # at its negative number.
        values: list[_Weight] = [1] * (len(self._numbers) + len(self._lotteries) + 2)
        alive, work = list(range(1, len(self._rows))), 0
        for left in range(1, self._rolls + 1):
            values[_BUST] = 0
            for lottery, number in self._lotteries.items():
                values[number] = sum([chance * values[each] for chance, each in lottery])
            reach = self._within[min(self._rolls - left, len(self._within) - 1)]
            alive = [number for number in alive if number < reach and values[number]]
            if (work := work + (len(alive) + len(self._lotteries)) * (1 + left // 20)) > _MAX_WORK:
                raise self._too_much()
            value_of = values.__getitem__
            values = [values[_SAFE] * self._throws] + [0] * (len(values) - 1)
            for number in alive:
                row = self._rows[number]
                values[number] = sum([ways * max(map(value_of, ends)) for ways, ends in row])
            if not values[1]:
                return Fraction()
        return Fraction(values[1], values[_SAFE])

    def _last_row(self, state: State) -> list[tuple[_Weight, tuple[int, ...]]]:
        ways = (1 - bust(state)) * self._throws
        return [(ways.numerator if ways.denominator == 1 else ways, (_SAFE,))]

    def _row(self, state: State) -> list[tuple[_Weight, tuple[int, ...]]]:
        if not self._rules.variants:  # then the next States need no looking into
            return [
                (round(branch.probability * self._throws), tuple(map(self._number, branch.states)))
                for branch in state.branches()
                if branch.moves
            ]
        row: dict[tuple[int, ...], _Weight] = {}
        for ways, after, ending in _rolled(state):
            if ending != _BUST:
                ends = self._options(after) if ending is None else (ending,)
                row[ends] = row.get(ends, 0) + ways
        return [(ways, ends) for ends, ways in row.items()]

    def _options(self, state: State) -> tuple[int, ...]:
        if state.can_roll:  # a hook has thrown the dice away
            return (self._number(state),)
        return tuple([self._after(state, move) for move in state.legal_moves()])

    def _after(self, before: State, move: tuple[int, ...]) -> int:
        ends = []
        for chance, state, ending in _answered(before.advance(move), before, False):
            if ending is None and not state.can_roll:
                raise CantStopError(
                    f"cannot count rolls under {show(self._rules.variants)}: after a move, other "
                    f"dice wait in {state!r}"
                )
            ends.append((chance, self._number(state) if ending is None else ending))
        if len(ends) == 1:
            return ends[0][1]
        return self._lotteries.setdefault(tuple(ends), -2 - len(self._lotteries))

    def _number(self, state: State) -> int:
        number = self._numbers.setdefault(state, len(self._numbers) + 1)
        if number > _MAX_POSITIONS:
            raise self._too_much()
        return number

    def _too_much(self) -> CantStopError:
        return CantStopError(
            f"{self._rolls:,} rolls from this position are too many to work out exactly: "
            "ask for fewer, or place the markers"
        )
