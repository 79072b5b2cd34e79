"""Where a turn stands."""

from enum import Enum


class Phase(Enum):
    """What a :class:`State` is waiting for. The values are the names used in dicts."""

    __module__ = "cantstop"

    ROLL = "roll"
    """A turn begins: the player must roll."""
    MOVE = "move"
    """Dice wait: the player must pick a move."""
    DECIDE = "decide"
    """The player rolls again or stops."""
    CHOOSE = "choose"
    """The player must take one of a variant's choices."""
    OVER = "over"
    """The game has ended."""

    def __repr__(self) -> str:
        return f"Phase.{self.name}"
