"""No sevens: nobody may climb the middle column."""

from dataclasses import dataclass

from cantstop import Rules, Variant


@dataclass(frozen=True)
class Closed(Variant):
    column: int = 7

    def moves(self, state, moves):
        return [move for move in moves if self.column not in move]


rules = Rules(players=2, variants=[Closed()])
