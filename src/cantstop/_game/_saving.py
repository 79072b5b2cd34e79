"""Saved games as JSON. docs/formats/saved-game.rst describes the format."""

import json
import math
import sys
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast

from .._base._errors import CantStopError, FormatError, VariantError, check_version, show
from .._core._core import Rules, State, _pending
from .._core._limits import MAX_DICE, MAX_SEED
from .._core._phase import Phase
from .._core._types import Dice
from .._core.hooks._variant import Variant
from ._actions import (
    check_shape,
    read_numbers,
    read_object,
    replay,
    scan_actions,
    version_for,
    write_actions,
)
from ._record import Record, awaits_turn, roll_for_first

FORMAT = "cantstop-game"
VERSION = 2  # written only where version 1 has no room for something
MAX_SIZE = 64 * 2**20  # letters of text or bytes; the longest game fits

_MAX_CACHED_RULES = 4096  # letters of JSON
_FIELDS = ("format", "version", "rules", "start", "seed", "rolled_for_first", "notes", "actions")


def _read_float(text: str) -> float:
    if not math.isfinite(number := float(text)):  # such a game could not be saved again
        raise ValueError(f"{show(text)} is not a finite number")
    return number


_encode = json.JSONEncoder(allow_nan=False).encode
_decode = json.JSONDecoder(
    object_pairs_hook=read_object, parse_float=_read_float, parse_constant=_read_float
).decode


def write(record: Record, notes: dict[str, Any]) -> str:
    start, rules = record.start, record.start.rules.to_dict()
    version = max(rules["version"], version_for(record.steps))
    if start.resigned or _pending(start)[0] is Phase.CHOOSE:
        version = 2
    head = (
        f'{{\n  "format": "{FORMAT}",\n  "version": {version},\n'
        f'  "rules": {_encode(rules)},\n'
        f'  "start": {_encode(start.notation())},\n'
        # As text: JavaScript and many editors round a long number.
        f'  "seed": {"null" if record.seed is None else _encode(str(record.seed))},\n'
        f'  "rolled_for_first": {_encode([dice for _, dice in record.contest])},\n'
        f'  "notes": {_write_notes(notes)},\n'
    )
    text = f'{head}  "actions": {write_actions(record.steps)}\n}}\n'
    _check_size(text)  # never write what would not load
    check_shape(head)
    return text


def _write_notes(notes: dict[str, Any]) -> str:
    if not isinstance(notes, dict):
        raise TypeError(f"notes must be a dict, not {show(notes)}")
    if not notes:
        return "{}"
    try:
        text = _encode(notes)
        loaded = json.loads(text)
        if loaded == notes:
            return text
        # 0 and "0" are two keys here, and one in JSON. The later was added after loading.
        text, path = _encode(loaded), _path_to_changed_key(notes)
    except TypeError as error:
        raise TypeError(f"notes must hold JSON values only: {error}") from None
    except (ValueError, RecursionError) as error:
        raise CantStopError(f"cannot save the notes: {error}") from None
    if path:
        _warn_of_key(path)
    return text


def _warn_of_key(path: tuple[object, ...]) -> None:
    where = "".join(f"[{show(part)}]" for part in path)
    (key,) = json.loads(_encode({path[-1]: None}))
    level = 1  # up to whoever called the Game
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(
        f"notes{where} will load with the key {show(key)}, as JSON's keys are strings",
        stacklevel=level,
    )


def _path_to_changed_key(value: object) -> tuple[object, ...]:
    """The keys and indexes that lead to the first key that is no string, if there is one."""
    if isinstance(value, dict | list | tuple):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, dict) and not isinstance(key, str):
                return (key,)
            if path := _path_to_changed_key(member):
                return (key, *path)
    return ()


def read(
    data: str | bytes | bytearray | memoryview, variant_types: Iterable[type[Variant]]
) -> tuple[Record, dict[str, Any]]:
    """The record and the notes of a saved game."""
    fields = _read_fields(parse(data))
    try:
        rules = _read_rules(_typed(fields, "rules", dict), variant_types)
        start = State.parse(_typed(fields, "start", str), rules)
    except (FormatError, VariantError):
        raise
    except CantStopError as error:
        raise FormatError(f"the saved game cannot start: {error}") from error
    record = rebuild(
        start,
        _read_seed(fields["seed"]),
        _typed(fields, "rolled_for_first", list),
        _typed(fields, "actions", list),
    )
    if version_for(record.steps) > fields["version"]:
        raise FormatError("a saved game with a choice, forfeit or resignation needs version 2")
    return record, _typed(fields, "notes", dict)


