"""How a game was won: each player's luck and mistakes, and the turns that mattered."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from math import fsum
from typing import Any, Self

from .._base._tables import MEASURES, figure, html_table, text_table
from .._core._core import State, turn_has_ended
from .._expert.model import Model
from .._game import Game
from ..events import Event, Forfeited, Resigned, Rolled
from ._charts import line_chart
from ._positions import Analyst
from ._results import Decision, Measured, Review
from ._review import ACTIONS, checked_game, decision_of, played

_TURNING_POINTS = 3
_BAD_GRADES = {"inaccuracy": "Inaccuracies", "mistake": "Mistakes", "blunder": "Blunders"}

Values = tuple[float, ...]


@dataclass(frozen=True)
class PlayerReport:
    """One player's game, in the units of the goal.

    Where that is turns, ``start`` and ``result`` are for the whole game, and less is better: so
    good luck is negative.

    :ivar player: the seat.
    :ivar start: the value of the first position.
    :ivar result: how the game ended, or the value of its last position if it has not.
    :ivar cost: the sum of the costs of the player's decisions.
    :ivar luck: what the dice did: ``result - start``, less the effect on this player's value of
        everyone's decisions, forfeits and resignations.
    :ivar decisions: the player's part of the :func:`review`.
    """

    player: int
    start: float
    result: float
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
                    *(figure(value, self.goal) for value in (each.start, each.result)),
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


def report(game: Game, *, model: Model | None = None, deep: bool = False) -> Report:
    """Each player's luck and graded decisions in a game so far, and its turning points.

    >>> game = Game()
    >>> _ = game.roll((1, 1, 1, 1)), game.advance((2, 2)), game.stop()
    >>> first, second = analysis.report(game)
    >>> first.luck > 0 > second.luck, first.cost > 0 == second.cost
    (True, True)
    """
    walk = _Walk(Analyst(checked_game(game).state.rules, model, deep), game.state_at(0))
    for index, event in enumerate(game.history):
        if type(event) in (*ACTIONS, Forfeited, Resigned):
            walk.take(index, event)
    walk.close_turn(False)
    goal, players = walk.analyst.goal, []
    for player, (start, result) in enumerate(zip(walk.values[0], walk.values[-1], strict=True)):
        own = Review((each for each in walk.decisions if each.player == player), goal)
        luck = result - start - fsum(effect[player] for effect in walk.effects)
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
    """Goes through a game's actions, and values each position once."""

    def __init__(self, analyst: Analyst, start: State) -> None:
        self.analyst, self._state, self._options = analyst, start, analyst.weigh(start)
        self._ended = 0
        self._open_turn: tuple[int, int] | None = None  # its last event so far, and its player
        self.decisions: list[Decision] = []
        self.effects: list[Values] = []  # of all that was not luck
        self.turns: list[tuple[int, int, bool]] = []
        self.values = [self._now()]

    def take(self, index: int, event: Event) -> None:
        options, before = self._options, self._now()
        self._state, self._options = event.state, self.analyst.weigh(event.state)
        left_in_turn = isinstance(event, Resigned) and event.player == event.before.player
        passed = left_in_turn or isinstance(event, Rolled | Forfeited)
        ended = turn_has_ended(event.before, event.state, passed)
        self._ended += ended
        self._open_turn = index, event.before.player
        if type(event) not in ACTIONS:
            self.effects.append(_difference(self._now(), before))
        elif len(options) > 1:
            self.decisions.append(decision_of(self.analyst, index, event, options))
            self.effects.append(_difference(played(event, options)[2], options[0][2]))
        if ended:
            self.close_turn(isinstance(event, Rolled) and not event.moves)

    def close_turn(self, busted: bool) -> None:
        if self._open_turn is not None:
            self.turns.append((*self._open_turn, busted))
            self.values.append(self._now())
            self._open_turn = None

    def _now(self) -> Values:
        values = self._options[0][2] if self._options else self.analyst.values(self._state)
        return (values[0] + self._ended,) if self.analyst.goal == "turns" else values


def _difference(values: Values, others: Values) -> Values:
    return tuple(value - other for value, other in zip(values, others, strict=True))
