"""The schemas against real games, and the package's types in pydantic, FastAPI and mypy."""

import json
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated

import pytest
from omens import Omens
from recipes import cookbook
from stored_rules import LEDGER, Ledger, play_on
from tables import QUIET, Earthquake, Shop, act_in_any_way, played

from cantstop import (
    Action,
    CantStopError,
    Game,
    IllegalActionError,
    Rules,
    SavedAction,
    State,
    Variant,
    events,
    json_schema,
    variants,
)

KINDS = ("rules", "state", "action", "event", "snapshot", "game")
FIXTURES = Path(__file__).parents[1] / "fixtures"
SMALL = (2, 3, 4, 3, 2)
RULES = [
    Rules(),
    Rules(6, heights=[99] * 23, markers=8, columns_to_win=23, dice=2, occupied="jump"),
    Rules(3, heights=SMALL, dice=6, variants=[Shop(), Earthquake()]),
    Rules(4, heights=SMALL, variants=[getattr(variants, name)() for name in variants.__all__]),
    Rules(1, heights=SMALL, columns_to_win=1, variants=[variants.ClaimOnArrival()]),
]
ASKING = Rules(heights=(9, 9, 9), columns=(4, 7, 9), dice=(3, 1), variants=[Omens(), LEDGER])


@dataclass(frozen=True)
class SuddenDeath(Variant):
    def outcome(self, state, winners):
        return () if state.dice else winners


@cache
def games():
    play_on(asking := Game(ASKING, seed=1), 150)
    return [*(played(40, rules, 1, act_in_any_way, first_player="roll") for rules in RULES), asking]


@cache
def told():
    rare = [
        *played(1).undo(),
        *Game(Rules(variants=[cookbook.Auction()])).history,
        *Game(Rules(variants=[SuddenDeath()])).roll(QUIET),
        *Game(State(Rules(variants=[Shop()])).replace(markers={2: 3})).roll((1, 1, 1, 1)),
    ]
    return [event for game in games() for event in game.history] + rare


def validator(schema):
    cls = pytest.importorskip("jsonschema").Draft202012Validator
    cls.check_schema(schema)
    return cls(schema)


@pytest.mark.parametrize("kind", KINDS)
def test_a_schema_is_json_and_the_callers_own(kind):
    text = json.dumps(schema := json_schema(kind))
    assert json.loads(text) == schema
    for part in schema["$defs"].values():
        part.clear()
    assert json.dumps(json_schema(kind)) == text


@pytest.mark.parametrize(("kind", "error"), [("Rules", CantStopError), ([], TypeError)])
def test_another_kind_is_refused(kind, error):
    with pytest.raises(error, match="'rules', 'state'"):
        json_schema(kind)


def closed(schema):
    """With no room for keys that the schema does not list."""
    definitions = {k: v | {"additionalProperties": False} for k, v in schema["$defs"].items()}
    return schema | {"$defs": definitions}


@pytest.mark.slow
def test_real_games_fit_the_schemas():
    check = {kind: validator(closed(json_schema(kind))).validate for kind in KINDS}
    seen = set()
    for game in games():
        check["game"](json.loads(game.to_json()))
        check["rules"](game.state.rules.to_dict())
        check["snapshot"](game.snapshot())
    for path in FIXTURES.glob("*/game-*.json"):
        validator(json_schema("game")).validate(json.loads(path.read_bytes()))
    for event in told():
        sent, state = event.to_dict(), event.state.to_dict()
        shape = sent["type"], state["phase"], *(key for key in state if state[key])
        if shape not in seen:  # jsonschema is slow
            check["event"](sent), check["state"](state)
        seen.add(shape)
    assert len({shape[0] for shape in seen}) == len(json_schema("event")["oneOf"])
    assert {"ended_in", "resigned", "interrupted", "must_roll", "choose"} <= set().union(*seen)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("rules", {"players": 7}),
        ("rules", {"colour": 1}),
        ("rules", {"variants": [{"id": "Teams"}]}),
        ("state", {"markers": {"seven": 1}}),
        ("state", {"phase": "wait"}),
        ("event", {"type": "advanced"}),
        ("event", {"dice": [1]}),
        ("game", {"seed": 7}),
        ("game", {"actions": [{"type": "roll"}]}),
    ],
)
def test_wrong_data_does_not(kind, change):
    good = {
        "rules": Rules().to_dict(),
        "state": State().to_dict(),
        "event": Game().roll()[0].to_dict(),
        "game": json.loads(Game().to_json()),
    }[kind]
    is_valid = validator(json_schema(kind)).is_valid
    assert (is_valid(good), is_valid(good | change)) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["roll", "advance", "stop", "choose", "resign", "forfeit", 1])
