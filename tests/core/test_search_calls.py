"""`branches`, `key` and `why_not`."""

from collections import Counter

import house_rules
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import position
from strategies import dice, odd_rule_sets, random_game, rule_sets, states

from cantstop import IllegalActionError, Rules, State, variants

SOME_RULES = rule_sets(max_sides=8) | odd_rule_sets()


@settings(max_examples=40)
@given(SOME_RULES.flatmap(states), st.sampled_from([(), (variants.SecondChance(),)]))
def test_branches_are_the_rolls_put_together(state, chosen):
    state = State(state.rules.replace(variants=chosen)).replace(
        player=state.player, banked=state.banked, markers=state.markers
    )
    ways = Counter()
    for thrown, count in state.rules.rolls:
        moves, after = state.legal_moves(thrown), state.roll(thrown)
        ways[moves, tuple(map(after.advance, moves)) or (after,)] += count
    expected = [(count / ways.total(), *outcome) for outcome, count in ways.items()]
    assert list(state.branches()) == expected


def test_the_next_players_dice_are_not_the_movers_moves():
    state = position(house_rules.PassTheDice(), markers={6: 1, 7: 1, 8: 1})
    busts = [branch for branch in state.branches() if branch.states[0].player == 1]
    assert sum(branch.probability for branch in busts) == pytest.approx(13 / 162)
    assert {branch.moves for branch in busts} == {()}


def test_there_are_no_branches_while_dice_wait():
    with pytest.raises(IllegalActionError, match="wait for a move"):
        State().roll((1, 2, 3, 4)).branches()


def test_keys_differ_as_states_do():
    some = [Rules(), Rules(markers=2), Rules(dice=(3, 1)), Rules(3, occupied="jump")]
    some += [Rules(variants=[variants.SecondChance(busts)]) for busts in (1, 2)]
    seen = {after for rules in some for n in range(8) for *_, after in random_game(State(rules), n)}
    assert len({state.key() for state in seen}) == len(seen)
    assert all(State.parse(s.notation(), s.rules.replace()).key() == s.key() for s in seen)
    values = [0, 1, -1, 2**64, 2**65, "", "1", None, (), (1,), ((1,),), (1, 1)]
    assert len({State().with_data({"a": value}).key() for value in values}) == len(values)
    assert State().with_data({"a": True}).key() == State().with_data({"a": 1}).key()


def test_a_key_is_the_same_on_every_platform():
    state = State(Rules(variants=[variants.SecondChance()])).roll((1, 2, 3, 4))
    assert state.with_data({"é": ("x", -5)}).key() == 2445837280435477741


@given(SOME_RULES.flatmap(states), st.data())
def test_why_not_gives_the_error_of_the_move(state, data):
    state, thrown = state.replace(dice=None), data.draw(dice(state.rules))
    legal = state.legal_moves(thrown)
    move = data.draw(st.sampled_from([*legal, (2,), (3, 4), (sum(thrown[:2]),), (99,)]))
    error = state.why_not(move, thrown)
    assert (error is None) == (move in legal)
    if error and legal:
        with pytest.raises(IllegalActionError) as caught:
            state.roll(thrown).advance(move)
        assert error.to_dict() == caught.value.to_dict()
        assert error.to_dict() == state.roll(thrown).why_not(move).to_dict()


def test_why_not_on_dice_that_bust_and_without_dice():
    state = position(markers={6: 1, 7: 1, 8: 1})
    error = state.why_not((2, 2), (1, 1, 1, 1))
    assert (error.cause, error.column, error.legal_moves) == ("no_free_marker", 2, ())
    assert state.why_not((7,)).cause == "no_dice"
    assert state.why_not((7,), (0, 1, 2, 3)).reason == "bad_dice"
