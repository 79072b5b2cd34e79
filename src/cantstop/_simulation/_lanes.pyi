from ._match import Match
from ._tally import Tally

def play(match: Match, first: int, count: int) -> Tally: ...
