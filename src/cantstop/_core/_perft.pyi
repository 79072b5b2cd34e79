from typing import SupportsIndex

from ._state import State

def perft(state: State, depth: SupportsIndex) -> int: ...
