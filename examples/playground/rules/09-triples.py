"""Triples: two sums of three dice, on columns 3 to 18."""

from dataclasses import dataclass
from itertools import combinations

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Triples(Variant):
    def pairings(self, rules, dice, pairings):
        for three in combinations(range(6), 3):
            rest = [n for n in range(6) if n not in three]
            yield [dice[n] for n in three], [dice[n] for n in rest]


slope = [2, 3, 4, 5, 6, 7, 8, 9]
rules = Rules(
    dice=6,
    sides=6,
    columns=range(3, 19),
    heights=slope + slope[::-1],
    variants=[Triples()],
)
