"""No place in the list is better than another, and a replay is the game that was played."""

import json
import pickle
import random
from collections import Counter
from itertools import pairwise, permutations
from math import factorial
from pathlib import Path

import pytest
from players import Moody, ThroughPython, Timid
from recipes import RECIPES

from cantstop import CantStopError, FormatError, Results, bots, simulate

RANDOM, GLENN = bots.Random(), bots.GlennAloi()
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("seats", range(1, 7))
def test_every_order_comes_once_before_any_comes_again(seats):
    count = factorial(seats)
    results = simulate([RANDOM] * seats, 2 * count)
    orders = [results.seating(game) for game in range(2 * count)]
    assert sorted(orders[:count]) == list(permutations(range(seats)))
    assert orders[count:] == orders[:count]


def test_a_short_run_is_nearly_even_too():
    results = simulate([RANDOM] * 6, 120)
    orders = [results.seating(game) for game in range(120)]
    assert set(Counter(each for order in orders for each in enumerate(order)).values()) == {20}
    follows = Counter(pair for order in orders for pair in pairwise(order))
    assert 15 <= min(follows.values()) <= max(follows.values()) <= 25


@pytest.mark.parametrize("others", [[RANDOM], [RANDOM, bots.RuleOf28()]])
def test_twins_do_equally_well(others):
    first, second, *_ = simulate([GLENN, GLENN, *others], 120_000, seed=1).wins
    assert abs(first - second) < 3 * (first + second) ** 0.5


@pytest.mark.parametrize("version", ["v2", "v3"])
@pytest.mark.parametrize("name", ["three", "four in teams", "from a start"])
def test_stored_results_replay_their_own_games(version, name):
    stored = pickle.loads((FIXTURES / version / "seatings.pickle").read_bytes())[name]
    facts = json.loads((FIXTURES / version / "seatings.json").read_bytes())[name]
    for results in stored, pickle.loads(pickle.dumps(stored)):
        assert facts["dict"].items() <= results.to_dict().items()
        for number, (seating, end) in enumerate(zip(facts["seatings"], facts["ends"], strict=True)):
            assert list(results.seating(number)) == seating
            assert results.replay(number).state.notation() == end


def test_results_of_a_later_release_are_refused():
    state = simulate([RANDOM], 1).__getstate__()
    with pytest.raises(FormatError, match="version 3"):
        Results.__new__(Results).__setstate__(state | {"version": 3})


class Wild(Timid):
    def __init__(self):
        self.rng = random.Random(1)

    def should_stop(self, state):
        return self.rng.random() < 0.3


class Seedless(Timid):
    def for_game(self, seed):
        return bots.Random()


class SlipsOnce(Timid):
    """Takes another move once, in a turn that is lost anyway."""

    slipped = False

    def choose_move(self, state):
        moves = state.legal_moves()
        slips, self.slipped = not self.slipped, self.slipped or len(moves) > 1
        return moves[-slips]

    def should_stop(self, state):
        return False


@pytest.mark.parametrize("games", [5, 1100])
@pytest.mark.parametrize("bot", [Wild, Seedless, SlipsOnce])
def test_a_bot_that_plays_otherwise_is_noticed(bot, games):
    results = simulate([bot(), GLENN], games, seed=1, max_turns=12)
    for each in results, pickle.loads(pickle.dumps(results)):
        with pytest.raises(
            CantStopError, match=f"{bot.__name__} does not play as it did.*for_game"
        ):
            each.replay(0)


class Lender(Timid):
    """Has a shipped bot play each game."""

    def __init__(self, make):
        self.make = make

    def for_game(self, seed):
        return self.make(seed)


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: bots.Random().for_game(seed + 1),
        lambda seed: bots.RuleOf28(threshold=29),
    ],
)
def test_a_shipped_bot_that_stands_in_is_replayed_only_as_it_played(make):
    bot = Lender(make)
    results = simulate([bot, GLENN], 300, seed=1, max_turns=4)
    ends = [results.replay(number).state for number in range(300)]
    bot.make = lambda seed: bots.Random().for_game(seed) if seed % 2 else bots.RuleOf28()
    refused = 0
    for number, end in enumerate(ends):
        try:
            assert results.replay(number).state == end
        except CantStopError:
            refused += 1
    assert refused > 100


class Chooser(bots.RuleOf28):
    answer = 0

    def make_choice(self, state):
        return state.choices()[self.answer]


def test_a_shipped_bot_with_choices_of_its_own_is_checked_too():
    bot, rules = Chooser(), RECIPES["RerollTokens"].replace(players=2)
    asked, unasked = (simulate([bot, GLENN], 20, rules=each, seed=1) for each in (rules, None))
    assert asked.replay(3).state.is_over
    bot.answer = 1
    assert unasked.replay(3).state.is_over
    with pytest.raises(CantStopError, match="Chooser does not play as it did"):
        asked.replay(3)


def test_it_is_noticed_in_a_pickle_that_kept_no_trails():
    state = simulate([Wild()], 5).__getstate__()
    match = {name: state["match"][name] for name in ("bots", "start", "seed", "max_turns")}
    old = Results.__new__(Results)
    old.__setstate__((match | {"rotates": True}, state["tally"]))
    with pytest.raises(CantStopError, match="cannot be replayed"):
        old.replay(0)


def test_bots_that_follow_their_seed_replay_in_a_long_run():
    results = simulate([Moody(), ThroughPython(GLENN)], 2050, seed=1, max_turns=4, per_game=True)
    for number in 0, 1, 2, 1025, 2049:
        rolls = [action for action in results.replay(number).actions if action["type"] == "roll"]
        assert len(rolls) == results.per_game.rolls[number]
