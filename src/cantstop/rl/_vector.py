"""The native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._core._arguments import bounded, sequence
from .._core._errors import CantStopError, IllegalActionError, show
from .._core._rules import Rules
from .._core._state import State
from ..encoding import Encoding
from ._batch import Batch, fits_kernel
from ._loop import Loop
from ._table import (
    RENDER_MODES,
    SEEDS,
    Bytes,
    Flags,
    Table,
    checked_render_mode,
    checked_seed,
    checked_step_limit,
    observation_box,
    rendered,
)

if TYPE_CHECKING:
    from ..bots import Bot

MAX_ENVS = 2**20


class CantStopVectorEnv(VectorEnv[Bytes, ArrayLike, NDArray[Any]]):
    """Many games of :class:`CantStopEnv` in one: what ``gymnasium.make_vec`` builds.

    It gives the same results as ``SyncVectorEnv`` over that environment, whose other arguments
    it takes. A game that has ended starts again at the next step, which ignores its action.

    :param num_envs: how many games to play at once.
    :param max_episode_steps: truncate episodes at this length. ``make_vec`` passes 10,000.

    >>> from cantstop.rl import CantStopVectorEnv
    >>> envs = CantStopVectorEnv(1000)
    >>> observations, infos = envs.reset(seed=7)
    >>> observations.shape, infos["action_mask"].shape
    ((1000, 31), (1000, 79))
    """

    __module__ = "cantstop.rl"

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": RENDER_MODES,
        "render_fps": 2,
    }

    def __init__(
        self,
        num_envs: SupportsIndex = 1,
        rules: Rules | None = None,
        *,
        opponents: "Sequence[Bot]" = (),
        seat: SupportsIndex | None = None,
        max_episode_steps: SupportsIndex | None = None,
        render_mode: str | None = None,
    ) -> None:
        count = bounded(num_envs, "num_envs", 1, MAX_ENVS)
        table = Table.checked(rules, opponents, seat)
        step_limit = checked_step_limit(max_episode_steps)
        self.render_mode = checked_render_mode(render_mode)
        self._encoding = encoding = table.encoding
        self._games: Batch | Loop
        if fits_kernel(encoding.rules, table.opponents):
            self._games = Batch(encoding.rules, table.opponents, table.seat, count, step_limit)
        else:
            self._games = Loop(table, count, step_limit)
        self.num_envs = count
        self.single_observation_space = observation_box(encoding)
        self.single_action_space = gymnasium.spaces.Discrete(encoding.action_count)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._every_game = np.ones(count, np.bool_)
        self._seeded_by: np.random.Generator | None = None

    @property
    def encoding(self) -> Encoding:
        """What the actions and observations mean."""
        return self._encoding

    @property
    def positions(self) -> tuple[State, ...]:
        """Every game as it stands."""
        return tuple(map(self._started().position, range(self.num_envs)))

    def reset(
        self,
        *,
        seed: SupportsIndex | Sequence[SupportsIndex | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Bytes, dict[str, Any]]:
        """Start new episodes. Game ``i`` gets ``seed + i``, or ``seed[i]`` from a sequence.

        ``options={"reset_mask": bools}`` resets only the games that the array picks.
        """
        picked = self._picked(options)
        if seed is None:
            seeds: list[int | None] = [None] * self.num_envs
        elif np.iterable(seed):
            given = sequence(seed, "seed", self.num_envs)
            if len(given) != self.num_envs:
                raise CantStopError(f"give one seed, or one for each of the {self.num_envs} games")
            seeds = [None if each is None else checked_seed(each) % SEEDS for each in given]
        else:
            first = checked_seed(seed)
            super().reset(seed=first)
            seeds = [(first + index) % SEEDS for index in range(self.num_envs)]
        if self._seeded_by is not self.np_random:  # the first time, or it has been replaced
            drawn = self.np_random.integers(SEEDS, size=self.num_envs, dtype=np.uint64).tolist()
            seeds = [drawn[index] if each is None else each for index, each in enumerate(seeds)]
        self._games.reset({index: seeds[index] for index in np.flatnonzero(picked).tolist()})
        self._seeded_by = self.np_random
        observations, masks = self._games.look()
        return observations, self._report(masks, np.zeros(self.num_envs, np.bool_), picked)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Bytes, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Take an integer action in each game. The arrays that come back are new, to be kept."""
        array = self._checked(actions)
        outputs = self._started().step(np.ascontiguousarray(array, np.int64))
        if outputs is None:
            count = self._encoding.action_count
            index = ((array < 0) | (array >= count)).argmax()
            raise IllegalActionError(
                f"there is no action {array[index]} (game {index}): actions are 0 to {count - 1}",
                "malformed",
            )
        observations, rewards, terminated, truncated, masks, illegal = outputs
        infos = self._report(masks, illegal, self._every_game)
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Flags:
        """A row of bools for each game: which actions are legal now."""
        return self._started().look()[1].view(np.bool_)

    def render(self) -> tuple[Any, ...]:
        """Each board as text, in the ``"ansi"`` mode."""
        return tuple(rendered(position, self.render_mode) for position in self.positions)

    def _started(self) -> Batch | Loop:
        if self._seeded_by is None:
            raise ResetNeeded("there are no games yet: call reset()")
        return self._games

    def _picked(self, options: dict[str, Any] | None) -> Flags:
        if options is None or "reset_mask" not in options:
            return self._every_game
        picked = options["reset_mask"]
        if not isinstance(picked, np.ndarray) or picked.dtype != np.bool_:
            raise TypeError(f"reset_mask must be a NumPy array of bools, not {show(picked)}")
        if picked.shape != (self.num_envs,):
            raise CantStopError(
                f"reset_mask must have shape ({self.num_envs},), not {picked.shape}"
            )
        if not picked.all():
            self._started()
        return picked

    def _checked(self, actions: ArrayLike) -> NDArray[Any]:
        if not hasattr(actions, "__array__"):  # NumPy would take a bool among ints for an int
            items = sequence(actions, "actions", self.num_envs)
            actions = np.array([self._encoding._checked(item) for item in items], np.int64)
        array = np.asarray(actions)
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {array.dtype}")
        if array.shape != (self.num_envs,):
            raise IllegalActionError(
                f"actions must have shape ({self.num_envs},), one for each game", "malformed"
            )
        return array

    def _report(self, masks: Bytes, illegal: Flags, reporting: Flags) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        return {
            "action_mask": masks,
            "_action_mask": reporting.copy(),
            "illegal_action": illegal,
            "_illegal_action": reporting.copy(),
        }
