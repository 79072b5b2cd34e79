"""The rules in plain Python, written from their description and not from the kernel.

It is slow and checks nothing: the tests play it against the engine. Of ``rules`` it reads only
the constructor's arguments, and the ``pairings`` method of any ``variants``.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, permutations, product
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
    return rules.heights[rules.columns.index(column)]


def groups(rules):
    return (rules.dice,) if isinstance(rules.dice, int) else rules.dice


def in_order(rules, dice):
    rest = iter(dice)
    return tuple(die for count in groups(rules) for die in sorted(islice(rest, count)))


@cache
def throws(rules):
    faces = range(1, rules.sides + 1)
    return Counter(in_order(rules, dice) for dice in product(faces, repeat=sum(groups(rules))))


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
    if column in claims(at) or column not in at.rules.columns:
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
        ways = [(pair,) for pair in permutations(dice, 2)]
    else:
        ways = [((a, b), (c, d)) for a, b, c, d in permutations(dice, 4)]
    for variant in rules.variants:
        ways = variant.pairings(rules, in_order(rules, dice), tuple(ways))
    return {tuple(sorted(map(sum, pairing))) for pairing in ways}


def moves(at, dice):
    return tuple(sorted({m for sums in pairings(at.rules, dice) for m in moves_of_sums(at, sums)}))


def can_stop(at):
    shared = any(rival_on(at, column, height) for column, height in at.markers.items())
    return phase(at) == "decide" and not (at.rules.occupied == "no_stop" and shared)


def pass_turn(at):
    return at._replace(player=(at.player + 1) % at.rules.players, markers={})


def roll(at, dice):
    return at._replace(dice=in_order(at.rules, dice)) if moves(at, dice) else pass_turn(at)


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
    rolls = throws(at.rules)
    live = {column for column in at.rules.columns if playable(at, column)}
    busts = sum(
        ways
        for dice, ways in rolls.items()
        if all(live.isdisjoint(sums) for sums in pairings(at.rules, dice))
    )
    return Fraction(busts, rolls.total())


def perft(at, depth):
    if depth == 0 or phase(at) == "over":
        return int(depth == 0)
    if at.dice:
        return sum(perft(advance(at, move), depth - 1) for move in moves(at, at.dice))
    rolls = throws(at.rules)
    stopping = perft(stop(at), depth - 1) if can_stop(at) else 0
    if depth == 1:
        return stopping + len(rolls)
    return stopping + sum(perft(roll(at, dice), depth - 1) for dice in rolls)
