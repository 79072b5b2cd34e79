import itertools
import runpy
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pytest
from hooked import variant
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import rule_sets, states

from cantstop import CantStopError, IllegalActionError, Rules, State, Variant, odds

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class NoSevens(Variant):
    def moves(self, state, moves):
        return [move for move in moves if 7 not in move]


@dataclass(frozen=True)
class FreePass(Variant):
    def moves(self, state, moves):
        return moves or [()]


def throws(sides):
    return itertools.product(range(1, sides + 1), repeat=4)


def brute_force(columns, sides=6):
    """The bust chance and expected steps, from every order of every throw."""
    steps = [
        max((a + b in columns) + (c + d in columns) for a, b, c, d in itertools.permutations(dice))
        for dice in throws(sides)
    ]
    return Fraction(steps.count(0), len(steps)), Fraction(sum(steps), len(steps))


@pytest.mark.parametrize(
    ("columns", "successes", "steps"),
    [((6, 7, 8), 1192, 1.3179), ((4, 6, 8), 1181, 1.1929), ((2, 7, 12), 1012, 0.8951)],
)
def test_published_figures(columns, successes, steps):
    assert odds.survival(columns) == Fraction(successes, 1296)
    assert round(float(odds.expected_steps(columns)), 4) == steps


def test_the_table_has_every_triple():
    table = odds.table()
    assert list(table) == list(itertools.combinations(range(2, 13), 3))
    assert (table[6, 7, 8], table[2, 3, 12]) == (Fraction(13, 162), Fraction(91, 162))
    sums = [{a + b for a, b in itertools.combinations(dice, 2)} for dice in throws(6)]
    for columns, chance in table.items():
        assert chance == Fraction(sum(each.isdisjoint(columns) for each in sums), 1296)
        assert chance == odds.bust(State().replace(markers=dict.fromkeys(columns, 1)))


def test_the_table_follows_the_rules():
    assert list(odds.table(Rules(heights=(1, 1, 1), markers=8))) == [(2, 3, 4)]
    assert len(odds.table(Rules(markers=2))) == 55
    assert odds.table(Rules(markers=1, variants=[NoSevens()]))[7,] == 1
    with pytest.raises(CantStopError, match="490,314 rows"):
        odds.table(Rules(heights=[3] * 23, markers=8))


@settings(max_examples=20)
@given(st.data())
def test_columns_against_brute_force(data):
    rules = data.draw(rule_sets(max_sides=5))
    columns = data.draw(st.sets(st.sampled_from(rules.columns), min_size=1))
    found = odds.bust(columns, rules=rules), odds.expected_steps(columns, rules=rules)
    assert found == brute_force(columns, rules.sides)


@settings(max_examples=30)
@given(rule_sets(max_sides=6).flatmap(states))
def test_states_against_every_throw(state):
    assume(state.can_roll)
    after = [state.roll(dice) for dice in throws(state.rules.sides)]
    steps = [max(map(len, each.legal_moves()), default=0) for each in after]
    assert odds.bust(state) == Fraction(steps.count(0), len(steps))
    assert odds.expected_steps(state) == Fraction(sum(steps), len(steps))


def test_what_a_state_adds():
    assert odds.bust(State().replace(markers={6: 1, 8: 1})) == 0
    assert odds.bust(State().replace(markers={6: 1, 7: 13, 8: 1})) == odds.bust((6, 8))
    assert odds.bust(State().replace(banked=[{}, {2: 3}])) == Fraction(1, 1296)


def test_variants_count():
    assert odds.bust((7,), rules=Rules(variants=[NoSevens()])) == 1
    passing = Rules(variants=[FreePass()])
    assert odds.bust(State(passing).replace(markers={2: 1, 3: 1, 12: 1})) == 0
    assert odds.bust((2, 3, 12), rules=passing) == 0
    assert odds.expected_steps((2, 3, 12), rules=passing) == odds.expected_steps((2, 3, 12))
    with pytest.raises(CantStopError, match="at most 8 columns"):
        odds.bust(range(2, 11), rules=passing)


