"""Games in the byte lanes of vectors are those that the kernel plays one at a time."""

import random
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players import Idle, ThroughPython
from strategies import rule_sets, seeds, states
from vector_paths import PATHS, on_every_path, on_path

from cantstop import Rules, State, bots, simulate, variants
from cantstop._simulation import _lanes, _vector
from cantstop._simulation._match import Match

pytestmark = pytest.mark.skipif(len(PATHS) == 1, reason="this machine has no vector path")

RANDOM, GLENN, KELLER = bots.Random(), bots.GlennAloi(), bots.RuleOf28()
PENALTY = variants.BustPenalty()
SECOND_CHANCE = State(Rules(1, variants=[variants.SecondChance()]))


@pytest.fixture(autouse=True, scope="module")
def best_path():
    with on_path(next(iter(PATHS))):
        yield


def numbers(count, low, high):
    return st.lists(st.integers(low, high), min_size=count, max_size=count)


players = (
    st.sampled_from([RANDOM, GLENN, KELLER])
    | st.builds(bots.Random, st.sampled_from([0, 1]) | st.floats(0, 1))
    | st.builds(
        bots.RuleOf28,
        st.integers(-9, 40) | st.integers(0, 215),
        stop_weights=numbers(6, 0, 9) | numbers(6, 0, 300),
        move_weights=numbers(6, 0, 3) | numbers(6, -43, 43),
        marker_cost=st.integers(-20, 20),
        difficulty=numbers(4, -10, 10),
    )
)


@st.composite
def matches(draw):
    rules = draw(rule_sets(max_sides=8))
    start = draw(st.just(State(rules)) | states(rules))
    seated = tuple(draw(players) for _ in range(rules.players))
    max_turns = draw(st.sampled_from([300, 255, 256, 1, 2, 9]))
    return Match(seated, start, draw(seeds), max_turns, draw(st.booleans()))


def match_of(*seated, start=None, max_turns=10_000, **rules):
    return Match(seated, start or State(Rules(len(seated), **rules)), 1, max_turns, True)


def check(match, first=0, count=100):
    tally = _vector.play(match, first, count)
    assert tally == _lanes.play(match, first, count)
    return tally


@settings(max_examples=100)
@given(matches(), st.integers(0, 10**15), st.sampled_from([70, 1, 33]))
def test_any_rules_bots_and_start(match, first, count):
    check(match, first, count)


@pytest.mark.parametrize("occupied", ["stack", "jump", "no_stop"])
@pytest.mark.parametrize("seats", range(1, 7))
def test_the_standard_board(seats, occupied):
    for seated in [RANDOM] * 6, [GLENN, KELLER] * 3, [KELLER, RANDOM, bots.Random(0.4)] * 2:
        assert check(match_of(*seated[:seats], occupied=occupied)).unfinished == 0


@pytest.mark.parametrize("sides", range(2, 9))
def test_every_throw_of_other_dice(sides):
    tally = check(match_of(RANDOM, GLENN, heights=[9] * (2 * sides - 1)), count=700)
    assert tally.rolls > 10 * sides**4


def test_draws_and_games_that_are_cut_off():
    assert check(match_of(RANDOM, GLENN, heights=[2] * 5, columns_to_win=5)).draws > 10
    assert 10 < check(match_of(RANDOM, GLENN, max_turns=20)).unfinished < 90
    assert check(match_of(bots.Random(0), max_turns=1000), count=3).turns == 3000


@pytest.mark.parametrize("game", [1_291_458, 1_916_091])
def test_a_throw_that_is_rejected(game):
    # Under seed 1, Lemire's method rejects these games' first and second word.
    check(match_of(RANDOM, RANDOM), game, 1)
    check(match_of(RANDOM, RANDOM), game - 21, 32)


def test_results_and_replays_are_the_same_on_every_path_and_in_python():
    seated = [GLENN, RANDOM, bots.RuleOf28(20)]
    expected = simulate(list(map(ThroughPython, seated)), 24, seed=3)
    for results in on_every_path(lambda: simulate(seated, 24, seed=3)).values():
        assert results == expected
        replayed = [results.replay(game).state.winner for game in range(24)]
        assert tuple(map(replayed.count, range(3))) == results.seat_wins


