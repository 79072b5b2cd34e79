import copy
import multiprocessing
import pickle
from collections import Counter
from dataclasses import dataclass

import pytest
from house_rules import TwoMarkers
from hypothesis import given
from players import Timid
from strategies import random_game, states

from cantstop import CantStopError, IllegalActionError, Rules, State, Variant, bots, simulate
from cantstop.variants import AdjacentColumns

SHIPPED = [bots.Random, bots.RuleOf28, bots.GlennAloi]

ARGUMENTS = "threshold", "stop_weights", "move_weights", "marker_cost", "difficulty"
PUBLISHED = {
    bots.RuleOf28: (28, (6, 5, 4, 3, 2, 1), (1, 2, 3, 4, 5, 6), 6, (2, -2, 4, 4)),
    bots.GlennAloi: (29, (7, 7, 3, 2, 2, 1), (7, 0, 2, 0, 4, 3), 6, (7, 1, 6, 5)),
}
OWN = 300, (90, -20, 70, 30, 20, 11), (500, -3, 20, 0, 44, 9), 17, (-100, 40, 5, 130)


def tuned(kind, parameters):
    return kind(**dict(zip(ARGUMENTS, parameters, strict=True)))


@dataclass(frozen=True)
class Offer(Variant):
    offer: tuple

    def moves(self, state, moves):
        return self.offer


def weight(weights, column):
    return weights[min(column - 2, 12 - column)]


def published_move(parameters, state):
    _, _, weights, marker_cost, _ = parameters

    def score(move):
        placed = set(move) - set(state.markers)
        return sum(weight(weights, column) for column in move) - marker_cost * len(placed)

    return max(state.legal_moves(), key=score)


def published_stop(parameters, state):
    threshold, weights, _, _, difficulty = parameters
    markers, tokens = state.markers, state.banked[state.player]
    score = sum((markers[c] - tokens.get(c, 0) + 1) * weight(weights, c) for c in markers)
    parities = {column % 2 for column in markers}
    applies = parities == {1}, parities == {0}, min(markers) >= 7, max(markers) <= 7
    score += sum(points * yes for points, yes in zip(difficulty, applies, strict=True))
    topped = all(height == state.rules.height(c) for c, height in markers.items())
    return state.stop().winner == state.player or (
        len(markers) == 3 and (score >= threshold or topped)
    )


@pytest.mark.parametrize(
    ("bot", "parameters"),
    [*((kind(), each) for kind, each in PUBLISHED.items()), (tuned(bots.RuleOf28, OWN), OWN)],
)
def test_the_published_formulas(bot, parameters):
    stops = Counter()
    for seed in range(30):
        for state, _, _ in random_game(State(Rules(2 + seed % 3)), seed):
            if state.dice:
                assert bot.choose_move(state) == published_move(parameters, state)
            elif state.can_stop:
                assert bot.should_stop(state) is published_stop(parameters, state)
                stops[bot.should_stop(state)] += 1
    assert min(stops[True], stops[False]) > 50


@pytest.mark.parametrize(("kind", "turns"), [(bots.RuleOf28, 10.70), (bots.GlennAloi, 9.35)])
def test_the_solitaire_means_in_the_manual(kind, turns):
    assert simulate([kind()], 30_000, seed=1).mean_turns == pytest.approx(turns, abs=0.07)


def test_arguments_replace_only_their_own_parameters():
    def results(bot):
        return simulate([bot], 300, seed=1)

    assert results(tuned(bots.RuleOf28, PUBLISHED[bots.GlennAloi])) == results(bots.GlennAloi())
    changed = results(bots.GlennAloi(20))
    assert changed == results(tuned(bots.RuleOf28, (20, *PUBLISHED[bots.GlennAloi][1:])))
    assert changed != results(bots.GlennAloi())
    assert repr(bots.RuleOf28(28, marker_cost=6)) == "RuleOf28()"
    assert repr(bots.GlennAloi(20, difficulty=[0, 0, 1, 1])) == (
        "GlennAloi(threshold=20, difficulty=(0, 0, 1, 1))"
    )


