from collections.abc import Sequence
from typing import final

from typing_extensions import disjoint_base

from .._core._core import Rules
from ..kernel import Hooks

class Shipped(Hooks): ...

@disjoint_base
class Sided(Shipped):
    def __init__(self, sides: Sequence[Sequence[int]]) -> None: ...

@final
class ClaimOnArrival(Shipped): ...

@final
class BustPenalty(Shipped):
    def __init__(self, steps: int) -> None: ...
    @property
    def steps(self) -> int: ...

@final
class SecondChance(Shipped):
    def __init__(self, busts: int, keys: Sequence[str]) -> None: ...
    @property
    def busts(self) -> int: ...

@final
class ExtraTurn(Shipped):
    def __init__(self, key: str, is_last: bool) -> None: ...

@final
class UseAllMarkers(Shipped):
    def __init__(self, rules: Rules) -> None: ...

@final
class AdjacentColumns(Sided): ...

@final
class Teams(Sided):
    def __init__(self, sides: Sequence[Sequence[int]], counts_claims: bool) -> None: ...
