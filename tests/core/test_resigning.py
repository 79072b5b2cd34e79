"""Leaving a game, and losing a turn."""

import pickle
import random

import first_recipes
import pytest
from hooked import variant
from hypothesis import given
from hypothesis import strategies as st
from positions import position
from strategies import random_action, rule_sets, seeds

from cantstop import (
    IllegalActionError,
    InvalidStateError,
    Phase,
    Rules,
    State,
    bots,
    perft,
    simulate,
    variants,
)

ONES = (1, 1, 1, 1)
OUT = {6: 1, 7: 1, 8: 1}


def test_a_forfeit_loses_the_markers_in_any_phase_and_is_no_bust():
    start = position(variants.SecondChance(), variants.BustPenalty(), banked=[{6: 4}, {}])
    for state in start, start.roll(ONES), start.replace(markers={6: 5}):
        assert state.forfeit_turn() == start.replace(player=1)


def test_a_forfeit_earns_no_extra_turn_and_leaves_no_data():
    state = position(variants.ClaimOnArrival(), variants.ExtraTurn(), markers={2: 2})
    state = state.roll(ONES).advance((2,))
    assert state.data
    assert state.forfeit_turn().notation() == "2:3/- p1 - roll"


def test_a_player_leaves_in_anothers_turn():
    state = position(banked=[{}, {2: 3, 7: 4}, {}], markers=OUT).resign(1)
    assert state.notation() == "-/2:3/- p0 6:1,7:1,8:1 decide resigned:1"
    assert state.stop().player == state.roll(ONES).player == state.forfeit_turn().player == 2
    assert state != state.replace(resigned=[]) == position(banked=[{}, {2: 3}, {}], markers=OUT)


def test_a_player_leaves_in_their_own_turn():
    state = position(players=3, markers=OUT).resign(0)
    assert (state.player, state.phase, state.markers, state.resigned) == (1, Phase.ROLL, {}, (0,))


def test_the_last_player_wins_whatever_the_variants_say():
    endless = variant(outcome=lambda state, winners: None)
    assert position(endless, players=3).resign(2).resign(0).winners == (1,)
    alone = position(players=1).resign(0)
    assert (alone.is_over, alone.winners) == (True, ())


def test_leavers_are_struck_from_the_winners():
    def naming(*winners):
        return variant(outcome=lambda state, _winners: winners if state.claims else None)

    shared = position(naming(0, 1), players=3, markers={2: 3}).resign(1).stop()
    assert shared.winners == (0,)
    assert not position(naming(1), players=3, markers={2: 3}).resign(1).stop().is_over
    assert position(naming(), players=3, markers={2: 3}).resign(1).stop().is_over


@pytest.mark.parametrize("order", [1, -1])
def test_the_last_team_wins(order):
    chosen = [variants.Teams(), variants.AdjacentColumns()][::order]
    state = position(*chosen, players=4).resign(1)
    assert not state.resign(0).is_over
    assert state.resign(3).winners == (0, 2)
    assert not position(variants.Teams([(0, 1, 2)]), players=3).resign(0).is_over


def test_a_leavers_claims_count_for_the_team():
    state = position(variants.Teams(), banked=[{}, {}, {3: 5, 4: 7}, {}], markers={2: 3})
    assert state.resign(2).stop().winners == (0,)


def test_what_a_variant_hands_to_a_leaver_passes_on():
    generous = variant(
        after_stop=lambda before, after: after.replace(player=1, banked=[{5: 1}] * 3, dice=ONES)
    )
    state = position(generous, players=3, markers=OUT).resign(1).stop()
    assert state.notation() == "5:1/-/5:1 p2 - roll resigned:1"


def test_a_choice_that_needed_the_leaver_ends_the_turn():
    state = position(first_recipes.KnockOneOff(), banked=[{}, {7: 4}, {}], markers={2: 3}).stop()
    assert state.resign(2).phase is Phase.CHOOSE
    assert state.resign(1).notation() == "2:3/-/- p2 - roll resigned:1"


@pytest.mark.parametrize("player", [1, 3, -1, 2**70])
def test_only_a_player_in_the_game_resigns(player):
    with pytest.raises(IllegalActionError) as caught:
        position(players=3).resign(1).resign(player)
    assert (caught.value.reason, caught.value.cause) == ("not_your_turn", "not_playing")


def test_nobody_leaves_a_finished_game():
    for action in State().resign(0).forfeit_turn, lambda: State().resign(0).resign(1):
        with pytest.raises(IllegalActionError, match="the game is over"):
            action()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("-/-/- p1 - roll resigned:1", "they have resigned"),
        ("-/7:1/- p0 - roll resigned:1", "no tokens but claims"),
        ("-/-/- p0 - over resigned:0,1,2", "not everyone"),
        ("-/-/- p0 - roll resigned:1,1", "twice"),
        ("-/-/- p0 - roll resigned:3", "from 0 to 2"),
    ],
)
def test_impossible_leavers(text, problem):
    with pytest.raises(InvalidStateError, match=problem):
        State.parse(text, Rules(3))


def test_counting_and_simulating_skip_leavers():
    three, two = position(players=3, heights=(1, 2, 1)).resign(1), position(heights=(1, 2, 1))
    assert perft(three, 7) == perft(two, 7)
    results = simulate([bots.Random(), bots.RuleOf28(), bots.Random()], 50, start=three, seed=1)
    assert results.wins[1] == 0 < results.wins[2]


@given(rule_sets(max_sides=5, max_height=5), st.permutations(variants.__all__), seeds)
def test_games_with_leavers(rules, names, seed):
    rng = random.Random(seed)
    state = State(rules.replace(variants=[getattr(variants, name)() for name in names[:3]]))
    for _ in range(80):
        if state.is_over:
            break
        playing = [seat for seat in range(rules.players) if seat not in state.resigned]
        assert state.player in playing
        name, *arguments = rng.choices(
            [random_action(state, rng), ("forfeit_turn",), ("resign", rng.choice(playing))],
            [20, 1, 1],
        )[0]
        state = getattr(state, name)(*arguments)
        assert all(state.banked[seat].keys() <= state.claims.keys() for seat in state.resigned)
        assert not {*state.winners} & {*state.resigned}
        assert State.parse(state.notation(), state.rules) == state
    assert State.from_dict(state.to_dict()) == state == pickle.loads(pickle.dumps(state))


def test_after_turn_cannot_undo_a_resignation():
    rebuilds = variant(after_turn=lambda before, after: before.replace(player=after.player))
    assert position(rebuilds, players=3).resign(0).resigned == (0,)
