"""Games in the byte lanes of vectors are those that the kernel plays one at a time."""

import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from players import Idle, ThroughPython
from strategies import odd_rule_sets, rule_sets, seeds, states
from vector_paths import PATHS, on_every_path, on_path

from cantstop import Rules, State, bots, simulate, variants
from cantstop._simulation import _simulation
from cantstop._simulation._match import Match, every_order, one_order
from cantstop._simulation._simulation import Host, Lanes, VectorLanes, fits_vectors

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
    order = draw(st.sampled_from([every_order, one_order]))(rules.players)
    extras = draw(st.booleans())
    return Match(seated, start, draw(seeds), order, max_turns, extras, extras)


def match_of(*seated, start=None, max_turns=10_000, seed=1, **rules):
    start = start or State(Rules(len(seated), **rules))
    return Match(seated, start, seed, every_order(len(seated)), max_turns, True, True)


def check(match, first=0, count=100):
    games = range(first, first + count)
    expected = Lanes(match, games).play()
    for path in PATHS.keys() - {"portable"}:
        with on_path(path):
            assert VectorLanes(match, games).play() == expected
    return expected.tally


@settings(max_examples=100)
@given(matches(), st.integers(0, 10**15), st.sampled_from([70, 1, 33, 200]))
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
    check(match_of(RANDOM, RANDOM), game - 58, 64)


def test_results_and_replays_are_the_same_on_every_path_and_in_python():
    seated = [GLENN, RANDOM, bots.RuleOf28(20)]
    expected = simulate(list(map(ThroughPython, seated)), 24, seed=3)
    for results in on_every_path(lambda: simulate(seated, 24, seed=3)).values():
        assert results == expected
        replayed = [results.replay(game).state.winner for game in range(24)]
        assert tuple(map(replayed.count, range(3))) == results.seat_wins


def test_simulate_plays_in_vectors(monkeypatch):
    def note(match):
        fitted.append(fits_vectors(match))
        return fitted[-1]

    monkeypatch.setattr(_simulation, "fits_vectors", note)
    for path in PATHS:
        with on_path(path):
            fitted = []
            simulate([RANDOM, GLENN], 200, threads=1, distributions=True, per_game=True)
            assert set(fitted) == {path != "portable"}


@settings(max_examples=30)
@given(odd_rule_sets(), seeds, st.data())
def test_other_columns_and_groups_of_dice(rules, seed, data):
    shipped = [variants.UseAllMarkers(), variants.ClaimOnArrival(), variants.SecondChance()]
    start = State(rules.replace(variants=data.draw(st.lists(st.sampled_from(shipped), max_size=1))))
    bot = data.draw(st.sampled_from([RANDOM, GLENN]))
    match = match_of(*[bot] * rules.players, start=start, seed=seed, max_turns=40)
    assert Lanes(match, range(9)).play() == Host(match, range(9)).watch_actions(len)
    if fits_vectors(match):
        check(match)


def test_a_die_apart_and_a_board_with_gaps_play_in_vectors():
    apart = check(match_of(RANDOM, GLENN, dice=(3, 1)))
    assert apart == check(match_of(RANDOM, GLENN))
    check(match_of(RANDOM, RANDOM, sides=6, columns=(3, 4, 6, 8, 11), heights=(3, 4, 6, 6, 3)))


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
    check(match_of(*seated, start=start, seed=seed, max_turns=rng.choice([300, 300, 4])), count=40)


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
    assert not fits_vectors(match)
    with pytest.raises(ValueError, match="cannot be played in vectors"):
        VectorLanes(match, range(1))
