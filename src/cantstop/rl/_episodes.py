"""What an episode is, in plain Python: one learner, its opponents, chance and the rewards."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core._core import State, seeded_answer, turn_has_ended
from .._core._phase import Phase
from .._play._bot_protocol import bot_for_game
from .._play._play import MAX_TURN_ACTIONS, Player
from ..encoding import ROLL, Encoding
from .native._native import (
    COST_OF_LOSING,
    EVERY_SEAT,
    drawn_seat,
    endless_wait,
    opponent_seed,
    seeded_dice,
)

if TYPE_CHECKING:
    from ..bots import Bot

Bytes: TypeAlias = NDArray[np.int8]
Flags: TypeAlias = NDArray[np.bool_]
# A step of many games: observations, rewards, terminated, truncated, masks, illegal.
Outputs: TypeAlias = tuple[Bytes, NDArray[np.float64], Flags, Flags, Bytes, Flags]
# A game of a vector environment: `Episode.saved`, its steps, and whether it has been said to end.
SavedGame: TypeAlias = tuple[Any, ...]


class Course(NamedTuple):
    """A position, and how much of a seed's chance has been spent on the way to it."""

    position: State
    seed: int
    rolls: int = 0
    draws: int = 0

    def after(self, encoding: Encoding, action: int) -> tuple["Course", int]:
        """After a legal action and the draws that it leads to; and how many turns have ended."""
        before, seed, rolls, draws = self
        if action == ROLL:
            position, rolls = before.roll(seeded_dice(encoding.rules, seed, rolls)), rolls + 1
        else:
            position = encoding._decided(before, action)
        course, turns = Course(position, seed, rolls, draws).drawn()
        return course, turns + turn_has_ended(before, position, action == ROLL)

    def drawn(self) -> tuple["Course", int]:
        """The same, for the draws alone."""
        course, turns = self, 0
        while course.position.phase is Phase.CHANCE:
            before, seed, rolls, draws = course
            position = before.choose(seeded_answer(before, seed, draws))
            course = Course(position, seed, rolls, draws + 1)
            turns += turn_has_ended(before, position, False)
        return course, turns


class Episode(NamedTuple):
    """One game at one moment. It is immutable, so that a step that fails changes nothing."""

    course: Course
    seat: int
    opponents: "tuple[Bot, ...]"
    legal: list[int]

    def saved(self) -> tuple[Any, ...]:
        return *self.course, self.seat, self.opponents


@dataclass(frozen=True)
class Matchup:
    """What all the episodes of a Gymnasium environment have in common."""

    encoding: Encoding
    opponents: "tuple[Bot, ...]"
    seat: int | None  # None to draw one for each episode; EVERY_SEAT in self-play

    def deal(self, seed: int, start: State | None = None) -> Episode:
        """A new episode, played up to the learner's first action."""
        rules = self.encoding.rules
        course, _ = Course(State(rules) if start is None else start, seed).drawn()
        if (seat := self.seat) is None:
            seat = drawn_seat(seed, rules.players) if start is None else course.position.player
        opponents = tuple(
            bot_for_game(bot, opponent_seed(seed, number))
            for number, bot in enumerate(self.opponents)
        )
        return self._await_learner(course, seat, opponents)

    def step(self, episode: Episode, action: int) -> tuple[Episode, float, bool]:
        """The episode after an action, the reward, and whether the action was illegal."""
        course, seat, opponents, legal = episode
        if course.position.is_over:  # before the learner's first action
            return episode, reward(course.position, seat, 0), False
        if action not in legal:
            return episode, -1.0, True
        course, turns = course.after(self.encoding, action)
        episode = self._await_learner(course, seat, opponents)
        return episode, reward(episode.course.position, seat, turns), False

    def look(self, episode: Episode) -> tuple[Bytes, Bytes]:
        """The learner's observation and mask."""
        observation = self.encoding.observe(episode.course.position, episode.seat)
        return observation, self.encoding._mask_of(episode.legal)

    def restored(self, saved: tuple[Any, ...]) -> Episode:
        *course, seat, opponents = saved
        return self._await_learner(Course(*course), seat, opponents)

    def _await_learner(self, course: Course, seat: int, opponents: "tuple[Bot, ...]") -> Episode:
        if self.seat == EVERY_SEAT:
            seat = course.position.player
        elif course.position.player != seat:
            course = _after_opponents(course, seat, opponents)
        # A finished game allows a roll, because a softmax over no actions would be undefined.
        return Episode(
            course, seat, opponents, self.encoding.legal_actions(course.position) or [ROLL]
        )


def _after_opponents(course: Course, seat: int, opponents: "tuple[Bot, ...]") -> Course:
    turns, first_roll, has_ended = 0, course.rolls, True
    while (position := course.position).player != seat and not position.is_over:
        if not has_ended or max(turns, course.rolls - first_roll) >= MAX_TURN_ACTIONS:
            raise endless_wait()
        player = Player(opponents[(position.player - seat - 1) % position.rules.players])
        position, rolls, draws, has_ended = player.play_seeded(*course)
        course, _ = Course(position, course.seed, rolls, draws).drawn()
        turns += 1
    return course


def reward(position: State, player: int, turns: int, cost_of_losing: int = COST_OF_LOSING) -> float:
    """A player's reward for a step that has led to a position, and ended so many turns."""
    if position.rules.players > 1:
        return payoff(position, player)
    return float(-turns - cost_of_losing * (position.is_over and not position.winners))


def payoff(position: State, player: int) -> float:
    """1 for a winner, -1 for a loser, and 0 while nobody has won."""
    if not position.winners:
        return 0.0
    return 1.0 if player in position.winners else -1.0