def _read_rules(saved: dict[str, Any], variant_types: Iterable[type[Variant]]) -> Rules:
    """A server loads the same few rules over and over, and those with variants are slow to make."""
    if (
        isinstance(variant_types, list | tuple)
        and all(isinstance(cls, type) for cls in variant_types)
        and len(text := _encode(saved)) <= _MAX_CACHED_RULES
    ):
        return _cached_rules(text, tuple(variant_types))
    return Rules.from_dict(saved, variant_types)


@lru_cache(maxsize=32)
def _cached_rules(text: str, variant_types: tuple[type[Variant], ...]) -> Rules:
    return Rules.from_dict(json.loads(text), variant_types)


def rebuild(start: State, seed: int | None, rolls: list[object], actions: list[object]) -> Record:
    """The record that these rolls for first and these actions give, each of them checked."""
    record = Record(start, seed)
    if rolls:
        _replay_contest(record, rolls)
    try:
        replay(start, actions, seed, record.drawn, record.steps)
    except Exception as error:
        index = len(record.steps)
        where = f"action {index + 1} of the saved game, {show(actions[index])}"
        if isinstance(error, CantStopError) and not isinstance(error, VariantError):
            raise FormatError(f"{where}: {error}") from error
        error.add_note(f"while replaying {where}")  # a variant's fault, not the file's
        raise
    return record


def parse(data: str | bytes | bytearray | memoryview) -> Any:
    """The JSON value in some text, or in bytes of UTF-8, UTF-16 or UTF-32."""
    if not isinstance(data, str | bytes | bytearray | memoryview):
        raise TypeError(f"a saved game is text or bytes, not {show(data)}")
    _check_size(data)
    try:
        if not isinstance(data, str):
            data = bytes(data)
            data = data.decode(json.detect_encoding(data))
        text = str.__str__(data).removeprefix("\ufeff")
        check_shape(text)
        return _parse_as_written(text) or _decode(text)
    except FormatError:
        raise
    except ValueError as error:
        raise FormatError(f"not a saved game, or a damaged one: invalid JSON: {error}") from None


def _parse_as_written(text: str) -> Any:
    """A short cut for a game in the very layout that `write` gives; otherwise None."""
    head, key, rest = text.rpartition('\n  "actions": ')
    if not (key and rest.isascii() and rest.endswith("\n}\n")):
        return None
    if (actions := scan_actions(rest[:-3].encode())) is None:
        return None
    try:
        return _decode(f"{head}{key}0}}") | {"actions": actions}
    except ValueError:  # the whole text gives the better message
        return None


def _check_size(data: str | bytes | bytearray | memoryview) -> None:
    if len(data) > MAX_SIZE:
        raise FormatError(f"a saved game takes at most {MAX_SIZE >> 20} MiB")


def _read_fields(fields: object) -> dict[str, Any]:
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise FormatError(f'not a saved game: expected a JSON object with "format": "{FORMAT}"')
    # Before the other fields, which a newer version may have changed.
    if "version" in fields:
        check_version("the saved game", _typed(fields, "version", int), VERSION)
    for name in _FIELDS:
        if name not in fields:
            raise FormatError(f"the saved game lacks {name!r}")
    for name in fields:
        if name not in _FIELDS:
            raise FormatError(f'a saved game has no field {show(name)}; put your own in "notes"')
    return fields


def _typed(fields: dict[str, Any], name: str, kind: type) -> Any:
    if type(fields[name]) is not kind:
        wanted = {dict: "an object", list: "a list", str: "a string", int: "an integer"}[kind]
        raise FormatError(f"the saved game's {name!r} must be {wanted}, not {show(fields[name])}")
    return fields[name]


def _read_seed(seed: object) -> int | None:
    if seed is None:
        return None
    digits = isinstance(seed, str) and len(seed) <= 20 and seed.isascii() and seed.isdigit()
    if not digits or (number := int(cast(str, seed))) > MAX_SEED:
        # Unquoted: it may be the seed, and the message may reach a player.
        raise FormatError(
            f"the saved game's 'seed' must be null or a string of digits up to \"{MAX_SEED}\""
        )
    return number


def _replay_contest(record: Record, rolls: list[object]) -> None:
    start = record.start

    def roll(n: int) -> Dice:
        if n == len(rolls):
            raise FormatError("it ends before anyone has won")
        dice = read_numbers(rolls[n], "dice", MAX_DICE)
        record.check_dice(dice)
        if record.seed is not None and dice != record.draw(n):
            raise FormatError(f"the seed gives other dice for roll {n + 1}")
        return dice

    try:
        first, record.contest = roll_for_first(start, roll)
        if len(record.contest) < len(rolls):
            raise FormatError(f"it goes on after player {first} has won")
        if start.player != first or not awaits_turn(start):
            raise FormatError(f"player {first} wins it, but the start is not that player's roll")
    except CantStopError as error:
        raise FormatError(f"the saved game's 'rolled_for_first' is wrong: {error}") from None
