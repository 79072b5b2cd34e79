"""Reads what an untrusted client sent."""

from .._core._arguments import entries, integer, integers
from .._core._errors import IllegalActionError, show
from .._core._types import Move
from ._actions import Kind

_SHAPES = '{"type": "roll"}, {"type": "advance", "move": [7, 8]} or {"type": "stop"}'


def read_request(action: object, player: object) -> tuple[Kind, Move, int | None]:
    """The kind of action, its move if it has one, and who claims to make it."""
    try:
        seat = None if player is None else integer(player, "player")
        return (*_read_action(action), seat)
    except TypeError as error:
        problem = str(error)
    except Exception:  # the object's own methods raised
        problem = f"cannot read {show(action)}"
    raise IllegalActionError(f"{problem}; an action is {_SHAPES}", "malformed")


def _read_action(action: object) -> tuple[Kind, Move]:
    fields = dict(entries(action, "an action", 2))
    kind = fields.get("type")
    if "dice" in fields:
        raise TypeError("an action never holds dice, which the game rolls")
    if isinstance(kind, str):
        if kind in ("roll", "stop") and len(fields) == 1:
            return Kind.ROLL if kind == "roll" else Kind.STOP, ()
        if kind == "advance" and fields.keys() == {"type", "move"}:
            return Kind.ADVANCE, integers(fields["move"], "a move", 4)
    raise TypeError(f"cannot read {show(action)}")
