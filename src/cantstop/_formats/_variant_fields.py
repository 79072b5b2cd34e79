"""A variant's fields, to JSON and back, and from text as people type it.

JSON has no enums and no named tuples, so a field's annotation says what its plain value stands
for. Where that would give something else, the value is written as {"class": name, "value": ...}.
"""

import ast
import dataclasses
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, EnumType
from functools import lru_cache
from itertools import chain
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from .._base._errors import CantStopError, FormatError, VariantError, show
from ._data import MAX_ITEMS, MAX_NESTING, listed, read_values, whole

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0"), False)
_SEPARATOR = re.compile(r"(?:[\s,;+&/\u2010-\u2015\u2212\u3001-]|and)+")


@lru_cache(maxsize=256)
def field_types(cls: Any) -> dict[str, Any]:
    """The annotation of each of the constructor's fields, or else the type of its default."""
    hints = {}
    is_dataclass = dataclasses.is_dataclass(cls)  # if not, Rules says what is wrong with it
    for field in dataclasses.fields(cls) if is_dataclass else ():
        if field.init:
            hint = annotation(cls, field.name)
            by_default = hint is None and field.default not in (None, dataclasses.MISSING)
            hints[field.name] = type(field.default) if by_default else hint or Any
    return hints


@lru_cache(maxsize=1024)
def annotation(cls: Any, name: str) -> Any:
    """One at a time, since another may name what only type checkers import."""
    for base in cls.__mro__:
        with suppress(Exception):  # an annotation may be any text
            if name in base.__annotations__:
                hint = {"__annotations__": {name: base.__annotations__[name]}}
                return get_type_hints(type("One", (), hint), {}, _names_near(base))[name]
    return None


def _names_near(cls: type) -> dict[str, Any]:
    """What the class's own code can name: in its module, its methods' closures and its body."""
    names = dict(getattr(sys.modules.get(cls.__module__), "__dict__", {}))
    for member in vars(cls).values():
        if hasattr(member, "__code__") and member.__code__.co_filename != "<string>":
            names |= member.__globals__ if not member.__name__.startswith("__") else {}
            for name, cell in zip(
                member.__code__.co_freevars, member.__closure__ or (), strict=True
            ):
                with suppress(ValueError):  # an empty cell
                    names[name] = cell.cell_contents
        elif is_named(type(member)):
            names.setdefault(type(member).__name__, type(member))
    return names | {name: each for name, each in vars(cls).items() if isinstance(each, type)}


def is_named(kind: object) -> bool:
    """Whether this is an enum or a named tuple."""
    return isinstance(kind, type) and (
        issubclass(kind, Enum) or (issubclass(kind, tuple) and hasattr(kind, "_fields"))
    )


def _alternatives(hint: Any) -> list[Any]:
    origin = get_origin(hint)
    if origin is Annotated:
        return _alternatives(get_args(hint)[0])
    if origin in (Union, UnionType):
        return [each for part in get_args(hint) for each in _alternatives(part)]
    return list(map(type, get_args(hint))) if origin is Literal else [hint]


