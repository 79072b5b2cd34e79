"""The terminal, and how the commands write things on it."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import TextIO

from rich import box
from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from .. import Move, Rules, State, render
from .._core._core import dice_groups
from .._formats._data import is_hidden

PLAYER_COLORS = ("red", "blue", "green", "yellow", "magenta", "cyan")  # as render.text has them

# Where the library's advice is for programmers, the same for users of the command.
_ADVICE = {
    "pass its class in variant_types": "name its class with --variant module:Name, or give --rules",
    "cantstop.train(rules), and pass it as model=": "cantstop train, and give it as --model",
    "goal='win' or goal='score'": "--goal win or --goal score",
}


class Screen(Console):
    """A console that reads no string as markup."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(
            file=stream,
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
    message = str(error)
    for advice, ours in _ADVICE.items():
        message = message.replace(advice, ours)
    return plain(message)


def command_line(words: Sequence[str]) -> str:
    """Arguments, quoted for the user to paste."""
    if os.name == "nt":
        return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)
    return shlex.join(words)


def file_word(path: Path) -> str:
    """A file's name as an argument that is not taken for a flag."""
    return f".{os.sep}{path}" if str(path).startswith("-") else str(path)


def tell(line: str) -> None:
    """Write a line on standard error, which may have gone with the terminal."""
    if sys.stderr:
        with suppress(OSError):
            print(plain(line), file=sys.stderr, flush=True)


def print_json(document: object, screen: Screen) -> None:
    print(json.dumps(document, indent=2, allow_nan=False), file=screen.file)


@contextmanager
def progress_bar(doing: str = "", unit: str = "") -> Iterator[Callable[[int, int], None]]:
    """A `progress` callback that draws on standard error, if that is a terminal."""
    errors = Screen(sys.stderr)
    amount = "{task.completed:,} of {task.total:,} " + unit if unit else "{task.percentage:.0f}%"
    columns = TextColumn(doing), BarColumn(bar_width=30), TextColumn(amount), TimeRemainingColumn()
    progress = Progress(*columns, console=errors, transient=True)
    task = progress.add_task("", visible=False)
    with progress if errors.is_terminal else nullcontext():
        yield lambda done, total: progress.update(task, completed=done, total=total, visible=True)


def percent(chance: float | Fraction, digits: int = 1) -> str:
    """A percentage that does not round what is possible to impossible, or to certain."""
    step, shown = 10.0**-digits, f"{float(chance):.{digits}%}"
    if chance > 0 and float(shown[:-1]) == 0:
        return f"<{step:.{digits}f}%"
    if chance < 1 and float(shown[:-1]) == 100:
        return f">{100 - step:.{digits}f}%"
    return shown


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spaced(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


def move_text(move: Move) -> str:
    return "+".join(map(str, move)) or "pass"


def dice_text(dice: Sequence[int]) -> str:
    return "".join(f"[{die}]" for die in dice)


def roll_text(dice: Sequence[int], rules: Rules) -> str:
    """A whole roll, with a bar between its groups."""
    faces = iter(dice)
    return " | ".join(dice_text(list(islice(faces, size))) for size in dice_groups(rules))


def position(state: State) -> str:
    """The notation, without the keys of `data` that players may not see.

    They are cut from the text, since a variant may be unable to judge a State that lacks them.
    """
    fields = state.notation().split(" ")
    shown = len(fields) - len(state.data)  # the data comes last, a field for each key
    data = zip(state.data, fields[shown:], strict=True)
    return " ".join(fields[:shown] + [field for key, field in data if not is_hidden(key)])


def notation(state: State, screen: Screen, indent: int = 0) -> Text:
    """The position in lines that fit, broken only where notation allows a space."""
    lines = [""]
    for part in re.split("(?<=[,/ ])", position(state)):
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


def table_of(rows: Sequence[Sequence[str]]) -> Table:
    """A table that the library has worded, with its head first."""
    (first, *others), *body = rows
    made = table(first, *(f">{heading}" for heading in others))
    for row in body:
        made.add_row(*map(plain, row))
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
