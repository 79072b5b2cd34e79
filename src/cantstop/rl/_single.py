"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from .._core._rules import Rules
from .._core._state import State
from ..encoding import Encoding
from . import _chance
from ._table import (
    RENDER_MODES,
    SEEDS,
    Bytes,
    Episode,
    Flags,
    Table,
    checked_render_mode,
    checked_seed,
    observation_box,
    rendered,
)

if TYPE_CHECKING:
    from ..bots import Bot


class CantStopEnv(gymnasium.Env[Bytes, SupportsIndex]):
    """One learner, alone or against bots: what ``gymnasium.make`` builds for ``CantStop-v0``.

    :param rules: by default the standard ones, for the learner and its opponents.
    :param opponents: a :class:`~cantstop.bots.Bot` for each other player, in the order in which
        they play after the learner.
    :param seat: the learner's player number. By default it is drawn for each episode.
    :param render_mode: ``"ansi"`` returns the board as text; ``"human"`` prints it at every step.

    >>> from cantstop.rl import CantStopEnv
    >>> env = CantStopEnv()
    >>> observation, info = env.reset(seed=7)
    >>> env.action_masks().nonzero()[0].tolist()  # a turn begins with a roll
    [0]
    """

    __module__ = "cantstop.rl"

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | None = None,
        *,
        opponents: "Sequence[Bot]" = (),
        seat: SupportsIndex | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._table = Table.checked(rules, opponents, seat)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = observation_box(self.encoding)
        self.action_space = gymnasium.spaces.Discrete(self.encoding.action_count)
        self._episode: Episode | None = None
        self._terminated = False
        self._seeded_by: np.random.Generator | None = None

    @property
    def encoding(self) -> Encoding:
        """What the actions and observations mean."""
        return self._table.encoding

    @property
    def position(self) -> State:
        """The game as it stands."""
        return self._current().position

    @property
    def seat(self) -> int:
        """The learner's player number in this episode."""
        return self._current().seat

    def reset(
        self, *, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """Start an episode. A seed fixes this one and all that follow it. There are no options."""
        if seed is not None:
            seed = checked_seed(seed)
            super().reset(seed=seed)
            episode_seed = seed % SEEDS
        elif self._episode is not None and self._seeded_by is self.np_random:
            episode_seed = _chance.next_seed(self._episode.seed)
        else:  # the first episode, or the caller has replaced np_random
            episode_seed = int(self.np_random.integers(SEEDS, dtype=np.uint64))
        seen = self._enter(self._table.deal(episode_seed), illegal=False)
        self._terminated, self._seeded_by = False, self.np_random
        return seen

    def step(self, action: SupportsIndex) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        """Take an action. If it ends the learner's turn, the opponents then play theirs."""
        if self._terminated:
            raise ResetNeeded("the game is over: call reset()")
        number = self._table.encoding._checked(action)
        episode, reward, illegal = self._table.step(self._current(), number)
        observation, info = self._enter(episode, illegal)
        self._terminated = episode.position.is_over
        return observation, reward, self._terminated, False, info

    def action_masks(self) -> Flags:
        """A bool for each action: whether it is legal now."""
        return self.encoding._mask_of(self._current().legal).view(np.bool_)

    def render(self) -> Any:
        """The board as text, in the ``"ansi"`` mode."""
        return rendered(self.position, self.render_mode)

    def _current(self) -> Episode:
        if self._episode is None:
            raise ResetNeeded("there is no game yet: call reset()")
        return self._episode

    def _enter(self, episode: Episode, illegal: bool) -> tuple[Bytes, dict[str, Any]]:
        self._episode = episode
        observation, mask = self._table.look(episode)
        if self.render_mode == "human":
            self.render()
        return observation, {"action_mask": mask, "illegal_action": illegal}
