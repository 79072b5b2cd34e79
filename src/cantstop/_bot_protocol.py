"""What a Game needs of a bot. It stands here so that Game need not import `bots`."""

from typing import Protocol, runtime_checkable

from ._state import State
from ._types import Move


@runtime_checkable
class Bot(Protocol):
    """Any object with these two methods plays; it need not derive from this class.

    A bot with randomness or memory may also offer ``for_game(seed)``, which returns the bot
    for one game. :func:`~cantstop.simulate` calls it with a seed from 0 to 2**64 - 1.
    """

    def choose_move(self, state: State) -> Move:
        """Return one of ``state.legal_moves()``. It is asked even when there is only one."""

    def should_stop(self, state: State) -> bool:
        """Return whether to stop. It is asked only where stopping is allowed."""


Bot.__module__ = "cantstop.bots"
