"""Pricing and grading the decisions of a game."""

from collections.abc import Iterator

from .._base._errors import show
from .._expert.model import Model
from .._game import Game
from ..events import Advanced, Chose, Event, Rolled, Stopped
from ._positions import Analyst, Weighed
from ._results import Decision, Grade, Review, cost_of, option_of

ACTIONS: dict[type[Event], str] = {
    Rolled: "roll",
    Stopped: "stop",
    Advanced: "advance",
    Chose: "choose",
}
# Each grade is for costs below so much of the chance to win.
_GRADES: dict[Grade, float] = {"good": 0.005, "inaccuracy": 0.02, "mistake": 0.05}
_TURNS_PER_WIN = 10  # in an even race of two, a turn is worth about a tenth of the game


def review(game: Game, *, model: Model | None = None, deep: bool = False) -> Review:
    """Each decision of a game so far, in order. An action that was forced is no decision, and
    neither is a forfeit or a resignation.

    >>> game = Game()
    >>> _ = game.roll((3, 4, 3, 4)), game.advance((7, 7)), game.stop()
    >>> last = analysis.review(game)[-1]
    >>> last.chosen.action, last.best.action, last.cost > 0.01
    ('stop', 'roll', True)
    """
    analyst = Analyst(checked_game(game).state.rules, model, deep)
    decisions = (
        decision_of(analyst, index, event, options)
        for index, event, options in weigh_actions(analyst, game.history)
        if len(options) > 1
    )
    return Review(decisions, analyst.goal)


def checked_game(game: Game) -> Game:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a Game, not {show(game)}")
    return game


def weigh_actions(
    analyst: Analyst, history: tuple[Event, ...]
) -> Iterator[tuple[int, Event, list[Weighed]]]:
    for index, event in enumerate(history):
        if type(event) in ACTIONS:
            yield index, event, analyst.weigh(event.before)


def played(event: Event, options: list[Weighed]) -> Weighed:
    action = ACTIONS[type(event)], getattr(event, "move", getattr(event, "choice", None))
    return next(option for option in options if option[:2] == action)


def decision_of(analyst: Analyst, index: int, event: Event, options: list[Weighed]) -> Decision:
    chosen, best = (
        option_of(action, detail, values[event.player])
        for action, detail, values in (played(event, options), options[0])
    )
    cost = cost_of(chosen.value, best.value, analyst.goal)
    return Decision(index, event.before, event.player, chosen, best, cost, _grade(analyst, cost))


def _grade(analyst: Analyst, cost: float) -> Grade:
    # A network's output of 1 is `scale` points, or in an even game a quarter of a win.
    units = {"win": 1, "turns": _TURNS_PER_WIN, "score": 4 * analyst.networks.architecture.scale}
    if cost == 0:
        return "best"
    grades = (grade for grade, most in _GRADES.items() if cost < most * units[analyst.goal])
    return next(grades, "blunder")
