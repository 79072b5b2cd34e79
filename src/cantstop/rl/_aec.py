"""The PettingZoo environment."""

import secrets
from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from .._base._arguments import bounded
from .._core._core import State
from ..encoding import Encoding
from ._episodes import Bytes, Course, reward
from ._rendering import METADATA, checked_render_mode, rendered
from ._settings import (
    MAX_EPISODE_STEPS,
    MOST_STEPS,
    SEEDS,
    RulesArgument,
    checked_rules,
    checked_seed,
    checked_step_limit,
    observation_space,
)
from ._starts import start_in
from ._storing import Stored
from .native._native import next_seed


def aec_env(
    rules: RulesArgument = None,
    *,
    max_episode_steps: SupportsIndex | None = MAX_EPISODE_STEPS,
    render_mode: str | None = None,
) -> AECEnv[str, dict[str, Bytes], SupportsIndex | None]:
    """A PettingZoo environment with an agent for each player: ``player_0``, ``player_1``, ...

    Besides PettingZoo's own members, it has an ``encoding`` and the game's ``position``.
    ``reset(options={"start": state})`` begins at a State, or at its notation.

    :param rules: a :class:`~cantstop.Rules` or a dict; by default the standard ones, for two.
    :param max_episode_steps: truncate a game after this many actions by all its agents.
    :param render_mode: ``"ansi"``, ``"human"`` or ``"rgb_array"``.

    >>> from cantstop.rl import aec_env
    >>> aec_env(Rules(players=3)).possible_agents
    ['player_0', 'player_1', 'player_2']
    """
    return OrderEnforcingWrapper(CantStopAECEnv(rules, max_episode_steps, render_mode))


aec_env.__module__ = "cantstop.rl"


def made_by_name(max_cycles: SupportsIndex | None = None, **settings: Any) -> Any:
    """What `pettingzoo.make` calls. In a cycle, there is an action for each agent."""
    if max_cycles is not None:
        if "max_episode_steps" in settings:
            raise TypeError("give max_cycles or max_episode_steps, not both")
        players = checked_rules(settings.get("rules")).players
        cycles = bounded(max_cycles, "max_cycles", 1, MOST_STEPS // players)
        settings["max_episode_steps"] = cycles * players
    return aec_env(**settings)


class CantStopAECEnv(Stored, AECEnv[str, dict[str, Bytes], SupportsIndex | None]):
    __module__ = "cantstop.rl"

    _PARTS = ("encoding", "_course", "_is_seeded")
    metadata = METADATA | {"name": "cant_stop_v0", "is_parallelizable": False}

    def __init__(
        self, rules: RulesArgument, max_episode_steps: SupportsIndex | None, render_mode: str | None
    ) -> None:
        self.encoding = encoding = Encoding(checked_rules(rules))
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = [f"player_{player}" for player in range(encoding.rules.players)]
        self.state_space = observation_space(encoding)
        self.action_spaces = {
            agent: spaces.Discrete(encoding.action_count) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=observation_space(encoding),
                action_mask=spaces.Box(0, 1, (encoding.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._step_limit = checked_step_limit(max_episode_steps)
        self._course: Course | None = None
        self._is_seeded = False

    @property
    def position(self) -> State:
        return self._current().position

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> None:
        if isinstance(options, Mapping):  # PettingZoo's api_test passes the option "options"
            options = {name: each for name, each in options.items() if name != "options"}
        start = start_in(options, self.encoding) or State(self.encoding.rules)
        if seed is not None:
            episode_seed = checked_seed(seed) % SEEDS
        elif self._is_seeded:
            episode_seed = next_seed(self._current().seed)
        else:  # afresh each time, since vector wrappers make their environments by copying one
            episode_seed = secrets.randbelow(SEEDS)
        self._enter(Course(start, episode_seed).drawn()[0])
        self._is_seeded |= seed is not None
        self._steps = 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self.position.player]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self.position.is_over)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def step(self, action: SupportsIndex | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = self.encoding._checked(action)  # type: ignore[arg-type]
        if number in self._legal:
            self._play(number)
        else:
            self._forfeit(agent)
        self._cumulative_rewards[agent] = 0.0
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Bytes]:
        if agent not in self.possible_agents:
            raise KeyError(f"there is no agent {agent!r}: the agents are {self.possible_agents}")
        player = self.possible_agents.index(agent)
        mask = self.encoding._mask_of(self._legal if player == self.position.player else [])
        return {"observation": self.encoding.observe(self.position, player), "action_mask": mask}

    def state(self) -> Bytes:
        return self.encoding.observe(self.position, 0)

    def render(self) -> Any:
        return rendered(self.position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    def _to_form(self) -> dict[str, Any]:
        course = self._course and tuple(self._course)
        return {"encoding": self.encoding, "course": course, "is_seeded": self._is_seeded}

    def _from_form(self, form: dict[str, Any]) -> None:
        self.encoding, self._is_seeded = form["encoding"], form["is_seeded"]
        self._course = form["course"] and Course(*form["course"])

    def _current(self) -> Course:
        if self._course is None:
            raise AttributeError("there is no game yet: call reset()")
        return self._course

    def _enter(self, course: Course) -> None:
        self._legal = self.encoding.legal_actions(course.position)  # this may refuse
        self._course = course

    def _cost_of_losing(self) -> int:
        """Alone, a turn costs 1, so a loss that cost as little would be the best way to play."""
        return 1 if self.max_num_agents > 1 else self._step_limit or MAX_EPISODE_STEPS

    def _play(self, action: int) -> None:
        course, turns = self._current().after(self.encoding, action)
        self._enter(course)
        self._steps += 1
        position, cost = course.position, self._cost_of_losing()
        self.agent_selection = self.agents[position.player]
        self.rewards = {
            agent: reward(position, seat, turns, cost) for seat, agent in enumerate(self.agents)
        }
        self.terminations = dict.fromkeys(self.agents, position.is_over)
        self.truncations = dict.fromkeys(self.agents, self._steps == self._step_limit)

    def _forfeit(self, agent: str) -> None:
        EnvLogger.warn_on_illegal_move()
        self.rewards = dict.fromkeys(self.agents, 0.0) | {agent: -float(self._cost_of_losing())}
        self.terminations = dict.fromkeys(self.agents, True)
        self.infos[agent] = {"illegal_action": True}
        self._legal = []
