"""The command under other dice, and under variants of the user's own."""

import json
import random
import re
import shlex
import sys
from pathlib import Path

import pytest
from command_line import SMALL, document, position_after, refusal, run

from cantstop import Game, Rules, State, odds

MINE = '''
from __future__ import annotations
from dataclasses import dataclass
from itertools import combinations
from cantstop import Phase, Variant

print("loading")

@dataclass(frozen=True)
class Scored(Variant):
    goal: int = 24
    def scores(self, state, scores):
        return [sum(c for c in state.claims if state.claims[c] == p) for p in range(len(scores))]
    def outcome(self, state, winners):
        return tuple(range(state.rules.players)) if max(state.scores) >= self.goal else None

@dataclass(frozen=True)
class Mercy(Variant):
    """A bust leads to a choice, and a turn may be skipped before it begins."""
    def after_bust(self, before, dice, after):
        return before.replace(phase=Phase.CHOOSE, dice=dice)
    def choices(self, state, choices):
        if state.phase is Phase.CHOOSE:
            return ["Give up", "stop", "save 1 [/b]\\x07"]
        return ["skip"] if state.phase is Phase.ROLL else []
    def after_choice(self, before, choice, after):
        banked = before.replace(dice=None, phase=Phase.DECIDE)
        return banked.stop() if choice == "stop" else after.forfeit_turn()

@dataclass(frozen=True)
class Wide(Variant):
    """Any three columns at the start of a turn, or none."""
    def moves(self, state, moves):
        free = [c for c in state.rules.columns if c not in state.claims]
        return moves if state.markers else [(), *moves, *combinations(free, 3)]

@dataclass(frozen=True)
class Singles(Variant):
    def pairings(self, rules, dice, pairings):
        return [[(die,) for die in three] for three in combinations(dice, 3)]

@dataclass(frozen=True)
class Settings(Variant):
    needed: int
    name: str = ""
    on: bool = False
    share: float = 0.0
    columns: tuple[int, ...] = ()
    words: tuple[str, ...] | None = None
    anything: object = None

@dataclass(frozen=True)
class Broken(Variant):
    def moves(self, state, moves):
        return 1 / 0

@dataclass(frozen=True)
class Noisy(Variant):
    def moves(self, state, moves):
        print("thinking")
        return moves

class Thawed(Variant):
    limit: int = 1

ready = Scored(5)
'''


@pytest.fixture(autouse=True)
def mine(own_folder):
    Path("mine.py").write_text(MINE)


def fields_of(flag):
    out = run("simulate random --games 1 --max-turns 1 --json --variant", flag).out
    return json.loads(out)["rules"]["variants"][0]["fields"]


@pytest.mark.parametrize(
    ("dice", "typed", "move", "markers"),
    [(2, "34", "", "7:1"), (3, "3 4 6", "10", "10:1"), (6, "111166", "2+12", "2:1,12:1")],
)
def test_other_numbers_of_dice(dice, typed, move, markers):
    line = f"Ann Bo --dice {dice} --real-dice"
    assert position_after(line, typed, move) == f"-/- p0 {markers} decide"
    asked = {2: "two", 3: "three", 6: "six"}[dice]
    assert f"{asked} dice > " in run(f"play {line}").out


def test_each_move_of_many_pairings_is_listed_once():
    out = run("play Ann Bo --dice 6", answers=["123456"]).out
    listed = re.findall(r"^ +([a-z]+) +([0-9+]+) +\[", out, re.MULTILINE)
    legal = State(Rules(dice=6)).legal_moves((1, 2, 3, 4, 5, 6))
    assert sorted(move for _, move in listed) == sorted("+".join(map(str, m)) for m in legal)
    assert {letter for letter, _ in listed}.isdisjoint("hqrsu")


def test_other_pairings():
    out = run("play Ann Bo --variant mine:Singles", answers=["2345", "3 4 5"]).out
    assert re.search(r"a +2\+3\+4 +\[2\]  \[3\]  \[4\] +then", out)
    assert "Ann played 3+4+5" in out


@pytest.mark.slow
def test_moves_that_no_pairing_gives_have_letters_too():
    line = "Ann Bo --variant mine:Wide"
    out = run(f"play {line}", answers=["1111", "Pass"]).out
    listed = dict(re.findall(r"^ +([a-z]+) +([0-9+]+|pass) ", out, re.MULTILINE))
    last = list(listed)[-1]
    assert (len(listed), listed[last]) == (167, "10+11+12")
    assert f"move (a to {last}) > Pass\nAnn passed" in out
    assert position_after(line, "1111", last) == "-/- p0 10:1,11:1,12:1 decide"


@pytest.mark.parametrize(
    ("answer", "tokens"),
    [("a", "-"), ("give-UP", "-"), ("c", "2:2"), ("stop", "2:2"), ("save 1 [/b]\x07", "-")],
)
def test_a_compulsory_choice(answer, tokens):
    line = "Ann Bo --markers 1 --variant mine:Mercy"
    answers = ["1111", "", "6666", "", "r", "1111", answer]
    assert position_after(line, *answers) == f"{tokens}/- p1 - roll"
    out = run(f"play {line}", answers=answers).out
    assert re.search(r"Bust!\n(.|\n)* b +save 1 \[/b\]\?", out)
    assert out.count("choose by letter (a, b, c) or by name") == 3
    assert "\x07" not in out


