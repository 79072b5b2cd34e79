"""Rules and States as dicts that are ready for JSON. docs/formats/dicts.rst lists the fields."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from .._base._arguments import entries, integer, integers, sequence
from .._base._errors import (
    CantStopError,
    FormatError,
    InvalidStateError,
    VariantError,
    check_version,
    show,
)
from .._core._core import Rules, State, _assemble, _pending
from .._core._limits import MAX_DICE, MAX_VARIANTS
from .._core._phase import Phase
from .._core.hooks._variant import Variant

VERSION = 2  # written only where version 1 has no room for something
MAX_NESTING = 32
MAX_ITEMS = 100_000  # in a State's data, or in one variant's fields
MAX_VARIANT_TYPES = 10_000

_RULES_KEYS = {"version", "players", "heights", "markers", "columns_to_win", "occupied", "variants"}
_STATE_KEYS = {
    *("version", "rules", "player", "phase", "dice", "banked", "markers", "data"),
    *("claims", "winners"),
}
_ADDED_IN_2 = {"dice", "own", "resigned"}
_COLUMNS = {str(column): column for column in range(100)}


def rules_to_dict(rules: Rules) -> dict[str, Any]:
    if rules.variants:
        _by_id(map(type, rules.variants))
    variants = [_variant_to_dict(variant) for variant in rules.variants]
    saved = {
        "version": 1,
        "players": rules.players,
        "heights": list(rules.heights),
        "markers": rules.markers,
        "columns_to_win": rules.columns_to_win,
        "occupied": rules.occupied,
        "variants": variants,
    }
    if rules.dice != 4:
        saved |= {"version": 2, "dice": rules.dice}
    if any("own" in variant for variant in variants):
        saved["version"] = 2
    return saved


def state_to_dict(state: State) -> dict[str, Any]:
    rules = rules_to_dict(state.rules)
    phase, dice = _pending(state)
    saved = {
        "version": 2 if state.resigned or phase is Phase.CHOOSE else rules["version"],
        "rules": rules,
        "player": state.player,
        "phase": state.phase.value,
        "dice": listed(state.dice),
        "banked": [_keyed_by_text(tokens) for tokens in state.banked],
        "markers": _keyed_by_text(state.markers),
        "data": {key: listed(value) for key, value in state.data.items()},
        "claims": _keyed_by_text(state.claims),
        "winners": list(state.winners),
    }
    if state.resigned:
        saved["resigned"] = list(state.resigned)
    if phase is not state.phase:
        saved["ended_in"] = {"phase": phase.value, "dice": listed(dice)}
    return saved


def _keyed_by_text(by_column: Mapping[int, int]) -> dict[str, int]:
    return {str(column): value for column, value in by_column.items()}


def listed(value: object) -> Any:
    """A plain value as JSON has it, with lists for tuples."""
    if isinstance(value, tuple):
        return [listed(member) for member in value]
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return float(value)
    if isinstance(value, str):
        return str.__str__(value)
    return integer(value, "it")


def _variant_to_dict(variant: Any) -> dict[str, Any]:
    from dataclasses import fields

    cls = type(variant)
    values = {field.name: getattr(variant, field.name) for field in fields(variant) if field.init}
    saved = {}
    try:
        for name, value in values.items():
            saved[name] = listed(value)
        _read_values(saved, "a variant's fields", floats=True)  # never write what would not load
    except TypeError:
        raise VariantError(
            f"cannot save {cls.__name__}.{name} = {show(value)}: "
            "a saved field is a string, int, finite float, bool, None or a tuple of those"
        ) from None
    except (FormatError, RecursionError):
        raise VariantError(
            f"cannot save {cls.__name__}: its fields may hold {MAX_ITEMS} values, "
            f"nested {MAX_NESTING} deep"
        ) from None
    # Unmarked, it would load as the shipped variant of that name if its class were not given.
    namesake = _shipped(cls.variant_id) not in (None, cls)
    return {"id": cls.variant_id, "fields": saved} | ({"own": True} if namesake else {})


def _shipped(name: str) -> type[Variant] | None:
    from .. import variants

    found = getattr(variants, name) if name in variants.__all__ else None
    return found if isinstance(found, type) and issubclass(found, Variant) else None


def rules_from_dict(d: object, variant_types: Iterable[type[Variant]]) -> Rules:
    classes = _check_arguments(d, variant_types)
    try:
        return _read_rules(d, classes)
    except TypeError as error:
        raise FormatError(f"cannot read the rules: {error}") from error


def state_from_dict(d: object, variant_types: Iterable[type[Variant]]) -> State:
    classes = _check_arguments(d, variant_types)
    try:
        rules, parts, derived = _read_state(d, classes)
    except TypeError as error:
        raise FormatError(f"cannot read the State: {error}") from error
    state = _assemble(rules, **parts)  # outside the try: a hook's TypeError is not the data's
    for name, saved in derived.items():
        if saved != getattr(state, name):
            raise InvalidStateError(
                f"the dict gives {name} as {show(saved)}, "
                f"but its position has {show(getattr(state, name))}"
            )
    return state


def _check_arguments(d: object, variant_types: Iterable[type[Variant]]) -> dict[str, type[Variant]]:
    if not isinstance(d, Mapping):
        raise TypeError(f"from_dict takes a mapping, not {show(d)}")
    if isinstance(variant_types, type) or not isinstance(variant_types, Iterable):
        raise TypeError(f"variant_types must be a list of classes, not {show(variant_types)}")
    return _by_id(variant_types)


def _by_id(classes: Iterable[type[Variant]]) -> dict[str, type[Variant]]:
    found: dict[str, type[Variant]] = {}
    listed = list(islice(classes, MAX_VARIANT_TYPES + 1))
    if len(listed) > MAX_VARIANT_TYPES:
        raise CantStopError(f"variant_types may list at most {MAX_VARIANT_TYPES} classes")
    for cls in listed:
        if not (isinstance(cls, type) and issubclass(cls, Variant) and cls is not Variant):
            raise TypeError(f"variant_types must list subclasses of Variant, not {show(cls)}")
        if found.setdefault(cls.variant_id, cls) is not cls:
            raise VariantError(
                f"two classes are saved as {show(cls.variant_id)}; give one another variant_id"
            )
    return found


def _with_keys(
    d: object, name: str, keys: set[str], optional: tuple[str, ...] = (), version: int = VERSION
) -> dict[str, Any]:
    fields = dict(entries(d, name, 100))
    if "version" in keys and "version" in fields:
        # Before the keys, which a newer version may have changed.
        version = integer(fields["version"], "version")
        check_version(name, version, VERSION)
    if missing := keys - fields.keys():
        raise FormatError(f"{name} lacks {', '.join(map(repr, sorted(missing)))}")
    for key in fields:
        if key not in keys and key not in optional:
            raise FormatError(f"{name} has no field {show(key)}; it has {', '.join(sorted(keys))}")
        if key not in keys and key in _ADDED_IN_2 and version < 2:
            raise FormatError(f"{name} has no field {show(key)} in version 1; that needs version 2")
    return fields


def _read_rules(d: object, classes: dict[str, type[Variant]]) -> Rules:
    fields = _with_keys(d, "the rules' dict", _RULES_KEYS, ("dice",))
    version = fields.pop("version")
    saved = sequence(fields.pop("variants"), "variants", MAX_VARIANTS)
    return Rules(**fields, variants=[_read_variant(each, classes, version) for each in saved])


def _read_variant(d: object, classes: dict[str, type[Variant]], version: int) -> Variant:
    saved = _with_keys(d, "a variant's dict", {"id", "fields"}, ("own",), version)
    name, own = saved["id"], saved.get("own", False)
    if not isinstance(name, str):
        raise TypeError(f"a variant's id must be a string, not {show(name)}")
    if type(own) is not bool:
        raise TypeError(f"a variant's 'own' must be true or false, not {show(own)}")
    cls = classes.get(name) or _shipped(name)
    if cls is None:
        raise FormatError(f"unknown variant {show(name)}: pass its class in variant_types")
    if own and cls is _shipped(name):
        raise FormatError(
            f"this {show(name)} is not the shipped variant of that name: "
            "pass its class in variant_types"
        )
    fields = _read_values(saved["fields"], f"the fields of {name}", floats=True)
    try:
        return cls(**fields)
    except CantStopError:
        raise
    except (TypeError, ValueError) as error:
        raise FormatError(f"cannot build {name} from {show(fields)}: {show(error)}") from error


def _read_values(d: object, name: str, floats: bool) -> dict[str, Any]:
    """A mapping's values, with JSON's lists turned back into tuples."""
    room = MAX_ITEMS

    def tupled(value: object, depth: int) -> object:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_NESTING:
            raise FormatError(f"{name} may hold {MAX_ITEMS} values, nested {MAX_NESTING} deep")
        if isinstance(value, list | tuple):
            return tuple([tupled(member, depth + 1) for member in value])
        if value is None or isinstance(value, str | int):
            return value
        if floats and isinstance(value, float) and math.isfinite(value):
            return value
        raise TypeError(f"{name} cannot hold {show(value)}")

    values = {key: tupled(value, 0) for key, value in entries(d, name, MAX_ITEMS)}
    if not all(isinstance(key, str) for key in values):
        raise TypeError(f"the keys of {name} must be strings: {show(list(values))}")
    return values


def _read_state(
    d: object, classes: dict[str, type[Variant]]
) -> tuple[Rules, dict[str, Any], dict[str, object]]:
    """The rules, the parts of the position, and what the dict says follows from them."""
    fields = _with_keys(d, "the State's dict", _STATE_KEYS, ("ended_in", "resigned"))
    rules = _read_rules(fields["rules"], classes)
    pending = fields
    if "ended_in" in fields:
        pending = _with_keys(fields["ended_in"], "ended_in", {"phase", "dice"})
    banked = sequence(fields["banked"], "banked", rules.players)
    parts = {
        "player": integer(fields["player"], "player"),
        "banked": [_keyed_by_column(tokens, "banked") for tokens in banked],
        "markers": _keyed_by_column(fields["markers"], "markers"),
        "dice": _read_dice(pending["dice"]),
        "data": _read_values(fields["data"], "data", floats=False),
        "phase": _read_phase(pending["phase"]),
        "resigned": integers(fields.get("resigned", ()), "resigned", rules.players),
    }
    derived: dict[str, object] = {
        "phase": _read_phase(fields["phase"]),
        "dice": _read_dice(fields["dice"]),
        "claims": _keyed_by_column(fields["claims"], "claims"),
        "winners": integers(fields["winners"], "winners", rules.players),
    }
    return rules, parts, derived


def _read_dice(dice: object) -> tuple[int, ...] | None:
    return None if dice is None else tuple(sorted(integers(dice, "dice", MAX_DICE)))


def _read_phase(name: object) -> Phase:
    if not isinstance(name, str) or name not in [phase.value for phase in Phase]:
        raise FormatError(
            f"phase must be 'roll', 'move', 'decide', 'choose' or 'over', not {show(name)}"
        )
    return Phase(name)


def _keyed_by_column(d: object, name: str) -> dict[int, int]:
    by_column = {}
    for key, value in entries(d, name, len(_COLUMNS)):
        if key not in _COLUMNS:
            raise FormatError(f"the keys of {name} are columns as text, like '7', not {show(key)}")
        by_column[_COLUMNS[key]] = integer(value, f"each value of {name}")
    return by_column