def test_simulate_plays_in_vectors(monkeypatch):
    play = _vector.play
    monkeypatch.setattr(_vector, "play", lambda *batch: replace(play(*batch), draws=1))
    drawn = on_every_path(lambda: simulate([RANDOM, GLENN], 200, threads=1).draws > 0)
    assert drawn == {path: path != "portable" for path in PATHS}


def test_a_variant_that_only_sets_up_is_covered():
    check(match_of(RANDOM, GLENN, variants=[variants.HeadStart()]))


@settings(max_examples=100)
@given(rule_sets(max_sides=8, max_height=13), seeds, st.data())
def test_any_mix_of_shipped_variants(rules, seed, data):
    rng = random.Random(seed)
    seats = rng.sample(range(rules.players), rng.randint(1, rules.players))
    pool = [
        variants.SecondChance(rng.randrange(4)),
        variants.ExtraTurn(),
        variants.UseAllMarkers(),
        variants.HeadStart(seats, rng.randrange(4)),
        *[variants.BustPenalty(rng.choice([1, 2, 99, 0]))] * (rules.occupied == "stack"),
    ]
    if rng.random() < 0.3:
        seated = [data.draw(players) for _ in range(rules.players)]
    else:
        seated = [bots.Random(rng.choice([0.25, 0.6])) for _ in range(rules.players)]
        teams = rng.choice([variants.Teams(), variants.Teams([seats])])
        pool += [variants.ClaimOnArrival(), variants.AdjacentColumns(), teams]
    start = State(rules.replace(variants=rng.sample(pool, rng.randint(1, len(pool)))))
    check(Match(tuple(seated), start, seed, rng.choice([300, 300, 4]), True), count=40)


def test_every_order_of_three_shipped_variants():
    shipped = [getattr(variants, name)() for name in variants.__all__]
    board = {"heights": (2, 3, 4, 5, 4, 3, 2), "columns_to_win": 2}
    for order in permutations(shipped, 3):
        check(match_of(*[RANDOM] * 3, variants=order, **board), count=20)


def test_weights_at_the_edge_of_a_byte():
    edge = bots.RuleOf28(255, move_weights=[63, 0] * 3, marker_cost=63, difficulty=[0] * 4)
    check(match_of(edge, GLENN))


@pytest.mark.parametrize(
    "match",
    [
        match_of(RANDOM, ThroughPython(GLENN)),
        match_of(RANDOM, type("Bold", (bots.Random,), {"should_stop": lambda *_: False})()),
        match_of(bots.Expert()),
        match_of(RANDOM, variants=[Idle()]),
        match_of(RANDOM, variants=[PENALTY], occupied="jump"),
        match_of(RANDOM, variants=[PENALTY, PENALTY]),
        match_of(RANDOM, variants=[PENALTY, variants.BustPenalty(2)]),
        match_of(RANDOM, variants=[PENALTY], dice=3),
        match_of(RANDOM, start=SECOND_CHANCE.replace(data={"second_chance.0": 1})),
        match_of(RANDOM, start=SECOND_CHANCE.replace(markers={7: 1})),
        match_of(GLENN, variants=[variants.ClaimOnArrival()]),
        match_of(GLENN, variants=[variants.AdjacentColumns()]),
        match_of(RANDOM, dice=5),
        match_of(RANDOM, heights=[3] * 17),
        match_of(*[RANDOM] * 3, start=State(Rules(3)).resign(1)),
        match_of(RANDOM, start=State(Rules(1)).replace(banked=[{2: 3, 3: 5, 12: 3}])),
        match_of(bots.RuleOf28(254)),
        match_of(bots.RuleOf28(move_weights=[64] * 6)),
        match_of(bots.RuleOf28(marker_cost=65)),
        match_of(bots.RuleOf28(stop_weights=[-1, 9] * 3)),
    ],
)
def test_the_rest_is_left_to_scalar_code(match):
    assert not _vector.covers(match)
    with pytest.raises(ValueError, match="cannot be played in vectors"):
        _vector.play(match, 0, 1)
