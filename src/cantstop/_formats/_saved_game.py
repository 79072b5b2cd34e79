"""A saved game's fields, apart from its actions. docs/formats/saved-game.rst describes them."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from .._base._errors import CantStopError, FormatError, VariantError, check_version, show
from .._core._core import Rules, State
from .._core._limits import MAX_SEED
from .._core.hooks._variant import HOOKS, Variant
from ._data import whole
from ._game_notes import exact_notes, read_notes
from .upgrade import upgrade_game

FORMAT = "cantstop-game"
VERSION = 3

_MAX_CACHED_RULES = 4096  # letters of JSON
_REQUIRED = ("format", "version", "rules", "start", "seed", "rolled_for_first", "notes", "actions")
_OPTIONAL = ("own_dice", "draws", "check", "exact_notes")

_encode = json.JSONEncoder(allow_nan=False).encode


class Head(NamedTuple):
    """All that a game needs, besides its actions, to be played again."""

    start: State
    seed: int | None
    rolled_for_first: list[Any]
    own_dice: bool = False
    draws: object = ()
    check: object = None


def write_head(head: Head, notes: dict[str, Any]) -> str:
    """The text of a saved game up to its actions."""
    exact = exact_notes(notes)
    optional = zip(_OPTIONAL, (head.own_dice, head.draws, head.check, exact), strict=True)
    extra = "".join([f'  "{name}": {_encode(value)},\n' for name, value in optional if value])
    try:
        written = _encode(notes) if notes else "{}"
    except ValueError as error:
        raise CantStopError(f"cannot save the notes: {error}") from None
    return (
        f'{{\n  "format": "{FORMAT}",\n  "version": {VERSION},\n'
        f'  "rules": {_encode(head.start.rules.to_dict())},\n'
        f'  "start": {_encode(head.start.notation())},\n'
        # As text: JavaScript and many editors round a long number.
        f'  "seed": {"null" if head.seed is None else _encode(str(head.seed))},\n'
        f'  "rolled_for_first": {_encode(head.rolled_for_first)},\n'
        f'{extra}  "notes": {written},\n'
    )


def read_game(
    parsed: object, variant_types: Iterable[type[Variant]]
) -> tuple[Head, dict[str, Any], list[object]]:
    """The head, the notes and the actions in a saved game's JSON."""
    fields = _read_fields(parsed)
    try:
        rules = _read_rules(_typed(fields, "rules", dict), variant_types)
        start = State.parse(_typed(fields, "start", str), rules)
    except (FormatError, VariantError):
        raise
    except CantStopError as error:
        raise FormatError(f"the saved game cannot start: {error}") from error
    head = Head(
        start,
        _read_seed(fields["seed"]),
        _typed(fields, "rolled_for_first", list),
        _typed(fields, "own_dice", bool),
        _typed(fields, "draws", list),
        _typed(fields, "check", dict),
    )
    if head.own_dice and head.seed is not None:
        raise FormatError("a saved game has a 'seed' or 'own_dice', and not both")
    notes = read_notes(_typed(fields, "notes", dict), _typed(fields, "exact_notes", list))
    return head, notes, _typed(fields, "actions", list)


def _read_rules(saved: dict[str, Any], variant_types: Iterable[type[Variant]]) -> Rules:
    """A server loads the same few rules over and over, and those with variants are slow to make."""
    if (
        isinstance(variant_types, list | tuple)
        and all(isinstance(cls, type) for cls in variant_types)
        and len(text := _encode(saved)) <= _MAX_CACHED_RULES
    ):
        rules, hooks = _cached_rules(text, tuple(variant_types))
        if hooks == _hooks_in(rules):  # or else one has been patched since
            return rules
    return Rules.from_dict(saved, variant_types)


@lru_cache(maxsize=32)
def _cached_rules(text: str, variant_types: tuple[type[Variant], ...]) -> tuple[Rules, object]:
    rules = Rules.from_dict(json.loads(text), variant_types)
    return rules, _hooks_in(rules)


def _hooks_in(rules: Rules) -> object:
    return [[getattr(type(variant), hook) for hook in HOOKS] for variant in rules.variants]


def _read_fields(fields: object) -> dict[str, Any]:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise FormatError(f'not a saved game: expected a JSON object with "format": "{FORMAT}"')
    # Before the other fields, which a newer version may have changed.
    if "version" in fields:
        fields["version"] = whole(fields["version"])
        check_version("the saved game", _typed(fields, "version", int), VERSION)
        fields = upgrade_game(fields, fields["version"])
    for name in _REQUIRED:
        if name not in fields:
            raise FormatError(f"the saved game lacks {name!r}")
    for name in fields:
        if name not in _REQUIRED and name not in _OPTIONAL:
            raise FormatError(f'a saved game has no field {show(name)}; put your own in "notes"')
    return fields


_WANTED = {dict: "an object", list: "a list", str: "a string", int: "an integer", bool: "a boolean"}


def _typed(fields: dict[str, Any], name: str, kind: type) -> Any:
    """A field, or an empty value for one that is left out."""
    if type(value := fields[name] if name in fields else kind()) is not kind:
        raise FormatError(f"the saved game's {name!r} must be {_WANTED[kind]}, not {show(value)}")
    return value


def _read_seed(seed: object) -> int | None:
    if seed is None:
        return None
    if isinstance(seed, str) and re.fullmatch("[0-9]{1,20}", seed) and int(seed) <= MAX_SEED:
        return int(seed)
    # Unquoted: it may be the seed, and the message may reach a player.
    raise FormatError(
        f"the saved game's 'seed' must be null or a string of digits up to \"{MAX_SEED}\""
    )
