import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("webapp"))
    server.start()
    yield server
    server.kill()
    assert "Traceback" not in server.log.read_text()
