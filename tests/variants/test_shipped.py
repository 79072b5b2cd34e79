"""Each shipped variant by itself."""

import itertools
import json

import numpy as np
import pytest
from positions import position

from cantstop import (
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    InvalidStateError,
    Phase,
    Rules,
    State,
    Variant,
    variants,
)
from cantstop.variants import (
    AdjacentColumns,
    BustPenalty,
    ClaimOnArrival,
    ExtraTurn,
    HeadStart,
    SecondChance,
    Teams,
    UseAllMarkers,
)

ONES = (1, 1, 1, 1)
OUT = {6: 4, 7: 4, 8: 4}  # markers with which ONES busts


def test_all_lists_exactly_the_variants():
    defined = [
        n for n, c in vars(variants).items() if isinstance(c, type) and Variant in c.__bases__
    ]
    assert sorted(defined) == variants.__all__
    assert [getattr(variants, name).variant_id for name in defined] == defined


def test_claim_on_arrival_claims_at_once_and_for_good():
    state = position(ClaimOnArrival(), banked=[{2: 2}, {2: 1, 3: 1}], markers={7: 1})
    state = state.roll(ONES).advance((2,))
    assert (state.claims, state.banked, state.markers) == ({2: 0}, ({2: 3}, {3: 1}), {7: 1})
    busted = state.roll(ONES)
    assert (busted.player, busted.banked) == (1, ({2: 3}, {3: 1}))


def test_claim_on_arrival_frees_the_marker_and_the_turn_goes_on():
    state = position(ClaimOnArrival(), banked=[{2: 2}, {}]).roll(ONES).advance((2,))
    assert (state.player, state.phase, state.markers, state.can_stop) == (0, Phase.DECIDE, {}, True)


def test_claim_on_arrival_can_win_in_mid_turn_with_two_claims():
    state = position(ClaimOnArrival(), banked=[{2: 2, 3: 5, 12: 2}, {}], markers={7: 1})
    state = state.roll((1, 1, 6, 6)).advance((2, 12))
    assert (state.winners, state.player, state.markers) == ((0,), 0, {7: 1})


def test_bust_penalty_moves_only_the_busted_players_marked_tokens():
    state = position(BustPenalty(2), banked=[{6: 3, 7: 1, 9: 2}, {6: 1}], markers=OUT)
    assert state.roll(ONES).banked == ({6: 1, 9: 2}, {6: 1})
    assert state.stop().banked == ({**OUT, 9: 2}, {6: 1})


@pytest.mark.parametrize("occupied", ["jump", "no_stop"])
def test_bust_penalty_falls_past_rivals_where_tokens_cannot_share(occupied):
    banked = [{6: 3, 7: 2}, {6: 2, 7: 1}, {}]
    state = position(BustPenalty(), banked=banked, markers=OUT, occupied=occupied)
    assert state.roll(ONES).banked[0] == {6: 1}


def test_second_chance_forgives_so_many_busts_for_each_player():
    state = position(SecondChance(2), markers=OUT)
    for used in (1, 2):
        state = state.roll(ONES)
        assert (state.player, state.phase, state.markers) == (0, Phase.DECIDE, OUT)
        assert state.data == {"second_chance.0": used}
    state = state.roll(ONES)
    assert (state.player, state.markers, state.banked) == (1, {}, ({}, {}))
    assert state.replace(markers=OUT).roll(ONES).data == {
        "second_chance.0": 2,
        "second_chance.1": 1,
    }


def test_second_chance_is_not_spent_on_a_bust_that_loses_nothing():
    state = position(SecondChance(), banked=[{2: 3}, {}]).roll(ONES)
    assert (state.player, state.data) == (1, {})


@pytest.mark.parametrize("count", ["two", -1, True, None, (1,)])
def test_a_mangled_count_is_refused(count):
    state = position(SecondChance(), markers=OUT).replace(data={"second_chance.0": count})
    with pytest.raises(InvalidStateError, match="must be a count"):
        state.roll(ONES)


