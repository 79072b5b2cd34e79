"""Where a turn stands."""

from enum import StrEnum


class Phase(StrEnum):
    """What a :class:`State` is waiting for. Each equals the name used in dicts."""

    __module__ = "cantstop"

    ROLL = "roll"
    """A turn begins: the player must roll."""
    MOVE = "move"
    """Dice wait: the player must pick a move."""
    DECIDE = "decide"
    """The player rolls again or stops."""
    CHOOSE = "choose"
    """The player must take one of a variant's choices, or answer its question."""
    CHANCE = "chance"
    """A variant's draw is open: the caller answers it, as it supplies the dice."""
    OVER = "over"
    """The game has ended."""

    def __repr__(self) -> str:
        return f"Phase.{self.name}"
