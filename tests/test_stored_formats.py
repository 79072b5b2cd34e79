"""Every release must open what an earlier one stored.

The files under fixtures/ never change. A new format version gets a folder of its own.
"""

import gzip
import io
import json
import pickle
import sys
from pathlib import Path

import first_recipes
import pytest
import stored_rules
from omens import Omens
from stored_environments import play_on
from stored_rules import LEDGER, OWN, story

from cantstop import Game, Phase, Rules, State, bots, events, variants

V1 = Path(__file__).parent / "fixtures" / "v1"
V2, V3 = V1.with_name("v2"), V1.with_name("v3")

HOUSE = Rules(
    players=4,
    heights=(2, 4, 6, 8, 6, 4, 2),
    markers=2,
    columns_to_win=4,
    occupied="jump",
    variants=[
        variants.HeadStart(players=[1], steps=2, columns=[4, 5]),
        variants.ClaimOnArrival(),
        variants.SecondChance(busts=2),
        variants.BustPenalty(steps=2),
        variants.ExtraTurn(),
        variants.UseAllMarkers(),
        variants.Teams([(0, 1), (2, 3)]),
        variants.AdjacentColumns(),
    ],
)
DATA = {"second_chance.0": 1, "own.text": 'é "\n', "own.tuple": (-(2**40), (None, True), ())}
STATES = {
    "opening": State(),
    "moving": State().replace(player=1, banked=[{2: 3}, {7: 4}], markers={7: 6}, dice=(1, 3, 4, 6)),
    "won": State().replace(player=1, banked=[{2: 3, 3: 5, 12: 3}, {7: 4}]),
    "won in mid-turn": State().replace(banked=[{2: 3, 3: 5, 12: 3}, {}], markers={7: 1}),
    "house rules": State(HOUSE).replace(markers={5: 3}, data=DATA),
}

# For each saved game: its rules, how many actions it holds, where it stands, and its notes.
GAMES = {
    "seeded": (
        Rules(players=3),
        24,
        "2:2,3:1,7:1/3:3,6:2,9:1/7:2 p1 - roll",
        {"names": ["Ann", "Bo", "Zoë"]},
    ),
    "finished": (
        Rules(columns_to_win=1),
        50,
        "4:3,5:3,6:1,7:4,8:3,9:1,11:1,12:3/2:2,3:2,4:3,5:3,6:1,8:1,9:3,10:1,11:1 p1 - over",
        {},
    ),
    "house-rules": (
        HOUSE,
        40,
        "4:1,5:5,8:2/3:4,4:4,5:3,6:4,7:4/-/6:2 p1 4:5,6:5 decide extra_turn.held=1 "
        'own.text="%c3%a9%20%22%0a" own.tuple=(-1099511627776,(none,true),()) second_chance.0=2',
        {},
    ),
}


def stored(name):
    return json.loads((V1 / name).read_bytes())


def record_of(text):
    """A saved game, apart from what a new version may word otherwise."""
    saved = json.loads(text)
    return {key: saved[key] for key in ("start", "seed", "rolled_for_first", "notes", "actions")}


@pytest.mark.parametrize("name", STATES)
def test_a_state_dict(name):
    saved = stored("states.json")[name]
    assert State.from_dict(saved) == STATES[name]
    assert Rules.from_dict(saved["rules"]) == STATES[name].rules


@pytest.mark.parametrize("name", STATES)
def test_notation(name):
    assert State.parse(stored("notation.json")[name], STATES[name].rules) == STATES[name]


@pytest.mark.parametrize("name", GAMES)
def test_a_saved_game(name):
    rules, actions, position, notes = GAMES[name]
    game = Game.load(V1 / f"game-{name}.json")
    assert game.state == State.parse(position, rules)
    assert (game.action_count, game.notes) == (actions, notes)
    assert record_of(game.to_json()) == record_of((V1 / f"game-{name}.json").read_bytes())


def test_a_seeded_game_rolls_on_as_it_would_have():
    assert Game.load(V1 / "game-seeded.json").roll()[0].dice == (4, 6, 1, 3)


