"""Editing one token, one marker or some keys of the data."""

import pytest
from hooked import variant
from hypothesis import given
from hypothesis import strategies as st
from positions import position
from strategies import states

from cantstop import InvalidStateError, Phase, State


@given(states(), st.data())
def test_an_edit_is_the_replace_that_it_stands_for(state, data):
    state = state.replace(dice=None, phase=Phase.DECIDE)
    rules = state.rules
    column = data.draw(st.sampled_from([c for c in rules.columns if c not in state.claims]))
    player = data.draw(st.integers(0, rules.players - 1))
    top = rules.height(column)
    given_height = data.draw(st.integers(-2, top + 2))
    height = min(max(given_height, 0), top)
    banked = [dict(tokens) for tokens in state.banked]
    for tokens in banked if height == top else ():
        tokens.pop(column, None)
    banked[player][column] = height
    markers = dict(state.markers)
    if height == top or (player == state.player and markers.get(column, 0) <= height):
        markers.pop(column, None)
    edited = state.with_token(player, column, given_height)
    assert edited == state.replace(banked=banked, markers=markers, phase=Phase.DECIDE)
    assert edited.token(player, column) == height

    if column in state.markers or len(state.markers) < rules.markers:
        markers = {**state.markers, column: height * (height > state.token(state.player, column))}
        expected = state.replace(markers=markers, phase=Phase.DECIDE)
        assert state.with_marker(column, given_height) == expected


def test_a_claim_can_win_and_can_be_taken_back():
    won = position(banked=[{2: 3, 3: 5}, {4: 1}]).with_token(0, 4, 2**70)
    assert (won.winners, won.banked[1]) == ((0,), {})
    assert won.with_token(0, 4, 6).phase == "roll"
    assert won.with_token(1, 4, 0) == won


def test_one_who_has_left_gets_no_token():
    assert position(players=3).resign(1).with_token(1, 7, 13).claims == {}


def test_other_keys_of_the_data_stay():
    state = State().with_data({"a": 1, "b": (2,)}).with_data({"a": 3})
    assert state.data == {"a": 3, "b": (2,)}
    assert state.without_data("a", "absent").data == {"b": (2,)}
    assert state.without_data("a").without_data("b") == State()


def test_an_edit_is_judged_afresh():
    ends = variant(outcome=lambda state, winners: (1,) if "end" in state.data else winners)
    over = position(ends).with_data({"end": True})
    assert (over.winners, over.without_data("end").is_over) == ((1,), False)


@pytest.mark.parametrize(
    ("edit", "error", "message"),
    [
        (lambda s: s.token(2, 7), InvalidStateError, "from 0 to 1"),
        (lambda s: s.token(0, 263), InvalidStateError, "the columns are 2 to 12"),
        (lambda s: s.with_token(0, 2, 1), InvalidStateError, "player 1 has claimed it"),
        (lambda s: s.with_token(0, 7, 1.5), TypeError, "height"),
        (lambda s: s.with_marker(2, 1), InvalidStateError, "claimed"),
        (lambda s: s.with_marker(9, 1), InvalidStateError, "no marker is free"),
        (lambda s: s.with_data({1: 1}), TypeError, "strings"),
        (lambda s: s.with_data({None: 1}), TypeError, "strings"),
        (lambda s: s.with_data({"a": []}), TypeError, "data holds"),
        (lambda s: s.with_data(["ab"]), TypeError, "mapping"),
        (lambda s: s.without_data(["a"]), TypeError, "strings"),
    ],
)
def test_impossible_edits(edit, error, message):
    with pytest.raises(error, match=message):
        edit(position(banked=[{}, {2: 3}], markers={6: 1, 7: 1, 8: 1}))
