"""Names for the plain values that the engine takes and gives."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol, SupportsIndex, TypeAlias

Move: TypeAlias = tuple[int, ...]
Dice: TypeAlias = tuple[int, ...]
DataValue: TypeAlias = "str | int | bool | tuple[DataValue, ...] | None"
Reason: TypeAlias = Literal[
    "wrong_phase",
    "game_over",
    "bad_dice",
    "illegal_move",
    "illegal_choice",
    "must_roll",
    "not_your_turn",
    "malformed",
]
Cause: TypeAlias = Literal[
    Reason,
    "must_move",
    "must_choose",
    "not_rolled",
    "no_dice",
    "shared_space",
    "variant",
    "too_many_steps",
    "more_is_playable",
    "no_such_column",
    "no_such_pairing",
    "column_claimed",
    "marker_at_top",
    "no_free_marker",
    "too_few_markers",
    "too_few_steps",
    "not_playing",
]


class Ints(Protocol):
    """Any sequence of integers. NumPy's arrays fit this, and do not fit ``Sequence``."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[SupportsIndex]: ...


class Pairing(NamedTuple):
    """One way to read a roll: with the standard rules, as two pairs."""

    dice: tuple[tuple[int, ...], ...]
    """The groups of dice, the lowest sum first."""
    sums: tuple[int, ...]
    """The column of each group."""
    moves: tuple[Move, ...]
    """The legal moves that this pairing gives, if any."""


Pairing.__module__ = "cantstop"
