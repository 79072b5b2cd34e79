"""Learn solitaire Can't Stop from rewards alone, with an actor-critic in plain NumPy.

python examples/train_solitaire.py [--updates N] [--seed N] [--curve FILE.csv]
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantstop import Rules, bots, simulate
from cantstop.encoding import ROLL, STOP, Encoding
from cantstop.rl import CantStopVectorEnv

Array = NDArray[Any]

RULES = Rules(players=1)
ENCODING = Encoding(RULES)
GAMES, ROLLOUT = 256, 16  # an update learns from this many games, and this many steps of each
HIDDEN = 64
LEARNING_RATE = 0.005
DISCOUNT = 0.95  # per turn, not per step: rolling on must not put off the cost of a turn
TRACE_DECAY = 0.7
ENTROPY_BONUS = 0.0002
VALUE_WEIGHT = 2.0
FRESH_SEED = 10**9  # far from every seed that training uses


def features(observations: Array) -> Array:
    """What the network sees: heights as shares of their columns, and what the turn has at stake."""
    heights = np.array(RULES.heights, np.float32)
    banked = observations[:, ENCODING.fields["banked"]] / heights
    markers = observations[:, ENCODING.fields["markers"]] / heights
    held = markers > 0
    reach = np.maximum(banked, markers)
    all_out = held.sum(axis=1, keepdims=True) == RULES.markers
    phase = observations[:, ENCODING.fields["phase"]]
    parts = [reach, 3 * (reach - banked), held, reach == 1, all_out, phase]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def action_parts() -> Array:
    """Which outputs add up to each action's logit. A move is scored as the sum of its steps."""
    parts = np.zeros((RULES.columns.stop, ENCODING.action_count), np.float32)
    parts[ROLL, ROLL] = parts[STOP, STOP] = 1  # no column is numbered 0 or 1
    for action in range(STOP + 1, ENCODING.action_count):
        for column in ENCODING.move(action):
            parts[column, action] += 1
    return parts


PARTS = action_parts()


class Thought(NamedTuple):
    """One pass through the network."""

    layers: list[Array]  # the input of each
    logits: Array
    values: Array


