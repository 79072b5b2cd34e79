"""The native vector environment against Gymnasium's SyncVectorEnv over the single environment.

    python benchmarks/vector_env.py [sync] [variants]

Both sides replay the same uniformly random legal actions on the same dice, and return observations
and masks. Choosing the actions is not timed. Then self-play and each shipped variant are timed
against the native environment under the standard rules.
"""

import sys
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import SyncVectorEnv, VectorEnv
from numpy.typing import NDArray
from timing import alternate

from cantstop import Rules, bots, variants
from cantstop.rl import CantStopEnv, CantStopSelfPlayEnv, CantStopVectorEnv

GAMES = 4096
SYNC_GAMES = 64  # SyncVectorEnv is at its best with a few dozen
STEPS = 60  # per round
ROUNDS = 25
SEED = 1


def record(envs: CantStopVectorEnv | CantStopSelfPlayEnv) -> list[NDArray[np.int64]]:
    """Legal actions for every round, and for the one that warms up."""
    chance = np.random.default_rng(SEED)
    infos = envs.reset(seed=SEED)[1]
    script = []
    for _ in range(STEPS * (ROUNDS + 1)):
        games, legal = np.divmod(
            np.flatnonzero(infos["action_mask"].view(bool)), envs.encoding.action_count
        )
        counts = np.bincount(games)
        script.append(legal[counts.cumsum() - counts + chance.integers(counts)])
        infos = envs.step(script[-1])[4]
    return script


def replayer(envs: VectorEnv, script: Sequence[NDArray[np.int64]]) -> Callable[[], float]:
    envs.reset(seed=SEED)
    remaining = iter([actions[: envs.num_envs] for actions in script])

    def replay() -> float:
        for actions in islice(remaining, STEPS):
            infos = envs.step(actions)[4]
        if infos["illegal_action"].any():
            raise AssertionError("the replay has left the recorded games")
        return STEPS * envs.num_envs

    return replay


def cart_pole() -> Callable[[], float]:
    """For scale: what SyncVectorEnv makes of one of Gymnasium's own small environments."""
    envs = gymnasium.make_vec("CartPole-v1", SYNC_GAMES, "sync")
    envs.reset(seed=SEED)
    script = np.random.default_rng(SEED).integers(2, size=(STEPS, SYNC_GAMES))

    def replay() -> float:
        for actions in script:
            envs.step(actions)
        return script.size

    return replay


def compare(title: str, **settings: Any) -> None:
    name = "cantstop.rl:CantStop-v0"
    script = record(CantStopVectorEnv(GAMES, max_episode_steps=10_000, **settings))
    contenders = {
        "native": gymnasium.make_vec(name, GAMES, **settings),
        "SyncVectorEnv from make_vec": gymnasium.make_vec(name, SYNC_GAMES, "sync", **settings),
        "SyncVectorEnv, no wrappers": SyncVectorEnv([lambda: CantStopEnv(**settings)] * SYNC_GAMES),
    }
    work = {key: replayer(envs, script) for key, envs in contenders.items()}
    timings = alternate(work | {"CartPole": cart_pole()}, ROUNDS)
    print(title)
    for key in contenders:
        ratio = "" if key == "native" else f"   native is {timings.ratio(key, 'native'):,.0f}x"
        print(f"  {key:28}{1 / timings.seconds(key):13,.0f} steps/s{ratio}")
    print(f"  {'SyncVectorEnv over CartPole':28}{1 / timings.seconds('CartPole'):13,.0f} steps/s")


def shares(title: str, contenders: dict[str, CantStopVectorEnv | CantStopSelfPlayEnv]) -> None:
    """Each environment's speed as a share of the first one's."""
    timings = alternate({key: replayer(e, record(e)) for key, e in contenders.items()}, ROUNDS)
    print(title)
    for key in contenders:
        share = timings.ratio(next(iter(contenders)), key)
        print(f"  {key:28}{1 / timings.seconds(key):13,.0f} steps/s   {share:.2f}")


def house_rules(title: str, players: int, **settings: Any) -> None:
    shipped = {name: [getattr(variants, name)()] for name in variants.__all__}
    every = [variant for listed in shipped.values() for variant in listed]
    rules = {
        name: Rules(players, variants=listed)
        for name, listed in ({"standard": []} | shipped | {"all eight": every}).items()
    } | {"five dice": Rules(players, dice=5)}
    shares(title, {name: CantStopVectorEnv(GAMES, r, **settings) for name, r in rules.items()})


if __name__ == "__main__":
    parts = sys.argv[1:] or ["sync", "variants"]
    if "sync" in parts:
        compare("Solitaire")
        compare("Against the Rule of 28", opponents=[bots.RuleOf28()])
        self_play = {f"{n} players": CantStopSelfPlayEnv(GAMES, Rules(n)) for n in (2, 4)}
        shares("Self-play", {"solitaire": CantStopVectorEnv(GAMES), **self_play})
    if "variants" in parts:
        house_rules("House rules in solitaire", 1)
        house_rules("House rules against the Rule of 28", 2, opponents=[bots.RuleOf28()])
