"""The vector environment's engine for hooks and Python bots, which `Batch` cannot run."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from .._core._state import State
from . import _chance
from ._table import Bytes, Episode, Outputs, Table


class Loop:
    """Has the methods of `Batch`. Nothing is kept until every game has been stepped."""

    def __init__(self, table: Table, count: int, step_limit: int | None) -> None:
        self._table = table
        self._step_limit = step_limit
        self._episodes: dict[int, Episode] = {}
        self._steps = np.zeros(count, np.int64)
        self._ended = np.zeros(count, np.bool_)

    def reset(self, seeds: Mapping[int, int | None]) -> None:
        self._episodes |= {
            index: self._following(index) if seed is None else self._table.deal(seed)
            for index, seed in seeds.items()
        }
        self._steps[list(seeds)] = 0
        self._ended[list(seeds)] = False

    def look(self) -> tuple[Bytes, Bytes]:
        return self._look_at(self._episodes.values())

    def step(self, actions: NDArray[np.int64]) -> Outputs | None:
        if actions.min() < 0 or actions.max() >= self._table.encoding.action_count:
            return None
        results = [
            (self._following(index), 0.0, False)
            if self._ended[index]
            else self._table.step(self._episodes[index], action)
            for index, action in enumerate(actions.tolist())
        ]
        episodes, rewards, illegal = zip(*results, strict=True)
        observations, masks = self._look_at(episodes)
        terminated = np.array([episode.position.is_over for episode in episodes]) & ~self._ended
        steps = np.where(self._ended, 0, self._steps + 1)
        truncated = steps == (self._step_limit or -1)
        self._episodes = dict(enumerate(episodes))
        self._steps, self._ended = steps, terminated | truncated
        return observations, np.array(rewards), terminated, truncated, masks, np.array(illegal)

    def position(self, index: int) -> State:
        return self._episodes[index].position

    def _following(self, index: int) -> Episode:
        return self._table.deal(_chance.next_seed(self._episodes[index].seed))

    def _look_at(self, episodes: Iterable[Episode]) -> tuple[Bytes, Bytes]:
        observations, masks = zip(*map(self._table.look, episodes), strict=True)
        return np.array(observations), np.array(masks)
