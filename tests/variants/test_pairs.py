"""The shipped variants together, in either order."""

from dataclasses import dataclass
from itertools import combinations, permutations

import pytest
from hooked import variant
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import position
from strategies import random_game, rule_sets, seeds

from cantstop import Game, InvalidRulesError, Phase, Rules, State, Variant, variants
from cantstop.testing import check_rules
from cantstop.variants import (
    AdjacentColumns,
    BustPenalty,
    ClaimOnArrival,
    ExtraTurn,
    SecondChance,
    Teams,
    UseAllMarkers,
)

ONES = (1, 1, 1, 1)
SHIPPED = [getattr(variants, name)() for name in variants.__all__]
SMALL = Rules(3, heights=(2, 2, 3, 2, 2), markers=2, columns_to_win=2)


def names(chosen):
    return "-".join(type(each).__name__ for each in chosen)


def in_any_order(*chosen):
    return pytest.mark.parametrize("chosen", list(permutations(chosen)), ids=names)


@in_any_order(ClaimOnArrival(), ExtraTurn())
def test_a_claim_on_arrival_earns_a_turn_however_the_turn_ends(chosen):
    state = position(*chosen, banked=[{2: 2}, {}]).roll(ONES).advance((2,))
    later = state.roll((3, 4, 3, 4)).advance((7, 7))
    for again in (state.stop(), state.roll(ONES), later.stop(), later.roll(ONES)):
        assert (again.player, again.phase, again.data) == (0, Phase.ROLL, {})
        assert again.roll(ONES).player == 1


@in_any_order(SecondChance(), BustPenalty())
def test_a_forgiven_bust_has_no_penalty(chosen):
    markers = {6: 4, 7: 4, 8: 4}
    forgiven = position(*chosen, banked=[{6: 3}, {}], markers=markers).roll(ONES)
    assert (forgiven.player, forgiven.banked[0], forgiven.markers) == (0, {6: 3}, markers)
    punished = forgiven.roll(ONES)
    assert (punished.player, punished.banked[0], punished.markers) == (1, {6: 2}, {})


@in_any_order(ClaimOnArrival(), ExtraTurn(), SecondChance())
def test_an_earned_turn_outlasts_a_forgiven_bust(chosen):
    state = position(*chosen, banked=[{2: 2}, {}], markers={7: 1}).roll(ONES).advance((2,))
    state = state.roll(ONES)
    assert state.markers == {7: 1}
    assert state.stop().player == 0


@pytest.mark.parametrize(
    ("shipped", "answer", "winners"),
    [(Teams(), (1,), (1, 3)), (Teams(), (), ()), (AdjacentColumns(), (), ())],
)
def test_an_earlier_variants_ending_stands(shipped, answer, winners):
    state = position(variant(outcome=lambda state, so_far: answer), shipped, players=4)
    assert (state.is_over, state.winners) == (True, winners)


def test_use_all_markers_knows_of_dropped_moves():
    only_sevens = variant(moves=lambda state, moves: [m for m in moves if set(m) == {7}])
    assert position(UseAllMarkers(), only_sevens, markers={7: 2}).can_stop


@in_any_order(AdjacentColumns(), Teams())
@pytest.mark.parametrize(
    ("banked", "winners"),
    [
        ([{2: 3, 4: 7}, {}, {3: 5}, {}], (0, 2)),
        ([{2: 3, 4: 7}, {}, {12: 3}, {}], ()),
        ([{2: 3, 4: 7, 12: 3}, {3: 5}, {}, {}], ()),
        ([{2: 3, 4: 7, 6: 11}, {10: 7}, {}, {11: 5, 12: 3}], (1, 3)),
        ([{}, {}, {}, {10: 7, 11: 5, 12: 3}], (1, 3)),
    ],
)
def test_partners_build_a_row_together(chosen, banked, winners):
    state = position(*chosen, banked=banked)
    assert (state.winners, state.is_over) == (winners, bool(winners))


