"""Computer players, and the two methods that make any object one."""

from typing import TYPE_CHECKING

from .._play._bot_protocol import Bot
from ._bots import GlennAloi, Random, RuleOf28

__all__ = ["Bot", "Expert", "GlennAloi", "Random", "RuleOf28"]

if TYPE_CHECKING:
    from .._expert.search._search import Expert
else:

    def __getattr__(name: str) -> object:
        if name != "Expert":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .._expert.search._search import Expert  # on first use, since it builds on this layer

        return Expert

    def __dir__() -> list[str]:
        return __all__
