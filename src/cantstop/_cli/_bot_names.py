"""Bots by name: ``glenn``, ``expert:casual`` or the user's own ``module:Name``."""

from pathlib import Path

from .. import CantStopError, Model, Rules, bots
from ..bots._asking import NAMES, spelling
from ._importing import is_reference, load, reporting
from ._output import quote
from ._reading import tidy

BOT_NAMES = f"{', '.join(NAMES)} or module:Name"
UNTRAINED = "The Expert was not trained for these rules, and plays worse: see cantstop train."


def shipped(word: str) -> str | None:
    """The plain spelling of a shipped bot's name. It imports nothing."""
    try:
        return spelling(word)
    except CantStopError:  # no level of the Expert, but the user may have a module of that name
        if is_reference(word) and Path("expert.py").exists():
            return None
        raise


def level_meant_by(word: str) -> str | None:
    """The bot that a bare level, such as ``casual``, was perhaps meant to be."""
    return f"expert:{tidy(word)}" if tidy(word) in bots.Expert.LEVELS else None


def is_untrained(bot: object, rules: Rules) -> bool:
    return isinstance(bot, bots.Expert) and not bot.knows(rules)


def make_bot(word: str, model: Model | None) -> bots.Bot:
    if shipped(word) or level_meant_by(word):
        return bots.named(word, model=model)
    if not is_reference(word):
        raise CantStopError(f"no bot {quote(word)}: choose from {BOT_NAMES}")
    found = load(name := word.strip())
    if isinstance(found, type) or (callable(found) and not isinstance(found, bots.Bot)):
        with reporting(f"cannot load {quote(name)}"):
            found = found()
    if not isinstance(found, bots.Bot):
        raise CantStopError(f"{quote(name)} is not a bot: it needs choose_move and should_stop")
    return found
