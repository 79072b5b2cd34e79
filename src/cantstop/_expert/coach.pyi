from typing import Literal, TypeAlias

from .._core._state import State
from .._core._types import Move

_Action: TypeAlias = Literal["roll", "stop", "advance"]

def check(state: State) -> None: ...
def weigh(state: State) -> list[tuple[_Action, Move | None, tuple[float, ...]]]: ...
