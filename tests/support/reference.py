"""The rules in plain Python, written from their description and not from the kernel.

It is slow and checks nothing: the tests play it against the engine. Of ``rules`` it reads only
``players``, ``heights``, ``markers``, ``columns_to_win``, ``occupied``, ``dice``, and the
``pairings`` method of any ``variants``.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product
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
    if column in claims(at) or not 2 <= column <= 2 * sides(at.rules):
        return False
    if column in at.markers:
        return at.markers[column] < top(at.rules, column)
    return len(at.markers) < at.rules.markers


def step(at, column):
    height = at.markers.get(column, at.banked[at.player].get(column, 0)) + 1
    while at.rules.occupied == "jump" and rival_on(at, column, height):
        height += 1
    return at._replace(markers={**at.markers, column: height})


def can_play(at, part):
    for column in part:
        if not playable(at, column):
            return False
        at = step(at, column)
    return True


def moves_of_sums(at, sums):
    """The playable parts of one pairing that no larger playable part of it contains."""
    parts = {p for size in (1, 2, 3) for p in combinations(sorted(sums), size) if can_play(at, p)}
    return {p for p in parts if not any(Counter(p) < Counter(larger) for larger in parts)}


def pairings(rules, dice):
    """The sums of each way to read a roll: two pairs, or one if there are too few dice."""
    if len(dice) < 4:
        groups = [(pair,) for pair in permutations(dice, 2)]
    else:
        groups = [((a, b), (c, d)) for a, b, c, d in permutations(dice, 4)]
    for variant in rules.variants:
        groups = variant.pairings(rules, tuple(sorted(dice)), tuple(groups))
    return {tuple(sorted(map(sum, pairing))) for pairing in groups}


def moves(at, dice):
    return tuple(sorted({m for sums in pairings(at.rules, dice) for m in moves_of_sums(at, sums)}))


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
    faces = range(1, sides(at.rules) + 1)
    throws = Counter(tuple(sorted(dice)) for dice in product(faces, repeat=at.rules.dice))
    live = {column for column in range(2, 2 * sides(at.rules) + 1) if playable(at, column)}
    busts = sum(
        ways
        for dice, ways in throws.items()
        if all(live.isdisjoint(sums) for sums in pairings(at.rules, dice))
    )
    return Fraction(busts, throws.total())


def perft(at, depth):
    if depth == 0 or phase(at) == "over":
        return int(depth == 0)
    if at.dice:
        return sum(perft(advance(at, move), depth - 1) for move in moves(at, at.dice))
    rolls = list(combinations_with_replacement(range(1, sides(at.rules) + 1), at.rules.dice))
    stopping = perft(stop(at), depth - 1) if can_stop(at) else 0
    if depth == 1:
        return stopping + len(rolls)
    return stopping + sum(perft(roll(at, dice), depth - 1) for dice in rolls)
