"""The Gymnasium environment."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from .._core._core import State
from ..encoding import Encoding
from ._episodes import Episode, Flags, Matchup
from ._rendering import METADATA, checked_render_mode, rendered
from ._settings import (
    SEEDS,
    MaskArgument,
    Opponents,
    RulesArgument,
    checked_keys,
    checked_matchup,
    checked_seed,
    observation_space,
    packed,
)
from ._starts import start_in
from ._storing import Stored
from .native._native import next_seed


class CantStopEnv(Stored, gymnasium.Env[Any, SupportsIndex]):
    """One learner, alone or against bots: what ``gymnasium.make`` builds for ``CantStop-v0``.

    :param rules: a :class:`~cantstop.Rules` or a dict; by default the standard ones, for the
        learner and its opponents.
    :param opponents: a :class:`~cantstop.bots.Bot`, or a shipped bot's name, for each other
        player, in the order in which they play after the learner.
    :param seat: the learner's player number. By default it is drawn for each episode.
    :param render_mode: ``"ansi"``, ``"human"`` or ``"rgb_array"``.
    :param mask_in_observation: make each observation a dict with the keys ``"observation"`` and
        ``"action_mask"``, or with two keys of your choice.

    >>> from cantstop.rl import CantStopEnv
    >>> env = CantStopEnv()
    >>> observation, info = env.reset(seed=7)
    >>> env.action_masks().nonzero()[0].tolist()  # a turn begins with a roll
    [0]
    """

    __module__ = "cantstop.rl"

    metadata = dict(METADATA)  # noqa: RUF012
    _PARTS = ("_matchup", "_episode")

    def __init__(
        self,
        rules: RulesArgument = None,
        *,
        opponents: Opponents = (),
        seat: SupportsIndex | None = None,
        render_mode: str | None = None,
        mask_in_observation: MaskArgument = False,
    ) -> None:
        self._matchup = checked_matchup(rules, opponents, seat)
        self._keys = checked_keys(mask_in_observation)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = observation_space(self.encoding, self._keys)
        self.action_space = gymnasium.spaces.Discrete(self.encoding.action_count)
        self._episode: Episode | None = None
        self._terminated = False
        self._seeded_by: np.random.Generator | None = None

    @property
    def encoding(self) -> Encoding:
        """What the actions and observations mean."""
        return self._matchup.encoding

    @property
    def position(self) -> State:
        """The game as it stands."""
        return self._current().course.position

    @property
    def seat(self) -> int:
        """The learner's player number in this episode."""
        return self._current().seat

    def reset(
        self, *, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Start an episode. A seed fixes this one and all that follow it.

        ``options={"start": state}`` begins this episode at a State, or at its notation. Unless
        ``seat`` was given, the learner is then the player to act.
        """
        start = start_in(options, self.encoding)
        if seed is not None:
            seed = checked_seed(seed)
            super().reset(seed=seed)
            episode_seed = seed % SEEDS
        elif self._episode is not None and self._seeded_by is self.np_random:
            episode_seed = next_seed(self._episode.course.seed)
        else:  # the first episode, or the caller has replaced np_random
            episode_seed = int(self.np_random.integers(SEEDS, dtype=np.uint64))
        seen = self._enter(self._matchup.deal(episode_seed, start), illegal=False)
        self._terminated, self._seeded_by = False, self.np_random
        return seen

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Take an action. The opponents and chance then play until the learner must act again."""
        if self._terminated:
            raise ResetNeeded("the game is over: call reset()")
        number = self._matchup.encoding._checked(action)
        episode, reward, illegal = self._matchup.step(self._current(), number)
        observation, info = self._enter(episode, illegal)
        self._terminated = episode.course.position.is_over
        return observation, reward, self._terminated, False, info

    def action_masks(self) -> Flags:
        """A bool for each action: whether it is legal now."""
        return self.encoding._mask_of(self._current().legal).view(np.bool_)

    def render(self) -> Any:
        """The board, as text in the ``"ansi"`` mode and as pixels in ``"rgb_array"``."""
        return rendered(self.position, self.render_mode)

    def _to_form(self) -> dict[str, Any]:
        return vars(self._matchup) | {"episode": self._episode and self._episode.saved()}

    def _from_form(self, form: dict[str, Any]) -> None:
        self._matchup = Matchup(form["encoding"], form["opponents"], form["seat"])
        self._episode = form["episode"] and self._matchup.restored(form["episode"])

    def _current(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("there is no game yet: call reset()")
        return self._episode

    def _enter(self, episode: Episode, illegal: bool) -> tuple[Any, dict[str, Any]]:
        self._episode = episode
        observation, mask = self._matchup.look(episode)
        if self.render_mode == "human":
            self.render()
        return packed(observation, mask, self._keys), {
            "action_mask": mask,
            "illegal_action": illegal,
        }
