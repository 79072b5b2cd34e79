"""Computer players, and the two methods that make any object one."""

from typing import TYPE_CHECKING

from .._game._bot_protocol import Bot
from ._published import GlennAloi, RuleOf28
from ._random_bot import Random

__all__ = ["Bot", "Expert", "GlennAloi", "Random", "RuleOf28"]

if TYPE_CHECKING:
    from .._expert.bot import Expert
else:

    def __getattr__(name: str) -> object:
        if name != "Expert":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .._expert.bot import Expert  # on first use, since it builds on this layer

        return Expert

    def __dir__() -> list[str]:
        return __all__
