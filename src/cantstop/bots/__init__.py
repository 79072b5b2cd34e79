"""Computer players, and the two methods that make any object one."""

from .._expert.bot import Expert
from .._game._bot_protocol import Bot
from ._published import GlennAloi, RuleOf28
from ._random_bot import Random

__all__ = ["Bot", "Expert", "GlennAloi", "Random", "RuleOf28"]
