"""Pricing and grading the decisions of a game."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, SupportsIndex

from .._base._errors import show
from .._base._options import Progress
from .._base._workers import Workers, check_wanted
from .._core._core import State
from .._expert.model import Model
from .._expert.network._network import needs_hooks
from .._game import Game
from ..events import Advanced, Busted, Chose, Event, Forfeited, Resigned, Rolled, Stopped
from ._positions import checked_depth, coach_for
from ._results import Decision, Grade, Review, Weighed, cost_of, option_of

_OPTIONS: dict[type[Event], str] = {
    Rolled: "roll",
    Stopped: "stop",
    Advanced: "advance",
    Chose: "choose",
}
# Each grade is for costs below so much of the chance to win.
_GRADES: dict[Grade, float] = {"good": 0.005, "inaccuracy": 0.02, "mistake": 0.05}
_TURNS_PER_WIN = 10  # in an even race of two, a turn is worth about a tenth of the game


class Taken(NamedTuple):
    """An action of a game."""

    number: int  # among the actions
    place: int  # of its event in the history
    event: Event
    busted: bool

    @property
    def is_decision(self) -> bool:
        state = self.event.before
        others = len(state.legal_moves()) + len(state.choices())
        return type(self.event) in _OPTIONS and state.can_roll + state.can_stop + others > 1


def review(
    game: Game,
    *,
    model: Model | None = None,
    deep: bool | None = None,
    threads: SupportsIndex | None = None,
    progress: Progress | None = None,
) -> Review:
    """Each decision of a game so far, in order. An action that was forced is no decision, and
    neither is a forfeit or a resignation.

    >>> game = Game()
    >>> _ = game.roll((3, 4, 3, 4)), game.advance((7, 7)), game.stop()
    >>> last = analysis.review(game)[-1]
    >>> last.chosen.action, last.best.action, last.cost > 0.01
    ('stop', 'roll', True)

    :param threads: by default every core for the deep search of a game that no variant changes,
        and otherwise one. The result is the same.
    :param progress: called as ``progress(done, total)`` on this thread, with counts of positions.
    """
    reviewer = Reviewer(game, model, deep, Workers(threads, None, progress))
    actions = [action for action in reviewer.actions if action.is_decision]
    reviewer.weigh(action.event.before for action in actions)
    return Review(map(reviewer.decision, actions), reviewer.coach.goal)


class Reviewer:
    """A game's actions, and the options in those of its positions that have been weighed."""

    def __init__(self, game: Game, model: Model | None, deep: object, workers: Workers) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"game must be a Game, not {show(game)}")
        self._start, self._model, self._workers = game.state_at(0), model, workers
        self.coach, self._deep = coach_for(self._start, model), checked_depth(deep)
        self.actions = _actions_in(game.history)
        self.options: dict[State, list[Weighed]] = {}

    def weigh(self, states: Iterable[State]) -> None:
        """The positions of a turn share their work, so one thread takes them all."""
        wanted = dict.fromkeys(states)
        turns = [list(turn) for _, turn in groupby(wanted, lambda at: (at.mover, at.banked))]

        def work(batch: range) -> dict[State, list[Weighed]]:
            coach, options = coach_for(self._start, self._model), dict[State, list[Weighed]]()
            for number in batch:
                for state in turns[number]:
                    check_wanted()
                    options[state] = list(coach.weigh(state, self._deep))
            return options

        def take(_: range, options: dict[State, list[Weighed]]) -> None:
            self.options |= options
            self._workers.progress(len(self.options), len(wanted))

        compiled = self._deep is not False and not needs_hooks(self._start.rules)
        self._workers.run(work, len(turns), take, compiled=compiled)

    def played(self, event: Event) -> Weighed:
        action = _OPTIONS[type(event)], getattr(event, "move", getattr(event, "choice", None))
        return next(option for option in self.options[event.before] if option[:2] == action)

    def decision(self, action: Taken) -> Decision:
        state, player = action.event.before, action.event.player
        chosen = option_of(self.played(action.event), player)
        best = option_of(self.options[state][0], player)
        cost = cost_of(chosen.value, best.value, self.coach.goal)
        return Decision(action.number, state, player, chosen, best, cost, self._grade(cost))

    def _grade(self, cost: float) -> Grade:
        if cost == 0:
            return "best"
        # A network's output of 1 is `scale` points, or in an even game a quarter of a win.
        scale = self.coach.networks.architecture.scale
        unit = {"win": 1, "turns": _TURNS_PER_WIN, "score": 4 * scale}[self.coach.goal]
        return next((grade for grade, most in _GRADES.items() if cost < most * unit), "blunder")


def _actions_in(history: Sequence[Event]) -> list[Taken]:
    actions: list[Taken] = []
    for place, event in enumerate(history):
        if type(event) in (*_OPTIONS, Forfeited, Resigned):
            actions.append(Taken(len(actions), place, event, False))
        elif isinstance(event, Busted) and actions:
            actions[-1] = actions[-1]._replace(busted=True)
    return actions
