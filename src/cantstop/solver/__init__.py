"""Exact solutions of small boards, for one player and for two."""

import sys
from array import array
from collections.abc import Callable
from typing import Any, Literal, SupportsIndex

from .._base._arguments import bounded
from .._base._errors import CantStopError, check_version, show
from .._base._options import Progress, check_progress, cores, usable_threads
from .._core._core import Rules, State, check_is_rules, vector_path
from .._exact._exact import MOST_POSITIONS
from .._exact.counting import count_ahead
from .._formats._behaviour import check_behaviour
from .._formats.upgrade import upgrade_solution
from ._explored import ExploredSolution
from ._filling import fill, throttled
from ._solver import VERSION, Solution, ValueTable, count_positions, fits_table, memory_needed

__all__ = ["Solution", "solve"]

vector_path()  # refuses an impossible CANTSTOP_VECTOR_PATH

_MOST_THREADS = 256
_USEFUL_THREADS = 16  # a level has few shares with two players


def solve(
    rules: Rules,
    *,
    goal: Literal["win", "turns", "score"] | None = None,
    progress: Callable[[int, int], object] | None = None,
    threads: SupportsIndex | None = None,
    memory_limit: SupportsIndex = 2**30,
    position_limit: SupportsIndex = 5_000_000,
) -> Solution:
    """Work out perfect play for one or two players, under any variants.

    Other threads run meanwhile, and Ctrl-C stops the work.

    :param goal: what each player plays for: ``"win"``, the chance to be among the winners;
        ``"turns"``, the fewest in solitaire; or ``"score"``, the highest at the end. Without one,
        solitaire is played for turns, and two players count a draw as half a win.
    :param progress: called as ``progress(done, total)`` on the caller's thread, with counts of
        positions: at the start, ten times a second, and at the end. If it raises, the work stops.
    :param threads: the most threads to use; by default one for each core, up to 16. The result
        does not depend on it.
    :param memory_limit: the most bytes to use.
    :param position_limit: the most positions to explore, for :ref:`rules that no table describes
        <solver-methods>`.
    :raises CantStopError: past the :ref:`limits <limits-solver>`.

    >>> rules = Rules(2, heights=(3, 5, 3), columns_to_win=2)
    >>> perfect = solver.solve(rules)
    >>> state = State(rules).roll((1, 1, 2, 2))
    >>> perfect.choose_move(state)
    (3, 3)
    """
    check_is_rules(rules)
    if progress is None:
        progress = _keep_quiet
    check_progress(progress)
    limit = bounded(memory_limit, "memory_limit", 1, sys.maxsize)
    if threads is None:
        threads = min(cores(), _USEFUL_THREADS)
    count = bounded(threads, "threads", 1, _MOST_THREADS)
    positions = bounded(position_limit, "position_limit", 1, MOST_POSITIONS)
    _check_goal(rules, goal)
    if fits_table(rules, goal):
        return Solution(_tabulate(rules, usable_threads(count), limit, progress), goal)
    return _explore(ExploredSolution(rules, goal, positions, limit), positions, progress)


def _check_goal(rules: Rules, goal: object) -> None:
    if goal is not None and not isinstance(goal, str):
        raise TypeError(f"goal must be a str or None, not {show(goal)}")
    if goal not in (None, "win", "turns", "score"):
        raise CantStopError(f"goal must be 'win', 'turns' or 'score', not {show(goal)}")
    if rules.players > 2:
        raise CantStopError(
            f"cannot solve a game of {rules.players} players: perfect play is defined for 1 or 2"
        )
    if goal == "turns" and rules.players > 1:
        raise CantStopError("goal='turns' is for solitaire; two players have 'win' and 'score'")


def _explore(solution: ExploredSolution, limit: int, progress: Progress) -> Solution:
    rules = solution.rules
    total = count_ahead(State(rules), rules.markers, rules.columns_to_win - 1)
    if total > limit:
        raise CantStopError(
            f"cannot solve these rules: their board has {total:.3g} positions, and position_limit "
            f"is {limit:,}; use fewer or shorter columns, or raise the limit"
        )
    progress(0, total)
    report = throttled(progress)
    total = max(total, solution._explore(lambda done, found: report(done, max(total, found))))
    progress(total, total)
    return solution


def _tabulate(rules: Rules, count: int, limit: int, progress: Progress) -> ValueTable:
    while count > 1 and memory_needed(rules, count) > limit:
        count -= 1
    if (needed := memory_needed(rules, count)) > limit:
        raise CantStopError(
            f"cannot solve these rules: their {count_positions(rules):.3g} positions need "
            f"{_size(needed)}, and memory_limit is {_size(limit)}; use fewer or shorter columns, "
            "or raise the limit"
        )
    return fill(ValueTable(rules), count, progress)


def _keep_quiet(done: int, total: int) -> None:
    pass


def _size(count: int) -> str:
    for unit, name in (2**30, "GiB"), (2**20, "MiB"):
        if count >= unit:
            return f"{count / unit:.4g} {name}"
    return f"{count:,} bytes"


def _restore(version: int, *stored: Any) -> Solution:
    """Pickles name this function. They hold the rules, the byte order, the values and the goal.

    A table's values are in the order of ``_spots.pxi``. An explored solution adds its limits,
    the rest of what ``Graph.dump`` gives, and a record of how its rules behave.
    """
    check_version("the solution", version, VERSION)
    rules, byteorder, values, goal, *explored = upgrade_solution(version, stored)
    _check_goal(rules, goal)
    if byteorder != sys.byteorder:
        doubles = array("d", values)
        doubles.byteswap()
        values = doubles.tobytes()
    if not explored:
        return Solution(ValueTable.from_bytes(rules, values), goal)
    (positions, memory_limit), memory, origins, keys, behaviour = explored
    check_behaviour(rules, behaviour)
    solution = ExploredSolution(rules, goal, positions, min(memory_limit, sys.maxsize))
    solution._behaviour = behaviour
    solution._graph.load(memory, origins, keys, values)
    return solution
