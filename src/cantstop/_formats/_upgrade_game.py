"""Old saved games, pickled Games and pickled events, brought to their newest forms."""

from typing import Any

MOVED: dict[str, str] = {}  # their pickles have always named public classes


def upgrade_game(fields: dict[str, Any], version: int) -> dict[str, Any]:
    """Version 2 added kinds of action, and version 3 optional fields, so the old ones fit as is."""
    return fields | {"version": 3} if version < 3 else fields


def upgrade_winners(event: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1 could leave a winner's partners out of GameOver. Its State has them."""
    winners = event["state"].winners
    return event | {"winners": winners} if set() < set(event["winners"]) < set(winners) else event
