"""What an episode is, in plain Python: one learner, its opponents, the dice and the rewards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import render
from .._core._arguments import bounded, integer, sequence
from .._core._errors import CantStopError, VariantError, show
from .._core._phase import Phase
from .._core._rules import Rules
from .._core._state import State
from .._game._bot_protocol import bot_for_game, check_bot, checked_move, checked_stop
from ..encoding import ROLL, STOP, Encoding, _observation
from . import _chance

if TYPE_CHECKING:
    from ..bots import Bot

MAX_EPISODE_STEPS = 10_000
MAX_OPPONENTS = 5
MAX_OPPONENT_ACTIONS = 100_000  # between two steps; only a variant can make them go on so long
RENDER_MODES = ["ansi", "human"]
SEEDS = 2**64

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
class Table:
    """What all the episodes of a Gymnasium environment have in common."""

    encoding: Encoding
    opponents: "tuple[Bot, ...]"
    seat: int | None

    @classmethod
    def checked(
        cls, rules: Rules | None, opponents: "Sequence[Bot]", seat: SupportsIndex | None
    ) -> Self:
        bots = sequence(opponents, "opponents", MAX_OPPONENTS)
        if len(bots) > MAX_OPPONENTS:
            raise CantStopError(f"there can be at most {MAX_OPPONENTS} opponents")
        for bot in bots:
            check_bot(bot)
        encoding = Encoding(Rules(1 + len(bots)) if rules is None else rules)
        players = encoding.rules.players
        if len(bots) != players - 1:
            raise CantStopError(
                f"opponents must have one bot for each player but the learner: {players - 1} "
                f"under these rules, not {len(bots)}"
            )
        return cls(encoding, bots, None if seat is None else bounded(seat, "seat", 0, players - 1))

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
        position, seed, rolls, seat, opponents, legal = episode
        if position.is_over:  # before the learner's first turn
            return episode, payoff(position, seat) if opponents else 0.0, False
        if action not in legal:
            return episode, -1.0, True
        position, rolls = play(self.encoding, position, action, seed, rolls)
        episode = self._await_learner(position, seed, rolls, seat, opponents)
        return episode, payoff(episode.position, seat), False

    def look(self, episode: Episode) -> tuple[Bytes, Bytes]:
        """The learner's observation and mask."""
        observation = _observation.observation(episode.position, episode.seat)
        return np.frombuffer(observation, np.int8), self.encoding._mask_of(episode.legal)

    def _await_learner(
        self, position: State, seed: int, rolls: int, seat: int, opponents: "tuple[Bot, ...]"
    ) -> Episode:
        if position.player != seat:
            position, rolls = _play_opponents(position, seed, rolls, seat, opponents)
        # A finished game allows a roll, because a softmax over no actions would be undefined.
        legal = self.encoding.legal_actions(position) or [ROLL]
        return Episode(position, seed, rolls, seat, opponents, legal)


def play(
    encoding: Encoding, position: State, action: int, seed: int, rolls: int
) -> tuple[State, int]:
    """The position after a legal action, and the number of rolls so far."""
    if action == ROLL:
        return position.roll(_chance.dice(encoding.rules, seed, rolls)), rolls + 1
    return position.stop() if action == STOP else position.advance(encoding.move(action)), rolls


def payoff(position: State, player: int) -> float:
    """A player's reward for the action that led to a position."""
    if position.rules.players == 1:
        return -1.0 if position.is_over or position.phase is Phase.ROLL else 0.0
    if not position.winners:
        return 0.0
    return 1.0 if player in position.winners else -1.0


def _play_opponents(
    position: State, seed: int, rolls: int, seat: int, opponents: "tuple[Bot, ...]"
) -> tuple[State, int]:
    rules = position.rules
    for _ in range(MAX_OPPONENT_ACTIONS):
        if position.player == seat or position.is_over:
            return position, rolls
        bot = opponents[(position.player - seat - 1) % rules.players]
        if not position.can_roll:
            move = checked_move(bot, position, bot.choose_move(position), position.legal_moves())
            position = position.advance(move)
        elif position.can_stop and checked_stop(bot, bot.should_stop(position)):
            position = position.stop()
        else:
            position = position.roll(_chance.dice(rules, seed, rolls))
            rolls += 1
    raise VariantError(
        f"the opponents took {MAX_OPPONENT_ACTIONS:,} actions, and the learner's turn never came"
    )


def observation_box(encoding: Encoding) -> gymnasium.Space[Any]:
    return gymnasium.spaces.Box(0, encoding.high, dtype=np.int8)


def checked_seed(seed: SupportsIndex) -> int:
    number = integer(seed, "seed")
    if number < 0:
        raise CantStopError(f"seed must be 0 or more, not {show(number)}")
    return number


def checked_step_limit(limit: SupportsIndex | None) -> int | None:
    if limit is None or integer(limit, "max_episode_steps") == -1:  # as gymnasium.make reads it
        return None
    return bounded(limit, "max_episode_steps", 1, 2**31 - 1)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and not isinstance(mode, str):
        raise TypeError(f"render_mode must be a string or None, not {show(mode)}")
    if mode is not None and mode not in RENDER_MODES:
        raise CantStopError(f"render_mode must be 'ansi', 'human' or None, not {show(mode)}")
    return mode


def rendered(position: State, mode: str | None) -> str | None:
    """What ``render`` returns, after printing the board if a person is watching."""
    if mode == "ansi":
        return render.text(position)
    if mode == "human":
        print(render.text(position))
    else:
        gymnasium.logger.warn("render() shows nothing without a render_mode: 'ansi' or 'human'")
    return None
