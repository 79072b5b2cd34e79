"""Notices that a saved game no longer replays as it was played, and finds the variant to blame.

The game's own positions decide, so an edit that changes nothing in it is no obstacle.
"""

from functools import lru_cache
from typing import Any
from zlib import crc32

from .._base._errors import FormatError, show
from .._core._core import Rules
from .._formats._behaviour import digest_alone, own_variants
from ._game import trail_ending, trail_through, write_actions
from ._record import Record


def check_of(record: Record, actions: str) -> dict[str, Any] | None:
    """What to save with a game whose actions have this text. Shipped variants need nothing."""
    if not (own := own_variants(record.rules)):
        return None
    check: dict[str, Any] = {"record": _digest(record, actions), "play": _trail(record)}
    if len(own) > 1:
        check["variants"] = record.prints or [_known_print(record.rules, each) for each in own]
    return check


def verify(record: Record, check: Any) -> None:
    if not {"record", "play"} <= check.keys() <= {"record", "play", "variants"}:
        raise FormatError(f"the saved game's 'check' is damaged: {show(check)}")
    if check["play"] == _trail(record):
        record.prints = _stored_prints(record.rules, check)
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
    if not own_variants(record.rules):
        return ""
    return f". If the file is as it was saved, {_suspects(record.rules, check)} has been edited"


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


# How a variant plays alone takes trial games to find. It serves only to tell several apart.
_known_print = lru_cache(maxsize=256)(digest_alone)


def _stored_prints(rules: Rules, check: object) -> list[str]:
    prints = check.get("variants") if isinstance(check, dict) else None
    fits = isinstance(prints, list) and len(prints) == len(own_variants(rules))
    return [str(each) for each in prints] if prints and fits else []


def _suspects(rules: Rules, check: object) -> str:
    own = own_variants(rules)
    prints = zip(own, _stored_prints(rules, check), strict=False)
    changed = [variant for variant, was in prints if digest_alone(rules, variant) != was]
    names = dict.fromkeys(variant.variant_id for variant in changed or own or rules.variants)
    return f"the variant {' or '.join(names)}" if names else "its 'rules'"
