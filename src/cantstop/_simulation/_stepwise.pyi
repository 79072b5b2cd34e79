from typing import Literal

from .._core._types import Move
from ._match import Match
from ._tally import Tally

def play(match: Match, first: int, count: int) -> Tally: ...
def actions_of(match: Match, game: int) -> list[Literal["roll", "stop"] | Move]: ...
