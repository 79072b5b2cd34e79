"""One table: a position with its dice, its history and its listeners."""

from ._game import Game
from ._listeners import ListenerError

__all__ = ["Game", "ListenerError"]
