"""Cutting a match into batches of games, and handing them to workers."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from math import ceil
from queue import Empty, SimpleQueue
from time import perf_counter

from .. import __version__
from .._base._options import MAX_IN_FLIGHT
from . import _lanes, _stepwise, _vector
from ._distributions import Census
from ._match import Match
from ._remote import StopFile
from ._tally import Tally

# A batch is long enough to hide the cost of sending it, and short enough to report progress.
LOCAL_SECONDS = 0.05
REMOTE_SECONDS = 0.2
SECONDS_WORTH_A_THREAD = 0.001
GAMES_WORTH_A_VECTOR = 8

Batch = tuple[Tally, float]  # and the seconds that it took
Batches = Generator[Tally, None, None]


def play_batch(match: Match, first: int, count: int, version: str) -> Batch:
    if version != __version__:
        raise RuntimeError(f"a worker has cantstop {__version__}, but the caller has {version}")
    began = perf_counter()
    if match.gathers:
        census = Census()
        tally = _stepwise.play(match, first, count, census.add_game)
        tally = replace(tally, counts=census.counts())
    elif count >= GAMES_WORTH_A_VECTOR and _vector.covers(match):
        tally = _vector.play(match, first, count)
    else:
        tally = (_lanes if match.is_compiled else _stepwise).play(match, first, count)
    return tally, perf_counter() - began


def play_remotely(stop: StopFile, match: Match, first: int, count: int, version: str) -> Batch:
    with stop.watched(match):
        return play_batch(match, first, count, version)


class Schedule:
    """Deals out the games, in batches that grow until they take about `seconds`."""

    def __init__(self, match: Match, games: int, seconds: float) -> None:
        self.match = match
        self.left = games
        self.seconds_worked = 0.0
        self._seconds = seconds
        self._dealt = 0
        self._played = 0

    def seconds_left(self) -> float:
        return self.left * self.seconds_worked / self._played if self._played else float("inf")

    def deal(self, workers: int) -> tuple[Match, int, int, str]:
        """The arguments of the next `play_batch`."""
        # Toward the end batches shrink, so that the workers finish together.
        seconds = self._seconds
        if workers > 1:
            seconds = min(seconds, max(self.seconds_left() / (2 * workers), seconds / 50))
        affordable = int(seconds * self._played / max(self.seconds_worked, 1e-9))
        count = max(1, min(affordable, 16 * self._played, self.left))
        first = self._dealt
        self._dealt += count
        self.left -= count
        return self.match, first, count, __version__

    def take(self, batch: Batch) -> Tally:
        tally, seconds = batch
        self._played += tally.games
        self.seconds_worked += seconds
        return tally


def play_here(match: Match, games: int, threads: int) -> Batches:
    """Play in this process, starting threads only if there is enough for them to do."""
    schedule = Schedule(match, games, LOCAL_SECONDS)
    while schedule.left and (
        threads == 1
        or schedule.seconds_worked < SECONDS_WORTH_A_THREAD / 10
        or schedule.seconds_left() < SECONDS_WORTH_A_THREAD
    ):
        yield schedule.take(play_batch(*schedule.deal(1)))
    if schedule.left:
        with ThreadPoolExecutor(threads, thread_name_prefix="cantstop") as pool:
            yield from _farm_out(schedule, pool, play_batch, in_flight=2 * threads)


def play_on(executor: Executor, match: Match, games: int, threads: int | None) -> Batches:
    schedule, stop = Schedule(match, games, REMOTE_SECONDS), StopFile()
    try:
        yield from _farm_out(schedule, executor, partial(play_remotely, stop), in_flight=threads)
    except BaseException:
        stop.create()
        raise


def _farm_out(
    schedule: Schedule, executor: Executor, play: Callable[..., Batch], in_flight: int | None
) -> Iterator[Tally]:
    began = perf_counter()
    pending: set[Future[Batch]] = set()
    # Unlike concurrent.futures.wait, a callback also hears of a future that a shutdown cancels.
    done: SimpleQueue[Future[Batch]] = SimpleQueue()
    try:
        while schedule.left or pending:
            # An executor does not say how many workers it has, so stay ahead of those seen busy.
            busy = ceil(schedule.seconds_worked / max(perf_counter() - began, 1e-9))
            wanted = in_flight or min(4 + 4 * busy, MAX_IN_FLIGHT)
            while schedule.left and len(pending) < wanted:
                future = executor.submit(play, *schedule.deal(ceil(wanted / 2)))
                pending.add(future)
                future.add_done_callback(done.put)
            try:
                future = done.get(timeout=0.1)  # without a timeout, Windows would ignore Ctrl-C
            except Empty:
                continue
            pending.remove(future)
            yield schedule.take(future.result())
    except BrokenExecutor:
        raise  # it is failing the other futures itself, and would trip over cancelled ones
    except BaseException:
        schedule.match.abandon()
        for future in pending:
            future.cancel()
        raise
