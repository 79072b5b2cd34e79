"""Train sb3-contrib's MaskablePPO until it beats the Random bot.

pip install ".[rl]" sb3-contrib
python examples/train_maskable_ppo.py
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from cantstop import Rules
from cantstop.encoding import Encoding

NAME = "cantstop.rl:CantStop-v0"
SETTINGS = {"opponents": ["random"]}
ENCODING = Encoding(Rules(players=2))
HIGH = ENCODING.high.astype(np.float32)
COLUMNS = len(ENCODING.rules.columns)
GAMES = 2000


class Coached(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Scales the observation, and pays for banked progress, since a win is a long way off."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        super().__init__(env)
        self.observation_space = gymnasium.spaces.Box(0, 1, HIGH.shape, np.float32)
        self.progress = 0.0

    def reset(self, **arguments: Any) -> tuple[NDArray[np.float32], dict[str, Any]]:
        observation, info = self.env.reset(**arguments)
        self.progress = 0.0
        return observation / HIGH, info

    def step(self, action: int) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        scaled = observation / HIGH
        before, self.progress = self.progress, float((scaled[:COLUMNS] ** 2).sum())
        return scaled, float(reward) + self.progress - before, terminated, truncated, info


def train(steps: int, seed: int) -> MaskablePPO:
    envs = make_vec_env(NAME, 16, seed, env_kwargs=SETTINGS, wrapper_class=Coached)
    model = MaskablePPO(
        "MlpPolicy", envs, learning_rate=2e-3, n_steps=128, batch_size=512, n_epochs=4, seed=seed
    )
    return model.learn(steps)


def share_won(model: MaskablePPO) -> float:
    """Of fresh games against Random, played with the likeliest legal action."""
    envs = gymnasium.make_vec(NAME, GAMES, max_episode_steps=1000, **SETTINGS)
    observations, infos = envs.reset(seed=10**9)
    playing, wins = np.ones(GAMES, bool), 0
    while playing.any():
        masks = infos["action_mask"]
        actions, _ = model.predict(observations / HIGH, action_masks=masks, deterministic=True)
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        wins += (playing & (rewards > 0)).sum()
        playing &= ~(terminated | truncated)
    return wins / GAMES


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)  # the network is too small to gain from more
    won = share_won(train(arguments.steps, arguments.seed))
    print(f"MaskablePPO won {won:.1%} of {GAMES:,} games against Random")