@pytest.mark.slow
def test_an_optional_choice_can_be_taken_left_and_undone():
    line = "Ann Bo --variant mine:Mercy"
    assert position_after(line, "") == position_after(line, "a", "u") == "-/- p0 - roll"
    assert position_after(line, "skip") == "-/- p1 - roll"
    assert position_after(line, "3426") == "-/- p0 - 2,3,4,6"
    assert "(r)oll, or choose (a) > a\nAnn chose skip" in run(f"play {line}", answers=["a"]).out


def test_hint_lists_choices():
    out = run("hint -/- p0 2:1 choose --json --variant mine:Mercy").out
    assert [(o["action"], o["choice"]) for o in json.loads(out)["options"]][::2] == [
        ("choose", "Give up"),
        ("choose", "stop"),
    ]


def test_a_move_of_no_steps():
    out = run(f"play Ann Bo {SMALL} --variant mine:Wide", answers=["1111", "Pass"]).out
    assert re.search(r" pass +then(.|\n)*Ann passed", out)


def test_points_shared_wins_and_mean_scores():
    line = "simulate glenn random --games 20 --seed 1 --variant mine:Scored:1"
    answer = json.loads(run(f"{line} --json").out)
    assert answer["shared_wins"] == 20
    assert sum(bot["mean_score"] for bot in answer["bots"]) >= 2
    out = run(line).out
    assert re.search(rf"Mean points(.|\n)*glenn .* {answer['bots'][0]['mean_score']:.2f}", out)
    assert "20 wins shared" in out
    out = run("play Ann Bo --variant mine:Scored", answers=["6666", "", "6666", "", "s"]).out
    assert "Ann  12 points" in out


@pytest.mark.parametrize(
    ("flag", "fields"),
    [
        ("mine:Scored", {"goal": 24}),
        ("mine.py:ready", {"goal": 5}),
        (" mine : Scored : -3 ", {"goal": -3}),
        ("mine:Settings:needed=1:name=A=b:on=Yes", {"name": "A=b", "on": True}),
        ("mine:Settings:needed=1:share=.5:columns=6-7", {"share": 0.5, "columns": [6, 7]}),
        ("mine:Settings:needed=1:columns=-6,7", {"columns": [-6, 7]}),
        ("mine:Settings:needed=1:words=a,B:anything=(1,)", {"words": ["a", "B"], "anything": [1]}),
    ],
)
def test_settings_follow_their_types(flag, fields):
    assert fields.items() <= fields_of(flag).items()


@pytest.mark.parametrize(
    ("flag", "complaint"),
    [
        ("absent:Rule", "No module named 'absent'"),
        ("mine:Absent", "no attribute 'Absent'"),
        ("mine:Phase", "must derive from cantstop.Variant"),
        ("mine:ready:3", "takes no settings"),
        ("mine:Settings", "mine:Settings:needed=..."),
        ("mine:Settings:needed=few", "needed is one number"),
        ("mine:Settings:on=maybe", "on is yes or no"),
        ("mine:Thawed", "@dataclass(frozen=True)"),
        ("mine:Broken", "division by zero (mine.py, line"),
    ],
)
def test_a_bad_variant_gets_one_line(flag, complaint):
    status, _, err = run("play Ann Bo --variant", flag, answers=["r"])
    (line,) = err.removeprefix("loading\n").splitlines()
    assert (status, complaint in line) == (2, True), line


def test_what_a_variant_prints_does_not_spoil_the_json():
    _, out, err = run("odds 6 7 8 --json --variant mine:Noisy")
    assert (json.loads(out)["bust"], "thinking" in err) == (13 / 162, True)


def test_a_saved_game_opens_only_with_its_variant_named():
    err = run("play Ann Bo --variant mine:Settings:needed=2", answers=["3426"]).err
    advice = shlex.split(err.partition("To go on: cantstop ")[2])
    del sys.modules["mine"]
    for command in ("play --resume", "review"):
        assert "--variant module:Name" in refusal(command, advice[2])
    assert "mine" not in sys.modules
    assert "Ann played 7+8" in run("", *advice, answers=["7+8"]).out
    assert run("", *advice[:-1], "mine:Settings:needed=2").status == 0
    for other in ("mine:Settings:needed=3", "mine:Scored", "extra-turn"):
        assert "differs from" in refusal("", *advice, "--variant", other)


@pytest.mark.slow
def test_odds_under_other_dice():
    assert document("odds 7 --dice 2")["bust_fraction"] == [5, 6]
    wanted = float(odds.bust((6, 7, 8), rules=Rules(dice=5)))
    assert wanted in [row["bust"] for row in document("odds --dice 5")["table"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "dice"), [("Scored:5", 2), ("Mercy", 3), ("Wide", 6), ("Singles", 5)]
)
def test_any_answers_lead_to_the_end(variant, dice):
    keys = [*"rrrsssaaabchu?", "", "pass", "skip", "forfeit", "3+4", "4", "1 2 3", "12312", "x"]
    answers = random.Random(variant).choices(keys, k=5000)
    rules = f"{SMALL} --dice {dice} --variant mine:{variant}".replace("win 2", "win 1")
    status, out, _ = run(f"play Ann expert random --seed 1 --save g {rules}", answers=answers)
    assert status == 0
    assert re.search(r"won\s*$", out)
    assert Game.load("g", [getattr(sys.modules["mine"], variant.split(":")[0])]).state.is_over