class Wary(bots.GlennAloi):
    def __init__(self, threshold):
        super().__init__(threshold)
        self.threshold = threshold


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_copies_keep_their_parameters(protocol):
    for bot in Wary(12), tuned(bots.RuleOf28, OWN):
        for twin in pickle.loads(pickle.dumps(bot, protocol)), copy.deepcopy(bot):
            assert repr(twin) == repr(bot)
            assert simulate([twin], 50, seed=1) == simulate([bot], 50, seed=1)
    assert copy.copy(Wary(12)).threshold == 12
    assert b"bots._" not in pickle.dumps(bots.RuleOf28(20), protocol)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"threshold": 28.5}, TypeError),
        ({"threshold": 100_001}, CantStopError),
        ({"marker_cost": True}, TypeError),
        ({"stop_weights": "654321"}, TypeError),
        ({"stop_weights": [1] * 11}, CantStopError),
        ({"move_weights": [1, 2, 3, 4, 5, None]}, TypeError),
        ({"move_weights": [-(2**70)] * 6}, CantStopError),
        ({"difficulty": ()}, CantStopError),
    ],
)
def test_bad_parameters_change_nothing(arguments, error):
    bot = bots.RuleOf28(20)
    with pytest.raises(error, match=next(iter(arguments))):
        bot.__init__(**arguments)
    assert repr(bot) == "RuleOf28(threshold=20)"


def test_weights_stretch_over_other_boards():
    # With three sides, columns 2, 3 and 4 weigh as 2, 5 and 7 do: 6, 3 and 1, and all low is 4.
    state = State(Rules(heights=[30] * 5))
    assert not bots.RuleOf28().should_stop(state.replace(markers={2: 1, 3: 1, 4: 4}))
    assert bots.RuleOf28().should_stop(state.replace(markers={2: 1, 3: 1, 4: 5}))


@pytest.mark.parametrize("kind", PUBLISHED)
def test_a_marker_with_nowhere_to_go_counts_as_placed(kind):
    state = State(Rules(heights=[30] * 3, markers=5))
    assert kind().should_stop(state.replace(markers={2: 9, 3: 9, 4: 9}))
    assert not kind().should_stop(state.replace(markers={2: 9, 3: 9}))


@pytest.mark.parametrize("kind", PUBLISHED)
def test_they_stop_before_a_certain_bust(kind):
    assert kind().should_stop(
        State(Rules(markers=1)).replace(banked=[{7: 12}, {}], markers={7: 13})
    )


@dataclass(frozen=True)
class OnlySevensAndTwelves(Variant):
    def pairings(self, rules, dice, pairings):
        return [((6, 6),)] if dice[0] == dice[1] else [((3, 4),)]


@dataclass(frozen=True)
class MayPass(Variant):
    def moves(self, state, moves):
        return [*moves, ()] if moves else moves


@pytest.mark.parametrize("kind", PUBLISHED)
@pytest.mark.parametrize("variant", [TwoMarkers(), OnlySevensAndTwelves()])
def test_a_marker_that_a_variant_withholds_counts_as_placed(kind, variant):
    state = State(Rules(variants=[variant]))
    assert kind().should_stop(state.replace(markers={7: 12, 12: 2}))
    assert not kind().should_stop(state.replace(markers={7: 1, 12: 1}))
    assert not kind(0).should_stop(state.replace(markers={7: 12}))


@pytest.mark.parametrize("kind", PUBLISHED)
@pytest.mark.parametrize("variant", [TwoMarkers(), OnlySevensAndTwelves(), Offer(((),))])
def test_they_stop_where_a_variant_leaves_no_step_to_take(kind, variant):
    state = State(Rules(variants=[variant])).replace(markers={7: 13, 12: 3})
    assert kind(1000).should_stop(state)


@pytest.mark.parametrize("kind", PUBLISHED)
def test_a_step_that_a_variant_adds_is_one_to_take(kind):
    @dataclass(frozen=True)
    class Consolation(Variant):
        def moves(self, state, moves):
            return [(2,)] if sum(state.dice) == 24 else []

    state = State(Rules(markers=1, variants=[Consolation()])).replace(markers={2: 1})
    assert not kind().should_stop(state)


@pytest.mark.parametrize("kind", PUBLISHED)
@pytest.mark.parametrize("variant", [TwoMarkers(), MayPass()])
def test_they_do_not_stall(kind, variant):
    rules = Rules(1, variants=[variant])
    assert simulate([kind()], 10, rules=rules, seed=1, max_turns=100).wins == (10,)
    assert kind().choose_move(State(rules).roll((1, 2, 1, 2))) != ()


@pytest.mark.parametrize("kind", PUBLISHED)
def test_variants_decide_whether_stopping_wins(kind):
    state = State(Rules(variants=[AdjacentColumns()]))
    assert kind().should_stop(state.replace(banked=[{2: 3, 3: 5}, {}], markers={4: 7}))
    assert not kind().should_stop(state.replace(banked=[{2: 3, 3: 5}, {}], markers={12: 3}))


