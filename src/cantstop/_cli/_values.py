"""The values that flags take, as argparse wants their readers."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any, TypeVar

from .. import CantStopError
from ._output import quote
from ._reading import read_numbers, read_path, read_span, squeeze, tidy

T = TypeVar("T")

OCCUPIED = ("stack", "jump", "no_stop")


def checked(read: Callable[[str], T]) -> Callable[[str], T]:
    """A reader whose messages argparse passes on."""

    def reader(text: str) -> T:
        try:
            return read(text)
        except CantStopError as error:
            raise ArgumentTypeError(str(error)) from error

    return reader


def whole(low: int, high: int) -> Callable[[str], int]:
    def reader(text: str) -> int:
        """Read ``1000000``, ``1,000,000``, ``1_000_000`` or ``1e6``."""
        form = r"([0-9]{1,30}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,9})(?:e([0-9]{1,2}))?"
        if match := re.fullmatch(form, tidy(text)):
            number: int = int(re.sub("[,_ ]", "", match[1])) * 10 ** int(match[2] or 0)
            if low <= number <= high:
                return number
        raise ArgumentTypeError(f"expected a whole number, {low} to {high:,}, not {quote(text)}")

    return reader


def decimal(high: int) -> Callable[[str], float]:
    def reader(text: str) -> float:
        number = tidy(text).replace(",", ".")
        if not re.fullmatch(r"[0-9]*\.?[0-9]+(e-?[0-9])?", number) or float(number) > high:
            raise ArgumentTypeError(f"expected a number, 0 to {high:,}, not {quote(text)}")
        return float(number)

    return reader


def occupied(text: str) -> str:
    return next((rule for rule in OCCUPIED if squeeze(rule) == squeeze(text)), text)


def dice(text: str) -> int | tuple[int, ...]:
    """``4``, or groups such as ``3,1``."""
    groups = read_numbers(text.replace("|", " "), "dice", "4, or 3,1 for a die apart")
    return groups if len(groups) > 1 else whole(2, 6)(text)


RULE_READERS: dict[str, Callable[[str], object]] = {
    "players": whole(1, 6),
    "sides": whole(2, 12),
    "heights": checked(lambda text: read_numbers(text, "heights", "3,5,7,5,3")),
    "columns": checked(lambda text: read_span(text, "columns", "3..18 or 4,6,8")),
    "dice": checked(dice),
    "markers": whole(1, 8),
    "columns_to_win": whole(1, 23),
    "occupied": occupied,
}
SEED: dict[str, Any] = {"type": whole(0, 2**64 - 1), "metavar": "N"}
THREADS: dict[str, Any] = {"type": whole(1, 256), "metavar": "N"}
FILE: dict[str, Any] = {"type": checked(read_path), "metavar": "FILE"}
MODEL: dict[str, Any] = {
    **FILE,
    "dest": "model_file",
    "help": "a model from cantstop train, which brings its rules",
}
