"""One table: a position with its dice, its history and its listeners."""

from ._correction import CorrectionError
from ._listeners import ListenerError
from ._tabletop import Game, draws_of

__all__ = ["CorrectionError", "Game", "ListenerError", "draws_of"]
