from typing import Self, SupportsIndex, final

from .._state import State
from ..bots import Bot

MAX_TURNS: int

@final
class Match:
    def __new__(
        cls,
        bots: tuple[Bot, ...],
        start: State,
        seed: SupportsIndex,
        max_turns: SupportsIndex,
        rotates: bool,
    ) -> Self: ...
    @property
    def bots(self) -> tuple[Bot, ...]: ...
    @property
    def start(self) -> State: ...
    @property
    def seed(self) -> int: ...
    @property
    def max_turns(self) -> int: ...
    @property
    def in_kernel(self) -> bool: ...
    def seating(self, game: int) -> tuple[int, ...]: ...
    def dice_seed(self, game: int) -> int: ...
    def abandon(self) -> None: ...
