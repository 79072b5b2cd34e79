"""Options and decisions, and the tuples that hold them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isfinite
from typing import Any, Literal, Self, TypeAlias, TypeVar, cast

from .._base._tables import MEASURES, figure, html_table
from .._core._core import State
from .._core._types import Move
from .._formats._data import is_hidden
from .._formats._json_types import Action

Grade: TypeAlias = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
Values: TypeAlias = tuple[float, ...]  # by player
# An action, its move or choice, the values after it, and whether they are exact.
Weighed: TypeAlias = tuple[str, Any, Values, bool]
_Item = TypeVar("_Item")


@dataclass(frozen=True, repr=False)
class Option:
    """Something that the player can do, and what it is worth.

    :ivar action: the method of :class:`~cantstop.Game` that does it: ``"roll"``, ``"stop"``,
        ``"advance"`` or ``"choose"``.
    :ivar move: the move of an ``"advance"``; otherwise ``None``.
    :ivar value: what the player can expect after it: the chance to win, the final score, or in
        solitaire the turns to go. Those count the one under way, and lower is better.
    :ivar choice: the name of a ``"choose"``; otherwise ``None``.
    :ivar error: one standard error of a value from :func:`rollout`; otherwise ``None``.
    :ivar exact: whether the value is proven, as a win or in a :ref:`solved endgame <deep>`.
        Otherwise it is an estimate.
    """

    action: Literal["roll", "stop", "advance", "choose"]
    move: Move | None
    value: float
    choice: str | None = None
    error: float | None = None
    exact: bool = field(default=False, compare=False)

    def to_action(self) -> Action:
        """The option as an action for :meth:`Game.act() <cantstop.Game.act>`.

        >>> game = Game(State().roll((1, 1, 1, 1)))
        >>> game.act(analysis.hint(game.state)[0].to_action())
        (Advanced(player=0, move=(2, 2)),)
        """
        action: dict[str, object] = {"type": self.action}
        if self.move is not None:
            action["move"] = list(self.move)
        if self.choice is not None:
            action["choice"] = self.choice
        return cast(Action, action)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON."""
        return {
            "action": self.action,
            "move": None if self.move is None else list(self.move),
            "choice": self.choice,
            "value": self.value,
            "error": self.error if self.error is not None and isfinite(self.error) else None,
            "exact": self.exact,
        }

    def __repr__(self) -> str:
        shown = (
            f"{name}={value!r}"
            for name, value in vars(self).items()
            if name == "move" or (value is not None and value is not False)
        )
        return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass(frozen=True)
class Decision:
    """A choice that a player made, beside the best one.

    :ivar index: how many actions came before it, so that ``game.state_at(index)`` is ``state``.
    :ivar state: the position in which the player chose.
    :ivar player: who chose.
    :ivar chosen: the :class:`Option` that the player took.
    :ivar best: what :func:`hint` puts first.
    :ivar cost: the chance to win or the points given up, or the turns added. Never negative.
    :ivar grade: the cost as :ref:`a word <grades>`, from ``"best"`` to ``"blunder"``.
    """

    index: int
    state: State = field(repr=False)
    player: int
    chosen: Option
    best: Option
    cost: float
    grade: Grade | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON, with the state's notation as ``position``.

        That leaves out the hidden keys of ``data``, as all does that is made for clients.
        """
        return {
            "index": self.index,
            "position": _shown(self.state),
            "player": self.player,
            "chosen": self.chosen.to_dict(),
            "best": self.best.to_dict(),
            "cost": self.cost,
            "grade": self.grade,
        }


class Measured(tuple[_Item, ...]):
    """A tuple that knows the unit of its items' values."""

    goal: str

    def __new__(cls, items: Iterable[_Item] = (), goal: str = "win") -> Self:
        self = super().__new__(cls, items)
        self.goal = goal
        return self


class Hint(Measured[Option]):
    """A tuple of options, best first. A notebook shows it as a table.

    :ivar goal: the unit of the values: ``"win"``, ``"turns"`` or ``"score"``.
    """

    def to_dict(self) -> dict[str, Any]:
        """The ``goal`` and the ``options``, ready for JSON."""
        return {"goal": self.goal, "options": [option.to_dict() for option in self]}

    def _repr_html_(self) -> str:
        rows = [["Option", MEASURES[self.goal], "Cost"]]
        for option in self:
            error = "" if option.error is None else f" ± {figure(option.error, self.goal)}"
            cost = figure(cost_of(option.value, self[0].value, self.goal), self.goal)
            rows.append([name_of(option), figure(option.value, self.goal) + error, cost])
        return html_table(rows)


class Review(Measured[Decision]):
    """A tuple of decisions, in order. A notebook shows it as a table.

    :ivar goal: the unit of the values: ``"win"``, ``"turns"`` or ``"score"``.
    """

    def to_dict(self) -> dict[str, Any]:
        """The ``goal`` and the ``decisions``, ready for JSON."""
        return {"goal": self.goal, "decisions": [decision.to_dict() for decision in self]}

    def _repr_html_(self) -> str:
        rows = [["Action", "Player", "Position", "Chosen", "Best", "Cost", "Grade"]]
        rows += [
            [
                str(each.index),
                str(each.player),
                _shown(each.state),
                name_of(each.chosen),
                name_of(each.best),
                figure(each.cost, self.goal),
                each.grade or "",
            ]
            for each in self
        ]
        return html_table(rows)


def option_of(weighed: Weighed, player: int) -> Option:
    action, detail, values, exact = weighed
    move, choice = (None, detail) if action == "choose" else (detail, None)
    return Option(cast(Any, action), move, values[player], choice, exact=exact)


def _shown(state: State) -> str:
    hidden = [key for key in state.data if is_hidden(key)]
    return (state.without_data(*hidden) if hidden else state).notation()


def cost_of(value: float, best: float, goal: str) -> float:
    return max(0.0, value - best if goal == "turns" else best - value)


def name_of(option: Option) -> str:
    if option.move is not None:
        return "+".join(map(str, option.move)) or "no step"
    return option.action if option.choice is None else f"choose {option.choice}"
