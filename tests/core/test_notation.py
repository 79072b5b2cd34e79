import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from omens import Omens

from cantstop import CantStopError, FormatError, InvalidStateError, Rules, State
from cantstop._formats import _notation

LINE = '6:2,7:13/3:4 p1 5:6,12:1 2,3,4,6 left=(1,-2,none) who="%41nn%20%4c"'

texts = st.text(st.characters(), max_size=6)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**255), 2**255) | texts,
    lambda inner: st.lists(inner, max_size=3).map(tuple),
    max_leaves=6,
)


def test_each_part_is_read():
    state = State.parse(LINE)
    assert state.banked == ({6: 2, 7: 13}, {3: 4})
    assert (state.player, state.markers, state.dice) == (1, {5: 6, 12: 1}, (2, 3, 4, 6))
    assert state.data == {"left": (1, -2, None), "who": "Ann L"}
    assert state.notation() == LINE
    assert LINE in repr(state)


@pytest.mark.parametrize(
    "typed",
    [
        LINE.upper(),
        f"  {LINE}\r\n",
        f"\ufeff{LINE}\n",
        LINE.replace(" ", " \t\xa0"),
        "".join(f" {letter} " if letter in ",:/=()" else letter for letter in LINE),
        LINE.replace("6:2,7:13", "7:13,6:2").replace("2,3,4,6", "6,2,4,3"),
        LINE.replace("-", "\u2013"),
    ],
)
def test_as_people_type_it(typed):
    assert State.parse(typed) == State.parse(LINE)


@given(st.dictionaries(texts | st.just("\ud800"), values, max_size=4))
def test_any_data_survives_in_either_case(data):
    state = State().replace(data=data)
    line = state.notation()
    assert line.isascii()
    assert line.isprintable()
    assert State.parse(line).data == State.parse(line.upper()).data == data
    assert State.parse(line).notation() == line


