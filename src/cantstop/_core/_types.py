"""Names for the plain values that the engine takes and gives."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple, Protocol, SupportsIndex, TypeAlias

if TYPE_CHECKING:
    from ._core import State

Move: TypeAlias = tuple[int, ...]
Dice: TypeAlias = tuple[int, ...]
Labels: TypeAlias = Mapping[int | tuple[int, int], str]
DataValue: TypeAlias = "str | int | bool | tuple[DataValue, ...] | None"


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


class Question(NamedTuple):
    """What a variant has asked of a player, or of chance."""

    topic: str
    """The variant's name for the question."""
    options: tuple[str, ...]
    """The answers, in the order that the variant gave them."""
    player: int | None
    """Who must answer; ``None`` for a draw."""
    default: str
    """The answer of a player who gives none. In a draw, the first option."""
    weights: tuple[int, ...] | None
    """In a draw, the weight of each option; otherwise ``None``."""


class Branch(NamedTuple):
    """The outcomes of a roll, or of a draw, that lead to the same States."""

    probability: float
    """The chance of these outcomes together."""
    moves: tuple[Move, ...]
    """The legal moves. There are none after a bust or a draw, or if something else comes first."""
    states: "tuple[State, ...]"
    """The State after each move; with no moves, the one State that follows."""


Pairing.__module__ = Question.__module__ = Branch.__module__ = "cantstop"
