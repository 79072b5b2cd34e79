"""The engine against the plain statement of the rules, under random Rules."""

import copy
import json
import pickle
from itertools import combinations_with_replacement

import pytest
import reference
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import dice, positions, random_game, rule_sets, seeds, state_of, states

from cantstop import IllegalActionError, InvalidStateError, Phase, Rules, State


def assert_same(state, at):
    assert state.player == at.player
    assert state.phase.value == reference.phase(at)
    assert state.banked == at.banked
    assert state.markers == at.markers
    assert state.dice == at.dice
    assert state.claims == reference.claims(at)
    assert state.winners == reference.winners(at)
    assert state.winner == next(iter(reference.winners(at)), None)
    assert state.is_over == (reference.phase(at) == "over")
    assert state.can_roll == (reference.phase(at) in ("roll", "decide"))
    assert state.can_stop == reference.can_stop(at)
    assert state.legal_moves() == (reference.moves(at, at.dice) if at.dice else ())


def play_both(at, seed, limit):
    assert_same(state_of(at), at)
    for _, (name, *arguments), state in random_game(state_of(at), seed, limit):
        at = getattr(reference, name)(at, *arguments)
        assert_same(state, at)


@given(rule_sets(), seeds)
def test_games_from_the_opening(rules, seed):
    assert_same(State(rules), reference.opening(rules))
    play_both(reference.opening(rules), seed, 60)


@given(positions(), seeds)
def test_games_from_any_position(at, seed):
    play_both(at, seed, 30)


@pytest.mark.slow
@settings(max_examples=600)
@given(positions(), seeds)
def test_many_long_games(at, seed):
    play_both(at, seed, 150)


@settings(max_examples=40)
@given(positions(), st.data())
def test_what_a_roll_would_offer(at, data):
    at = at._replace(dice=None)
    state = state_of(at)
    for thrown in data.draw(st.lists(dice(at.rules), min_size=4, max_size=4)):
        assert state.legal_moves(thrown) == reference.moves(at, thrown)
        a, b, c, d = thrown
        sums = [(a + b, c + d), (a + c, b + d), (a + d, b + c)]
        pairings = state.pairings(thrown)
        assert sorted(p.sums for p in pairings) == sorted(tuple(sorted(s)) for s in sums)
        for pairing in pairings:
            assert sorted(pairing.dice[0] + pairing.dice[1]) == sorted(thrown)
            assert tuple(map(sum, pairing.dice)) == pairing.sums
            assert pairing.moves == tuple(sorted(reference.moves_of_sums(at, pairing.sums)))


@settings(max_examples=30)
@given(rule_sets(max_sides=6).flatmap(positions))
def test_bust_probability(at):
    at = at._replace(dice=None)
    assert state_of(at).bust_probability() == pytest.approx(reference.bust_probability(at))


@settings(max_examples=40)
@given(states(), seeds)
def test_invariants(start, seed):
    rules = start.rules
    for before, _, state in random_game(start, seed, 40):
        assert len(state.markers) <= rules.markers
        for column, height in state.markers.items():
            assert state.banked[state.player].get(column, 0) < height <= rules.height(column)
        assert before.claims.items() <= state.claims.items()
        for column in rules.columns:
            tokens = [t[column] for t in state.banked if column in t]
            if column in state.claims:
                assert tokens == [rules.height(column)]
                assert column not in state.markers
                continue
            for old, new in zip(before.banked, state.banked, strict=True):
                assert old.get(column, 0) <= new.get(column, 0) < rules.height(column)
            assert rules.occupied == "stack" or len(set(tokens)) == len(tokens)


@settings(max_examples=40)
@given(states(), seeds)
def test_round_trips(start, seed):
    played = [state for _, _, state in random_game(start, seed, 200)]
    for state in [start, *played[:3], played[-1]]:
        parts = {name: getattr(state, name) for name in ("player", "banked", "markers", "dice")}
        for twin in (
            State.parse(state.notation(), state.rules),
            State.parse(f"  {state.notation().swapcase().replace(' ', '  ')}\n", state.rules),
            State.from_dict(json.loads(json.dumps(state.to_dict()))),
            pickle.loads(pickle.dumps(state)),
            copy.deepcopy(state),
            state.replace(),
            State(state.rules).replace(**parts),
        ):
            assert twin == state
            assert hash(twin) == hash(state)
            assert (twin.phase, twin.winners) == (state.phase, state.winners)
            assert twin.legal_moves() == state.legal_moves()


