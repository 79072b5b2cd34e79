"""Numbers, rules, variants and files, read as people type them."""

import dataclasses
import re
import unicodedata
from argparse import Namespace
from pathlib import Path
from typing import Any, get_args

from .. import CantStopError, Game, Rules, Variant, variants
from ._output import quote

RULE_FLAGS = ("sides", "heights", "markers", "columns_to_win", "occupied", "variants")
VARIANTS: dict[str, Any] = {
    re.sub(r"\B(?=[A-Z])", "-", name).lower(): getattr(variants, name) for name in variants.__all__
}

_SEPARATOR = re.compile(r"(?:[\s,;+&/\u2010-\u2015\u2212\u3001-]|and)+")


def tidy(text: str) -> str:
    """Lower case, with full-width letters and digits made ordinary, and no stray spaces."""
    return unicodedata.normalize("NFKC", text).replace("\ufeff", "").strip().lower()


def squeeze(name: str) -> str:
    """What ``no-stop``, ``No_Stop`` and ``NoStop`` have in common."""
    return re.sub(r"[\s_-]", "", tidy(name))


def read_numbers(text: str, what: str, example: str) -> tuple[int, ...]:
    """A list such as ``6 7 8``, ``6,7,8``, ``6-7-8``, ``7+8`` or ``(7, 8)``."""
    words = _SEPARATOR.split(re.sub(r"[][()]", " ", tidy(text)).strip().rstrip(",;"))
    if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise CantStopError(f"cannot read {quote(text)} as {what}: type numbers, such as {example}")
    return tuple(map(int, words))


def read_dice(text: str, sides: int) -> tuple[int, ...]:
    if sides < 10 and re.fullmatch("[0-9]{4}", tidy(text)):
        text = " ".join(tidy(text))
    return read_numbers(text, "dice", "1 2 2 1")


def read_rules(arguments: Namespace, players: int) -> Rules:
    """The standard rules, changed by whichever flags the command has and was given."""
    given = {flag: getattr(arguments, flag, None) for flag in RULE_FLAGS}
    fields: dict[str, Any] = {flag: value for flag, value in given.items() if value is not None}
    if sides := fields.pop("sides", None):
        slope = range(3, 2 * sides + 2, 2)
        fields["heights"] = (*slope, *slope[-2::-1])
    return Rules(players, **fields)


def read_variant(text: str) -> Variant:
    """A shipped variant from ``NAME``, ``NAME:VALUE`` or ``NAME:FIELD=VALUE:FIELD=VALUE``."""
    name, *settings = text.split(":")
    name = next((known for known in VARIANTS if squeeze(known) == squeeze(name)), "")
    if not name:
        raise CantStopError(f"no variant {quote(text)}: choose from {', '.join(VARIANTS)}")
    types = {field.name: field.type for field in dataclasses.fields(VARIANTS[name])}
    values = {}
    for setting in settings:
        field, _, value = tidy(setting).rpartition("=")
        field = field.strip() or (next(iter(types)) if len(types) == 1 else "")
        if field not in types or field in values:
            takes = "".join(f":{field}=..." for field in types)
            raise CantStopError(f"cannot read {quote(setting)}: the form is {name}{takes}")
        values[field] = _read_setting(value, field, _depth(types[field]))
    variant: Variant = VARIANTS[name](**values)
    return variant


def _depth(annotation: object) -> int:
    """How many sequences deep a field's integers lie."""
    inner = max(map(_depth, get_args(annotation)), default=0)
    return inner + (len(get_args(annotation)) == 1)


def _read_setting(text: str, field: str, depth: int) -> object:
    if depth == 2:
        return [read_numbers(group, field, "0,1/2,3") for group in text.split("/")]
    numbers = read_numbers(text, field, "2,3" if depth else "2")
    if not depth and len(numbers) > 1:
        raise CantStopError(f"{field} is one number, not {quote(text)}")
    return numbers if depth else numbers[0]


def read_path(text: str) -> Path:
    if not text or "\0" in text:
        raise CantStopError(f"{quote(text)} is not a file name")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # no such user
        return Path(text)


def load_game(path: Path) -> Game:
    try:
        return Game.load(path)
    except CantStopError as error:
        raise CantStopError(f"{path}: {error}") from error
