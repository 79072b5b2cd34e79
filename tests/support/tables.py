"""Bots, variants and ways to play that the tests of Game share."""

import random
import zlib
from dataclasses import dataclass

from cantstop import Game, Phase, Variant

QUIET = (3, 4, 3, 4)  # offers 6+8 and 7+7


class Cautious:
    def choose_move(self, state):
        return state.legal_moves()[0]

    def should_stop(self, state):
        return len(state.markers) == state.rules.markers


@dataclass(frozen=True)
class Earthquake(Variant):
    """Now and then moves any piece, reopens columns, and hands the dice over in mid-turn."""

    salt: int = 0

    def setup(self, state):
        return state.replace(banked=[{3: 1}] * state.rules.players, data={"quake.log": ()})

    def moves(self, state, moves):
        return [*moves, ()] if state.dice[0] == state.dice[2] else moves

    def after_advance(self, before, move, after):
        return self.shake(after)

    def after_stop(self, before, after):
        return self.shake(after)

    def after_bust(self, before, dice, after):
        return self.shake(before if sum(dice) % 4 == 0 else after)

    def shake(self, state):
        rng = random.Random(zlib.crc32(state.notation().encode()) + self.salt)
        if rng.random() < 0.7:
            return state
        rules = state.rules
        column, player = rng.choice(rules.columns), rng.randrange(rules.players)
        banked = [{c: h for c, h in tokens.items() if c != column} for tokens in state.banked]
        banked[player][column] = height = rng.randint(0, rules.height(column))
        markers = {column: height + 1} if height < rules.height(column) and height % 2 else {}
        data = {"quake.log": (column, ("é", None, True))}
        return state.replace(player=player, banked=banked, markers=markers, data=data)


def act_randomly(game, rng):
    state = game.state
    if state.phase is Phase.MOVE:
        return game.advance(rng.choice(state.legal_moves()))
    if state.can_stop and rng.random() < 0.3:
        return game.stop()
    if rng.random() < 0.1:
        return game.roll([rng.randint(1, state.rules.sides) for _ in range(4)])
    return game.roll()


def played(actions, start=None, seed=1, **options):
    """A game after so many random actions, or at its end."""
    game, rng = Game(start, seed=seed, **options), random.Random(seed)
    while game.action_count < actions and not game.state.is_over:
        act_randomly(game, rng)
    return game


def names(events):
    return [type(event).__name__ for event in events]
