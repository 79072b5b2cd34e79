"""The values of one position."""

from .._base._arguments import is_bool
from .._base._errors import CantStopError, show
from .._core._core import State, checked_state
from .._expert.model import Model
from .._expert.search._search import Coach
from ._results import Hint, option_of


def coach_for(state: State, model: Model | None) -> Coach:
    """It serves for what follows from the State too, and refuses rules that need a model."""
    return Coach(checked_state(state).rules, model, resigned=state.resigned)


def checked_depth(deep: object) -> bool | None:
    if deep is not None and not is_bool(deep):
        raise TypeError(f"deep must be True, False or None, not {show(deep)}")
    return None if deep is None else bool(deep)


def evaluate(
    state: State, *, model: Model | None = None, deep: bool | None = None
) -> tuple[float, ...]:
    """Each player's chance to be among the winners, or their final score if that is the goal.

    Solitaire that is played for the fewest turns is refused: use :func:`expected_turns`.

    :param deep: whether to :ref:`solve the rest of the turn <deep>`, and a small endgame. The
        default is to do so unless a variant, other dice or other columns change play.

    >>> [round(chance, 1) for chance in analysis.evaluate(State().replace(banked=[{2: 3}, {}]))]
    [0.7, 0.3]
    """
    coach = coach_for(state, model)
    if coach.goal == "turns":
        raise CantStopError("solitaire has no chance to win; use expected_turns")
    return coach.values(state, checked_depth(deep))


def expected_turns(state: State, *, model: Model | None = None, deep: bool | None = None) -> float:
    """The turns that a solitaire game will still take on average, counting the one under way.

    A game that was resigned has no result, and is refused.

    >>> round(analysis.expected_turns(State(Rules(players=1))), 1)
    6.7
    """
    coach = coach_for(state, model)
    if state.rules.players > 1:
        raise CantStopError(
            f"expected_turns is for solitaire, not {state.rules.players} players; use evaluate"
        )
    if coach.goal != "turns":
        raise CantStopError(f"the model's goal is {coach.goal!r}, not 'turns'; use evaluate")
    return coach.values(state, checked_depth(deep))[0]


def hint(state: State, *, model: Model | None = None, deep: bool | None = None) -> Hint:
    """Every option of the player to act, best first; none in a draw, or once the game is over.

    For as long as anyone can still win, the first is what ``bots.Expert("master", model=model)``
    plays if the search is deep, and otherwise the level ``"expert"``.

    >>> state = State().replace(markers={2: 2, 3: 2, 12: 1})
    >>> [option.action for option in analysis.hint(state)]
    ['stop', 'roll']
    """
    coach = coach_for(state, model)
    options = (
        option_of(weighed, state.player)
        for weighed in coach.weigh(state, checked_depth(deep))
        if weighed[0] != "draw"
    )
    return Hint(options, coach.goal)
