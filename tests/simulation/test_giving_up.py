"""Workers in other processes give up their games when the caller does."""

import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from players import Idle

from cantstop import Rules, bots, simulate
from cantstop._base import _workers

NEVER = bots.Random(stop=0)
ENDLESS = {"bots": [NEVER], "games": 100, "max_turns": 10**9}  # minutes for each game


@pytest.fixture
def ctrl_c(monkeypatch, tmp_path):
    """Interrupts `simulate` once it has waited for a batch in vain."""

    class Interrupted(_workers.SimpleQueue):
        def get(self, timeout):
            try:
                return super().get(timeout=timeout)
            except _workers.Empty:
                raise KeyboardInterrupt from None

    monkeypatch.setattr(_workers, "SimpleQueue", Interrupted)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return monkeypatch


def test_a_process_pool_is_free_again_after_ctrl_c(ctrl_c):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        worker = pool.submit(os.getpid).result()
        try:
            for rules in None, Rules(1, variants=[Idle()]):
                with pytest.raises(KeyboardInterrupt):
                    simulate(**ENDLESS, rules=rules, executor=pool)
                assert pool.submit(os.getpid).result(timeout=20) == worker
        except BaseException:
            os.kill(worker, 9)
            raise


def test_a_run_that_ends_leaves_no_file(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ThreadPoolExecutor(1) as pool:
        simulate([bots.Random()], 100, executor=pool)
    assert not list(tmp_path.iterdir())


def test_the_callers_error_survives_a_folder_that_cannot_be_written(ctrl_c, tmp_path):
    ctrl_c.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        simulate(**ENDLESS, executor=pool)


@pytest.mark.slow
def test_the_same_call_runs_on_dask_straight_after_an_interrupted_one(tmp_path):
    distributed = pytest.importorskip("distributed")
    call = {"bots": [bots.Random()] * 2, "games": 20_000, "seed": 1}

    def interrupt(done, games):
        raise KeyboardInterrupt

    with distributed.Client(
        processes=False,
        protocol="tcp://",
        n_workers=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as client:
        for _ in range(3):
            with pytest.raises(KeyboardInterrupt):
                simulate(**call, executor=client.get_executor(), progress=interrupt)
            assert simulate(**call, executor=client.get_executor()) == simulate(**call)