def test_a_landing_hook_counts_for_columns():
    @dataclass(frozen=True)
    class Leap(Variant):
        def landing(self, state, column, height):
            return state.rules.height(column)

    # No double has a second step, so a roll gives one step or busts.
    assert odds.expected_steps((7,), rules=Rules(variants=[Leap()])) == Fraction(834, 1296)


def test_columns_ignore_the_dice_of_an_opening():
    @dataclass(frozen=True)
    class Rolled(FreePass):
        def setup(self, state):
            return state.roll((1, 2, 3, 4))

    assert odds.bust((6, 7, 8), rules=Rules(variants=[Rolled()])) == 0


def test_survival_holds_the_position_fixed():
    assert odds.survival((6, 7, 8), rolls=5) == Fraction(149, 162) ** 5
    assert odds.survival((2,), rolls=0) == 1


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: odds.bust(7), TypeError),
        (lambda: odds.bust("678"), TypeError),
        (lambda: odds.bust((6, 7.0)), TypeError),
        (lambda: odds.bust((6, True)), TypeError),
        (lambda: odds.bust((6,), rules="standard"), TypeError),
        (lambda: odds.table(State()), TypeError),
        (lambda: odds.survival((6,), rolls=1.0), TypeError),
        (lambda: odds.bust(()), CantStopError),
        (lambda: odds.bust((7, 7, 8)), CantStopError),
        (lambda: odds.bust((6, 13)), CantStopError),
        (lambda: odds.bust(itertools.cycle((6, 7))), CantStopError),
        (lambda: odds.bust(State(), rules=Rules(3)), CantStopError),
        (lambda: odds.survival((6,), rolls=-1), CantStopError),
        (lambda: odds.survival((6,), rolls=10**9), CantStopError),
        (lambda: odds.bust(State().roll((1, 2, 3, 4))), IllegalActionError),
    ],
)
def test_bad_arguments(call, error):
    with pytest.raises(error):
        call()


def test_the_chart_is_up_to_date():
    chart = runpy.run_path(ROOT / "tools" / "odds_chart.py")["chart"]()
    assert chart.count("<rect x=") == 165
    assert (ROOT / "docs" / "_static" / "odds.svg").read_text() == chart + "\n"


def test_a_mapping_is_markers():
    assert odds.bust({6: 1, 7: 13, 8: 1}) == Fraction(19, 108)
    assert odds.bust(State().replace(markers={6: 1, 8: 1}).markers) == odds.bust({}) == 0
    assert odds.bust({6: 1, 7: 1, 8: 1}) == odds.bust((6, 7, 8))


@pytest.mark.parametrize("dice", [2, 3, 5, 6])
def test_columns_under_other_dice(dice):
    state = State(Rules(dice=dice)).replace(markers={2: 1, 7: 1, 11: 1})
    for measure in odds.bust, odds.expected_steps:
        assert measure((2, 7, 11), rules=state.rules) == measure(state)


def test_a_states_markers_bring_their_rules():
    for rules in Rules(markers=2), Rules(markers=4), Rules(heights=[13] * 11), Rules(dice=3):
        state = State(rules).replace(markers=dict.fromkeys((2, 6, 7, 8)[: rules.markers], 3))
        assert odds.bust(state.markers) == odds.bust(state) > 0
    assert odds.bust(dict.fromkeys((6, 7, 8))) == Fraction(13, 162)
    assert odds.bust(dict.fromkeys((5, 6, 7, 8), 1)) == Fraction(1, 18)


def test_a_pairings_hook_may_ask_for_odds():
    def pairings(rules, dice, pairings):
        odds.bust((7,), rules=rules)
        return [[dice[:2]]]

    rules = Rules(variants=[variant(pairings=pairings)])
    assert odds.bust((6, 7, 8), rules=rules) == Fraction(119, 162)
