"""Keeps a game in a file, and never writes over another."""

import os
import shlex
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from types import FrameType

from .. import CantStopError, Game, analysis
from ._output import explain, tell

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Keeper:
    """A game, and the file that it belongs in, if it has one yet."""

    def __init__(self, game: Game, path: Path | None) -> None:
        self.game = game
        self.path = path
        self._saved = game.to_json() if path else None

    def save_as(self, path: Path) -> None:
        if path.exists() and not (self.path and self.path.exists() and path.samefile(self.path)):
            raise CantStopError(f"{path} exists already: choose another name")
        self.game.save(path)
        self.path, self._saved = path, self.game.to_json()

    def save(self) -> None:
        """Save to the game's file, or to a new one in the current folder."""
        self.save_as(self.path or _unused_name(Path()))

    def keep_up(self) -> None:
        if self.path and self._saved != self.game.to_json():
            self.save()

    @contextmanager
    def guard(self) -> Iterator[None]:
        """However the block ends, leave the game in a file, and say which."""
        try:
            with _handling(_ENDINGS, _leave):
                yield
        finally:
            with _handling([signal.SIGINT, *_ENDINGS], signal.SIG_IGN):
                self._put_away()

    def _put_away(self) -> None:
        if not self.path and (self.game.state.is_over or not self.game.action_count):
            return
        try:
            if self._saved != self.game.to_json():
                self.save()
        except (OSError, CantStopError) as error:
            tell(f"cantstop: cannot save: {explain(error)}")
            self._save_elsewhere()
        tell(self._farewell())

    def _save_elsewhere(self) -> None:
        with suppress(OSError):
            return self.save_as(_unused_name(Path()))
        self.save_as(_unused_name(Path(tempfile.mkdtemp(prefix="cantstop-"))))

    def _farewell(self) -> str:
        name = str(self.path)
        name = f".{os.sep}{name}" if name.startswith("-") else name
        quoted = shlex.quote(name)
        if os.name == "nt" and quoted != name:
            quoted = f'"{name}"'
        if not self.game.state.is_over:
            return f"Saved. To go on: cantstop play --resume {quoted}"
        try:
            analysis.hint(self.game.state)
        except CantStopError:  # rules that cannot be reviewed
            return f"Saved in {name}"
        return f"Saved. To review it: cantstop review {quoted}"


def _unused_name(folder: Path) -> Path:
    names = (folder / f"cantstop-game-{number}.json" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _leave(number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + number)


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
