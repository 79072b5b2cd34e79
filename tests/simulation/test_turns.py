"""Counting turns, points and shared wins, and bots that make choices."""

import json
import pickle
from collections import Counter
from pathlib import Path

import first_recipes
import pytest
from hooked import variant
from house_rules import PassTheDice
from players import Timid
from positions import position
from recipes import RECIPES

from cantstop import IllegalActionError, Phase, Rules, bots, events, simulate, variants

PAIR = [bots.Random(), bots.Random()]


def test_a_turn_that_begins_with_handed_dice_is_counted():
    results = simulate(PAIR, 5, rules=Rules(variants=[PassTheDice()]), seed=1)
    ends = events.Busted, events.Stopped
    turns = sum(isinstance(e, ends) for game in range(5) for e in results.replay(game).history)
    assert results.mean_turns == turns / 5


def test_max_turns_stops_a_game_that_never_comes_back_to_roll():
    results = simulate(
        [bots.Random(stop=0)] * 2, 3, rules=Rules(variants=[PassTheDice()]), max_turns=9
    )
    assert (results.unfinished, results.mean_turns) == (3, 9)


@pytest.mark.parametrize(
    "rules", [RECIPES["TurnLimit"], Rules(4, variants=[variants.Teams()]), Rules(3)]
)
def test_scores_and_shared_wins(rules):
    results = simulate([bots.Random(), *[bots.RuleOf28()] * (rules.players - 1)], 12, rules=rules)
    totals, shared = Counter(), 0
    for game in range(12):
        end = results.replay(game).state
        totals.update(dict(zip(results.seating(game), end.scores, strict=True)))
        shared += len(end.winners) > 1
    assert results.mean_scores == tuple(totals[bot] / 12 for bot in range(rules.players))
    assert results.shared_wins == shared
    assert ("Mean score" in str(results)) == (rules is RECIPES["TurnLimit"])
    assert (f"{shared} shared" in str(results)) == (shared > 0)
    assert json.loads(json.dumps(results.to_dict()))["mean_scores"] == list(results.mean_scores)


def test_results_of_the_first_release_find_their_scores():
    fixture = Path(__file__).parents[1] / "fixtures" / "v1" / "others.pickle"
    old = pickle.loads(fixture.read_bytes())["results"]
    rules = old.replay(0).state.rules
    new = simulate([bots.Random(), bots.RuleOf28()], 20, rules=rules, seed=2)
    assert (old, hash(old)) == (new, hash(new))
    assert old.mean_scores == new.mean_scores


def test_a_notebook_shows_names_as_text():
    class Named(Timid):
        def __repr__(self):
            return "<b>"

    assert "<td>&lt;b&gt;</td>" in simulate([Named()], 1)._repr_html_()


class Chooser(Timid):
    def __init__(self, answer):
        self.answer = answer

    def make_choice(self, state):
        return self.answer


def chosen_by(bot):
    start = position(first_recipes.RerollTokens(), markers={6: 1, 7: 1, 8: 1}).roll((1, 1, 1, 1))
    game = simulate([bot, Timid()], 1, start=start, seed=1, max_turns=1).replay(0)
    return [action["choice"] for action in game.actions if action["type"] == "choose"]


def test_a_bot_that_makes_no_choice_takes_the_first_when_it_must():
    assert chosen_by(Timid()) == chosen_by(Chooser(None)) == chosen_by(bots.RuleOf28()) == ["bust"]
    assert chosen_by(Chooser("reroll")) == ["reroll", "reroll"]


@pytest.mark.parametrize("answer", ["other", 0, False])
def test_a_bots_impossible_choice(answer):
    with pytest.raises(IllegalActionError, match="the bot Chooser chose") as caught:
        chosen_by(Chooser(answer))
    assert caught.value.reason == "illegal_choice"


def test_random_picks_among_the_choices():
    bot, state = (
        bots.Random(seed=1),
        position(variant(choices=lambda state, choices: ["a", "b"])),
    )
    free = Counter(bot.make_choice(state) for _ in range(900))
    assert free.keys() == {"a", "b", None}
    assert min(free.values()) > 250
    forced = state.replace(phase=Phase.CHOOSE)
    assert {bot.make_choice(forced) for _ in range(50)} == {"a", "b"}
    assert bot.make_choice(position()) is None


@pytest.mark.parametrize("answer", ["no", b"no", None])
def test_a_bots_answer_that_is_no_bool(answer):
    class Wordy(Timid):
        def should_stop(self, state):
            return answer

    with pytest.raises(TypeError, match="must return a bool"):
        simulate([Wordy()], 1)


def test_the_table_says_when_an_expert_is_untrained():
    for markers in 3, 2:
        results = simulate([bots.Expert(), bots.Random()], 1, rules=Rules(markers=markers))
        assert ("Expert('expert') was not trained" in str(results)) == (markers == 2)
        assert results.to_dict()["untrained"] == [markers == 2, False]
