"""The solution of rules that no table describes: it lists the positions that play can reach."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, Self
from weakref import WeakSet

from .._base._errors import CantStopError, IllegalActionError
from .._core._core import Rules, State
from .._core._phase import Phase
from .._core._types import Move
from .._exact._exact import Graph
from .._formats._behaviour import behaviour_of
from ._solver import VERSION, Solution

_DECISIONS_KEPT = 50_000
_living: "WeakSet[ExploredSolution]" = WeakSet()


def _after_fork() -> None:
    """A thread that was asking a solution is not in the child, and would never let go of it."""
    for solution in _living:
        if solution._lock.acquire(blocking=False):
            solution._lock.release()
        else:
            solution._graph.abandon()
            solution._lock, solution._busy = RLock(), False


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class ExploredSolution(Solution):
    """A State that play cannot reach is solved when it is first asked about."""

    _graph: Graph
    _limits: tuple[int, int]
    _behaviour: object = None
    _lock: RLock
    _busy: bool
    _rankings: dict[State, list[tuple[str, Any]]]

    def __new__(cls, rules: Rules, goal: str | None, positions: int, memory: int) -> Self:
        self = super().__new__(cls, rules, goal)
        self._graph = Graph(
            rules, goal or ("turns" if rules.players == 1 else None), positions, memory
        )
        self._limits = positions, memory
        self._lock, self._busy, self._rankings = RLock(), False, {}
        _living.add(self)
        return self

    def value(self, state: State) -> float:
        self._check(state)
        with self._borrowed() as graph:
            value = graph.values_of(state)[state.player]
        return min(max(value, 0.0), 1.0) if graph.goal in ("win", None) else value

    def choose_move(self, state: State) -> Move:
        for action, move in self._ranking(state):
            if action == "advance":
                return tuple(move)
        if state.is_over:
            raise IllegalActionError("cannot choose a move: the game is over", "game_over")
        first = "choose" if state.phase in (Phase.CHOOSE, Phase.CHANCE) else "roll"
        raise IllegalActionError(f"cannot choose a move: {first} first", "wrong_phase")

    def should_stop(self, state: State) -> bool:
        actions = (action for action, _ in self._ranking(state) if action != "choose")
        return next(actions, None) == "stop"

    def make_choice(self, state: State) -> str | None:
        ranking = self._ranking(state)
        return ranking[0][1] if ranking and ranking[0][0] == "choose" else None

    def __reduce__(self) -> tuple[Any, ...]:
        from . import _restore

        with self._borrowed() as graph:
            *index, values = graph.dump()
        self._behaviour = self._behaviour or behaviour_of(self.rules)
        explored = self._limits, *index, self._behaviour
        return _restore, (VERSION, self.rules, sys.byteorder, values, self.goal, *explored)

    def _explore(self, report: Callable[[int, int], object]) -> int:
        """Solve the whole game, and return how many positions it has."""
        with self._borrowed() as graph:
            graph.values_of(State(self.rules), report)
            return len(graph)

    def _ranking(self, state: State) -> list[tuple[str, Any]]:
        self._check(state)
        ranking = self._rankings.get(state)
        if ranking is None:
            with self._borrowed() as graph:
                ranking = [(action, detail) for action, detail, _ in graph.options(state)]
            if len(self._rankings) >= _DECISIONS_KEPT:
                self._rankings.clear()
            self._rankings[state] = ranking
        return ranking

    @contextmanager
    def _borrowed(self) -> Iterator[Graph]:
        with self._lock:
            if self._busy:
                raise CantStopError("a hook cannot ask the solution that is following it")
            try:
                self._busy = True
                yield self._graph
            finally:
                self._busy = False
