"""Replaces a file so that it is always whole: the old one or the new."""

import errno
import os
import shutil
import stat
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

# Windows will not replace a file that is open, as it often is for a moment in a virus scanner or a
# sync client. These are the seconds to wait between tries: about two in all.
_PAUSES = [0.001 * 2**doubling for doubling in range(11)] if os.name == "nt" else []


def write_atomically(path: Path, content: bytes) -> None:
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # a pipe or a device must stay what it is
        path.write_bytes(content)
        return
    if old and not os.access(path, os.W_OK):  # renaming would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    try:
        _replace(path.resolve(), content, old)  # resolved, so that a link stays a link
    except OSError as error:
        if error.errno is None:
            raise
        # Name the caller's file, not the draft.
        raise OSError(error.errno, error.strerror, str(path)) from error


def _replace(target: Path, content: bytes, old: os.stat_result | None) -> None:
    draft = target.with_name(f".cantstop-{os.urandom(8).hex()}.tmp")
    try:
        # Private, until it has the old file's permissions.
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as file:
            stands_in = old is None or _take_after(draft, target, old)
            _write(file, content)
        if stands_in:
            _rename(draft, target)
        else:
            _overwrite(target, content)
            draft.unlink()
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


def _take_after(draft: Path, target: Path, old: os.stat_result) -> bool:
    """Give the draft the old file's owner, permissions and attributes, if this user may."""
    new = draft.stat()
    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except OSError:
            return False
    shutil.copystat(target, draft)
    os.utime(draft)
    return True


def _overwrite(target: Path, content: bytes) -> None:
    """Only root can give a file away, so another user's is written in place.

    A failure puts the old content back. A kill leaves the whole draft beside the file.
    """
    previous = target.read_bytes()
    try:
        with target.open("r+b") as file:
            _write(file, content)
    except BaseException:
        with target.open("r+b") as file:
            _write(file, previous)
        raise


def _write(file: BinaryIO, content: bytes) -> None:
    file.write(content)
    file.truncate()
    file.flush()
    os.fsync(file.fileno())


def _rename(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)
