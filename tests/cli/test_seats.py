"""Who plays: levels, the user's own bots, names from other programs, and leaving a game."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from command_line import SMALL, document, position_after, refusal, run

from cantstop import Game, Rules, bots, simulate

MINE = """
class Timid:
    def choose_move(self, state):
        return state.legal_moves()[0]
    def should_stop(self, state):
        return True

class Broken(Timid):
    def should_stop(self, state):
        raise EOFError("no more ideas")
"""


@pytest.mark.parametrize("word", ["expert:casual", "expert:2", " Expert : CASUAL "])
def test_a_level_is_a_bot_in_every_command(word):
    wanted = simulate([bots.Expert("casual"), bots.Random()], games=5, seed=1)
    answer = document("simulate --games 5 --seed 1", word, "random")
    assert answer["mean_rolls"] == wanted.mean_rolls
    run("play --seed 1 --save game.json", word, "Ann")
    game = Game(seed=1)
    game.play_turn(bots.Expert("casual"))
    assert Game.load("game.json").history == game.history
    assert "expert:casual rolled" in run("play --resume game.json", answers=["forfeit"]).out


@pytest.mark.parametrize("command", ["play Ann", "simulate"])
@pytest.mark.parametrize("word", ["expert:0", "expert:casul", "expert:"])
def test_a_wrong_level_lists_the_right_ones(command, word):
    assert "beginner, casual" in refusal(command, word)


def test_a_name_that_is_a_level_is_pointed_out():
    _, out, err = run("play Casual Ann")
    assert "Casual: bust chance" in out
    assert "seated as a person. The bot of that level is expert:casual" in err
    assert "did you mean expert:casual?" in refusal("simulate casual")


def test_your_own_bot_plays_and_a_saved_game_never_imports_it():
    Path("mine.py").write_text(MINE)
    _, out, err = run("play mine:Timid Ann")
    assert "Timid stopped" in out
    advice = shlex.split(err.partition("To go on: cantstop ")[2])
    del sys.modules["mine"]
    assert "give them as the seats: mine:Timid Ann" in refusal("play --resume", advice[-1])
    assert document("review", advice[-1])["players"][0]["name"] == "Timid"
    assert "mine" not in sys.modules
    assert "Timid stopped" in run("", *advice, answers=["forfeit"]).out


def test_a_bot_that_fails_gets_one_line_and_the_game_is_kept():
    Path("mine.py").write_text(MINE)
    status, _, err = run("play mine:Broken Ann")
    assert status == 2
    assert err.endswith("EOFError: no more ideas (mine.py, line 10)\n")
    assert Game.load("cantstop-game-1.json").action_count == 2


@pytest.mark.parametrize(
    ("noted", "names"),
    [
        (["Zoë", "\x1b[2J"], ["Zoë", "?[2J"]),
        (["expert", "expert"], ["expert 1", "expert 2"]),
        ({"1": "Bo"}, ["player 0", "Bo"]),
        ([None, 7], ["player 0", "player 1"]),
        (["Ann"], ["player 0", "player 1"]),
        ("AB", ["player 0", "player 1"]),
    ],
)
def test_names_that_another_program_noted(noted, names):
    game = Game(Rules())
    game.notes["names"] = noted
    game.save("game.json")
    assert [player["name"] for player in document("review game.json")["players"]] == names
    assert f"{names[0]}: bust chance" in run("play --resume game.json").out


def test_forfeiting_loses_the_climb_and_can_be_undone():
    turn = ["3426", "7+8", "Forfeit"]
    assert position_after("Ann Bo", *turn) == "-/- p1 - roll"
    assert position_after("Ann glenn", *turn, "u") == "-/- p0 7:1,8:1 decide"
    assert "Ann forfeited the turn" in run("play Ann Bo", answers=turn).out


def test_anyone_can_resign_in_anyones_turn():
    assert position_after("Ann Bo Cy", "resign") == "-/-/- p1 - roll resigned:0"
    assert position_after("Ann Bo Cy", "resign BO", "forfeit") == "-/-/- p2 - roll resigned:1"
    assert position_after("Ann glenn Cy", "resign glenn", "u") == "-/-/- p0 - roll"
    out = run("play Ann Bo Cy", answers=["resign bo", "resign bo", "resign"]).out
    assert "not 'bo': type resign and one of Ann, Cy" in out
    assert re.search(r"Ann resigned\n(.|\n)*Cy won", out)


def test_the_bots_play_on_when_the_last_person_resigns():
    out = run(f"play Ann glenn rule28 {SMALL}", answers=["resign"]).out
    assert re.search(r"(glenn|rule28) won\s*$", out)


def test_typing_for_a_bot_does_not_give_up_for_it():
    answers = ["resign", "forfeit"]
    assert position_after("glenn Ann --real-dice", *answers) == "-/- p0 - roll"


def test_review_prices_the_decisions_before_a_resignation():
    run("play Ann Bo --save game.json", answers=["3434", "7+7", "s", "resign"])
    assert [player["decisions"] for player in document("review game.json")["players"]] == [2, 0]
    assert re.search("Ann .* won.*\n.*Bo .* resigned", run("review game.json").out)