@pytest.mark.parametrize(
    "rest",
    [{}, {"choice": "a"}, {"dice": [1] * 4}, {"player": 0}]
    + [{"move": [column]} for column in (7, "7", 7.0, 7.5, True)],
)
def test_the_schema_pydantic_and_act_agree_on_what_an_action_is(kind, rest):
    pydantic, action = pytest.importorskip("pydantic"), {"type": kind, **rest}
    verdicts = [validator(json_schema("action")).is_valid(action), True, True]
    try:
        pydantic.TypeAdapter(Action).validate_python(action)
    except pydantic.ValidationError:
        verdicts[1] = False
    try:
        Game().act(action, player=0)
    except IllegalActionError as error:
        verdicts[2] = error.reason != "malformed"
    assert len(set(verdicts)) == 1


@pytest.fixture(scope="module")
def table():
    class Table(pytest.importorskip("pydantic").BaseModel):
        rules: Rules | str = Rules()
        state: State | None = None

    return Table


@pytest.mark.slow
def test_rules_and_states_are_fields_of_a_model(table):
    for state in (game.state for game in games()):
        model = table(rules=state.rules, state=state)
        text, context = (
            model.model_dump_json(),
            {"variant_types": [Shop, Earthquake, Omens, Ledger]},
        )
        assert json.loads(text) == {"rules": state.rules.to_dict(), "state": state.to_dict()}
        assert table.model_validate_json(text, context=context) == model
        assert table.model_validate(model.model_dump()) == model
        for mode in "validation", "serialization":
            validator(table.model_json_schema(mode=mode)).validate(json.loads(text))
    assert json.loads(table(rules="usual").model_dump_json()) == {"rules": "usual", "state": None}
    assert not validator(table.model_json_schema()).is_valid({"rules": {"players": 2}})


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["python", "json", "text"])
def test_parts_of_a_state_can_be_left_out(table, mode):
    def dump(**options):
        if mode == "text":
            return json.loads(model.model_dump_json(**options))
        return model.model_dump(mode=mode, **options)

    state = State(Rules(3)).with_data({"seen": 1, "_deck": (1, 2)})
    model, whole = table(rules=state.rules, state=state), state.to_dict()
    assert dump(exclude={"state": {"data": {"_deck"}}})["state"] == whole | {"data": {"seen": 1}}
    assert dump(exclude={"state": {"data", "rules"}})["state"].keys() == whole.keys() - {
        "data",
        "rules",
    }
    assert dump(include={"rules": {"players"}, "state": {"rules": {"heights": {0}}}}) == {
        "rules": {"players": 3},
        "state": {"rules": {"heights": [3]}},
    }


@pytest.mark.slow
def test_an_event_is_dumped_as_its_dict():
    class News(pytest.importorskip("pydantic").BaseModel):
        first: events.Rolled
        told: list[events.Event]

    sent = Game(State().with_data({"_deck": 1}), seed=1).roll()
    news = News(first=sent[0], told=sent)
    assert news.model_dump() == {"first": sent[0].to_dict(), "told": [e.to_dict() for e in sent]}
    assert "status" not in news.model_dump(exclude={"first": {"status"}})["first"]


