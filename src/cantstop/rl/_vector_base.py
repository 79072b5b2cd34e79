"""What the native vector environments have in common."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._base._arguments import bounded, sequence
from .._base._errors import CantStopError, IllegalActionError, show
from .._core._core import State
from ..encoding import Encoding
from ._episodes import Bytes, Flags, Matchup
from ._python_games import Loop
from ._rendering import METADATA, checked_render_mode, rendered
from ._settings import (
    SEEDS,
    MaskArgument,
    checked_keys,
    checked_seed,
    checked_step_limit,
    observation_space,
    packed,
)
from ._starts import checked_options, checked_start
from ._storing import Stored
from .native._native import Batch, fits_batch, next_seed

MAX_ENVS = 2**20


class VectorBase(Stored, VectorEnv[Any, ArrayLike, NDArray[Any]]):
    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    autoreset_mode = AutoresetMode.NEXT_STEP
    _PARTS = ("_matchup", "_step_limit", "_games")

    def __init__(
        self,
        num_envs: SupportsIndex,
        matchup: Matchup,
        max_episode_steps: SupportsIndex | None,
        render_mode: str | None,
        autoreset_mode: AutoresetMode | str,
        mask_in_observation: MaskArgument,
    ) -> None:
        self.num_envs = count = bounded(num_envs, "num_envs", 1, MAX_ENVS)
        self._step_limit = checked_step_limit(max_episode_steps)
        self.render_mode = checked_render_mode(render_mode)
        self.autoreset_mode = _checked_autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._keys = checked_keys(mask_in_observation)
        self._matchup, encoding = matchup, matchup.encoding
        self._games = self._new_games(fits_batch(encoding, matchup.opponents))
        self.single_observation_space = observation_space(encoding, self._keys)
        self.single_action_space = gymnasium.spaces.Discrete(encoding.action_count)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._every_game = np.ones(count, np.bool_)
        self._awaits_reset = ~self._every_game  # kept only where autoreset is disabled
        self._seeded_by: np.random.Generator | None = None

    @property
    def encoding(self) -> Encoding:
        """What the actions and observations mean."""
        return self._matchup.encoding

    @property
    def positions(self) -> tuple[State, ...]:
        """Every game as it stands."""
        return tuple(map(self._started().position, range(self.num_envs)))

    def reset(
        self,
        *,
        seed: SupportsIndex | Sequence[SupportsIndex | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Start new episodes. Game ``i`` gets ``seed + i``, or ``seed[i]`` from a sequence.

        ``options={"reset_mask": bools}`` resets only the games that the array picks.
        ``options={"start": state}`` is as for :class:`CantStopEnv`, and also takes a sequence
        with a State for each game. Episodes that start by themselves begin at the opening.
        """
        given = checked_options(options, "start", "reset_mask")
        picked = self._picked(given)
        indices = np.flatnonzero(picked).tolist()
        starts = self._starts(given.get("start"), indices)
        seeds = self._seeds(seed)
        self._reset_games({index: seeds[index] for index in indices}, starts)
        self._seeded_by = self.np_random
        if self.autoreset_mode is AutoresetMode.DISABLED:
            self._awaits_reset &= ~picked
        observations, masks = self._games.look()
        infos = _reported(self._infos(masks, ~self._every_game), picked)
        return self._shown(observations, masks), infos

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Take an integer action in each game. The arrays that come back are new, to be kept."""
        array, mode = self._checked(actions), self.autoreset_mode
        if mode is AutoresetMode.DISABLED and self._awaits_reset.any():
            raise ResetNeeded(
                f"game {self._awaits_reset.argmax()} has ended, and autoreset is disabled: call "
                "reset(options={'reset_mask': terminated | truncated})"
            )
        outputs = self._started().step(np.ascontiguousarray(array, np.int64))
        if outputs is None:
            count = self.encoding.action_count
            index = ((array < 0) | (array >= count)).argmax()
            raise IllegalActionError(
                f"there is no action {array[index]} (game {index}): actions are 0 to {count - 1}",
                "malformed",
            )
        observations, rewards, terminated, truncated, masks, illegal = outputs
        infos = _reported(self._infos(masks, illegal), self._every_game)
        if mode is AutoresetMode.DISABLED:
            self._awaits_reset = terminated | truncated
        elif mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            infos = self._start_again(ended, observations, masks, illegal)
        return self._shown(observations, masks), rewards, terminated, truncated, infos

    def action_masks(self) -> Flags:
        """A row of bools for each game: which actions are legal now."""
        return self._started().look()[1].view(np.bool_)

    def render(self) -> tuple[Any, ...]:
        """Each board, as text in the ``"ansi"`` mode and as pixels in ``"rgb_array"``."""
        return tuple(rendered(position, self.render_mode) for position in self.positions)

    def _infos(self, masks: Bytes, illegal: Flags) -> dict[str, NDArray[Any]]:
        return {"action_mask": masks, "illegal_action": illegal}

    def _shown(self, observations: Bytes, masks: Bytes) -> Any:
        if self.render_mode == "human":
            self.render()
        return packed(observations, masks, self._keys)

    def _start_again(
        self, ended: Flags, observations: Bytes, masks: Bytes, illegal: Flags
    ) -> dict[str, Any]:
        """Reset the games that have ended, in these arrays too, and give the infos."""
        rows = np.flatnonzero(ended)
        final_obs = np.full(self.num_envs, None)
        for row, observation, mask in zip(rows, observations[rows], masks[rows], strict=True):
            final_obs[row] = packed(observation, mask, self._keys)
        final_info = {}
        for name, values in self._infos(masks, illegal).items():
            final_info[name] = np.zeros(values.shape, values.dtype)
            final_info[name][rows] = values[rows]
        self._games.reset(dict.fromkeys(rows.tolist()), {})
        observations[rows], masks[rows] = self._games.look(rows.tolist())
        final = {"final_obs": final_obs, "final_info": _reported(final_info, ended)}
        infos = _reported(self._infos(masks, illegal & ~ended), self._every_game)
        return infos | _reported(final, ended)

    def _new_games(self, compiled: bool) -> Batch | Loop:
        matchup, count, limit = self._matchup, self.num_envs, self._step_limit
        if compiled:
            return Batch(matchup.encoding, matchup.opponents, matchup.seat, count, limit)
        return Loop(matchup, count, limit)

    def _reset_games(self, seeds: dict[int, int | None], starts: dict[int, State]) -> None:
        """A start may need Python, as when a player has resigned. Then all the games move there."""
        games, is_compiled = self._games, isinstance(self._games, Batch)
        if starts or not is_compiled:
            fits = fits_batch(self.encoding, self._matchup.opponents, set(starts.values()))
            if fits != is_compiled and len(seeds) == self.num_envs:
                last = [game[1] for game in games.saved()]
                seeds = {i: next_seed(last[i]) if s is None else s for i, s in seeds.items()}
                games = self._new_games(fits)
            elif is_compiled and not fits:
                raise CantStopError(
                    "a start in which a player has resigned or must roll again, or with unusual "
                    "data, is played in Python: reset every game with it, without reset_mask"
                )
        games.reset(seeds, starts)
        self._games = games

    def _starts(self, start: Any, indices: list[int]) -> dict[int, State]:
        if start is None:
            return {}
        if isinstance(start, str) or not np.iterable(start):
            return dict.fromkeys(indices, checked_start(start, self.encoding))
        given = sequence(start, "start", self.num_envs)
        if len(given) != self.num_envs:
            raise CantStopError(f"give one start, or one for each of the {self.num_envs} games")
        return {index: checked_start(given[index], self.encoding) for index in indices}

    def _to_form(self) -> dict[str, Any]:
        return vars(self._matchup) | {
            "step_limit": self._step_limit,
            "compiled": isinstance(self._games, Batch),
            "games": self._games.saved(),
        }

    def _from_form(self, form: dict[str, Any]) -> None:
        self._matchup = Matchup(form["encoding"], form["opponents"], form["seat"])
        self._step_limit = form["step_limit"]
        self._games = self._new_games(form["compiled"])
        self._games.restore(form["games"])

    def _started(self) -> Batch | Loop:
        if self._seeded_by is None:
            raise ResetNeeded("there are no games yet: call reset()")
        return self._games

    def _seeds(
        self, seed: SupportsIndex | Sequence[SupportsIndex | None] | None
    ) -> list[int | None]:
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
        return seeds

    def _picked(self, options: Mapping[str, Any]) -> Flags:
        if "reset_mask" not in options:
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
            actions = np.array([self.encoding._checked(item) for item in items], np.int64)
        array = np.asarray(actions)
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {array.dtype}")
        if array.shape != (self.num_envs,):
            raise IllegalActionError(
                f"actions must have shape ({self.num_envs},), one for each game", "malformed"
            )
        return array


def _checked_autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    if not isinstance(mode, AutoresetMode | str):
        raise TypeError(f"autoreset_mode must be an AutoresetMode or its value, not {show(mode)}")
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(repr(each.value) for each in AutoresetMode)
        raise CantStopError(f"autoreset_mode must be one of {names}, not {show(mode)}") from None


def _reported(infos: dict[str, Any], reporting: Flags) -> dict[str, Any]:
    """Gymnasium puts beside each info the flags of the games that have it."""
    flagged = {}
    for name, values in infos.items():
        flagged[name], flagged["_" + name] = values, reporting.copy()
    return flagged
