import copy
import pickle
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from awkward_variants import EXTENDED, ShowsWhoIsOut
from environments import (
    ID,
    assert_compiled_environment_agrees,
    native_and_sync,
    pick,
    play_together,
    runs_in_c,
    same,
)
from hooked import variant
from house_rules import PassTheDice
from learnable import ASKING, ODD_BOARDS
from vector_paths import on_every_path

from cantstop import CantStopError, IllegalActionError, Rules, bots, render, variants
from cantstop.encoding import Encoding

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")
pytestmark = pytest.mark.slow

SMALL = Rules(heights=(1, 2, 3, 2, 1), columns_to_win=2)


class Timid:
    def choose_move(self, state):
        return state.legal_moves()[-1]

    def should_stop(self, state):
        return True


class StubbornRuleOf28(bots.RuleOf28):
    def should_stop(self, state):
        return len(state.markers) > 1


IN_C = {
    "solitaire": {},
    "truncated": {"rules": SMALL.replace(players=1), "max_episode_steps": 9},
    "random opponents": {"opponents": [bots.Random(), bots.Random(0.5, seed=3)]},
    "fixed seat": {"opponents": [bots.GlennAloi(), bots.RuleOf28()], "seat": 2},
    "jump": {"rules": Rules(occupied="jump"), "opponents": [bots.RuleOf28()]},
    "no stop": {"rules": SMALL.replace(occupied="no_stop"), "opponents": [bots.Random()]},
    "draws": {
        "rules": SMALL.replace(players=6, columns_to_win=3),
        "opponents": [bots.Random()] * 5,
    },
    "lost at once": {
        "rules": SMALL.replace(columns_to_win=1),
        "opponents": [bots.RuleOf28()],
        "max_episode_steps": 1,
    },
    "widest": {"rules": Rules(1, heights=(2,) * 23, markers=8)},
    "one marker": {"rules": SMALL.replace(players=1, markers=1)},
    "variant": {
        "rules": SMALL.replace(variants=[variants.ClaimOnArrival(), variants.BustPenalty()]),
        "opponents": [bots.Random()],
    },
    "features in Python": {
        "rules": SMALL.replace(variants=[variants.SecondChance(), ShowsWhoIsOut()]),
        "opponents": ["glenn"],
    },
    "opens in mid-turn": {
        "rules": SMALL.replace(variants=[variant(setup=lambda state: state.roll((1, 2, 3, 3)))]),
        "opponents": ["rule28"],
    },
    "over at once": {
        "rules": SMALL.replace(
            players=1, variants=[variant(setup=lambda state: state.replace(banked=[{2: 1, 6: 1}]))]
        )
    },
}
IN_PYTHON = {
    "python bot": {"rules": SMALL, "opponents": [Timid()], "max_episode_steps": 12},
    "subclassed bot": {"opponents": [StubbornRuleOf28()]},
    "variant in Python": {
        "rules": SMALL.replace(variants=[PassTheDice()]),
        "opponents": ["random"],
    },
}
for name, rules in EXTENDED.items():
    engine = (
        IN_C if name in ("five dice", "two dice", "three pairs", "shipped memory") else IN_PYTHON
    )
    engine[name] = {"rules": rules, "opponents": ["random", "rule28"][: rules.players - 1]}
for engine, listed in (IN_C, ODD_BOARDS), (IN_PYTHON, ASKING):
    for name, rules in listed.items():
        engine[name] = {"rules": rules, "opponents": ["random", "rule28"][: rules.players - 1]}
ALL = IN_C | IN_PYTHON
BOTH_ENGINES = pytest.mark.parametrize("name", ["random opponents", "python bot"])


@pytest.mark.parametrize("name", ALL)
def test_step_for_step_the_same_as_the_single_environment(name):
    native, sync = native_and_sync(9, **ALL[name])
    assert runs_in_c(native) == (name in IN_C)
    assert native.observation_space == sync.observation_space
    assert native.action_space == sync.action_space
    assert native.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.NEXT_STEP
    assert same(native.reset(seed=5), sync.reset(seed=5))
    is_small = len(native.encoding.rules.columns) <= 5
    assert play_together(native, sync, 120 if is_small else 400) >= 9
    assert native.positions == sync.get_attr("position")


def shipped_mix(seed, heights):
    rng = random.Random(seed)
    names = rng.sample(variants.__all__, 8 if seed % 3 == 0 else rng.randint(1, 4))
    return Rules(
        rng.randint(2, 4) if seed % 7 else 1,
        heights=heights,
        markers=rng.randint(2, 3),
        columns_to_win=2,
        occupied=rng.choice(["stack", "stack", "jump", "no_stop"]),
        variants=[getattr(variants, name)() for name in names],
    )


