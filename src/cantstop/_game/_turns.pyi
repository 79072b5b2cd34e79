from typing import Any, Self, final

from .._core._state import State
from ._bot_protocol import Bot

MAX_TURN_ACTIONS: int

@final
class Player:
    def __new__(cls, bot: Bot) -> Self: ...
    @property
    def bot(self) -> Bot: ...
    def decide(self, state: State) -> tuple[Any, ...]: ...
    def play_seeded_turn(self, state: State, seed: int, rolls: int) -> tuple[State, int, bool]: ...
