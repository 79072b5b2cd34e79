"""``cantstop play``, with its answers piped in."""

import random
import re
from pathlib import Path
from threading import Timer

import pytest
from command_line import SMALL, position_after, refusal, run
from filelock import SoftFileLock

from cantstop import Game, Rules, State, events, variants

RESCUED = "cantstop-game-1.json"


def test_the_default_is_you_against_the_expert():
    status, out, err = run("play")
    assert (status, err) == (0, "")
    assert re.search(r"Y  You +0 of 3.*E  expert +0 of 3", out, re.DOTALL)
    assert list(Path().iterdir()) == []  # nothing was played, so nothing is kept


def test_pairings_come_with_their_dice_and_the_bust_chance():
    out = run("play Ann Bo", answers=["3 4 3 4", "6 8", "1 1 3 4", "7"]).out
    assert re.search(r"a +6\+8 +\[3\]\[3\]  \[4\]\[4\] +then bust chance 0\.0%", out)
    assert re.search(r"b +7 +\[1\]\[1\]  \[3\]\[4\] +then bust chance 8\.0%", out)
    assert "Ann: bust chance 8.0%; (r)oll or (s)top" in out


def test_unplayable_pairings_tops_and_claims():
    answers = ["1 1 1 1", "", "1 1 6 6", "2", "S"]
    out = run("play Ann Bo --markers 1", answers=answers).out
    assert re.search(r"7\+7 +\[1\]\[6\]  \[1\]\[6\] +cannot be played", out)
    assert "tops 2" in out
    assert "Ann stopped: 3 up on 2\nAnn claimed column 2!" in out


def test_busts():
    answers = ["1111", "", "6666", "6666"]
    out = run("play Ann Bo --markers 1 --variant second-chance", answers=answers).out
    assert re.findall("Bust.*", out) == ["Bust, but forgiven!", "Bust!"]


@pytest.mark.parametrize("move", ["7+8", "8 7", " 7 , 8 ", "7-8", "c", " C "])
def test_moves_as_typed(move):
    assert position_after("Ann Bo", "3 4 2 6", move) == "-/- p0 7:1,8:1 decide"


@pytest.mark.parametrize("dice", ["3426", "3,4,2,6", "3-4-2-6", " 3  4 2 6 ", "[3][4][2][6]"])
def test_dice_as_typed(dice):
    assert position_after("Ann Bo --real-dice", dice) == "-/- p0 - 2,3,4,6"


def test_a_mistyped_answer_asks_again():
    at_roll = ["s", "u", "7", "1 2 3 7", "1 2 3 4 5", "a", "\x1b[A", "9" * 5000, "²"]
    at_move = ["", "r", "stop", "d", "7", "7+9", "78", "1 2 3 4", "7+x", "[/b]"]
    at_decide = ["", "rs", "7+8"]
    answers = [*at_roll, "3 4 2 6", *at_move, "7+8", *at_decide, "STOP"]
    assert position_after("Ann Bo", *answers) == "7:1,8:1/- p1 - roll"
    out = run("play Ann Bo", answers=answers).out
    assert "cannot play 7 alone" in out
    assert "not 'rs': type r to roll or s to stop" in out
    assert "\x1b" not in out


def test_help_and_board_change_nothing():
    out = run("play Ann Bo", answers=["3426", "?", "Board"]).out
    assert "save [FILE]" in out
    assert "\n-/- p0 - 2,3,4,6\n" in out
    assert Game.load(RESCUED).action_count == 1


def test_undo_takes_back_one_answer():
    turn = ["3426", "7+8", "s"]
    assert position_after("Ann Bo", *turn, "u") == "-/- p0 7:1,8:1 decide"
    assert position_after("Ann Bo", *turn, "u", "Undo", "5+10") == "-/- p0 5:1,10:1 decide"


def test_undo_goes_back_over_the_bots_turns():
    assert position_after("Ann glenn random", "3426", "7+8", "s", "u") == "-/-/- p0 7:1,8:1 decide"
    assert "nothing to undo" in run("play glenn Ann", answers=["u"]).out


