import json
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pytest

from cantstop import Game, Rules, State, analysis, bots, events, variants

pytest.importorskip("fastapi")
pytest.importorskip("uvicorn")
httpx = pytest.importorskip("httpx")

pytestmark = pytest.mark.slow

ROLL = {"type": "roll"}


@pytest.fixture(scope="module")
def client(server):
    fresh = httpx.Limits(max_keepalive_connections=0)  # one test kills the server
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60, limits=fresh) as client:
        yield client


class Seat:
    def __init__(self, client, id, token):
        self.client, self.id, self.token, self.path = client, id, token, f"/api/games/{id}"

    def view(self, after=0):
        headers = {"Seat-Token": self.token}
        return self.client.get(self.path, params={"after": after}, headers=headers).json()

    def act(self, action, seen, token=None):
        headers = {"Seat-Token": self.token if token is None else token}
        body = {"action": action, "seen": seen}
        return self.client.post(f"{self.path}/actions", json=body, headers=headers)

    def resign(self, player):
        headers = {"Seat-Token": self.token}
        return self.client.post(
            f"{self.path}/resignations", json={"player": player}, headers=headers
        )


def sit_down(client, path, **body):
    return Seat(client, **client.post(path, json=body).raise_for_status().json())


def create(client, *opponents, name="Ann", **more):
    return sit_down(client, "/api/games", name=name, opponents=opponents, **more)


@pytest.fixture
def friends(client):
    """The seat that starts, and the other."""
    ann = create(client, "friend")
    bo = sit_down(client, f"{ann.path}/seats", name="Bo")
    return (bo, ann) if ann.view()["events"][-1]["player"] else (ann, bo)


def refusal(response):
    return response.status_code, response.json()["reason"]


def race(request, runners=8):
    start = Barrier(runners)

    def run(_):
        start.wait()
        return request().status_code

    with ThreadPoolExecutor(runners) as pool:
        return sorted(pool.map(run, range(runners)))


def test_a_player_acts_only_for_their_own_seat(client, friends):
    first, second = friends
    assert refusal(second.act(ROLL, 0)) == (400, "not_your_turn")
    for token in "", "None", "é".encode(), create(client, "expert").token:
        assert refusal(first.act(ROLL, 0, token)) == (403, "no_seat")
    assert first.act(ROLL, 0).status_code == 204
    assert second.view()["events"][-1]["type"] == "rolled"


@pytest.mark.parametrize("action", [ROLL | {"dice": [6, 6, 6, 6]}, {"type": "undo"}, None, "roll"])
def test_the_server_rolls_the_dice_and_refuses_junk(friends, action):
    first, _ = friends
    before = first.view()
    assert refusal(first.act(action, 0)) == (400, "malformed")
    assert first.view() == before


def test_racing_requests_play_once(friends):
    first, _ = friends
    first.act(ROLL, 0)
    first.act({"type": "advance", "move": first.view()["choices"][0]["moves"][0]["move"]}, 1)
    assert race(lambda: first.act(ROLL, 2)) == [204] + [409] * 7
    assert first.view()["seen"] == 3


def test_a_late_request_is_refused_though_it_would_be_legal(friends):
    first, _ = friends
    first.act(ROLL, 0)
    first.act({"type": "advance", "move": first.view()["choices"][0]["moves"][0]["move"]}, 1)
    assert refusal(first.act(ROLL, 0)) == (409, "stale")


def test_racing_guests_get_one_seat_each(client):
    ann = create(client, "friend", "expert", "friend")
    joined = race(lambda: client.post(f"{ann.path}/seats", json={"name": "Bo"}))
    assert joined == [200] * 2 + [409] * 6
    assert ann.view()["names"] == ["Ann", "Bo", "Expert", "Bo"]


def test_a_watcher_sees_no_token(client, friends):
    response = client.get(friends[0].path)
    assert response.json()["you"] is None
    assert not any(seat.token in response.text for seat in friends)


def test_a_name_stays_text(client):
    name = "'); DROP TABLE games"
    assert create(client, "expert", name=name).view()["names"] == [name, "Expert"]


@pytest.mark.parametrize(
    "body",
    [
        '{"name": " ", "opponents": ["expert"]}',
        '{"name": "\\ud800", "opponents": ["expert"]}',
        '{"name": "\\u200b", "opponents": ["expert"]}',
        '{"name": "\\u3164\\u200d\\ufe0f", "opponents": ["expert"]}',
        '{"name": "Ann", "rules": {"variants": ["Wizardry"]}}',
        '{"name": NaN, "opponents": ["expert"]}',
        '{"name": "Ann", "opponents": []}',
        '{"name": "Ann", "opponents": ["expert", "expert", "expert", "expert"]}',
        '{"name": "Ann", "opponents": ["wizard"]}',
        '{"name": "Ann", "opponents": [{"name": ""}]}',
        '{"name": "Ann", "rules": {"columns_to_win": 11}}',
        '{"name": "Ann", "rules": {"markers": 2}}',
        '{"name": "Ann"',
    ],
)
def test_a_bad_new_game_is_refused(client, body):
    response = client.post("/api/games", content=body, headers={"Content-Type": "application/json"})
    assert refusal(response) == (400, "malformed")


@pytest.mark.parametrize(
    ("given", "kept"),
    [("\u202eAnn\n\u2067 Lee\0", "Ann Lee"), ("👩\u200d🚀", "👩\u200d🚀"), ("Zoë 李", "Zoë 李")],
)
def test_a_name_loses_only_what_would_upset_the_page(client, given, kept):
    assert create(client, "expert", name=given).view()["names"][0] == kept


