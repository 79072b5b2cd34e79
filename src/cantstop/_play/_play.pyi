from collections.abc import Container
from typing import Any, Self, final

from typing_extensions import disjoint_base

from .._core._core import Rules, State
from .._core._types import Move
from ._bot_protocol import Bot

def is_compiled(state: State) -> bool: ...
def holding(state: State, columns: Container[int]) -> State: ...

@final
class Referee:
    def __new__(cls, rules: Rules) -> Self: ...
    def follow(
        self, state: State, action: tuple[Any, ...]
    ) -> tuple[State, tuple[Move, ...], bool]: ...

@disjoint_base
class CompiledBot:
    def choose_move(self, state: State) -> Move: ...
    def should_stop(self, state: State) -> bool: ...

MAX_TURN_ACTIONS: int

@final
class Player:
    def __new__(cls, bot: Bot) -> Self: ...
    @property
    def bot(self) -> Bot: ...
    def decide(self, state: State) -> tuple[Any, ...]: ...
    def play_seeded(
        self, state: State, seed: int, rolls: int, draws: int
    ) -> tuple[State, int, int, bool]: ...
