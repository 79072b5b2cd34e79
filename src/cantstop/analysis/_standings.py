"""What a tournament found."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, compress
from typing import Any, SupportsIndex

from .._base._arguments import bounded
from .._base._intervals import Z
from .._base._tables import html_page, html_table, text_table
from .._core._core import Rules
from ._charts import interval_chart
from ._estimates import Pairs, ratings


@dataclass(frozen=True, repr=False)
class Tournament:
    """What :func:`tournament` returns. It prints as tables, and a notebook shows a chart too.

    Bots go by their index in the list that was given.

    :ivar names: each bot's name in the tables.
    :ivar games: how many each pair played.
    :ivar seed: the seed that gives these figures again.
    :ivar rules: the rules that were played.
    :ivar remove_luck: whether the luck was taken off the results.
    :ivar unfinished: how many of all the games were cut off after 10,000 turns.
    :ivar untrained: by bot, whether it is an Expert that was not trained for the rules.
    """

    __module__ = "cantstop"

    names: tuple[str, ...]
    games: int
    seed: int
    rules: Rules
    remove_luck: bool
    unfinished: int
    untrained: tuple[bool, ...]
    _pairs: Pairs = field(hash=False)

    def share(self, a: SupportsIndex, b: SupportsIndex) -> float:
        """Bot ``a``'s share of the games with bot ``b``. Any game that just one of them did not
        win is half for each."""
        return self._pair(a, b)[0]

    def error(self, a: SupportsIndex, b: SupportsIndex) -> float:
        """One standard error of that share."""
        return self._pair(a, b)[1]

    def interval(self, a: SupportsIndex, b: SupportsIndex) -> tuple[float, float]:
        """The 95% interval of that share."""
        share, error = self._pair(a, b)
        return max(share - Z * error, 0.0), min(share + Z * error, 1.0)

    @property
    def ratings(self) -> tuple[float, ...]:
        """Each bot's Elo rating. Their mean is 0."""
        return self._rated[0]

    @property
    def rating_errors(self) -> tuple[float, ...]:
        """One standard error of each rating."""
        return self._rated[1]

    def rows(self) -> list[list[str]]:
        """The table of ratings as text, with its head first and then the best bot."""
        return [["Bot", "Rating", "95% interval"]] + [
            [name, f"{rating:+z.0f}", f"{low:+z.0f} to {high:+z.0f}"]
            for name, (rating, low, high) in self._bars()
        ]

    def pair_rows(self) -> list[list[str]]:
        """The table of shares, in the same form."""
        names, rows = self._labels(), [["Pair", "Share", "95% interval"]]
        for a, b in combinations(self._ranking(), 2):
            low, high = self.interval(a, b)
            share = f"{self.share(a, b):.1%}"
            rows.append([f"{names[a]} v {names[b]}", share, f"{low:.1%} to {high:.1%}"])
        return rows

    def notes(self) -> list[str]:
        """The lines under the tables."""
        names, luck = self._labels(), ", with the luck removed" * self.remove_luck
        lines = [f"Games for each pair: {self.games:,}{luck}; seed {self.seed}"]
        if self.unfinished:
            lines.append(f"Unfinished, and counted as drawn: {self.unfinished:,}")
        for a, b in combinations(self._ranking(), 2):
            if abs(self.share(a, b) - 0.5) <= Z * self.error(a, b):
                lines.append(f"{names[a]} and {names[b]} cannot be told apart")
        untrained = compress(names, self.untrained)
        return [*lines, *(f"{name} was not trained for these rules" for name in untrained)]

    def to_dict(self) -> dict[str, Any]:
        """The attributes, ready for JSON, with ``shares[a][b]`` and ``errors[a][b]``. The seed is
        text, since JavaScript would round a long number."""
        bots = range(len(self.names))
        return {
            "names": list(self.names),
            "games": self.games,
            "seed": str(self.seed),
            "rules": self.rules.to_dict(),
            "remove_luck": self.remove_luck,
            "unfinished": self.unfinished,
            "untrained": list(self.untrained),
            "ratings": list(self.ratings),
            "rating_errors": list(self.rating_errors),
            "shares": [[self.share(a, b) for b in bots] for a in bots],
            "errors": [[self.error(a, b) for b in bots] for a in bots],
        }

    def to_svg(self) -> str:
        """A chart of the ratings, with their intervals."""
        return interval_chart("Elo rating", self._bars(), False)

    def to_html(self) -> str:
        """A whole page with the tables and the chart. It loads nothing, and has no script."""
        return html_page("Tournament", self._repr_html_())

    def __repr__(self) -> str:
        rounded = tuple(map(round, self.ratings))
        return f"<Tournament of {self.games} games a pair: ratings={rounded}, seed={self.seed}>"

    def __str__(self) -> str:
        return f"{text_table(self.rows())}\n\n{text_table(self.pair_rows(), self.notes())}"

    def _repr_html_(self) -> str:
        return html_table(self.rows()) + self.to_svg() + html_table(self.pair_rows(), self.notes())

    @cached_property
    def _rated(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        return ratings(len(self.names), self.games, self._pairs)

    def _pair(self, a: SupportsIndex, b: SupportsIndex) -> tuple[float, float]:
        one, other = (bounded(bot, "a bot's index", 0, len(self.names) - 1) for bot in (a, b))
        share, error = self._pairs.get((min(one, other), max(one, other)), (0.5, 0.0))
        return share if one < other else 1 - share, error

    def _ranking(self) -> list[int]:
        return sorted(range(len(self.names)), key=lambda bot: -self.ratings[bot])

    def _labels(self) -> list[str]:
        """The names, with the index wherever two are the same."""
        return [
            name + f" [{n}]" * (self.names.count(name) > 1) for n, name in enumerate(self.names)
        ]

    def _bars(self) -> list[tuple[str, tuple[float, float, float]]]:
        names, bars = self._labels(), []
        for bot in self._ranking():
            rating, margin = self.ratings[bot], Z * self.rating_errors[bot]
            bars.append((names[bot], (rating, rating - margin, rating + margin)))
        return bars
