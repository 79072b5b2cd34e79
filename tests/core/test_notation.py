import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantstop import CantStopError, FormatError, InvalidStateError, Rules, State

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


def test_capitals_in_data_are_kept():
    assert State.parse('-/- P0 - Roll Host="Ann" won=True').data == {"Host": "Ann", "won": True}
