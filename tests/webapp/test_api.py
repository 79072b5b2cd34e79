from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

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
    def __init__(self, client, response):
        seat = response.raise_for_status().json()
        self.client, self.token, self.path = client, seat["token"], f"/api/games/{seat['id']}"

    def view(self, after=0):
        headers = {"Seat-Token": self.token}
        return self.client.get(self.path, params={"after": after}, headers=headers).json()

    def act(self, action, seen, token=None):
        headers = {"Seat-Token": self.token if token is None else token}
        body = {"action": action, "seen": seen}
        return self.client.post(f"{self.path}/actions", json=body, headers=headers)


def create(client, *opponents, name="Ann"):
    return Seat(client, client.post("/api/games", json={"name": name, "opponents": opponents}))


@pytest.fixture
def friends(client):
    """The seat that starts, and the other."""
    ann = create(client, "friend")
    bo = Seat(client, client.post(f"{ann.path}/seats", json={"name": "Bo"}))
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
        '{"name": NaN, "opponents": ["expert"]}',
        '{"name": "Ann", "opponents": []}',
        '{"name": "Ann", "opponents": ["expert", "expert", "expert", "expert"]}',
        '{"name": "Ann"',
    ],
)
def test_a_bad_new_game_is_refused(client, body):
    response = client.post("/api/games", content=body, headers={"Content-Type": "application/json"})
    assert refusal(response) == (400, "malformed")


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
