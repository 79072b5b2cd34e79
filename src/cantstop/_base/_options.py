"""The arguments that all long work takes: a seed, threads, an executor and progress."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Executor

from ._arguments import MAX_SEED, bounded
from ._errors import show

MAX_IN_FLIGHT = 4096  # threads, or batches that an executor is given at once

Progress = Callable[[int, int], object]


def chosen_seed(seed: object) -> int:
    return int.from_bytes(os.urandom(8)) if seed is None else bounded(seed, "seed", 0, MAX_SEED)


def checked_threads(threads: object) -> int | None:
    return None if threads is None else bounded(threads, "threads", 1, MAX_IN_FLIGHT)


def check_executor(executor: object) -> None:
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {show(executor)}; "
            "a Dask client gives one with get_executor()"
        )


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function of (done, total), not {show(progress)}")


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def usable_threads(wanted: int) -> int:
    """WebAssembly cannot start a thread. No result depends on the count, so there it is one."""
    return 1 if sys.platform in ("emscripten", "wasi") else wanted