def test_the_most_data_that_a_state_holds_is_read_back():
    state = State().replace(data={"a": "\U0001f3b2" * 99_998, "b": (1 - 2**256,) * 9_996})
    assert State.parse(state.notation()) == state


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "too few parts"),
        ("-/- p0 -", "too few parts"),
        ("-/- 0 - roll", "'0' as the player"),
        ("7/- p0 - roll", "'7' as tokens"),
        ("-/-/7 p0 - roll", "'7' as tokens"),
        ("7:1,7:2/- p0 - roll", "column 7 only once"),
        ("-/- p0 7:\u0663 decide", "as markers"),
        (f"-/- p0 7:{'9' * 5000} decide", "as markers"),
        ("-/- p0 - move", "as the phase"),
        ("-/- p0 - 1,2,3", "as the phase"),
        ("-/- p0 - roll extra", "key=value"),
        ("-/- p0 - roll a=1 a=1", "only once"),
        ("-/- p0 - roll a=1.5", "one value"),
        ("-/- p0 - roll a=(1", "as data"),
        ("-/- p0 - roll a=(1,)", "as data"),
        ('-/- p0 - roll a="%ff"', "UTF-8"),
        ('-/- p0 - roll a="%f"', "UTF-8"),
        ("-/- p0 - roll a=" + "(" * 100_000, "as data"),
        ("-" * 3_000_000, "characters"),
        ("\x1b[2J/- p0 - roll", r"\\x1b"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_unreadable_text(text, message):
    with pytest.raises(FormatError, match=message):
        State.parse(text)


@pytest.mark.parametrize(
    "text", ["-/-/- p0 - roll", "-/-/-/-/- p0 - roll", "-/- p2 - roll", "2:259/- p0 - roll"]
)
def test_impossible_positions(text):
    with pytest.raises(InvalidStateError):
        State.parse(text)


def test_wrong_types():
    with pytest.raises(TypeError):
        State.parse(LINE.encode())
    with pytest.raises(TypeError):
        State.parse(LINE, Rules)


@given(st.integers(0, len(LINE)), st.integers(0, 3), st.text('019:,/-p =()"%x', max_size=3))
def test_mangled_text_is_refused_or_is_a_sound_state(at, cut, inserted):
    try:
        state = State.parse(LINE[:at] + inserted + LINE[at + cut :])
    except CantStopError as error:
        assert isinstance(error, FormatError | InvalidStateError)  # noqa: PT017
    else:
        assert State.parse(state.notation()) == state


@pytest.mark.parametrize(
    "dice", ["2 3 4 6", "2346", "2-3-4-6", "2\u20133\u20134\u20136", "6, 4, 3, 2"]
)
def test_dice_as_people_type_them(dice):
    assert State.parse(f"-/- p0 - {dice} a=1") == State.parse("-/- p0 - 2,3,4,6 a=1")


@pytest.mark.parametrize("dice", ["2 3 4", "2 3 4 6 6", "234", "23466", "23,4,6"])
def test_dice_that_are_not_four(dice):
    with pytest.raises(FormatError, match="4 dice such as 2,3,4,6"):
        State.parse(f"-/- p0 - {dice}")


@pytest.mark.parametrize("dice", ["4 5 6 | 1", "654|1", "4,5,6|1", "4-5-6 |1"])
def test_a_die_apart_as_the_pictures_show_it(dice):
    rules = Rules(dice=(3, 1))
    assert State.parse(f"-/- p0 - {dice} a=1", rules).dice == (4, 5, 6, 1)


@pytest.mark.parametrize("dice", ["1 | 4 5 6", "45|61", "456|1|2", "456|"])
def test_a_bar_in_the_wrong_place(dice):
    with pytest.raises(FormatError, match="cannot read"):
        State.parse(f"-/- p0 - {dice}", Rules(dice=(3, 1)))


def test_capitals_in_data_are_kept():
    assert State.parse('-/- P0 - Roll Host="Ann" won=True').data == {"Host": "Ann", "won": True}


OMENS = Rules(heights=(2, 3, 2), columns=(3, 7, 18), sides=6, dice=(3, 1), variants=[Omens()])
ASKED = State(OMENS).choose("good").with_marker(7, 2).stop()
LINES = {
    "-/- p0 - roll draw:0:%4fmen:good/2,%42ad%20%c3%a9/1": State(OMENS),
    '-/- p0 7:2 decide ask:0:veto:p1:yes,no:no then:stop %4fmen="good"': ASKED,
    '-/- p0 7:2 decide must-roll %4fmen="good"': ASKED.choose("yes"),
    '-/- p0 7:2 2,4,6,1 %4fmen="good"': ASKED.choose("yes").roll((6, 2, 4, 1)),
}


@pytest.mark.parametrize("line", LINES)
def test_questions_draws_and_a_die_apart(line):
    state = LINES[line]
    assert state.notation() == line
    for typed in line, line.upper(), "".join(f" {c} " if c in ",:/" else c for c in line):
        assert State.parse(typed, OMENS) == state
    assert pickle.loads(pickle.dumps(state)) == state


def test_the_die_apart_stays_last_however_it_is_typed():
    for dice in "6 4 2 1", "6421", "6,4,2/1", "6,4,2+1":
        assert State.parse(f"-/- p0 - {dice}", OMENS).dice == (2, 4, 6, 1)


@pytest.mark.parametrize(
    ("rest", "error", "message"),
    [
        ("ask:0:veto:yes,no", FormatError, "as a question: expected one such as ask:0:"),
        ("draw:0:omen:good,bad", FormatError, "as a question"),
        ("must-roll must-roll", FormatError, "key=value"),
        ("ask:1:veto:p1:yes", InvalidStateError, "no variant 1"),
        ("ask:0:veto:p2:yes", InvalidStateError, "Omens cannot ask 'veto'"),
        ("ask:0:veto:p1:yes:no", InvalidStateError, "not among"),
        ("draw:0:omen:good/0", InvalidStateError, "each weight is 1 or more"),
        ("then:stop", InvalidStateError, "a question must wait"),
        ("must-roll", InvalidStateError, "can be made to roll"),
    ],
)
def test_a_question_that_cannot_be(rest, error, message):
    with pytest.raises(error, match=message):
        State.parse(f"-/- p0 - roll {rest}", OMENS)


def test_a_long_line_of_questions_is_read_back():
    state, options = State(OMENS), [f"{number}" + "\U0001f3b2" * 97 for number in range(1000)]
    for topic in "abc":
        state = state.ask(Omens(), topic, options)
    assert len(line := state.notation()) > _notation.MAX_LENGTH
    assert State.parse(line, OMENS) == state


def outcome(read, *arguments):
    try:
        return read(*arguments)
    except CantStopError as error:
        return type(error), str(error)


@pytest.mark.parametrize("line", ["6:2,7:13/- p1 5:6,12:1 2,3,4,6 a=1", "-/3:4 p0 7:1 decide"])
def test_the_compiled_reader_agrees_with_the_plain_one(line):
    for at in range(len(line) + 1):
        for inserted in ["", *"019:,/- pa\0"]:
            for text in line[:at] + inserted + line[at:], line[:at] + inserted + line[at + 1 :]:
                assert outcome(State.parse, text) == outcome(_notation.read, text, Rules())


def test_the_fullest_board():
    rules = Rules(6, heights=[99] * 23, markers=8, dice=(2, 1))
    rows = [dict.fromkeys(range(2, 25), 90 + player) for player in range(6)]
    markers = dict.fromkeys(range(17, 25), 98)
    state = State(rules).replace(player=5, banked=rows, markers=markers, dice=(12, 12, 10))
    assert state.notation().endswith(
        "24:95 p5 17:98,18:98,19:98,20:98,21:98,22:98,23:98,24:98 12,12,10"
    )
    assert State.parse(state.notation(), rules) == state


def test_true_and_one_are_written_apart():
    lines = [State().with_data({"a": value}).notation() for value in (1, True, (1,), (True,))]
    assert [line.split("=")[1] for line in lines] == ["1", "true", "(1)", "(true)"]
