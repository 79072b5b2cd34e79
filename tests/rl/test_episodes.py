"""What all the Gymnasium and PettingZoo environments share: starts, losses, questions, pickles."""

import copy
import gzip
import importlib
import pickle
import pickletools
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from awkward_variants import EXTENDED, AllWin
from env_sequels import sequel
from environments import native_and_sync, play_together, runs_in_c, same
from learnable import ASKING, SMALL, Secret

from cantstop import CantStopError, FormatError, Game, InvalidRulesError, Phase, Rules, State, bots
from cantstop import variants as shipped
from cantstop.encoding import ROLL, STOP, Encoding

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")
rl = pytest.importorskip("cantstop.rl")
pytestmark = pytest.mark.slow

STORED = {
    f"{path.parent.name} {name}": stored
    for path in sorted(Path(__file__).parents[1].glob("fixtures/*/environments.pickle.gz"))
    for name, stored in pickle.loads(gzip.decompress(path.read_bytes())).items()
}
MAKERS = {
    "single": lambda rules, **more: rl.CantStopEnv(rules, opponents=rivals(rules), **more),
    "vector": lambda rules, **more: rl.CantStopVectorEnv(2, rules, opponents=rivals(rules), **more),
    "self-play": lambda rules, **more: rl.CantStopSelfPlayEnv(2, rules, **more),
    "pettingzoo": rl.aec_env,
}
EVERY_KIND = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def rivals(rules):
    return ["random"] * (rules.players - 1)


def position_of(env):
    return env.positions[0] if hasattr(env, "num_envs") else env.position


def reward_for(env, action):
    if hasattr(env, "num_envs"):
        return env.step([action] * 2)[1][0]
    result = env.step(action)
    return env.rewards["player_0"] if result is None else result[1]


def action_of(bot, encoding, state):
    action = bots.decide(bot, state)
    meaning = action.get("move") or action.get("choice")
    return encoding.action(meaning) if meaning else STOP if action["type"] == "stop" else ROLL


@EVERY_KIND
@pytest.mark.parametrize("rules", [SMALL, EXTENDED["choices"]])
def test_an_episode_starts_where_it_is_told(make, rules):
    env, start = make(rules), State(rules).replace(player=1, banked=[{3: 1}, {}], markers={4: 2})
    for given in start, start.notation(), start.reroll():
        env.reset(seed=0, options={"start": given})
        assert position_of(env) == (start if isinstance(given, str) else given)
        assert reward_for(env, ROLL) == 0
    env.reset(options={})
    assert not position_of(env).markers
    assert not hasattr(env, "num_envs") or runs_in_c(env) == (rules is SMALL)


@EVERY_KIND
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"begin": State(SMALL)}, CantStopError, "no option 'begin': it takes 'start'"),
        ({"start": State()}, CantStopError, "this encoding is for"),
        ({"start": 3}, TypeError, "a State or its notation"),
        ({"start": "nowhere"}, FormatError, "nowhere"),
        ({"start": "2:2,3:3/- p0 - roll"}, CantStopError, "finished|over"),
        ({"start": State(SMALL).with_data({"a": 1})}, InvalidRulesError, "no feature shows"),
        ([State(SMALL)], TypeError, "a dict"),
    ],
)
def test_bad_options_change_nothing(make, options, error, message):
    env = make(SMALL)
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    with pytest.raises(error, match=message):
        env.reset(seed=1, options=options)
    assert sequel(env, 40) == sequel(twin, 40)


@pytest.mark.parametrize("seat", [None, 0])
@pytest.mark.parametrize("name", ["shipped memory", "five dice", "choices"])
def test_the_vector_environment_starts_as_many_single_ones(name, seat):
    rules = EXTENDED[name]
    native, sync = native_and_sync(20, rules=rules, opponents=rivals(rules), seat=seat)
    start = State(rules).replace(player=1, markers={4: 2})
    picked = np.arange(20) % 3 == 0
    for seed, more in (3, {}), (None, {}), (None, {"reset_mask": picked}):
        seen = [
            each.reset(seed=seed, options={"start": start, **more})[0] for each in (native, sync)
        ]
        assert same(*seen)
        native = pickle.loads(pickle.dumps(native))
        play_together(native, sync, 30)


def test_each_game_may_have_its_own_start():
    envs = rl.CantStopSelfPlayEnv(3)
    starts = tuple(State().replace(markers={7: height}) for height in (1, 2, 3))
    envs.reset(options={"start": starts})
    assert envs.positions == starts
    with pytest.raises(CantStopError, match="one for each of the 3"):
        envs.reset(options={"start": starts[:2]})
    with pytest.raises(CantStopError, match="without reset_mask"):
        envs.reset(options={"start": starts[0].reroll(), "reset_mask": np.arange(3) == 0})
    assert envs.positions == starts


@EVERY_KIND
def test_losing_alone_costs_more_than_any_win(make):
    rewards = []
    for lost in False, True:
        rules = SMALL.replace(players=1, variants=[AllWin(draw=lost)])
        env = make(rules)
        env.reset(options={"start": State(rules).replace(markers={2: 2, 6: 2})})
        rewards.append(reward_for(env, STOP))
    assert rewards == [-1, -10_001]


