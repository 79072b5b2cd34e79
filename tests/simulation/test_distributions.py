"""What `simulate` gathers on request."""

import json
import pickle
from collections import Counter

import numpy as np
import pytest
from players import Moody

from cantstop import Rules, bots, events, simulate, variants

BOTS = [bots.RuleOf28(), bots.Random()]


@pytest.mark.parametrize("rules", [Rules(), Rules(variants=[variants.ExtraTurn()])], ids=repr)
def test_the_counts_are_those_of_the_games(rules):
    results = simulate(BOTS, 12, rules=rules, seed=1, distributions=True)
    games = [results.replay(number) for number in range(12)]
    seen = Counter((type(event), event.player) for game in games for event in game.history)
    found = results.distributions
    assert found.busts == tuple(seen[events.Busted, seat] for seat in (0, 1))
    assert found.seat_turns == tuple(seen[events.TurnStarted, seat] for seat in (0, 1))
    assert +Counter(found.claims) == Counter(c for game in games for c in game.state.claims)
    assert found.turns == Counter(
        sum(isinstance(event, events.TurnStarted) for event in game.history) for game in games
    )


def test_gathering_changes_no_game():
    plain = simulate(BOTS, 200, seed=2)
    one, two = (simulate(BOTS, 200, seed=2, distributions=True, threads=n) for n in (1, 2))
    assert plain.distributions is None
    assert one.distributions == two.distributions == pickle.loads(pickle.dumps(one)).distributions
    sent = json.loads(json.dumps(one.to_dict()))
    assert sum(sent.pop("distributions")["turns"].values()) == 200
    assert sent == plain.to_dict()
    with pytest.raises(TypeError, match="distributions"):
        simulate(BOTS, 1, distributions="yes")


def test_long_games_are_counted_too():
    results = simulate([bots.Random(0)], 70, max_turns=600, distributions=True)
    assert (results.distributions.turns, results.distributions.busts) == ({600: 70}, (42_000,))


@pytest.mark.parametrize("third", [bots.GlennAloi(), bots.Expert(), Moody()], ids=type)
def test_each_game_is_kept_on_request(third):
    results = simulate([*BOTS, third], 40, seed=3, max_turns=27, per_game=True)
    winners, turns, rolls = map(np.asarray, results.per_game)
    assert (turns.mean(), rolls.mean()) == (results.mean_turns, results.mean_rolls)
    assert tuple((winners >> bot & 1).sum() for bot in range(3)) == results.wins
    assert (winners == 0).sum() == results.unfinished > 0
    for number in range(0, 40, 3):
        game = results.replay(number)
        assert winners[number] == sum(1 << results.seating(number)[s] for s in game.state.winners)
        assert rolls[number] == sum(isinstance(event, events.Rolled) for event in game.history)


def test_what_is_kept_is_stored_and_cannot_be_changed():
    results = simulate(BOTS, 50, seed=2, per_game=True)
    assert (simulate(BOTS, 50, seed=2), simulate(BOTS, 1).per_game) == (results, None)
    assert pickle.loads(pickle.dumps(results)).per_game == results.per_game
    assert results.to_dict()["per_game"]["turns"] == list(results.per_game.turns)
    assert not np.asarray(results.per_game.turns).flags.writeable
