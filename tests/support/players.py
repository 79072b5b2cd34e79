"""Bots and variants for the simulation tests. They live here so that workers can import them."""

import os
import random
from dataclasses import dataclass
from pathlib import Path

from cantstop import Phase, Variant


@dataclass
class ThroughPython:
    """Hides a shipped bot from the fast paths."""

    bot: object

    def for_game(self, seed):
        return ThroughPython(self.bot.for_game(seed)) if hasattr(self.bot, "for_game") else self

    def make_choice(self, state):
        return self.bot.make_choice(state) if hasattr(self.bot, "make_choice") else None

    def choose_move(self, state):
        return self.bot.choose_move(state)

    def should_stop(self, state):
        return self.bot.should_stop(state)


class Timid:
    def choose_move(self, state):
        return state.legal_moves()[0]

    def should_stop(self, state):
        return True


@dataclass
class Cheat(Timid):
    answer: object = (99,)

    def choose_move(self, state):
        return self.answer


class Moody:
    def __init__(self, seed=None):
        self.rng = random.Random(seed)

    def for_game(self, seed):
        return Moody(seed)

    def choose_move(self, state):
        return self.rng.choice(state.legal_moves())

    def should_stop(self, state):
        return self.rng.random() < 0.3


class Fatal(Moody):
    """Ends the worker that it plays in, in one game of ten; just once, if it has a file to take."""

    def __init__(self, life=None):
        self.life = life
        self.caller = os.getpid()

    def for_game(self, seed):
        if seed % 10 == 0 and os.getpid() != self.caller:
            try:
                if self.life is not None:
                    Path(self.life).unlink()
            except FileNotFoundError:
                pass
            else:
                os._exit(1)
        return Moody(seed)


@dataclass(frozen=True)
class Idle(Variant):
    """Overrides hooks, and changes nothing."""

    def moves(self, state, moves):
        return moves

    def after_stop(self, before, after):
        return after


@dataclass(frozen=True)
class EndlessTurn(Variant):
    def after_bust(self, before, dice, after):
        return before.replace(phase=Phase.DECIDE)

    def may_stop(self, state, allowed):
        return False
