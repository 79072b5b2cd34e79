"""Simulations under rules that ask and draw, held to what a Game makes of the same seed."""

from collections import Counter

import pytest
from players import Moody, ThroughPython, Timid
from recipes import RECIPES

from cantstop import Game, bots, events, simulate
from cantstop._simulation._simulation import nth_seed

NAMES = ["Weather", "Tiles", "Veto", "SideBet", "Auction", "RerollTokens", "Triples"]


def table(rules):
    return [bots.Random(), Timid(), bots.RuleOf28(), Moody()][: rules.players]


@pytest.mark.parametrize("name", NAMES)
def test_the_figures_are_those_of_the_replays(name):
    rules = RECIPES[name]
    results = simulate(table(rules), 6, rules=rules, seed=1, distributions=True, per_game=True)
    games = [results.replay(number) for number in range(6)]
    seen = Counter((type(event), event.player) for game in games for event in game.history)
    seats = range(rules.players)
    assert results.seat_wins == tuple(sum(s in g.state.winners for g in games) for s in seats)
    assert results.distributions.busts == tuple(seen[events.Busted, seat] for seat in seats)
    for game, turns, rolls in zip(games, *results.per_game[1:], strict=True):
        kinds = Counter(map(type, game.history))
        assert (turns, rolls) == (kinds[events.TurnStarted], kinds[events.Rolled])


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_seat_answers_for_itself_as_in_a_game(name):
    rules = RECIPES[name]
    players = [bots.Expert("casual"), Timid(), bots.RuleOf28(), Timid()][: rules.players]
    results = simulate(players, 2, rules=rules, seed=2)
    game = Game(rules, seed=nth_seed(2, 1))
    while not game.state.is_over:
        game.play_turn(players[results.seating(1)[game.state.player]])
    assert results.replay(1).actions == game.actions


@pytest.mark.parametrize("name", NAMES)
def test_bots_in_c_and_in_python_play_alike(name):
    rules = RECIPES[name]
    players = [bots.Random(), bots.GlennAloi()] * 2
    players = players[: rules.players]
    hidden = list(map(ThroughPython, players))
    options = {"games": 10, "rules": rules, "seed": 3, "distributions": True}
    assert simulate(players, threads=2, **options) == simulate(hidden, **options)
