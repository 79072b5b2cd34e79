"""What games were like, beyond who won."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .._core._core import Rules, State

Turns = list[tuple[int, bool, State]]  # of a game: whose, whether it ended in a bust, and where
Counts = tuple[tuple[tuple[str, int], int], ...]  # the items of a Census, sorted


class Census(Counter[tuple[str, int]]):
    """Counts by an attribute of Distributions, and by a key or an index of it."""

    def add_game(self, start: State, turns: Turns) -> None:
        self["turns", len(turns)] += 1
        for player, busted, _ in turns:
            self["seat_turns", player] += 1
            self["busts", player] += busted
        for column in (turns[-1][2] if turns else start).claims:
            self["claims", column] += 1

    def add_counts(self, counts: Counts) -> Self:
        self.update(dict(counts))
        return self

    def counts(self) -> Counts:
        return tuple(sorted(self.items()))

    def distributions(self, rules: Rules) -> "Distributions":
        return Distributions(
            turns={length: games for (what, length), games in self.counts() if what == "turns"},
            claims={column: self["claims", column] for column in rules.columns},
            seat_turns=tuple(self["seat_turns", seat] for seat in range(rules.players)),
            busts=tuple(self["busts", seat] for seat in range(rules.players)),
        )


@dataclass(frozen=True)
class Distributions:
    """Counts over the games of a simulation. Unfinished games count too.

    :ivar turns: by length in turns, how many games took that long.
    :ivar claims: by column, in how many games it was held at the end.
    :ivar seat_turns: by seat, the turns played.
    :ivar busts: by seat, the turns that ended in a bust.
    """

    turns: Mapping[int, int]
    claims: Mapping[int, int]
    seat_turns: tuple[int, ...]
    busts: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON."""
        return {
            "turns": {str(length): games for length, games in self.turns.items()},
            "claims": {str(column): games for column, games in self.claims.items()},
            "seat_turns": list(self.seat_turns),
            "busts": list(self.busts),
        }
