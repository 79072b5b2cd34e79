"""A Balance as a table, as charts and as a page."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate
from typing import TYPE_CHECKING

from .._base._errors import show
from .._base._tables import html_table
from ._charts import Bar, bar_chart

if TYPE_CHECKING:
    from ._balance import Balance

_STYLE = """
body { font: 16px/1.5 sans-serif; color: #222; background: #fff; max-width: 720px;
  margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100% }
th, td { padding: .2em .6em; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left }
svg { max-width: 100%; height: auto }
code { overflow-wrap: anywhere }
"""
_NAMES = {
    "draws": "Nobody wins",
    "unfinished": "Unfinished",
    "busts": "Turns that bust",
    "skill": "Expert beats casual",
    "comebacks": "Comebacks",
}


def _sides(balance: "Balance") -> dict[str, "Balance"]:
    return {"These rules": balance} | ({"Standard": balance.standard} if balance.standard else {})


def rows(balance: "Balance") -> list[list[str]]:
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


def _figures(side: "Balance") -> Iterator[tuple[str, str]]:
    for seat, share in enumerate(side.seat_wins):
        yield f"Seat {seat} wins", _share(share, side.intervals["seat_wins"][seat])
    low, high = side.intervals["mean_turns"]
    yield "Mean turns", f"{side.mean_turns:.2f} ({low:.2f} to {high:.2f})"
    reached = list(zip(side.turns, accumulate(side.turns.values()), strict=True))
    ends = (next(length for length, share in reached if share >= cut) for cut in (0.05, 0.95))
    yield "Turns in 90% of games", " to ".join(map(str, ends))
    for attribute, name in _NAMES.items():
        share = getattr(side, attribute)
        if share or (share is not None and attribute not in ("draws", "unfinished")):
            yield name, _share(share, side.intervals[attribute])


def _claims(side: "Balance") -> Iterator[tuple[int, str]]:
    for column, share in side.claims.items():
        yield column, _share(share, side.intervals["claims"][column])


def _share(share: float, interval: tuple[float, float]) -> str:
    return f"{share:.1%} ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"


def caption(balance: "Balance") -> str:
    return f"Games between Experts: {balance.games:,}, seed {balance.seed}. Intervals are 95%."


def body(balance: "Balance") -> str:
    charts = (
        ("seat_wins", "Games won", "Seat"),
        ("turns", "Length of a game", "Turns, by all players together"),
        ("claims", "Games in which a column is claimed", "Column"),
    )
    parts = [html_table(rows(balance)), f"<p>{escape(caption(balance))}</p>"]
    for attribute, title, across in charts:
        series = {name: _bars(side, attribute) for name, side in _sides(balance).items()}
        parts.append(f"<h2>{title}</h2>{bar_chart(title, across, series)}")
    return "\n".join(parts)


def _bars(side: "Balance", attribute: str) -> dict[int, Bar]:
    shares = getattr(side, attribute)
    pairs = enumerate(shares) if isinstance(shares, tuple) else shares.items()
    return {key: (share, *side.intervals[attribute][key]) for key, share in pairs}


def page(balance: "Balance") -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Can't Stop: balance</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>Balance</h1>
<p><code>{escape(repr(balance.rules))}</code>, with the goal {escape(show(balance.goal))}.</p>
{body(balance)}
<p>The more often the Expert beats its casual level, the more a game rewards skill. A comeback is a
win by a player who was rated below half an even share as some turn began.</p>
</body>
</html>
"""
