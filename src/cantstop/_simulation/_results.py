"""What a simulation found."""

from dataclasses import asdict, replace
from functools import reduce
from html import escape
from operator import add
from typing import TYPE_CHECKING, Any, SupportsIndex, final

from .. import bots
from .._base._arguments import bounded
from .._base._errors import show
from .._base._intervals import wilson
from .._core.hooks._variant import overrides
from ._batches import play_here
from ._distributions import Census, Distributions
from ._match import Match
from ._stepwise import actions_of
from ._tally import Tally

if TYPE_CHECKING:
    from .._game import Game


@final
class Results:
    """What :func:`simulate` returns. It prints as a table.

    Two are equal if they hold the same counts. Without shared wins, ``sum(wins)``, ``draws``
    and ``unfinished`` add up to ``games``.
    """

    __module__ = "cantstop"
    __slots__ = ("_match", "_tally")

    def __init__(self, match: Match, tally: Tally) -> None:
        self._match = match
        self._tally = tally

    @property
    def games(self) -> int:
        """How many games were played."""
        return self._tally.games

    @property
    def wins(self) -> tuple[int, ...]:
        """The games won by each bot. A shared win counts for each winner."""
        return self._tally.wins

    @property
    def seat_wins(self) -> tuple[int, ...]:
        """The games won from each seat."""
        return self._tally.seat_wins

    @property
    def draws(self) -> int:
        """The games that ended without a winner."""
        return self._tally.draws

    @property
    def shared_wins(self) -> int:
        """The games that had more than one winner."""
        return self._whole_tally().shared_wins

    @property
    def mean_scores(self) -> tuple[float, ...]:
        """Each bot's mean of :attr:`State.scores` at the end. Unfinished games count too."""
        return tuple(total / self.games for total in self._whole_tally().scores)

    @property
    def unfinished(self) -> int:
        """The games that were cut off at ``max_turns``."""
        return self._tally.unfinished

    @property
    def mean_turns(self) -> float:
        """The turns in a game, by all players together. Unfinished games count too."""
        return self._tally.turns / self.games

    @property
    def mean_rolls(self) -> float:
        """The rolls in a game, by all players together. Unfinished games count too."""
        return self._tally.rolls / self.games

    @property
    def distributions(self) -> Distributions | None:
        """If they were asked for: ``turns``, the games by their length; ``claims``, the games in
        which each column was held at the end; and by seat, ``seat_turns`` and the ``busts`` that
        ended one. Otherwise ``None``."""
        census = Census(dict(self._tally.counts))
        return census.distributions(self._match.start.rules) if census else None

    @property
    def seed(self) -> int:
        """The seed that gives these results again, whether it was given or drawn."""
        return self._match.seed

    @property
    def names(self) -> tuple[str, ...]:
        """Each bot's name in the table: its ``repr``, or else its class's name."""
        return tuple(
            show(type(bot).__name__)[1:-1] if type(bot).__repr__ is object.__repr__ else show(bot)
            for bot in self._match.bots
        )

    def interval(self, bot: SupportsIndex) -> tuple[float, float]:
        """The 95% Wilson interval of a bot's win rate, ``wins[bot] / games``."""
        return wilson(self.wins[bounded(bot, "bot", 0, len(self.wins) - 1)], self.games)

    def seating(self, game: SupportsIndex) -> tuple[int, ...]:
        """The number of the bot in each seat of a game, counting games from 0."""
        return self._match.seating(bounded(game, "game", 0, self.games - 1))

    def replay(self, game: SupportsIndex) -> "Game":
        """Play one of the games again, counting from 0, and return it with its history.

        It is exact if each bot is a pure function of the position or offers ``for_game``.
        """
        from .._game import Game

        number = bounded(game, "game", 0, self.games - 1)
        table = Game(self._match.start, seed=self._match.dice_seed(number))
        for name, *arguments in actions_of(self._match, number):
            getattr(table, name)(*arguments)
        return table

    def to_dict(self) -> dict[str, Any]:
        """The attributes and each bot's interval, ready for JSON.

        The seed is text, since JavaScript would round a long number.
        """
        return {
            "games": self.games,
            "seed": str(self.seed),
            "names": list(self.names),
            "wins": list(self.wins),
            "intervals": [list(self.interval(bot)) for bot in range(len(self.wins))],
            "seat_wins": list(self.seat_wins),
            "shared_wins": self.shared_wins,
            "draws": self.draws,
            "unfinished": self.unfinished,
            "mean_scores": list(self.mean_scores),
            "mean_turns": self.mean_turns,
            "mean_rolls": self.mean_rolls,
            **({"distributions": found.to_dict()} if (found := self.distributions) else {}),
        }

    def _whole_tally(self) -> Tally:
        """The first release kept no scores or shared wins, so its pickles are played again."""
        if not self._tally.scores:
            again = reduce(add, play_here(self._match, self.games, 1))
            self._tally = replace(self._tally, shared_wins=again.shared_wins, scores=again.scores)
        return self._tally

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Results):
            return NotImplemented
        if self._tally.scores and other._tally.scores:
            return self._tally == other._tally
        return self._first_counts() == other._first_counts()

    def __hash__(self) -> int:
        return hash(self._first_counts())

    def _first_counts(self) -> Tally:
        return replace(self._tally, shared_wins=0, scores=())

    # Plain values under lasting names, so that a stored pickle names nothing private.
    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        names = "bots", "start", "seed", "max_turns", "rotates"
        return {name: getattr(self._match, name) for name in names}, asdict(self._tally)

    def __setstate__(self, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
        self._match, self._tally = Match(**state[0]), Tally(**state[1])

    def __repr__(self) -> str:
        return f"<Results of {self.games} games: wins={self.wins}, seed={self.seed}>"

    def __str__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])
            for name, *figures in rows
        ]
        return "\n".join([*lines, *self._summary()])

    def _repr_html_(self) -> str:
        head, *rows = self._rows()
        cells = [[f"<th>{text}</th>" for text in head]]
        cells += [[f"<td>{escape(text)}</td>" for text in row] for row in rows]
        table = "".join(f"<tr>{''.join(row)}</tr>" for row in cells)
        return f"<table>{table}</table><p>{'<br>'.join(map(escape, self._summary()))}</p>"

    def _rows(self) -> list[list[str]]:
        rows = [["Bot", "Wins", "Rate", "95% interval"]]
        for bot, (name, wins) in enumerate(zip(self.names, self.wins, strict=True)):
            low, high = self.interval(bot)
            rows.append([name, f"{wins:,}", f"{wins / self.games:.1%}", f"{low:.1%} to {high:.1%}"])
        if overrides(self._match.start.rules.variants, "scores"):
            scores = ["Mean score", *(f"{score:.2f}" for score in self.mean_scores)]
            rows = [[*row, score] for row, score in zip(rows, scores, strict=True)]
        return rows

    def _summary(self) -> list[str]:
        by_seat = ", ".join(f"{wins / self.games:.1%}" for wins in self.seat_wins)
        shared = f"{self._tally.shared_wins:,} shared, " if self._tally.shared_wins else ""
        untrained = {
            name
            for name, bot in zip(self.names, self._match.bots, strict=True)
            if isinstance(bot, bots.Expert) and not bot.knows(self._match.start.rules)
        }
        return [
            f"Games: {self.games:,} ({shared}{self.draws:,} drawn, {self.unfinished:,} unfinished)",
            f"Wins by seat: {by_seat}",
            f"Mean length: {self.mean_turns:.2f} turns, {self.mean_rolls:.1f} rolls",
            *(f"{name} was not trained for these rules" for name in sorted(untrained)),
        ]
