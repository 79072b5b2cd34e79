"""Long work, cut into batches for this thread, for several, or for an executor."""

import atexit
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from math import ceil, inf
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import perf_counter
from typing import Generic, SupportsIndex, TypeVar

from .. import __version__
from ._options import (
    MAX_IN_FLIGHT,
    Progress,
    check_executor,
    check_progress,
    checked_threads,
    cores,
    usable_threads,
)

_Result = TypeVar("_Result")

# A batch is long enough to hide the cost of sending it, and short enough to report progress.
LOCAL_SECONDS = 0.05
REMOTE_SECONDS = 0.2
SECONDS_WORTH_A_THREAD = 0.001
SECONDS_BETWEEN_LOOKS = 0.05


class AbandonedError(Exception):
    """Ends a batch whose caller has stopped waiting, and so never sees this."""


class Run:
    """What a batch knows of its caller."""

    __slots__ = ("abandoned",)

    def __init__(self) -> None:
        self.abandoned = False


_ALWAYS_WANTED = Run()
current_run = ContextVar("current_run", default=_ALWAYS_WANTED)


def check_wanted() -> None:
    """Raise in a batch that is no longer wanted. Call it often wherever one item takes long.

    From compiled code it also does what `_pause.pause` does, so Ctrl-C is heard.
    """
    if current_run.get().abandoned:
        raise AbandonedError