def test_games_in_c_charge_for_a_loss_too(tmp_path, monkeypatch):
    pytest.importorskip("Cython")
    source = shutil.copy(Path(__file__).with_name("sudden_death.pyx"), tmp_path)
    monkeypatch.setenv("CFLAGS", "-O0")
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "-i", source]
    subprocess.run(build, cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    rule = importlib.import_module("sudden_death").SuddenDeath()
    native, sync = native_and_sync(8, rules=SMALL.replace(players=1, markers=1, variants=[rule]))
    assert runs_in_c(native)
    assert same(native.reset(seed=0), sync.reset(seed=0))
    assert play_together(native, sync, 30)
    assert (
        min(native.step(native.action_masks().argmax(axis=1))[1].min() for _ in range(9)) == -10_001
    )


@pytest.mark.parametrize("name", ASKING)
@pytest.mark.parametrize("seed", range(3))
def test_questions_and_draws_go_as_in_a_seeded_game(name, seed):
    rules, bot = ASKING[name], bots.RuleOf28()
    game, turns = Game(rules, seed=seed), []
    while not game.state.is_over:
        game.play_turn(bot)
    single = rl.CantStopEnv(rules, opponents=[bot] * (rules.players - 1))
    for env in single, rl.aec_env(rules):
        env.reset(seed=seed)
        turns.append(0)
        while not env.position.is_over:
            assert env.position.phase is not Phase.CHANCE
            turns[-1] -= reward_for(env, action_of(bot, env.encoding, env.position))
        assert env.position == game.state
    assert rules.players > 1 or turns[0] == turns[1]


def test_a_turn_that_a_draw_ends_costs_one():
    rules = ASKING["asleep alone"]
    env, costs = rl.CantStopEnv(rules), []
    for seed in range(400):
        env.reset(seed=seed, options={"start": State(rules).choose("yes").with_marker(4, 1)})
        costs.append(-env.step(STOP)[1])
    assert min(costs) == 1
    assert np.mean(costs) == pytest.approx(2, abs=0.2)


def test_the_learner_is_asked_in_a_rivals_turn():
    class Hasty(bots.RuleOf28):
        def should_stop(self, state):
            return True

    rules = ASKING["veto"].replace(markers=1)
    env = rl.CantStopEnv(rules, opponents=[Hasty()], seat=1)
    seen, info = env.reset(seed=0)
    assert (env.position.player, env.position.mover) == (1, 0)
    assert env.encoding.position(seen) == env.position
    assert [*map(env.encoding.choice, np.flatnonzero(info["action_mask"]))] == ["allow", "veto"]
    assert env.step(ROLL)[4]["illegal_action"]
    env.step(env.encoding.action("allow"))
    assert env.position.mover == 1
    assert env.position.banked[0]


@EVERY_KIND
def test_a_hidden_key_reaches_no_picture_and_no_info(make):
    env = make(SMALL.replace(variants=[Secret()]), render_mode="ansi")
    shown = repr((env.reset(seed=0), env.render(), getattr(env, "infos", None)))
    assert "shown" in shown
    assert "deck" not in shown
    assert "joker" not in shown


@pytest.mark.parametrize("name", STORED)
def test_a_stored_environment_goes_on_as_it_would_have(name):
    if "openspiel" in name:
        pytest.importorskip("pyspiel")
    stored, expected = STORED[name]
    env = pickle.loads(stored)
    if name in ("v2 openspiel tall", "v2 openspiel half"):  # these now observe all the data
        assert "features" in env.get_game().encoding.fields
        assert env.legal_actions()
        return
    for each in pickle.loads(pickle.dumps(env)), env:
        if name.endswith("not yet reset"):
            each.reset(seed=5)
        assert sequel(each, 150) == expected


def test_a_stored_environments_encoding_keeps_its_size():
    encoding = pickle.loads(STORED["v2 single tall"][0]).unwrapped.encoding
    assert pickle.loads(pickle.dumps(encoding)).observation_size == 45
    assert Encoding(encoding.rules).observation_size == 46


@EVERY_KIND
@pytest.mark.parametrize("rules", [SMALL, ASKING["all"]])
def test_a_pickle_names_no_private_module(make, rules):
    env = make(rules)
    env.reset(seed=0)
    stored = pickle.dumps(env)
    texts = [each for _, each, _ in pickletools.genops(stored) if isinstance(each, str)]
    assert not [text for text in texts if text.startswith("cantstop") and "._" in text]
    assert sequel(pickle.loads(stored), 60) == sequel(env, 60)


def test_a_later_version_is_refused():
    env = rl.CantStopEnv()
    stored = env.__getstate__()
    stored["_form"]["version"] += 1
    with pytest.raises(FormatError, match="later release"):
        env.__setstate__(stored)


def test_a_small_stack_is_enough():
    def work():
        for rules in Rules(), Rules(3, dice=5, variants=[shipped.ExtraTurn()]), ASKING["all"]:
            envs = rl.CantStopVectorEnv(40, rules, opponents=rivals(rules), render_mode="rgb_array")
            envs.reset(seed=0)
            found.append(sequel(envs, 30))
        found.append(MAKERS["single"](SMALL, render_mode="rgb_array"))
        found[-1].reset()
        found[-1] = found[-1].render()

    found, usual = [], threading.stack_size(128 * 1024)
    thread = threading.Thread(target=work)
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert found[3].ndim == 3
