"""Checks of the shipped variants' fields. Collections come back as sorted tuples."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from .._base._arguments import bounded
from .._base._errors import InvalidRulesError, show
from .._core._limits import MAX_COLUMN, MAX_HEIGHT, MAX_PLAYERS
from .._core.hooks._variant import Variant

_Item = TypeVar("_Item")
_SEATS = range(MAX_PLAYERS)
_COLUMNS = range(2, MAX_COLUMN + 1)


def number(value: int, name: str) -> int:
    return bounded(value, name, 0, MAX_HEIGHT, InvalidRulesError)


def players(values: Iterable[int]) -> tuple[int, ...]:
    return _distinct(values, "player", _SEATS)


def columns(values: Iterable[int]) -> tuple[int, ...]:
    return _distinct(values, "column", _COLUMNS)


def teams(values: Iterable[Iterable[int]]) -> tuple[tuple[int, ...], ...]:
    checked = sorted(players(team) for team in _few(values, "team", len(_SEATS)))
    _refuse_repeats([player for team in checked for player in team], "player")
    return tuple(checked)


def require(variant: Variant, noun: str, named: Sequence[int], present: Sequence[int]) -> None:
    """Refuse a player or column that the rules in play do not have."""
    for value in named:
        if value not in present:
            there = (
                f"{present[0]} to {present[-1]}" if isinstance(present, range) else show(present)
            )
            raise InvalidRulesError(
                f"{type(variant).__name__} names {noun} {value}, "
                f"but these rules have {noun}s {there}"
            )


def _distinct(values: Iterable[int], noun: str, allowed: range) -> tuple[int, ...]:
    numbers = [
        bounded(value, f"a {noun}", allowed[0], allowed[-1], InvalidRulesError)
        for value in _few(values, noun, len(allowed))
    ]
    _refuse_repeats(numbers, noun)
    return tuple(sorted(numbers))


def _few(values: Iterable[_Item], noun: str, most: int) -> list[_Item]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"expected a sequence of {noun}s, not {show(values)}")
    items = list(islice(values, most + 1))
    if not 1 <= len(items) <= most:
        raise InvalidRulesError(f"expected 1 to {most} {noun}s, not {show(values)}")
    return items


def _refuse_repeats(numbers: list[int], noun: str) -> None:
    for value in numbers:
        if numbers.count(value) > 1:
            raise InvalidRulesError(f"{noun} {value} is named twice; name each {noun} once")