def test_added_moves_are_weighed():
    state = State(Rules(variants=[Offer(((), (2,), (7, 7, 7)))])).roll((1, 1, 1, 1))
    assert bots.RuleOf28().choose_move(state) == (7, 7, 7)
    bot = bots.Random(seed=1)
    assert {bot.choose_move(state) for _ in range(50)} == {(), (2,), (7, 7, 7)}


@given(states())
def test_every_choice_is_legal(state):
    for kind in SHIPPED:
        if state.dice:
            assert kind().choose_move(state) in state.legal_moves()
        assert state.can_stop or kind().should_stop(state) is False


def test_random_is_uniform():
    bot, state = bots.Random(stop=0.1, seed=1), State().replace(markers={2: 1, 12: 1})
    moving = state.roll((2, 3, 4, 6))
    moves = Counter(bot.choose_move(moving) for _ in range(12_000))
    assert list(moves.values()) == pytest.approx([2000] * 6, abs=150)
    assert sum(bot.should_stop(state) for _ in range(10_000)) == pytest.approx(1000, abs=100)
    assert not any(bots.Random(0, seed).should_stop(state) for seed in range(100))
    assert all(bots.Random(1, seed).should_stop(state) for seed in range(100))


def flips(bot):
    state = State().replace(markers={7: 1})
    return [bot.should_stop(state) for _ in range(100)]


def test_seeds():
    assert flips(bots.Random(0.5, 7)) == flips(bots.Random(0.5).for_game(7))
    assert flips(bots.Random(0.5, 7)) != flips(bots.Random(0.5, 8))
    assert flips(bots.Random(0.5)) != flips(bots.Random(0.5))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_children_repeat_only_seeded_choices():
    unseeded = [bots.Random(0.5), copy.copy(bots.Random(0.5)), Named("Ann")]
    seeded = [bots.Random(0.5, 1), bots.Random(0.5).for_game(1), Named("Ann").for_game(1)]
    context, children = multiprocessing.get_context("fork"), []
    queue = context.SimpleQueue()
    for _ in range(2):
        child = context.Process(target=lambda: queue.put(list(map(flips, unseeded + seeded))))
        child.start()
        children.append(queue.get())
        child.join()
    streams = zip(*children, map(flips, unseeded + seeded), strict=True)
    assert [len(set(map(tuple, each))) for each in streams] == [3, 3, 3, 1, 1, 1]


class Named(bots.Random):
    def __init__(self, name):
        super().__init__(stop=0.5)
        self.name = name


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_copies_go_on_from_the_same_place(protocol):
    bot = Named("Ann")
    flips(bot)
    twins = pickle.loads(pickle.dumps(bot, protocol)), copy.copy(bot)
    assert [flips(twin) for twin in twins] == [flips(bot)] * 2
    for twin in (*twins, bot.for_game(1)):
        assert (type(twin), twin.name, twin.stop) == (Named, "Ann", 0.5)
    for kind in SHIPPED:
        stored = pickle.dumps(kind(), protocol)
        assert repr(pickle.loads(stored)) == repr(kind())
        assert b"bots._" not in stored


def test_the_protocol():
    assert all(isinstance(kind(), bots.Bot) for kind in [*SHIPPED, Timid])
    assert not isinstance(State(), bots.Bot)


@pytest.mark.parametrize("kind", SHIPPED)
def test_misuse(kind):
    bot = kind.__new__(kind)
    assert bot.choose_move(State().roll((1, 1, 1, 1))) == (2, 2)
    with pytest.raises(IllegalActionError, match="roll first"):
        bot.choose_move(State())
    with pytest.raises(IllegalActionError, match="over"):
        bot.choose_move(State().replace(banked=[{2: 3, 3: 5, 12: 3}, {}]))
    for method in bot.choose_move, bot.should_stop:
        with pytest.raises(TypeError):
            method(None)
    with pytest.raises(TypeError):
        kind(level=30)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"stop": "0.5"}, TypeError),
        ({"stop": True}, TypeError),
        ({"seed": 1.0}, TypeError),
        ({"stop": 1.5}, CantStopError),
        ({"stop": float("nan")}, CantStopError),
        ({"seed": -1}, CantStopError),
        ({"seed": 2**64}, CantStopError),
    ],
)
def test_bad_arguments(arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        bots.Random(**arguments)