def member_types(hint: Any, count: int) -> list[Any] | None:
    """The annotations of so many members, or None if a sequence of them does not fit."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if not isinstance(origin, type) or issubclass(origin, (str, Enum)):
        return None
    if is_named(origin):
        named: Any = origin
        hints = [annotation(named, name) or Any for name in named._fields]
        return hints if len(hints) == count else None
    if origin is tuple and arguments and ... not in arguments:
        return list(arguments) if len(arguments) == count else None
    return [arguments[0] if arguments else Any] * count if issubclass(origin, Iterable) else None


def typed(value: Any, hint: Any, owner: type) -> Any:
    """What a value from `read_values` stands for in a field of the class `owner`."""
    if isinstance(value, dict):
        return _tagged(value, owner)
    if type(value) is hint and hint is not tuple:
        return value
    kinds = _alternatives(hint)
    if type(value) not in kinds and value is not None:
        for kind in kinds:
            if isinstance(kind, EnumType):
                with suppress(ValueError, TypeError):
                    return kind(typed(whole(value), Any, owner))
        value = whole(value)  # for a field that takes no float
    if not isinstance(value, tuple):
        return value
    for kind in kinds:
        if (hints := member_types(kind, len(value))) is not None:
            members = map(typed, value, hints, [owner] * len(value))
            return tuple.__new__(kind if is_named(kind) else tuple, members)
    return tuple([typed(member, float if hint is float else Any, owner) for member in value])


def _tagged(tag: dict[str, Any], owner: type) -> Any:
    name = tag["class"]
    if name is None and "value" in tag:
        return typed(tag["value"], float, owner)  # as it stands
    near, name = _classes_near(owner), str(name)
    kind = near.get(name) or near.get(name.rpartition(".")[2]) or _loaded_class(name)
    with suppress(KeyError, TypeError):
        value = kind[tag["name"]] if "name" in tag else typed(tag["value"], kind, owner)
        if type(value) is kind:
            return value
    raise FormatError(f"{show(tag)} is no {kind.__name__}")


@lru_cache(maxsize=256)
def _classes_near(owner: type) -> dict[str, Any]:
    """The enums and named tuples that a class names: by full name, and by last should they move."""
    near = [each for base in owner.__mro__[:-2] for each in _names_near(base).values()]
    classes = [*filter(is_named, [*near, *_classes_in(field_types(owner).values())])]
    return {name: each for each in classes for name in (each.__name__, _full_name(each))}


@lru_cache(maxsize=256)
def _loaded_class(name: str) -> Any:
    """One that is loaded already: data never causes an import."""
    classes = filter(is_named, chain(_heirs(Enum), _heirs(tuple)))
    if len(found := {each for each in classes if _full_name(each) == name}) != 1:
        raise FormatError(f"no field of the variant is annotated with the class {show(name)}")
    return found.pop()


def _full_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _classes_in(hints: Iterable[Any]) -> Iterator[Any]:
    for hint in hints:
        yield hint
        yield from _classes_in(get_args(hint))


def _heirs(cls: type) -> Iterator[type]:
    heir: type
    for heir in type.__subclasses__(cls):
        yield heir
        yield from _heirs(heir)


def bare(value: Any) -> Any:
    """A field's value as JSON, with nothing said of its classes."""
    if isinstance(value, Enum):
        return bare(value.value)
    return [bare(member) for member in value] if isinstance(value, tuple) else listed(value)


def _spelled_out(value: Any) -> Any:
    """The same, with every class named."""
    name = _full_name(type(value))
    if isinstance(value, Enum):
        with suppress(TypeError):
            if value.value is not None:  # which would load as it stands
                return {"class": name, "value": _spelled_out(value.value)}
        return {"class": name, "name": value.name}
    if not isinstance(value, tuple):
        return listed(value)
    members = [_spelled_out(member) for member in value]
    if not is_named(type(value)):
        return members
    return {"class": name, "value": [{"class": None, "value": member} for member in members]}


def _alike(first: Any, second: Any) -> bool:
    if type(first) is not type(second) and (is_named(type(first)) or is_named(type(second))):
        return False
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_alike, first, second))
    return isinstance(first, float) == isinstance(second, float) and bool(first == second)


def _written(value: Any, name: str, owner: type) -> Any:
    def comes_back(saved: Any) -> bool:
        plain = read_values({name: saved}, "a variant's fields", fields=True)[name]
        with suppress(FormatError):
            return _alike(read_fields(owner, {name: plain})[name], value)
        return False

    with suppress(TypeError):
        if comes_back(saved := bare(value)):
            return saved
    saved = _spelled_out(value)
    if not is_named(type(value)):
        saved = {"class": None, "value": saved}
    if comes_back(saved):
        return saved
    raise VariantError(
        f"cannot save {owner.__name__}.{name} = {show(value)}, as it would load as something "
        "else: annotate the field with its class"
    )


def write_fields(variant: Any) -> dict[str, Any]:
    """A variant's fields as JSON. It never writes what would not load as it was."""
    cls: type = type(variant)
    saved, checked = {}, 0
    try:
        for name, hint in field_types(cls).items():
            value = getattr(variant, name)
            if value is None or (type(value) is hint and hint in (int, bool, str)):
                saved[name] = listed(value)
            elif (
                type(value) is hint and isinstance(value, Enum) and type(value.value) in (int, str)
            ):
                saved[name] = listed(value.value)
            else:
                saved[name], checked = _written(value, name, cls), checked + 1
        if checked and len(saved) > 1:
            read_values(saved, "a variant's fields", fields=True)  # the limit is on them together
    except TypeError:
        raise VariantError(
            f"cannot save {cls.__name__}.{name} = {show(value)}: a saved field is a string, int, "
            "finite float, bool, None, an enum's member or a tuple of those"
        ) from None
    except (FormatError, RecursionError):
        raise VariantError(
            f"cannot save {cls.__name__}: its fields may hold {MAX_ITEMS} values, "
            f"nested {MAX_NESTING} deep"
        ) from None
    return saved


