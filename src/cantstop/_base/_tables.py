"""Tables and figures as text and as HTML. A table is rows of text, with its head first."""

from collections.abc import Sequence
from html import escape

Rows = Sequence[Sequence[str]]

MEASURES = {"win": "Chance to win", "turns": "Turns to go", "score": "Score"}


def figure(value: float, goal: str, sign: str = "") -> str:
    return f"{value:{sign}z.1%}" if goal == "win" else f"{value:{sign}z.2f}"


def text_table(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()
        for name, *figures in rows
    )


def html_table(rows: Rows) -> str:
    head, *body = rows
    lines = ["".join(f"<th>{escape(text)}</th>" for text in head)]
    lines += ["".join(f"<td>{escape(text)}</td>" for text in row) for row in body]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"
