import dataclasses
import json
import pickle
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from table_rules import Objection, Sky, Treasure
from tables import QUIET, Earthquake, Shop, act_in_any_way, names, played

from cantstop import Game, Rules, State, Variant, events, variants

ONES = (1, 1, 1, 1)


class Client:
    """Knows no rule: it sees the dicts of events, after a trip through JSON."""

    def __init__(self):
        self.heights, self.status = {}, None

    def hear(self, event):
        sent = json.loads(json.dumps(event.to_dict()))
        assert sent == event.to_dict()
        for change in sent["changes"]:
            piece = change["piece"], change["player"], change["column"]
            assert self.heights.pop(piece, 0) == change["from"] != change["to"]
            if change["to"]:
                self.heights[piece] = change["to"]
        self.status = sent["status"]

    def check(self, state):
        heights = {("marker", None, column): height for column, height in state.markers.items()}
        for player, tokens in enumerate(state.banked):
            heights |= {("token", player, column): height for column, height in tokens.items()}
        assert self.heights == heights
        assert self.status == Game(state).history[0].to_dict()["status"]
        assert (self.status["player"], self.status["mover"]) == (state.player, state.mover)
        assert self.status["moves"] == [list(move) for move in state.legal_moves()]
        assert self.status["claims"] == {str(column): p for column, p in state.claims.items()}
        for key in "scores", "winners", "resigned":
            assert self.status[key] == list(getattr(state, key))


HOUSE_RULES = [Earthquake(), Shop(), *(getattr(variants, name)() for name in variants.__all__)]
HOUSE_RULES += [Sky(), Objection()]


@given(
    rules=st.builds(
        Rules,
        players=st.integers(1, 4),
        heights=st.sampled_from([(2, 3, 4, 3, 2), (2, 2, 3, 3, 4, 5, 4, 3, 3, 2, 2)]),
        markers=st.integers(1, 4),
        dice=st.sampled_from([4, 4, 2, 3, 5]),
        occupied=st.sampled_from(["stack", "jump", "no_stop"]),
        variants=st.lists(st.sampled_from(HOUSE_RULES), max_size=3, unique=True),
    ),
    shaken=st.booleans(),
    seed=st.integers(0, 10**6),
)
def test_a_client_keeps_an_exact_board_from_events_alone(rules, shaken, seed):
    if shaken:
        rules = rules.replace(variants=[*rules.variants, Earthquake(seed)])
    game = played(seed % 2 * 15, rules, seed, first_player="roll")
    if seed % 3 == 0:
        game = Game(game.state, seed=seed)
    client, rng = Client(), random.Random(seed)
    for event in game.history:
        client.hear(event)
    game.on(events.Event, client.hear)
    for _ in range(60):
        client.check(game.state)
        if game.action_count and (game.state.is_over or rng.random() < 0.1):
            game.undo()
        elif not game.state.is_over:
            act_in_any_way(game, rng)
    loaded = Game.from_json(game.to_json(), [Earthquake, Shop, Sky, Objection])
    assert (loaded.state, loaded.history) == (game.state, game.history)


def test_a_bust():
    start = State().replace(markers={6: 1, 7: 2, 8: 1})
    rolled, busted, started = Game(start).roll(ONES)
    assert rolled == events.Rolled(
        player=0,
        before=start,
        state=State().replace(player=1),
        dice=ONES,
        moves=(),
        changes=(("marker", None, 6, 1, 0), ("marker", None, 7, 2, 0), ("marker", None, 8, 1, 0)),
    )
    assert busted == events.Busted(player=0, before=start, state=rolled.state)
    assert started == events.TurnStarted(player=1, before=start, state=rolled.state)


def test_a_winning_stop():
    start = State().replace(player=1, banked=[{2: 1}, {3: 5}], markers={12: 3, 2: 3})
    stopped, low, high, over = caused = Game(start).stop()
    assert names(caused) == ["Stopped", "ColumnClaimed", "ColumnClaimed", "GameOver"]
    assert [event.player for event in caused] == [1, 1, 1, 1]
    assert (low.column, high.column, over.winners) == (2, 12, (1,))
    assert events.Change("token", 0, 2, 1, 0) in stopped.changes


