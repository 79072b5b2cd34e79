import copy
import pickle
from dataclasses import dataclass
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import position
from recipes import RECIPES
from strategies import rule_sets, states

from cantstop import CantStopError, Rules, State, Variant, bots, simulate, variants
from cantstop.bots import Expert

LEVELS = pytest.mark.parametrize("level", Expert.LEVELS)
STANDARD_BOARD = rule_sets(heights=Rules().heights, markers=3)


def least_share(bot, rival, games, rules=None):
    """The bot's share of the games that somebody won, less two standard errors."""
    rules = rules or Rules()
    seats = [bot] + [rival] * (rules.players - 1)
    results = simulate(seats, games=games, rules=rules, seed=1, threads=1)
    assert results.unfinished == 0
    won = games - results.draws
    share = results.wins[0] / won
    return share - 2 * (share * (1 - share) / won) ** 0.5


def test_it_beats_the_best_published_strategy():
    assert least_share(Expert(), bots.GlennAloi(), 800) > 0.69


@pytest.mark.slow
def test_it_finishes_solitaire_in_few_turns():
    assert simulate([Expert()], games=5000, seed=1).mean_turns < 6.82


@pytest.mark.slow
@pytest.mark.parametrize(("lower", "higher"), list(pairwise(Expert.LEVELS[:5])))
def test_each_level_beats_the_one_below(lower, higher):
    assert least_share(Expert(higher), Expert(lower), 3000) > 0.5


@pytest.mark.parametrize(
    "fields",
    [
        {"players": 3, "columns_to_win": 4},
        {"players": 4, "columns_to_win": 5},
        {"players": 6},
        {"occupied": "jump"},
        {"occupied": "no_stop"},
        {"markers": 2},
        {"columns_to_win": 6},
        {"heights": (9, 2, 14, 6, 3, 11, 4)},
    ],
    ids=str,
)
def test_it_outplays_the_rule_of_28_under_other_rules(fields):
    rules = Rules(**fields)
    assert least_share(Expert(), bots.RuleOf28(), 100, rules) > 1 / rules.players


@pytest.mark.slow
@pytest.mark.parametrize("name", variants.__all__)
def test_it_outplays_the_rule_of_28_under_each_variant(name):
    rules = Rules(variants=[getattr(variants, name)()])
    assert least_share(Expert(), bots.RuleOf28(), 200, rules) > 0.5


@given(rule_sets() | STANDARD_BOARD, st.sampled_from(Expert.LEVELS), st.data())
def test_it_acts_legally_in_any_position(rules, level, data):
    state, bot = data.draw(states(rules)), Expert(level)
    if state.dice:
        state = state.advance(bot.choose_move(state))
    if not state.can_stop:
        assert not bot.should_stop(state)
    elif state.stop().winners or state.bust_probability() == 1:
        assert bot.should_stop(state)


@LEVELS
@pytest.mark.parametrize("house_rules", [(), (variants.BustPenalty(2),)], ids=["plain", "hooked"])
@pytest.mark.parametrize("markers", [3, 4], ids=["networks", "formula"])
@pytest.mark.parametrize("rivals", [[], [{}], [{4: 7, 10: 7, 8: 10}]], ids=str)
def test_it_never_passes_up_a_win(level, house_rules, markers, rivals):
    bot = Expert(level)
    for height in range(1, 13):
        state = State(Rules(1 + len(rivals), markers=markers, variants=house_rules))
        state = state.replace(banked=[{2: 3, 12: 3, 5: 8, 7: height}, *rivals]).roll((1, 4, 3, 6))
        state = state.advance(bot.choose_move(state))
        assert bot.should_stop(state)
        assert state.stop().winners == (0,)


def test_it_risks_more_when_behind():
    def steps_before_stopping(own, rival):
        for steps in range(1, 7):
            markers = {5: steps, 6: steps, 8: steps}
            if Expert().should_stop(position(banked=[own, rival], markers=markers)):
                return steps
        return 7

    strong = {2: 3, 12: 3, 7: 11, 9: 7}
    assert steps_before_stopping({}, strong) > steps_before_stopping({}, {}) + 1


