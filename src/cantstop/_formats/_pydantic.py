"""What pydantic asks of Rules, States and events.

Only pydantic's own calls lead here. It is imported by name, so that tools which bundle a program
do not add it, and all that it can import, to programs that never use it.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, get_args, get_type_hints

from .._base._errors import CantStopError
from .._core._core import Rules, State
from ._json_types import EventDict
from ._shapes import RulesDict, StateDict

_SHAPES: dict[type, Any] = {Rules: RulesDict, State: StateDict}
_EVENTS = {get_args(get_type_hints(shape)["type"])[0]: shape for shape in get_args(EventDict)}


def core_schema(cls: Any) -> Any:
    """Takes an instance, or a dict if the class can read one, and gives its `to_dict`."""

    def validate(value: object, info: Any) -> object:
        if isinstance(value, cls):
            return value
        if cls not in _SHAPES or not isinstance(value, Mapping):
            wanted = cls.__name__ + " or its dict" * (cls in _SHAPES)
            raise _error(f"Input should be an instance of {wanted}")
        context = info.context if isinstance(info.context, Mapping) else {}
        try:
            made = cls.from_dict(value, context.get("variant_types", ()))
            if cls is Rules:
                State(made)  # a variant finds out here that it does not suit the rules
        except CantStopError as error:
            raise _error(str(error)) from error
        return made

    def serialize(value: Any, write: Any, info: Any) -> object:
        # Rules and States stay objects in Python's mode, unless parts of them are asked for.
        is_whole = info.include is None and info.exclude is None
        stays = cls in _SHAPES and is_whole and not info.mode_is_json()
        return write(value.to_dict() if isinstance(value, cls) and not stays else value)

    schemas = import_module("pydantic_core").core_schema
    return schemas.with_info_plain_validator_function(
        validate,
        serialization=schemas.wrap_serializer_function_ser_schema(
            serialize, schema=schemas.any_schema(), info_arg=True
        ),
    )


def json_schema(cls: Any, handler: Any) -> Any:
    shape = _SHAPES.get(cls) or _EVENTS.get(cls._type, EventDict)
    # As a list's item it is referred to by name, so generated clients get one type for it.
    adapter = import_module("pydantic").TypeAdapter(list[shape])  # type: ignore[valid-type]
    return handler(adapter.core_schema)["items"]


def _error(message: str) -> Any:
    custom_error = import_module("pydantic_core").PydanticCustomError
    return custom_error("cantstop", "{message}", {"message": message})
