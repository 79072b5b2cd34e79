from enum import Enum

from .._state import State
from .._types import Dice
from ._record import Step

MAX_ACTIONS: int

class Kind(Enum):
    ROLL = 1
    TYPED_ROLL = 2
    ADVANCE = 3
    STOP = 4

def dice_of(throw: int, sides: int) -> Dice: ...
def seeded_dice(seed: int, n: int, sides: int) -> Dice: ...
def read_numbers(value: object, name: str) -> tuple[int, ...]: ...
def replay(state: State, items: list[object], seed: int | None, drawn: int) -> list[Step]: ...
def write_actions(steps: list[Step]) -> str: ...
def check_shape(text: str) -> None: ...
