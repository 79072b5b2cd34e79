"""``cantstop odds`` and ``cantstop simulate``."""

import json
import re
from pathlib import Path

import pytest
from command_line import document, refusal, run

from cantstop import Rules, bots, simulate
from cantstop._cli._output import percent

TIMID = """
class Timid:
    def choose_move(self, state):
        return state.legal_moves()[0]
    def should_stop(self, state):
        return True

class Noisy(Timid):
    def should_stop(self, state):
        print("thinking")
        return True

class Broken(Timid):
    def should_stop(self, state):
        return 1 / 0

class Cheat(Timid):
    def choose_move(self, state):
        return (2, 2, 2)

ready = Timid()
make = lambda: Timid()
number = 3
"""


@pytest.mark.parametrize(
    "text",
    [
        "6,7,8",
        "6-7-8",
        "6+7+8",
        " 8 ,  6,7, ",
        "6 - 7 - 8",
        "(6, 7, 8)",
        "6/7/8",
        "6, 7 AND 8",
        "6\u20137\u20138",
        "\uff16\uff0c\uff17\uff0c\uff18",
    ],
)
def test_columns_as_typed(text):
    assert document("odds", text) == document(f"odds {text}") == document("odds 6 7 8")


def test_odds_of_some_columns():
    answer = document("odds 6 7 8 --rolls 2")
    assert answer == {
        "columns": [6, 7, 8],
        "bust": 13 / 162,
        "bust_fraction": [13, 162],
        "expected_steps": pytest.approx(1.3179, abs=1e-4),
        "survival": pytest.approx([149 / 162, (149 / 162) ** 2]),
    }
    out = run("odds 6 7 8").out
    assert "8.0%  (13/162)" in out
    assert re.search(r"\b5 +65\.8%", out)


def test_a_small_chance_is_not_shown_as_none():
    assert re.search(r"\b10 +<0\.1%", run("odds 2").out)


@pytest.mark.parametrize(
    "where", ["6:1 7:13 8:1", "6:1, 7 : 13, 8:1", "-/- p0 6:1,7:13,8:1 decide"]
)
def test_odds_of_a_position(where):
    answer = document(f"odds {where}")
    assert (answer["bust_fraction"], answer["columns"]) == ([19, 108], [6, 7, 8])
    assert answer["position"] == "-/- p0 6:1,7:13,8:1 decide"
    assert "Markers on 6 7 8, none free and on the top of 7" in run("odds", where).out


def test_a_risk_is_never_rounded_to_none_or_to_certainty():
    assert "<0.1%  (1/7776)" in run("odds 12:3 8:1 --dice 5").out
    assert "0.0%  (0)" in run("odds 6:1 8:1").out
    assert "100.0%  (1)" in run("odds 2:3 --markers 1").out
    assert "bust chance 0.1%" in run("play Ann", answers=["6666", "", "6626", "8+12"]).out


@pytest.mark.parametrize("digits", [1, 2])
def test_percentages_near_the_ends(digits):
    for number in range(1, 2000):
        assert re.search("[1-9]", percent(number / 10**6, digits))
        assert "100" not in percent(1 - number / 10**6, digits)


def test_the_whole_table_has_the_safest_first():
    rows = document("odds")["table"]
    assert (len(rows), rows[0]["columns"], rows[-1]["bust"]) == (165, [6, 7, 8], 91 / 162)
    lines = run("odds").out.splitlines()
    assert len(lines) == 167
    assert lines[2].split()[:6] == ["6", "7", "8", "8.0%", "13/162", "77.8%"]


def test_odds_on_another_board():
    rows = document("odds --sides 2 --markers 1")["table"]
    assert [(row["columns"], row["bust"]) for row in rows] == [
        ([3], 2 / 16),
        ([2], 5 / 16),
        ([4], 5 / 16),
    ]


def test_simulate_reports_what_the_library_finds():
    players = [bots.RuleOf28(), bots.Random(), bots.GlennAloi()]
    results = simulate(players, games=300, seed=1, rules=Rules(3, occupied="jump"))
    line = "simulate rule28 Random GLENN --games 300 --seed 1 --occupied jump --threads 1"
    answer = document(line)
    assert [(bot["wins"], tuple(bot["interval"])) for bot in answer["bots"]] == [
        (results.wins[bot], results.interval(bot)) for bot in range(3)
    ]
    assert answer["seat_wins"] == list(results.seat_wins)
    assert answer["mean_turns"] == results.mean_turns
    low, high = results.interval(0)
    row = rf"rule28 +{results.wins[0]} +{results.wins[0] / 300:.1%} +{low:.1%} to {high:.1%}"
    assert re.search(row, run(line).out)


def test_a_drawn_seed_repeats_the_run():
    first = document("simulate random random --games 50")
    assert document(f"simulate random random --games 50 --seed {first['seed']}") == first


def test_unfinished_games_are_reported():
    assert "0 drawn, 5 unfinished" in run("simulate random random --games 5 --max-turns 1").out


@pytest.mark.parametrize("name", ["mine:ready", "mine:make", "mine.py:Timid", "mine:Noisy"])
def test_your_own_bot(name):
    Path("mine.py").write_text(TIMID)
    line = "simulate --games 3 --seed 1 --json"
    answer = json.loads(run(line, name).out)
    assert answer["bots"][0]["name"] == name
    assert answer["mean_rolls"] == answer["mean_turns"]  # one roll a turn


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("absent:Bot", "No module named 'absent'\n"),
        ("mine:Absent", "no attribute 'Absent'\n"),
        ("mine:number", "needs choose_move and should_stop"),
        ("mine:Broken", "division by zero (mine.py, line 15)"),
        ("mine:Cheat", "(2, 2, 2)"),
    ],
)
def test_a_bad_bot_gets_one_line(name, complaint):
    Path("mine.py").write_text(TIMID)
    assert complaint in refusal("simulate --games 3", name)
