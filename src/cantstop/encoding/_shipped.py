"""What the shipped variants keep in `State.data`, and how their features show it."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from .._core._core import Rules
from .._core._types import DataValue
from .._core.hooks._variant import overrides
from ..variants import _HELD, ExtraTurn, SecondChance


class Shipped(NamedTuple):
    busts: int | None  # that a SecondChance forgives; None for an ExtraTurn
    keys: tuple[str, ...]


def shipped_features(rules: Rules) -> list[Shipped] | None:
    """The variants that give features, in order; None if any hook is not a shipped one."""
    found = []
    for variant, method in overrides(rules.variants, "features"):
        if isinstance(variant, SecondChance) and _is_written_for(SecondChance, method):
            keys = tuple(f"second_chance.{player}" for player in range(rules.players))
            found.append(Shipped(variant.busts, keys))
        elif isinstance(variant, ExtraTurn) and _is_written_for(ExtraTurn, method):
            found.append(Shipped(None, (_HELD,)))
        else:
            return None
    return found


def data_behind(
    features: Sequence[int], shipped: Sequence[Shipped], observer: int, claims: int
) -> dict[str, DataValue]:
    """Data that gives shipped features, where the mover has so many claims."""
    data: dict[str, DataValue] = {}
    rest = iter(features)
    for busts, keys in shipped if features else ():
        if busts is not None:
            for key in keys[observer:] + keys[:observer]:
                left = next(rest)
                if left < busts and (left or key not in data):
                    data[key] = busts - left
        elif next(rest) and claims:
            data[_HELD] = claims - 1
    return data


def _is_written_for(cls: type, method: object) -> bool:
    """False for a subclass's hook, and for one that has been patched in."""
    return getattr(method, "__globals__", None) is vars(sys.modules[cls.__module__])
