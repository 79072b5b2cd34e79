"""Any columns, dice in groups, closed columns and labels."""

import pickle
from dataclasses import dataclass

import pytest
import reference
from hooked import variant
from hypothesis import given
from hypothesis import strategies as st
from positions import position
from strategies import dice, odd_rule_sets, positions, rule_sets, state_of

from cantstop import (
    CantStopError,
    InvalidRulesError,
    InvalidStateError,
    Rules,
    State,
    Variant,
    VariantError,
    perft,
)


@dataclass(frozen=True)
class Triples(Variant):
    def pairings(self, rules, dice, pairings):
        rest = range(1, 6)
        return [
            ((dice[0], dice[a], dice[b]), tuple(dice[c] for c in rest if c not in (a, b)))
            for a in rest
            for b in range(a + 1, 6)
        ]


@dataclass(frozen=True)
class Shut(Variant):
    column: int = 7

    def may_climb(self, state, column, allowed):
        return allowed and column != self.column


TRIPLES = Rules(dice=6, sides=6, columns=range(3, 19), heights=[2] * 16, variants=[Triples()])


@given(odd_rule_sets().flatmap(positions), st.data())
def test_moves_on_any_board_are_the_references(at, data):
    at = at._replace(dice=None)
    state = state_of(at)
    assert state.bust_probability() == pytest.approx(float(reference.bust_probability(at)))
    assert dict(at.rules.rolls) == reference.throws(at.rules)
    for _ in range(4):
        thrown = data.draw(dice(at.rules))
        moves = reference.moves(at, thrown)
        assert state.legal_moves(thrown) == moves
        assert {m for each in state.pairings(thrown) for m in each.moves} == set(moves)
        rolled = reference.roll(at, thrown)
        assert state.roll(thrown) == state_of(rolled)
        for move in moves:
            assert state.roll(thrown).advance(move) == state_of(reference.advance(rolled, move))


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        (Rules(dice=(3, 1)), [336, 666]),
        (Rules(columns=[3, 5, 6], heights=[1, 2, 2], sides=3, columns_to_win=1), [15, 60, 420]),
        (Rules(dice=(1, 1), columns=[3, 4], heights=[1, 2], columns_to_win=1), [4, 7, 22, 59]),
    ],
)
def test_perft(rules, counts):
    depths = range(1, len(counts) + 1)
    assert [reference.perft(reference.opening(rules), depth) for depth in depths] == counts
    assert [perft(State(rules), depth) for depth in depths] == counts


def test_two_triples():
    thrown = (6, 1, 6, 1, 6, 1)
    assert State(TRIPLES).legal_moves(thrown) == ((3, 18), (8, 13))
    assert State(TRIPLES).roll(thrown).advance((3, 18)).stop().banked[0] == {3: 1, 18: 1}
    assert reference.moves(reference.opening(TRIPLES), thrown) == ((3, 18), (8, 13))


def test_a_sum_with_no_column_cannot_be_played():
    state = State(Rules(columns=[2, 4, 7], heights=[3, 3, 3], sides=6)).roll((2, 2, 3, 3))
    assert state.legal_moves() == ((4,),)
    assert state.why_not((5, 5)).cause == "no_such_column"
    with pytest.raises(InvalidStateError, match="the columns are 2, 4, 7"):
        state.replace(banked=[{3: 1}, {}])
    with pytest.raises(CantStopError, match="no column 3"):
        state.rules.height(3)


def test_each_group_of_dice_is_sorted_by_itself():
    assert State(Rules(dice=(3, 1))).roll((5, 2, 4, 1)).dice == (2, 4, 5, 1)
    assert State(Rules(dice=[2, 2])).roll((5, 2, 4, 1)).dice == (2, 5, 1, 4)


