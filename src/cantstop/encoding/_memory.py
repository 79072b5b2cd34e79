"""What the shipped variants keep in `State.data`, and how their features show it."""

from collections.abc import Sequence

from .._core._core import Rules
from .._core._types import DataValue
from .._core.hooks._variant import Variant, overrides
from ..variants import _HELD, ExtraTurn, SecondChance

CLAIMS_HELD = _HELD


def forgiven_key(player: int) -> str:
    return f"second_chance.{player}"


def shipped_features(rules: Rules) -> list[Variant] | None:
    """The variants that give features, in order; None if any hook is not a shipped one."""
    hooks = overrides(rules.variants, "features")
    shipped = _function(SecondChance().features), _function(ExtraTurn().features)
    if all(_function(method) in shipped for _, method in hooks):
        return [variant for variant, _ in hooks]
    return None


def keys_of(rules: Rules, shipped: Sequence[Variant]) -> frozenset[str]:
    """The keys that some shipped variants use."""
    keys: set[str] = set()
    for variant in shipped:
        is_forgiving = isinstance(variant, SecondChance)
        keys.update(map(forgiven_key, range(rules.players)) if is_forgiving else [CLAIMS_HELD])
    return frozenset(keys)


def data_behind(
    features: Sequence[int], rules: Rules, observer: int, claims: int
) -> dict[str, DataValue]:
    """Data that gives shipped features, where the player to act has so many claims."""
    data: dict[str, DataValue] = {}
    rest = iter(features)
    for variant in shipped_features(rules) or () if features else ():
        if isinstance(variant, SecondChance):
            for place in range(rules.players):
                key, left = forgiven_key((observer + place) % rules.players), next(rest)
                if left < variant.busts and (left or key not in data):
                    data[key] = variant.busts - left
        elif next(rest) and claims:
            data[CLAIMS_HELD] = claims - 1
    return data


def _function(method: object) -> object:
    return getattr(method, "__func__", method)
