from collections.abc import Sequence
from typing import Self, SupportsIndex

from typing_extensions import disjoint_base

from .._game._bot import CompiledBot

@disjoint_base
class WeightedBot(CompiledBot):
    def __new__(
        cls,
        threshold: SupportsIndex | None = None,
        *,
        stop_weights: Sequence[SupportsIndex] | None = None,
        move_weights: Sequence[SupportsIndex] | None = None,
        marker_cost: SupportsIndex | None = None,
        difficulty: Sequence[SupportsIndex] | None = None,
    ) -> Self: ...
    def __init__(
        self,
        threshold: SupportsIndex | None = None,
        *,
        stop_weights: Sequence[SupportsIndex] | None = None,
        move_weights: Sequence[SupportsIndex] | None = None,
        marker_cost: SupportsIndex | None = None,
        difficulty: Sequence[SupportsIndex] | None = None,
    ) -> None: ...

class RuleOf28(WeightedBot): ...
class GlennAloi(WeightedBot): ...
