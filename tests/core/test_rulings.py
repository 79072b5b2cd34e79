"""Each ruling of the manual, and positions in which other implementations went wrong."""

from dataclasses import dataclass

import pytest
from positions import load, position, position_of

from cantstop import IllegalActionError, Phase, Rules, State, Variant


@pytest.mark.parametrize("case", load("cases.json"), ids=lambda case: case["fault"])
def test_known_faults(case):
    state, moves = position_of(case), tuple(map(tuple, case["moves"]))
    assert state.legal_moves(case["dice"]) == moves
    rolled = state.roll(case["dice"])
    assert rolled.legal_moves() == moves
    assert rolled.player == (0 if moves else 1)


def test_the_standard_game():
    rules = Rules()
    assert [rules.height(c) for c in range(2, 13)] == [3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3]
    assert (rules.sides, rules.markers, rules.columns_to_win) == (6, 3, 3)
    assert State().legal_moves((3, 4, 2, 6)) == ((5, 10), (6, 9), (7, 8))


def test_a_marker_enters_above_the_players_own_token():
    state = position(banked=[{7: 4}, {7: 9, 8: 2}]).roll((3, 4, 2, 6)).advance((7, 8))
    assert state.markers == {7: 5, 8: 1}


def test_tokens_may_share_a_space():
    assert position(banked=[{}, {7: 2}], markers={7: 2}).stop().banked == ({7: 2}, {7: 2})


def test_one_free_marker_plays_either_sum_alone():
    state = position(markers={2: 1, 3: 1}).roll((4, 4, 4, 5))
    assert state.legal_moves() == ((8,), (9,))
    with pytest.raises(IllegalActionError):
        state.advance((8, 9))


def test_both_sums_must_be_played_but_another_pairing_may_play_one():
    state = position(markers={5: 1, 7: 1, 8: 1}).roll((3, 4, 2, 6))
    assert state.legal_moves() == ((5,), (7, 8))
    with pytest.raises(IllegalActionError):
        state.advance((7,))


def test_a_marker_on_the_top_is_not_playable():
    state = position(markers={2: 3})
    assert state.legal_moves((1, 1, 1, 2)) == ((3,),)
    assert state.roll((1, 1, 1, 1)) == State().replace(player=1)


def test_a_double_with_one_step_left_is_one_step():
    state = position(markers={2: 2}).roll((1, 1, 1, 1))
    assert state.legal_moves() == ((2,),)
    assert state.advance((2,)).markers == {2: 3}


def test_a_double_on_a_new_column_is_two_steps_and_one_marker():
    state = position(markers={6: 1, 7: 1}).roll((2, 2, 2, 2))
    assert state.legal_moves() == ((4, 4),)
    assert state.advance((4, 4)).markers == {4: 2, 6: 1, 7: 1}


def test_nothing_is_claimed_until_the_player_stops():
    state = position(banked=[{2: 2}, {2: 1}]).roll((1, 1, 1, 1)).advance((2,))
    assert (state.markers, state.claims) == ({2: 3}, {})
    assert state.roll((1, 1, 1, 1)).banked == ({2: 2}, {2: 1})
    stopped = state.stop()
    assert (stopped.banked, stopped.claims) == (({2: 3}, {}), {2: 0})


@pytest.mark.parametrize("player", [0, 1])
def test_a_claimed_column_is_closed_to_everyone(player):
    state = position(banked=[{2: 3}, {}]).replace(player=player)
    assert state.legal_moves((1, 1, 1, 2)) == ((3,),)


def test_two_markers_are_a_choice_of_rules():
    def offered(rules):
        return State(rules).replace(markers={6: 1, 7: 1}).legal_moves((1, 1, 1, 1))

    assert offered(Rules()) == ((2, 2),)
    assert offered(Rules(markers=2)) == ()


def test_a_stop_claims_every_top_and_passing_the_target_wins():
    state = position(banked=[{2: 3, 3: 5}, {}], markers={11: 5, 12: 3}).stop()
    assert state.claims == {2: 0, 3: 0, 11: 0, 12: 0}
    assert (state.phase, state.winners, state.player) == (Phase.OVER, (0,), 1)


@pytest.mark.parametrize(
    "state", [State(), State().roll((1, 2, 3, 4)), position(markers={7: 1}).roll((1, 2, 3, 4))]
)
def test_no_stopping_before_rolling_or_moving(state):
    assert not state.can_stop
    with pytest.raises(IllegalActionError):
        state.stop()


def test_a_full_board_with_nobody_ahead_is_a_draw():
    banked = [{2: 3, 3: 5}, {4: 7, 5: 9, 6: 11}, {7: 13, 8: 11, 9: 9}, {10: 7, 11: 5}]
    state = position(banked=banked, markers={12: 3}, columns_to_win=4).stop()
    assert (state.is_over, state.winners, state.winner) == (True, (), None)


def test_a_longer_game():
    state = position(banked=[{2: 3, 3: 5, 4: 7}, {}], markers={12: 3}, columns_to_win=4)
    assert not state.is_over
    assert state.stop().winners == (0,)


def test_each_step_of_a_double_jumps_by_itself():
    state = position(banked=[{}, {7: 1}, {7: 2}, {7: 4}], occupied="jump")
    assert state.roll((3, 4, 3, 4)).advance((7, 7)).markers == {7: 5}


def test_the_forced_roll():
    state = position(banked=[{}, {7: 1}], markers={7: 1, 8: 1}, occupied="no_stop")
    with pytest.raises(IllegalActionError) as caught:
        state.stop()
    assert caught.value.reason == "must_roll"
    assert state.roll((3, 4, 1, 1)).advance((2, 7)).can_stop


def test_in_solitaire_the_turn_comes_straight_back():
    state = position(players=1, markers={7: 1}).stop()
    assert (state.player, state.phase) == (0, Phase.ROLL)


def test_the_board_sets_the_dice():
    rules = Rules(heights=(1, 3, 5, 3, 1))
    assert (rules.sides, rules.columns) == (3, range(2, 7))
    assert sum(ways for _, ways in rules.rolls) == 3**4


@pytest.mark.parametrize(("columns", "busts"), [((6, 7, 8), 13), ((2, 3, 12), 91)])
def test_published_chances_of_a_bust(columns, busts):
    state = position(markers=dict.fromkeys(columns, 1))
    assert state.bust_probability() == pytest.approx(busts / 162)


def test_jumping_does_not_force_a_roll():
    assert position(banked=[{}, {7: 2}], markers={7: 2}, occupied="jump").can_stop


def test_a_placed_marker_takes_no_other_when_a_variant_lands_it():
    @dataclass(frozen=True)
    class Lands(Variant):
        def landing(self, state, column, height):
            return height

    state = position(Lands(), markers={7: 1}).roll((3, 4, 3, 4)).advance((7, 7))
    assert state.legal_moves((1, 1, 6, 6)) == ((2, 12), (7, 7))