def test_a_forgiven_bust_is_told_and_starts_no_turn():
    start = State(Rules(variants=[variants.SecondChance()])).replace(markers={2: 3})
    assert names(Game(start).roll(ONES)) == ["Rolled", "Busted"]


def test_a_claim_in_mid_turn():
    start = State(Rules(variants=[variants.ClaimOnArrival()])).replace(markers={2: 2}, dice=ONES)
    assert names(Game(start).advance([2])) == ["Advanced", "ColumnClaimed"]


def test_a_claim_names_the_claimant_and_not_the_actor():
    @dataclasses.dataclass(frozen=True)
    class Gift(Variant):
        def after_stop(self, before, after):
            return after.replace(banked=[{}, {12: 3}])

    start = State(Rules(variants=[Gift()])).replace(banked=[{12: 3}, {}], markers={7: 1})
    _, claimed, _ = Game(start).stop()
    assert (claimed.player, claimed.column) == (1, 12)


def test_a_solitaire_stop_starts_a_turn():
    game = Game(State(Rules(players=1)).replace(markers={7: 1}))
    assert names(game.stop()) == ["Stopped", "TurnStarted"]


def test_how_a_history_opens():
    assert names(Game().history) == names(Game(State().roll(QUIET)).history) == ["TurnStarted"]
    won = State().replace(banked=[{2: 3, 3: 5, 12: 3}, {}])
    assert names(Game(won).history) == ["GameOver"]


def test_the_dict_of_an_event():
    assert Game(State().roll(QUIET)).advance((7, 7))[0].to_dict() == {
        "type": "advanced",
        "player": 0,
        "move": [7, 7],
        "changes": [{"piece": "marker", "player": None, "column": 7, "from": 0, "to": 2}],
        "status": {
            "player": 0,
            "mover": 0,
            "phase": "decide",
            "dice": None,
            "moves": [],
            "can_roll": True,
            "can_stop": True,
            "choices": [],
            "question": None,
            "claims": {},
            "scores": [0, 0],
            "winners": [],
            "resigned": [],
            "labels": [],
            "data": {},
        },
    }


def test_every_event_is_a_frozen_value_with_a_type_of_its_own():
    game = played(10_000, first_player="roll")
    shop = Game(Rules(variants=[Shop()]))
    told = game.history + game.undo() + shop.choose("tip") + shop.forfeit_turn() + shop.resign(0)
    told += Game(Rules(variants=[Treasure()])).history
    samples = {event.to_dict()["type"]: event for event in told}
    assert {name: type(event).__name__ for name, event in samples.items()} == {
        "rolled_for_first": "RolledForFirst",
        "turn_started": "TurnStarted",
        "rolled": "Rolled",
        "advanced": "Advanced",
        "busted": "Busted",
        "stopped": "Stopped",
        "column_claimed": "ColumnClaimed",
        "game_over": "GameOver",
        "undone": "Undone",
        "chose": "Chose",
        "drew": "Drew",
        "forfeited": "Forfeited",
        "resigned": "Resigned",
    }
    for event in samples.values():
        assert pickle.loads(pickle.dumps(event)) in {event}
        with pytest.raises(dataclasses.FrozenInstanceError):
            event.player = 1


def test_a_roll_says_whether_it_was_typed():
    game = Game(State().replace(markers={2: 3, 3: 5, 4: 7}), dice=lambda: ONES)
    game.roll(), game.roll(ONES)
    for each in game, Game.from_json(game.to_json()):
        rolls = [event for event in each.history if isinstance(event, events.Rolled)]
        assert [event.typed for event in rolls] == [False, True]
        assert [event.to_dict()["typed"] for event in rolls] == [False, True]


def test_loading_and_saving_build_no_event(monkeypatch):
    text = played(50).to_json()
    monkeypatch.setattr(events.Rolled, "__init__", lambda *_, **__: pytest.fail("built"))
    assert Game.from_json(text).to_json() == text
    with pytest.raises(pytest.fail.Exception):
        len(Game.from_json(text).history)
