from enum import Enum

from .._core._state import State
from .._core._types import Dice
from ._record import Step

MAX_ACTIONS: int

class Kind(Enum):
    ROLL = 1
    TYPED_ROLL = 2
    ADVANCE = 3
    STOP = 4
    CHOOSE = 5
    FORFEIT = 6
    RESIGN = 7

def dice_of(throw: int, sides: int, count: int) -> Dice: ...
def seeded_dice(seed: int, n: int, sides: int, count: int) -> Dice: ...
def read_object(pairs: list[tuple[str, object]], /) -> dict[str, object]: ...
def read_numbers(value: object, name: str, most: int) -> tuple[int, ...]: ...
def replay(
    state: State, items: list[object], seed: int | None, drawn: int, steps: list[Step]
) -> None: ...
def version_for(steps: list[Step]) -> int: ...
def write_actions(steps: list[Step]) -> str: ...
def check_shape(text: str) -> None: ...
