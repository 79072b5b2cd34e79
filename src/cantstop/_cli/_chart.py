"""A value through a game, drawn in block characters."""

from collections.abc import Callable, Sequence

from rich.text import Text

from ._output import Screen

_BLOCKS = " " + "".join(map(chr, range(0x2581, 0x2589)))  # from no eighths to eight
_WIDEST_TURN = 4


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
