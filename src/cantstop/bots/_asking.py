"""For hosts: a bot by its name, and a bot's next action."""

import unicodedata
from typing import TYPE_CHECKING, Any

from .._base._errors import CantStopError, show
from .._core._core import State
from .._play._bot_protocol import Bot
from .._play._play import Player
from ._bots import GlennAloi, Random, RuleOf28

if TYPE_CHECKING:
    from .._expert.model import Model

_SIMPLE: dict[str, type[Random | RuleOf28 | GlennAloi]] = {
    "random": Random,
    "rule28": RuleOf28,
    "glenn": GlennAloi,
}
_CLASS_NAMES = {cls.__name__.lower(): name for name, cls in _SIMPLE.items()}
NAMES = (*_SIMPLE, "expert", "expert:LEVEL")


def decide(bot: Bot, state: State) -> dict[str, Any]:
    """The action that a bot would take for ``state.player``, as a dict for :meth:`Game.act
    <cantstop.Game.act>`. Nothing is played.

    A finished game or an open draw is an :class:`~cantstop.IllegalActionError`.

    >>> bots.decide(bots.RuleOf28(), State().roll((1, 6, 3, 4)))
    {'type': 'advance', 'move': [7, 7]}
    """
    kind, *argument = Player(bot).decide(state)
    if kind == "advance":
        return {"type": kind, "move": list(*argument)}
    return {"type": kind, "choice": argument[0]} if argument else {"type": kind}


def named(name: str, *, model: "Model | None" = None) -> Bot:
    """A new bot: ``random``, ``rule28``, ``glenn``, ``expert``, or ``expert:`` and a level's name
    or number. Class names serve too, and case does not matter.

    A name never causes an import, so it may come from a stranger. ``model`` is for an Expert.

    >>> bots.named("expert:2")
    Expert('casual')
    """
    plain = spelling(name)
    if plain is None:
        level = f"expert:{_tidy(name)}"
        advice = f"the names are {', '.join(NAMES[:-1])} and {NAMES[-1]}"
        if _tidy(name) in expert_class().LEVELS:
            advice = f"did you mean {level}?"
        raise CantStopError(f"there is no bot {show(name)}: {advice}")
    if plain in _SIMPLE:
        return _SIMPLE[plain]()
    made: Bot = expert_class()(plain.removeprefix("expert:"), model=model)
    return made


def spelling(name: str) -> str | None:
    """The plain form of a shipped bot's name, such as `expert:casual`; None for any other word."""
    if not isinstance(name, str):
        raise TypeError(f"a bot's name is a string, not {show(name)}")
    kind, colon, level = (part.strip() for part in _tidy(name).partition(":"))
    kind = _CLASS_NAMES.get(kind, kind)
    if not colon:
        return kind if kind in NAMES else None
    if kind != "expert":
        return None
    levels = expert_class().LEVELS
    level = {str(number): each for number, each in enumerate(levels, 1)}.get(level, level)
    if level not in levels:
        raise CantStopError(
            f"there is no level {show(level)}: choose from {', '.join(levels)}, "
            f"or 1 to {len(levels)}"
        )
    return f"expert:{level}"


def _tidy(name: str) -> str:
    """As typed: in any case, with stray spaces, or in full-width letters."""
    return unicodedata.normalize("NFKC", name).replace("\ufeff", "").strip().lower()


def expert_class() -> Any:
    from .._expert.search._search import Expert  # on first use, since it builds on this layer

    return Expert


decide.__module__ = named.__module__ = "cantstop.bots"
