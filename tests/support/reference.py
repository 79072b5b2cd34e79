"""The rules in plain Python, written from their description and not from the kernel.

It is slow and checks nothing: the tests play it against the engine. Of ``rules`` it reads only
``players``, ``heights``, ``markers``, ``columns_to_win`` and ``occupied``.
"""

from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple


class Position(NamedTuple):
    rules: object
    player: int
    banked: tuple  # for each player, {column: height}
    markers: dict  # {column: height}
    dice: tuple | None = None


def opening(rules):
    return Position(rules, 0, tuple({} for _ in range(rules.players)), {})


def top(rules, column):
    return rules.heights[column - 2]


def sides(rules):
    return len(rules.heights) // 2 + 1


def claims(at):
    return {
        column: player
        for player, tokens in enumerate(at.banked)
        for column, height in tokens.items()
        if height == top(at.rules, column)
    }


def winners(at):
    owners = list(claims(at).values())
    return tuple(p for p in range(at.rules.players) if owners.count(p) >= at.rules.columns_to_win)


def phase(at):
    if winners(at) or len(claims(at)) == len(at.rules.heights):
        return "over"
    return "move" if at.dice else "decide" if at.markers else "roll"


def rival_on(at, column, height):
    return any(t.get(column) == height for p, t in enumerate(at.banked) if p != at.player)


def playable(at, column):
    if column in claims(at):
        return False
    if column in at.markers:
        return at.markers[column] < top(at.rules, column)
    return len(at.markers) < at.rules.markers


def step(at, column):
    height = at.markers.get(column, at.banked[at.player].get(column, 0)) + 1
    while at.rules.occupied == "jump" and rival_on(at, column, height):
        height += 1
    return at._replace(markers={**at.markers, column: height})


def moves_of_sums(at, sums):
    """As much of one pairing as can be played, taking either sum first."""
    return {
        tuple(sorted(sums)) if playable(step(at, first), second) else (first,)
        for first, second in (sums, sums[::-1])
        if playable(at, first)
    }


def moves(at, dice):
    pairings = {(a + b, c + d) for a, b, c, d in permutations(dice)}
    return tuple(sorted({move for sums in pairings for move in moves_of_sums(at, sums)}))


def can_stop(at):
    shared = any(rival_on(at, column, height) for column, height in at.markers.items())
    return phase(at) == "decide" and not (at.rules.occupied == "no_stop" and shared)


def pass_turn(at):
    return at._replace(player=(at.player + 1) % at.rules.players, markers={})


def roll(at, dice):
    return at._replace(dice=tuple(sorted(dice))) if moves(at, dice) else pass_turn(at)


def advance(at, move):
    for column in move:
        at = step(at, column)
    return at._replace(dice=None)


def stop(at):
    won = [column for column, height in at.markers.items() if height == top(at.rules, column)]
    banked = [{c: h for c, h in tokens.items() if c not in won} for tokens in at.banked]
    banked[at.player].update(at.markers)
    return pass_turn(at._replace(banked=tuple(banked)))


def bust_probability(at):
    throws = list(product(range(1, sides(at.rules) + 1), repeat=4))
    live = {column for column in range(2, len(at.rules.heights) + 2) if playable(at, column)}
    busts = sum(all(a + b not in live for a, b in permutations(dice, 2)) for dice in throws)
    return Fraction(busts, len(throws))
