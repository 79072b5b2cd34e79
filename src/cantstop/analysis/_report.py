"""How a game was won: each player's luck and mistakes, and the turns that mattered."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from math import fsum
from typing import Any, Self, SupportsIndex

from .._base._options import Progress
from .._base._tables import MEASURES, figure, html_table, text_table
from .._base._workers import Workers
from .._core._core import State, turn_has_ended
from .._expert.model import Model
from .._game import Game, draws_of
from ..events import Forfeited, Resigned, Rolled
from ._charts import line_chart
from ._results import Measured, Review, Values
from ._review import Reviewer, Taken

_TURNING_POINTS = 3
_BAD_GRADES = {"inaccuracy": "Inaccuracies", "mistake": "Mistakes", "blunder": "Blunders"}


@dataclass(frozen=True)
class PlayerReport:
    """One player's game, in the units of the goal.

    Where that is turns, ``start`` and ``result`` are for the whole game, and less is better: so
    good luck is negative.

    :ivar player: the seat.
    :ivar start: the value of the first position.
    :ivar result: how the game ended, or the value of its last position if it has not. Solitaire
        that was resigned has no number of turns, and so ``None``.
    :ivar cost: the sum of the costs of the player's decisions.
    :ivar luck: the sum of what each roll and draw, anyone's, did to this player's value.
    :ivar decisions: the player's part of the :func:`review`.
    """

    player: int
    start: float
    result: float | None
    cost: float
    luck: float
    decisions: Review = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON."""
        return {**vars(self), "decisions": [decision.to_dict() for decision in self.decisions]}


