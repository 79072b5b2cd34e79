"""Between a Record and a saved game's text. `_formats` has the fields other than the actions."""

import json
import math
from collections.abc import Iterable
from typing import Any

from .._base._errors import CantStopError, FormatError, VariantError, show
from .._core._limits import MAX_DICE
from .._core._types import Dice
from .._core.hooks._variant import Variant
from .._formats._saved_game import Head, read_game, write_head
from ._draws import draw_as_saved
from ._edited_rules import check_of, suspicion, verify
from ._game import (
    check_shape,
    read_numbers,
    read_object,
    replay,
    saved_draws,
    scan_actions,
    write_actions,
)
from ._record import Record, awaits_turn, roll_for_first

MAX_SIZE = 64 * 2**20  # letters of text or bytes; the longest game without draws fits


def _read_float(text: str) -> float:
    if not math.isfinite(number := float(text)):  # such a game could not be saved again
        raise ValueError(f"{show(text)} is not a finite number")
    return number


_decode = json.JSONDecoder(
    object_pairs_hook=read_object, parse_float=_read_float, parse_constant=_read_float
).decode


def taken_apart(record: Record) -> tuple[Head, str]:
    """A record's head, and the JSON of its actions."""
    actions = write_actions(record.steps)
    contest = [list(dice) for _, dice in record.contest]
    draws, check = saved_draws(record.opening), check_of(record, actions)
    return Head(record.start, record.seed, contest, record.own_dice, draws, check), actions


def write(record: Record, notes: dict[str, Any]) -> str:
    head, actions = taken_apart(record)
    opening = write_head(head, notes)
    text = f'{opening}  "actions": {actions}\n}}\n'
    _check_size(text)  # never write what would not load
    check_shape(opening)
    return text


def read(
    data: str | bytes | bytearray | memoryview, variant_types: Iterable[type[Variant]]
) -> tuple[Record, dict[str, Any]]:
    """The record and the notes of a saved game."""
    head, notes, actions = read_game(parse(data), variant_types)
    return rebuild(head, actions), notes


def rebuild(head: Head, actions: list[object]) -> Record:
    """The record that a head and these actions give, each of them checked."""
    record = Record(head.start, head.seed)
    record.own_dice = head.own_dice
    if head.rolled_for_first:
        _replay_contest(record, head)
    where = "the opening of the saved game"
    try:
        record.open(head.start, *draw_as_saved(head.start, head.seed, 0, head.draws))
        where = ""
        replay(record.opening, actions, head.seed, record.steps, draw_as_saved)
    except Exception as error:
        index = len(record.steps)
        where = where or f"action {index + 1} of the saved game, {show(actions[index])}"
        if isinstance(error, CantStopError) and not isinstance(error, VariantError):
            raise FormatError(f"{where}: {error}{suspicion(record, head.check)}") from error
        error.add_note(f"while replaying {where}")  # a variant's fault, not the file's
        raise
    if head.check:
        verify(record, head.check)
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


def _replay_contest(record: Record, head: Head) -> None:
    start, rolls = head.start, head.rolled_for_first

    def roll(n: int) -> Dice:
        if n == len(rolls):
            raise FormatError("it ends before anyone has won")
        dice = read_numbers(rolls[n], "dice", MAX_DICE)
        record.check_dice(dice)
        if record.seed is not None and dice != record.throw(n):
            raise FormatError(f"the seed gives other dice for roll {n + 1}")
        return dice

    try:
        first, record.contest = roll_for_first(start, roll)
        if len(record.contest) < len(rolls):
            raise FormatError(f"it goes on after player {first} has won")
        # A variant's setup comes after the rolls, and may begin in any way.
        if not start.rules.variants and (start.player != first or not awaits_turn(start)):
            raise FormatError(f"player {first} wins it, but the start is not that player's roll")
    except CantStopError as error:
        raise FormatError(f"the saved game's 'rolled_for_first' is wrong: {error}") from None