def read_fields(cls: type, plain: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a variant's class, from what `read_values` gave."""
    hints, fields = field_types(cls), {}
    for name, value in plain.items():
        hint: Any = hints.get(name)
        fields[name] = typed(value, hint, cls)
        # Such as a member that has been renamed since: `is` would be false for every one.
        wants_member = isinstance(hint, EnumType) and not isinstance(value, (dict, NoneType))
        if wants_member and not isinstance(fields[name], hint):
            raise FormatError(f"{cls.__name__}.{name}: {show(value)} is no {hint.__name__}")
    return fields


def tidy(text: str) -> str:
    """Lower case, with full-width letters and digits made ordinary, and no stray spaces."""
    return unicodedata.normalize("NFKC", text).replace("\ufeff", "").strip().lower()


def numbers_in(text: str) -> tuple[int, ...] | None:
    """A list such as ``6 7 8``, ``6,7,8``, ``6-7-8``, ``7+8`` or ``(7, 8)``, if this is one."""
    words = _SEPARATOR.split(re.sub(r"[][()]", " ", tidy(text)).strip().rstrip(",;"))
    return tuple(map(int, words)) if all(re.fullmatch("[0-9]{1,9}", w) for w in words) else None


def scalar_from(text: str, kind: type) -> Any:
    """A bool, int or float as typed, or else the text as it is."""
    tidied = tidy(text)
    if kind is bool:
        return _TRUTHS.get(tidied, text)
    if re.fullmatch(r"[-+]?[0-9][0-9_]{0,99}", tidied):
        with suppress(ValueError):
            return kind(tidied)
    if re.fullmatch(r"[-+]?([0-9]{1,20}\.?|[0-9]{0,20}\.[0-9]{1,20})(e[-+]?[0-9]{1,2})?", tidied):
        return float(tidied) if kind is float else whole(float(tidied))
    return text


def read_setting(cls: type, field: str, text: str) -> Any:
    """The value of a variant's field, from text such as 2, yes, HARD, 6,7,8 or 0,1/2,3."""
    hint = field_types(cls)[field]
    value = _from_text(text.strip(), field, hint)
    return typed(value, hint, cls) if _depth(hint) else value


def _from_text(text: str, field: str, hint: Any) -> Any:
    kinds = [kind for kind in _alternatives(hint) if kind is not NoneType]
    if NoneType in _alternatives(hint) and tidy(text) == "none" and str not in kinds:
        return None
    if depth := _depth(hint):
        return _sequence_from(text, field, max(kinds, key=_depth), depth)
    kind = kinds[0] if len(set(kinds)) == 1 else Any
    if kind is str:
        return text
    if kind in (bool, int, float):
        if type(value := scalar_from(text, kind)) is not kind:
            wanted = "yes or no" if kind is bool else "one number"
            raise CantStopError(f"{field} is {wanted}, not {show(text)}")
        return value
    if is_named(kind):
        return _member_from(text, field, kind)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if not isinstance(value := ast.literal_eval(text[:1000]), dict) and len(text) <= 1000:
            return value
    return text


def _member_from(text: str, field: str, kind: Any) -> Any:
    members = kind.__members__
    for spelling in str, tidy:
        for name, member in members.items():
            if spelling(text) in (spelling(name), spelling(str(member.value))):
                return member
    raise CantStopError(f"{field} is one of {', '.join(members)}, not {show(text)}")


def _sequence_from(text: str, field: str, hint: Any, depth: int) -> tuple[Any, ...]:
    parts: Sequence[Any] = text.split("/" if depth > 1 else ",")
    numbers = None if depth > 1 or re.search(r"(^|[,(])\s*-", text) else numbers_in(text)
    if numbers and set(member_types(hint, len(numbers)) or ()) == {int}:
        return numbers
    if (hints := member_types(hint, len(parts))) is None:
        raise CantStopError(f"cannot read {show(text)} as {field}: it has other parts than these")
    try:
        return tuple(map(_from_text, map(str.strip, parts), [field] * len(parts), hints))
    except CantStopError:
        if set(hints) != {int}:
            raise
        raise CantStopError(
            f"cannot read {show(text)} as {field}: type numbers, such as 2,3"
        ) from None


def _depth(hint: Any) -> int:
    """How many sequences deep a field's values lie."""
    kind = get_origin(hint) or hint
    nests = isinstance(kind, type) and issubclass(kind, Sequence)
    nests = nests and not issubclass(kind, (str, Enum))
    return max(map(_depth, get_args(hint)), default=0) + nests
