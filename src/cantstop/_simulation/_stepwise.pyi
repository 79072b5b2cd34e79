from typing import Any

from ._match import Match
from ._tally import Tally

def play(match: Match, first: int, count: int) -> Tally: ...
def actions_of(match: Match, game: int) -> list[tuple[Any, ...]]: ...
