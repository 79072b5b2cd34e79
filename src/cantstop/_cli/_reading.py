"""Words, numbers and file names, read as people type them."""

import re
import unicodedata
from pathlib import Path

from .. import CantStopError, Rules
from ._output import quote, spaced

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


def read_dice(text: str, rules: Rules) -> tuple[int, ...]:
    if rules.sides < 10 and re.fullmatch("[0-9]" * rules.dice, tidy(text)):
        text = " ".join(tidy(text))
    return read_numbers(text, "dice", spaced((1, 2, 2, 1, 1, 2)[: rules.dice]))


def read_path(text: str) -> Path:
    if not text or "\0" in text:
        raise CantStopError(f"{quote(text)} is not a file name")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # no such user
        return Path(text)
