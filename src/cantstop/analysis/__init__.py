"""A coach: who is ahead, what to do now, and what each choice in a game cost.

The numbers are the estimates of :class:`~cantstop.bots.Expert`, and suppose that everyone plays as
it does from here on. Every function raises :class:`~cantstop.CantStopError`, with the reason, for
rules that it was not trained for: see :ref:`limits-analysis`.
"""

from dataclasses import dataclass, field
from typing import Literal

from .._core._errors import CantStopError, show
from .._core._state import State
from .._core._types import Move
from .._expert.coach import check, weigh
from .._game import Game
from ..events import Advanced, Rolled, Stopped

__all__ = ["Decision", "Option", "evaluate", "expected_turns", "hint", "review"]

_ACTIONS = {Rolled: "roll", Stopped: "stop", Advanced: "advance"}


@dataclass(frozen=True)
class Option:
    """Something that the player can do, and what it is worth."""

    action: Literal["roll", "stop", "advance"]
    """The method of :class:`~cantstop.Game` that does it."""
    move: Move | None
    """The move of an ``"advance"``; otherwise ``None``."""
    value: float
    """The player's chance to win after it. In solitaire it is the expected number of turns to go,
    counting the one under way, so lower is better."""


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
    """The chance to win that was given up, or in solitaire the turns added. Never negative."""


def evaluate(state: State) -> tuple[float, ...]:
    """Each player's chance to win. What they lack of 1 is the chance of a draw.

    Solitaire is refused, since its one player always wins: use :func:`expected_turns`.

    >>> [round(chance, 1) for chance in analysis.evaluate(State().replace(banked=[{2: 3}, {}]))]
    [0.7, 0.3]
    """
    options = weigh(_checked(state))
    if state.rules.players == 1:
        raise CantStopError("solitaire has no chance to win; use expected_turns")
    if state.is_over:
        return tuple(float(player in state.winners) for player in range(state.rules.players))
    return options[0][2]


def expected_turns(state: State) -> float:
    """The turns that a solitaire game will still take on average, counting the one under way.

    >>> round(analysis.expected_turns(State(Rules(players=1))), 1)
    6.7
    """
    options = weigh(_checked(state))
    if state.rules.players > 1:
        raise CantStopError(
            f"expected_turns is for solitaire, not {state.rules.players} players; use evaluate"
        )
    return options[0][2][0] if options else 0.0


def hint(state: State) -> tuple[Option, ...]:
    """Every option of the player to act, best first; none once the game is over.

    The first is what ``bots.Expert()`` plays, for as long as anyone can still win.

    >>> state = State().replace(markers={2: 2, 3: 2, 12: 1})
    >>> [option.action for option in analysis.hint(state)]
    ['stop', 'roll']
    """
    return tuple(
        Option(action, move, values[state.player])
        for action, move, values in weigh(_checked(state))
    )


def review(game: Game) -> tuple[Decision, ...]:
    """Each decision of a game so far, in order. An action that was forced is no decision.

    >>> game = Game()
    >>> _ = game.roll((3, 4, 3, 4)), game.advance((7, 7)), game.stop()
    >>> last = analysis.review(game)[-1]
    >>> last.chosen.action, last.best.action, last.cost > 0.01
    ('stop', 'roll', True)
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {show(game)}")
    check(game.state)
    decisions = []
    for index, event in enumerate(game.history):
        options = hint(event.before) if type(event) in _ACTIONS else ()
        if len(options) > 1:
            played = _ACTIONS[type(event)], event.move if isinstance(event, Advanced) else None
            chosen = next(option for option in options if (option.action, option.move) == played)
            cost = abs(options[0].value - chosen.value)
            decisions.append(Decision(index, event.before, event.player, chosen, options[0], cost))
    return tuple(decisions)


def _checked(state: State) -> State:
    if not isinstance(state, State):
        raise TypeError(f"state must be a State, not {show(state)}")
    return state
