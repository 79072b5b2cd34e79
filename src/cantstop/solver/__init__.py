"""Exact solutions of small boards, for one player and for two."""

import sys
import time
from array import array
from collections.abc import Callable
from typing import SupportsIndex

from .._arguments import bounded
from .._errors import CantStopError, FormatError, show
from .._rules import Rules
from ._solution import Solution
from ._sweep import memory_needed, solve_table
from ._table import Table, check_solvable, count_positions

__all__ = ["Solution", "solve"]

_SECONDS_PER_REPORT = 0.1


def solve(
    rules: Rules,
    *,
    progress: Callable[[int, int], object] | None = None,
    memory_limit: SupportsIndex = 2**30,
) -> Solution:
    """Work out perfect play: the fewest expected turns alone, the best chance to win for two.

    A value is off by at most 1e-10 for each turn that the game can be expected to last.
    Other threads run meanwhile, and Ctrl-C stops the work.

    :param progress: called as ``progress(done, total)`` with counts of positions: at the start,
        about ten times a second, and at the end. An exception from it stops the work.
    :param memory_limit: the most bytes to use.
    :raises CantStopError: at once, for more than two players, for variants with hooks, and for
        a board that needs more than ``memory_limit``.

    >>> rules = Rules(2, heights=(3, 5, 3))
    >>> perfect = solver.solve(rules)
    >>> state = State(rules).roll((1, 1, 2, 2))
    >>> perfect.choose_move(state)
    (2, 4)
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, not {show(rules)}")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable or None, not {show(progress)}")
    limit = bounded(memory_limit, "memory_limit", 1, sys.maxsize)
    check_solvable(rules)
    total, needed = count_positions(rules), memory_needed(rules)
    if needed > limit:
        raise CantStopError(
            f"cannot solve these rules: their {total:.3g} positions need {_size(needed)}, and "
            f"memory_limit is {_size(limit)}; use fewer or shorter columns, or raise the limit"
        )
    if progress is None:
        return Solution(solve_table(rules, lambda done: None))

    def report(done: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            progress(done, total)
            due = time.monotonic() + _SECONDS_PER_REPORT

    due = time.monotonic()
    report(0)
    solution = Solution(solve_table(rules, report))
    progress(total, total)
    return solution


def _size(count: int) -> str:
    return f"{count / 2**30:.4g} GiB" if count >= 2**30 else f"{count:,} bytes"


def _restore(version: int, rules: Rules, byteorder: str, worths: bytes) -> Solution:
    """Pickles name this function. Version 1 holds the table in the order of ``_table.pxd``."""
    if version != 1:
        raise FormatError(f"cannot read a solution of version {show(version)}; upgrade cantstop")
    if byteorder != sys.byteorder:
        doubles = array("d", worths)
        doubles.byteswap()
        worths = doubles.tobytes()
    return Solution(Table.from_bytes(rules, worths))
