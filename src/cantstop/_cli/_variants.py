"""The ``--variant`` flag: a shipped variant or the user's own, and its settings."""

import ast
import dataclasses
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from .. import CantStopError, Variant, variants
from ._importing import is_reference, load, reporting
from ._output import quote
from ._reading import read_numbers, squeeze, tidy

VARIANTS: dict[str, type[Variant]] = {
    re.sub(r"\B(?=[A-Z])", "-", name).lower(): kind
    for name in variants.__all__
    if isinstance(kind := getattr(variants, name), type) and issubclass(kind, Variant)
}

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Named(NamedTuple):
    """What one flag names. A class alone is enough to open a file, so it is built on demand."""

    name: str
    kind: type[Variant]
    ready: Variant | None

    @property
    def is_own(self) -> bool:
        return self.name not in VARIANTS

    def build(self) -> Variant:
        return _build(self.name, self.kind, []) if self.ready is None else self.ready


def read_variant(text: str) -> Named:
    """Read ``NAME`` or ``module:Name``, and then ``:VALUE`` or ``:FIELD=VALUE:FIELD=VALUE``."""
    words = [word.strip() for word in text.split(":")]
    if is_reference(name := ":".join(words[:2])):
        found, settings = load(name), words[2:]
    else:
        name = next((known for known in VARIANTS if squeeze(known) == squeeze(words[0])), "")
        if not name:
            raise CantStopError(
                f"no variant {quote(text)}: choose from {', '.join(VARIANTS)}, or module:Name"
            )
        found, settings = VARIANTS[name], words[1:]
    if isinstance(found, type) and issubclass(found, Variant):
        return Named(name, found, _build(name, found, settings) if settings else None)
    if not isinstance(found, Variant):
        raise CantStopError(f"{quote(name)} is not a variant: it must derive from cantstop.Variant")
    if settings:
        raise CantStopError(f"{quote(name)} is no class, so it takes no settings")
    return Named(name, type(found), found)


def _build(name: str, kind: type[Variant], settings: Sequence[str]) -> Variant:
    types = _field_types(kind)
    form = name + "".join(f":{field}=..." for field in types)
    values = {}
    for setting in settings:
        typed, value = setting.split("=", 1) if "=" in setting else ("", setting)
        meant = [field for field in types if not typed or squeeze(field) == squeeze(typed)]
        if len(meant) != 1 or (field := meant[0]) in values:
            raise CantStopError(f"cannot read {quote(setting)}: the form is {form}")
        read = _read_integers if name in VARIANTS else _read_value
        values[field] = read(value.strip(), field, types[field])
    with reporting(f"cannot make {form}"):
        return kind(**values)


def _field_types(kind: Any) -> dict[str, object]:
    if not dataclasses.is_dataclass(kind):
        return {}  # Rules says what is wrong with it
    hints = {}
    with suppress(NameError, TypeError, SyntaxError):  # an annotation may be any text
        hints = get_type_hints(kind)
    return {f.name: hints.get(f.name, f.type) for f in dataclasses.fields(kind) if f.init}


def _depth(annotation: object) -> int:
    """How many sequences deep a field's values lie."""
    origin = get_origin(annotation) or annotation
    nests = isinstance(origin, type) and issubclass(origin, Sequence) and origin is not str
    return max(map(_depth, get_args(annotation)), default=0) + nests


def _leaves(annotation: object) -> set[object]:
    """The types of those values."""
    inner = {leaf for part in get_args(annotation) for leaf in _leaves(part)}
    return (inner or {annotation}) - {type(None), ...}


def _read_integers(text: str, field: str, annotation: object) -> object:
    depth = _depth(annotation)
    if depth == 2:
        return tuple(read_numbers(group, field, "0,1/2,3") for group in text.split("/"))
    numbers = read_numbers(text, field, "2,3" if depth else "2")
    if not depth and len(numbers) > 1:
        raise CantStopError(f"{field} is one number, not {quote(text)}")
    return numbers if depth else numbers[0]


def _read_value(text: str, field: str, annotation: object) -> object:
    """A setting of the user's own variant, which need not be made of counts."""
    leaves = _leaves(annotation)
    if depth := _depth(annotation):
        if leaves == {int} and not re.search(r"(^|[,/(])\s*-", text):
            return _read_integers(text, field, annotation)
        leaf = next(iter(leaves)) if len(leaves) == 1 and leaves <= {int, float, str, bool} else Any
        rows = [row.split(",") for row in (text.split("/") if depth > 1 else [text])]
        read = [tuple(_read_value(part.strip(), field, leaf) for part in row) for row in rows]
        return tuple(read) if depth > 1 else read[0]
    if leaves == {str}:
        return text
    try:
        if leaves == {bool}:
            return _TRUTH[tidy(text)]
        if leaves == {int}:
            return int(text)
        if leaves == {float}:
            return float(text)
    except (KeyError, ValueError):
        wanted = "yes or no" if leaves == {bool} else "one number"
        raise CantStopError(f"{field} is {wanted}, not {quote(text)}") from None
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(text)
    return text
