"""What happens at a :class:`~cantstop.Game`, as values to listen for and to send to clients.

An action's events come in this order: its own (:class:`Rolled`, :class:`Advanced`,
:class:`Stopped`, :class:`Chose`, :class:`Forfeited`, :class:`Resigned` or :class:`Undone`),
:class:`Busted` and :class:`Drew` as they happened, each :class:`ColumnClaimed`, and then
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
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, cast

from ._core._core import State
from ._core._types import Dice, Move
from ._formats import _json_types as json_types
from ._formats._data import listed
from ._formats._json_types import EventDict
from ._formats._status import status_of
from ._formats.upgrade import upgrade_winners

__all__ = [
    "Advanced",
    "Busted",
    "Change",
    "Chose",
    "ColumnClaimed",
    "Drew",
    "Event",
    "EventDict",
    "Forfeited",
    "GameOver",
    "Resigned",
    "Rolled",
    "RolledForFirst",
    "SetUp",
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
    """The position after the action and its draws."""
    changes: tuple[Change, ...] = field(default=(), repr=False)
    """On an action's own event, every piece that moved, whatever moved it; on the events that
    follow from it, nothing. A game's first event lists the pieces that it starts with."""

    def to_dict(self) -> EventDict:
        """The event as JSON-ready data that is safe to send to every player.

        :doc:`/formats/events` describes the fields.

        >>> sent = Game().roll((1, 1, 1, 1))[0].to_dict()
        >>> sent["type"], sent["dice"], sent["moves"]
        ('rolled', [1, 1, 1, 1], [[2, 2]])
        """
        sent = {
            "type": self._type,
            "player": self.player,
            **{name: listed(getattr(self, name)) for name in self._details},
            "changes": [
                {"piece": piece, "player": player, "column": column, "from": old, "to": new}
                for piece, player, column, old, new in self.changes
            ],
            "status": status_of(self.state),
        }
        return cast(EventDict, sent)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from ._formats._pydantic import core_schema

        return core_schema(cls)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        from ._formats._pydantic import json_schema

        return json_schema(cls, handler)


@dataclass(frozen=True, kw_only=True)
class RolledForFirst(Event):
    """``player`` rolled for the right to start. The highest total wins it."""

    _type = "rolled_for_first"
    _details = ("dice",)

    dice: Dice
    """The dice as thrown."""

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.RolledForFirstDict: ...


@dataclass(frozen=True, kw_only=True)
class SetUp(Event):
    """The game opens on a question to ``player``, which comes before anyone's turn."""

    _type = "set_up"


@dataclass(frozen=True, kw_only=True)
class TurnStarted(Event):
    """It is ``player``'s turn."""

    _type = "turn_started"


@dataclass(frozen=True, kw_only=True)
class Rolled(Event):
    """The player rolled."""

    _type = "rolled"
    _details = ("dice", "moves", "typed")

    dice: Dice
    """The dice as thrown, not sorted."""
    moves: tuple[Move, ...]
    """The legal moves that they offer. None is a bust, unless a variant steps in."""
    typed: bool = field(default=False, repr=False, compare=False)
    """Whether the dice were passed to :meth:`Game.roll() <cantstop.Game.roll>`."""

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.RolledDict: ...


@dataclass(frozen=True, kw_only=True)
class Advanced(Event):
    """The player made a move."""

    _type = "advanced"
    _details = ("move",)

    move: Move
    """The columns stepped on, ascending."""

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.AdvancedDict: ...


@dataclass(frozen=True, kw_only=True)
class Busted(Event):
    """``player``'s roll offered no move. This comes even if a variant forgives the bust.

    Where questions come between a roll and its bust, it follows the last answer.
    """

    _type = "busted"


@dataclass(frozen=True, kw_only=True)
class Stopped(Event):
    """The player chose to stop. A variant's question may yet delay or prevent that."""

    _type = "stopped"


@dataclass(frozen=True, kw_only=True)
class Chose(Event):
    """The player took one of a variant's choices, or answered its question."""

    _type = "chose"
    _details = ("choice",)

    choice: str
    """Its name."""

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.ChoseDict: ...


@dataclass(frozen=True, kw_only=True)
class Drew(Event):
    """Chance answered a variant's draw, in ``player``'s turn."""

    _type = "drew"
    _details = ("topic", "answer")

    topic: str
    """The variant's name for the draw."""
    answer: str
    """What was drawn."""

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.DrewDict: ...


@dataclass(frozen=True, kw_only=True)
class Forfeited(Event):
    """``player`` ran out of time, and lost the turn or gave a question's default answer."""

    _type = "forfeited"


@dataclass(frozen=True, kw_only=True)
class Resigned(Event):
    """``player`` left the game, in anyone's turn."""

    _type = "resigned"


@dataclass(frozen=True, kw_only=True)
class ColumnClaimed(Event):
    """``player`` now holds a column."""

    _type = "column_claimed"
    _details = ("column",)

    column: int
    """The column that was claimed."""

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.ColumnClaimedDict: ...


@dataclass(frozen=True, kw_only=True)
class GameOver(Event):
    """The game has ended. ``player`` made the last action, and need not have won."""

    _type = "game_over"
    _details = ("winners",)

    winners: tuple[int, ...]
    """Who won: nobody in a draw, and several only under variants."""

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(upgrade_winners(fields))

    if TYPE_CHECKING:

        def to_dict(self) -> json_types.GameOverDict: ...


@dataclass(frozen=True, kw_only=True)
class Undone(Event):
    """``player``'s last action was taken back, and ``state`` is the position restored.

    Listeners hear it, but the history does not keep it.
    """

    _type = "undone"