def against_bots(rules):
    seated = ["rule28", "random", "glenn"] if rules.markers == 3 else ["random", "glenn", "random"]
    return {"rules": rules, "opponents": seated[: rules.players - 1]}


@pytest.mark.parametrize("seed", range(14))
def test_shipped_variants_in_any_order_and_their_features(seed):
    assert assert_compiled_environment_agrees(shipped_mix(seed, (2, 3, 3, 3, 2)), 100)


@pytest.mark.parametrize(
    "settings",
    [
        {"opponents": ["rule28"]},
        {"opponents": ["random", "glenn", bots.Random(0.6)], "rules": {"occupied": "jump"}},
        {"opponents": ["glenn", "random"], "rules": {"occupied": "no_stop", "columns_to_win": 1}},
        {"opponents": ["random"] * 5, "rules": {"heights": SMALL.heights}},
        {"opponents": ["rule28"], "rules": {"heights": (3,) * 15, "markers": 5}},
        IN_C["opens in mid-turn"],
        *(against_bots(shipped_mix(seed, (2, 3, 4, 5, 4, 3, 2))) for seed in range(1, 7)),
        *(
            against_bots(Rules(heights=(2, 2, 3, 4, 3, 2, 2), variants=[getattr(variants, name)()]))
            for name in variants.__all__
        ),
    ],
)
def test_opponents_play_the_same_on_every_vector_path(settings):
    def play():
        envs, rng = gymnasium.make_vec(ID, 200, **settings), np.random.default_rng(0)
        masks, results = envs.reset(seed=1)[1]["action_mask"], []
        for _ in range(60):
            results.append(envs.step(pick(masks, rng)))
            masks = results[-1][4]["action_mask"]
        return tuple(results), envs.positions, envs._games.saved()

    found = on_every_path(play)
    for results, *games in found.values():
        assert same(results, found["portable"][0])
        assert tuple(games) == found["portable"][1:]


def test_the_same_across_the_kernels_chunks():
    native, sync = native_and_sync(600, rules=SMALL, opponents=[bots.Random()])
    assert same(native.reset(seed=2**64 - 300), sync.reset(seed=2**64 - 300))
    assert play_together(native, sync, 30) > 600


@BOTH_ENGINES
def test_every_way_to_reset(name):
    native, sync = native_and_sync(3, **ALL[name])
    picked = np.array([True, False, True])
    for seed, mask in [([4, 9, 1], None), (None, None), ([None, 2, None], None), (8, picked)] * 2:
        ours, theirs = (
            envs.reset(seed=seed, options=None if mask is None else {"reset_mask": mask})
            for envs in (native, sync)
        )
        reported = theirs[1]["_action_mask"]
        assert same(ours[0], theirs[0])
        assert same(ours[1]["_action_mask"], reported)
        assert same(ours[1]["action_mask"][reported], theirs[1]["action_mask"][reported])
        play_together(native, sync, 20)


def test_unseeded_games_differ():
    envs = [gymnasium.make_vec(ID, 50) for _ in range(2)]
    for each in envs:
        each.reset()
        each.step([0] * 50)
    assert len(set(envs[0].positions)) > 10
    assert envs[0].positions != envs[1].positions


@BOTH_ENGINES
@pytest.mark.parametrize(
    ("actions", "error"),
    [
        (np.array([0, 0, 79]), IllegalActionError),
        (np.array([0, 0, -1]), IllegalActionError),
        (np.array([0, 0, 2**16]), IllegalActionError),
        (np.array([0, 0, -(2**63)]), IllegalActionError),
        (np.array([0, 0, 2**63], np.uint64), IllegalActionError),
        ([0, 0, 2**70], IllegalActionError),
        (np.zeros(2, int), IllegalActionError),
        (np.zeros((3, 1), int), IllegalActionError),
        (np.int64(0), IllegalActionError),
        (range(10**18), IllegalActionError),
        (np.zeros(3), TypeError),
        (np.zeros(3, bool), TypeError),
        (np.zeros(3, object), TypeError),
        ([0, 0, False], TypeError),
        ("000", TypeError),
        (None, TypeError),
    ],
)
def test_a_bad_array_changes_no_game(name, actions, error):
    envs, twin = (gymnasium.make_vec(ID, 3, **ALL[name]) for _ in range(2))
    assert same(envs.reset(seed=0), twin.reset(seed=0))
    with pytest.raises(error):
        envs.step(actions)
    play_together(envs, twin, 15)


