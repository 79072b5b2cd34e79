"""Telling workers in other processes to give up the batches that they have taken.

An executor has no channel for that, so the caller creates a file. A worker on another machine
never sees it, and plays its batch to the end.
"""

import atexit
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

from .._base._options import usable_threads
from ._match import Match

SECONDS_BETWEEN_LOOKS = 0.05


class StopFile:
    """One for each run. Its random name also keeps Dask, which knows a task by its arguments,
    from taking a batch for the cancelled one of an earlier run."""

    def __init__(self) -> None:
        folder = os.curdir
        with suppress(OSError):
            folder = tempfile.gettempdir()
        # Text, which a worker on any system can unpickle.
        self.path = str(Path(folder, f"cantstop-stop-{os.urandom(16).hex()}"))

    def create(self) -> None:
        with suppress(OSError):  # the error that stopped the run matters more
            Path(self.path).touch(exist_ok=False)
            atexit.register(self._remove)  # which comes after process pools have ended

    def _remove(self) -> None:
        with suppress(OSError):
            Path(self.path).unlink()

    @contextmanager
    def watched(self, match: Match) -> Iterator[None]:
        """Abandon the match if the file appears meanwhile."""
        finished = Event()

        def watch() -> None:
            while not os.path.exists(self.path):  # noqa: PTH110 (Path.exists may raise)
                if finished.wait(SECONDS_BETWEEN_LOOKS):
                    return
            match.abandon()

        if usable_threads(2) > 1:
            Thread(target=watch, name="cantstop-watch", daemon=True).start()
        try:
            yield
        finally:
            finished.set()
