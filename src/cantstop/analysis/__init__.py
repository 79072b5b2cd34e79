"""A coach: who is ahead, what to do now, and what each choice in a game cost.

The numbers are the estimates of :class:`~cantstop.bots.Expert`, and suppose that everyone plays as
it does from here on. For rules that it does not know, give each function a ``model`` from
:func:`~cantstop.train`; without one they raise :class:`~cantstop.CantStopError`, with the reason.
"""

from dataclasses import dataclass, field
from typing import Literal

from .._core._errors import CantStopError, show
from .._core._state import State
from .._core._types import Move
from .._expert.coach import Coach
from .._expert.model import Model
from .._game import Game
from ..events import Advanced, Chose, Rolled, Stopped

__all__ = ["Decision", "Option", "evaluate", "expected_turns", "hint", "review"]

_ACTIONS = {Rolled: "roll", Stopped: "stop", Advanced: "advance", Chose: "choose"}


@dataclass(frozen=True)
class Option:
    """Something that the player can do, and what it is worth."""

    action: Literal["roll", "stop", "advance", "choose"]
    """The method of :class:`~cantstop.Game` that does it."""
    move: Move | None
    """The move of an ``"advance"``; otherwise ``None``."""
    value: float
    """What the player can expect after it: the chance to win, the final score, or in solitaire
    the turns to go. Those count the one under way, and lower is better."""
    choice: str | None = field(default=None, repr=False)
    """The name of a ``"choose"``; otherwise ``None``."""


@dataclass(frozen=True)
class Decision:
    """A choice that a player made, beside the best one."""

    index: int
    """Where the action's event stands in ``game.history``."""
    state: State = field(repr=False)
    """The position in which the player chose."""
    player: int
    """Who chose."""
    chosen: Option
    """What the player did."""
    best: Option
    """What :func:`hint` puts first."""
    cost: float
    """The chance to win or the points given up, or the turns added. Never negative."""


def evaluate(state: State, *, model: Model | None = None) -> tuple[float, ...]:
    """Each player's chance to be among the winners, or their final score if that is the goal.

    Solitaire that is played for the fewest turns is refused: use :func:`expected_turns`.

    >>> [round(chance, 1) for chance in analysis.evaluate(State().replace(banked=[{2: 3}, {}]))]
    [0.7, 0.3]
    """
    coach = Coach(_checked(state).rules, model)
    if coach.goal == "turns":
        raise CantStopError("solitaire has no chance to win; use expected_turns")
    return coach.values(state)


def expected_turns(state: State, *, model: Model | None = None) -> float:
    """The turns that a solitaire game will still take on average, counting the one under way.

    >>> round(analysis.expected_turns(State(Rules(players=1))), 1)
    6.7
    """
    coach = Coach(_checked(state).rules, model)
    if state.rules.players > 1:
        raise CantStopError(
            f"expected_turns is for solitaire, not {state.rules.players} players; use evaluate"
        )
    if coach.goal != "turns":
        raise CantStopError(f"the model's goal is {coach.goal!r}, not 'turns'; use evaluate")
    return coach.values(state)[0]


def hint(state: State, *, model: Model | None = None) -> tuple[Option, ...]:
    """Every option of the player to act, best first; none once the game is over.

    The first is what ``bots.Expert(model=model)`` plays, for as long as anyone can still win.

    >>> state = State().replace(markers={2: 2, 3: 2, 12: 1})
    >>> [option.action for option in analysis.hint(state)]
    ['stop', 'roll']
    """
    return _options(Coach(_checked(state).rules, model), state)


def review(game: Game, *, model: Model | None = None) -> tuple[Decision, ...]:
    """Each decision of a game so far, in order. An action that was forced is no decision.

    >>> game = Game()
    >>> _ = game.roll((3, 4, 3, 4)), game.advance((7, 7)), game.stop()
    >>> last = analysis.review(game)[-1]
    >>> last.chosen.action, last.best.action, last.cost > 0.01
    ('stop', 'roll', True)
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {show(game)}")
    coach = Coach(game.state.rules, model)
    decisions = []
    for index, event in enumerate(game.history):
        options = _options(coach, event.before) if type(event) in _ACTIONS else ()
        if len(options) > 1:
            move, choice = getattr(event, "move", None), getattr(event, "choice", None)
            played = _ACTIONS[type(event)], move, choice
            chosen = next(o for o in options if (o.action, o.move, o.choice) == played)
            lost = options[0].value - chosen.value
            cost = max(-lost if coach.goal == "turns" else lost, 0.0)
            decisions.append(Decision(index, event.before, event.player, chosen, options[0], cost))
    return tuple(decisions)


def _options(coach: Coach, state: State) -> tuple[Option, ...]:
    return tuple(
        Option(action, None, values[state.player], detail)
        if action == "choose"
        else Option(action, detail, values[state.player])
        for action, detail, values in coach.weigh(state)
    )


def _checked(state: State) -> State:
    if not isinstance(state, State):
        raise TypeError(f"state must be a State, not {show(state)}")
    return state
