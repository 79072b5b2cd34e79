"""Keeps a game in a file, and never writes over another."""

import hashlib
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from types import FrameType

from filelock import SoftFileLock

from .. import CantStopError, Game
from ._output import explain, tell

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Signalled(BaseException):
    """The process was asked to end."""

    def __init__(self, number: int) -> None:
        self.number = number


class Keeper:
    """A game, and the file that it belongs in, if it has one yet.

    `seen` is that file's `fingerprint`, taken before the game was read from it.
    """

    def __init__(self, game: Game, path: Path | None, seen: bytes | None) -> None:
        self.game, self.path = game, path
        self._seen = seen
        self._saved = game.to_json() if path else None

    def save_as(self, path: Path) -> None:
        if self.path and self.path.exists() and path.exists() and path.samefile(self.path):
            return self.save()
        with _locked(path.parent):
            if path.exists():
                raise CantStopError(f"{path} exists already: choose another name")
            self._write(path)

    def save(self) -> None:
        """Save to the game's file; to a new one if it has none, or if that has been changed."""
        if (path := self.path) is None:
            return self._save_in(Path())
        with _locked(path.resolve().parent):
            if fingerprint(path) in (self._seen, None):
                return self._write(path)
            self._write(unused_name(path.parent, path.stem, path.suffix))
        tell(f"cantstop: something else changed {path}, so this game goes on in {self.path}")

    def keep_up(self) -> None:
        if self.path and self._saved != self.game.to_json():
            self.save()

    def _save_in(self, folder: Path) -> None:
        with _locked(folder):
            self._write(unused_name(folder))

    def _write(self, path: Path) -> None:
        text = self.game.to_json()
        try:
            self.game.save(path)
        finally:  # Ctrl-C may come between the write and this note of it
            if (written := hashlib.sha256(text.encode()).digest()) == fingerprint(path):
                self.path, self._seen = path, written
        self.path, self._saved = path, text

    @contextmanager
    def guard(self, farewell: Callable[[Path], str]) -> Iterator[None]:
        """However the block ends, leave the game in a file, and say which."""
        try:
            with _handling(_ENDINGS, _leave):
                yield
        finally:
            with _handling([signal.SIGINT, *_ENDINGS], signal.SIG_IGN):
                self._put_away()
                if self.path:
                    tell(farewell(self.path))

    def _put_away(self) -> None:
        if not self.path and (self.game.state.is_over or not self.game.action_count):
            return
        try:
            if self._saved != self.game.to_json():
                self.save()
        except (OSError, CantStopError) as error:
            tell(f"cantstop: cannot save: {explain(error)}")
            self._save_elsewhere()

    def _save_elsewhere(self) -> None:
        with suppress(OSError):
            return self._save_in(Path())
        self._save_in(Path(tempfile.mkdtemp(prefix="cantstop-")))


def fingerprint(path: Path) -> bytes | None:
    """What tells whether a file has changed. A pipe has none, as it can be read only once."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.sha256(file.read(2**27)).digest()  # more than any saved game


def check_new(path: Path) -> None:
    """Refuse, before long work, a file that exists or could not be written."""
    if os.path.lexists(path):
        raise CantStopError(f"{path} exists already: choose another name")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def still_new(path: Path) -> Path:
    """The same name after that work, or the next if a file has taken it meanwhile."""
    return unused_name(path.parent, path.stem, path.suffix) if os.path.lexists(path) else path


def write_page(path: Path, html: str) -> None:
    (path := still_new(path)).write_text(html, "utf-8")
    tell(f"The page is in {path}")


def unused_name(folder: Path, stem: str = "cantstop-game", suffix: str = ".json") -> Path:
    names = (folder / f"{stem}-{number}{suffix}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _locked(folder: Path) -> SoftFileLock:
    """Keeps other games from saving between a look at a file and the write."""
    folder.stat()  # the lock would make a folder that is missing
    return SoftFileLock(folder / ".cantstop.lock", timeout=5)  # this kind leaves no file behind


def _leave(number: int, frame: FrameType | None) -> None:
    raise Signalled(number)


@contextmanager
def _handling(
    signals: list[signal.Signals], handler: Callable[[int, FrameType | None], None] | int
) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        signals = []
    # A signal that is ignored, as under nohup, stays ignored.
    heeded = [number for number in signals if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old)
