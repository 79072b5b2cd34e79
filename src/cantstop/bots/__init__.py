"""Computer players, and the two methods that make any object one."""

from typing import TYPE_CHECKING

from .._play._bot_protocol import Bot
from . import _asking
from ._asking import decide, named
from ._bots import GlennAloi, Random, RuleOf28

__all__ = ["Bot", "Expert", "GlennAloi", "Random", "RuleOf28", "decide", "named"]

if TYPE_CHECKING:
    from .._expert.search._search import Expert
else:

    def __getattr__(name: str) -> object:
        if name != "Expert":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _asking.expert_class()

    def __dir__() -> list[str]:
        return __all__
