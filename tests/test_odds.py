import functools
import itertools
import runpy
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pytest
from hooked import variant
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from recipes import cookbook
from strategies import odd_rule_sets, rule_sets, states

from cantstop import CantStopError, IllegalActionError, Rules, State, Variant, odds, variants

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


def test_columns_never_fill_up():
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


@pytest.mark.parametrize("measure", [odds.bust, odds.survival, odds.expected_steps])
def test_a_mapping_is_refused(measure):
    for mapping in {6: 1, 7: 13}, State().replace(markers={6: 1}).markers, {}:
        with pytest.raises(TypeError, match="give the State, or columns"):
            measure(mapping)


@pytest.mark.parametrize("dice", [2, 3, 5, 6])
def test_columns_under_other_dice(dice):
    state = State(Rules(dice=dice)).replace(markers={2: 1, 7: 1, 11: 1})
    for measure in odds.bust, odds.expected_steps:
        assert measure((2, 7, 11), rules=state.rules) == measure(state)


def test_a_pairings_hook_may_ask_for_odds():
    def pairings(rules, dice, pairings):
        odds.bust((7,), rules=rules)
        return [[dice[:2]]]

    rules = Rules(variants=[variant(pairings=pairings)])
    assert odds.bust((6, 7, 8), rules=rules) == Fraction(119, 162)


@functools.cache
def safest(state, rolls):
    """The chance of no bust, by plain enumeration. Draws are weighed, and defaults taken."""
    if question := state.question:
        if question.weights is None:
            return safest(state.choose(question.default), rolls)
        pairs = zip(question.options, question.weights, strict=True)
        return sum(w * safest(state.choose(each), rolls) for each, w in pairs) / sum(
            question.weights
        )
    if state.is_over or not rolls:
        return Fraction(1)
    total = 0
    for dice, ways in state.rules.rolls:
        after = state.roll(dice)
        after = after.choose("keep") if "keep" in after.choices() else after
        options = [after.advance(move) for move in state.legal_moves(dice)]
        total += ways * max((safest(each, rolls - 1) for each in options), default=0)
    return Fraction(total, sum(ways for _, ways in state.rules.rolls))


def test_the_free_marker_gets_used_and_columns_fill_up():
    state = State().replace(markers={2: 1, 12: 1})
    assert round(float(odds.survival(state, rolls=5)), 3) == 0.326
    assert odds.survival(state, rolls=3) == safest(state, 3)
    assert (odds.survival(state, rolls=0), odds.survival(state, rolls=10_000)) == (1, 0)


@settings(max_examples=40)
@given((rule_sets(max_sides=3, max_height=4) | odd_rule_sets()).flatmap(states), st.integers(1, 3))
def test_every_function_against_enumeration(state, rolls):
    assume(state.can_roll and len(state.rules.rolls) < 60)
    longest = [(max(map(len, state.legal_moves(d)), default=0), w) for d, w in state.rules.rolls]
    throws = sum(ways for _, ways in longest)
    assert odds.survival(state, rolls) == safest(state, rolls)
    assert odds.bust(state) == 1 - safest(state, 1)
    assert odds.expected_steps(state) == Fraction(sum(n * ways for n, ways in longest), throws)


@pytest.mark.parametrize(
    "chosen",
    [
        variants.ClaimOnArrival(),
        variants.SecondChance(),
        FreePass(),
        cookbook.Tiles(),
        cookbook.RerollTokens(),
        cookbook.WildOnes(),
    ],
    ids=repr,
)
def test_survival_follows_variants(chosen):
    rules = Rules(heights=(2, 3, 4, 3, 2), markers=2, columns_to_win=2, variants=[chosen])
    state = State(rules).replace(markers={2: 1})
    for rolls in 1, 4:
        assert odds.survival(state, rolls) == safest(state, rolls)


@dataclass(frozen=True)
class Gust(Variant):
    """After one roll in four, nothing can be climbed."""

    def after_roll(self, before, after):
        return after.draw(self, "wind", {"calm": 3, "gust": 1})

    def after_answer(self, topic, answer, state):
        return state.with_data({"wind": answer})

    def may_climb(self, state, column, allowed):
        return allowed and state.data.get("wind") != "gust"


def test_a_draw_after_the_roll_is_weighed():
    rules = Rules(variants=[Gust()])
    state = State(rules).replace(markers={6: 1, 7: 1, 8: 1})
    lasts = Fraction(3, 4) * Fraction(149, 162)
    assert odds.bust(state) == odds.bust((6, 7, 8), rules=rules) == 1 - lasts
    assert odds.survival(state, 2) == lasts**2
    assert odds.expected_steps(state) == Fraction(3, 4) * odds.expected_steps((6, 7, 8))


def test_columns_weigh_the_draws_of_the_opening():
    rules = Rules(variants=[cookbook.Weather()])
    fair, storm = odds.survival((6, 7, 8), 3), odds.survival((6, 8), 3)
    assert odds.survival((6, 7, 8), 3, rules=rules) == (5 * fair + storm) / 6
    with pytest.raises(IllegalActionError):
        odds.bust(State(rules))


@pytest.mark.parametrize("columns", [(6, 8), (6, 7, 8), (2, 6, 7, 8)])
def test_hooks_see_only_the_true_rules(columns):
    seen = set()

    def moves(state, moves):
        seen.add((state.rules, tuple(state.markers)))
        return state.legal_moves()

    rules = Rules(variants=[variant(moves=moves)])
    assert odds.bust(columns, rules=rules) == odds.bust(columns)
    assert seen == {(rules, columns)}
    assert odds.bust(State(rules).replace(markers={6: 1, 8: 1})) == 0


def test_other_columns_and_a_die_apart():
    assert odds.table(Rules(dice=(3, 1))) == odds.table()
    assert odds.bust((3,), rules=cookbook.TRIPLES) == 1 - Fraction(2906, 6**6)
    gaps = Rules(columns=(4, 6, 8), heights=(5, 5, 5), sides=6)
    assert (
        odds.table(gaps) == {(4, 6, 8): odds.bust(State(gaps))} == {(4, 6, 8): Fraction(115, 1296)}
    )
    with pytest.raises(CantStopError, match="no column 5"):
        odds.bust((5,), rules=gaps)


def test_survival_refuses_what_it_cannot_finish(monkeypatch):
    monkeypatch.setattr(odds, "_MAX_POSITIONS", 500)
    with pytest.raises(CantStopError, match="too many"):
        odds.survival(State(), rolls=20)
