"""One table: a position with its dice, its history and its listeners."""

from ._listeners import ListenerError
from ._table import Game

__all__ = ["Game", "ListenerError"]
