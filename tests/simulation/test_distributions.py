"""What `simulate` gathers on request."""

import json
import pickle
from collections import Counter

import pytest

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
