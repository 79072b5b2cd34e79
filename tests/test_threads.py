"""Threads share States. Under a free-threaded Python these really run at once."""

import os
import random
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import cantstop
from cantstop import Rules, State, variants

THREADS = 6


def wander(state, seed):
    rng = random.Random(seed)
    seen = []
    while not state.is_over and len(seen) < 400:
        seen.append((state, hash(state), state.legal_moves(), state.markers))
        if state.dice:
            state = state.advance(rng.choice(state.legal_moves()))
        elif state.can_stop and rng.random() < 0.3:
            state = state.stop()
        else:
            state = state.roll(rng.choice(state.rules.rolls)[0])
    return seen


def together(work):
    barrier = Barrier(THREADS)

    def run(_):
        barrier.wait()
        return work()

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


@pytest.mark.parametrize("house", [(), (variants.BustPenalty(), variants.UseAllMarkers())])
def test_threads_share_states(house):
    start = State(Rules(players=3, variants=house))
    starts = [step[0] for step in wander(start, 0)[::40]]

    def work():
        return [wander(state, seed) for seed, state in enumerate(starts)]

    assert together(work) == [work()] * THREADS


def test_threads_fill_the_shared_tables_at_once():
    def work():
        return [wander(State(Rules(heights=[2] * count)), 1) for count in range(3, 24, 2)]

    assert together(work) == [work()] * THREADS


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free threading")
def test_no_extension_turns_the_gil_on():
    extensions = [
        ".".join([*path.parent.relative_to(root.parent).parts, path.name.split(".")[0]])
        for root in [Path(cantstop.__file__).parent]
        for path in root.rglob("*" + sysconfig.get_config_var("EXT_SUFFIX"))
    ]
    assert "cantstop._core._core" in extensions
    code = f"""if True:
        import sys, types, cantstop
        # An empty package in place of rl's own, which would need the frameworks.
        rl = sys.modules["cantstop.rl"] = types.ModuleType("cantstop.rl")
        rl.__path__ = [cantstop.__path__[0] + "/rl"]
        for name in {extensions}:
            __import__(name)
        print(sys._is_gil_enabled())
    """
    environment = {key: value for key, value in os.environ.items() if key != "PYTHON_GIL"}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=environment).strip() == b"False"
    )


@pytest.mark.skipif(not hasattr(os, "SCHED_BATCH"), reason="needs the scheduler of Linux")
def test_other_threads_run_beside_a_loop_that_holds_the_gil():
    code = """if True:
        import dataclasses, os, threading, time
        from cantstop import *

        @dataclasses.dataclass(frozen=True)
        class Idle(Variant):
            def moves(self, state, moves):
                return moves

        def wake_often():
            # As on a busy machine, this thread does not run the moment that it is woken.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            for _ in range(30):
                time.sleep(0.001)
            os._exit(0)

        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        threading.Thread(target=wake_often, daemon=True).start()
        simulate([bots.Random(stop=0)], 1, rules=Rules(1, variants=[Idle()]), max_turns=10**9)
        os._exit(1)
    """
    subprocess.run([sys.executable, "-c", code], check=True, timeout=20)
