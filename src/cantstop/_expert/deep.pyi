from collections.abc import Iterable
from typing import Any

from .._core._state import State
from .coach import Coach
from .networks import Networks

def search(
    state: State, networks: Networks, to_play: bool = False
) -> list[tuple[str, Any, tuple[float, ...]]]: ...
def play_out(
    coach: Coach,
    state: State,
    action: str,
    detail: object,
    seed: int,
    games: Iterable[int],
    luck: bool = True,
) -> list[float]: ...
def luck_of(coach: Coach, before: State, after: State, player: int) -> float: ...
