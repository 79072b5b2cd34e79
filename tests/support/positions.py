"""Positions for tests, from keywords or from the files in ``data``."""

import json
from pathlib import Path

from cantstop import Rules, State


def position(*variants, banked=None, markers=None, **fields):
    """Player 0's turn. Other keywords are fields of Rules; ``banked`` sets the player count."""
    if banked is not None:
        fields.setdefault("players", len(banked))
    state = State(Rules(variants=variants, **fields))
    return state.replace(banked=banked or state.banked, markers=markers or {})


def load(name):
    return json.loads((Path(__file__).parents[1] / "data" / name).read_text(encoding="utf-8"))


def position_of(case, **changes):
    """The position of an entry in a data file, with these changes to its rules."""

    def numbered(heights):
        return {int(column): height for column, height in heights.items()}

    return State(Rules(**case["rules"] | changes)).replace(
        banked=[numbered(tokens) for tokens in case["banked"]], markers=numbered(case["markers"])
    )
