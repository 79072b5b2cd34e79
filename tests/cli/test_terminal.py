"""Whole games through a real pseudo-terminal, and the ways in which a run can be cut short."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_line import COMMAND, SMALL, STYLE, Terminal, environment

from cantstop import Game, State

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

RESCUED = "cantstop-game-1.json"


def play_to_the_end(terminal):
    """Answer as a careful person would, and return all that the screen showed."""
    for _ in range(2000):
        question = terminal.read().rpartition("\n")[2]
        if not question.endswith(" > "):
            assert terminal.finish()[1] == 0
            return STYLE.sub("", terminal.seen.decode())
        if ": move" in question:
            terminal.type("a\n")
        else:
            terminal.type("s\n" if "(s)top" in question and " 0.0%" not in question else "r\n")
    pytest.fail("the game does not end")


@pytest.mark.parametrize(
    "line",
    [
        pytest.param("--seed 1", marks=pytest.mark.slow),
        f"Ann Bo random --seed 2 {SMALL} --occupied no_stop --variant extra-turn",
        pytest.param("Ann --seed 3", marks=pytest.mark.slow),
        pytest.param("Ann Bo expert glenn rule28 random --seed 4", marks=pytest.mark.slow),
        pytest.param("expert glenn --seed 5", marks=pytest.mark.slow),
    ],
)
def test_a_whole_game(line):
    with Terminal(f"play {line} --delay 0 --save game.json") as terminal:
        shown = play_to_the_end(terminal)
    game = Game.load("game.json")
    winner = game.notes["cantstop.play"]["seats"][game.state.winner]["name"]
    assert f"{winner} won" in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert b"\x1b[1;31m" in terminal.seen


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        (lambda terminal: terminal.type("\x03"), 130),
        pytest.param(lambda terminal: terminal.type("\x04"), 0, marks=pytest.mark.slow),
        pytest.param(lambda terminal: terminal.child.terminate(), 143, marks=pytest.mark.slow),
    ],
    ids=["ctrl-c", "ctrl-d", "kill"],
)
def test_an_interrupted_game_is_kept(ending, status):
    with Terminal("play Ann Bo", NO_COLOR="1") as terminal:
        terminal.read()
        terminal.type("3 4 2 6\n")
        terminal.read()
        ending(terminal)
        last_words, seen_status = terminal.finish()
    assert seen_status == status
    assert re.fullmatch(
        rf"(\^.)?\W*Saved. To go on: cantstop play --resume {RESCUED}\n", last_words
    )
    assert Game.load(RESCUED).state.dice == (2, 3, 4, 6)
    assert b"\x1b" not in terminal.seen


@pytest.mark.slow
def test_closing_the_window_keeps_the_game():
    with Terminal("play Ann Bo") as terminal:
        terminal.read()
        terminal.type("3 4 2 6\n")
        terminal.read()
        terminal.hang_up()
        terminal.child.wait(60)
    assert Game.load(RESCUED).state.dice == (2, 3, 4, 6)


@pytest.mark.slow
def test_a_named_file_outlasts_a_crash():
    with Terminal("play Ann Bo --save game.json") as terminal:
        terminal.read()
        terminal.type("3 4 2 6\n")
        terminal.read()
        terminal.child.send_signal(signal.SIGKILL)
    assert Game.load("game.json").state.dice == (2, 3, 4, 6)


@pytest.mark.slow
def test_two_games_from_one_file_are_both_kept():
    Game(State().roll((3, 4, 2, 6))).save("game.json")
    with Terminal("play --resume game.json") as one, Terminal("play --resume game.json") as two:
        one.read(), two.read()
        one.type("7+8\nq\n"), two.type("6+9\nq\n")
        names = [re.search(r"--resume (\S+)", each.finish()[0])[1] for each in (one, two)]
    assert [list(Game.load(name).state.markers) for name in names] == [[7, 8], [6, 9]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "progress"),
    [
        ("simulate random random --games 1e11", "[1-9][0-9,]* of 100,000,000,000 games"),
        ("tournament expert glenn --games 1e9 --remove-luck", "[1-9][0-9,]* of 1,000,000,000"),
        ("hint -/- p0 - 2,3,4,6 --rollout 1e7", "[0-9,]+ of [0-9,]+ games"),
        (f"train {SMALL}", "Training .* [0-9]+%"),
        ("balance --games 1e7", "Measuring .* [0-9]+%"),
        ("balance --games 1e7 --sweep columns-to-win=3,4", "Measuring .* [0-9]+%"),
    ],
    ids=["simulate", "tournament", "rollout", "train", "balance", "sweep"],
)
def test_long_work_shows_progress_and_stops_at_ctrl_c(line, progress):
    with Terminal(f"{line} --threads 1") as terminal:
        assert re.search(progress, terminal.read(until=progress))
        terminal.type("\x03")
        pressed = time.monotonic()
        rest, status = terminal.finish()
    assert time.monotonic() - pressed < 3  # about a second, with room for a busy machine
    assert (status, "Traceback" in rest) == (130, False)
    assert terminal.seen.rfind(b"\x1b[?25h") > terminal.seen.rfind(b"\x1b[?25l")  # the cursor
    assert list(Path().iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("line", ["odds 7", "odds 7 --json", "--help"])
def test_a_closed_pipe_is_quiet(line):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = subprocess.run(
            [*COMMAND, *line.split()], stdout=pipe, stderr=subprocess.PIPE, env=environment()
        )
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
def test_a_closed_pipe_keeps_the_game():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "play", "Ann"], env=environment(), **pipes) as child:
        child.stdin.write(b"3 4 2 6\n")
        child.stdin.flush()
        assert any(b"7+8" in line for line in child.stdout)
        child.stdout.close()
        child.stdin.close()
        assert child.stderr.read().startswith(b"Saved.")
    assert child.returncode == 141
    assert Game.load(RESCUED).state.dice == (2, 3, 4, 6)


@pytest.mark.slow
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, "odds", "7"], stdout=full, stderr=subprocess.PIPE, env=environment()
        )
    assert (done.returncode, done.stderr) == (2, b"cantstop: No space left on device\n")