@dataclass(frozen=True)
class TurningPoint:
    """A turn that changed the outlook.

    :ivar turn: its number in the game, from 1. It leads to ``Report.values[turn]``.
    :ivar index: where the event of its last action stands in ``game.history``.
    :ivar player: whose turn it was.
    :ivar before: that player's value as it began.
    :ivar after: the same when it was over.
    :ivar busted: whether it ended in a bust.
    """

    turn: int
    index: int
    player: int
    before: float
    after: float
    busted: bool

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON."""
        return dict(vars(self))


class Report(Measured[PlayerReport]):
    """A tuple with a :class:`PlayerReport` for each seat. It prints as a table, and a notebook
    shows a chart too.

    :ivar goal: the unit of the values: ``"win"``, ``"turns"`` or ``"score"``.
    :ivar values: everyone's values at the start and after each turn, the one under way included.
    :ivar turning_points: the three turns that changed their player's value most, in order.
    """

    values: tuple[Values, ...]
    turning_points: tuple[TurningPoint, ...]

    def __new__(
        cls,
        items: Iterable[PlayerReport] = (),
        goal: str = "win",
        values: Iterable[Values] = (),
        turning_points: Iterable[TurningPoint] = (),
    ) -> Self:
        self = super().__new__(cls, items, goal)
        self.values, self.turning_points = tuple(values), tuple(turning_points)
        return self

    def to_dict(self) -> dict[str, Any]:
        """The attributes and the ``players``, ready for JSON."""
        return {
            "goal": self.goal,
            "players": [player.to_dict() for player in self],
            "values": [list(values) for values in self.values],
            "turning_points": [point.to_dict() for point in self.turning_points],
        }

    def to_svg(self) -> str:
        """A chart of :attr:`values`, with a ring at each turning point."""
        lines = {
            f"Player {each.player}": [values[each.player] for values in self.values]
            for each in self
        }
        measure = "Turns in all" if self.goal == "turns" else MEASURES[self.goal]
        marked = [point.turn for point in self.turning_points]
        return line_chart(measure, f"{measure}, by turn", lines, self.goal == "win", marked)

    def __str__(self) -> str:
        return "\n\n".join(map(text_table, self._tables()))

    def _repr_html_(self) -> str:
        return "".join([*map(html_table, self._tables()), self.to_svg()])

    def _tables(self) -> list[list[list[str]]]:
        players = [["Player", "Start", "Result", "Luck", "Cost", *_BAD_GRADES.values()]]
        for each in self:
            grades = [decision.grade for decision in each.decisions]
            players.append(
                [
                    str(each.player),
                    figure(each.start, self.goal),
                    "none" if each.result is None else figure(each.result, self.goal),
                    figure(each.luck, self.goal, "+"),
                    figure(each.cost, self.goal),
                    *(str(sum(grade == bad for grade in grades)) for bad in _BAD_GRADES),
                ]
            )
        points = [["Turning point", "Player", "Before", "After"]]
        points += [
            [
                f"Turn {each.turn}{', a bust' * each.busted}",
                str(each.player),
                *(figure(value, self.goal) for value in (each.before, each.after)),
            ]
            for each in self.turning_points
        ]
        return [players, points] if self.turning_points else [players]


def report(
    game: Game,
    *,
    model: Model | None = None,
    deep: bool | None = None,
    threads: SupportsIndex | None = None,
    progress: Progress | None = None,
) -> Report:
    """Each player's luck and graded decisions in a game so far, and its turning points.

    The arguments are those of :func:`review`.

    >>> game = Game()
    >>> _ = game.roll((1, 1, 1, 1)), game.advance((2, 2)), game.stop()
    >>> first, second = analysis.report(game)
    >>> first.luck > 0 > second.luck, first.cost > 0 == second.cost
    (True, True)
    """
    reviewer = Reviewer(game, model, deep, Workers(threads, None, progress))
    walk, goal, players = _Walk(game, reviewer), reviewer.coach.goal, []
    decisions = [reviewer.decision(action) for action in reviewer.actions if action.is_decision]
    for player, start in enumerate(walk.values[0]):
        own = Review((each for each in decisions if each.player == player), goal)
        result = walk.value(game.state)[player] if walk.has_value(game.state) else None
        luck = fsum(after[player] - before[player] for before, after in walk.chances)
        players.append(PlayerReport(player, start, result, sum(d.cost for d in own), luck, own))
    points = [
        TurningPoint(turn, index, player, before[player], after[player], busted)
        for turn, ((index, player, busted), (before, after)) in enumerate(
            zip(walk.turns, pairwise(walk.values), strict=True), 1
        )
    ]
    points.sort(key=lambda point: -abs(point.after - point.before))
    largest = sorted(points[:_TURNING_POINTS], key=lambda point: point.turn)
    return Report(players, goal, walk.values, largest)


class _Walk:
    """Goes through a game's actions and draws. Under the goal "turns" its values count them all."""

    def __init__(self, game: Game, reviewer: Reviewer) -> None:
        self._reviewer, self._ended = reviewer, 0
        opening = _led_to(game, None, game.state_at(0))
        steps = [(each, _led_to(game, each.number, each.event.state)) for each in reviewer.actions]
        paths = [opening, *(path for _, path in steps)]
        reviewer.weigh(state for path in paths for state in (path[0], path[-1]))
        self.chances: list[tuple[Values, Values]] = []  # before and after each run of luck
        self.turns: list[tuple[int, int, bool]] = []  # the last event, the mover, and a bust
        self.values = [self.value(opening[0])]
        self._draw(opening, self.values[0])
        for action, path in steps:
            self._take(action, path, action is steps[-1][0])

    def has_value(self, state: State) -> bool:
        return self._reviewer.coach.goal != "turns" or not state.is_over or bool(state.winners)

    def _take(self, action: Taken, path: list[State], is_last: bool) -> None:
        event, ended = action.event, self._ended
        if not self.has_value(path[-1]):
            if self.value(event.before) != self.values[-1]:  # the turn under way
                self.turns.append((action.place, event.before.mover, False))
                self.values.append(self.value(event.before))
            return
        rolls = isinstance(event, Rolled)
        expected = self._counted(self._reviewer.played(event)[2]) if rolls else None
        left_in_turn = isinstance(event, Resigned) and event.player == event.before.mover
        passed = rolls or left_in_turn or isinstance(event, Forfeited)
        self._ended += turn_has_ended(event.before, path[0], passed)
        self._draw(path, expected or self.value(path[0]))
        if self._ended > ended or is_last:
            busted = action.busted and self._ended > ended
            self.turns.append((action.place, event.before.mover, busted))
            self.values.append(self.value(path[-1]))

    def _draw(self, path: list[State], expected: Values) -> None:
        self._ended += sum(turn_has_ended(*pair, False) for pair in pairwise(path))
        self.chances.append((expected, self.value(path[-1])))

    def value(self, state: State) -> Values:
        options = self._reviewer.options[state]
        return self._counted(options[0][2] if options else self._reviewer.coach.values(state))

    def _counted(self, values: Values) -> Values:
        return (values[0] + self._ended,) if self._reviewer.coach.goal == "turns" else values


def _led_to(game: Game, index: int | None, last: State) -> list[State]:
    """The State that an action or the opening made, and the one after each of its draws."""
    return [*(state for state, _ in draws_of(game, index)), last]
