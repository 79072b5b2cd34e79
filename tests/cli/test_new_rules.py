"""The command under questions, draws, labels, other boards and ``--rules``."""

import json
import random
import re
import shlex
import sys
from pathlib import Path

import pytest
from command_line import SMALL, document, refusal, run

from cantstop import Game, Rules, State, odds

MINE = """
from dataclasses import dataclass
from cantstop import Rules, Variant, variants

@dataclass(frozen=True)
class Deck(Variant):
    def setup(self, state):
        return state.with_data({"_deck": (41, 42), "cards._next": "ace", "round": 1})
    def outcome(self, state, winners):
        return winners if state.data.get("round") is None or state.data["_deck"] else ()

@dataclass(frozen=True)
class Quiz(Variant):
    def before_turn(self, state):
        return state.ask(self, "[b]pick\\x1b", ["b", "10", "2", "q"], player=1 - state.mover)
    def after_answer(self, topic, answer, state):
        return state.with_data({"picked": answer})
    def labels(self, state, labels):
        return {7: "[red]<x>", (2, 1): "pit"}

DECK = Rules(variants=[Deck()])
THREE = Rules(3, heights=(2, 3, 2), columns_to_win=1, variants=[variants.ExtraTurn()])
GAPS = Rules(columns=(4, 7, 10), heights=(2, 3, 2), sides=6, columns_to_win=1, dice=(3, 1))
def made():
    return GAPS
def broken():
    return 1 / 0
"""


@pytest.fixture(autouse=True)
def mine(own_folder, monkeypatch):
    Path("mine.py").write_text(MINE)
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")


def rules_of(line):
    return Rules.from_dict(document(f"simulate --games 1 --max-turns 1 {line}")["rules"])


def test_hidden_keys_show_nowhere():
    flags = "--rules mine:DECK"
    shown = run(f"play Ann Bo --save g {flags}", answers=["3434", "board", "h", "a", "board"]).out
    for line in "hint g", "hint g --json", "odds 6:1 --rolls 1", "odds 6:1 --rolls 1 --json":
        status, out, err = run(f"{line} {flags}")
        assert status == 0
        shown += out + err
    assert shown.count("round=1") == 4
    assert not re.search(r"deck|ace\b|cards|41,42", shown)
    assert Game.load("g", [sys.modules["mine"].Deck]).state.data["_deck"] == (41, 42)


def test_hidden_keys_are_not_in_a_review():
    game = Game(State().replace(markers={7: 1}).with_data({"_deck": (41, 42), "round": 1}))
    game.stop()
    game.save("g")
    for line in "review g", "review g --json", "review g g", "review g g --json":
        out = run(f"{line} --quick").out
        assert ("round=1" in out, "deck" in out) == (True, False)


def test_a_rival_is_asked_and_a_veto_makes_the_mover_play_on():
    answers = ["3434", "7+7", "s", "veto", "s", "1616", "7+7", "s"]
    out = run("play Ann Bo --variant cookbook:Veto", answers=answers).out
    story = (
        r"Ann asked to stop\n.*Bo to answer in Ann's turn: veto.*a +allow.*b +veto.*"
        r"Bo: veto\? choose \(a, b\) > veto\nBo chose veto for veto.*"
        r"Ann must roll again.*cannot stop.*Ann stopped: 4 up on 7"
    )
    assert re.search(story, out, re.DOTALL)


def test_a_stop_that_an_answer_lets_go_ahead_is_told():
    out = run("play Ann Bo --variant cookbook:Veto", answers=["3434", "7+7", "s", "allow"]).out
    assert "Bo chose allow for veto\nAnn climbed: 2 up on 7\n" in out


def test_a_question_about_the_dice_says_what_each_answer_leads_to():
    line = "play Ann Bo --variant cookbook:RerollTokens --markers 1"
    out = run(line, answers=["1111", "keep", "", "6666", "forfeit"]).out
    assert re.search(r"keep +then 2\+2 *\n +b +reroll +then a roll", out)
    assert re.search(r"keep +ends the turn(.|\n)*Ann gave the default answer, keep  Bust!", out)


@pytest.mark.parametrize(("typed", "meant"), [("b", "b"), ("2", "2"), ("c", "10"), ("e", "q")])
def test_options_keep_their_order_and_no_letter_hides_a_name(typed, meant):
    out = run("play Ann Bo --variant mine:Quiz --save g", answers=[typed]).out
    assert Game.load("g", [sys.modules["mine"].Quiz]).state.data["picked"] == meant
    assert re.search(r"a +b\s+c +10\s+d +2\s+e +q\s+Bo: \[b\]pick\?\? choose", out)
    assert "+ [red]<x> = 7" in out
    assert "\x1b" not in out


