"""The exact odds of the next roll.

Each function takes a :class:`~cantstop.State` in which a roll is allowed, some markers, or some
columns. Markers are a mapping of column to height, on an empty board. Columns stand for a turn with
a marker on each of them, none on the top and none free.
"""

from collections.abc import Iterable, Iterator, Mapping, Set
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, islice
from math import comb
from typing import SupportsIndex

from ._base._arguments import bounded, integer
from ._base._errors import CantStopError, show
from ._core._core import Rules, State, pairings_by_roll, rules_or_standard
from ._core._limits import MAX_MARKERS
from ._core.hooks._variant import overrides

__all__ = ["bust", "expected_steps", "survival", "table"]

_MAX_ROLLS = 10_000
_MAX_ROWS = 10_000

_Where = State | Iterable[SupportsIndex]


def bust(where: _Where, *, rules: Rules | None = None) -> Fraction:
    """The chance that the next roll has no legal move.

    >>> odds.bust((6, 7, 8))
    Fraction(13, 162)
    >>> odds.bust(State().replace(markers={6: 1, 7: 13, 8: 1}))
    Fraction(19, 108)
    >>> odds.bust({6: 1, 8: 1})  # a marker is still free
    Fraction(0, 1)
    """
    return _mean((steps is None, ways) for steps, ways in _longest_moves(where, rules))


def survival(where: _Where, rolls: SupportsIndex = 1, *, rules: Rules | None = None) -> Fraction:
    """The chance of this many rolls in a row without a bust, the position being held fixed.

    >>> round(float(odds.survival((6, 7, 8), rolls=5)), 3)
    0.658
    """
    count = bounded(rolls, "rolls", 0, _MAX_ROLLS)
    return (1 - bust(where, rules=rules)) ** count


def expected_steps(where: _Where, *, rules: Rules | None = None) -> Fraction:
    """The mean number of steps in the next roll's longest legal move; a bust counts 0.

    >>> round(float(odds.expected_steps((6, 7, 8))), 4)
    1.3179
    """
    return _mean((steps or 0, ways) for steps, ways in _longest_moves(where, rules))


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


def _mean(weighted: Iterable[tuple[int, int]]) -> Fraction:
    total = throws = 0
    for value, ways in weighted:
        total += value * ways
        throws += ways
    return Fraction(total, throws)


def _longest_moves(where: _Where, rules: Rules | None) -> Iterator[tuple[int | None, int]]:
    """For each roll, the steps in its longest move (None for a bust) and its ways."""
    if isinstance(where, State):
        if rules is not None and rules_or_standard(rules) != where.rules:
            raise CantStopError("this State has other rules than those given; leave out rules")
        state = where
    elif isinstance(where, Mapping) and all(height is not None for height in where.values()):
        rules = rules_or_standard(getattr(where, "_rules", None) if rules is None else rules)
        if rules.markers < len(where) <= MAX_MARKERS:
            rules = rules.replace(markers=len(where))
        state = _with_markers(where, rules)
    else:
        rules = rules_or_standard(rules)
        columns = _read_columns(where, rules)
        if not any(overrides(rules.variants, hook) for hook in ("moves", "landing")):
            return (
                (max([sum(map(columns.__contains__, each)) for each in sums]) or None, ways)
                for sums, ways in _sums(rules)
            )
        state = _stand_in(columns, rules)
    return (
        (max(map(len, state.legal_moves(dice)), default=None), ways)
        for dice, ways in state.rules.rolls
    )


def _sums(rules: Rules) -> list[tuple[set[tuple[int, ...]], int]]:
    """For each roll, the sums of its pairings, among them an empty one, and its ways."""
    # A `pairings` hook may ask about its rules while they still have the standard pairings.
    return _cached_sums(rules, id(pairings_by_roll(rules)))


@lru_cache(maxsize=16)
def _cached_sums(rules: Rules, table: int) -> list[tuple[set[tuple[int, ...]], int]]:
    return [
        ({(), *(tuple(map(sum, pairing)) for pairing in pairings)}, ways)
        for pairings, (_, ways) in zip(pairings_by_roll(rules), rules.rolls, strict=True)
    ]


def _with_markers(markers: Mapping[int, int], rules: Rules) -> State:
    return State(rules).replace(banked=[{}] * rules.players, markers=markers, dice=None)


def _stand_in(columns: Set[int], rules: Rules) -> State:
    """A position to show to hooks: only these markers, each low enough to take any move."""
    if len(columns) > MAX_MARKERS:
        raise CantStopError(
            f"under a moves or landing hook, give a State or at most {MAX_MARKERS} columns"
        )
    lowest = 1 + max(len(sums) for by_roll, _ in _sums(rules) for sums in by_roll)
    heights = [max(top, lowest, 3) for top in rules.heights]
    roomy = rules.replace(markers=len(columns), heights=heights)
    return _with_markers(dict.fromkeys(columns, 1), roomy)


def _read_columns(where: object, rules: Rules) -> frozenset[int]:
    if not isinstance(where, Iterable) or isinstance(where, str | bytes):
        raise TypeError(f"give a State, or columns such as (6, 7, 8), not {show(where)}")
    board = rules.columns
    columns = [integer(column, "a column") for column in islice(where, len(board) + 1)]
    for column in columns:
        bounded(column, "a column", board[0], board[-1])
    if not columns or len(set(columns)) < len(columns):
        raise CantStopError(f"give one or more columns, each of them once, not {show(columns)}")
    return frozenset(columns)