def test_head_start_defaults_to_one_step_everywhere_for_the_last_seat():
    state = State(Rules(3, variants=[HeadStart()]))
    assert state.banked == ({}, {}, dict.fromkeys(range(2, 13), 1))
    assert (state.player, state.phase) == (0, Phase.ROLL)


def test_head_start_claims_nothing():
    state = State(Rules(heights=(1, 3, 2), variants=[HeadStart([0, 1], steps=99)]))
    assert state.banked == ({3: 2, 4: 1}, {3: 2, 4: 1})


@pytest.mark.parametrize("order", [1, -1])
def test_head_starts_combine(order):
    starts = [HeadStart([0, 1], 1, [6, 7]), HeadStart([1], 3, [7, 8])][::order]
    assert State(Rules(variants=starts)).banked == ({6: 1, 7: 1}, {6: 1, 7: 3, 8: 3})


def test_extra_turn_is_one_turn_for_a_stop_that_claims():
    state = position(ExtraTurn(), banked=[{2: 2, 12: 2}, {}]).roll((1, 1, 6, 6)).advance((2, 12))
    again = state.stop()
    assert (again.player, again.phase, again.data) == (0, Phase.ROLL, {})
    assert again.roll((3, 4, 3, 4)).advance((7, 7)).stop().player == 1


def test_extra_turn_is_not_earned_by_a_top_that_is_lost():
    state = position(ExtraTurn(), banked=[{2: 2}, {}]).roll(ONES).advance((2,)).roll(ONES)
    assert (state.player, state.data) == (1, {})


@pytest.mark.parametrize(
    ("columns", "needed", "winners"),
    [
        ((10, 11, 12), 3, (1,)),
        ((2, 3, 5, 6, 12), 3, ()),
        ((2, 11, 12), 3, ()),
        ((2, 5, 6, 7), 3, (1,)),
        ((5, 6, 7), 4, ()),
        ((9,), 1, (1,)),
    ],
)
def test_adjacent_columns(columns, needed, winners):
    banked = [{}, {column: Rules().height(column) for column in columns}]
    state = position(AdjacentColumns(), banked=banked, columns_to_win=needed)
    assert (state.winners, state.is_over) == (winners, bool(winners))


def test_a_row_beats_a_rival_with_more_columns():
    banked = [{2: 3, 4: 7, 6: 11, 8: 11}, {10: 7, 11: 5}]
    state = position(AdjacentColumns(), banked=banked).replace(player=1, markers={12: 3})
    assert state.stop().winners == (1,)


def test_a_full_board_with_no_row_is_a_draw():
    banked = [{2: 1, 4: 1}, {3: 1}]
    state = position(AdjacentColumns(), banked=banked, heights=(1, 1, 1), columns_to_win=2)
    assert (state.is_over, state.winners) == (True, ())


def test_use_all_markers():
    assert position(UseAllMarkers(), markers=OUT).can_stop
    with pytest.raises(IllegalActionError) as caught:
        position(UseAllMarkers(), banked=[{3: 5, 4: 7}, {}], markers={2: 3, 7: 1}).stop()
    assert caught.value.reason == "must_roll"


def test_use_all_markers_allows_a_stop_when_no_column_is_left_for_one():
    state = position(UseAllMarkers(), banked=[{2: 2}, {}], markers={3: 1}, heights=(2, 2, 2))
    assert not state.can_stop
    assert state.replace(markers={3: 1, 4: 1}).can_stop


def test_use_all_markers_keeps_the_forced_roll():
    state = position(UseAllMarkers(), banked=[{}, {7: 4}], markers=OUT, occupied="no_stop")
    assert not state.can_stop


