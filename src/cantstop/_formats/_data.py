"""Plain values, such as those of `State.data`, on their way to JSON and back."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from .._base._arguments import entries, integer, sequence
from .._base._errors import FormatError, show

MAX_NESTING = 32
MAX_ITEMS = 100_000  # in a State's data, or in one variant's fields
MAX_DIGITS = 4000  # Python converts no more than 4,300
EXACT = 2**53  # from here on, JavaScript rounds integers

DIGITS = f"^-?[0-9]{{1,{MAX_DIGITS}}}$"
_TOO_LONG = 10**MAX_DIGITS


def is_hidden(key: str) -> bool:
    """Whether a key of `data` is kept from pictures and clients."""
    return key.startswith("_") or "._" in key


def visible(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if not is_hidden(key)}


def leaves(value: object, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Any]]:
    """Each value that has no members, with the indices that lead to it."""
    if isinstance(value, tuple) and value:
        for index, member in enumerate(value):
            yield from leaves(member, (*path, index))
    else:
        yield path, value


def listed(value: Any) -> Any:
    """A plain value as JSON has it: lists for tuples, and {"int": digits} for a long integer."""
    if type(value) is int:
        if -EXACT < value < EXACT:
            return value
        if abs(value) >= _TOO_LONG:
            raise TypeError(f"an integer may have {MAX_DIGITS} digits")
        return {"int": str(value)}
    if isinstance(value, tuple):
        return [listed(member) for member in value]
    if value is None or type(value) is bool:
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    return listed(int(integer(value, "it")))


def whole(value: Any) -> Any:
    """7 for 7.0, which JSON does not tell apart. Anything else, or what may be rounded, as is."""
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT:
        return int(value)
    return value


def json_integer(value: object, name: str) -> int:
    return value if type(value) is int else integer(whole(value), name)


def json_integers(values: object, name: str, limit: int) -> tuple[int, ...]:
    """Reading stops at one over the limit."""
    items: tuple[Any, ...] = sequence(values, name, limit)
    for item in items:
        if type(item) is not int:
            return tuple([json_integer(each, f"each item of {name}") for each in items])
    return items


def read_values(d: object, name: str, fields: bool = False) -> dict[str, Any]:
    """The reverse of `listed`, for a mapping. A variant's `fields` may hold floats and objects."""
    if type(d) is dict and not d:
        return {}
    room = MAX_ITEMS

    def read(value: Any, depth: int) -> object:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_NESTING:
            raise FormatError(f"{name} may hold {MAX_ITEMS} values, nested {MAX_NESTING} deep")
        if value is None or isinstance(value, (int, str)):
            return value
        if isinstance(value, (list, tuple)):
            return tuple([read(member, depth + 1) for member in value])
        if isinstance(value, float) and math.isfinite(value):
            if fields or type(value := whole(value)) is int:
                return value
        elif isinstance(value, Mapping):
            if len(value) == 1 and isinstance(digits := value.get("int"), str):
                if re.fullmatch(DIGITS, digits):
                    return int(digits)
            elif fields and len(value) == 2 and "class" in value:
                return {key: read(member, depth + 1) for key, member in value.items()}
        raise TypeError(f"{name} cannot hold {show(value)}")

    values = {key: read(value, 0) for key, value in entries(d, name, MAX_ITEMS)}
    for key in values:
        if not isinstance(key, str):
            raise TypeError(f"the keys of {name} must be strings: {show(list(values))}")
    return values
