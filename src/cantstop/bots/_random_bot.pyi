from typing import Self, SupportsIndex

from typing_extensions import disjoint_base

from .._core._state import State
from .._game._bot import CompiledBot

@disjoint_base
class Random(CompiledBot):
    def __init__(self, stop: float = 0.25, seed: SupportsIndex | None = None) -> None: ...
    @property
    def stop(self) -> float: ...
    def make_choice(self, state: State) -> str | None: ...
    def for_game(self, seed: SupportsIndex) -> Self: ...
