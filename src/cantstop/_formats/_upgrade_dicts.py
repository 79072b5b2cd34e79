"""Dicts of Rules and States of versions 1 and 2, brought to version 3."""

from typing import Any


def upgrade_rules(fields: dict[str, Any]) -> dict[str, Any]:
    return {"dice": 4, "columns": None, "sides": None} | fields


def upgrade_state(fields: dict[str, Any]) -> dict[str, Any]:
    return {"resigned": [], "must_roll": False, "interrupted": None, "ended_in": None} | fields


def upgrade_state_winners(saved: tuple[int, ...], state: Any) -> tuple[int, ...]:
    """These versions could leave a winner's partners out."""
    has_partners = any(hasattr(variant, "_partners") for variant in state.rules.variants)
    return state.winners if has_partners and set() < set(saved) < set(state.winners) else saved
