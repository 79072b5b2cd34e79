import pickle

import numpy as np
import pytest
from awkward_variants import EXTENDED, AllWin
from environments import pick, play_together, runs_in_c, same
from learnable import ASKING, ODD_BOARDS

from cantstop import Rules, variants

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")
rl = pytest.importorskip("cantstop.rl")
pytestmark = pytest.mark.slow

ID = "cantstop.rl:CantStopSelfPlay-v0"
SMALL = Rules(heights=(1, 2, 3, 2, 1), columns_to_win=2)
IN_C = {
    "two": SMALL,
    "alone": SMALL.replace(players=1),
    "draws": SMALL.replace(players=6, columns_to_win=3),
    "teams": SMALL.replace(players=4, variants=[variants.Teams()]),
    "five dice": EXTENDED["five dice"],
    "shipped memory": EXTENDED["shipped memory"],
    "gaps": ODD_BOARDS["gaps"],
}
ALL = IN_C | {"choices": EXTENDED["choices"], "all win": SMALL.replace(variants=[AllWin()])}
ALL |= ASKING


@pytest.mark.parametrize("name", ALL)
def test_each_game_is_the_one_that_pettingzoo_plays(name):
    envs = gymnasium.make_vec(ID, 4, rules=ALL[name])
    assert runs_in_c(envs) == (name in IN_C)
    tables = [rl.aec_env(ALL[name]) for _ in range(4)]
    observations, infos = envs.reset(seed=3)
    for index, table in enumerate(tables):
        table.reset(seed=3 + index)
    rng, ended = np.random.default_rng(0), 0
    for _ in range(200):
        actions, actors = pick(infos["action_mask"], rng, illegal=0), infos["player"]
        observations, rewards, terminated, _, infos = envs.step(actions)
        for index, table in enumerate(tables):
            if table.position.is_over:
                table.reset()
            else:
                table.step(actions[index])
            position, paid = table.position, list(table.rewards.values())
            seen = table.observe(f"player_{position.player}")
            assert infos["player"][index] == position.player
            assert same(observations[index], seen["observation"])
            assert position.is_over or same(infos["action_mask"][index], seen["action_mask"])
            assert (rewards[index], terminated[index]) == (paid[actors[index]], position.is_over)
            assert len(paid) == 1 or infos["payoffs"][index].tolist() == paid
        ended += terminated.sum()
    assert ended >= 4


def test_an_illegal_action_costs_its_player_one_and_changes_nothing():
    envs = gymnasium.make_vec(ID, 2)
    before = envs.reset(seed=0)[0]
    after, rewards, _, _, infos = envs.step([1, 59])
    assert same(before, after)
    assert (rewards.tolist(), infos["payoffs"].any()) == ([-1, -1], False)


@pytest.mark.parametrize("name", ["two", "choices"])
def test_same_step_autoreset_keeps_the_payoffs(name):
    envs = gymnasium.make_vec(ID, 8, rules=ALL[name], autoreset_mode="SameStep")
    infos, rng, ended = envs.reset(seed=0)[1], np.random.default_rng(0), 0
    for _ in range(100):
        _, _, terminated, _, infos = envs.step(pick(infos["action_mask"], rng))
        assert not infos["payoffs"].any()
        for index in np.flatnonzero(terminated):
            assert sorted(infos["final_info"]["payoffs"][index]) == [-1, 1]
            assert infos["player"][index] == 0
            ended += 1
    assert ended >= 4


@pytest.mark.parametrize("name", ["teams", "shipped memory", "choices"])
def test_a_pickle_plays_on_the_same(name):
    envs = gymnasium.make_vec(ID, 10, rules=ALL[name])
    envs.reset(seed=0)
    for _ in range(3):
        play_together(envs, pickle.loads(pickle.dumps(envs)), 23)
