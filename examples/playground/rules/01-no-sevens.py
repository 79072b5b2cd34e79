"""No sevens: nobody may climb the middle column."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Closed(Variant):
    column: int = 7

    def may_climb(self, state, column, allowed):
        return allowed and column != self.column


rules = Rules(players=2, variants=[Closed()])