def test_draws_are_told_from_the_opening_on_and_undone_with_their_action():
    line = "play Ann Bo --variant cookbook:Weather --seed 1 --save g"
    out = run(line, answers=["forfeit", "u"]).out
    assert len(re.findall("Drawn for weather: (fair|storm)", out)) == 2
    assert json.loads(Path("g").read_text())["actions"] == []


def test_hint_and_odds_on_a_draw():
    from cookbook import Weather

    position = State(Rules(variants=[Weather()])).notation()
    answer = document("hint --variant cookbook:Weather", position)
    assert (answer["options"], answer["question"]["weights"]) == ([], [5, 1])
    assert "storm (1 in 6)" in run("hint --variant cookbook:Weather", position).out
    assert "open with 'weather'" in refusal("odds 6:1 --variant cookbook:Weather")


def test_survival_counts_free_markers():
    wanted = odds.survival(State().replace(markers={2: 1, 12: 1}), 5)
    assert document("odds 2:1 12:1 --rolls 5")["survival"][-1] == float(wanted) < 0.33
    assert re.search(r"5 +32.6%", run("odds 2:1 12:1 --rolls 5").out)


@pytest.mark.parametrize("typed", ["6 3 4 1", "6341", "634|1", "6 3 4 | 1", "6,3,4/1", "634 1"])
def test_typed_dice_keep_their_groups(typed):
    out = run("play Ann Bo --rules mine:GAPS --real-dice --save g", answers=["1|634", typed]).out
    assert "four dice, as 1 2 2 | 1 > " in out
    assert "group them as in 1 2 2 | 1" in out
    assert "Ann rolled [6][3][4] | [1]" in out
    assert Game.load("g").state.dice == (3, 4, 6, 1)


def test_rules_of_ones_own_are_changed_by_the_other_flags():
    assert rules_of("random random --rules mine:made") == sys.modules["mine"].GAPS
    three = sys.modules["mine"].THREE
    changed = rules_of("random random --rules mine:THREE --markers 2 --variant claim-on-arrival")
    assert changed.replace(variants=changed.variants[:1]) == three.replace(players=2, markers=2)
    assert len(changed.variants) == 2
    assert "expert 2" in run("play --rules mine:THREE").out
    assert [row["columns"] for row in document("odds --rules mine:GAPS")["table"]] == [[4, 7, 10]]


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--rules RULES", "module:Name"),
        ("--rules mine:Deck", "give it as --variant"),
        ("--variant mine:DECK", "give it as --rules"),
        ("--rules mine:variants", "not a cantstop.Rules"),
        ("--rules mine:broken", "division by zero (mine.py, line"),
        ("--rules mine:ABSENT", "no attribute"),
    ],
)
def test_bad_rules_get_one_line(flags, complaint):
    assert complaint in refusal(f"odds {flags}")


@pytest.mark.parametrize(("more", "flag"), [("", "--rules"), ("--markers 2", "--variant")])
def test_the_last_line_resumes_a_game_under_ones_own_rules(more, flag):
    err = run(f"play Ann Bo Cy --rules mine:DECK {more}", answers=["3426"]).err
    advice = shlex.split(err.partition("To go on: cantstop ")[2])
    assert advice[-2] == flag
    assert "Ann played 7+8" in run("", *advice, answers=["7+8"]).out
    assert "--rules 'mine:GAPS' differs" in refusal(
        "play --variant mine:Deck --rules mine:GAPS --resume", advice[2]
    )


@pytest.mark.slow
def test_every_command_takes_rules():
    flags = "--rules mine:GAPS"
    assert run(f"train {flags} --effort 2e-4 --save m").status == 0
    flags += " --model m"
    for line in [
        "play expert glenn --save g",
        "review g",
        "hint -/- p0 - 3,4,6,1",
        "tournament expert random --games 10 --remove-luck",
        "balance --games 4",
    ]:
        assert run(f"{line} {flags}").status == 0, line


@pytest.mark.slow
@pytest.mark.parametrize("real_dice", ["", "--real-dice"])
@pytest.mark.parametrize(
    "recipe", ["Weather", "Tiles", "RerollTokens", "KnockOneOff", "Veto", "SideBet", "Auction"]
)
def test_any_answers_lead_to_the_end_across_a_resume(recipe, real_dice):
    keys = [*"rrrsssaaabchu?", "", "board", "forfeit", "3+4", "1 2 3 3", "1122", "2233", "1113"]
    answers = random.Random(recipe).choices(keys, k=5000)
    flags = f"--variant cookbook:{recipe} {real_dice}"
    line = f"play Ann expert random --seed 1 --save g {SMALL} --markers 2 {flags}"
    assert run(line, answers=answers[:15]).status == 0
    status, out, _ = run(f"play --resume g {flags}", answers=answers[15:])
    assert status == 0
    assert re.search(r"won\s*$", out)
