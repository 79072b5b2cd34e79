from typing import Any, Self, final

from .._core._rules import Rules
from .._core._state import State
from .._core._types import Move

def is_compiled(state: State) -> bool: ...

@final
class Referee:
    def __new__(cls, rules: Rules) -> Self: ...
    def follow(
        self, state: State, action: tuple[Any, ...]
    ) -> tuple[State, tuple[Move, ...], bool]: ...
