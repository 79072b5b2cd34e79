"""How many positions lie ahead of one, by the board alone."""

from collections import Counter
from math import prod

from .._core._state import State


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
