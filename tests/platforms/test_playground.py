"""The playground's Python side, without a browser."""

import json
import runpy
from pathlib import Path

import pytest

from cantstop import Game, Rules, State, testing

PLAYGROUND = Path(__file__).parents[2] / "examples" / "playground"
table = runpy.run_path(str(PLAYGROUND / "static" / "table.py"))
EXAMPLES = runpy.run_path(str(PLAYGROUND / "build.py"))["examples"]()

HOOK = """from dataclasses import dataclass
from cantstop import Rules, Variant
@dataclass(frozen=True)
class Mine(Variant):
    def after_advance(self, before, move, after):
        {}
rules = Rules(variants=[Mine()])
"""

each_example = pytest.mark.parametrize(
    "source", [each["source"] for each in EXAMPLES], ids=[each["title"][:9] for each in EXAMPLES]
)


@pytest.fixture
def ask():
    host = table["Host"]()
    return lambda do, **details: json.loads(host.answer(json.dumps({"do": do, **details})))


def timid_action(view):
    actions = [offer["action"] for offer in view["offers"]]
    return actions[0] if actions[0]["type"] != "roll" else actions[-1]


def hooked(signature, body):
    return HOOK.replace("after_advance(self, before, move, after)", signature).format(body)


@pytest.mark.slow
@each_example
def test_the_examples_are_sound(source):
    testing.check_rules(table["read_rules"](source), games=1)


@pytest.mark.slow
@each_example
def test_each_example_plays_to_the_end(source, ask):
    view = ask("start", source=source, level="expert", seed="1")
    while (status := view["events"][-1]["status"])["phase"] != "over":
        by_bot = view["bots"][status["player"]]
        view = ask("bot") if by_bot else ask("act", action=timid_action(view))
        assert "error" not in view
    assert status["scores"][status["winners"][0]] == max(status["scores"]) > 0


def test_the_odds_follow_the_rule(ask):
    only_twos = hooked("may_climb(self, state, column, allowed)", "return column == 2")
    view = ask("start", source=only_twos, level=None)
    assert view["offers"][0]["risk"] == pytest.approx(1 - 171 / 1296)
    assert view["chances"] is None, "the Expert has not learnt this rule"


def test_the_standard_game_shows_each_chance_to_win(ask):
    view = ask("start", source="from cantstop import Rules\nrules = Rules()", level=None)
    assert 0.5 < view["chances"][0] < 0.6
    assert sum(view["chances"]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("source", "words", "line"),
    [
        ("x = 1\ndef f(:\n", "SyntaxError", 2),
        ("\n\n1 / 0", "ZeroDivisionError", 3),
        ("import sys\nsys.exit(4)", "SystemExit: 4", 2),
        ("from cantstop import *\nrules = Rules(players=9)", "players", 2),
        (HOOK.format("pass").replace("Mine()", "Mine(1)"), "Mine.__init__", 7),
        (HOOK.format("pass").replace("after_advance", "after_advanc"), "after_advance", 5),
        ("rules = 5", "rules = Rules(", None),
        ("", "rules = Rules(", None),
    ],
)
def test_a_fault_in_the_source_is_a_message(ask, source, words, line):
    error = ask("start", source=source, level="expert")["error"]
    assert words in error["message"]
    assert error["line"] == line


@pytest.mark.parametrize(
    ("body", "words", "line"), [("return aftr", "NameError", 6), ("pass", "after_advance", 5)]
)
def test_a_fault_in_a_hook_is_a_message(ask, body, words, line):
    assert "error" not in ask("start", source=HOOK.format(body), level=None)
    error = ask("act", action={"type": "roll"})["error"]
    assert words in error["message"]
    assert error["line"] == line


def test_the_end_of_what_is_printed_is_passed_on(ask):
    answer = ask("start", source="print('x' * 10**6, 'end')\n1 / 0", level=None)
    assert answer["printed"] == "x" * 1995 + " end\n"


def test_no_sevens_plays_the_rest_of_a_pairing(ask):
    ask("start", source=EXAMPLES[0]["source"], level=None)
    assert ask("act", action={"type": "roll"}, dice="2225")["snapshot"]["moves"] == [[4]]


def test_a_seed_gives_the_dice_of_a_game_whatever_dice_are_set(ask):
    ask("start", source="from cantstop import Rules\nrules = Rules()", level=None, seed="7")
    ask("act", action={"type": "roll"}, dice="1 1 1 1")
    ask("act", action={"type": "advance", "move": [2, 2]})
    rolled = ask("act", action={"type": "roll"})["events"][0]
    assert tuple(rolled["dice"]) == Game(Rules(), seed=7).roll()[0].dice


def test_an_error_in_the_odds_names_the_roll_and_keeps_only_its_printing(ask):
    body = "return print(state.dice) or (1 / 0 if state.dice == (2, 3, 3, 6) else moves)"
    answer = ask("start", source=hooked("moves(self, state, moves)", body), level=None)
    scene = answer["error"]["scene"]
    assert (scene["position"], scene["dice"]) == ("-/- p0 - roll", [2, 3, 3, 6])
    assert (answer["error"]["line"], answer["printed"]) == (6, "(2, 3, 3, 6)\n")


def test_an_error_that_the_expert_runs_into_shows_what_the_hook_saw(ask):
    source = hooked("after_stop(self, before, after)", "return 1 / 0")
    view = ask("start", source=source, level="expert", position="-/- p1 7:2 decide")
    error = ask("bot")["error"]
    assert (view["offers"], error["line"]) == ([], 6)
    assert State.parse(error["scene"]["position"]).markers


@pytest.mark.parametrize(
    ("signature", "body", "lines"),
    [
        ("moves(self, state, moves)", "return print(moves) or moves", ["((2, 2),)\n"] * 2 + [""]),
        ("may_stop(self, state, allowed)", "return print('asked') or True", ["", "asked\n", ""]),
        ("after_stop(self, before, after)", "return print('end') or after", ["", "", "end\n"]),
    ],
)
def test_a_hook_prints_for_what_is_played_although_its_answer_is_known(ask, signature, body, lines):
    assert ask("start", source=hooked(signature, body), level=None)["printed"] == ""
    actions = [{"type": "roll"}, {"type": "advance", "move": [2, 2]}, {"type": "stop"}]
    printed = [ask("act", action=action, dice="1111")["printed"] for action in actions]
    assert printed[:2] == lines[:2]
    assert lines[2] in printed[2]


@pytest.mark.parametrize("dice", ["1 2 3", "1 2 3 7", "1 2 3 x 4", "0000", "9" * 5000])
def test_bad_dice_are_a_slip_and_play_nothing(ask, dice):
    ask("start", source="from cantstop import Rules\nrules = Rules()", level=None)
    assert "4 numbers from 1 to 6" in ask("act", action={"type": "roll"}, dice=dice)["slip"]
    assert ask("act", action={"type": "roll"})["snapshot"]["action_count"] == 1
