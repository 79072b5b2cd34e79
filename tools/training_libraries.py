"""Tests with the real training libraries. training_libraries.sh installs them and runs this."""

import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict

import cantstop.rl

SMALL = {"heights": [2, 3, 4, 3, 2], "columns_to_win": 2}
SETTINGS = {"rules": SMALL, "opponents": ["random"]}


class Strict(gymnasium.Wrapper):
    """Fails if a library has not honoured the mask."""

    steps = 0

    def step(self, action):
        result = self.env.step(action)
        assert not result[4]["illegal_action"]
        Strict.steps += 1
        return result


@pytest.fixture(autouse=True)
def count_from_zero():
    Strict.steps = 0


def test_stable_baselines_makes_checks_and_films_the_environment(tmp_path):
    from stable_baselines3.common.env_checker import check_env
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import VecVideoRecorder

    check_env(gymnasium.make("CantStop-v0"), skip_render_check=False)
    envs = VecVideoRecorder(make_vec_env("CantStop-v0", 2), str(tmp_path), lambda step: not step, 5)
    envs.reset()
    for _ in range(6):
        envs.step(np.stack(envs.env_method("action_masks")).argmax(axis=1))
    envs.close()
    assert [video.stat().st_size > 1000 for video in tmp_path.glob("*.mp4")] == [True]


@pytest.mark.parametrize("name", ["single", "CantStop-v0", "CantStopSelfPlay-v0"])
def test_gymnasium_records_a_video(name, tmp_path):
    from moviepy import VideoFileClip

    if name == "single":
        env = gymnasium.make("CantStop-v0", render_mode="rgb_array")
        env = gymnasium.wrappers.RecordVideo(env, tmp_path / "videos")
    else:
        env = gymnasium.make_vec(name, 2, render_mode="rgb_array")
        env = gymnasium.wrappers.vector.RecordVideo(env, tmp_path / "videos")
    info = env.reset(seed=0)[1]
    for _ in range(5):
        info = env.step(info["action_mask"].argmax(axis=-1))[4]
    env.close()
    (path,) = tmp_path.glob("videos/*.mp4")
    with VideoFileClip(path) as clip:
        assert clip.n_frames >= 5


def test_maskable_ppo_learns_to_beat_random():
    example = Path(__file__).parents[1] / "examples" / "train_maskable_ppo.py"
    output = subprocess.check_output([sys.executable, example], text=True)
    assert float(re.search(r"won (\S+)%", output)[1]) > 65


@pytest.mark.parametrize("name", ["CantStop-v0", "CantStopSelfPlay-v0"])
def test_torchrl_rolls_out_the_vector_environments(name):
    from torchrl.envs import ActionMask, GymWrapper, TransformedEnv

    settings = SETTINGS if name == "CantStop-v0" else {"rules": SMALL}
    envs = gymnasium.make_vec(
        name, 8, autoreset_mode="Disabled", mask_in_observation=True, **settings
    )
    env = TransformedEnv(GymWrapper(envs, categorical_action_encoding=True), ActionMask())
    env.set_seed(0)
    rollout = env.rollout(200, break_when_any_done=False)
    rewards, ended = rollout["next", "reward"], rollout["next", "terminated"]
    assert rollout["action_mask"].gather(-1, rollout["action"].unsqueeze(-1)).all()
    assert ended.sum() > 16
    assert ((rewards != 0) == ended).all()


def test_torchrl_takes_same_step_autoreset_with_plain_observations():
    from torchrl.envs import GymWrapper

    envs = gymnasium.make_vec("CantStop-v0", 4, autoreset_mode="SameStep", max_episode_steps=5)
    env = GymWrapper(envs, categorical_action_encoding=True)
    assert env.rollout(20, break_when_any_done=False)["next", "truncated"].sum() == 4 * 4


def test_tianshou_collects_legal_actions():
    from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv
    from tianshou.utils.net.common import Net

    def make():
        env = gymnasium.make("CantStop-v0", mask_in_observation=("obs", "mask"), **SETTINGS)
        return Strict(env)

    env = make()
    net = Net(state_shape=env.observation_space["obs"].shape, action_shape=env.action_space.n)
    policy = DiscreteQLearningPolicy(model=net, action_space=env.action_space, eps_inference=0.5)
    buffer = VectorReplayBuffer(1000, 4)
    collector = Collector(policy, DummyVectorEnv([make] * 4), buffer, exploration_noise=True)
    assert collector.collect(n_step=800, reset_before_collect=True).n_collected_episodes > 4
    assert Strict.steps == 800


def test_rllib_samples_legal_actions():
    """With an environment runner alone, which needs no cluster."""
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.rllib.core.rl_module.rl_module import RLModuleSpec
    from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
    from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
    from ray.tune.registry import register_env

    def make(config):
        env = cantstop.rl.CantStopEnv(**config)
        boxes = env.observation_space.items()
        space = Dict({key: Box(0, box.high.astype(np.float32)) for key, box in boxes})
        floats = gymnasium.wrappers.TransformObservation(
            env, lambda seen: {key: seen[key].astype(np.float32) for key in seen}, space
        )
        return Strict(floats)

    register_env("cantstop", make)
    settings = SETTINGS | {"mask_in_observation": ("observations", "action_mask")}
    config = (
        PPOConfig()
        .environment("cantstop", env_config=settings)
        .rl_module(rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule))
    )
    episodes = SingleAgentEnvRunner(config=config).sample(num_timesteps=300)
    assert len(episodes) > 2
    assert Strict.steps == 300