def test_rules_that_say_the_same_are_equal():
    spelt = Rules(dice=(4,), sides=6, columns=list(range(2, 13)))
    assert (spelt, hash(spelt), repr(spelt)) == (Rules(), hash(Rules()), "Rules()")
    assert spelt.replace(heights=(1, 2, 1)) == Rules(heights=(1, 2, 1))
    assert Rules().replace(columns=range(3, 19), heights=[2] * 16).sides == 6
    assert Rules(sides=8).columns == range(2, 13)
    for rules in TRIPLES, Rules(dice=(3, 1)), Rules(columns=[2, 4, 24], heights=[1, 2, 3]):
        assert pickle.loads(pickle.dumps(rules)) == rules == eval(repr(rules))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"columns": range(1, 12)}, "each column must be from 2 to 24"),
        ({"columns": range(15, 26)}, "each column must be from 2 to 24"),
        ({"columns": range(10**12)}, "each column must be from 2 to 24"),
        ({"columns": [4, 3, 2], "heights": [1, 1, 1]}, "must ascend"),
        ({"columns": range(3, 19)}, "each of the 16 columns, not 11"),
        ({"columns": [], "heights": []}, "1 to 23 columns"),
        ({"heights": [1, 1]}, "give columns too"),
        ({"sides": 13}, "from 2 to 12"),
        ({"dice": ()}, "2 to 6 in all"),
        ({"dice": (4, 0)}, "groups of 1 or more"),
        ({"dice": (4, 3)}, "2 to 6 in all"),
        ({"dice": (1,) * 6}, "46,656 different rolls, and the limit is 5,000"),
    ],
)
def test_bad_values_say_what_is_allowed(fields, message):
    with pytest.raises(InvalidRulesError, match=message):
        Rules(**fields)


@given((rule_sets(max_sides=6, players=2) | odd_rule_sets()).flatmap(positions), st.data())
def test_a_shut_column_gives_the_moves_of_a_claimed_one(at, data):
    free = [c for c in at.rules.columns if c not in {**at.markers, **reference.claims(at)}]
    if not free:
        return
    column, at = data.draw(st.sampled_from(free)), at._replace(dice=None)
    shut = state_of(at._replace(rules=at.rules.replace(variants=[Shut(column)])))
    banked = [{c: h for c, h in tokens.items() if c != column} for tokens in at.banked]
    banked[0][column] = at.rules.height(column)
    claimed = at._replace(banked=banked)
    assert shut.bust_probability() == pytest.approx(float(reference.bust_probability(claimed)))
    for _ in range(5):
        thrown = data.draw(dice(at.rules))
        moves = reference.moves(claimed, thrown)
        assert shut.legal_moves(thrown) == moves
        assert {m for each in shut.pairings(thrown) for m in each.moves} == set(moves)


def test_may_climb_sees_the_earlier_steps():
    once = variant(may_climb=lambda state, column, allowed: column not in state.markers)
    assert position(once).legal_moves((2, 2, 2, 2)) == ((4,),)


def test_a_refusal_names_the_rule_that_shut_the_column():
    error = position(Shut()).why_not((4, 7), (2, 2, 2, 5))
    assert (error.cause, error.column) == ("variant", 7)
    assert "under Shut" in str(error)


def test_a_move_added_on_a_shut_column_is_dropped():
    adds = variant(moves=lambda state, moves: [*moves, (7,), (9,)])
    assert position(adds, Shut()).legal_moves((1, 1, 1, 1)) == ((2, 2), (9,))


def test_labels_pass_through_the_variants():
    names = variant(labels=lambda state, labels: {**labels, 7: "<Peak>"})
    spaces = variant(labels=lambda state, labels: {(7, 2): "hut", **labels, (2, 3): "top"})
    assert list(position(names, spaces).labels.items()) == [
        ((2, 3), "top"),
        (7, "<Peak>"),
        ((7, 2), "hut"),
    ]
    assert State().labels == {}


@pytest.mark.parametrize(
    "labels", [None, {13: "x"}, {(2, 4): "x"}, {(2, 0): "x"}, {"7": "x"}, {7: 1}, {7: "x" * 41}]
)
def test_impossible_labels(labels):
    with pytest.raises(VariantError, match="Odd.labels returned"):
        _ = position(variant("Odd", labels=lambda state, given: labels)).labels