def test_any_integer_array_will_do():
    envs = gymnasium.make_vec(ID, 3)
    actions = np.array([0, 1, 0])
    unaligned = np.frombuffer(b"\0" + actions.astype("i8").tobytes(), "i8", offset=1)
    forms = [actions.astype(kind) for kind in ("u1", "i2", ">i8", "u8")]
    for form in [*forms, actions.repeat(2)[::2], unaligned, [0, np.int8(1), 0]]:
        envs.reset(seed=0)
        assert envs.step(form)[4]["illegal_action"].tolist() == [False, True, False]


def test_results_belong_to_the_caller():
    envs, twin = (gymnasium.make_vec(ID, 3) for _ in range(2))
    envs.reset(seed=0)
    twin.reset(seed=0)
    *arrays, infos = envs.step([0] * 3)
    twin.step([0] * 3)
    for array in [*arrays, *infos.values()]:
        array[:] = 0
    play_together(envs, twin, 10)
    assert not any(array.any() for array in [*arrays, *infos.values()])


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"seed": -1}, CantStopError),
        ({"seed": 1.0}, TypeError),
        ({"seed": [1, 2]}, CantStopError),
        ({"seed": [1, 2, "3"]}, TypeError),
        ({"options": {"reset_mask": [True] * 3}}, TypeError),
        ({"options": {"reset_mask": np.ones(2, bool)}}, CantStopError),
    ],
)
def test_a_bad_reset_changes_no_game(arguments, error):
    envs = gymnasium.make_vec(ID, 3)
    envs.reset(seed=0)
    envs.step([0] * 3)
    before = envs.positions
    with pytest.raises(error):
        envs.reset(**arguments)
    assert envs.positions == before


def test_sizes_and_order_are_checked():
    for settings in ({"num_envs": 0}, {"num_envs": 2**20 + 1}, {"max_episode_steps": 0}):
        with pytest.raises(CantStopError):
            gymnasium.make_vec(ID, **settings)
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.reset(options={"reset_mask": np.array([True, False])})


@pytest.mark.parametrize(
    "name",
    ["truncated", "random opponents", "no stop", "shipped memory", "five dice", "choices", "all"],
)
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_plays_on_the_same(name, clone):
    envs = gymnasium.make_vec(ID, 20, **ALL[name])
    twin = clone(envs)
    assert same(envs.reset(seed=0), twin.reset(seed=0))
    for _ in range(3):
        play_together(envs, twin, 29)
        twin = clone(envs)
    assert same(envs.reset(), twin.reset())
    play_together(envs, twin, 5)


def test_gymnasiums_wrappers_and_rendering():
    envs = gymnasium.make_vec(ID, 4, rules=SMALL.replace(players=1), render_mode="ansi")
    recorded = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
    infos = recorded.reset(seed=0)[1]
    recorded.action_space.seed(0)
    for _ in range(100):
        infos = recorded.step(recorded.action_space.sample(tuple(infos["action_mask"])))[4]
    assert len(recorded.return_queue) > 4
    assert all(-20 < turns <= -1 for turns in recorded.return_queue)
    assert recorded.render() == tuple(map(render.text, envs.positions))


def test_other_threads_run_during_a_step():
    from cantstop.rl.native._native import Batch

    games, actions = Batch(Encoding(Rules(1)), (), None, 100_000, None), np.zeros(100_000, np.int64)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # now only code that drops the GIL lets the other thread in
    try:
        go.set()
        assert any(games.step(actions) and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_that_share_an_environment_take_turns():
    shared, alone = (gymnasium.make_vec(ID, 3000, max_episode_steps=7) for _ in range(2))
    actions = np.arange(3000) % 79
    for envs, threads in ((shared, 4), (alone, 1)):
        envs.reset(seed=0)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(envs.step, [actions] * 100))
    assert shared.positions == alone.positions


def test_the_compiled_class_checks_its_own_arguments():
    from cantstop import State
    from cantstop.rl.native._native import Batch

    hooked = Rules(1, variants=[PassTheDice()])
    for rules, opponents in ((hooked, ()), (Rules(), ()), (Rules(), (Timid(),))):
        with pytest.raises(ValueError, match="compiled bot"):
            Batch(Encoding(rules), opponents, None, 1, None)
    games = Batch(Encoding(Rules(1)), (), None, 2, None)
    assert games.step(np.zeros(2, np.int8)) is None
    with pytest.raises(CantStopError):
        games.position(2)
    with pytest.raises(ValueError, match="cannot play on"):
        games.restore([(State(), 0, 0, 0, 0, (), 0, False)])
