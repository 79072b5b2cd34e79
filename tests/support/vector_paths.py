"""Running the same code on each vector path that this machine has."""

from contextlib import contextmanager

from cantstop._core._core import PATHS, use_path, vector_path


@contextmanager
def on_path(name):
    before = vector_path()
    use_path(name)
    try:
        yield
    finally:
        use_path(before)


def on_every_path(work):
    """What ``work()`` returns, by path. The portable one is always among them."""
    results = {}
    for name in PATHS:
        with on_path(name):
            results[name] = work()
    return results
