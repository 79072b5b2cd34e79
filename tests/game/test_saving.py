import json
import os
import re
import signal
import stat
import subprocess
import sys
import tracemalloc
from dataclasses import dataclass
from itertools import chain, repeat
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import QUIET, Earthquake, act_in_any_way, played

from cantstop import (
    CantStopError,
    FormatError,
    Game,
    IllegalActionError,
    Rules,
    State,
    Variant,
    variants,
)
from cantstop._game import _saving

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture(scope="module")
def text():
    game = played(12, Rules(players=3), 2**64 - 1, first_player="roll")
    game.notes["names"] = ["Zoë", 'a "[{\\', "\U0001f3b2"]
    return game.to_json()


def edited(text, **fields):
    return json.dumps(json.loads(text) | fields)


def resaved(text, **options):
    return json.dumps(json.loads(text), ensure_ascii=False, **options)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_an_editor_may_save_it_again(text, encoding, tmp_path):
    content = resaved(text, indent="\t", sort_keys=True).replace("\n", "\r\n").encode(encoding)
    (tmp_path / "game.json").write_bytes(content)
    assert Game.load(tmp_path / "game.json").to_json() == text
    assert Game.from_json(memoryview(content)).to_json() == text


def test_text_may_keep_its_byte_order_mark(text):
    assert Game.from_json("\ufeff" + resaved(text, separators=(",", ":"))).to_json() == text


@pytest.mark.parametrize("double", [float, lambda digits: int(float(digits))])
def test_a_reader_that_holds_numbers_as_doubles_loses_nothing(double):
    game = played(40, Rules(players=3), 2**64 - 1, act_in_any_way, first_player="roll")
    game.resign(game.state.player)
    game.notes["users"] = [{"id": 2**60 + 1}, -(10**30) - 1]
    loaded = Game.from_json(json.dumps(json.loads(game.to_json(), parse_int=double)))
    assert loaded.to_json() == game.to_json()


def test_a_long_number_that_was_changed_by_hand_stays_changed():
    game = Game()
    game.notes.update(a=2**60 + 1, b=[2**60 + 1])
    assert Game.from_json(edited(game.to_json(), notes={"a": 5})).notes == {"a": 5}


def test_the_short_cut_reads_what_json_does_after_any_slip():
    game = Game(State().roll((5, 5, 6, 6)), seed=1)
    game.advance((10, 12)), game.stop(), game.roll(), game.undo(), game.roll(QUIET)
    text, taken = game.to_json(), 0
    assert _saving._parse_as_written(text) == json.loads(text)
    for at in range(text.index('"notes"'), len(text) + 1):
        for letter in ["", *'01, ]}"\0\né']:
            for slip in text[:at] + letter + text[at:], text[:at] + letter + text[at + 1 :]:
                if (fields := _saving._parse_as_written(slip)) is not None:
                    assert fields == json.loads(slip)
                    taken += slip != text
    assert taken > 20


def test_every_truncation_is_refused(text):
    for content in text.rstrip(), text.rstrip().encode("utf-16"):
        for length in range(len(content)):
            with pytest.raises(FormatError):
                Game.from_json(content[:length])


@pytest.mark.parametrize(
    "data",
    [
        *("null", "[]", "{}", "7", "NaN", "]]]]", "<html>", '{"format": "chess"}', "9" * 5000),
        *(b"\x89PNG\r\n\x1a\n", b"\xff\xfe\x00", b"\0" * 9, json.dumps(State().to_dict())),
    ],
    ids=lambda data: repr(data[:9]),
)
def test_foreign_data_is_refused(data):
    with pytest.raises(FormatError, match="not a saved game"):
        Game.from_json(data)


@pytest.mark.parametrize("number", ["1e999", "-1e999", "-Infinity", "NaN"])
def test_a_note_that_could_not_be_saved_again_is_refused(number):
    text = Game().to_json().replace('"notes": {}', '"notes": {"rating": 1.5}')
    assert Game.from_json(text).notes == {"rating": 1.5}
    with pytest.raises(FormatError, match="not a finite number"):
        Game.from_json(text.replace("1.5", number))


@pytest.mark.parametrize("data", [None, 7, {}])
def test_what_is_not_text_is_a_type_error(data):
    with pytest.raises(TypeError):
        Game.from_json(data)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"version": 4, "novelty": 1}, "version 4.*needs a newer cantstop"),
        ({"version": 0}, "this release reads 1 to 3$"),
        ({"version": True}, "must be an integer"),
        ({"names": []}, "no field 'names'"),
        ({"rules": Rules().to_dict() | {"players": 9}}, "players"),
        ({"start": "-/-/- p7 - roll"}, "player"),
        ({"seed": 7}, "string of digits"),
        ({"seed": str(2**64)}, "string of digits"),
        ({"seed": "\N{ARABIC-INDIC DIGIT SEVEN}"}, "string of digits"),
        ({"seed": "7"}, "the seed gives other dice for roll 1"),
        ({"notes": []}, "must be an object"),
        ({"own_dice": True}, "not both"),
        ({"check": {"play": 1}}, "'check' is damaged"),
        ({"exact_notes": [["names", "x"]]}, "end in digits"),
        ({"draws": [{"topic": "a", "answer": "b"}]}, "the opening .* no draw 'a'"),
        ({"seed": None, "rolled_for_first": [QUIET] * 3}, "ends before anyone has won"),
        ({"seed": None, "rolled_for_first": [[7] * 4] * 3}, "each from 1 to 6"),
        ({"seed": None, "rolled_for_first": [[6] * 4, *[QUIET] * 3]}, "goes on after player 0"),
        (
            {"seed": None, "rolled_for_first": [[6] * 4, QUIET, QUIET], "start": "-/-/- p1 - roll"},
            "player 0 wins it",
        ),
    ],
)
def test_a_wrong_field_is_named(text, fields, message):
    with pytest.raises(FormatError, match=message):
        Game.from_json(edited(text, **fields))


