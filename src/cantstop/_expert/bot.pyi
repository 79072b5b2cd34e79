from typing import ClassVar, SupportsIndex

from typing_extensions import disjoint_base

from .._game._bot import CompiledBot

@disjoint_base
class Expert(CompiledBot):
    LEVELS: ClassVar[tuple[str, ...]]
    def __init__(
        self, level: str | SupportsIndex = "expert", *, weights: bytes | None = None
    ) -> None: ...
    @property
    def level(self) -> str: ...
