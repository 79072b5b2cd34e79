"""The terminal, and how the commands write things on it."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from .. import Move, State, render

PLAYER_COLORS = ("red", "blue", "green", "yellow", "magenta", "cyan")  # as render.text has them


class Screen(Console):
    """A console that reads no string as markup."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(
            stderr=stderr,
            markup=False,
            emoji=False,
            highlight=False,
            color_system=None if os.environ.get("NO_COLOR") else "auto",
        )

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def plain(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    text = "".join(" " if c.isspace() else c for c in text)
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else "?" for c in text)


def quote(text: str) -> str:
    return f"'{plain(text if len(text) <= 40 else text[:37] + '...')}'"


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return plain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    return plain(str(error))


def tell(line: str) -> None:
    """Write a line on standard error, which may have gone with the terminal."""
    if sys.stderr:
        with suppress(OSError):
            print(plain(line), file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def percent(chance: float | Fraction, digits: int = 1) -> str:
    """A percentage that does not round what is possible to impossible, or to certain."""
    step = 10.0**-digits
    if 0 < chance * 100 < step / 2:
        return f"<{step:.{digits}f}%"
    if 100 - step / 2 <= chance * 100 < 100:
        return f">{100 - step:.{digits}f}%"
    return f"{float(chance):.{digits}%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spaced(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


def move_text(move: Move) -> str:
    return "+".join(map(str, move))


def notation(state: State, screen: Screen, indent: int = 0) -> Text:
    """The position in lines that fit, broken only where notation allows a space."""
    lines = [""]
    for part in re.split("(?<=[,/ ])", state.notation()):
        if indent + len(lines[-1] + part) > screen.width:
            lines.append("")
        lines[-1] += part
    return Text("\n".join(" " * indent + line for line in lines), "dim")


def table(*headings: str) -> Table:
    """A table; a heading that begins with ``>`` has its column set to the right."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, border_style="dim")
    for heading in headings:
        right = heading.startswith(">")
        made.add_column(heading.lstrip(">"), justify="right" if right else "left", overflow="fold")
    return made


def bar(share: float | Fraction, color: str, screen: Screen, width: int = 24) -> Text:
    block = "#" if screen.options.ascii_only else "\N{BOX DRAWINGS HEAVY HORIZONTAL}"
    return Text(block * round(share * width), color)


def board(state: State, names: Sequence[str] | None, screen: Screen) -> RenderableType:
    """The picture, with its legend beside it where there is room."""
    picture = render.text(state, names, color=True)
    parts = [Text.from_ansi(part, no_wrap=True) for part in picture.split("\n\n", 1)]
    if sum(max(line.cell_len for line in part.split()) for part in parts) + 3 > screen.width:
        return Text("\n").join(parts)
    grid = Table.grid(padding=(0, 3))
    grid.add_column()
    grid.add_column(vertical="bottom")
    grid.add_row(*parts)
    return grid
