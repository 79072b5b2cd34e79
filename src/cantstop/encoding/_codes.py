"""The fields that show an open question, and the codes for what has no entries of its own."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, TypeAlias

from .._core._phase import Phase

if TYPE_CHECKING:
    from .._core._core import _Question

Agenda: TypeAlias = "tuple[tuple[_Question, ...], str | None, bool]"

CODE = 24  # entries
HIGHEST = 127
RESUMED_PHASES = (Phase.ROLL, Phase.MOVE, Phase.DECIDE, Phase.CHOOSE)
_THEN = ("stop", "turn")


def code_of(items: Iterable[object]) -> list[int]:
    """The sum of each item's bits, so that a linear layer can tell which items are there."""
    rows = [_bits(ascii(item)) for item in items]
    return [sum(bits) & HIGHEST for bits in zip(*rows, strict=True)] or [0] * CODE


@lru_cache(maxsize=4096)
def _bits(text: str) -> tuple[int, ...]:
    number = int.from_bytes(blake2b(text.encode(), digest_size=CODE // 8).digest())
    return tuple(number >> place & 1 for place in range(CODE))


def question_sizes(players: int, choices: int) -> dict[str, tuple[int, int]]:
    """The length of each field, and its highest value."""
    return {
        "asked": (players, 1),
        "topic": (CODE, 1),
        "options": (choices, 2),
        "line": (CODE, HIGHEST),
        "resumes": (len(RESUMED_PHASES) + len(_THEN), 1),
    }


def question_entries(
    agenda: Agenda, resumes: Phase, seats: Iterable[int], places: Mapping[str, int]
) -> list[int]:
    """Those fields, for the players in this order. `places` numbers the choices from 0."""
    (asker, topic, options, player, default, weights), *waiting = agenda[0]
    line: list[object] = [*enumerate(waiting)]
    offered = [0] * len(places)
    if weights is None:
        for option in options:
            offered[places[option]] = 1 + (option == default)
    else:
        line += zip(options, weights, strict=True)
    return [
        *(seat == player for seat in seats),
        *code_of([(asker, topic)]),
        *offered,
        *code_of(line),
        *(phase is resumes for phase in RESUMED_PHASES),
        *(then == agenda[1] for then in _THEN),
    ]