@pytest.mark.parametrize(
    ("teams", "banked", "winners"),
    [
        (None, [{2: 3}, {}, {3: 5, 12: 3}, {}], (0, 2)),
        (None, [{}, {2: 3, 3: 5, 12: 3}, {}, {}], (1, 3)),
        (None, [{2: 3}, {3: 5, 12: 3}, {4: 7}, {}], ()),
        (None, [{2: 3, 3: 5, 12: 3}], (0,)),
        ([(0, 1)], [{2: 3}, {3: 5, 12: 3}, {}], (0, 1)),
        ([(0, 1)], [{}, {}, {2: 3, 3: 5, 12: 3}, {}], (2,)),
        ([(0, 1)], [{}, {}, {2: 3, 3: 5}, {12: 3}], ()),
    ],
)
def test_teams(teams, banked, winners):
    state = position(Teams(teams), banked=banked)
    assert (state.winners, state.is_over) == (winners, bool(winners))


def test_fields_become_sorted_tuples_of_ints():
    assert Teams([[3, 1], np.array([2, 0])]).teams == ((0, 2), (1, 3))
    assert repr(HeadStart({1}, np.int8(2), range(8, 5, -1))) == (
        "HeadStart(players=(1,), steps=2, columns=(6, 7, 8))"
    )


def test_fields_are_saved_under_fixed_names():
    chosen = [BustPenalty(2), SecondChance(3), HeadStart([1], 4, [7]), Teams([[0, 1]]), ExtraTurn()]
    saved = json.loads(json.dumps(Rules(variants=chosen).to_dict()))
    assert saved["variants"] == [
        {"id": "BustPenalty", "fields": {"steps": 2}},
        {"id": "SecondChance", "fields": {"busts": 3}},
        {"id": "HeadStart", "fields": {"players": [1], "steps": 4, "columns": [7]}},
        {"id": "Teams", "fields": {"teams": [[0, 1]]}},
        {"id": "ExtraTurn", "fields": {}},
    ]
    assert Rules.from_dict(saved) == Rules(variants=chosen)
    saved["variants"][0]["fields"]["steps"] = "2"
    with pytest.raises(FormatError):
        Rules.from_dict(saved)


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: BustPenalty(-1), InvalidRulesError, "steps"),
        (lambda: BustPenalty(True), TypeError, "steps"),
        (lambda: SecondChance(100), InvalidRulesError, "busts"),
        (lambda: SecondChance(1.0), TypeError, "busts"),
        (lambda: HeadStart(1), TypeError, "sequence of players"),
        (lambda: HeadStart({1: 2}), TypeError, "sequence of players"),
        (lambda: HeadStart([]), InvalidRulesError, "1 to 6 players"),
        (lambda: HeadStart(itertools.count()), InvalidRulesError, "1 to 6 players"),
        (lambda: HeadStart(columns="7"), TypeError, "sequence of columns"),
        (lambda: HeadStart(columns=[1]), InvalidRulesError, "column"),
        (lambda: Teams([0, 1]), TypeError, "sequence of players"),
        (lambda: Teams([(0, 1), (1, 2)]), InvalidRulesError, "player 1 is named twice"),
        (lambda: Teams([(0, 6)]), InvalidRulesError, "player"),
        (lambda: position(HeadStart([2])), InvalidRulesError, "players 0 to 1"),
        (lambda: position(HeadStart(columns=[13])), InvalidRulesError, "columns 2 to 12"),
        (lambda: position(Teams([(0, 2)])), InvalidRulesError, "players 0 to 1"),
        (lambda: position(Teams(), Teams([(0, 1)])), InvalidRulesError, "more than once"),
    ],
)
def test_bad_fields(build, error, message):
    with pytest.raises(error, match=message):
        build()


def test_extra_turn_alone_remembers_nothing():
    state = State.parse("2:2/- p0 - 1,1,1,1", Rules(variants=[ExtraTurn()])).advance((2,))
    assert (state.data, state.stop().player) == ({}, 0)