class Workers:
    """The arguments `threads`, `executor` and `progress`, checked."""

    def __init__(
        self,
        threads: SupportsIndex | None = None,
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.threads = checked_threads(threads)
        check_executor(executor)
        check_progress(progress)
        self.executor = executor
        self.progress: Progress = (lambda done, total: None) if progress is None else progress

    def run(
        self,
        work: Callable[[range], _Result],
        count: int,
        take: Callable[[range, _Result], object],
        *,
        compiled: bool,
    ) -> None:
        """Call `work` on batches that cover `range(count)`, and `take` with each and its result,
        in order and on this thread. The clock sizes the batches, so no sum may depend on them.

        `compiled` says that the work releases the GIL, so that by default every core helps.
        """
        if self.executor is None:
            threads = usable_threads(self.threads or (cores() if compiled else 1))
            _run_here(_Schedule(count, LOCAL_SECONDS, take), work, threads)
            return
        stop = _StopFile()
        remote = partial(_work_remotely, __version__, stop, work)
        try:
            _farm_out(_Schedule(count, REMOTE_SECONDS, take), self.executor, remote, self.threads)
        except BaseException:
            stop.create()
            raise


class _Schedule(Generic[_Result]):
    """Deals out batches that grow until they take about `seconds`, and puts them back in order."""

    def __init__(
        self, count: int, seconds: float, take: Callable[[range, _Result], object]
    ) -> None:
        self.left = count
        self.seconds_worked = 0.0
        self._seconds, self._take = seconds, take
        self._dealt = self._done = self._taken = 0
        self._early: dict[int, tuple[range, _Result]] = {}

    def seconds_left(self) -> float:
        return self.left * self.seconds_worked / self._done if self._done else inf

    def deal(self, workers: int) -> range:
        # Toward the end batches shrink, so that the workers finish together.
        seconds = self._seconds
        if workers > 1:
            seconds = min(seconds, max(self.seconds_left() / (2 * workers), seconds / 50))
        affordable = int(seconds * self._done / max(self.seconds_worked, 1e-9))
        count = max(1, min(affordable, 16 * self._done, self.left))
        self._dealt += count
        self.left -= count
        return range(self._dealt - count, self._dealt)

    def collect(self, batch: range, result: _Result, seconds: float) -> None:
        self._done += len(batch)
        self.seconds_worked += seconds
        self._early[batch.start] = batch, result
        while self._taken in self._early:
            batch, result = self._early.pop(self._taken)
            self._taken = batch.stop
            self._take(batch, result)


def _timed(run: Run, work: Callable[[range], _Result], batch: range) -> tuple[_Result, float]:
    token, began = current_run.set(run), perf_counter()
    try:
        check_wanted()
        return work(batch), perf_counter() - began
    finally:
        current_run.reset(token)


def _run_here(schedule: _Schedule[_Result], work: Callable[[range], _Result], threads: int) -> None:
    """Threads start only if there is enough for them to do."""
    while schedule.left and (
        threads == 1
        or schedule.seconds_worked < SECONDS_WORTH_A_THREAD / 10
        or schedule.seconds_left() < SECONDS_WORTH_A_THREAD
    ):
        batch = schedule.deal(1)
        schedule.collect(batch, *_timed(current_run.get(), work, batch))
    if schedule.left:
        run = Run()
        with ThreadPoolExecutor(threads, thread_name_prefix="cantstop") as pool:
            try:
                _farm_out(schedule, pool, partial(_timed, run, work), 2 * threads)
            finally:
                run.abandoned = True  # before the pool waits for its threads


def _farm_out(
    schedule: _Schedule[_Result],
    executor: Executor,
    work: Callable[[range], tuple[_Result, float]],
    in_flight: int | None,
) -> None:
    began = perf_counter()
    pending: dict[Future[tuple[_Result, float]], range] = {}
    # Unlike concurrent.futures.wait, a callback also hears of a future that a shutdown cancels.
    done: SimpleQueue[Future[tuple[_Result, float]]] = SimpleQueue()
    try:
        while schedule.left or pending:
            check_wanted()  # this work may be part of a batch itself
            # An executor does not say how many workers it has, so stay ahead of those seen busy.
            busy = ceil(schedule.seconds_worked / max(perf_counter() - began, 1e-9))
            wanted = in_flight or min(4 + 4 * busy, MAX_IN_FLIGHT)
            while schedule.left and len(pending) < wanted:
                batch = schedule.deal(ceil(wanted / 2))
                future = executor.submit(work, batch)
                pending[future] = batch
                future.add_done_callback(done.put)
            try:
                future = done.get(timeout=0.1)  # without a timeout, Windows would ignore Ctrl-C
            except Empty:
                continue
            schedule.collect(pending.pop(future), *future.result())
    except BrokenExecutor:
        raise  # it is failing the other futures itself, and would trip over cancelled ones
    except BaseException:
        for future in pending:
            future.cancel()
        raise


class _StopFile:
    """Tells workers in other processes to give up, for which an executor has no channel. One on
    another machine never sees the file, and finishes its batch.

    Its random name also keeps Dask, which knows a task by its arguments, from taking a batch for
    the cancelled one of an earlier run.
    """

    def __init__(self) -> None:
        folder = os.curdir
        with suppress(OSError):
            folder = tempfile.gettempdir()
        # Text, which a worker on any system can unpickle.
        self.path = str(Path(folder, f"cantstop-stop-{os.urandom(16).hex()}"))
        self.run = Run()  # workers in this process share it, and so need no file

    def create(self) -> None:
        self.run.abandoned = True
        with suppress(OSError):  # the error that stopped the run matters more
            Path(self.path).touch(exist_ok=False)
            atexit.register(self._remove)  # which comes after process pools have ended

    def _remove(self) -> None:
        with suppress(OSError):
            Path(self.path).unlink()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Abandon the run if the file appears meanwhile."""
        finished = Event()

        def watch() -> None:
            while not os.path.exists(self.path):  # noqa: PTH110 (Path.exists may raise)
                if finished.wait(SECONDS_BETWEEN_LOOKS):
                    return
            self.run.abandoned = True

        if usable_threads(2) > 1:
            Thread(target=watch, name="cantstop-watch", daemon=True).start()
        try:
            yield
        finally:
            finished.set()


def _work_remotely(
    version: str, stop: _StopFile, work: Callable[[range], _Result], batch: range
) -> tuple[_Result, float]:
    if version != __version__:
        raise RuntimeError(f"a worker has cantstop {__version__}, but the caller has {version}")
    with stop.watched():
        return _timed(stop.run, work, batch)
