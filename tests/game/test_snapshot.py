import json
import random

import pytest
from table_rules import Mulligan, Objection, Sky, Treasure
from tables import QUIET, Shop

from cantstop import Game, IllegalActionError, Rules, State, events

ASKING = [Sky(), Treasure(), Objection(), Mulligan()]
RULES = [
    Rules(heights=[2, 3, 4, 3, 2]),
    Rules(3, heights=[2, 2, 3, 3, 4, 4, 4, 3, 3, 2, 2], variants=ASKING),
    Rules(dice=(3, 1), sides=6, columns=[4, 7, 8, 10], heights=[2, 3, 3, 2], variants=[Shop()]),
]


def snapshots(rules, seed=1):
    """Of a whole game that a client plays from them alone."""
    game, rng = Game(rules, seed=seed), random.Random(seed)
    while True:
        sent = json.loads(json.dumps(game.snapshot()))
        yield game, sent
        if sent["phase"] == "over":
            return
        game.act(rng.choice(sent["legal_actions"]), player=sent["player"])


@pytest.mark.parametrize("rules", RULES)
def test_the_legal_actions_are_those_that_act_takes(rules):
    for game, sent in snapshots(rules):
        assert sent == game.snapshot()
        others = [{"type": "roll"}, {"type": "stop"}, {"type": "advance", "move": [7]}]
        others += [{"type": "choose", "choice": name} for name in ("tip", "allow", "again")]
        for action in others:
            if action not in sent["legal_actions"]:
                with pytest.raises(IllegalActionError):
                    game.act(action)
        assert game.history[-1].to_dict()["status"].items() <= sent.items()
    assert sent["legal_actions"] == []


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES)
def test_it_fits_its_schema_and_so_do_the_events_and_the_saved_game(rules):
    from cantstop import json_schema

    validator = pytest.importorskip("jsonschema").Draft202012Validator
    check = {kind: validator(json_schema(kind)).validate for kind in ("snapshot", "event", "game")}
    for game, sent in snapshots(rules):  # noqa: B007
        check["snapshot"](sent)
    for event in game.history:
        check["event"](event.to_dict())
    check["game"](json.loads(game.to_json()))


def test_the_board_the_pieces_and_the_pairings():
    start = State(RULES[2]).replace(banked=[{}, {4: 2, 7: 1}], markers={8: 1})
    game = Game(start)
    assert game.roll((6, 1, 2, 1))[0].dice == (6, 1, 2, 1)
    sent = game.snapshot()
    assert sent["board"] == {
        "players": 2,
        "columns": [4, 7, 8, 10],
        "heights": [2, 3, 3, 2],
        "markers": 3,
        "columns_to_win": 3,
        "occupied": "stack",
        "dice": [3, 1],
        "sides": 6,
        "variants": ["Shop"],
    }
    assert (sent["banked"], sent["markers"]) == ([{}, {"4": 2, "7": 1}], {"8": 1})
    assert (sent["dice"], sent["action_count"], sent["scores"]) == ([1, 2, 6, 1], 1, [0, 1])
    assert {"dice": [[1, 1], [2, 6]], "sums": [2, 8], "moves": [[8]]} in sent["pairings"]
    assert Game.from_json(game.to_json(), [Shop]).state.dice == (1, 2, 6, 1)


def test_a_question_and_labels():
    game = Game(Rules(variants=[Treasure(), Objection()]))
    game.roll(QUIET), game.advance((7, 7)), game.stop()
    sent, column = game.snapshot(), game.state.data["treasure"]
    assert (sent["player"], sent["mover"]) == (1, 0)
    assert sent["question"] == {
        "topic": "Object to the stop?",
        "options": ["allow", "object"],
        "player": 1,
        "default": "allow",
    }
    assert sent["labels"] == [
        {"column": column, "height": None, "text": "<gold>"},
        {"column": column, "height": 1, "text": "map"},
    ]


def test_no_hidden_key_reaches_a_client():
    game = Game(State().with_data({"_deck": "SECRET", "a._b": "SECRET", "a_b": 1}))
    heard = list(game.history)
    game.on(events.Event, heard.append)
    game.roll(QUIET), game.undo(), game.resign(0)
    with pytest.raises(IllegalActionError) as refusal:
        game.act({"type": "roll"})
    sent = [game.snapshot(), refusal.value.to_dict(), *(event.to_dict() for event in heard)]
    assert "SECRET" not in json.dumps(sent)
    assert sent[0]["data"] == sent[-1]["status"]["data"] == {"a_b": 1}
    assert Game.from_json(game.to_json()).state.data["_deck"] == "SECRET"
