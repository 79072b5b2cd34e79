"""Exact solutions of small boards, for one player and for two."""

import sys
from array import array
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Barrier, BrokenBarrierError
from typing import SupportsIndex

from .._core._arguments import bounded
from .._core._errors import CantStopError, FormatError, show
from .._core._rules import Rules
from .._simulation._batches import cores
from ._solution import Solution
from ._sweep import memory_needed, solve_share
from ._table import ValueTable, check_solvable, count_positions

__all__ = ["Solution", "solve"]

_SECONDS_PER_REPORT = 0.1
_MOST_THREADS = 256
_USEFUL_THREADS = 16  # a level has few shares with two players


def solve(
    rules: Rules,
    *,
    progress: Callable[[int, int], object] | None = None,
    threads: SupportsIndex | None = None,
    memory_limit: SupportsIndex = 2**30,
) -> Solution:
    """Work out perfect play: the fewest expected turns alone, the best chance to win for two.

    A value is off by at most 1e-10 for each turn that the game can be expected to last.
    Other threads run meanwhile, and Ctrl-C stops the work.

    :param progress: called as ``progress(done, total)`` on the caller's thread, with counts of
        positions: at the start, ten times a second, and at the end. If it raises, the work stops.
    :param threads: the most threads to use; by default one for each core, up to 16. The result
        does not depend on it.
    :param memory_limit: the most bytes to use.
    :raises CantStopError: at once, for more than two players, for variants with hooks, and for
        a board that needs more than ``memory_limit``.

    >>> rules = Rules(2, heights=(3, 5, 3), columns_to_win=2)
    >>> perfect = solver.solve(rules)
    >>> state = State(rules).roll((1, 1, 2, 2))
    >>> perfect.choose_move(state)
    (3, 3)
    """
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, not {show(rules)}")
    if progress is None:
        progress = _keep_quiet
    if not callable(progress):
        raise TypeError(f"progress must be callable or None, not {show(progress)}")
    limit = bounded(memory_limit, "memory_limit", 1, sys.maxsize)
    if threads is None:
        threads = min(cores(), _USEFUL_THREADS)
    count = bounded(threads, "threads", 1, _MOST_THREADS)
    check_solvable(rules)
    while count > 1 and memory_needed(rules, count) > limit:
        count -= 1
    if (needed := memory_needed(rules, count)) > limit:
        raise CantStopError(
            f"cannot solve these rules: their {count_positions(rules):.3g} positions need "
            f"{_size(needed)}, and memory_limit is {_size(limit)}; use fewer or shorter columns, "
            "or raise the limit"
        )
    return Solution(_fill(ValueTable(rules), count, progress))


def _keep_quiet(done: int, total: int) -> None:
    pass


def _fill(table: ValueTable, threads: int, progress: Callable[[int, int], object]) -> ValueTable:
    """Other threads do the work, which leaves this one free to report and to be interrupted."""
    total = count_positions(table.rules)
    done = [0] * threads
    barrier = Barrier(threads)

    def work(share: int) -> None:
        def report(count: int) -> None:
            done[share] = count
            if barrier.broken:
                raise BrokenBarrierError

        solve_share(table, share, threads, report, barrier.wait)

    progress(0, total)
    with ThreadPoolExecutor(threads, "cantstop-solver") as pool:
        try:
            working = {pool.submit(work, share) for share in range(threads)}
            while working:
                ended, working = wait(working, _SECONDS_PER_REPORT, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
                progress(sum(done), total)
        finally:
            barrier.abort()
    return table


def _size(count: int) -> str:
    for unit, name in (2**30, "GiB"), (2**20, "MiB"):
        if count >= unit:
            return f"{count / unit:.4g} {name}"
    return f"{count:,} bytes"


def _restore(version: int, rules: Rules, byteorder: str, worths: bytes) -> Solution:
    """Pickles name this function. Version 1 holds the table in the order of ``_table.pxd``."""
    if version != 1:
        raise FormatError(f"cannot read a solution of version {show(version)}; upgrade cantstop")
    if byteorder != sys.byteorder:
        doubles = array("d", worths)
        doubles.byteswap()
        worths = doubles.tobytes()
    return Solution(ValueTable.from_bytes(rules, worths))
