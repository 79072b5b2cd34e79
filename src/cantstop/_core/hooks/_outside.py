"""What a hook's code can read besides its arguments. `_purity.pxi` decides what to do about it.

This errs both ways, and no error rests on it: it only says when asking a hook again is worthwhile.
"""

import sys
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import partial
from itertools import islice
from numbers import Number
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

# Where a value is bound (a mapping and a key, or a cell), the value, and a copy if it can change.
Watch = tuple[Any, str | None, object, object]

_CHANCY = frozenset({"random", "_random", "secrets", "uuid", "time", "datetime", "urandom"})
_MOST_ITEMS = 256  # comparing a larger table at each use would cost more than the hook
_MOST_VISITS = 2000


class Outside:
    """The values that a hook reaches by name, through its helpers too."""

    def __init__(self, method: object) -> None:
        self.watches: tuple[Watch, ...] = ()
        self.chancy = False  # it reaches a generator of random numbers, or a clock
        self.opaque = False  # it reaches something whose changes cannot be watched
        self._names: set[str] = set()
        self._owners: list[Any] = []  # objects whose attributes it may read
        self._seen: dict[object, object] = {}
        self._visit(method)
        known = -1
        while known < len(self._seen) < _MOST_VISITS:  # each helper brings more names
            known = len(self._seen)
            for owner in list(self._owners):
                self._visit_attributes(owner)
        self.chancy |= not self._names.isdisjoint({"random", "secrets", "urandom"})

    def _is_new(self, key: object, value: object) -> bool:
        if key in self._seen or len(self._seen) >= _MOST_VISITS:
            return False
        self._seen[key] = value  # kept, so that its id is not used again
        return True

    def _watch(self, holder: Any, key: str | None, value: object) -> None:
        if not isinstance(value, type | ModuleType):
            self.watches += ((holder, key, value, None),)
        self._visit(value)

    def _visit(self, value: Any) -> None:
        if _is_plain(value) or not self._is_new(id(value), value):
            return
        if isinstance(value, MethodType):
            self._visit(value.__func__)
            self._visit(value.__self__)
        elif isinstance(value, list | dict | set | bytearray | tuple | frozenset):
            self._visit_table(value)
        elif isinstance(value, partial):
            self._visit((value.func, value.args, value.keywords))
        elif isinstance(value, staticmethod | classmethod):
            self._visit(value.__func__)
        elif isinstance(value, property):
            self._visit(value.fget)
        elif _is_library(_home(value)):
            self._visit_library(value)
        elif isinstance(value, FunctionType):
            self._visit_function(value)
        else:
            self._owners.append(value)
            self.opaque |= not hasattr(value, "__dict__") and not _is_frozen(value)

    def _visit_library(self, value: Any) -> None:
        self.chancy |= not _CHANCY.isdisjoint(_home(value).split("."))
        if callable(value):
            self._visit(getattr(value, "__self__", None))
            self._visit(getattr(value, "__wrapped__", None))
        elif isinstance(value, ModuleType):
            self.opaque |= value.__name__ in ("os", "sys")  # the environment, files, arguments
        elif type(value).__name__ in ("SimpleNamespace", "Namespace"):
            self._owners.append(value)
        else:
            self.opaque |= _home(value).partition(".")[0] not in ("cantstop", "logging", "re")

    def _visit_table(self, table: Any) -> None:
        items = list(_items(table, _MOST_ITEMS))
        if len(items) > _MOST_ITEMS:
            return
        for item in items:
            if not _is_table(item):
                self._visit(item)
        if any(isinstance(each, list | dict | set | bytearray) for each in (table, *items)):
            self.watches += ((None, None, table, _snapshot(table)),)

    def _visit_function(self, function: FunctionType) -> None:
        names = set(_names_in(function.__code__))
        self._names |= names
        for name in names & function.__globals__.keys():
            if self._is_new((id(function.__globals__), name), function.__globals__):
                self._watch(function.__globals__, name, function.__globals__[name])
        for cell in function.__closure__ or ():
            if cell != CellType():  # which is empty
                self._watch(cell, None, cell.cell_contents)
        self._visit((function.__defaults__, tuple((function.__kwdefaults__ or {}).values())))

    def _visit_attributes(self, owner: Any) -> None:
        classes = owner.__mro__ if isinstance(owner, type) else type(owner).__mro__
        holders = [each for each in classes if not _is_library(_home(each))]
        fixed = _is_frozen(owner)
        fields = getattr(owner, "__dataclass_fields__", ()) if fixed else ()
        for holder in (owner, *holders):
            members: Mapping[str, object] = getattr(holder, "__dict__", {})
            for name in (self._names | {"__call__"}) & members.keys():
                if not self._is_new((id(holder), name), holder):
                    continue
                if name in fields:
                    self._visit(getattr(owner, name, None))
                elif fixed and holder is owner:
                    self._visit(members[name])
                else:
                    self._watch(members, name, members[name])


def likeness_of(method: Any) -> object:
    """A key that hooks share if they reach the same values; None if that cannot be told."""
    function = getattr(method, "__func__", method)
    variant = getattr(method, "__self__", None)
    values = [getattr(variant, name, None) for name in getattr(variant, "__dataclass_fields__", ())]
    is_shared = isinstance(function, FunctionType) and all(map(_is_plain, values))
    return (function, type(variant)) if is_shared else None


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _items(table: Any, most: int) -> Iterator[object]:
    """All that a table holds, at any depth, up to one over `most`."""
    tables = [table]
    while tables:
        table = tables.pop()
        values = table.values() if isinstance(table, dict) else table
        for item in list(islice(values, most + 1)):  # at once, as another thread may be writing
            yield item
            if (most := most - 1) < 0:
                return
            if _is_table(item):
                tables.append(item)


def _snapshot(table: Any) -> object:
    """An equal table that shares no table with this one."""

    def kept(item: object) -> object:
        return _snapshot(item) if _is_table(item) else item

    if isinstance(table, dict):
        return {key: kept(item) for key, item in list(table.items())}
    if isinstance(table, list | tuple):
        return (list if isinstance(table, list) else tuple)(map(kept, list(table)))
    return table.copy()


def _is_table(value: object) -> bool:
    return type(value) in (list, dict, set, bytearray, tuple, frozenset)


def _is_plain(value: object) -> bool:
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return value is None or isinstance(value, str | int | float | bytes | range | Enum | Number)


def _is_frozen(value: object) -> bool:
    options = getattr(type(value), "__dataclass_params__", None)
    return options is not None and options.frozen


def _home(value: object) -> str:
    """The name of the module that a value comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type | FunctionType) or type(value) is type(len):
        return getattr(value, "__module__", None) or "builtins"
    return type(value).__module__


def _is_library(module: str) -> bool:
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names or package in ("cantstop", "numpy")
