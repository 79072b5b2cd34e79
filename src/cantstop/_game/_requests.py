"""Reads what an untrusted client sent."""

from types import EllipsisType
from typing import Any

from .._base._arguments import entries
from .._base._errors import IllegalActionError, show
from .._core._core import State
from .._core._limits import MAX_STEPS
from .._formats._data import json_integer, json_integers

_SHAPES = (
    '{"type": "roll"}, {"type": "advance", "move": [7, 8]}, {"type": "stop"}, '
    '{"type": "choose", "choice": "name"} or {"type": "resign"}'
)
_BARE = ("roll", "stop", "resign")


def read_request(action: object, player: Any) -> tuple[str, Any, int | EllipsisType | None]:
    """The type of action, its move or choice if it has one, and who claims to make it."""
    try:
        if type(player) is not int and player is not ... and player is not None:
            player = json_integer(player, "player")
        fields = action if type(action) is dict else dict(entries(action, "an action", 2))
        kind = fields.get("type")
        if isinstance(kind, str):
            if len(fields) == 1 and kind in _BARE:
                return kind, None, player
            if len(fields) == 2 and kind == "advance" and "move" in fields:
                return kind, json_integers(fields["move"], "a move", MAX_STEPS), player
            if len(fields) == 2 and kind == "choose" and "choice" in fields:
                return kind, _read_choice(fields["choice"]), player
        if "dice" in fields:
            raise TypeError("an action never holds dice, which the game rolls")
        raise TypeError(f"cannot read {show(action)}")
    except TypeError as error:
        problem = str(error)
    except Exception:  # the object's own methods raised
        problem = f"cannot read {show(action)}"
    raise IllegalActionError(f"{problem}; an action is {_SHAPES}", "malformed")


def _read_choice(choice: object) -> str:
    if not isinstance(choice, str):
        raise TypeError(f"a choice is a string, not {show(choice)}")
    return str.__str__(choice)


def check_seat(state: State, seat: int | None, *, at_any_time: bool) -> int:
    """The seat, if it may act. A finished game is left to refuse the action in its own words."""
    if state.is_over:
        return state.player
    if seat is None:
        raise IllegalActionError("no player is named", "not_your_turn", cause="not_playing")
    if not at_any_time and seat != state.player:
        playing = 0 <= seat < state.rules.players and seat not in state.resigned
        waiting = "turn" if state.question is None else "turn to answer"
        raise IllegalActionError(
            f"it is player {state.player}'s {waiting}, not player {show(seat)}'s",
            "not_your_turn",
            cause=None if playing else "not_playing",
        )
    return seat