def test_pickles():
    found = pickle.loads((V1 / "values.pickle").read_bytes())
    assert (found["rules"], found["states"]) == (HOUSE, STATES)
    assert record_of(found["game"].to_json()) == record_of((V1 / "game-seeded.json").read_bytes())
    assert found["events"] == Game.load(V1 / "game-finished.json").history[-3:]
    assert isinstance(found["events"][-1], events.GameOver)
    assert b"cantstop._" not in pickle.dumps(found)  # a private name may move


def test_pickled_bots_results_and_solutions():
    found = pickle.loads((V1 / "bots.pickle").read_bytes())
    assert list(map(repr, found["bots"])) == list(map(repr, shipped_bots()))
    assert (found["results"].games, found["results"].seed) == (10, 1)
    assert found["results"].replay(3).state.is_over
    solitaire = State(Rules(1, heights=(1, 3, 1)))
    assert found["solution"].value(solitaire) == pytest.approx(1.29795, abs=1e-5)


def shipped_bots():
    return [bots.Random(0.5, seed=1), bots.RuleOf28(), bots.GlennAloi(), bots.Expert("casual")]


def test_pickled_events_advice_and_errors():
    found = pickle.loads((V1 / "others.pickle").read_bytes())
    game, history = found["game"], found["history"]
    assert history[: len(game.history)] == game.history
    assert history[-1].to_dict()["type"] == "undone"
    assert {option.move for option in found["options"]} == {(5, 10), (6, 9), (7, 8)}
    assert [each.state for each in found["decisions"]] == [
        history[each.index].before for each in found["decisions"]
    ]
    assert found["pairings"] == State().pairings((3, 4, 2, 6))
    assert (found["error"].reason, found["check"].fault) == ("wrong_phase", "stuck")
    assert found["results"].replay(3).state == found["replayed"]


def test_a_pickled_encoding():
    encoding = pickle.loads((V1 / "encoding.pickle").read_bytes())
    assert (encoding.action_count, encoding.observation_size) == (79, 45)


@pytest.mark.slow
@pytest.mark.parametrize("name", stored("env-sequels.json"))
def test_a_pickled_environment_plays_on_as_it_would_have(name):
    pytest.importorskip("pyspiel" if name == "openspiel" else "pettingzoo")
    env = pickle.loads((V1 / f"env-{name}.pickle").read_bytes())
    assert play_on(env, 30) == stored("env-sequels.json")[name]


CHOOSY = Rules(3, dice=5, variants=[first_recipes.RerollTokens()])
STATES_2 = {
    "five dice": State(Rules(dice=5)).roll((1, 2, 3, 4, 6)),
    "resigned": State(Rules(3)).replace(banked=[{}, {2: 3}, {7: 1}], resigned=[1]),
    "choosing": State(CHOOSY).replace(markers={7: 1}, phase=Phase.CHOOSE, dice=(1, 1, 1, 1, 1)),
}


@pytest.mark.parametrize("name", STATES_2)
def test_a_state_of_version_2(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "cookbook", first_recipes)
    state = STATES_2[name]
    saved = json.loads((V2 / "states.json").read_bytes())[name]
    assert State.from_dict(saved["dict"], [first_recipes.RerollTokens]) == state
    assert State.parse(saved["notation"], state.rules) == state
    assert pickle.loads((V2 / "states.pickle").read_bytes())[name] == state


TABLES = json.loads(gzip.decompress((V2 / "tables.json.gz").read_bytes()))
PICKLES = pickle.loads(gzip.decompress((V2 / "pickles.pickle.gz").read_bytes()))
FACTS = json.loads(PICKLES["facts"])  # what the release that wrote the pickles said of them


def unpickled(name):
    return pickle.loads(PICKLES["values"][name])


@pytest.mark.parametrize("name", TABLES["games"])
def test_a_game_with_variants_has_its_history_and_its_sequel(name):
    was = TABLES["games"][name]
    loaded = Game.from_json(was["saved"], OWN)
    for game in Game.from_json(loaded.to_json(), OWN), pickle.loads(PICKLES["games"][name]), loaded:
        assert story(game) == was["story"]
        assert stored_rules.play_on(game, 300) == was["sequel"]


