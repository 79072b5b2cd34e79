"""The values of one position."""

from typing import Any

from .._base._arguments import is_bool
from .._base._errors import CantStopError, show
from .._core._core import Rules, State, checked_state
from .._expert.model import Model, networks_for
from .._expert.search._search import Coach, search
from ._results import Hint, option_of

Weighed = tuple[str, Any, tuple[float, ...]]  # an action, its move or choice, and values by player


class Analyst:
    """Values positions under some rules, deeply or not. It refuses rules that need a model."""

    def __init__(self, rules: Rules, model: Model | None, deep: bool = False) -> None:
        if not is_bool(deep):
            raise TypeError(f"deep must be True or False, not {show(deep)}")
        self._coach, self._deep = Coach(rules, model), deep
        self.networks = networks_for(rules, model)
        self.goal = self._coach.goal

    def weigh(self, state: State) -> list[Weighed]:
        return search(state, self.networks) if self._deep else list(self._coach.weigh(state))

    def values(self, state: State) -> tuple[float, ...]:
        return self._coach.values(state) if state.is_over else self.weigh(state)[0][2]


def evaluate(state: State, *, model: Model | None = None, deep: bool = False) -> tuple[float, ...]:
    """Each player's chance to be among the winners, or their final score if that is the goal.

    Solitaire that is played for the fewest turns is refused: use :func:`expected_turns`.

    :param deep: whether to :ref:`solve the rest of the turn <deep>`, and a small endgame.

    >>> [round(chance, 1) for chance in analysis.evaluate(State().replace(banked=[{2: 3}, {}]))]
    [0.7, 0.3]
    """
    analyst = Analyst(checked_state(state).rules, model, deep)
    if analyst.goal == "turns":
        raise CantStopError("solitaire has no chance to win; use expected_turns")
    return analyst.values(state)


def expected_turns(state: State, *, model: Model | None = None, deep: bool = False) -> float:
    """The turns that a solitaire game will still take on average, counting the one under way.

    >>> round(analysis.expected_turns(State(Rules(players=1))), 1)
    6.7
    """
    analyst = Analyst(checked_state(state).rules, model, deep)
    if state.rules.players > 1:
        raise CantStopError(
            f"expected_turns is for solitaire, not {state.rules.players} players; use evaluate"
        )
    if analyst.goal != "turns":
        raise CantStopError(f"the model's goal is {analyst.goal!r}, not 'turns'; use evaluate")
    return analyst.values(state)[0]


def hint(state: State, *, model: Model | None = None, deep: bool = False) -> Hint:
    """Every option of the player to act, best first; none once the game is over.

    The first is what ``bots.Expert(model=model)`` plays, or with ``deep`` its ``"master"`` level,
    for as long as anyone can still win.

    >>> state = State().replace(markers={2: 2, 3: 2, 12: 1})
    >>> [option.action for option in analysis.hint(state)]
    ['stop', 'roll']
    """
    analyst = Analyst(checked_state(state).rules, model, deep)
    options = (
        option_of(action, detail, values[state.player])
        for action, detail, values in analyst.weigh(state)
    )
    return Hint(options, analyst.goal)
