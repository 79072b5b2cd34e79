"""The playground's Python side, without a browser."""

import json
import runpy
from pathlib import Path

import pytest

from cantstop import testing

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
    status = view["events"][-1]["status"]
    if view["choices"]:
        return {"type": "choose", "choice": view["choices"][0]}
    if view["moves"]:
        return {"type": "advance", "move": view["moves"][0]["move"]}
    return {"type": "stop" if status["can_stop"] else "roll"}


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
    assert view["scores"][status["winners"][0]] == max(view["scores"]) > 0


def test_the_odds_follow_the_rule(ask):
    only_twos = HOOK.replace(
        "after_advance(self, before, move, after)", "moves(self, state, moves)"
    )
    view = ask("start", source=only_twos.format("return [m for m in moves if 2 in m]"), level=None)
    assert view["risk"] == pytest.approx(1 - 171 / 1296)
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
        ("rules = 5", "rules = Rules(", None),
        ("", "rules = Rules(", None),
    ],
)
def test_a_fault_in_the_source_is_a_message(ask, source, words, line):
    error = ask("start", source=source, level="expert")["error"]
    assert words in error["message"]
    assert error["line"] == line


@pytest.mark.parametrize(
    ("body", "words", "line"), [("return aftr", "NameError", 6), ("pass", "after_advance", None)]
)
def test_a_fault_in_a_hook_is_a_message(ask, body, words, line):
    assert "error" not in ask("start", source=HOOK.format(body), level=None)
    error = ask("act", action={"type": "roll"})["error"]
    assert words in error["message"]
    assert error["line"] == line


def test_the_end_of_what_is_printed_is_passed_on(ask):
    answer = ask("start", source="print('x' * 10**6, 'end')\n1 / 0", level=None)
    assert answer["printed"] == "x" * 1995 + " end\n"