def test_enums_and_named_tuples_that_were_saved_as_plain_values():
    for state in State.from_dict(TABLES["states"]["own"], OWN), unpickled("own state"):
        assert repr(state.rules.variants) == repr((LEDGER,))
        assert state.data == {"_stops": 2**60 + 3, "low": 3}


def test_a_partner_who_was_left_out_wins_too():
    saved = TABLES["states"]["partner left out"]
    assert saved["winners"] == [0]
    assert State.from_dict(saved, OWN).winners == unpickled("teams state").winners == (0, 2)


def test_pickled_events_errors_and_bots_are_as_they_were():
    told = [f"{type(e).__name__} {e.player} {e.state.notation()}" for e in unpickled("history")]
    assert told == FACTS["history"]
    assert [[type(error).__name__, str(error)] for error in unpickled("errors")] == FACTS["errors"]
    assert list(map(repr, unpickled("bots"))) == FACTS["bots"]
    assert unpickled("phase") is Phase.DECIDE


def test_pickled_results_replay_their_own_games():
    results = unpickled("results")
    assert [results.replay(index).state.notation() for index in range(12)] == FACTS["replays"]


def test_pickled_encodings_observe_as_they_did():
    seen = [each.observe(State(each.rules), 0).tolist() for each in unpickled("encodings")]
    assert seen == FACTS["observations"]


def figures(value, path=()):
    """Each value in a dict, but for versions."""
    if not isinstance(value, dict | list):
        return {} if path[-1] == "version" else {path: value}
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, each in members for at, leaf in figures(each, (*path, key)).items()}


@pytest.mark.parametrize("name", FACTS["dicts"])
def test_pickled_findings_keep_their_figures(name):
    found, was = unpickled(name), figures(FACTS["dicts"][name])
    now = figures(json.loads(json.dumps(found.to_dict())))
    assert {path: now.get(path) for path in was} == was
    assert str(found)


def test_the_decisions_of_a_pickled_review_point_at_their_positions():
    game = Game.from_json(FACTS["reviewed"])
    for decision in unpickled("review"):
        assert game.history[decision.index].before == decision.state  # they then counted events


class PublicNamesOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("cantstop") or "._" not in f"{module}.{name}"
        return super().find_class(module, name)


@pytest.mark.parametrize("name", PICKLES["values"])
def test_an_old_pickle_is_written_anew_with_public_names(name):
    found = unpickled(name)
    assert type(PublicNamesOnly(io.BytesIO(pickle.dumps(found))).load()) is type(found)


OMENS = Rules(
    heights=(2, 3, 2), columns=(3, 7, 18), sides=6, dice=(3, 1), variants=[LEDGER, Omens()]
)
ASKED = State(OMENS).choose("Bad é").replace(markers={3: 1, 7: 2}).stop()
STATES_3 = {
    "opening": State(),
    "drawing": State(OMENS),
    "asked": ASKED,
    "must roll": ASKED.choose("yes"),
    "a die apart": ASKED.choose("yes").roll((6, 2, 4, 1)),
    "a long integer": ASKED.choose("no"),
}


@pytest.mark.parametrize("name", STATES_3)
def test_a_state_of_version_3(name):
    state, saved = STATES_3[name], json.loads((V3 / "states.json").read_bytes())[name]
    assert State.from_dict(saved["dict"], [*OWN, Omens]) == state
    assert state.to_dict() == saved["dict"]  # or else the format needs a new version
    assert State.parse(saved["notation"], state.rules) == state
    assert pickle.loads((V3 / "states.pickle").read_bytes())[name] == state


def test_solutions_of_version_3():
    explored, table = pickle.loads(gzip.decompress((V3 / "solutions.pickle.gz").read_bytes()))
    assert len(explored._graph) == 3021  # so nothing had to be solved again
    assert explored.value(State(explored.rules)) == pytest.approx(16 / 17)
    assert table.value(State(table.rules)) == pytest.approx(0.96786389)
