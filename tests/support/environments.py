"""Holding vector environments to each other, step for step."""

import numpy as np

ID = "cantstop.rl:CantStop-v0"


def same(first, second):
    from gymnasium.utils.env_checker import data_equivalence

    return data_equivalence(first, second, exact=True)


def pick(masks, chance, illegal=0.05):
    actions = (masks * (1 + chance.random(masks.shape))).argmax(axis=1)
    wild = chance.integers(masks.shape[1], size=len(masks))
    return np.where(chance.random(len(masks)) < illegal, wild, actions)


def play_together(first, second, steps):
    """Step two environments alike, checking everything. Return how many episodes ended."""
    chance, ended, masks = np.random.default_rng(0), 0, first.action_masks()
    for _ in range(steps):
        actions = pick(masks, chance)
        result = first.step(actions)
        assert same(result, second.step(actions))
        masks = result[4]["action_mask"]
        assert same(first.action_masks(), masks.astype(bool))
        ended += (result[2] | result[3]).sum()
    return ended


def native_and_sync(count, **settings):
    import gymnasium

    return tuple(gymnasium.make_vec(ID, count, mode, **settings) for mode in (None, "sync"))


def runs_in_c(envs):
    return type(envs._games).__name__ == "Batch"


def assert_compiled_environment_agrees(rules, steps=150):
    """The vector environment must play these rules in C, and as their Python hooks do."""
    opponents = ["random", "rule28", "glenn", "random", "random"][: rules.players - 1]
    native, sync = native_and_sync(8, rules=rules, opponents=opponents)
    assert runs_in_c(native)
    assert same(native.reset(seed=1), sync.reset(seed=1))
    ended = play_together(native, sync, steps)
    assert native.positions == sync.get_attr("position")
    return ended