@settings(max_examples=20)
@given(rule_sets())
def test_rules_round_trip(rules):
    for twin in (
        Rules.from_dict(json.loads(json.dumps(rules.to_dict()))),
        pickle.loads(pickle.dumps(rules)),
        rules.replace(),
    ):
        assert twin == rules
        assert hash(twin) == hash(rules)


@settings(max_examples=30)
@given(states(), seeds)
def test_states_are_equal_only_if_their_parts_are(start, seed):
    played = [state for _, _, state in random_game(start, seed, 25)]
    parts = [(s.player, s.banked, s.markers, s.dice) for s in played]
    for state, own in zip(played, parts, strict=True):
        assert [state == other for other in played] == [own == other for other in parts]


def refusal(action, *arguments):
    with pytest.raises(IllegalActionError) as caught:
        action(*arguments)
    return caught.value.reason


@settings(max_examples=30)
@given(rule_sets(max_sides=5).flatmap(states), seeds)
def test_whatever_is_not_legal_is_refused(start, seed):
    rules = start.rules
    played = [state for _, _, state in random_game(start, seed, 300)]
    for state in [start, *played[:2], played[-1]]:
        text = state.notation()
        untimely = "game_over" if state.is_over else "wrong_phase"
        if state.can_roll:
            for wrong in [(0, 1, 1, 1), (1, 1, 1, rules.sides + 1), (1, 1, 1), (1, 257, 1, 1)]:
                assert refusal(state.roll, wrong) == "bad_dice"
        else:
            assert refusal(state.roll, (1, 1, 1, 1)) == untimely
            assert refusal(state.bust_probability) == untimely
        if state.phase is Phase.MOVE:
            for size in range(3):
                for move in combinations_with_replacement(range(1, 2 * rules.sides + 2), size):
                    if move not in state.legal_moves():
                        assert refusal(state.advance, move) == "illegal_move"
        else:
            assert refusal(state.advance, (2,)) == untimely
        if not state.can_stop:
            expected = "must_roll" if state.phase is Phase.DECIDE else untimely
            assert refusal(state.stop) == expected
        assert state.notation() == text


@settings(max_examples=40)
@given(positions(), st.data())
def test_impossible_positions_are_refused(at, data):
    at = at._replace(dice=None)
    state, rules = state_of(at), at.rules
    column = data.draw(st.sampled_from(rules.columns))
    wrong = [
        {"player": rules.players},
        {"markers": {column: rules.height(column) + 1}},
        {"markers": {rules.columns.stop: 1}},
        {"banked": [{column: rules.height(column) + 1}] * rules.players},
        {"banked": [{}] * (rules.players + 1)},
    ]
    wrong += [{"markers": {c: h}} for c, h in at.banked[at.player].items()]
    wrong += [{"markers": {c: rules.height(c)}} for c in state.claims]
    if rules.players > 1:
        rest = [{}] * (rules.players - 2)
        wrong.append(
            {"banked": [{column: rules.height(column)}, {column: 1}, *rest], "markers": {}}
        )
    if len(rules.columns) > rules.markers:
        too_many = dict.fromkeys(rules.columns[: rules.markers + 1], 1)
        wrong.append({"banked": [{}] * rules.players, "markers": too_many})
    for changes in wrong:
        with pytest.raises(InvalidStateError):
            state.replace(**changes)


@settings(max_examples=20)
@given(rule_sets(max_sides=6, markers=1).flatmap(positions))
def test_dice_that_bust_are_refused(at):
    busts = [thrown for thrown, _ in at.rules.rolls[::5] if not reference.moves(at, thrown)]
    assume(busts)
    for thrown in busts:
        with pytest.raises(InvalidStateError):
            state_of(at).replace(dice=thrown)
