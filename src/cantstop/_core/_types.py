"""Names for the plain values that the engine takes and gives."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, SupportsIndex, TypeAlias

Move: TypeAlias = tuple[int, ...]
Dice: TypeAlias = tuple[int, int, int, int]
DataValue: TypeAlias = "str | int | bool | tuple[DataValue, ...] | None"


class Ints(Protocol):
    """Any sequence of integers. NumPy's arrays fit this, and do not fit ``Sequence``."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[SupportsIndex]: ...


class Pairing(NamedTuple):
    """One of the three ways to split a roll into two pairs."""

    dice: tuple[tuple[int, int], tuple[int, int]]
    """The two pairs, the lower sum first."""
    sums: tuple[int, int]
    """The column of each pair."""
    moves: tuple[Move, ...]
    """The legal moves that this pairing gives: none, one or two."""


Pairing.__module__ = "cantstop"
