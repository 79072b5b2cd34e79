"""Threads, executors, progress and interruption."""

import multiprocessing
import threading
import time
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from concurrent.futures.process import BrokenProcessPool

import pytest
from interrupting import last_words, needs_signals
from players import Cheat, Fatal, Moody, Timid

from cantstop import IllegalActionError, Rules, bots, simulate, variants

RANDOM = bots.Random()
MATCHES = [
    {"bots": [RANDOM, bots.Random(0.4)], "games": 10_001},
    {"bots": [RANDOM, bots.RuleOf28(), bots.GlennAloi()], "games": 3001},
    {"bots": [Moody(), RANDOM], "games": 201, "distributions": True},
    {"bots": [RANDOM] * 2, "games": 101, "rules": Rules(variants=[variants.BustPenalty()])},
]


def process_pool():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


def check_matches(**workers):
    for match in MATCHES:
        spread = simulate(**match, seed=7, per_game=True, **workers)
        alone = simulate(**match, seed=7, per_game=True, threads=1)
        assert (spread, spread.per_game) == (alone, alone.per_game)
        assert spread.replay(100).history == alone.replay(100).history


@pytest.mark.parametrize("threads", [None, 2, 7])
def test_threads_change_nothing(threads):
    check_matches(threads=threads)


def test_a_process_pool_changes_nothing():
    with process_pool() as pool:
        check_matches(executor=pool)
        with pytest.raises(IllegalActionError, match="the bot Cheat"):
            simulate([Cheat()], 100, executor=pool)
        with pytest.raises(Exception, match="(?i)pickle|local object"):
            simulate([type("Local", (Timid,), {})()], 100, executor=pool)
        assert pool.submit(abs, -1).result() == 1


def test_a_dead_process_is_an_error():
    with process_pool() as pool, pytest.raises(BrokenProcessPool):
        simulate([Fatal()], 500, seed=1, executor=pool)


def test_a_cancelled_batch_is_an_error():
    class Closing(Executor):
        def submit(self, *call):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(CancelledError):
        simulate([RANDOM], 100, executor=Closing())


def test_a_worker_with_another_version_is_an_error():
    class Outdated(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            return super().submit(function.func, "0.0", *function.args[1:], *arguments)

    with Outdated(1) as pool, pytest.raises(RuntimeError, match="the caller has 0.0"):
        simulate([RANDOM], 100, executor=pool)


@pytest.mark.slow
def test_a_large_executor_is_kept_busy():
    class Sleeper(Timid):
        def for_game(self, seed):
            workers.add(threading.get_ident())
            time.sleep(0.02)
            return self

    workers = set()
    with ThreadPoolExecutor(64) as pool:
        simulate([Sleeper()], 2000, executor=pool)
    assert len(workers) == 64


@pytest.mark.slow
def test_dask(tmp_path):
    distributed = pytest.importorskip("distributed")
    dask = pytest.importorskip("dask")
    life = tmp_path / "life"
    life.touch()
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        executor = client.get_executor()
        check_matches(executor=executor)
        with pytest.raises(TypeError, match="get_executor"):
            simulate([RANDOM], 1, executor=client)

        survived = simulate([Fatal(life)], 500, seed=1, executor=executor)
        assert not life.exists()
        assert survived == simulate([Moody()], 500, seed=1)
        with pytest.raises(distributed.KilledWorker):
            simulate([Fatal()], 500, seed=1, executor=executor, threads=1)
        client.wait_for_workers(2, timeout=60)  # Dask cannot close a worker that is still starting


@pytest.mark.parametrize("threads", [1, 2])
def test_progress(threads):
    calls = []
    simulate(
        [RANDOM] * 2,
        20_000,
        threads=threads,
        progress=lambda *counts: calls.append((*counts, threading.get_ident())),
    )
    done = [call[0] for call in calls]
    assert len(done) > 2
    assert done == sorted(set(done))
    assert done[-1] == 20_000
    assert {call[1:] for call in calls} == {(20_000, threading.get_ident())}


def test_an_error_in_progress_stops_the_threads():
    def progress(done, games):
        if threading.active_count() > before:
            raise ZeroDivisionError

    before = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        simulate([RANDOM] * 2, 10**15, threads=2, progress=progress)
    assert threading.active_count() == before


ENDLESS = """
import signal, time
from concurrent.futures import ThreadPoolExecutor
from cantstop import Rules, bots, simulate, variants

class Slow(bots.Random):
    def choose_move(self, state):
        time.sleep(0.01)
        return super().choose_move(state)

signal.signal(signal.SIGINT, signal.default_int_handler)
never, pool = bots.Random(stop=0), ThreadPoolExecutor(2)
hooked = Rules(variants=[variants.HeadStart()])
try:
    print(flush=True)
    simulate(games=10**15, max_turns=10**9, {})
except KeyboardInterrupt:
    pool.shutdown()
    print("interrupted")
"""


@pytest.mark.slow
@needs_signals
@pytest.mark.parametrize(
    "arguments",
    [
        "bots=[bots.Random()] * 2, threads=2",
        "bots=[never] * 2, threads=1",
        "bots=[never] * 2, executor=pool",
        "bots=[never] * 2, rules=hooked",
        "bots=[never] * 2, rules=hooked, executor=pool",
        "bots=[Slow(stop=0)], executor=pool",
    ],
)
def test_ctrl_c_stops_games_that_would_take_minutes(arguments):
    assert last_words(ENDLESS.format(arguments), within=10) == ["interrupted"]
