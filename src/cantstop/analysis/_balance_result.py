"""What `balance` found, as figures, as a table and as charts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from html import escape
from itertools import accumulate
from typing import Any

from .._base._errors import show
from .._base._tables import html_page, html_table, text_table
from .._core._core import Rules
from .._expert.model import Model
from ._charts import Bar, bar_chart

_NAMES = {
    "draws": "Nobody wins",
    "unfinished": "Unfinished",
    "busts": "Turns that bust",
    "skill": "Expert beats casual",
    "comebacks": "Comebacks",
}
_CHARTS = (
    ("seat_wins", "Games won", "Seat"),
    ("turns", "Length of a game", "Turns, by all players together"),
    ("claims", "Games in which a column is claimed", "Column"),
)
_LEGEND = """The more often the Expert beats its casual level, the more a game rewards skill. A
comeback is a win by a player who was rated below half an even share as some turn began."""


@dataclass(frozen=True)
class Balance:
    """What :func:`balance` returns. It prints as a table, and a notebook shows charts too.

    :ivar rules: the rules that were played.
    :ivar goal: what the Experts played for.
    :ivar games: how many they played, and as many again were played for ``skill``.
    :ivar seed: the seed that gives these figures again.
    :ivar seat_wins: by seat, the share of games won. A shared win counts for each winner.
    :ivar draws: the share of games that ended with no winner.
    :ivar unfinished: the share that was cut off after 10,000 turns.
    :ivar mean_turns: the turns in a game, by all players together.
    :ivar turns: by length in turns, the share of games that took that long.
    :ivar claims: by column, the share of games in which it was held at the end.
    :ivar busts: the share of turns that ended in a bust.
    :ivar skill: the share of games that the Expert won against its ``"casual"`` level in every
        other seat. In solitaire, how often it did better on the same dice, with a tie as half.
    :ivar comebacks: the share of won games in which, as some turn began, every winner was rated
        below half an even share. ``None`` if the goal is not to win, or no game was won.
    :ivar intervals: the 95% interval of each figure from ``seat_wins`` on, by the attribute's
        name and in its shape, such as ``intervals["claims"][7]``.
    :ivar standard: the same for the standard game with as many players; ``None`` if these are the
        standard rules, or no shipped model plays them.
    :ivar model: the :class:`~cantstop.Model` that was given or trained; otherwise ``None``.
    """

    rules: Rules
    goal: str
    games: int
    seed: int
    seat_wins: tuple[float, ...]
    draws: float
    unfinished: float
    mean_turns: float
    turns: Mapping[int, float] = field(repr=False)
    claims: Mapping[int, float] = field(repr=False)
    busts: float
    skill: float
    comebacks: float | None
    intervals: Mapping[str, Any] = field(repr=False)
    standard: "Balance | None" = field(default=None, repr=False)
    model: Model | None = field(default=None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The attributes but the model, ready for JSON.

        The seed is text, since JavaScript would round a long number.
        """
        names = (each.name for each in fields(self) if each.name != "model")
        return {name: _plain(getattr(self, name)) for name in names} | {"seed": str(self.seed)}

    def to_html(self) -> str:
        """A whole page with the table and charts. It loads nothing, and has no script."""
        about = f"<code>{escape(repr(self.rules))}</code>, with the goal {escape(show(self.goal))}."
        return html_page("Balance", f"<p>{about}</p>\n{self._repr_html_()}\n<p>{_LEGEND}</p>")

    def __str__(self) -> str:
        return text_table(_rows(self), [_caption(self)])

    def _repr_html_(self) -> str:
        parts = [html_table(_rows(self), [_caption(self)])]
        for attribute, title, across in _CHARTS:
            series = {name: _bars(side, attribute) for name, side in _sides(self).items()}
            parts.append(f"<h2>{title}</h2>{bar_chart(title, across, series)}")
        return "\n".join(parts)


def _plain(value: object) -> object:
    if isinstance(value, Rules | Balance):
        return value.to_dict()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _sides(balance: Balance) -> dict[str, Balance]:
    return {"These rules": balance} | ({"Standard": balance.standard} if balance.standard else {})


def _rows(balance: Balance) -> list[list[str]]:
    sides = _sides(balance)
    cells = [dict(_figures(side)) for side in sides.values()]
    claims = [dict(_claims(side)) for side in sides.values()]
    names = dict.fromkeys(name for side in cells for name in side)
    columns = sorted({column for side in claims for column in side})
    return [
        ["", *sides],
        *([name, *(side.get(name, "") for side in cells)] for name in names),
        *([f"Column {c} claimed", *(side.get(c, "") for side in claims)] for c in columns),
    ]


def _figures(side: Balance) -> Iterator[tuple[str, str]]:
    for seat, share in enumerate(side.seat_wins):
        yield f"Seat {seat} wins", share_text(share, side.intervals["seat_wins"][seat])
    low, high = side.intervals["mean_turns"]
    yield "Mean turns", f"{side.mean_turns:.2f} ({low:.2f} to {high:.2f})"
    reached = list(zip(side.turns, accumulate(side.turns.values()), strict=True))
    ends = (next(length for length, share in reached if share >= cut) for cut in (0.05, 0.95))
    yield "Turns in 90% of games", " to ".join(map(str, ends))
    for attribute, name in _NAMES.items():
        share = getattr(side, attribute)
        if share or (share is not None and attribute not in ("draws", "unfinished")):
            yield name, share_text(share, side.intervals[attribute])


def _claims(side: Balance) -> Iterator[tuple[int, str]]:
    for column, share in side.claims.items():
        yield column, share_text(share, side.intervals["claims"][column])


def share_text(share: float, interval: tuple[float, float]) -> str:
    return f"{share:.1%} ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"


def _caption(balance: Balance) -> str:
    return f"Games between Experts: {balance.games:,}, seed {balance.seed}. Intervals are 95%."


def _bars(side: Balance, attribute: str) -> dict[int, Bar]:
    shares = getattr(side, attribute)
    pairs = enumerate(shares) if isinstance(shares, tuple) else shares.items()
    return {key: (share, *side.intervals[attribute][key]) for key, share in pairs}
