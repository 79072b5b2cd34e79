from typing import ClassVar, SupportsIndex

from typing_extensions import disjoint_base

from .._core._rules import Rules
from .._core._state import State
from .._game._bot import CompiledBot
from .model import Model

@disjoint_base
class Expert(CompiledBot):
    LEVELS: ClassVar[tuple[str, ...]]
    def __init__(
        self,
        level: str | SupportsIndex = "expert",
        *,
        weights: bytes | None = None,
        model: Model | None = None,
    ) -> None: ...
    @property
    def level(self) -> str: ...
    def knows(self, rules: Rules) -> bool: ...
    def make_choice(self, state: State) -> str | None: ...
