"""A match: all that decides the games of a simulation, whichever worker plays them."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import pairwise, permutations

from .._core._core import State
from .._play._bot_protocol import Bot

MAX_TURNS = 10_000  # by default


@dataclass(frozen=True, slots=True)
class Match:
    bots: tuple[Bot, ...]
    start: State
    seed: int
    seatings: bytes  # the bot in each seat, for one game after another and then from the top
    max_turns: int = MAX_TURNS
    distributions: bool = False
    per_game: bool = False
    # The answers of bots written in Python leave a trail, which is summed over so many games.
    games_in_a_trail: int = 0

    def seating(self, game: int) -> tuple[int, ...]:
        first = game * len(self.bots) % len(self.seatings)
        return tuple(self.seatings[first : first + len(self.bots)])


def one_order(players: int) -> bytes:
    return bytes(range(players))


@cache
def every_order(players: int) -> bytes:
    """Each way to sit round the table, from each of its seats in turn.

    The next way is always the one whose neighbours have met least, so that a run that ends part
    of the way through is nearly even too.
    """
    rings = [(0, *others, 0) for others in permutations(range(1, players))]
    met: Counter[tuple[int, int]] = Counter()
    seatings = bytearray()
    while rings:
        ring = min(rings, key=lambda ring: sum(met[pair] ** 2 for pair in pairwise(ring)))
        rings.remove(ring)
        met.update(pairwise(ring))
        for first in range(players):
            seatings.extend(ring[first:-1] + ring[:first])
    return bytes(seatings)
