"""JSON Schemas, made from the types in `_shapes` and `_json_types`."""

from collections.abc import Sequence
from copy import deepcopy
from enum import Enum
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from .._base._errors import CantStopError, show
from ._json_types import Action, EventDict, GameDict, SnapshotDict
from ._shapes import Keywords, RulesDict, StateDict, title_of
from ._variant_fields import bare, is_named, member_types

_KINDS: dict[str, object] = {
    "rules": RulesDict,
    "state": StateDict,
    "action": Action,
    "event": EventDict,
    "snapshot": SnapshotDict,
    "game": GameDict,
}
_SIMPLE = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


def json_schema(
    kind: Literal["rules", "state", "action", "event", "snapshot", "game"],
) -> dict[str, Any]:
    """A :doc:`JSON Schema </formats/schemas>` (2020-12) that stands alone.

    :param kind: ``"rules"``, ``"state"`` or ``"event"`` for what their ``to_dict`` gives,
        ``"action"`` for what :meth:`Game.act` takes, ``"snapshot"`` for what
        :meth:`Game.snapshot` gives, or ``"game"`` for a saved game.

    >>> json_schema("rules")["properties"]["players"]
    {'type': 'integer', 'minimum': 1, 'maximum': 6}
    """
    if not isinstance(kind, str) or kind not in _KINDS:
        error = CantStopError if isinstance(kind, str) else TypeError
        raise error(f"kind must be one of {', '.join(map(repr, _KINDS))}, not {show(kind)}")
    definitions: dict[str, Any] = {}
    root = describe(_KINDS[kind], definitions)
    if "$ref" in root:
        root = definitions.pop(title_of(_KINDS[kind]))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": kind.capitalize(),
        **root,
        "$defs": definitions,
    }


def describe(hint: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    """The schema of a type. Its TypedDicts join the definitions, and an unknown type is {}."""
    origin, arguments = get_origin(hint), get_args(hint)
    if is_typeddict(hint) and hasattr(hint, "_closed"):
        if title_of(hint) not in definitions:
            definitions[title_of(hint)] = _describe_object(hint, definitions)
        return {"$ref": f"#/$defs/{title_of(hint)}"}
    if origin in (Annotated, NotRequired):
        schema = describe(arguments[0], definitions)
        for extra in arguments[1:]:
            schema |= deepcopy(extra.keywords) if isinstance(extra, Keywords) else {}
        return schema
    if origin in (Union, UnionType):
        keyword = "oneOf" if all(map(is_typeddict, arguments)) else "anyOf"
        return {keyword: [describe(each, definitions) for each in arguments]}
    if isinstance(hint, type) and issubclass(hint, Enum):
        origin, arguments = Literal, tuple(hint)
    elif is_named(hint):
        origin, arguments = tuple, tuple(member_types(hint, len(hint._fields)) or ())
    if origin is Literal:
        arguments = tuple(map(bare, arguments))
        values = {"const": arguments[0]} if len(arguments) == 1 else {"enum": list(arguments)}
        same = len({type(each) for each in arguments}) == 1
        return (describe(type(arguments[0]), definitions) if same else {}) | values
    if (origin or hint) in (list, tuple, Sequence):
        members = {*arguments} - {...}
        member = members.pop() if len(members) == 1 else Any
        schema = {"type": "array", "items": describe(member, definitions)}
        if origin is tuple and ... not in arguments:
            schema |= {"minItems": len(arguments), "maxItems": len(arguments)}
        return schema
    if origin is dict:
        return {"type": "object", "additionalProperties": describe(arguments[1], definitions)}
    return {"type": _SIMPLE[hint]} if hint in _SIMPLE else {}


def _describe_object(typed_dict: Any, definitions: dict[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(typed_dict, include_extras=True)
    names = sorted(hints, key=lambda name: name != "type")
    return {
        "title": title_of(typed_dict),
        "description": typed_dict.__doc__ or "",
        "type": "object",
        "properties": {name: describe(hints[name], definitions) for name in names},
        "required": [name for name in names if name in typed_dict.__required_keys__],
        **({"additionalProperties": False} if typed_dict._closed else {}),
    }
