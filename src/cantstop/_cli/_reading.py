"""Words, numbers and file names, read as people type them."""

import re
from itertools import islice
from pathlib import Path

from .. import CantStopError, Rules
from .._core._core import dice_groups
from .._formats._variant_fields import numbers_in
from .._formats._variant_fields import tidy as tidy
from ._output import quote, spaced

SPAN = re.compile(r"\b([0-9]{1,3}) ?\.{2,3} ?([0-9]{1,3})\b")


def squeeze(name: str) -> str:
    """What ``no-stop``, ``No_Stop`` and ``NoStop`` have in common."""
    return re.sub(r"[\s_-]", "", tidy(name))


def read_numbers(text: str, what: str, example: str) -> tuple[int, ...]:
    """A list such as ``6 7 8``, ``6,7,8``, ``6-7-8``, ``7+8`` or ``(7, 8)``."""
    if (numbers := numbers_in(text)) is None:
        raise CantStopError(f"cannot read {quote(text)} as {what}: type numbers, such as {example}")
    return numbers


def read_span(text: str, what: str, example: str) -> tuple[int, ...]:
    """As `read_numbers`, where ``3..6`` stands for 3, 4, 5 and 6."""

    def spelt_out(span: re.Match[str]) -> str:
        return spaced(range(int(span[1]), int(span[2]) + 1)) or span[0]

    return read_numbers(SPAN.sub(spelt_out, tidy(text)), what, example)


def read_dice(text: str, rules: Rules) -> tuple[int, ...]:
    """The dice in the order of their groups, which a bar or a slash may part."""
    sizes, example = dice_groups(rules), dice_example(rules)
    parts = re.split("[|/]", tidy(text)) if len(sizes) > 1 else [tidy(text)]
    if rules.sides < 10 and len(re.findall("[0-9]", "".join(parts))) == sum(sizes):
        parts = [re.sub("(?<=[0-9])(?=[0-9])", " ", part) for part in parts]
    groups = [read_numbers(part, "dice", example) for part in parts]
    if len(groups) > 1 and tuple(map(len, groups)) != sizes:
        raise CantStopError(f"cannot read {quote(text)} as dice: group them as in {example}")
    return sum(groups, ())


def dice_example(rules: Rules) -> str:
    faces = iter((1, 2, 2, 1, 1, 2))
    return " | ".join(spaced(list(islice(faces, size))) for size in dice_groups(rules))


def read_path(text: str) -> Path:
    if not text or "\0" in text:
        raise CantStopError(f"{quote(text)} is not a file name")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # no such user
        return Path(text)
