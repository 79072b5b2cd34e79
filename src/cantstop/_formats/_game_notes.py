"""The host's notes in a saved game, which must load as they were."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from .._base._errors import CantStopError, FormatError, show
from ._data import EXACT, whole

_MAX_DEPTH = 63  # the saved game itself is one level more
_HUGE = 10**300  # a little further on, JavaScript has no number at all


def exact_notes(notes: object) -> list[list[object]]:
    """Check the notes, and list each long integer as its path and then its digits."""
    if not isinstance(notes, dict):
        raise TypeError(f"notes must be a dict, not {show(notes)}")
    return [[*path, str(number)] for path, number in _long_integers(notes, ())] if notes else []


def _long_integers(
    value: dict[Any, Any] | list[Any] | tuple[Any, ...], path: tuple[object, ...]
) -> Iterator[tuple[tuple[object, ...], int]]:
    if len(path) == _MAX_DEPTH:
        raise CantStopError(f"cannot save notes[{show(path[0])}]: it nests too deep, or in itself")
    is_object = isinstance(value, dict)
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        if is_object and not isinstance(key, str):
            raise TypeError(
                f"cannot save {_place((*path, key))}: the key {show(key)} is no string, "
                "as JSON's must be; keep what belongs to each seat in a list"
            )
        if member is None or isinstance(member, (str, float)):
            continue
        if isinstance(member, int):
            if EXACT <= abs(member) < _HUGE:
                yield (*path, key), int(member)
        elif isinstance(member, (dict, list, tuple)):
            yield from _long_integers(member, (*path, key))
        else:
            raise TypeError(
                f"notes must hold JSON values only, but {_place((*path, key))} is {show(member)}"
            )


def _place(path: tuple[object, ...]) -> str:
    return "notes" + "".join(f"[{show(part)}]" for part in path)


def read_notes(notes: dict[str, Any], exact: list[Any]) -> dict[str, Any]:
    """The notes, with the integers restored that were rounded on their way here."""
    for entry in exact:
        digits = entry[-1] if type(entry) is list and len(entry) > 1 else None
        if type(digits) is not str or not re.fullmatch("-?[0-9]{1,300}", digits):
            raise FormatError(f"'exact_notes' lists paths that end in digits, not {show(entry)}")
        with suppress(LookupError, TypeError, OverflowError):  # the note was changed by hand
            holder: Any = notes
            *path, last = map(whole, entry[:-1])
            for key in path:
                holder = holder[key]
            found = holder[last]
            if type(found) in (int, float) and float(found) == float(digits):
                holder[last] = int(digits)
    return notes