@in_any_order(Teams(), variant("Sudden", outcome=lambda state, _: (2,) if state.claims else None))
def test_partners_win_together_whoever_names_the_winner(chosen):
    assert position(*chosen, banked=[{}, {2: 3}, {}, {}]).winners == (0, 2)


@in_any_order(UseAllMarkers(), variant("Few", may_climb=lambda state, c, allowed: c in (6, 7)))
def test_use_all_markers_knows_of_closed_columns(chosen):
    assert not position(*chosen, markers={7: 2}).can_stop
    assert position(*chosen, markers={6: 1, 7: 2}).can_stop


@dataclass(frozen=True)
class Gift(Variant):
    def after_advance(self, before, move, after):
        return after.ask(self, "gift", ["take"])

    def after_answer(self, topic, answer, state):
        return state.with_token(state.mover, 12, 3)


@in_any_order(ExtraTurn(), Gift())
def test_a_claim_by_an_answer_earns_a_turn(chosen):
    again = position(*chosen).roll((3, 4, 3, 4)).advance((7, 7)).choose("take").stop()
    assert (again.player, again.claims, again.data) == (0, {12: 0}, {})


def test_a_board_with_gaps():
    board = Rules(columns=(4, 6, 8, 11, 15), heights=(2,) * 5, sides=6, markers=5)
    row = State(board.replace(variants=[AdjacentColumns()]))
    assert row.replace(banked=[{6: 2, 8: 2, 11: 2}, {}]).winners == (0,)
    assert not row.replace(banked=[{4: 2, 8: 2, 11: 2}, {}]).is_over
    # No pair of dice reaches 15.
    placed = dict.fromkeys((4, 6, 8, 11), 1)
    assert State(board.replace(variants=[UseAllMarkers()])).replace(markers=placed).can_stop
    with pytest.raises(InvalidRulesError, match=r"column 5, .* \(4, 6, 8, 11, 15\)"):
        State(board.replace(variants=[variants.HeadStart(columns=[5])]))


@pytest.mark.parametrize("first", range(3))
def test_the_head_start_goes_to_whoever_plays_last(first):
    state = Game(Rules(3, variants=[variants.HeadStart()]), first_player=first).state
    assert (state.player, [p for p in range(3) if state.banked[p]]) == (first, [(first - 1) % 3])


def story(rules, chosen, seed):
    game = random_game(State(rules.replace(variants=chosen)), seed, 400)
    return [(s.player, s.phase, s.banked, s.markers, s.winners) for _, _, s in game]


@pytest.mark.parametrize("pair", list(combinations(SHIPPED, 2)), ids=names)
def test_the_order_of_a_pair_does_not_matter(pair):
    for seed in range(2):
        assert story(SMALL, pair, seed) == story(SMALL, pair[::-1], seed)


@pytest.mark.slow
@settings(max_examples=300)
@given(rule_sets(max_sides=6, max_height=3), st.permutations(SHIPPED), st.integers(3, 8), seeds)
def test_the_order_of_many_does_not_matter(rules, shuffled, count, seed):
    chosen = shuffled[:count]
    assert story(rules, chosen, seed) == story(rules, sorted(chosen, key=SHIPPED.index), seed)


EVERY_SET = [*permutations(SHIPPED, 1), *permutations(SHIPPED, 2), SHIPPED, SHIPPED[::-1]]


@pytest.mark.parametrize("chosen", [*combinations(SHIPPED, 2), SHIPPED], ids=names)
def test_sound_on_a_small_board(chosen):
    check_rules(SMALL.replace(variants=chosen), games=1)


@pytest.mark.slow
@pytest.mark.parametrize("chosen", EVERY_SET, ids=names)
def test_sound_on_the_standard_board(chosen):
    check_rules(Rules(4 if Teams() in chosen else 2, variants=chosen), games=1)


@pytest.mark.slow
@settings(max_examples=200)
@given(
    rule_sets(max_sides=4, max_height=3),
    st.lists(st.sampled_from(SHIPPED), min_size=1, unique=True),
    seeds,
)
def test_sound_under_any_rules(rules, chosen, seed):
    check_rules(rules.replace(variants=chosen), games=1, seed=seed)
