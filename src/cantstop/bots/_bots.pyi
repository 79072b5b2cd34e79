from collections.abc import Sequence
from typing import Self, SupportsIndex

from typing_extensions import disjoint_base

from .._core._core import State
from .._play._play import CompiledBot

@disjoint_base
class Random(CompiledBot):
    def __init__(self, stop: float = 0.25, seed: SupportsIndex | None = None) -> None: ...
    @property
    def stop(self) -> float: ...
    def make_choice(self, state: State) -> str | None: ...
    def for_game(self, seed: SupportsIndex) -> Self: ...

def reseed_after_fork() -> None: ...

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
