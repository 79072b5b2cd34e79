from collections.abc import Sequence
from typing import final

from typing_extensions import disjoint_base

from .._core._core import Rules
from ..kernel import Hooks

@disjoint_base
class Sided(Hooks):
    def __init__(self, sides: Sequence[Sequence[int]]) -> None: ...

@final
class ClaimOnArrival(Hooks): ...

@final
class BustPenalty(Hooks):
    def __init__(self, steps: int) -> None: ...

@final
class SecondChance(Hooks):
    def __init__(self, busts: int, keys: Sequence[str]) -> None: ...

@final
class ExtraTurn(Hooks):
    def __init__(self, key: str, looks_ahead: bool) -> None: ...

@final
class UseAllMarkers(Hooks):
    def __init__(self, rules: Rules) -> None: ...

@final
class AdjacentColumns(Sided): ...

@final
class Teams(Sided):
    def __init__(self, sides: Sequence[Sequence[int]], counts_claims: bool) -> None: ...
