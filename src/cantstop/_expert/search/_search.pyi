from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self, SupportsIndex, TypeAlias, final

from typing_extensions import disjoint_base

from ..._core._core import Rules, State
from ..._play._play import CompiledBot
from ..model import Model
from ..network._network import Networks

_Action: TypeAlias = Literal["roll", "stop", "advance", "choose", "draw"]

@final
class Coach:
    def __new__(
        cls,
        rules: Rules,
        model: Model | None = None,
        untrained: bool = False,
        resigned: Iterable[int] = (),
    ) -> Self: ...
    @property
    def goal(self) -> str: ...
    @property
    def networks(self) -> Networks: ...
    def values(self, state: State, deep: bool | None = False) -> tuple[float, ...]: ...
    def weigh(
        self, state: State, deep: bool | None = False
    ) -> list[tuple[_Action, Any, tuple[float, ...], bool]]: ...
    def tabulate(self, states: list[State], numbers: dict[Any, int], width: int) -> bytearray: ...

def play_out(
    coach: Coach, state: State, action: str, detail: object, seed: int, games: Iterable[int]
) -> list[float]: ...
def luck_of(coach: Coach, before: State, after: State, player: int) -> float: ...

@disjoint_base
class Expert(CompiledBot):
    LEVELS: ClassVar[tuple[str, ...]]
    def __init__(
        self, level: str | SupportsIndex = "expert", *, model: Model | None = None
    ) -> None: ...
    @property
    def level(self) -> str: ...
    def knows(self, rules: Rules) -> bool: ...
    def make_choice(self, state: State) -> str | None: ...
