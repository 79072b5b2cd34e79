"""Bots by name: ``glenn``, ``expert:casual`` or the user's own ``module:Name``."""

from collections.abc import Callable
from pathlib import Path

from .. import CantStopError, Model, Rules, bots
from ._importing import is_reference, load, reporting
from ._output import quote
from ._reading import tidy

BOTS: dict[str, Callable[[], bots.Bot]] = {
    "random": bots.Random,
    "rule28": bots.RuleOf28,
    "glenn": bots.GlennAloi,
    "expert": bots.Expert,
}
BOT_NAMES = f"{', '.join(BOTS)}, expert:LEVEL or module:Name"
UNTRAINED = "The Expert was not trained for these rules, and plays worse: see cantstop train."

_LEVELS = bots.Expert.LEVELS
_AT_LEVEL = {f"expert:{level}": level for level in _LEVELS}


def bot_named(word: str) -> str | None:
    """The plain spelling of a bot's name; None for a word that names no bot. It imports nothing."""
    kind, colon, level = (part.strip() for part in tidy(word).partition(":"))
    if kind in BOTS and not colon:
        return kind
    if kind == "expert":
        numbers = {str(number): name for number, name in enumerate(_LEVELS, 1)}
        if (name := f"expert:{numbers.get(level, level)}") in _AT_LEVEL:
            return name
        if not (is_reference(word) and Path("expert.py").exists()):
            raise CantStopError(
                f"no level {quote(level)}: choose from {', '.join(_LEVELS)}, or 1 to {len(_LEVELS)}"
            )
    return word.strip() if is_reference(word) else None


def is_shipped(name: str) -> bool:
    return name in BOTS or name in _AT_LEVEL


def level_meant_by(word: str) -> str | None:
    """The bot that a bare level, such as ``casual``, was perhaps meant to be."""
    return name if (name := f"expert:{tidy(word)}") in _AT_LEVEL else None


def is_untrained(bot: object, rules: Rules) -> bool:
    return isinstance(bot, bots.Expert) and not bot.knows(rules)


def make_bot(word: str, model: Model | None) -> bots.Bot:
    name = bot_named(word)
    if name is None:
        meant = level_meant_by(word)
        advice = f"did you mean {meant}?" if meant else f"choose from {BOT_NAMES}"
        raise CantStopError(f"no bot {quote(word)}: {advice}")
    if name == "expert" or name in _AT_LEVEL:
        return bots.Expert(_AT_LEVEL.get(name, name), model=model)
    if name in BOTS:
        return BOTS[name]()
    found = load(name)
    if isinstance(found, type) or (callable(found) and not isinstance(found, bots.Bot)):
        with reporting(f"cannot load {quote(name)}"):
            found = found()
    if not isinstance(found, bots.Bot):
        raise CantStopError(f"{quote(name)} is not a bot: it needs choose_move and should_stop")
    return found