def test_a_field_given_twice_is_refused(text):
    with pytest.raises(FormatError, match="'actions' twice"):
        Game.from_json(text.replace('"notes"', '"actions": [], "notes"'))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"type": "advance", "move": [7]}, "cannot"),
        ({"type": "roll", "dice": [6, 6, 6, 6]}, "the seed gives other dice"),
        ({"type": "roll", "dice": [6, 6, 6, 7], "typed": True}, "from 1 to 6"),
        ({"type": "roll", "dice": [6, 6, 6, 5.5], "typed": True}, "integers"),
        ({"type": "roll", "dice": [6, 6, 6, 6], "typed": 1}, "expected"),
        ({"type": "stop", "player": 0}, "expected"),
        ({"type": "undo"}, "expected"),
        ({"type": "choose", "choice": 1}, "expected"),
        ({"type": "choose", "choice": "tip"}, "no choices here"),
        ({"type": "resign"}, "expected"),
        ({"type": "resign", "player": True}, "expected"),
        ({"type": "resign", "player": 2**70}, "no player"),
        ({"type": "forfeit", "player": 0}, "expected"),
        ("stop", "expected"),
    ],
)
def test_the_action_that_fails_is_named(action, message):
    saved = json.loads(played(2).to_json())
    saved["actions"] += [action, {"type": "stop"}]
    with pytest.raises(FormatError, match=f"action 3 .*{message}"):
        Game.from_json(json.dumps(saved))


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


@pytest.mark.parametrize("junk", [..., None, True, -1, 1.5, 2**64 + 1, "x", [[]], {"a": 1}])
def test_any_value_changed_is_refused_or_loads_a_sound_game(junk):
    saved = json.loads(played(6, Rules(players=3), first_player="roll").to_json())
    for parent, key in list(places(saved)):
        original = parent.copy()
        parent[key] = junk
        if junk is ...:
            del parent[key]
        try:
            game = Game.from_json(json.dumps(saved))
        except FormatError:
            pass
        else:
            assert json.loads(game.to_json()) == saved
        parent.clear()
        parent.extend(original) if isinstance(parent, list) else parent.update(original)


def test_a_variant_of_ones_own_must_be_named():
    game = played(40, Rules(variants=[Earthquake(3)]))
    with pytest.raises(FormatError, match="Earthquake.*variant_types"):
        Game.from_json(game.to_json())
    assert Game.from_json(game.to_json(), variant_types=[Earthquake]).state == game.state


def test_rules_are_made_once_for_the_same_text_and_classes():
    class Twin(Earthquake):
        variant_id = "Earthquake"

    def rules(salt, cls):
        return Game.from_json(Game(Rules(variants=[Earthquake(salt)])).to_json(), [cls]).state.rules

    assert rules(1, Earthquake) is rules(1, Earthquake)
    assert type(rules(1, Twin).variants[0]) is Twin
    assert rules(True, Earthquake).variants[0].salt is True


def test_data_that_a_variant_cannot_use_is_the_files_fault():
    text = Game(Rules(variants=[variants.SecondChance()])).to_json()
    start, bust = '-/- p0 2:3 decide second_chance.0="x"', {"type": "roll", "dice": [1, 1, 1, 1]}
    with pytest.raises(FormatError, match="action 1 .*must be a count"):
        Game.from_json(edited(text, start=start, actions=[bust]))


def test_a_hook_that_fails_in_a_replay_keeps_its_error_and_names_the_action():
    @dataclass(frozen=True)
    class Broken(Earthquake):
        variant_id = "Earthquake"

        def after_advance(self, before, move, after):
            raise KeyError

    with pytest.raises(KeyError) as caught:
        Game.from_json(played(5, Rules(variants=[Earthquake()])).to_json(), [Broken])
    assert any("action 2 " in note for note in caught.value.__notes__)


AWKWARD = st.text(st.sampled_from('"\\[{,\n\0é\ud800'))


@given(st.dictionaries(AWKWARD, AWKWARD | st.integers() | st.lists(AWKWARD), max_size=3))
def test_notes_are_kept(notes):
    game = Game()
    game.notes.update(notes)
    assert Game.from_json(game.to_json()).notes == notes


