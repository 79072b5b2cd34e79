"""Replaces a file so that it is always whole: the old one or the new."""

import errno
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

# Windows will not replace a file that is open, as it often is for a moment in a virus scanner or a
# sync client. These are the seconds to wait between tries: about two in all.
_PAUSES = [0.001 * 2**doubling for doubling in range(11)] if os.name == "nt" else []


def write_atomically(path: Path, content: bytes) -> None:
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # a pipe or a device must stay what it is
        path.write_bytes(content)
        return
    if mode is not None and not os.access(path, os.W_OK):  # renaming would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    try:
        _replace(path.resolve(), content, mode)  # resolved, so that a link stays a link
    except OSError as error:
        if error.errno is None:
            raise
        # Name the caller's file, not the draft.
        raise OSError(error.errno, error.strerror, str(path)) from error


def _replace(target: Path, content: bytes, mode: int | None) -> None:
    draft = target.with_name(f".cantstop-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if mode is not None:
                draft.chmod(stat.S_IMODE(mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    with suppress(OSError):  # makes the rename outlast a power cut, where the system can
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _rename(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)
