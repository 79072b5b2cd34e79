from collections.abc import Callable
from typing import Any

from .._core._core import State
from ._distributions import Turns
from ._match import Match
from ._tally import Tally

def play(
    match: Match, first: int, count: int, watch: Callable[[State, Turns], object] | None = None
) -> Tally: ...
def actions_of(match: Match, game: int) -> list[tuple[Any, ...]]: ...
