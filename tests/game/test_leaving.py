import json
import pickle

import pytest
from tables import QUIET, Cautious, Shop, act_in_any_way, names, played

from cantstop import (
    CantStopError,
    Game,
    IllegalActionError,
    Rules,
    State,
    events,
    variants,
)

THREE = Rules(players=3)


def test_a_seat_leaves_during_anothers_turn():
    game = Game(State(THREE).replace(banked=[{}, {2: 3, 7: 4}, {}]))
    game.roll(QUIET)
    (resigned,) = game.act({"type": "resign"}, player=1)
    assert (type(resigned), resigned.player) == (events.Resigned, 1)
    assert resigned.changes == (("token", 1, 7, 4, 0),)
    game.advance((7, 7))
    assert game.stop()[-1].player == 2
    loaded = Game.from_json(game.to_json())
    assert (loaded.state.resigned, loaded.history) == ((1,), game.history)
    assert loaded.actions[1] == {"type": "resign", "player": 1}


def test_leaving_starts_a_turn_only_if_it_ends_one():
    assert names(Game(THREE).resign(1)) == ["Resigned"]
    assert names(Game(THREE).resign(0)) == ["Resigned", "TurnStarted"]
    assert names(Game(Rules(players=1)).forfeit_turn()) == ["Forfeited", "TurnStarted"]


def test_undoing_a_resignation_names_who_returns():
    game = Game()
    game.resign(1)
    (undone,) = game.undo()
    assert (undone.player, game.state) == (1, State())


@pytest.mark.parametrize(("seat", "cause"), [(2, "not_your_turn"), (1, "not_playing")])
def test_a_refusal_tells_waiting_from_having_left(seat, cause):
    with pytest.raises(IllegalActionError) as refusal:
        Game(State(THREE).resign(1)).act({"type": "roll"}, player=seat)
    assert (refusal.value.reason, refusal.value.cause) == ("not_your_turn", cause)


def test_a_forfeit_loses_the_markers_and_spends_no_dice():
    game, twin = Game(seed=7), Game(seed=7)
    for each in game, twin:
        each.roll(), each.advance((8, 11))
    forfeited, started = game.forfeit_turn()
    assert (forfeited.player, len(forfeited.changes), started.player) == (0, 2, 1)
    assert game.state == State().replace(player=1)
    assert game.roll()[0].dice == twin.roll()[0].dice


def test_a_bot_stops_when_a_listener_forfeits_its_turn_in_solitaire():
    game = Game(Rules(1, variants=[Shop()]), seed=1)
    game.on(events.Rolled, lambda event: game.forfeit_turn())
    assert names(game.play_turn(Cautious())) == ["Rolled"]
    assert game.action_count == 2


def test_whoever_has_left_cannot_go_first():
    start = State(THREE).resign(1)
    game = Game(start, seed=1, first_player="roll")
    assert {event.player for event in game.history} == {0, 2}
    assert Game.from_json(game.to_json()).history == game.history
    with pytest.raises(CantStopError, match="has resigned"):
        Game(start, first_player=1)


@pytest.mark.parametrize("name", variants.__all__)
def test_every_shipped_variant_is_left_saved_pickled_and_undone(name):
    rules = Rules(players=4, heights=[2, 3, 4, 3, 2], variants=[getattr(variants, name)()])
    kinds = set()
    for seed in range(6):
        game = played(80, rules, seed, act_in_any_way)
        kinds |= {action["type"] for action in game.actions}
        assert game.actions == json.loads(game.to_json())["actions"]
        for twin in Game.from_json(game.to_json()), pickle.loads(pickle.dumps(game)):
            assert twin.history == game.history
        while game.action_count:
            assert game.undo()[0].state == twin.state_at(game.action_count)
    assert kinds >= {"resign", "forfeit"}
