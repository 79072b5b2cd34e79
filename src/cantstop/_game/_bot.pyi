from typing_extensions import disjoint_base

from .._core._state import State
from .._core._types import Move

@disjoint_base
class CompiledBot:
    def choose_move(self, state: State) -> Move: ...
    def should_stop(self, state: State) -> bool: ...
