"""Old weights files and pickled models, brought to their newest forms."""

import json
from collections.abc import Callable
from typing import Any

from .._base._errors import FormatError

MOVED: dict[str, str] = {}  # their pickles have always named public classes

_STANDARD = {"hooked": False, "lopsided": False, "flags": False, "independent": False, "scale": 1}
_EMPTY: dict[str, Any] = {"partners": [], "features": [], "routes": []}
_MOST_COLUMNS_IN_VERSION_1 = 15
_DENSE_WEIGHTS = 4392


def upgrade_architecture(saved: object) -> object:
    """Empty routes used to be left out."""
    return {"routes": [], **saved} if isinstance(saved, dict) else saved


def upgrade_model(version: int, take: Callable[[int], bytes]) -> tuple[dict[str, Any], bytes]:
    """The description and the weights of the next model in a file of version 1 or 2.

    Neither kept how the rules behave, nor the size of the weights.
    """
    try:
        saved = _description_1(take) if version == 1 else _description_2(take)
        size = _size_of_weights(saved["rules"], saved["architecture"])
    except FormatError:
        raise
    except (ValueError, TypeError, LookupError, RecursionError):
        raise FormatError(f"its description is not one of version {version}") from None
    return saved | {"behaviour": None}, take(size)


def _description_1(take: Callable[[int], bytes]) -> dict[str, Any]:
    players, markers, to_win, columns = take(4)
    heights = list(take(columns))
    if heights != heights[::-1] or columns > _MOST_COLUMNS_IN_VERSION_1:
        raise FormatError(
            f"version 1 needs a board that is its own mirror image, of at most "
            f"{_MOST_COLUMNS_IN_VERSION_1} columns; these heights are {heights}"
        )
    rules = {"version": 1, "players": players, "heights": heights, "markers": markers}
    return {
        "rules": rules | {"columns_to_win": to_win, "occupied": "stack", "variants": []},
        "architecture": {"goal": "turns" if players == 1 else "win"} | _STANDARD | _EMPTY,
    }


def _description_2(take: Callable[[int], bytes]) -> dict[str, Any]:
    saved = json.loads(take(int.from_bytes(take(4), "little")).decode())
    return {**saved, "architecture": upgrade_architecture(saved["architecture"])}


def _size_of_weights(rules: dict[str, Any], architecture: dict[str, Any]) -> int:
    players, spaces = _count(rules["players"]), sum(map(_count, rules["heights"]))
    rows = 8 * players + spaces * (players + 2 * (players > 1))  # that both networks have
    if architecture["flags"] or architecture["hooked"]:
        rows += 3
    if architecture["hooked"]:
        rows += players * (1 + sum(len(f[2]) + len(f[3]) for f in architecture["features"]))
    if architecture["routes"]:
        rows += 25 * players + 34
    mirrored = not architecture["lopsided"] and rules["heights"] == rules["heights"][::-1]
    return 2 * ((2 * rows + spaces + 30) * (64 if mirrored else 128) + 2 * _DENSE_WEIGHTS)


def _count(number: object) -> int:
    if type(number) is not int or number < 0:
        raise ValueError(number)
    return number
