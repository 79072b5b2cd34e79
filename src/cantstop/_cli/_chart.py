"""Charts in characters: a value through a game, and estimates with their intervals."""

from collections.abc import Callable, Sequence
from math import inf

from rich.table import Table
from rich.text import Text

from ._output import Screen, plain

_BLOCKS = " " + "".join(map(chr, range(0x2581, 0x2589)))  # from no eighths to eight
_WIDEST_TURN = 4
_Z = 1.96  # standard errors in half of a 95% interval


def chart(
    values: Sequence[float],
    span: tuple[float, float],
    label: Callable[[float], str],
    rows: int,
    color: str,
    screen: Screen,
) -> Text:
    """One bar for the start and one after each turn, thinned out if they would not fit."""
    low, high = span
    blocks = " .:#" if screen.options.ascii_only else _BLOCKS
    full = len(blocks) - 1
    labels = {rows - 1: label(high), 0: label(low)}
    margin = max(map(len, labels.values())) + 1
    room, last = max(screen.width - margin - 3, 2), len(values) - 1
    if len(values) > room:
        bars = [values[round(place * last / (room - 1))] for place in range(room)]
    else:
        bars = [value for value in values for _ in range(min(room // len(values), _WIDEST_TURN))]
    heights = [round((value - low) / (high - low or 1) * rows * full) for value in bars]
    drawn = Text(no_wrap=True)
    for row in reversed(range(rows)):
        line = "".join(blocks[min(max(height - row * full, 0), full)] for height in heights)
        drawn.append(f"{labels.get(row, ''):>{margin}} |", "dim").append(f"{line}\n", color)
    end = f" turn {last}".rjust(len(bars) - len("start"))
    return drawn.append(f"{'':{margin + 2}}start{end}", "dim")


def interval_bars(
    rows: Sequence[tuple[str, float, float]],
    label: Callable[[float], str],
    screen: Screen,
    span: tuple[float, float] = (-inf, inf),
) -> Table:
    """A line for each name, value and standard error: the value, within its 95% interval."""
    floor, ceiling = span
    ends = [
        (max(value - _Z * error, floor), min(value + _Z * error, ceiling))
        for _, value, error in rows
    ]
    low, high = min(start for start, _ in ends), max(end for _, end in ends)
    room = min(max(screen.width // 2, 16), 48)
    line, dot = "-o" if screen.options.ascii_only else "\u2500\u25cf"

    def place(value: float) -> int:
        return round((value - low) / (high - low or 1) * (room - 1))

    grid = Table.grid(padding=(0, 2), pad_edge=True)
    grid.add_column(overflow="fold")
    grid.add_column(width=room, no_wrap=True)
    for (name, value, _), (start, end) in zip(rows, ends, strict=True):
        left, middle, right = map(place, (start, value, end))
        bar = " " * left + line * (middle - left), (dot, "bold cyan"), line * (right - middle)
        grid.add_row(plain(name), Text.assemble(*bar))
    grid.add_row("", Text(label(low) + label(high).rjust(room - len(label(low))), "dim"))
    return grid