@pytest.mark.parametrize("key", [0, None, True, 1.5, (1, 2)])
def test_a_key_that_is_no_string_is_refused_at_any_depth_with_the_old_file_whole(key, old):
    game = Game()
    game.notes["a"] = [0, ({key: "new"},)]
    with pytest.raises(TypeError, match=re.escape(f"notes['a'][1][0][{key}]")):
        game.save(old)
    assert old.read_text() == Game().to_json()


@pytest.mark.filterwarnings("error")
def test_a_tuple_in_the_notes_becomes_a_list_quietly():
    game = Game()
    game.notes["names"] = ("Ann", "Bo")
    assert Game.from_json(game.to_json()).notes == {"names": ["Ann", "Bo"]}


def test_brackets_in_a_string_are_not_nesting():
    game = Game()
    game.notes.update(a="\\", b='"' + "[" * 100)
    assert Game.from_json(game.to_json()).notes == game.notes


@posix_only
def test_a_small_stack_is_enough_for_the_deepest_notes():
    program = """
import json, threading
from cantstop import CantStopError, Game
def run():
    game = Game()
    game.notes["deep"] = json.loads("[" * 62 + "]" * 62)
    assert Game.from_json(game.to_json()).notes == game.notes
    game.notes["loop"] = game.notes
    try:
        game.to_json()
    except CantStopError:
        print("refused")
threading.stack_size(128 * 1024)
threading.Thread(target=run).start()
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "refused\n"


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize(
    ("value", "error"),
    [
        ({1}, TypeError),
        (float("nan"), CantStopError),
        (nested(63), CantStopError),
    ],
)
def test_notes_that_would_not_load_are_not_saved(value, error):
    game = Game()
    game.notes["deepest"] = nested(62)
    assert Game.from_json(game.to_json()).notes == game.notes
    game.notes["bad"] = value
    with pytest.raises(error):
        game.to_json()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b" " * (2**26 + 1), "64 MiB"),
        (lambda: "[" * 10**6, "64 deep"),
        (lambda: '{"actions": [' + "{}," * 10**6 + "{}]}", "1,000,000 actions"),
    ],
)
def test_past_a_limit_nothing_is_parsed(make, message):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match=message):
            Game.from_json(data)
        assert tracemalloc.get_traced_memory()[1] < 10**6
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_the_longest_game_loads_and_can_grow_no_longer():
    @dataclass(frozen=True)
    class AlwaysBust(Variant):
        def moves(self, state, moves):
            return ()

    widest = {"type": "roll", "dice": [12] * 4, "typed": True}
    start = Game(Rules(heights=[3] * 23, variants=[AlwaysBust()])).to_json()
    game = Game.from_json(edited(start, actions=[widest] * 10**6), [AlwaysBust])
    with pytest.raises(IllegalActionError, match="1,000,000 actions") as refusal:
        game.roll()
    assert refusal.value.reason == "limit"
    assert len(game.to_json()) < 2**26


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "game.json"
    Game().save(str(path))
    return path


@pytest.mark.parametrize("error", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_and_no_other(old, error, monkeypatch):
    def fail(descriptor):
        raise error

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(error)):
        played(9).save(old)
    assert [file.read_text() for file in old.parent.iterdir()] == [Game().to_json()]


@posix_only
def test_a_kill_in_the_middle_of_writing_leaves_the_old_file(old):
    program = """
import resource, signal, sys
from cantstop import Game
game = Game()
game.notes["long"] = "x" * 9000
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
game.save(sys.argv[1])
"""
    result = subprocess.run([sys.executable, "-c", program, old], check=False)
    assert result.returncode == -signal.SIGXFSZ
    assert old.read_text() == Game().to_json()


@posix_only
def test_saving_keeps_permissions_and_links(old):
    old.chmod(0o600)
    link = old.with_name("link.json")
    link.symlink_to(old)
    played(9).save(link)
    assert (link.is_symlink(), stat.S_IMODE(old.stat().st_mode)) == (True, 0o600)
    assert Game.load(old).action_count == 9


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="only root gives files away")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_saving_keeps_the_owner_and_the_group(old, may_give_away, monkeypatch):
    def refuse(*arguments):
        raise PermissionError

    played(30).save(old)
    os.chown(old, 1234, 5678)
    old.chmod(0o640)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    played(9).save(old)
    found = old.stat()
    assert (found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)) == (1234, 5678, 0o640)
    assert [file.read_text() for file in old.parent.iterdir()] == [played(9).to_json()]

    calls = iter([None, OSError(28, "No space left")] if not may_give_away else [OSError(28, "")])
    monkeypatch.setattr(os, "fsync", Mock(side_effect=chain(calls, repeat(None))))
    with pytest.raises(OSError, match="28"):
        played(30).save(old)
    assert [file.read_text() for file in old.parent.iterdir()] == [played(9).to_json()]


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        Game().save(pipe)
        assert reader.read() == Game().to_json()
    assert pipe.is_fifo()


def test_an_error_names_the_callers_file(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        Game().save(tmp_path / "missing" / "game.json")
    assert caught.value.filename == str(tmp_path / "missing" / "game.json")
