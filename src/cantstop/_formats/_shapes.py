"""What the package's JSON types are made of, and the types of Rules and States."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    TypeAlias,
    TypedDict,
    TypeVar,
    get_type_hints,
)

from .._core import _limits as limits
from ._data import DIGITS, whole

_Class = TypeVar("_Class", bound=type)

_MAY_HOLD_FLOATS = ("fields", "notes")


class Keywords:
    """What JSON Schema can say of a value, and its type cannot."""

    def __init__(self, **keywords: object) -> None:
        self.keywords = keywords

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {**handler(schema), **self.keywords}


def between(low: int, high: int) -> Keywords:
    return Keywords(minimum=low, maximum=high)


def length(fewest: int, most: int) -> Keywords:
    return Keywords(minItems=fewest, maxItems=most)


def title_of(typed_dict: Any) -> str:
    return str(typed_dict.__name__).removesuffix("Dict")


def _json_object(*, closed: bool) -> Callable[[_Class], _Class]:
    """Marks a TypedDict. A closed one allows no other key; an open one may gain keys."""

    def mark(cls: Any) -> Any:
        cls._closed, cls.__get_pydantic_core_schema__ = closed, classmethod(_for_pydantic)
        return cls

    return mark


def _for_pydantic(cls: type, source: Any, handler: Any) -> Any:
    before = import_module("pydantic_core").core_schema.no_info_before_validator_function
    return before(_with_integers, handler.generate_schema(_twin(cls)))


@cache
def _twin(cls: Any) -> Any:
    """A TypedDict again, since before Python 3.12 pydantic refuses those of `typing`."""
    hints = get_type_hints(cls, include_extras=True)
    twin = import_module("typing_extensions").TypedDict(title_of(cls), hints)
    twin.__doc__, twin.__module__ = cls.__doc__, "cantstop"
    twin.__pydantic_config__ = {"strict": True, "extra": "forbid" if cls._closed else "allow"}
    return twin


def _with_integers(value: Any, depth: int = 3) -> Any:
    """pydantic's strict mode refuses 7.0, which JSON Schema calls an integer."""
    if depth and type(value) is list:
        return [_with_integers(member, depth - 1) for member in value]
    if depth and type(value) is dict:
        return {
            key: member if key in _MAY_HOLD_FLOATS else _with_integers(member, depth - 1)
            for key, member in value.items()
        }
    return whole(value)


_closed, _open = _json_object(closed=True), _json_object(closed=False)

Seat: TypeAlias = Annotated[int, between(0, limits.MAX_PLAYERS - 1)]
_Players: TypeAlias = Annotated[list[Seat], length(0, limits.MAX_PLAYERS)]
Column: TypeAlias = Annotated[int, between(2, limits.MAX_COLUMN)]
Height: TypeAlias = Annotated[int, between(0, limits.MAX_HEIGHT)]
_Die: TypeAlias = Annotated[int, between(1, limits.MAX_SIDES)]
_Dice: TypeAlias = Annotated[list[_Die], length(limits.MIN_DICE, limits.MAX_DICE)]
_Move: TypeAlias = Annotated[list[Column], length(0, limits.MAX_STEPS)]
_Phase: TypeAlias = Literal["roll", "move", "decide", "choose", "chance", "over"]
_BY_COLUMN = Keywords(propertyNames={"pattern": "^[1-9][0-9]?$"})
_Heights: TypeAlias = Annotated[dict[str, Height], _BY_COLUMN]
_Claims: TypeAlias = Annotated[dict[str, Seat], _BY_COLUMN]
_ONE_EACH = length(1, limits.MAX_COLUMN - 1)


@_closed
class LongIntegerDict(TypedDict):
    """An integer that JavaScript would round, as its digits."""

    int: Annotated[str, Keywords(pattern=DIGITS)]


_Data: TypeAlias = dict[str, str | int | bool | list[Any] | LongIntegerDict | None]


@_closed
class VariantDict(TypedDict):
    """A house rule and its settings."""

    id: str
    fields: dict[str, str | int | float | bool | list[Any] | dict[str, Any] | None]
    own: NotRequired[bool]


@_closed
class RulesDict(TypedDict):
    """The game to be played. Columns and sides are null where they follow from the heights."""

    version: Literal[3]
    players: Annotated[int, between(1, limits.MAX_PLAYERS)]
    heights: Annotated[list[Annotated[int, between(1, limits.MAX_HEIGHT)]], _ONE_EACH]
    markers: Annotated[int, between(1, limits.MAX_MARKERS)]
    columns_to_win: Annotated[int, between(1, limits.MAX_COLUMN - 1)]
    occupied: Literal["stack", "jump", "no_stop"]
    dice: (
        Annotated[int, between(limits.MIN_DICE, limits.MAX_DICE)]
        | Annotated[list[Annotated[int, between(1, limits.MAX_DICE)]], length(1, limits.MAX_DICE)]
    )
    columns: Annotated[list[Column], _ONE_EACH] | None
    sides: Annotated[int, between(limits.MIN_SIDES, limits.MAX_SIDES)] | None
    variants: Annotated[list[VariantDict], length(0, limits.MAX_VARIANTS)]


@_closed
class EndedInDict(TypedDict):
    """Where the turn stood, if the game ended in the middle of one."""

    phase: _Phase
    dice: _Dice | None


@_closed
class WaitingQuestionDict(TypedDict):
    """A question, with the place of its variant in the rules. A draw has weights, and no player."""

    variant: Annotated[int, between(0, limits.MAX_VARIANTS - 1)]
    topic: str
    options: Annotated[list[str], length(1, limits.MAX_CHOICES)]
    player: Seat | None
    default: str
    weights: list[Annotated[int, Keywords(minimum=1)]] | None


@_closed
class InterruptedDict(TypedDict):
    """The questions that wait, the open one first, and the play that goes on after them."""

    questions: Annotated[list[WaitingQuestionDict], length(1, limits.MAX_WAITING)]
    mover: Seat
    phase: _Phase
    then: Literal["turn", "stop"] | None


@_closed
class StateDict(TypedDict):
    """A position, with its rules. It holds the hidden keys of data too."""

    version: Literal[3]
    rules: RulesDict
    player: Seat
    phase: _Phase
    dice: _Dice | None
    banked: Annotated[list[_Heights], length(1, limits.MAX_PLAYERS)]
    markers: _Heights
    data: _Data
    claims: _Claims
    winners: _Players
    resigned: _Players
    must_roll: bool
    interrupted: InterruptedDict | None
    ended_in: EndedInDict | None
