from collections.abc import Callable
from typing import Any, Self

from typing_extensions import disjoint_base

from .._core._core import Rules, State

MOST_POSITIONS: int

@disjoint_base
class Graph:
    def __new__(
        cls, rules: Rules, goal: str | None, position_limit: int, memory_limit: int
    ) -> Self: ...
    @property
    def goal(self) -> str | None: ...
    def __len__(self) -> int: ...
    def values_of(
        self, state: State, report: Callable[[int, int], object] | None = None
    ) -> tuple[float, ...]: ...
    def options(self, state: State) -> list[tuple[str, Any, tuple[float, ...]]]: ...
    def dump(self) -> tuple[tuple[str, ...], tuple[str, ...], bytes, bytes]: ...
    def load(
        self, memory: tuple[str, ...], origins: tuple[str, ...], keys: bytes, values: bytes
    ) -> None: ...