def test_real_dice_are_typed_for_bots_too_and_can_be_corrected():
    answers = ["", "r", "1111", "s", "u", "6666"]
    assert position_after("rule28 Ann --real-dice", *answers) == "-/- p0 12:2 decide"


def test_the_seed_gives_the_librarys_dice_and_survives_undo():
    wanted = Game(seed=5).roll()[0].state.notation()
    assert position_after("Ann Bo --seed 5", "r", "u", "") == wanted


def test_bots_alone_play_a_whole_game_the_same_way_each_time():
    line = f"play random Random glenn rule28 --seed 3 {SMALL}"
    first = run(line)
    assert first == run(line) != run(line.replace("seed 3", "seed 4"))
    assert re.search(r"won\s*$", first.out)
    assert list(Path().iterdir()) == []


def test_seats_of_one_name_are_numbered():
    assert re.search("Ann 1.*Bo .*Ann 2", run("play Ann Bo Ann").out, re.DOTALL)


@pytest.mark.parametrize("name", ["[red]Al[/red]", "[/x]", ":smile:", "a\\", "{0} %s"])
def test_names_are_not_markup(name):
    assert f"{name} rolled" in run("play", name, answers=[""]).out


def test_names_are_not_escape_codes():
    out = run("play", "\x1b[2JAl\x07\nx", answers=[""]).out
    assert "?[2JAl? x rolled" in out
    game = Game.load(RESCUED)
    game.notes["cantstop.play"]["seats"][0]["name"] = "\x1b]0;x\x07"
    game.save(RESCUED)
    assert "?]0;x?: move" in run(f"play --resume {RESCUED}").out


def test_a_saved_seat_without_a_name_gets_one():
    game = Game(Rules(1))
    game.notes["cantstop.play"] = {"seats": [{"name": " ", "bot": None}], "real_dice": False}
    game.save("game.json")
    assert "player 0: bust chance" in run("play --resume game.json").out


@pytest.mark.slow
@pytest.mark.parametrize("variant", variants.__all__)
def test_any_answers_lead_to_the_end_under_every_variant(variant):
    keys = [*"rrrsssaaabchu?", "", "board", "3+4", "4", "1 2 3 3", "9 9 9 9", "x"]
    answers = random.Random(variant).choices(keys, k=5000)
    line = f"play Ann expert Bo random --seed 1 {SMALL} --markers 2 --variant {variant}"
    status, out, err = run(line, answers=answers)
    assert (status, err) == (0, "")
    assert re.search(r"won\s*$", out)


def test_six_long_names_on_the_widest_board_fit():
    names = [letter * 24 for letter in "ABCDEF"]
    out = run("play --sides 12", *names, answers=["12 11 10 12", "h", "a", "h", "s"]).out
    assert "22 23 24" in out


def test_a_resumed_game_goes_on_as_if_never_left():
    line, turn = "play Ann random --seed 2", ["r", "a", "s"]
    run(f"{line} --save whole.json", answers=turn * 3)
    _, _, err = run(line, answers=[*turn, "r", "q"])
    assert err == f"Saved. To go on: cantstop play --resume {RESCUED}\n"
    run(f"play --resume {RESCUED}", answers=["a", "s", *turn])
    assert Path(RESCUED).read_text() == Path("whole.json").read_text()


def test_resume_remembers_real_dice_and_takes_new_seats():
    run("play Ann Bo --real-dice", answers=["3426", "a", "s"])
    assert "Di: bust chance 0.0%; four dice" in run(f"play Cy Di --resume {RESCUED}").out
    assert "2 seats" in refusal(f"play Cy --resume {RESCUED}")
    assert "own rules" in refusal(f"play --seed 0 --resume {RESCUED}")
    assert "own rules" in refusal(f"play --markers 3 --resume {RESCUED}")


