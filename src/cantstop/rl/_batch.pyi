from collections.abc import Iterable, Mapping
from typing import Any, Self, final

import numpy as np
from numpy.typing import NDArray

from .._base._errors import VariantError
from .._core._core import Rules, State
from ..bots import Bot
from ._episode import Bytes, Outputs

EVERY_SEAT: int

def endless_wait() -> VariantError: ...
def fits_batch(rules: Rules, opponents: Iterable[Bot]) -> bool: ...

@final
class Batch:
    def __new__(
        cls,
        rules: Rules,
        opponents: tuple[Bot, ...],
        seat: int | None,
        count: int,
        step_limit: int | None,
    ) -> Self: ...
    def reset(self, seeds: Mapping[int, int | None]) -> None: ...
    def look(self, indices: Iterable[int] | None = None) -> tuple[Bytes, Bytes]: ...
    def seats(self) -> tuple[Bytes, Bytes]: ...
    def step(self, actions: NDArray[np.int64]) -> Outputs | None: ...
    def position(self, index: int) -> State: ...
    def __setstate__(self, games: Iterable[Any]) -> None: ...
