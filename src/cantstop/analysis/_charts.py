"""Small charts in SVG, which need no script, style sheet or font file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from math import ceil, floor, log10

from .._base._tables import printable

_WIDTH, _HEIGHT = 680, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 664, 40, 216
_COLORS = ("#d55e00", "#0072b2", "#009e73", "#b8860b", "#cc79a7", "#56b4e9")
_DASHES = ("none", "7 3", "2 2", "10 3 2 3", "4 4", "1 3")  # for readers who see no colour
_INK, _GRID = "#333333", "#dddddd"
_MOST_LABELS = 24
_ROW, _LONGEST_NAME = 24, 40  # in pixels, and in letters

Bar = tuple[float, float, float]  # a share, and its interval


class _Frame:
    """The axes, the legend, and the scale of values."""

    def __init__(self, values: Iterable[float], percent: bool) -> None:
        values = [0.0, *values]
        span = (max(values) - min(values)) or 1.0
        unit = 10.0 ** floor(log10(span / 5))
        self._step = next(unit * size for size in (1, 2, 2.5, 5, 10) if span / (unit * size) <= 5)
        self._low = floor(min(values) / self._step)
        self._high = max(ceil(max(values) / self._step - 1e-9), self._low + 1)
        self._percent = percent

    def share(self, value: float) -> float:
        return (value / self._step - self._low) / (self._high - self._low)

    def y(self, value: float) -> float:
        return round(_BOTTOM - self.share(value) * (_BOTTOM - _TOP), 1)

    def ticks(self) -> Iterator[tuple[float, str]]:
        for tick in range(self._low, self._high + 1):
            value = tick * self._step
            yield value, f"{100 * value:g}%" if self._percent else f"{value:g}"

    def draw(self, title: str, across: str, names: Iterable[str], marks: Iterable[str]) -> str:
        parts = []
        for value, label in self.ticks():
            y = self.y(value)
            parts.append(f'<path d="M{_LEFT} {y}H{_RIGHT}" stroke="{_GRID}"/>')
            parts.append(_text(_LEFT - 6, y + 4, label, "end"))
        x = _LEFT
        for name, color in zip(names, _COLORS, strict=False):
            parts.append(f'<rect x="{x}" y="14" width="12" height="12" fill="{color}"/>')
            parts.append(_text(x + 17, 24, name, "start"))
            x += 35 + 7 * len(name)
        parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, across))
        return _picture(title, _HEIGHT, [*parts, *marks])


def line_chart(
    title: str,
    across: str,
    lines: Mapping[str, Sequence[float]],
    percent: bool,
    marked: Iterable[int] = (),
) -> str:
    """Lines of equally many values, with a ring on the first line at each marked index."""
    series = list(lines.values())
    frame = _Frame([value for line in series for value in line] + [float(percent)], percent)
    count = len(series[0])
    x = _spread(count - 1)
    marks = []
    for line, color, dashes in zip(series, _COLORS, _DASHES, strict=False):
        points = " ".join(f"{x(index)},{frame.y(value)}" for index, value in enumerate(line))
        marks.append(
            f'<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2" '
            f'stroke-dasharray="{dashes}"/>'
        )
    marks += [
        f'<circle cx="{x(index)}" cy="{frame.y(series[0][index])}" r="5" fill="none" '
        f'stroke="{_INK}"/>'
        for index in marked
    ]
    labelled = range(0, count, 1 if count < 12 else 10 * ceil(count / 120))
    marks += [_text(x(index), _BOTTOM + 16, str(index)) for index in labelled]
    return frame.draw(title, across, lines, marks)


def bar_chart(title: str, across: str, series: Mapping[str, Mapping[int, Bar]]) -> str:
    """For each label, a bar from each series that has it, with its interval."""
    given = {label for bars in series.values() for label in bars}
    labels = range(min(given), max(given) + 1)
    frame = _Frame((bar[2] for bars in series.values() for bar in bars.values()), True)
    x = _spread(len(labels))
    width = round(min(0.8 * (x(1) - x(0)) / len(series), 60), 1)
    marks = []
    for place, label in enumerate(labels):
        middle = x(place + 0.5)
        if place % ceil(len(labels) / _MOST_LABELS) == 0:
            marks.append(_text(middle, _BOTTOM + 16, str(label)))
        for number, (name, bars) in enumerate(series.items()):
            if label in bars:
                share, low, high = bars[label]
                left, top = middle + (number - len(series) / 2) * width, frame.y(share)
                marks.append(
                    f'<rect x="{left:.1f}" y="{top}" width="{width}" height="{_BOTTOM - top:.1f}" '
                    f'fill="{_COLORS[number]}"><title>{escape(f"{name}, {label}")}: {share:.1%}'
                    f'</title></rect><path d="M{left + width / 2:.1f} {frame.y(low)}'
                    f'V{frame.y(high)}" stroke="{_INK}"/>'
                )
    return frame.draw(title, across, series, marks)


def interval_chart(title: str, rows: Sequence[tuple[str, Bar]], percent: bool) -> str:
    """For each name a dot, on a line that spans its interval."""
    frame = _Frame((value for _, bar in rows for value in bar), percent)
    left = 16 + 7 * min(max(len(name) for name, _ in rows), _LONGEST_NAME)
    bottom = _ROW * (len(rows) + 1)

    def x(value: float) -> float:
        return round(left + frame.share(value) * (_RIGHT - 8 - left), 1)

    parts = [_text((left + _RIGHT) / 2, bottom + 36, title)]
    for value, label in frame.ticks():
        parts.append(f'<path d="M{x(value)} {_ROW // 2}V{bottom}" stroke="{_GRID}"/>')
        parts.append(_text(x(value), bottom + 16, label))
    for y, (name, (value, low, high)) in zip(range(_ROW, bottom, _ROW), rows, strict=True):
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        parts.append(
            f'{_text(left - 8, y + 4, short, "end")}<path d="M{x(low)} {y}H{x(high)}" '
            f'stroke="{_INK}"/><circle cx="{x(value)}" cy="{y}" r="4" fill="{_COLORS[1]}"/>'
        )
    return _picture(title, bottom + 44, parts)


def _picture(title: str, height: int, parts: Iterable[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'width="{_WIDTH}" height="{height}" role="img" font-family="sans-serif" font-size="12">'
        f'<title>{escape(title)}</title><rect width="100%" height="100%" fill="#ffffff"/>'
        f"{''.join(parts)}</svg>"
    )


def _spread(steps: int) -> Callable[[float], float]:
    return lambda step: round(_LEFT + step * (_RIGHT - _LEFT) / max(steps, 1), 1)


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    shown = escape(printable(text))  # XML has no way to write most control characters
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" fill="{_INK}">{shown}</text>'