class Network:
    """Two hidden layers, shared by the policy and the value, trained with Adam."""

    def __init__(self, chance: np.random.Generator) -> None:
        inputs = features(np.zeros((1, ENCODING.observation_size), np.int8)).shape[1]
        shapes = [(inputs, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, len(PARTS) + 1)]
        self.weights = [chance.normal(0, m**-0.5, (m, n)).astype(np.float32) for m, n in shapes]
        self.weights[-1] *= 0.01  # start with no opinion
        self.biases = [np.zeros(n, np.float32) for _, n in shapes]
        self.biases[-1][-1] = -1  # and with the value of never finishing
        self.means = [np.zeros_like(array) for array in self.weights + self.biases]
        self.squares = [np.zeros_like(array) for array in self.weights + self.biases]
        self.updates = 0

    def think(self, observations: Array, masks: Array) -> Thought:
        layers = [features(observations)]
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layers.append(np.maximum(layers[-1] @ weight + bias, 0))
        outputs = layers[-1] @ self.weights[-1] + self.biases[-1]
        logits = outputs[:, :-1] @ PARTS + (masks - 1) * np.float32(1e4)
        return Thought(layers, logits, outputs[:, -1])

    def best_actions(self, observations: Array, masks: Array) -> Array:
        return np.asarray(self.think(observations, masks).logits.argmax(axis=1))

    def improve(self, layers: list[Array], slopes: Array, rate: float) -> None:
        """Climb an objective, given its slope along each output."""
        of_weights: list[Array] = []
        of_biases: list[Array] = []
        for layer, weight in zip(reversed(layers), reversed(self.weights), strict=True):
            of_weights.insert(0, layer.T @ slopes)
            of_biases.insert(0, slopes.sum(axis=0))
            slopes = slopes @ weight.T * (layer > 0)
        self.updates += 1
        rate *= (1 - 0.99**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        arrays, gradients = self.weights + self.biases, of_weights + of_biases
        for array, slope, mean, square in zip(
            arrays, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            array += rate * mean / (np.sqrt(square) + 1e-8)


def sample(logits: Array, chance: np.random.Generator) -> tuple[Array, Array, Array]:
    """Draw actions. Also give the slopes of their log-probabilities, and of the entropy."""
    logits = logits - logits.max(axis=1, keepdims=True)
    policy = np.exp(logits)
    policy /= policy.sum(axis=1, keepdims=True)
    running = policy.cumsum(axis=1)
    actions = (running > chance.random((len(policy), 1)) * running[:, -1:]).argmax(axis=1)
    surprise = policy * ((policy * logits).sum(axis=1, keepdims=True) - logits)
    return actions, PARTS.T[actions] - policy @ PARTS.T, surprise @ PARTS.T


def train(network: Network, updates: int, chance: np.random.Generator) -> Iterator[int]:
    """Improve the network, yielding the number of steps played after each update."""
    envs = CantStopVectorEnv(GAMES, RULES)
    observations, infos = envs.reset(seed=int(chance.integers(FRESH_SEED - GAMES)))
    over = np.zeros(GAMES, bool)
    for update in range(updates):
        rollout = []
        for _ in range(ROLLOUT):
            thought = network.think(observations, infos["action_mask"])
            actions, toward_action, toward_entropy = sample(thought.logits, chance)
            played = ~over  # a finished game spends this step on starting again
            observations, rewards, over, _, infos = envs.step(actions)
            rollout.append((thought, toward_action, toward_entropy, played, rewards, over))

        # Generalized advantage estimation, from the last step back.
        following = network.think(observations, infos["action_mask"]).values
        advantages, slopes = np.zeros(GAMES), []
        for thought, toward_action, toward_entropy, played, rewards, ended in reversed(rollout):
            future = np.where(ended, 0, following + TRACE_DECAY * advantages)
            target = np.where(rewards < 0, (1 - DISCOUNT) * rewards + DISCOUNT * future, future)
            advantages, following = played * (target - thought.values), thought.values
            of_policy = advantages[:, None] * toward_action + ENTROPY_BONUS * toward_entropy
            slopes.append(np.column_stack([of_policy, VALUE_WEIGHT * advantages]))
        by_layer = zip(*(step[0].layers for step in reversed(rollout)), strict=True)
        network.improve(
            [np.concatenate(layer) for layer in by_layer],
            np.concatenate(slopes, dtype=np.float32) / (GAMES * ROLLOUT),
            LEARNING_RATE * (1 - update / updates),
        )
        yield (update + 1) * GAMES * ROLLOUT


def turns_taken(policy: Callable[[Array, Array], Array], games: int, seed: int) -> Array:
    """The turns that a policy takes in each of some games, cut off at 1,000 steps."""
    envs = CantStopVectorEnv(games, RULES, max_episode_steps=1000)
    observations, infos = envs.reset(seed=seed)
    turns, playing = np.zeros(games), np.ones(games, bool)
    while playing.any():
        actions = np.full(games, ROLL)
        actions[playing] = policy(observations[playing], infos["action_mask"][playing])
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        turns -= rewards * playing
        playing &= ~(terminated | truncated)
    return turns


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn solitaire Can't Stop.")
    parser.add_argument("--updates", type=int, default=2000, help="how long to train")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--curve", type=Path, help="write the learning curve here, as CSV")
    arguments = parser.parse_args()
    if arguments.updates < 1 or arguments.seed < 0:
        parser.error("--updates must be 1 or more, and --seed 0 or more")

    chance = np.random.default_rng(arguments.seed)
    network = Network(chance)
    curve = ["steps,turns"]
    checks = {round(arguments.updates / 1.5**back) for back in range(14)}
    for update, steps in enumerate(train(network, arguments.updates, chance), 1):
        if update in checks and update >= 10:
            mean = turns_taken(network.best_actions, 500, FRESH_SEED).mean()
            curve.append(f"{steps},{mean:.3f}")
            print(f"{steps:12,} steps: {mean:6.2f} turns a game", flush=True)
    if arguments.curve:
        arguments.curve.write_text("\n".join(curve) + "\n", encoding="utf-8")

    turns = turns_taken(network.best_actions, 10_000, 2 * FRESH_SEED)
    margin = 1.96 * turns.std() / len(turns) ** 0.5
    baseline = simulate([bots.RuleOf28()], games=100_000, rules=RULES, seed=FRESH_SEED)
    print(f"Learned policy: {turns.mean():.2f} +/- {margin:.2f} turns in 10,000 fresh games")
    print(f"Rule of 28:     {baseline.mean_turns:.2f} turns")


if __name__ == "__main__":
    main()
