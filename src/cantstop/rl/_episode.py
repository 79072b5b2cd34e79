"""What an episode is, in plain Python: one learner, its opponents, the dice and the rewards."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core._core import State, turn_has_ended
from .._play._bot_protocol import bot_for_game
from .._play._play import MAX_TURN_ACTIONS, Player
from ..encoding import ROLL, Encoding
from . import _chance
from ._batch import EVERY_SEAT, endless_wait

if TYPE_CHECKING:
    from ..bots import Bot

Bytes: TypeAlias = NDArray[np.int8]
Flags: TypeAlias = NDArray[np.bool_]
# A step of many games: observations, rewards, terminated, truncated, masks, illegal.
Outputs: TypeAlias = tuple[Bytes, NDArray[np.float64], Flags, Flags, Bytes, Flags]


class Episode(NamedTuple):
    """One game at one moment. It is immutable, so that a step that fails changes nothing."""

    position: State
    seed: int
    rolls: int
    seat: int
    opponents: "tuple[Bot, ...]"
    legal: list[int]


@dataclass(frozen=True)
class Matchup:
    """What all the episodes of a Gymnasium environment have in common."""

    encoding: Encoding
    opponents: "tuple[Bot, ...]"
    seat: int | None  # None to draw one for each episode; EVERY_SEAT in self-play

    def deal(self, seed: int) -> Episode:
        """A new episode, played up to the learner's first turn."""
        rules = self.encoding.rules
        seat = _chance.drawn_seat(rules, seed) if self.seat is None else self.seat
        opponents = tuple(
            bot_for_game(bot, _chance.opponent_seed(seed, number))
            for number, bot in enumerate(self.opponents)
        )
        return self._await_learner(State(rules), seed, 0, seat, opponents)

    def step(self, episode: Episode, action: int) -> tuple[Episode, float, bool]:
        """The episode after an action, the reward, and whether the action was illegal."""
        before, seed, rolls, seat, opponents, legal = episode
        if before.is_over:  # before the learner's first turn
            return episode, payoff(before, seat) if before.rules.players > 1 else 0.0, False
        if action not in legal:
            return episode, -1.0, True
        position, rolls = play(self.encoding, before, action, seed, rolls)
        episode = self._await_learner(position, seed, rolls, seat, opponents)
        return episode, reward(before, action, episode.position, seat), False

    def look(self, episode: Episode) -> tuple[Bytes, Bytes]:
        """The learner's observation and mask."""
        observation = self.encoding._observe(episode.position, episode.seat)
        return observation, self.encoding._mask_of(episode.legal)

    def _await_learner(
        self, position: State, seed: int, rolls: int, seat: int, opponents: "tuple[Bot, ...]"
    ) -> Episode:
        if self.seat == EVERY_SEAT:
            seat = position.player
        turns, first_roll, ended = 0, rolls, True
        while position.player != seat and not position.is_over:
            if not ended or max(turns, rolls - first_roll) >= MAX_TURN_ACTIONS:
                raise endless_wait()
            player = Player(opponents[(position.player - seat - 1) % position.rules.players])
            position, rolls, ended = player.play_seeded_turn(position, seed, rolls)
            turns += 1
        # A finished game allows a roll, because a softmax over no actions would be undefined.
        legal = self.encoding.legal_actions(position) or [ROLL]
        return Episode(position, seed, rolls, seat, opponents, legal)


class HoldsMatchup:
    """Opens the first release's pickles, in which the attribute has another name."""

    _matchup: Matchup

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            vars(self)["_matchup" if name == "_table" and type(value) is Matchup else name] = value


def play(
    encoding: Encoding, position: State, action: int, seed: int, rolls: int
) -> tuple[State, int]:
    """The position after a legal action, and the number of rolls so far."""
    if action == ROLL:
        return position.roll(_chance.dice(encoding.rules, seed, rolls)), rolls + 1
    return encoding._decided(position, action), rolls


def reward(before: State, action: int, after: State, player: int) -> float:
    """A player's reward for an action, which in solitaire is what led straight to `after`."""
    if after.rules.players > 1:
        return payoff(after, player)
    return -1.0 if turn_has_ended(before, after, action == ROLL) else 0.0


def payoff(position: State, player: int) -> float:
    """1 for a winner, -1 for a loser, and 0 while nobody has won."""
    if not position.winners:
        return 0.0
    return 1.0 if player in position.winners else -1.0
