"""When two variants are the same rule. A dataclass's own `==` can overlook what changes play."""

from enum import Enum

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


class _Uncompared:
    """The value of a field with `compare=False`, which may have no hash and no plain `==`."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Uncompared):
            return NotImplemented
        try:
            return self.value is other.value or bool(self.value == other.value)
        except (TypeError, ValueError):  # an array has no one truth value
            return False


def identity_of(variant: "Any", hooks: "Mapping[str, object]") -> tuple[object, ...]:
    """The variant's name and the values of its fields, then whatever else tells it apart."""
    values: list[object] = []
    rest: list[object] = [type(variant)]
    own = getattr(variant, "__dict__", {})
    for name, field in variant.__dataclass_fields__.items():
        kind = field._field_type.name
        if kind == "_FIELD_INITVAR":  # it has left its trace somewhere in the instance
            rest.append(_Uncompared(dict(own)))
        elif kind == "_FIELD" and field.compare and field.hash is not False:
            values.append(getattr(variant, name))
        elif kind == "_FIELD" and field.init:
            rest.append(_Uncompared(getattr(variant, name)))
    # A hook may have been patched, on the class or on the instance.
    rest += [_Uncompared(own[h]) if h in own else _function(method) for h, method in hooks.items()]
    rest += _kinds(values)
    return variant.variant_id, tuple(values), tuple(rest)


def _function(method: object) -> object:
    return getattr(method, "__func__", None)


def _kinds(values: "Any") -> list[type]:
    """The enums and named tuples among some values: they equal plain ones, and act otherwise."""
    found: list[type] = []
    for value in values:
        if isinstance(value, Enum) or (isinstance(value, tuple) and type(value) is not tuple):
            found.append(type(value))
        if isinstance(value, tuple):
            found += _kinds(value)
    return found
