"""Rules and States as dicts that are ready for JSON. docs/formats/dicts.rst lists the fields."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import cache
from itertools import islice
from typing import Any

from .._base._arguments import entries, sequence
from .._base._errors import (
    CantStopError,
    FormatError,
    InvalidStateError,
    VariantError,
    check_version,
    show,
)
from .._core._core import Rules, State, _assemble, _pending, agenda_of
from .._core._limits import MAX_CHOICES, MAX_COLUMN, MAX_DICE, MAX_VARIANTS, MAX_WAITING
from .._core._phase import Phase
from .._core.hooks._variant import Variant
from ._data import json_integer, json_integers, listed, read_values
from ._variant_fields import read_fields, write_fields
from .upgrade import upgrade_rules, upgrade_state, upgrade_state_winners

VERSION = 3
MAX_VARIANT_TYPES = 10_000

_RULES_KEYS = {
    *("version", "players", "heights", "markers", "columns_to_win", "occupied", "dice"),
    *("columns", "sides", "variants"),
}
_STATE_KEYS = {
    *("version", "rules", "player", "phase", "dice", "banked", "markers", "data", "claims"),
    *("winners", "resigned", "must_roll", "interrupted", "ended_in"),
}
_QUESTION_KEYS = ("variant", "topic", "options", "player", "default", "weights")
_TEXTS = tuple(map(str, range(100)))
_COLUMNS = {text: column for column, text in enumerate(_TEXTS)}
_PHASES = {phase.value: phase for phase in Phase}
_PHASE_NAMES = {phase: phase.value for phase in Phase}  # `.value` is a slow descriptor

_Classes = dict[str, type[Variant]]


def rules_to_dict(rules: Rules) -> dict[str, Any]:
    variants, dice, heights, sides = rules.variants, rules.dice, rules.heights, rules.sides
    if len(variants) > 1:
        by_id(map(type, variants))
    is_usual = len(heights) == 2 * sides - 1 and rules.columns[-1] == 2 * sides
    return {
        "version": VERSION,
        "players": rules.players,
        "heights": [*heights],
        "markers": rules.markers,
        "columns_to_win": rules.columns_to_win,
        "occupied": rules.occupied,
        "dice": dice if isinstance(dice, int) else [*dice],
        "columns": None if is_usual else [*rules.columns],
        "sides": None if is_usual else sides,
        "variants": [*map(_variant_to_dict, variants)] if variants else [],
    }


def state_to_dict(state: State) -> dict[str, Any]:
    dice, data, agenda = state.dice, state.data, agenda_of(state)
    saved = {
        "version": VERSION,
        "rules": rules_to_dict(state.rules),
        "player": state.player,
        "phase": _PHASE_NAMES[state.phase],
        "dice": dice and [*dice],
        "banked": [*map(_keyed_by_text, state.banked)],
        "markers": _keyed_by_text(state.markers),
        "data": {key: listed(value) for key, value in data.items()} if data else {},
        "claims": _keyed_by_text(state.claims),
        "winners": [*state.winners],
        "resigned": [*state.resigned],
        "must_roll": agenda is not None and agenda[2],
        "interrupted": None,
        "ended_in": None,
    }
    if agenda is not None and agenda[0]:
        saved["interrupted"] = {
            "questions": [dict(zip(_QUESTION_KEYS, listed(q), strict=True)) for q in agenda[0]],
            "mover": state.mover,
            "phase": _PHASE_NAMES[_pending(state)[0]],
            "then": agenda[1],
        }
    elif state.is_over and (pending := _pending(state))[0] is not Phase.OVER:
        saved["ended_in"] = {"phase": _PHASE_NAMES[pending[0]], "dice": listed(pending[1])}
    return saved


def _keyed_by_text(by_column: Mapping[int, int]) -> dict[str, int]:
    return {_TEXTS[column]: value for column, value in by_column.items()} if by_column else {}


def _variant_to_dict(variant: Variant) -> dict[str, Any]:
    cls = type(variant)
    saved: dict[str, Any] = {"id": cls.variant_id, "fields": write_fields(variant)}
    # Unmarked, it would load as the shipped variant of that name if its class were not given.
    return saved if _shipped(cls.variant_id) in (None, cls) else saved | {"own": True}


@cache
def shipped_variants() -> _Classes:
    from .. import variants

    return {name: getattr(variants, name) for name in variants.__all__}


def _shipped(name: str) -> type[Variant] | None:
    return shipped_variants().get(name)


def rules_from_dict(d: object, variant_types: Iterable[type[Variant]]) -> Rules:
    classes = _check_arguments(d, variant_types)
    try:
        return _read_rules(d, classes)
    except TypeError as error:
        raise FormatError(f"cannot read the rules: {error}") from error


def state_from_dict(d: object, variant_types: Iterable[type[Variant]]) -> State:
    classes = _check_arguments(d, variant_types)
    try:
        fields = _versioned(d, "the State's dict", _STATE_KEYS, upgrade_state)
        rules = _read_rules(fields["rules"], classes)
        parts, said = _read_position(fields, rules)
    except TypeError as error:
        raise FormatError(f"cannot read the State: {error}") from error
    state = _assemble(rules, **parts)  # outside the try: a hook's TypeError is not the data's
    if fields["version"] < VERSION:
        said["winners"] = upgrade_state_winners(said["winners"], state)
    for name, saved in said.items():
        if saved != (found := getattr(state, name)):
            raise InvalidStateError(
                f"the dict gives {name} as {show(saved)}, but its position has {show(found)}"
            )
    return state


def _check_arguments(d: object, variant_types: Iterable[type[Variant]]) -> _Classes:
    if type(d) is not dict and not isinstance(d, Mapping):
        raise TypeError(f"from_dict takes a mapping, not {show(d)}")
    return {} if type(variant_types) is tuple and not variant_types else by_id(variant_types)


def by_id(classes: Iterable[type[Variant]]) -> _Classes:
    if isinstance(classes, type) or not isinstance(classes, Iterable):
        raise TypeError(f"variant_types must be a list of classes, not {show(classes)}")
    found: _Classes = {}
    given = list(islice(classes, MAX_VARIANT_TYPES + 1))
    if len(given) > MAX_VARIANT_TYPES:
        raise CantStopError(f"variant_types may list at most {MAX_VARIANT_TYPES} classes")
    for cls in given:
        if not (isinstance(cls, type) and issubclass(cls, Variant) and cls is not Variant):
            raise TypeError(f"variant_types must list subclasses of Variant, not {show(cls)}")
        if found.setdefault(cls.variant_id, cls) is not cls:
            raise VariantError(
                f"two classes are saved as {show(cls.variant_id)}; give one another variant_id"
            )
    return found


def _versioned(
    d: object, name: str, keys: Set[str], upgrade: Callable[[Any, int], Any]
) -> dict[str, Any]:
    """A dict in the newest shape, with the version that it came in."""
    fields = d if type(d) is dict else dict(entries(d, name, 100))
    version = fields.get("version", VERSION)
    if version is not VERSION:  # before the keys, which a newer version may have changed
        check_version(name, version := json_integer(version, "version"), VERSION)
        fields = upgrade(fields, version) if version < VERSION else fields
    return fields if fields.keys() == keys else _with_keys(fields, name, keys)


def _with_keys(d: object, name: str, keys: Set[str], optional: str | None = None) -> dict[str, Any]:
    fields = dict(entries(d, name, 100))
    if missing := keys - fields.keys():
        raise FormatError(f"{name} lacks {', '.join(map(repr, sorted(missing)))}")
    for key in fields:
        if key not in keys and (optional is None or key != optional):
            raise FormatError(f"{name} has no field {show(key)}; it has {', '.join(sorted(keys))}")
    return fields


def _read_rules(d: object, classes: _Classes) -> Rules:
    fields = _versioned(d, "the rules' dict", _RULES_KEYS, upgrade_rules)
    dice, columns, sides = fields["dice"], fields["columns"], fields["sides"]
    is_grouped = isinstance(dice, (list, tuple))
    variants = sequence(fields["variants"], "variants", MAX_VARIANTS)
    return Rules(
        json_integer(fields["players"], "players"),
        heights=json_integers(fields["heights"], "heights", MAX_COLUMN),
        markers=json_integer(fields["markers"], "markers"),
        columns_to_win=json_integer(fields["columns_to_win"], "columns_to_win"),
        occupied=fields["occupied"],
        dice=json_integers(dice, "dice", MAX_DICE) if is_grouped else json_integer(dice, "dice"),
        variants=variants and [_read_variant(each, classes) for each in variants],
        columns=None if columns is None else json_integers(columns, "columns", MAX_COLUMN),
        sides=None if sides is None else json_integer(sides, "sides"),
    )


def _read_variant(d: object, classes: _Classes) -> Variant:
    saved = _with_keys(d, "a variant's dict", {"id", "fields"}, "own")
    name, own = saved["id"], _flag(saved.get("own", False), "a variant's 'own'")
    if not isinstance(name, str):
        raise TypeError(f"a variant's id must be a string, not {show(name)}")
    cls = classes.get(name) or _shipped(name)
    if cls is None:
        raise FormatError(f"unknown variant {show(name)}: pass its class in variant_types")
    if own and cls is _shipped(name):
        raise FormatError(
            f"this {show(name)} is not the shipped variant of that name: "
            "pass its class in variant_types"
        )
    fields = read_fields(cls, read_values(saved["fields"], f"the fields of {name}", fields=True))
    try:
        return cls(**fields)
    except CantStopError:
        raise
    except (TypeError, ValueError) as error:
        raise FormatError(f"cannot build {name} from {show(fields)}: {show(error)}") from error


def _read_position(fields: dict[str, Any], rules: Rules) -> tuple[dict[str, Any], dict[str, Any]]:
    """The parts of the position, and what the dict says follows from them."""
    players = rules.players
    banked = sequence(fields["banked"], "banked", players)
    said: dict[str, Any] = {
        "phase": _read_phase(fields["phase"]),
        "claims": _keyed_by_column(fields["claims"], "claims"),
        "winners": json_integers(fields["winners"], "winners", players),
    }
    parts: dict[str, Any] = {
        "player": json_integer(fields["player"], "player"),
        "banked": [_keyed_by_column(tokens, "banked") for tokens in banked],
        "markers": _keyed_by_column(fields["markers"], "markers"),
        "dice": _read_dice(fields["dice"]),
        "data": read_values(fields["data"], "data"),
        "phase": said["phase"],
        "resigned": json_integers(fields["resigned"], "resigned", players),
    }
    if must_roll := _flag(fields["must_roll"], "must_roll"):
        parts["agenda"] = (), None, True
    if fields["interrupted"] is not None:
        keys = {"questions", "mover", "phase", "then"}
        play = _with_keys(fields["interrupted"], "interrupted", keys)
        questions = sequence(play["questions"], "questions", MAX_WAITING)
        said["player"], parts["player"] = parts["player"], json_integer(play["mover"], "mover")
        parts["phase"] = _read_phase(play["phase"])
        parts["agenda"] = [*map(_read_question, questions)], play["then"], must_roll
    if fields["ended_in"] is not None:
        play = _with_keys(fields["ended_in"], "ended_in", {"phase", "dice"})
        said["dice"] = parts["dice"]
        parts["phase"], parts["dice"] = _read_phase(play["phase"]), _read_dice(play["dice"])
    return parts, said


def _read_question(d: object) -> tuple[object, ...]:
    saved = _with_keys(d, "a question", {*_QUESTION_KEYS})
    variant, topic, options, player, default, weights = (saved[key] for key in _QUESTION_KEYS)
    return (
        json_integer(variant, "a question's variant"),
        topic,
        sequence(options, "a question's options", MAX_CHOICES),
        None if player is None else json_integer(player, "a question's player"),
        default,
        None if weights is None else json_integers(weights, "weights", MAX_CHOICES),
    )


def _flag(value: object, name: str) -> bool:
    if type(value) is not bool:
        raise TypeError(f"{name} must be true or false, not {show(value)}")
    return value


def _read_dice(dice: object) -> tuple[int, ...] | None:
    return None if dice is None else json_integers(dice, "dice", MAX_DICE)


def _read_phase(name: object) -> Phase:
    if not isinstance(name, str) or name not in _PHASES:
        raise FormatError(f"phase must be one of {', '.join(map(repr, _PHASES))}, not {show(name)}")
    return _PHASES[name]


def _keyed_by_column(d: object, name: str) -> dict[int, int]:
    by_column = {}
    for key, value in d.items() if type(d) is dict else entries(d, name, len(_COLUMNS)):
        if key not in _COLUMNS:
            raise FormatError(f"the keys of {name} are columns as text, like '7', not {show(key)}")
        by_column[_COLUMNS[key]] = (
            value if type(value) is int else json_integer(value, f"each value of {name}")
        )
    return by_column
