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
        return [*moves, ()] if state.dice[0] == state.dice[len(state.dice) // 2] else moves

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


@dataclass(frozen=True)
class Shop(Variant):
    """Choices and points. A turn may be skipped, dice dropped, and a bust must be answered."""

    def choices(self, state, choices):
        if state.phase is Phase.CHOOSE:
            return [*choices, "give up", 'pay "é"']
        return [*choices, *{Phase.ROLL: ["tip"], Phase.MOVE: ["drop"]}.get(state.phase, ())]

    def after_bust(self, before, dice, after):
        return before.replace(dice=dice, phase=Phase.CHOOSE)

    def after_choice(self, before, choice, after):
        if choice == "give up":
            return after.forfeit_turn()
        spent = {**after.data, "shop.spent": after.data.get("shop.spent", 0) + 1}
        phase = Phase.ROLL if choice == "tip" else Phase.DECIDE
        return after.replace(data=spent, dice=None, phase=phase)

    def scores(self, state, scores):
        return [score - state.data.get("shop.spent", 0) for score in scores]


def act_in_any_way(game, rng):
    """Also forfeits and resigns, now and then."""
    state, chance = game.state, rng.random()
    if chance < 0.02:
        return game.resign(rng.choice(sorted({*range(state.rules.players)} - {*state.resigned})))
    return game.forfeit_turn() if chance < 0.06 else act_randomly(game, rng)


def act_randomly(game, rng):
    state = game.state
    if state.choices() and (state.phase is Phase.CHOOSE or rng.random() < 0.2):
        return game.choose(rng.choice(state.choices()))
    if state.phase is Phase.MOVE:
        return game.advance(rng.choice(state.legal_moves()))
    if state.can_stop and rng.random() < 0.3:
        return game.stop()
    if rng.random() < 0.1:
        return game.roll([rng.randint(1, state.rules.sides) for _ in range(state.rules.dice)])
    return game.roll()


def played(actions, start=None, seed=1, act=act_randomly, **options):
    """A game after so many random actions, or at its end."""
    game, rng = Game(start, seed=seed, **options), random.Random(seed)
    while game.action_count < actions and not game.state.is_over:
        act(game, rng)
    return game


def names(events):
    return [type(event).__name__ for event in events]
