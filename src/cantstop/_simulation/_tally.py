"""What is kept of a number of games."""

from dataclasses import dataclass
from operator import add

from ._distributions import Census, Counts


@dataclass(frozen=True, slots=True)
class Tally:
    """Whole numbers only, so that a sum does not depend on the order of its parts."""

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

    def __add__(self, other: "Tally") -> "Tally":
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
            counts=other.counts and Census(dict(self.counts)).add_counts(other.counts).counts(),
        )
