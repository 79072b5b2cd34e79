"""Variants that the fixtures name, so they never change; and what a stored game must keep."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from cantstop import Variant


class Level(StrEnum):
    EASY = "easy"
    HARD = "hard"


class Size(IntEnum):
    SMALL = 1
    LARGE = 2


class Span(NamedTuple):
    low: int
    high: int


@dataclass(frozen=True)
class Ledger(Variant):
    """Counts stops from a large number. At the hard level, no stopping with one marker."""

    level: Level = Level.EASY
    size: Size = Size.SMALL
    span: Span = Span(2, 12)  # noqa: RUF009
    salt: int = 0

    def may_stop(self, state, allowed):
        return allowed and (self.level is not Level.HARD or len(state.markers) > 1)

    def after_stop(self, before, after):
        count = after.data.get("_stops", self.salt) + self.size.value
        return after.replace(data={**after.data, "_stops": count, "low": self.span.low})


@dataclass(frozen=True)
class FirstToStop(Variant):
    """Player 0 wins once it has a token."""

    def outcome(self, state, winners):
        return (0,) if state.banked[0] else winners


LEDGER = Ledger(Level.HARD, Size.LARGE, Span(3, 11), 2**60 + 1)
OWN = [Ledger, FirstToStop]


def play_on(game, actions):
    """Take so many legal actions, in a fixed way, and give the position that they lead to."""
    for step in range(actions):
        state = game.state
        if state.is_over:
            break
        if options := state.legal_moves() or state.choices():
            act = game.advance if state.legal_moves() else game.choose
            act(options[step % len(options)])
        elif state.can_stop and step % 3:
            game.stop()
        else:
            game.roll()
    return game.state.notation()


def story(game):
    """Each event, with its player and the position after it."""
    return [f"{type(e).__name__} {e.player} {e.state.notation()}" for e in game.history]
