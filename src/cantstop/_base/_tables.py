"""Tables and figures as text and as HTML. A table is rows of text, with its head first."""

from collections.abc import Iterable, Sequence
from html import escape
from unicodedata import combining, east_asian_width

Rows = Sequence[Sequence[str]]

MEASURES = {"win": "Chance to win", "turns": "Turns to go", "score": "Score"}

_STYLE = """
body { font: 16px/1.5 sans-serif; color: #222; background: #fff; max-width: 720px;
  margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; width: 100% }
th, td { padding: .2em .6em; text-align: right; border-bottom: 1px solid #ddd }
th:first-child, td:first-child { text-align: left }
svg { max-width: 100%; height: auto }
code { overflow-wrap: anywhere }
"""


def figure(value: float, goal: str, sign: str = "") -> str:
    return f"{value:{sign}z.1%}" if goal == "win" else f"{value:{sign}z.2f}"


def text_table(rows: Rows, notes: Iterable[str] = ()) -> str:
    """The first column to the left and the others to the right, then a line for each note."""
    cells = [[printable(text) for text in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for name, *figures in cells:
        padded = [name + " " * (widths[0] - _width(name))]
        padded += [
            " " * (n - _width(text)) + text for text, n in zip(figures, widths[1:], strict=True)
        ]
        lines.append("  ".join(padded).rstrip())
    return "\n".join([*lines, *map(printable, notes)])


def html_table(rows: Rows, notes: Iterable[str] = ()) -> str:
    head, *body = rows
    lines = ["".join(f"<th>{_shown(text)}</th>" for text in head)]
    lines += ["".join(f"<td>{_shown(text)}</td>" for text in row) for row in body]
    table = f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
    below = "<br/>".join(map(_shown, notes))
    return f"{table}<p>{below}</p>" if below else table


def html_page(title: str, body: str) -> str:
    """A whole page around some HTML. It loads nothing, and has no script."""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Can't Stop: {escape(title.lower())}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>{escape(title)}</h1>
{body}
</body>
</html>
"""


def printable(text: str) -> str:
    """With escapes in place of whatever would steer a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _shown(text: str) -> str:
    return escape(printable(text))


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))
