"""The stack, the memory and the time that advice takes, and what earlier releases stored."""

import gzip
import pickle
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cantstop import Game, State, analysis, bots, simulate, tournament
from cantstop._expert.search import shelf

STORED = Path(__file__).parents[1] / "fixtures" / "v2" / "advice.pickle.gz"
UNIX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and accounting")


def run(code):
    prelude = "from cantstop import *\nimport cantstop, threading, time\n"
    return subprocess.check_output([sys.executable, "-c", prelude + code], text=True, timeout=200)


@pytest.mark.skipif(sys.platform == "emscripten", reason="needs threads")
def test_a_small_stack_will_do():
    code = """
tall = train(Rules(heights=(90, 90, 90), markers=1), effort=0.0001, seed=1)
hooked = train(Rules(heights=(2, 3, 2), variants=[variants.SecondChance()]), effort=0.0001, seed=1)
def ask():
    for model in None, tall, hooked:
        state = State(model and model.rules).roll((1, 1, 2, 2))
        analysis.hint(state, model=model, deep=True)
        bots.Expert("master", model=model).choose_move(state)
    analysis.rollout(State(), 1, threads=1)
    print("done")
threading.stack_size(128 * 1024)
threading.Thread(target=ask).start()
"""
    assert run(code) == "done\n"


@UNIX
@pytest.mark.slow
def test_a_search_with_many_dice_and_markers_keeps_to_its_memory():
    code = """
from resource import RUSAGE_SELF, getrusage
model = train(Rules(dice=6, markers=6), effort=0.0001, seed=1)
before = getrusage(RUSAGE_SELF).ru_maxrss
assert len(analysis.hint(State(model.rules).roll((1, 2, 3, 4, 5, 6)), model=model, deep=True)) > 1
print((getrusage(RUSAGE_SELF).ru_maxrss - before) // 1024)
"""
    assert int(run(code)) < 256 - shelf.MOST_BYTES // 2**20


@UNIX
@pytest.mark.slow
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_rollout_of_very_long_games(threads):
    code = f"""
import signal
model = train(Rules(dice=6, markers=6, heights=[99] * 11), effort=0.00001, seed=1)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.3)
began = time.process_time()
try:
    analysis.rollout(State(model.rules), model=model, threads={threads})
except KeyboardInterrupt:
    print(time.process_time() - began)
"""
    assert float(run(code)) < 1.3


@pytest.mark.parametrize(
    "play",
    [
        lambda bot: bot.choose_move(State().roll((1, 2, 3, 4))),
        lambda bot: bot.should_stop(State().replace(markers={2: 1})),
        lambda bot: Game(seed=1).play_turn(bot),
        lambda bot: simulate([bot, bot], 1, seed=1),
        lambda bot: tournament([bot, bot], 1, seed=1),
    ],
)
def test_ctrl_c_in_the_masters_search_reaches_the_caller(play, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(shelf.SHELF, "put", interrupt)
    with pytest.raises(KeyboardInterrupt):
        play(bots.Expert("master"))


def test_games_in_turn_cost_about_what_they_do_one_by_one():
    def seconds(states):
        shelf.SHELF._entries.clear()
        began = time.process_time()
        for state in states:
            analysis.hint(state)
        return time.process_time() - began

    games = []
    for seed in range(8):
        game = Game(seed=seed)
        game.play_turn(bots.RuleOf28())
        start = game.state.replace(markers={}, banked=[{2: 1 + seed % 2}, {7: 1 + seed}])
        games.append([start.roll((1, 2, 5, 6))] * 10)
    in_turn = [state for states in zip(*games, strict=True) for state in states]
    by_game = [state for states in games for state in states]
    assert min(seconds(in_turn) for _ in range(2)) < 3 * seconds(by_game) + 0.02


def test_the_shelf_drops_the_oldest_past_its_bytes_and_lends_an_item_once():
    kept, items = shelf.Shelf(), [object() for _ in range(4)]
    for item in items:
        kept.put("key", item, shelf.MOST_BYTES // 3)
    assert (kept.look("key"), kept.look("other")) == (items[:0:-1], [])
    assert (next(kept.take("key")), next(kept.take("key"))) == (items[3], items[2])
    assert kept.look("key") == [items[1]]


def test_stored_experts_play_as_they_did_and_stored_results_open():
    stored = pickle.loads(gzip.decompress(STORED.read_bytes()))
    experts = pickle.loads(pickle.dumps(stored["experts"]))
    assert [bot.level for bot in experts.values()] == ["casual", "master", "expert"]
    assert [experts["model"].knows(rules) for rules in stored["rules"]] == [False, True]
    assert all(map(experts["weights"].knows, stored["rules"]))
    game = Game(stored["rules"][1], seed=3)
    while not game.state.is_over:
        game.play_turn(experts["weights"])
    assert [each.get("move") for each in game.actions] == [a.get("move") for a in stored["actions"]]
    for name, result in stored["results"].items():
        assert repr(result.to_dict()).replace(", 'exact': False", "") == repr(stored["dicts"][name])


def test_weights_are_given_as_a_model():
    with pytest.raises(TypeError, match="weights"):
        bots.Expert(weights=b"")
    assert bots.Expert().make_choice(State()) is None