def test_no_route_sends_a_hidden_key(server, client):
    game = Game(State().with_data({"_deck": "secret"}), seed=1)
    game.play_turn(bots.RuleOf28())
    path = f"/api/games/{server.store(game, 'Ann', 'Bo')}"
    for route in "", "/hint", "/review":
        assert "secret" not in client.get(path + route).raise_for_status().text


def test_a_missing_game(client):
    assert refusal(client.get("/api/games/none")) == (404, "no_game")


def test_a_kill_loses_no_game(server, friends):
    first, _ = friends
    first.act(ROLL, 0)
    before = first.view()
    server.kill()
    server.start()
    assert first.view() == before
    move = before["choices"][0]["moves"][0]["move"]
    assert first.act({"type": "advance", "move": move}, 1).status_code == 204


def test_a_database_of_the_first_release_goes_on(server, client):
    old = json.loads(Path(__file__).with_name("first_release.json").read_text())
    with closing(sqlite3.connect(server.database)) as db:
        db.executescript("".join(line for line in old["database"] if line.startswith("INSERT")))
    ann = Seat(client, old["id"], old["token"])
    assert client.get("/api/board").json().items() >= old["board"].items()
    view = ann.view(old["after"])
    for key in "names", "you", "seen", "risk":
        assert view[key] == old["view"][key]
    assert [e["changes"] for e in view["events"]] == [e["changes"] for e in old["view"]["events"]]
    assert ann.act({"type": "stop"}, old["view"]["seen"]).status_code == 204
    assert server.stored(ann.id).state.player == 2  # the bot between has played


def test_people_at_one_screen_share_a_token_that_is_no_use_to_a_friend(server, client):
    ann = create(client, {"name": "Bo"}, "friend")
    cy = sit_down(client, f"{ann.path}/seats", name="Cy")
    assert (ann.view()["yours"], cy.view()["yours"]) == ([0, 1], [2])
    for _ in range(3):
        player = server.stored(ann.id).state.player
        right, wrong = (cy, ann) if player == 2 else (ann, cy)
        seen = right.view()["seen"]
        assert right.view()["you"] == player
        assert refusal(wrong.act(ROLL, seen)) == (400, "not_your_turn")
        right.act(ROLL, seen)
        right.act(
            {"type": "advance", "move": server.stored(ann.id).state.legal_moves()[0]}, seen + 1
        )
        assert right.act({"type": "stop"}, seen + 2).status_code == 204


def test_each_bot_plays_at_its_level(server, client):
    assert client.get("/api/board").json()["levels"] == list(bots.Expert.LEVELS)
    ann = create(client, "beginner", "expert")
    assert ann.view()["names"] == ["Ann", "Beginner bot", "Expert"]
    ann.resign(0).raise_for_status()  # and the bots play it out
    game = server.stored(ann.id)
    assert game.state.is_over
    levels = {1: bots.Expert("beginner"), 2: bots.Expert()}
    for event in game.history:
        if isinstance(event, events.Advanced):
            assert event.move == levels[event.player].choose_move(event.before)


def test_the_printed_variants(server, client):
    chosen = {"columns_to_win": 5, "occupied": "jump"}
    assert server.stored(create(client, "expert", rules=chosen).id).state.rules == Rules(**chosen)
    alone = sit_down(client, "/api/games", name="Ann")
    assert server.stored(alone.id).state == State(Rules(players=1))


def test_a_game_under_every_house_rule_on_offer_is_played_from_snapshots(client):
    offered = [each["id"] for each in client.get("/api/board").json()["variants"]]
    ann, rng = create(client, "beginner", rules={"variants": offered}), random.Random(1)
    for _ in range(25):
        view = ann.view(10**6)
        assert view["snapshot"]["player"] == 0  # the bot has answered all that it was asked
        ann.act(rng.choice(view["snapshot"]["legal_actions"]), view["seen"]).raise_for_status()
    told = ann.view()["events"]
    assert {event["player"] for event in told if event["type"] == "chose"} == {0, 1}
    assert "weather" in {event.get("topic") for event in told}


def test_a_player_resigns_only_their_own_seat_and_only_once(server, client):
    game_id = server.store(Game(Rules(players=3)), "Ann", "Bo", "Cy")
    bo = Seat(client, game_id, "1")
    assert refusal(bo.resign(0)) == (403, "no_seat")
    assert bo.resign(1).status_code == 204
    assert refusal(bo.resign(1)) == (400, "not_your_turn")
    assert server.stored(game_id).state.resigned == (1,)


def test_hints_and_reviews_are_the_librarys(server, client):
    game = Game(seed=1)
    game.play_turn(bots.RuleOf28())
    game.roll()
    path = f"/api/games/{server.store(game, 'Ann', 'Bo')}"
    hint, review = client.get(f"{path}/hint").json(), client.get(f"{path}/review").json()
    assert hint["seen"] == game.action_count
    options = [(tuple(option["move"]), option["value"]) for option in hint["options"]]
    assert options == [(option.move, option.value) for option in analysis.hint(game.state)]
    costs = [decision["cost"] for decision in review["decisions"]]
    assert costs == [decision.cost for decision in analysis.review(game)] != []


@pytest.mark.parametrize("route", ["hint", "review"])
def test_what_the_analysis_refuses_is_a_refusal(server, client, route):
    game_id = server.store(Game(Rules(variants=[variants.BustPenalty(7)])), "Ann", "Bo")
    assert refusal(client.get(f"/api/games/{game_id}/{route}")) == (409, "no_analysis")
