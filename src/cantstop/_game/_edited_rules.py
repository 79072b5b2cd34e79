"""Notices that a saved game no longer replays as it was played, and finds the variant to blame.

The game's own positions decide, so an edit that changes nothing in it is no obstacle.
"""

from typing import Any
from zlib import crc32

from .._base._errors import FormatError, show
from .._core._core import Rules
from .._core.hooks._variant import Variant
from ._game import trail_ending, trail_through, write_actions
from ._record import Record


def check_of(record: Record, actions: str) -> dict[str, Any] | None:
    """What to save with a game whose actions have this text. Shipped variants need nothing."""
    if not (own := _own_variants(record.rules)):
        return None
    check: dict[str, Any] = {"record": _digest(record, actions), "play": _trail(record)}
    return check | {"variants": _prints(record.rules)} if len(own) > 1 else check


def verify(record: Record, check: Any) -> None:
    if not {"record", "play"} <= check.keys() <= {"record", "play", "variants"}:
        raise FormatError(f"the saved game's 'check' is damaged: {show(check)}")
    if check["play"] == _trail(record):
        return
    # Whoever changes the actions by hand expects another game.
    if check["record"] == _digest(record, write_actions(record.steps)):
        raise FormatError(
            f"the saved game no longer replays as it was played: {_suspects(record.rules, check)} "
            "has been edited since. Load it with the rule as it was, or delete its 'check' to "
            "accept the new course of the game"
        )


def suspicion(record: Record, check: object) -> str:
    """What to add to the message of a replay that has failed."""
    if not _own_variants(record.rules):
        return ""
    return f". If the file is as it was saved, {_suspects(record.rules, check)} has been edited"


def _own_variants(rules: Rules) -> list[Variant]:
    return [
        variant
        for variant in rules.variants
        if not type(variant).__module__.startswith("cantstop.variants")
    ]


def _trail(record: Record) -> str:
    steps = [record.opening, *record.steps]
    count, last, digest = record.trail
    if not 0 < count <= len(steps) or steps[count - 1] is not last:  # it has been undone
        count = digest = 0
    digest = trail_through(digest, steps[count:])
    record.trail = len(steps), steps[-1], digest
    return trail_ending(digest, record.state)


def _digest(record: Record, actions: str) -> str:
    return f"{crc32(actions.encode(), crc32(record.start.notation().encode())):08x}"


def _prints(rules: Rules) -> list[str]:
    return []


def _suspects(rules: Rules, check: object) -> str:
    suspects = _own_variants(rules) or list(rules.variants)
    names = dict.fromkeys(variant.variant_id for variant in suspects)
    return f"the variant {' or '.join(names)}" if names else "its 'rules'"
