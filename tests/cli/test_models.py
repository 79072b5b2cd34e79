"""``cantstop train`` and ``cantstop balance``, and ``--model`` in the other commands."""

import re
import shlex
from pathlib import Path

import pytest
from command_line import SMALL, document, refusal, run

from cantstop import Game, Model, Rules, State, analysis, bots, simulate, train, variants

RULES = Rules(heights=(2, 3, 4, 3, 2), columns_to_win=2, variants=[variants.ExtraTurn()])
FLAGS = f"{SMALL} --variant extra-turn"
POSITION = "-/- p0 3:1 1,2,2,3"
MINE = """
from dataclasses import dataclass
from cantstop import Variant

@dataclass(frozen=True)
class Skip(Variant):
    def choices(self, state, choices):
        return ["skip"] if state.markers else []
    def after_choice(self, before, choice, after):
        return after.forfeit_turn()
"""


@pytest.fixture(scope="module")
def trained():
    return train(RULES, effort=0.0002, seed=1)


@pytest.fixture
def model(trained):
    trained.save("m")
    return trained


@pytest.mark.slow
def test_train_saves_what_the_library_trains(model):
    answer = document(f"train {FLAGS} --effort 0,0002 --seed 1")
    assert (answer["file"], answer["goal"]) == ("cantstop-model-1.weights", "win")
    assert Path(answer["file"]).read_bytes() == Path("m").read_bytes()


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--save m", "exists already"),
        ("--save no/such/folder", "folder: No such file"),
        ("--effort 0", "above 0"),
        ("--effort lots", "0 to 1,000"),
        ("--goal turns", "for solitaire"),
        ("m", "unrecognized arguments: m"),
    ],
)
def test_train_refuses_before_it_works(model, flags, complaint):
    assert complaint in refusal(f"train --effort 1000 {flags}")
    assert [path.name for path in Path().iterdir()] == ["m"]


def test_a_model_brings_its_rules(model):
    wanted = analysis.hint(State.parse(POSITION, RULES), model=model)
    answer = document(f"hint {POSITION} --model m")
    assert [option["value"] for option in answer["options"]] == [o.value for o in wanted]
    assert document(f"hint {POSITION} --model m {FLAGS}") == answer


def test_experts_play_by_the_model(model):
    players = [bots.Expert("casual", model=model), bots.Expert()]
    wanted = simulate(players, games=20, seed=1, rules=RULES)
    answer = document("simulate expert:2 cantstop.bots:Expert --games 20 --seed 1 --model m")
    assert answer["mean_rolls"] == wanted.mean_rolls
    assert [bot["untrained"] for bot in answer["bots"]] == [False, True]


@pytest.mark.parametrize("line", ["play", "simulate expert glenn --games 1"])
def test_an_untrained_expert_is_pointed_out(model, line):
    assert "not trained for these rules" in run(f"{line} {FLAGS}").out
    assert "not trained" not in run(f"{line} --model m").out + run(line).out


def test_a_game_with_a_model_has_hints_and_a_review(model):
    _, out, err = run("play --model m --save g", answers=["1223", "h", "a"])
    assert "Chance to win" in out
    assert err.endswith("--resume g --model m\n")
    decisions = analysis.review(Game.load("g"), model=model)
    assert sum(p["decisions"] for p in document("review g --model m")["players"]) == len(decisions)
    assert "cantstop train, and give it as --model" in refusal("review g")


def test_balance_reports_what_the_library_finds(model):
    wanted = analysis.balance(RULES, 4, 1, model)
    line = "balance --model m --games 4 --seed 1"
    assert document(line) == wanted.to_dict()
    assert run(f"{line} --html page.html").out.split() == str(wanted).split()
    assert Path("page.html").read_text("utf-8") == wanted.to_html()
    assert "exists already" in refusal(f"{line} --html page.html")


@pytest.mark.slow
def test_balance_trains_if_it_must_and_can_keep_the_model():
    first = run(f"balance {FLAGS} --games 4 --seed 1 --effort 0.0002 --save kept")
    assert Model.load("kept").rules == RULES
    assert run("balance --games 4 --seed 1 --model kept").out == first.out
    assert "No model was saved" in run("balance --games 1 --save none").err


def test_a_model_for_other_rules_is_refused_by_name(model):
    Game().save("g")
    Path("cut").write_bytes(Path("m").read_bytes()[:-9])
    assert "m was trained for 2 players, not 3" in refusal("play A B C --model m")
    assert re.search("m was trained for .*markers=2", refusal("play --model m --markers 2"))
    assert "'teams' differs from the rules in m" in refusal("play --model m --variant teams")
    for line in ("review g", "play --resume g"):
        assert "m was trained for" in refusal(f"{line} --model m")
    for name in ("cut", "g", "absent"):
        assert name in refusal("simulate expert expert --model", name)


@pytest.mark.slow
def test_from_a_house_rule_to_hints_in_its_own_unit():
    Path("mine.py").write_text(MINE)
    out = run(
        f"train {SMALL} --variant mine:Skip --players 1 --goal Score --effort 2e-4 --save m"
    ).out
    assert Model.load("m", [__import__("mine").Skip]).goal == "score"
    advice = shlex.split(out.splitlines()[-1])[1:]
    out = run("", *advice, "--save", "g", answers=["1223", "a", "h", "skip"]).out
    assert re.search(r"Final score(.|\n)*skip .* \d\.\d\d ", out)
    assert document("review g --model m --variant mine:Skip")["measure"] == "score"
    assert "--variant module:Name" in refusal("play --model m")
