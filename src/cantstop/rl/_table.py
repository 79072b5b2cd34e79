"""The names under which the first release pickled an environment's parts."""

from ._episode import Episode
from ._episode import Matchup as Table

__all__ = ["Episode", "Table"]
