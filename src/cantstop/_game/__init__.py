"""One table: a position with its dice, its history and its listeners."""

from ._correction import CorrectionError
from ._game import Game
from ._listeners import ListenerError

__all__ = ["CorrectionError", "Game", "ListenerError"]