@pytest.mark.slow
def test_pydantic_takes_a_whole_float_as_an_integer():
    adapter = pytest.importorskip("pydantic").TypeAdapter(Action)
    action = adapter.validate_json('{"type": "advance", "move": [7.0, 8.0]}')
    assert repr(action["move"]) == "[7, 8]"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"state": 7}, "instance of State or its dict"),
        ({"state": State().to_dict() | {"markers": {"7": 14}}}, "column 7"),
        ({"rules": Rules().to_dict() | {"players": "{x}"}}, "{x}"),
        ({"rules": Rules(variants=[Shop()]).to_dict()}, "unknown variant 'Shop'"),
        ({"rules": Rules(variants=[variants.HeadStart([5])]).to_dict()}, "player 5"),
    ],
)
def test_a_model_refuses_what_from_dict_does(table, fields, message):
    with pytest.raises(pytest.importorskip("pydantic").ValidationError) as refusal:
        table(**fields)
    first = refusal.value.errors()[0]
    assert (first["loc"][0], message in first["msg"]) == (*fields, True)


@pytest.mark.slow
def test_fastapi_takes_actions_and_answers_with_events():
    fastapi, game = pytest.importorskip("fastapi"), Game(dice=lambda: QUIET)
    app = fastapi.FastAPI()

    @app.post("/act")
    def act(action: Action) -> list[events.Event]:
        return game.act(action)

    @app.post("/open")
    def opening(rules: Annotated[Rules, fastapi.Body()]) -> State:
        return State(rules)

    @app.get("/record")
    def record() -> tuple[list[SavedAction], list[events.EventDict], events.Rolled]:
        return game.actions, [event.to_dict() for event in told()], game.history[1]

    client = pytest.importorskip("fastapi.testclient").TestClient(app)
    assert client.post("/act", json={"type": "roll"}).json() == [game.history[1].to_dict()]
    assert client.post("/act", json={"type": "roll", "dice": QUIET}).status_code == 422
    assert client.post("/open", json=RULES[3].to_dict()).json() == State(RULES[3]).to_dict()
    assert client.post("/open", json={"players": 3}).status_code == 422
    assert client.get("/record").json()[:2] == [game.actions, [e.to_dict() for e in told()]]
    described = client.get("/openapi.json").json()
    assert described["components"]["schemas"].keys() >= {"Rules", "State", "Rolled", "Status"}
    answer = described["paths"]["/act"]["post"]["responses"]["200"]["content"]["application/json"]
    is_valid = validator(answer["schema"] | {"components": described["components"]}).is_valid
    assert (is_valid([game.history[1].to_dict()]), is_valid([{"type": "rolled"}])) == (True, False)


# Reading the extras' own types would take most of the time.
SETTINGS = """
[mypy]
follow_imports = silent
[mypy-cantstop.rl.*,cantstop.openspiel,cantstop.encoding.*,numpy.*]
follow_imports = skip
follow_imports_for_stubs = True
"""
PROGRAM = """
from typing import assert_type
from cantstop import Action, DataValue, Game, IllegalActionError, Reason, events

game = Game()
assert_type(game.roll()[0].dice, tuple[int, ...])
assert_type(game.advance([7])[0].to_dict()["move"], list[int])
assert_type(game.choose("tip")[0].choice, str)
told: tuple[events.Event, ...] = game.stop() + game.undo()
for event in game.history:
    sent = event.to_dict()
    if sent["type"] == "game_over":
        assert_type(sent["winners"], list[int])
    sent["status"]["colour"]  # type: ignore[typeddict-item]
for saved in game.actions:
    if saved["type"] == "roll":
        game.correct(0, {"type": "roll", "dice": saved["dice"]})
good: Action = {"type": "advance", "move": [7, 8]}
bad: Action = {"type": "advance", "move": ["7"]}  # type: ignore[list-item]
value: DataValue = game.state.data["key"]
try:
    game.act(good)
except IllegalActionError as error:
    assert_type(error.reason, Reason)
    error.reason == "too_slow"  # type: ignore[comparison-overlap]
"""


@pytest.mark.slow
def test_a_users_program_passes_mypy(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "mypy.ini").write_text(SETTINGS)
    command = [sys.executable, "-m", "mypy", "--strict", "-c", PROGRAM]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout
