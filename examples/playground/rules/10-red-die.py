"""Red die: after a red 1, you must roll again."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class RedOne(Variant):
    def after_advance(self, before, move, after):
        red = before.dice[-1]
        return after.reroll() if red == 1 else after


# Three dice are alike, and the last is apart.
rules = Rules(dice=(3, 1), variants=[RedOne()])