def test_a_game_saved_by_the_library_can_be_resumed():
    game = Game(State(Rules()).replace(banked=[{2: 3, 3: 5}, {}], markers={12: 3}))
    game.save("game.json")
    _, out, err = run("play --resume game.json", answers=["s"])
    assert "player 0 won" in out
    assert "cantstop review" in err
    assert isinstance(Game.load("game.json").history[-1], events.GameOver)


def test_no_other_file_is_written_over():
    for name in (RESCUED, "notes.txt"):
        Path(name).write_text("mine")
    assert "exists already" in refusal("play --save notes.txt")
    _, out, err = run("play", answers=["", "save notes.txt", "save no/such/folder.json"])
    assert "exists already" in out
    assert "cannot save" in out
    assert "cantstop-game-2.json" in err
    assert Path(RESCUED).read_text() == Path("notes.txt").read_text() == "mine"


def test_save_keeps_the_file_up_to_date():
    run("play Ann Bo", answers=["3426", 'SAVE "My Game.json"', "a", "save My Game.json", "s"])
    assert [path.name for path in Path().iterdir()] == ["My Game.json"]
    assert Game.load("My Game.json").action_count == 3


def test_a_file_that_something_else_changed_is_left_alone():
    run("play Ann Bo --save game.json", answers=["3426"])
    theirs = Game.load("game.json")
    theirs.advance((5, 10))

    def answers():
        theirs.save("game.json")
        yield from ["7+8", "s"]

    err = run("play --resume game.json", answers=answers()).err
    assert err.splitlines() == [
        "cantstop: something else changed game.json, so this game goes on in game-1.json",
        "Saved. To go on: cantstop play --resume game-1.json",
    ]
    assert Game.load("game.json").history == theirs.history
    assert Game.load("game-1.json").state.notation() == "7:1,8:1/- p1 - roll"


def test_a_game_whose_folder_refuses_it_is_saved_elsewhere(monkeypatch, tmp_path):
    save = Game.save

    def picky(game, path):
        if not path.is_absolute():
            raise PermissionError(13, "Permission denied", str(path))
        save(game, path)

    monkeypatch.setattr(Game, "save", picky)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert "Permission denied" in run("play", answers=[""]).err
    assert [Game.load(path).action_count for path in tmp_path.glob("*/*.json")] == [1]


@pytest.mark.parametrize("command", ["play --resume", "review"])
def test_bad_files(command):
    Path("empty.json").touch()
    Path("cut.json").write_text(Game().to_json()[:-20])
    Path("binary.json").write_bytes(bytes(range(256)))
    Path("folder").mkdir()
    for name in ("absent.json", "empty.json", "cut.json", "binary.json", "folder"):
        assert name in refusal(command, name)
    assert "not a file name" in refusal(command, "")
    for note in (3, {"seats": [], "real_dice": False}, {"seats": [1, 2], "real_dice": False}):
        game = Game()
        game.notes["cantstop.play"] = note
        game.save("notes.json")
        assert "seat" in refusal(command, "notes.json")


def test_play_starts_from_a_position():
    start = "-/7:2/2:1 p1 8:3 decide"
    assert run("play Ann Bo Cy --save game.json --start", start, answers=["s"]).status == 0
    game = Game.load("game.json")
    assert (game.state_at(0).notation(), game.state.banked[1]) == (start, {7: 2, 8: 3})
    assert "3 seats" in refusal("play Ann Bo --start", start)
    assert re.search("You .*expert 2", run("play --start", "-/-/- p0 - roll").out, re.DOTALL)


def test_a_save_waits_for_the_lock_and_makes_no_folder():
    def answers():
        lock = SoftFileLock(".cantstop.lock", thread_local=False)
        lock.acquire()
        Timer(0.2, lambda: (Path("game.json").write_text("theirs"), lock.release())).start()
        yield from ["save game.json", "save no/folder.json"]

    assert "exists already" in run("play Ann Bo", answers=answers()).out
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("game.json", "theirs")]
