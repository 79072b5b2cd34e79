"""Dicts of Rules and States of versions 1 and 2, brought to version 3."""

from typing import Any

from .._base._errors import FormatError


def upgrade_rules(fields: dict[str, Any], version: int) -> dict[str, Any]:
    _refuse_later(fields, version, {"dice": 2, "columns": 3, "sides": 3})
    return {"dice": 4, "columns": None, "sides": None} | fields


def upgrade_state(fields: dict[str, Any], version: int) -> dict[str, Any]:
    _refuse_later(fields, version, {"resigned": 2, "must_roll": 3, "interrupted": 3})
    return {"resigned": [], "must_roll": False, "interrupted": None, "ended_in": None} | fields


def _refuse_later(fields: dict[str, Any], version: int, added_in: dict[str, int]) -> None:
    for key, first in added_in.items():
        if key in fields and version < first:
            raise FormatError(f"version {version} has no field {key!r}; that needs version {first}")


def upgrade_state_winners(saved: tuple[int, ...], state: Any) -> tuple[int, ...]:
    """These versions could leave a winner's partners out."""
    has_partners = any(hasattr(variant, "_partners") for variant in state.rules.variants)
    return state.winners if has_partners and set() < set(saved) < set(state.winners) else saved
