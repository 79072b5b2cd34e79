"""Other numbers of dice, and other ways to read them, against the plain reference."""

import itertools
import pickle
import random
from dataclasses import dataclass
from fractions import Fraction

import pytest
import reference
from hooked import variant
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import dice, positions, random_game, rule_sets, seeds, state_of

from cantstop import (
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    Pairing,
    Rules,
    State,
    Variant,
    VariantError,
    odds,
)
from cantstop._play._play import Referee


@dataclass(frozen=True)
class Scrambled(Variant):
    """Any pairings at all: repeated sums, sums that are no column, and none."""

    salt: int
    groups: int

    def pairings(self, rules, dice, pairings):
        rng = random.Random(f"{self.salt} {dice}")
        sums = [rng.randint(0, 2 * rules.sides + 1) for _ in range(4)]
        return [
            [(total - 1, 1) for total in rng.choices(sums, k=rng.randint(1, self.groups))]
            for _ in range(rng.randrange(5))
        ]


@st.composite
def dice_rules(draw):
    count = draw(st.sampled_from([5, 3, 2, 6, 4]))
    rules = draw(rule_sets(max_sides={4: 6, 5: 5, 6: 4}.get(count, 12), dice=count))
    own = st.builds(Scrambled, st.integers(0, 9), st.integers(2, 3))
    return rules.replace(variants=draw(st.lists(own, min_size=count == 4, max_size=1)))


@settings(max_examples=80)
@given(dice_rules().flatmap(positions), seeds)
def test_games_against_the_reference(at, seed):
    referee = Referee(at.rules)
    for before, action, state in random_game(state_of(at), seed, 16):
        at = getattr(reference, action[0])(at, *action[1:])
        assert (state.player, state.banked, state.markers) == (at.player, at.banked, at.markers)
        assert state.legal_moves() == (reference.moves(at, at.dice) if at.dice else ())
        assert referee.follow(before, action) == (state, state.legal_moves(), state.can_stop)
        for pairing in state.pairings():
            assert pairing.moves == tuple(sorted(reference.moves_of_sums(at, pairing.sums)))


@settings(max_examples=15)
@given(dice_rules().flatmap(positions))
def test_bust_chances_against_the_reference(at):
    at = at._replace(dice=None)
    assert odds.bust(state_of(at)) == reference.bust_probability(at)
    assert state_of(at).bust_probability() == pytest.approx(reference.bust_probability(at))


@given(rule_sets(max_sides=7).flatmap(positions), st.data())
def test_the_table_agrees_with_the_kernel(at, data):
    at = at._replace(dice=None)
    same = at.rules.replace(variants=[variant(pairings=lambda rules, dice, pairings: pairings)])
    kernel, table = state_of(at), state_of(at._replace(rules=same))
    for thrown in data.draw(st.lists(dice(at.rules), min_size=8, max_size=8)):
        assert table.legal_moves(thrown) == kernel.legal_moves(thrown)
        assert table.pairings(thrown) == kernel.pairings(thrown)
        assert Referee(same).follow(table, ("roll", thrown))[1] == kernel.legal_moves(thrown)


@pytest.mark.parametrize(("count", "pairings"), [(2, 1), (3, 3), (4, 3), (5, 15), (6, 45)])
def test_the_default_pairings(count, pairings):
    rules = Rules(dice=count)
    assert len(State(rules).pairings(range(1, count + 1))) == pairings
    assert sum(ways for _, ways in rules.rolls) == 6**count
    assert [each for each, _ in rules.rolls] == list(
        itertools.combinations_with_replacement(range(1, 7), count)
    )


def test_three_dice_make_one_step():
    state = State(Rules(dice=3)).roll((6, 1, 2))
    assert state.legal_moves() == ((3,), (7,), (8,))
    assert state.pairings()[0] == Pairing(((1, 2),), (3,), ((3,),))
    assert odds.bust((7,), rules=Rules(dice=2)) == Fraction(5, 6)


def test_the_hook_sees_sorted_dice_once_for_each_roll():
    seen = []
    spy = variant(pairings=lambda rules, dice, pairings: seen.append(dice) or pairings)
    rules = Rules(dice=2, variants=[spy])
    State(rules).roll((6, 1)).advance((7,))
    assert seen == [each for each, _ in rules.rolls]


def test_three_groups_and_landings():
    thrice = variant(
        pairings=lambda rules, dice, pairings: [[dice[:2]] * 3],
        landing=lambda state, column, height: min(height + 1, state.rules.height(column)),
    )
    state = State(Rules(variants=[thrice]))
    assert state.legal_moves((1, 1, 6, 6)) == ((2, 2),)
    assert state.roll((1, 2, 6, 6)).advance((3, 3, 3)).markers == {3: 5}
    assert odds.expected_steps((7,), rules=Rules(dice=2, variants=[thrice])) == Fraction(1, 2)


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (None, "an iterable of pairings"),
        ([()], "1 to 3 groups"),
        ([[(1, 1)] * 4], "1 to 3 groups"),
        ([[()]], "1 to 6 numbers"),
        ([(1, 2)], "a group must be a sequence"),
        ([[(1, 2.0)]], "must be an integer"),
        ([[(1, 10**30)]], "from -99 to 99"),
        (itertools.repeat([(1, 1)]), "1,000,000 pairings"),
    ],
)
def test_impossible_pairings(answer, problem):
    with pytest.raises(VariantError, match=f"Odd.pairings returned.*{problem}"):
        Rules(variants=[variant("Odd", pairings=lambda rules, dice, pairings: answer)])


def test_too_many_moves_for_one_roll():
    triples = list(itertools.combinations([(column,) for column in range(2, 25)], 3))
    wild = variant("Wild", pairings=lambda rules, dice, pairings: triples * (dice == (1, 1)))
    with pytest.raises(VariantError, match="Wild.pairings.*the limit is 1,024"):
        Rules(dice=2, heights=[3] * 23, variants=[wild])


def test_the_limits_on_dice():
    for count in 1, 7:
        with pytest.raises(InvalidRulesError, match="dice must be from 2 to 6"):
            Rules(dice=count)
    with pytest.raises(InvalidRulesError, match="59,049 ways, and the limit is 50,000"):
        Rules(dice=5, heights=[3] * 17)
    with pytest.raises(IllegalActionError, match="a roll is five dice") as caught:
        State(Rules(dice=5)).roll((1, 2, 3, 4))
    assert caught.value.reason == "bad_dice"


def test_other_dice_are_stored():
    state = State(Rules(dice=5)).roll((5, 4, 3, 2, 1))
    assert repr(state.rules) == "Rules(dice=5)"
    assert state.notation() == "-/- p0 - 1,2,3,4,5"
    assert pickle.loads(pickle.dumps(state)) == State.from_dict(state.to_dict()) == state
    assert (state.to_dict()["version"], state.rules.to_dict()["dice"]) == (3, 5)
    with pytest.raises(FormatError, match="that needs version 2"):
        Rules.from_dict(state.rules.to_dict() | {"version": 1})
    with pytest.raises(FormatError, match="5 dice"):
        State.parse("-/- p0 - 1,2,3,4", state.rules)