def test_it_wins_by_a_variants_outcome():
    team_game = position(variants.Teams(), banked=[{5: 8}, {}, {2: 3, 12: 3}, {}])
    state = team_game.roll((1, 4, 3, 6))
    state = state.advance(Expert().choose_move(state))
    assert Expert().should_stop(state)
    assert state.stop().winners == (0, 2)


@dataclass(frozen=True)
class ClaimsLose(Variant):
    def outcome(self, state, winners):
        return next(((1 - player,) for player in state.claims.values()), None)


def test_it_does_not_stop_into_a_loss():
    assert not Expert().should_stop(position(ClaimsLose(), markers={2: 3, 3: 4, 12: 2}))


def test_untrained_it_rolls_on_while_a_bust_would_be_forgiven():
    state = position(variants.SecondChance(), banked=[{}, {}, {}], markers={2: 2, 3: 2, 12: 1})
    assert not Expert().should_stop(state)
    assert Expert().should_stop(state.roll((3, 3, 4, 4)))


@dataclass(frozen=True)
class OnlyDoubles(Variant):
    def moves(self, state, moves):
        return tuple(move for move in moves if len(move) == 2 and move[0] == move[1])


def test_it_uses_the_true_odds_of_a_bust():
    markers = {6: 2, 7: 2, 8: 2}
    assert not Expert().should_stop(position(markers=markers))
    assert Expert().should_stop(position(OnlyDoubles(), markers=markers))


class ThroughPython:
    def __init__(self, bot):
        self.choose_move, self.should_stop = bot.choose_move, bot.should_stop


@pytest.mark.parametrize("level", ["beginner", "expert"])
def test_games_do_not_depend_on_how_the_bot_is_run(level):
    def outcome(bot, threads):
        results = simulate([bot, bots.RuleOf28()], games=40, seed=3, threads=threads)
        return results.wins, results.mean_rolls

    bot = Expert(level)
    assert outcome(bot, 1) == outcome(bot, 3) == outcome(ThroughPython(bot), 1)


def test_levels_have_names_and_numbers():
    assert [Expert(number).level for number in range(1, 7)] == list(Expert.LEVELS)
    assert Expert().level == Expert.__new__(Expert).level == "expert"


@pytest.mark.parametrize(
    ("level", "error", "message"),
    [
        ("easy", CantStopError, "the levels are beginner, casual, skilled, strong, expert"),
        (0, CantStopError, "from 1 to 6"),
        (2**64 + 1, CantStopError, "from 1 to 6"),
        (True, TypeError, "level"),
        (1.0, TypeError, "level"),
        (None, TypeError, "level"),
    ],
)
def test_a_wrong_level_is_refused(level, error, message):
    with pytest.raises(error, match=message):
        Expert(level)


class Named(Expert):
    def __init__(self, name):
        super().__init__("casual")
        self.name = name


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))])
def test_copies_keep_their_level_and_class(clone):
    assert repr(clone(Expert(3))) == "Expert('skilled')"
    twin = clone(Named("Ann"))
    assert (type(twin), twin.level, twin.name) == (Named, "casual", "Ann")


def test_pickles_name_the_public_module():
    assert b"cantstop.bots" in pickle.dumps(Expert())
    assert b"_expert" not in pickle.dumps(Expert())


@pytest.mark.parametrize(
    ("heights", "needed"), [((1, 99, 1), 3), ((99, 1, 1, 1, 99), 4), ((2, 40, 3, 3, 3), 4)]
)
def test_it_banks_its_way_up_a_very_uneven_board(heights, needed):
    rules = Rules(heights=heights, columns_to_win=needed)
    assert simulate([Expert()] * 2, games=20, rules=rules, seed=1, max_turns=1000).unfinished == 0
    assert simulate([Expert(), bots.GlennAloi()], games=100, rules=rules, seed=1).wins[0] > 15


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_it_plays_every_recipe_to_the_end(name):
    rules = RECIPES[name]
    seats = [Expert("master"), *[Expert("casual")] * (rules.players - 1)]
    assert simulate(seats, 1, rules=rules, seed=1).unfinished == 0
