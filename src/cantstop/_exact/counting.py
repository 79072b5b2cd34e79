"""How many positions lie ahead of one, by the board alone."""

from collections import Counter
from itertools import accumulate
from math import prod

from .._core._core import State


def count_ahead(state: State, markers: int, claims: int) -> int:
    """The ways to place a mover, up to so many markers, and tokens no lower than the State's, with
    no player holding more than so many claims. Variants' data can make more, and their rules fewer.
    """
    rules, banked = state.rules, state.banked
    held = Counter(state.claims.values())
    total = 0
    for mover in range(rules.players):
        # By the markers placed, and by each player's claims.
        ways = Counter({(0, tuple(held[player] for player in range(rules.players))): 1})
        for column in set(rules.columns) - set(state.claims):
            left = [rules.height(column) - tokens.get(column, 0) for tokens in banked]
            tokens = prod(left)
            before, ways = ways, Counter()
            for (placed, counts), number in before.items():
                ways[placed, counts] += number * tokens
                if placed < markers:
                    ways[placed + 1, counts] += number * tokens * (left[mover] + 1) // 2
                for player, count in enumerate(counts):
                    if count < claims:
                        ways[placed, (*counts[:player], count + 1, *counts[player + 1 :])] += number
        total += ways.total()
    return total


def count_by_spaces(held: list[int], others: list[int], free: int, most: int) -> list[int]:
    """For each number of spaces up to `most`: the ways for markers to climb no more than that.

    The lists give the spaces left on the columns with a marker, and on those that could take one.
    """
    ways = Counter({(0, 0): 1})  # by the markers newly placed, and the spaces
    for places, left in [(0, left) for left in held] + [(1, left) for left in others]:
        for (placed, spaces), number in list(ways.items()):
            if placed + places <= free:
                for climbed in range(spaces + 1, min(spaces + left, most) + 1):
                    ways[placed + places, climbed] += number
    exactly = [
        sum(ways[placed, spaces] for placed in range(free + 1)) for spaces in range(most + 1)
    ]
    return list(accumulate(exactly))
