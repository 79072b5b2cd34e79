"""The vector environment's engine for hooks and bots in Python, which `Batch` cannot run."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from .._core._core import State
from ._episodes import Bytes, Episode, Matchup, Outputs, SavedGame, payoff
from .native._native import next_seed


class Loop:
    """Has the methods of `Batch`. Nothing is kept until every game has been stepped."""

    def __init__(self, matchup: Matchup, count: int, step_limit: int | None) -> None:
        self._matchup = matchup
        self._step_limit = step_limit
        self._episodes: dict[int, Episode] = {}
        self._steps = np.zeros(count, np.int64)
        self._ended = np.zeros(count, np.bool_)

    def reset(self, seeds: Mapping[int, int | None], starts: dict[int, State]) -> None:
        self._episodes |= {
            index: self._matchup.deal(
                self._next_seed(index) if seed is None else seed, starts.get(index)
            )
            for index, seed in seeds.items()
        }
        self._steps[list(seeds)] = 0
        self._ended[list(seeds)] = False

    def look(self, indices: Iterable[int] | None = None) -> tuple[Bytes, Bytes]:
        picked = self._episodes if indices is None else indices
        return self._look_at(self._episodes[index] for index in picked)

    def seats(self) -> tuple[Bytes, Bytes]:
        players = range(self._matchup.encoding.rules.players)
        positions = map(self.position, self._episodes)
        payoffs = [[payoff(position, player) for player in players] for position in positions]
        seats = [episode.seat for episode in self._episodes.values()]
        return np.array(seats, np.int8), np.array(payoffs, np.int8)

    def step(self, actions: NDArray[np.int64]) -> Outputs | None:
        if actions.min() < 0 or actions.max() >= self._matchup.encoding.action_count:
            return None
        results = [
            (self._matchup.deal(self._next_seed(index)), 0.0, False)
            if self._ended[index]
            else self._matchup.step(self._episodes[index], action)
            for index, action in enumerate(actions.tolist())
        ]
        episodes, rewards, illegal = zip(*results, strict=True)
        observations, masks = self._look_at(episodes)
        terminated = np.array([each.course.position.is_over for each in episodes]) & ~self._ended
        steps = np.where(self._ended, 0, self._steps + 1)
        truncated = steps == (self._step_limit or -1)
        self._episodes = dict(enumerate(episodes))
        self._steps, self._ended = steps, terminated | truncated
        return observations, np.array(rewards), terminated, truncated, masks, np.array(illegal)

    def position(self, index: int) -> State:
        return self._episodes[index].course.position

    def saved(self) -> list[SavedGame]:
        return [
            (*episode.saved(), int(self._steps[index]), bool(self._ended[index]))
            for index, episode in self._episodes.items()
        ]

    def restore(self, games: Iterable[SavedGame]) -> None:
        for index, (*episode, steps, ended) in enumerate(games):
            self._episodes[index] = self._matchup.restored(tuple(episode))
            self._steps[index], self._ended[index] = steps, ended

    def _next_seed(self, index: int) -> int:
        return next_seed(self._episodes[index].course.seed)

    def _look_at(self, episodes: Iterable[Episode]) -> tuple[Bytes, Bytes]:
        observations, masks = zip(*map(self._matchup.look, episodes), strict=True)
        return np.array(observations), np.array(masks)
