"""The shipped variants' compiled twins against their Python classes, which are the reference."""

import itertools
import random
from dataclasses import dataclass, replace
from functools import wraps

import pytest
from awkward_variants import ThreePairs
from hooked import variant
from hypothesis import given, settings
from hypothesis import strategies as st
from players import ThroughPython
from recipes import RECIPES
from strategies import odd_rule_sets, random_game, rule_sets, seeds

from cantstop import (
    InvalidStateError,
    Rules,
    State,
    Variant,
    VariantError,
    bots,
    simulate,
    solver,
    variants,
)
from cantstop._play._play import Referee, is_compiled
from cantstop.variants import _variants

SHIPPED = [getattr(variants, name)() for name in variants.__all__]
NEEDS_PYTHON = variant(after_stop=lambda before, after: after)


@st.composite
def mixes(draw):
    rules = draw(rule_sets(max_sides=6, max_height=7) | odd_rule_sets())
    rng = random.Random(draw(seeds))
    seats = rng.sample(range(rules.players), rules.players)
    cut = rng.randint(1, rules.players)
    pool = [
        variants.AdjacentColumns(),
        variants.SecondChance(),
        variants.ExtraTurn(),
        variants.UseAllMarkers(),
        variants.BustPenalty(rng.randrange(4)),
        variants.SecondChance(rng.randrange(4)),
        variants.HeadStart(seats[:cut], rng.randrange(4)),
        variants.ClaimOnArrival(),
        variants.ExtraTurn(),
        rng.choice([variants.Teams(), variants.Teams([seats[:cut]])]),
    ]
    chosen = rng.sample(pool, rng.randint(0, 6))
    thrown = rng.choice([rules.dice] * 3 + [2, 3, 5, (3, 1)])
    to_win = rng.randint(1, min(3, len(rules.columns)))
    return rules.replace(variants=chosen, dice=thrown, columns_to_win=to_win)


@settings(max_examples=120)
@given(mixes(), seeds)
def test_every_action_leads_to_the_same_state(rules, seed):
    referee = Referee(rules)
    for before, action, after in random_game(State(rules), seed, 120):
        assert is_compiled(before)
        assert referee.follow(before, action) == (after, after.legal_moves(), after.can_stop)


@settings(max_examples=50)
@given(mixes(), seeds, st.sampled_from([bots.Random(), bots.RuleOf28()]))
def test_simulations_play_the_same_games(rules, seed, bot):
    seated = [bot, *[bots.Random(0.4)] * 5][: rules.players]
    options = {"games": 5, "rules": rules, "seed": seed, "max_turns": 40}
    assert simulate(seated, **options) == simulate(list(map(ThroughPython, seated)), **options)


@pytest.mark.parametrize("columns", [(2, 3, 7, 8, 12, 23, 24), (4, 6, 9, 10, 11, 15, 20)])
def test_columns_are_adjacent_across_gaps(columns):
    rules = Rules(columns=columns, heights=[1] * 7, sides=12, variants=[variants.AdjacentColumns()])
    referee = Referee(rules)
    for *claimed, last in itertools.permutations(columns, 3):
        before = State(rules).replace(
            banked=[dict.fromkeys(claimed, 1), {}], markers={last: 1}, phase="decide"
        )
        places = sorted(map(columns.index, [*claimed, last]))
        assert referee.follow(before, ("stop",))[0].is_over == (places[2] - places[0] == 2)


@pytest.mark.slow
def test_every_order_of_three():
    board = Rules(4, heights=(2, 3, 4, 5, 4, 3, 2), columns_to_win=2, occupied="jump")
    for order in itertools.permutations(SHIPPED, 3):
        options = {"games": 4, "rules": board.replace(variants=order), "seed": 1, "max_turns": 60}
        in_c = simulate([bots.Random()] * 4, **options)
        assert in_c == simulate([ThroughPython(bots.Random())] * 4, **options), order


@dataclass(frozen=True)
class Lenient(variants.BustPenalty):
    def after_bust(self, before, dice, after):
        return after


@dataclass(frozen=True)
class Harsh(variants.BustPenalty):
    steps: int = 3


def test_a_subclass_that_overrides_a_hook_is_honoured():
    def played(*chosen):
        return simulate([bots.Random()] * 2, 30, rules=Rules(variants=chosen), seed=1)

    assert not is_compiled(State(Rules(variants=[Lenient()])))
    assert played(Lenient()) == played() != played(variants.BustPenalty())
    assert is_compiled(State(Rules(variants=[Harsh()])))
    assert played(Harsh()) == played(replace(variants.BustPenalty(), steps=3))


def test_what_needs_python():
    filters = variant(moves=lambda state, moves: moves)
    assert not is_compiled(State(Rules(variants=[variants.Teams(), NEEDS_PYTHON])))
    assert not is_compiled(State(Rules(variants=[filters, variants.UseAllMarkers()])))
    assert not is_compiled(State(Rules(3, variants=[variants.Teams()])).resign(1))
    assert is_compiled(State(Rules(variants=[variant(setup=lambda state: state)])))


def test_data_that_is_no_count_is_left_to_python():
    start = State(Rules(variants=[variants.SecondChance()])).replace(data={"second_chance.0": "x"})
    with pytest.raises(InvalidStateError, match="must be a count"):
        simulate([bots.Random()] * 2, 20, start=start, seed=1)


