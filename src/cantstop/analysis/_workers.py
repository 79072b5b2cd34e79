"""Running batches of games on this thread, on several, or on an executor."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import SupportsIndex, TypeVar

from .._base._options import (
    Progress,
    check_executor,
    check_progress,
    checked_threads,
    cores,
    usable_threads,
)
from .._core._core import State
from .._play._play import is_compiled

_Result = TypeVar("_Result")

MAX_GAMES = 10**7


class Workers:
    """The batches are of a fixed size and are taken in order, so no result depends on these."""

    def __init__(
        self, threads: SupportsIndex | None, executor: Executor | None, progress: Progress | None
    ) -> None:
        self.threads = checked_threads(threads)
        check_executor(executor)
        check_progress(progress)
        self._executor = executor
        self.progress: Progress = progress or (lambda done, total: None)

    def run(
        self,
        play: Callable[[range], _Result],
        start: State,
        games: int,
        size: int,
        report: Callable[[int], object],
    ) -> list[_Result]:
        """The result of each batch of games. `report` is told how many games are done.

        Under Python hooks, which are far slower, the batches are far smaller than `size`.
        """
        compiled = is_compiled(start)
        size = size if compiled else max(1, size // 16)
        batches = [range(first, min(first + size, games)) for first in range(0, games, size)]
        threads = usable_threads(self.threads or (cores() if compiled else 1))
        results: list[_Result] = []

        def take(result: _Result) -> None:
            results.append(result)
            report(batches[len(results) - 1].stop)

        if self._executor is not None:
            _farm_out(self._executor, play, batches, self.threads or max(64, 4 * cores()), take)
        elif min(threads, len(batches)) > 1:
            with ThreadPoolExecutor(threads, thread_name_prefix="cantstop") as pool:
                _farm_out(pool, play, batches, 2 * threads, take)
        else:
            for batch in batches:
                take(play(batch))
        return results


def _farm_out(
    executor: Executor,
    play: Callable[[range], _Result],
    batches: Iterable[range],
    in_flight: int,
    take: Callable[[_Result], None],
) -> None:
    pending: deque[Future[_Result]] = deque()

    def take_until(left: int) -> None:
        while len(pending) > left:
            wait([pending[0]], timeout=0.1)  # without a timeout, Windows would ignore Ctrl-C
            if pending[0].done():
                take(pending.popleft().result())

    try:
        for batch in batches:
            pending.append(executor.submit(play, batch))
            take_until(in_flight - 1)
        take_until(0)
    finally:
        for future in pending:
            future.cancel()
