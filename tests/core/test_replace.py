import enum
import functools
from dataclasses import dataclass

import numpy as np
import pytest

from cantstop import InvalidStateError, Phase, Rules, State, Variant

WON = [{2: 3, 3: 5, 12: 3}, {}]


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("7:2/- p1 6:1 1,2,3,4 a=1", {}, "7:2/- p1 6:1 1,2,3,4 a=1"),
        ("7:2/- p0 - roll", {"banked": [{7: 0, 8: 1}, {}]}, "8:1/- p0 - roll"),
        ("-/- p0 - decide", {"data": {"a": 1}}, "-/- p0 - decide a=1"),
        ("-/- p0 - decide", {"player": 0}, "-/- p0 - roll"),
        ("-/- p0 - roll", {"markers": {7: 1}}, "-/- p0 7:1 decide"),
        ("-/- p0 7:1 decide", {"markers": {7: 0}}, "-/- p0 - roll"),
        ("-/- p0 7:1 decide", {"markers": {}, "phase": Phase.DECIDE}, "-/- p0 - decide"),
        ("-/- p0 7:1 decide", {"player": 1}, "-/- p1 7:1 decide"),
        ("-/- p0 7:1 decide", {"dice": [4, 3, 2, 1]}, "-/- p0 7:1 1,2,3,4"),
        ("-/- p0 7:1 1,2,3,4", {"dice": None}, "-/- p0 7:1 decide"),
        ("-/- p0 7:1 1,2,3,4", {"markers": {}}, "-/- p0 - 1,2,3,4"),
        ("-/- p0 - 1,2,3,4", {"banked": WON}, "2:3,3:5,12:3/- p0 - over"),
        ("-/- p0 7:1 decide", {"banked": WON, "phase": Phase.DECIDE}, "2:3,3:5,12:3/- p0 7:1 over"),
        ("2:3,3:5,12:3/- p1 - over", {"banked": [{}, {}]}, "-/- p1 - roll"),
        ("2:3,3:5,12:3/- p1 7:1 over", {"banked": [{}, {}]}, "-/- p1 7:1 decide"),
    ],
)
def test_replace(before, changes, after):
    state = State.parse(before).replace(**changes)
    assert state.notation() == after
    assert state == State.parse(after)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"player": 2}, "player must be from 0 to 1"),
        ({"player": -1}, "player must be from 0 to 1"),
        ({"player": 256}, "player must be from 0 to 1"),
        ({"banked": [{}]}, "seat 2, but tokens are given for 1"),
        ({"banked": [{}] * 1000}, "seat 2, but tokens are given for more"),
        ({"banked": [{1: 1}, {}]}, "no column 1"),
        ({"banked": [{13: 1}, {}]}, "no column 13"),
        ({"banked": [{263: 1}, {}]}, "no column 263"),
        ({"banked": [{2: 4}, {}]}, "column 2 has heights 0 to 3, not 4"),
        ({"banked": [{2: -1}, {}]}, "heights 0 to 3"),
        ({"markers": {2: 2**32 + 1}}, "heights 0 to 3"),
        ({"banked": [{2: 3}, {2: 1}]}, "player 1 cannot have a token on column 2"),
        ({"banked": [{2: 3}, {2: 3}]}, "has claimed it"),
        ({"banked": [{}, {2: 3}], "markers": {2: 1}}, "it is claimed"),
        ({"banked": [{7: 2}, {}], "markers": {7: 2}}, "must be above player 0's token at 2"),
        ({"markers": {2: 1, 3: 1, 4: 1, 5: 1}}, "too many markers"),
        ({"markers": {2: 1, 3: 1, 4: 1}, "dice": (6, 6, 6, 6)}, "they bust"),
        ({"dice": (1, 1, 1, 257)}, "each from 1 to 6"),
        ({"phase": Phase.MOVE}, "needs dice"),
        ({"phase": Phase.DECIDE, "dice": (1, 1, 1, 1)}, "cannot have dice"),
        ({"phase": Phase.ROLL, "markers": {7: 1}}, "cannot have markers"),
        ({"phase": Phase.OVER}, "cannot be OVER"),
        ({"banked": [WON[0], {4: 7, 10: 7, 11: 5}]}, "each hold enough"),
        ({"data": {"a": 2**256}}, "256 bits"),
        ({"data": {"a": "x" * 100_000}}, "100000 characters"),
        ({"data": {"a": (0,) * 9_999}}, "10000 keys and values"),
        ({"data": {"a": functools.reduce(lambda t, _: (t,), range(17), 0)}}, "16 deep"),
        ({"data": {"a": functools.reduce(lambda t, _: (t,) * 99, range(15), 0)}}, "10000 keys"),
    ],
)
def test_impossible_positions(changes, message):
    with pytest.raises(InvalidStateError, match=message):
        State().replace(**changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"player": True},
        {"player": None},
        {"banked": None},
        {"banked": {0: {}, 1: {}}},
        {"banked": [[], []]},
        {"markers": {"7": 1}},
        {"markers": {7: 1.0}},
        {"dice": "1234"},
        {"phase": 0},
        {"data": [("a", 1)]},
        {"data": {1: 1}},
        {"data": {"a": 1.5}},
        {"data": {"a": ([],)}},
    ],
)
def test_wrong_types(changes):
    with pytest.raises(TypeError):
        State().replace(**changes)


def test_data_is_stored_as_plain_values():
    number, word = enum.IntEnum("Number", "ONE"), enum.StrEnum("Word", "A")
    data = State().replace(data={word.A: (number.ONE, np.int8(2), word.A, True)}).data
    assert [type(value) for value in (*data, *data["a"])] == [str, int, int, str, bool]


def test_a_finished_game_keeps_the_dice_that_decided_it():
    @dataclass(frozen=True)
    class FourSixes(Variant):
        def outcome(self, state, winners):
            return (state.player,) if state.dice == (6, 6, 6, 6) else winners

    rules = Rules(variants=[FourSixes()])
    won = State(rules).roll((6, 6, 6, 6))
    assert (won.phase, won.dice, won.winners, won.legal_moves()) == (Phase.OVER, None, (0,), ())
    assert won.replace(data={}) == State.parse(won.notation(), rules) == won
    assert State.from_dict(won.to_dict(), [FourSixes]) == won