def test_other_data_is_kept():
    start = State(Rules(variants=[variants.SecondChance()])).replace(markers={2: 3}, data={"z": 1})
    after = Referee(start.rules).follow(start, ("roll", (1, 1, 1, 1)))[0]
    assert after.data == {"second_chance.0": 1, "z": 1}


def test_a_variant_that_only_sets_up_is_the_standard_game_for_the_solver():
    plain = Rules(heights=(2, 3, 2), columns_to_win=2)
    start = State(plain.replace(variants=[variants.HeadStart()]))
    same = State(plain).replace(banked=start.banked)
    assert solver.solve(start.rules).value(start) == solver.solve(plain).value(same)


@dataclass(frozen=True)
class Mixed(variants.BustPenalty, variants.UseAllMarkers):
    pass


@dataclass(frozen=True)
class Steep(variants.BustPenalty):
    def __post_init__(self):
        pass


def test_hooks_that_are_mixed_in_and_checks_that_are_lifted_are_honoured():
    def played(*chosen):
        options = {"rules": Rules(variants=chosen), "seed": 1, "max_turns": 60}
        return simulate([bots.Random()] * 2, 5, **options)

    assert played(Mixed()) == played(variants.BustPenalty(), variants.UseAllMarkers())
    assert played(Steep(1000)) == played(variants.BustPenalty(99))


def test_a_subclass_may_have_a_field_with_the_name_of_a_hook():
    @dataclass(frozen=True)
    class Themed(variants.ExtraTurn):
        features: tuple
        level: int

    state = State(Rules(variants=[Themed(("red",), 1)]))
    assert state.replace(markers={2: 3}).stop().player == 0


def games_under(*chosen):
    results = simulate([bots.Random()] * 2, 30, rules=Rules(variants=chosen), seed=1)
    return results.wins, results.mean_turns


def lenient(*arguments):
    return arguments[-1]


@pytest.mark.parametrize("used_before", [False, True])
@pytest.mark.parametrize("patch", ["class", "wrapped", "instance", "removed"])
def test_a_patched_hook_runs_in_place_of_the_twin(monkeypatch, patch, used_before):
    penalty, original = variants.BustPenalty(3), variants.BustPenalty.after_bust
    if used_before:
        assert games_under(penalty) != games_under()
    if patch == "instance":
        object.__setattr__(penalty, "after_bust", lenient)
    elif patch == "removed":
        monkeypatch.delattr(variants.BustPenalty, "after_bust")
    else:
        method = wraps(original)(lambda *given: given[-1]) if patch == "wrapped" else lenient
        monkeypatch.setattr(variants.BustPenalty, "after_bust", method)
    assert games_under(penalty) == games_under()
    monkeypatch.undo()
    assert is_compiled(State(Rules(variants=[variants.BustPenalty(3)])))


def test_rules_keep_the_patch_that_they_were_made_with(monkeypatch):
    monkeypatch.setattr(variants.BustPenalty, "after_bust", lenient)
    rules = Rules(variants=[variants.BustPenalty()])
    monkeypatch.undo()
    assert not is_compiled(State(rules))


def test_a_hook_or_helper_that_is_patched_in_needs_python(monkeypatch):
    monkeypatch.setattr(variants.Teams, "may_stop", lenient, raising=False)
    monkeypatch.setattr(variants.ExtraTurn, "_looks_ahead", lambda self, rules: True)
    for chosen in variants.Teams(), variants.ExtraTurn():
        assert not is_compiled(State(Rules(variants=[chosen])))


@dataclass(frozen=True)
class Borrowed(Variant):
    level: int = 1
    steps: int = 1

    def after_bust(self, before, dice, after):
        return after

    def __compiled__(self, rules):
        return _variants.BustPenalty(self.steps)


def test_a_field_too_large_for_the_twin_is_named():
    with pytest.raises(VariantError, match="twin of Borrowed cannot hold steps=1099511627776:"):
        games_under(Borrowed(steps=2**40))


@pytest.mark.parametrize("shipped", sorted({*variants.__all__} - {"Teams"}))
def test_one_object_twice_plays_as_two_equal_ones(shipped):
    make = getattr(variants, shipped)
    board = Rules(heights=(2, 3, 4, 3, 2))
    same, equal = (board.replace(variants=each) for each in ([make()] * 2, [make(), make()]))
    assert [*random_game(State(same), 1, 150)] == [*random_game(State(equal), 1, 150)]
    assert games_under(*same.variants) == games_under(*equal.variants)


@pytest.mark.parametrize(
    "rules",
    [
        Rules(dice=(4, 1), occupied="no_stop"),
        Rules(dice=6, columns=range(4, 11), heights=(2, 3, 4, 5, 4, 3, 2), sides=6, markers=2),
        Rules(dice=3, occupied="jump"),
        RECIPES["WildOnes"],
        Rules(dice=6, heights=(2, 3, 4, 3, 2), variants=[ThreePairs()]),
    ],
    ids=["five dice", "six dice", "three dice", "many candidates", "three steps"],
)
def test_random_bots_play_other_dice_in_c_as_in_python(rules):
    seated, options = [bots.Random()] * 2, {"games": 30, "rules": rules, "seed": 1}
    assert simulate(seated, **options) == simulate(list(map(ThroughPython, seated)), **options)
