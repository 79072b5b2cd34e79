"""Saving over a file that another program has open, which Windows refuses."""

import errno
import os
import time
from pathlib import Path

import pytest
from tables import played

from cantstop import Game
from cantstop._base import _files


@pytest.fixture
def old(tmp_path):
    Game().save(path := tmp_path / "game.json")
    return path


@pytest.fixture
def reader(old, monkeypatch):
    """Holds the file open. Where that locks nothing, Windows's refusal is imitated."""
    rename = Path.replace

    def refuse_while_open(draft, target):
        if not file.closed:
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return rename(draft, target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", refuse_while_open)
        monkeypatch.setattr(_files, "_PAUSES", [0.01] * 5)
    with old.open() as file:
        yield file


def test_saving_waits_for_the_reader(old, reader, monkeypatch):
    pauses = []

    def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) == 3:
            reader.close()

    monkeypatch.setattr(time, "sleep", sleep)
    played(9).save(old)
    assert len(pauses) == 3
    assert [Game.load(file).action_count for file in old.parent.iterdir()] == [9]


def test_saving_soon_gives_up_and_leaves_the_old_file(old, reader, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(PermissionError) as caught:
        played(9).save(old)
    assert 0 < sum(pauses) < 3
    assert caught.value.filename == str(old)
    assert [file.read_text() for file in old.parent.iterdir()] == [Game().to_json()]
