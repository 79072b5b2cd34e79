"""Runs the command: in this process, in another, or on a pseudo-terminal."""

import contextlib
import io
import json
import os
import re
import select
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import cantstop
from cantstop.__main__ import main

COMMAND = [sys.executable, "-m", "cantstop"]
SMALL = "--heights 2,3,4,3,2 --columns-to-win 2"
STYLE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def environment(**extra):
    """An 80-column colour terminal, whatever the tests run in."""
    unwanted = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE", "PYTHONUNBUFFERED")
    kept = {name: value for name, value in os.environ.items() if name not in unwanted}
    path = str(Path(cantstop.__file__).parents[1])
    return kept | {"COLUMNS": "80", "TERM": "xterm", "PYTHONPATH": path, "PYTHONUTF8": "1"} | extra


def run(line, *words, answers=(), **variables):
    """Run ``cantstop LINE WORDS`` here. Every line of its output must fit 80 columns."""
    out, err = io.StringIO(), io.StringIO()
    lines = (f"{answer}\n" for answer in answers)  # each is made only when it is asked for
    keyboard = SimpleNamespace(readline=lambda: next(lines, ""), isatty=lambda: False)
    with (
        mock.patch.dict(os.environ, environment(**variables), clear=True),
        mock.patch("sys.stdin", keyboard),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        status = main([*line.split(), *words])
    if "--json" not in line:
        shown = (re.sub(" > .*", "", line) for line in STYLE.sub("", out.getvalue()).splitlines())
        assert [line for line in shown if len(line) > 80] == []
    return Outcome(status, out.getvalue(), err.getvalue())


def document(line, *words):
    status, out, err = run(re.sub(r"^\w+", r"\g<0> --json", line), *words)
    assert (status, err) == (0, "")
    return json.loads(out)


def refusal(line, *words):
    """The one line that a bad command gets."""
    status, out, err = run(line, *words)
    assert (status, out) == (2, "")
    assert err.startswith("cantstop: ")
    assert err.endswith("\n")
    assert err[:-1].isprintable()
    return err


class Terminal:
    """The command as a child process, with a pseudo-terminal for its controlling terminal."""

    def __init__(self, line, **variables):
        self.keyboard, screen = os.openpty()
        login = (  # tests that run in the background would pass on that signals are ignored
            "import os, sys; from signal import *; signal(SIGINT, SIG_DFL); "
            "signal(SIGHUP, SIG_DFL); os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
        )
        self.child = subprocess.Popen(
            [sys.executable, "-S", "-c", login, *COMMAND, *line.split()],
            stdin=screen,
            env=environment(**variables),
        )
        os.close(screen)
        self.seen = b""

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.child.kill()
        self.child.wait()
        self.hang_up()

    def hang_up(self):
        if self.keyboard is not None:
            os.close(self.keyboard)
            self.keyboard = None

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def read(self, until=r" > $"):
        """The unstyled text up to the next question, or to the end."""
        start, text = len(self.seen), ""
        while not re.search(until, text):
            assert select.select([self.keyboard], [], [], 60)[0], f"stuck after {text!r}"
            try:
                chunk = os.read(self.keyboard, 65536)
            except OSError:  # how Linux says that the other side has closed
                chunk = b""
            if not chunk:
                break
            self.seen += chunk
            text = STYLE.sub("", self.seen[start:].decode(errors="replace")).replace("\r\n", "\n")
        return text

    def finish(self):
        return self.read(until="(?!)"), self.child.wait(60)


def position_after(line, *answers):
    """The notation of the game that these answers leave."""
    assert run(f"play {line} --save game.json", answers=answers).status == 0
    own = vars(sys.modules["mine"]).values() if "mine" in sys.modules else ()
    kinds = [kind for kind in own if kind in cantstop.Variant.__subclasses__()]
    game = cantstop.Game.load("game.json", kinds)
    Path("game.json").unlink()
    return game.state.notation()
