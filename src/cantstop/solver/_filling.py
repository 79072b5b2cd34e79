"""Filling a table on one thread or on several, with reports of progress."""

from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Barrier, BrokenBarrierError
from time import monotonic

from .._base._options import Progress
from ._solver import ValueTable, count_positions, solve_share

_SECONDS_PER_REPORT = 0.1


def throttled(progress: Progress) -> Progress:
    due = monotonic() + _SECONDS_PER_REPORT

    def report(done: int, total: int) -> None:
        nonlocal due
        if monotonic() >= due:
            progress(done, total)
            due = monotonic() + _SECONDS_PER_REPORT

    return report


def fill(table: ValueTable, threads: int, progress: Progress) -> ValueTable:
    """With several threads, the caller's is left free to report and to be interrupted."""
    total = count_positions(table.rules)
    progress(0, total)
    if threads == 1:
        tell = throttled(progress)
        solve_share(table, 0, 1, lambda count: tell(count, total), lambda: None)
        progress(total, total)
        return table
    done = [0] * threads
    barrier = Barrier(threads)

    def work(share: int) -> None:
        def report(count: int) -> None:
            done[share] = count
            if barrier.broken:
                raise BrokenBarrierError

        solve_share(table, share, threads, report, barrier.wait)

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
