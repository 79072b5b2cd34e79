import re
import secrets
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from cantstop import Game

SCRIPT = Path(__file__).parents[2] / "examples" / "webapp" / "server.py"


class Server:
    """The example, started by its documented command on a free port of this computer."""

    def __init__(self, folder):
        self.database, self.log, self.port = folder / "games.sqlite3", folder / "log", 0

    def start(self):
        command = [sys.executable, SCRIPT, "--port", str(self.port), "--database", self.database]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 60
        while not (found := re.search(r"(http://127\.0\.0\.1:(\d+)) ", self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                pytest.fail(f"the server did not start:\n{self.log.read_text()}")
            time.sleep(0.05)
        self.url, self.port = found[1], int(found[2])

    def kill(self):
        self.process.kill()
        self.process.wait()

    def store(self, game, *names):
        """Store a game and return its id. Each seat's token is its number; None is an open seat."""
        game.notes["seats"] = [
            {"name": name, "bot": name == "Expert", "token": str(seat)}
            for seat, name in enumerate(names)
        ]
        game_id = secrets.token_hex(6)
        with closing(sqlite3.connect(self.database)) as db, db:
            db.execute("INSERT INTO games VALUES (?, ?)", [game_id, game.to_json()])
        return game_id

    def stored(self, game_id, variant_types=()):
        with closing(sqlite3.connect(self.database)) as db:
            (saved,) = db.execute("SELECT saved FROM games WHERE id = ?", [game_id]).fetchone()
        return Game.from_json(saved, variant_types)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("webapp"))
    server.start()
    yield server
    server.kill()
    assert "Traceback" not in server.log.read_text()
