"""Reads what an untrusted client sent."""

from typing import Any

from .._base._arguments import entries, integer, integers
from .._base._errors import IllegalActionError, show
from .._core._limits import MAX_STEPS
from ._actions import Kind

_SHAPES = (
    '{"type": "roll"}, {"type": "advance", "move": [7, 8]}, {"type": "stop"}, '
    '{"type": "choose", "choice": "name"} or {"type": "resign"}'
)
_BARE = {"roll": Kind.ROLL, "stop": Kind.STOP, "resign": Kind.RESIGN}


def read_request(action: object, player: object) -> tuple[Kind, Any, int | None]:
    """The kind of action, its move or choice if it has one, and who claims to make it."""
    try:
        seat = None if player is None else integer(player, "player")
        return (*_read_action(action), seat)
    except TypeError as error:
        problem = str(error)
    except Exception:  # the object's own methods raised
        problem = f"cannot read {show(action)}"
    raise IllegalActionError(f"{problem}; an action is {_SHAPES}", "malformed")


def _read_action(action: object) -> tuple[Kind, Any]:
    fields = dict(entries(action, "an action", 2))
    kind = fields.get("type")
    if "dice" in fields:
        raise TypeError("an action never holds dice, which the game rolls")
    if isinstance(kind, str):
        if kind in _BARE and len(fields) == 1:
            return _BARE[kind], None
        if kind == "advance" and fields.keys() == {"type", "move"}:
            return Kind.ADVANCE, integers(fields["move"], "a move", MAX_STEPS)
        if kind == "choose" and fields.keys() == {"type", "choice"}:
            if not isinstance(fields["choice"], str):
                raise TypeError(f"a choice is a string, not {show(fields['choice'])}")
            return Kind.CHOOSE, str.__str__(fields["choice"])
    raise TypeError(f"cannot read {show(action)}")
