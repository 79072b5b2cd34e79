"""What a simulation found."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from itertools import compress
from typing import Any, SupportsIndex, final

from .._base._arguments import bounded
from .._base._errors import FormatError, show
from .._base._intervals import wilson
from .._base._tables import html_table, text_table
from .._core._core import Rules
from .._core.hooks._variant import overrides
from .._formats.upgrade import upgrade_results
from .._game import Game
from ._match import Match
from ._replay import Replayer
from ._simulation import play
from ._tally import Distributions, PerGame, Records, Tally

VERSION = 2  # of the pickled form


def name_of(bot: object) -> str:
    return show(type(bot).__name__)[1:-1] if type(bot).__repr__ is object.__repr__ else show(bot)


def is_untrained(bot: object, rules: Rules) -> bool:
    """Whether a bot is an Expert that does not know the rules."""
    from ..bots import Expert  # which loads the networks' code

    return isinstance(bot, Expert) and not bot.knows(rules)


@final
class Results:
    """What :func:`simulate` returns. It prints as a table.

    Two are equal if they hold the same counts. Without shared wins, ``sum(wins)``, ``draws``
    and ``unfinished`` add up to ``games``.
    """

    __module__ = "cantstop"
    __slots__ = ("_match", "_records", "_replayer", "_tally", "_trails")

    def __init__(
        self, match: Match, tally: Tally, records: "Records | None", trails: Sequence[int]
    ) -> None:
        self._match, self._tally, self._records, self._trails = match, tally, records, trails
        self._replayer: Replayer | None = None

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
        """The games without a result: cut off at ``max_turns``, or resigned in solitaire."""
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
        return self._tally.distributions(self._match.start.rules) if self._tally.counts else None

    @property
    def per_game(self) -> PerGame | None:
        """If it was asked for, three read-only buffers with an entry for each game: ``winners``,
        in which bit *n* is set if bot *n* won; ``turns``; and ``rolls``. Otherwise ``None``."""
        if self._records is None:
            return None
        return PerGame(*(memoryview(each).toreadonly() for each in self._records))

    @property
    def seed(self) -> int:
        """The seed that gives these results again, whether it was given or drawn."""
        return self._match.seed

    @property
    def names(self) -> tuple[str, ...]:
        """Each bot's name in the table: its ``repr``, or else its class's name."""
        return tuple(map(name_of, self._match.bots))

    def interval(self, bot: SupportsIndex) -> tuple[float, float]:
        """The 95% Wilson interval of a bot's win rate, ``wins[bot] / games``."""
        return wilson(self.wins[bounded(bot, "bot", 0, len(self.wins) - 1)], self.games)

    def seating(self, game: SupportsIndex) -> tuple[int, ...]:
        """The number of the bot in each seat of a game, counting games from 0."""
        return self._match.seating(bounded(game, "game", 0, self.games - 1))

    def replay(self, game: SupportsIndex) -> Game:
        """Play one of the games again, counting from 0, and return it with its history.

        :raises CantStopError: if a bot does not play as it did, for want of ``for_game``.
        """
        if self._replayer is None:
            self._replayer = Replayer(self._match, self.games, self._trails)
        return self._replayer.game(bounded(game, "game", 0, self.games - 1))

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON, with each bot's interval and whether it is an Expert
        that is ``untrained`` for these rules.

        The seed is text, since JavaScript would round a long number.
        """
        found = {
            "games": self.games,
            "seed": str(self.seed),
            "names": list(self.names),
            "untrained": self._untrained(),
            "wins": list(self.wins),
            "intervals": [list(self.interval(bot)) for bot in range(len(self.wins))],
            "seat_wins": list(self.seat_wins),
            "shared_wins": self.shared_wins,
            "draws": self.draws,
            "unfinished": self.unfinished,
            "mean_scores": list(self.mean_scores),
            "mean_turns": self.mean_turns,
            "mean_rolls": self.mean_rolls,
        }
        if distributions := self.distributions:
            found["distributions"] = distributions.to_dict()
        if per_game := self.per_game:
            found["per_game"] = {name: each.tolist() for name, each in per_game._asdict().items()}
        return found

    def _untrained(self) -> list[bool]:
        return [is_untrained(bot, self._match.start.rules) for bot in self._match.bots]

    def _whole_tally(self) -> Tally:
        """Where a pickle holds no scores and shared wins, the games are played again."""
        if not self._tally.scores:
            again = play(self._match, range(self.games)).tally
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
    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "match": {each.name: getattr(self._match, each.name) for each in fields(Match)},
            "tally": asdict(self._tally),
            "records": self._records,
            "trails": self._trails,
        }

    def __setstate__(self, stored: object) -> None:
        state = upgrade_results(stored)
        if state["version"] != VERSION:
            raise FormatError(
                f"these Results are of version {show(state['version'])}; upgrade cantstop"
            )
        match, tally = Match(**state["match"]), Tally(**state["tally"])
        Results.__init__(self, match, tally, state["records"], state["trails"])

    def __repr__(self) -> str:
        return f"<Results of {self.games} games: wins={self.wins}, seed={self.seed}>"

    def __str__(self) -> str:
        return text_table(self._rows(), self._summary())

    def _repr_html_(self) -> str:
        return html_table(self._rows(), self._summary())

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
        untrained = set(compress(self.names, self._untrained()))
        return [
            f"Games: {self.games:,} ({shared}{self.draws:,} drawn, {self.unfinished:,} unfinished)",
            f"Wins by seat: {by_seat}",
            f"Mean length: {self.mean_turns:.2f} turns, {self.mean_rolls:.1f} rolls",
            *(f"{name} was not trained for these rules" for name in sorted(untrained)),
        ]
