"""What is kept of a number of games."""

from array import array
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from operator import add
from typing import Any, NamedTuple, TypeAlias

from .._core._core import Rules

# By an attribute of Distributions, and by a key or an index of it; sorted, and without zeros.
Counts: TypeAlias = tuple[tuple[tuple[str, int], int], ...]
Records: TypeAlias = "tuple[array[int], array[int], array[int]]"  # the fields of PerGame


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


class PerGame(NamedTuple):
    """Read-only buffers with an entry for each game, in order."""

    winners: memoryview
    turns: memoryview
    rolls: memoryview


@dataclass(frozen=True, slots=True)
class Tally:
    """Whole numbers only, so that a sum does not depend on how the games were dealt out."""

    wins: tuple[int, ...]
    seat_wins: tuple[int, ...]
    games: int = 0
    draws: int = 0
    unfinished: int = 0
    turns: int = 0
    rolls: int = 0
    shared_wins: int = 0
    scores: tuple[int, ...] = ()
    counts: Counts = ()  # if distributions are gathered

    @classmethod
    def empty(cls, players: int) -> "Tally":
        zeros = (0,) * players
        return cls(wins=zeros, seat_wins=zeros, scores=zeros)

    def __add__(self, other: "Tally") -> "Tally":
        if not self.games:
            return other
        counts = dict(self.counts)
        for key, count in other.counts:
            counts[key] = counts.get(key, 0) + count
        return Tally(
            wins=tuple(map(add, self.wins, other.wins)),
            seat_wins=tuple(map(add, self.seat_wins, other.seat_wins)),
            games=self.games + other.games,
            draws=self.draws + other.draws,
            unfinished=self.unfinished + other.unfinished,
            turns=self.turns + other.turns,
            rolls=self.rolls + other.rolls,
            shared_wins=self.shared_wins + other.shared_wins,
            scores=tuple(map(add, self.scores, other.scores)),
            counts=tuple(sorted(counts.items())),
        )

    def distributions(self, rules: Rules) -> Distributions:
        counts = Counter(dict(self.counts))
        return Distributions(
            turns={length: games for (what, length), games in self.counts if what == "turns"},
            claims={column: counts["claims", column] for column in rules.columns},
            seat_turns=tuple(counts["seat_turns", seat] for seat in range(rules.players)),
            busts=tuple(counts["busts", seat] for seat in range(rules.players)),
        )


class Batch(NamedTuple):
    tally: Tally
    records: "Records | None"
    trails: dict[int, int]  # by `game // match.games_in_a_trail`
