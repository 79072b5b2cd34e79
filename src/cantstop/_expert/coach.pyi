from typing import Any, Literal, Self, TypeAlias, final

from .._core._rules import Rules
from .._core._state import State
from .model import Model

_Action: TypeAlias = Literal["roll", "stop", "advance", "choose"]

@final
class Coach:
    def __new__(cls, rules: Rules, model: Model | None = None) -> Self: ...
    @property
    def goal(self) -> str: ...
    def values(self, state: State) -> tuple[float, ...]: ...
    def weigh(self, state: State) -> list[tuple[_Action, Any, tuple[float, ...]]]: ...
