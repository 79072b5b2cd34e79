"""What happens at a :class:`~cantstop.Game`, as values to listen for and to send to clients.

An action's events come in this order: its own (:class:`Rolled`, :class:`Advanced`,
:class:`Stopped` or :class:`Undone`), :class:`Busted`, each :class:`ColumnClaimed`, and then
:class:`GameOver` or :class:`TurnStarted`.

>>> game = Game()
>>> game.roll((3, 4, 2, 6))
(Rolled(player=0, dice=(3, 4, 2, 6), moves=((5, 10), (6, 9), (7, 8))),)
>>> game.advance((7, 8))
(Advanced(player=0, move=(7, 8)),)
>>> game.stop()
(Stopped(player=0), TurnStarted(player=1))
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple

from ._core._dicts import listed
from ._core._state import State
from ._core._types import Dice, Move

__all__ = [
    "Advanced",
    "Busted",
    "Change",
    "ColumnClaimed",
    "Event",
    "GameOver",
    "Rolled",
    "RolledForFirst",
    "Stopped",
    "TurnStarted",
    "Undone",
]


class Change(NamedTuple):
    """A marker or a token that moved. Height 0 is off the board.

    >>> game = Game(State().roll((3, 4, 3, 4)))
    >>> game.advance((7, 7))[0].changes
    (Change(piece='marker', player=None, column=7, old=0, new=2),)
    """

    piece: Literal["marker", "token"]
    """Which kind of piece moved."""
    player: int | None
    """The token's owner; ``None`` for a marker, which is neutral."""
    column: int
    """The column that it moved on."""
    old: int
    """Its height before the action."""
    new: int
    """Its height after the action."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """The base of the events. Listen for it to hear them all."""

    _type: ClassVar[str] = "event"
    _details: ClassVar[tuple[str, ...]] = ()

    player: int
    """The player who acted, unless the event's class says otherwise."""
    before: State = field(repr=False)
    """The position before the action."""
    state: State = field(repr=False)
    """The position after the action."""
    changes: tuple[Change, ...] = field(default=(), repr=False)
    """On an action's own event, every piece that moved, whatever moved it; on the events that
    follow from it, nothing. A game's first event lists the pieces that it starts with."""

    def to_dict(self) -> dict[str, Any]:
        """The event as JSON-ready data that is safe to send to every player.

        :doc:`/formats/events` describes the fields.

        >>> sent = Game().roll((1, 1, 1, 1))[0].to_dict()
        >>> sent["type"], sent["dice"], sent["moves"]
        ('rolled', [1, 1, 1, 1], [[2, 2]])
        """
        return {
            "type": self._type,
            "player": self.player,
            **{name: listed(getattr(self, name)) for name in self._details},
            "changes": [
                {"piece": piece, "player": player, "column": column, "from": old, "to": new}
                for piece, player, column, old, new in self.changes
            ],
            "status": _status(self.state),
        }


@dataclass(frozen=True, kw_only=True)
class RolledForFirst(Event):
    """``player`` rolled for the right to start. The highest total of four dice wins it."""

    _type = "rolled_for_first"
    _details = ("dice",)

    dice: Dice
    """The dice as thrown."""


@dataclass(frozen=True, kw_only=True)
class TurnStarted(Event):
    """It is ``player``'s turn."""

    _type = "turn_started"


@dataclass(frozen=True, kw_only=True)
class Rolled(Event):
    """The player rolled."""

    _type = "rolled"
    _details = ("dice", "moves")

    dice: Dice
    """The dice as thrown, not sorted."""
    moves: tuple[Move, ...]
    """The legal moves that they offer. None is a bust."""


@dataclass(frozen=True, kw_only=True)
class Advanced(Event):
    """The player made a move."""

    _type = "advanced"
    _details = ("move",)

    move: Move
    """The columns stepped on, ascending."""


@dataclass(frozen=True, kw_only=True)
class Busted(Event):
    """The roll offered no move. This comes even if a variant forgives the bust."""

    _type = "busted"


@dataclass(frozen=True, kw_only=True)
class Stopped(Event):
    """The player stopped."""

    _type = "stopped"


@dataclass(frozen=True, kw_only=True)
class ColumnClaimed(Event):
    """``player`` now holds a column."""

    _type = "column_claimed"
    _details = ("column",)

    column: int
    """The column that was claimed."""


@dataclass(frozen=True, kw_only=True)
class GameOver(Event):
    """The game has ended. ``player`` made the last action, and need not have won."""

    _type = "game_over"
    _details = ("winners",)

    winners: tuple[int, ...]
    """Who won: nobody in a draw, and several only under variants."""


@dataclass(frozen=True, kw_only=True)
class Undone(Event):
    """``player``'s last action was taken back, and ``state`` is the position restored.

    Listeners hear it, but the history does not keep it.
    """

    _type = "undone"


def _status(state: State) -> dict[str, Any]:
    """All that a client needs of a position, apart from its pieces."""
    return {
        "player": state.player,
        "phase": state.phase.value,
        "dice": listed(state.dice),
        "moves": listed(state.legal_moves()),
        "can_roll": state.can_roll,
        "can_stop": state.can_stop,
        "claims": {str(column): player for column, player in state.claims.items()},
        "winners": list(state.winners),
        "data": {key: listed(value) for key, value in state.data.items()},
    }
