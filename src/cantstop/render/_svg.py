"""The picture in SVG: a mountain with a rope for each column, above a panel of players."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from typing import TypeAlias

from .. import State
from ._caption import Caption, cells, tokens_on

_Point: TypeAlias = tuple[float, float]

_SKY, _SUN, _FAR, _NEAR = "#b9dcf5", "#fff3c4", "#a3c6e4", "#8aadd0"
_ROCK, _SHADE, _ROPE, _SNOW = "#425673", "#364862", "#8fa3bf", "#ffffff"
_INK, _PANEL, _FOCUS, _MUTED = "#141d2b", "#1f2b3e", "#34465f", "#b4c2d6"
_APART = "#ff9aa6"  # every second group of dice

# Each player has a colour, a shape and a letter, and any one of them is enough.
_COLORS = ("#ff8266", "#62bdf5", "#4fd1a1", "#f7d94c", "#e79bd6", "#b5f0f0")
_SHAPES = (
    "M-10.5 0a10.5 10.5 0 1 0 21 0a10.5 10.5 0 1 0-21 0z",
    "M-9.5-9.5h19v19h-19z",
    "M0-12.5 12 0 0 12.5-12 0z",
    "M-11.5 0-6-10H6L11.5 0 6 10H-6z",
    "M-10-10H10V3L0 12-10 3z",
    "M-6.5-10H6.5L12 10H-12z",
)
_MARKER = "M-3.5-12h7L8 7h3v4h-22V7h3z"
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # on a 3 by 3 grid

_COLUMN, _ROW = 62, 30  # from one space to the next
_PEAK, _SUMMIT = 38, 63  # from a column's top space to the ridge; the same for the highest
_MARGIN, _NARROWEST, _CORNER = 20, 560, 14
_TAG_CELLS = 8  # as much of a label as fits between two ropes


def draw_svg(state: State, caption: Caption) -> str:
    rules = state.rules
    width = max(_NARROWEST, (len(rules.columns) + 2) * _COLUMN)
    base = 50 + _SUMMIT + max(rules.heights) * _ROW  # where height 0 would be
    ground = base + 24 + 20 * any(column in caption.labels for column in rules.columns)
    left = (width - (len(rules.columns) - 1) * _COLUMN) / 2
    peaks = {
        column: (
            left + i * _COLUMN,
            base - top * _ROW - (_SUMMIT if top == max(rules.heights) else _PEAK),
        )
        for i, (column, top) in enumerate(zip(rules.columns, rules.heights, strict=True))
    }
    panel, panel_height = _panel(state, caption, width)
    height = ground + panel_height
    frame = {"x": 0.5, "y": 0.5, "width": width - 1, "height": height - 1, "rx": _CORNER}
    parts = [
        *([_tag("title", escape(caption.status))] if caption.status else []),
        _tag("rect", fill=_SKY, **frame),
        *_scenery(width, ground, list(peaks.values())),
        *(
            part
            for column in peaks
            for part in _column(state, caption, column, peaks[column], base)
        ),
        _tag("g", _lines(panel), transform=f"translate(0 {ground})"),
        _tag("rect", fill="none", stroke=_ROPE, **frame),
    ]
    return _tag(
        "svg",
        _lines(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        style="max-width:100%;height:auto",
        role="img",
        direction="ltr",
        font_family="system-ui,Segoe UI,Helvetica,Arial,sans-serif",
        font_weight=600,
        text_anchor="middle",
        stroke_linejoin="round",
        stroke_linecap="round",
    )


def _scenery(width: int, ground: int, peaks: list[_Point]) -> Iterator[str]:
    yield _tag("circle", cx=width - 84, cy=68, r=34, fill=_SUN)
    rise = min(ground - 70, 400)
    for color, outline in (
        (_FAR, (55, 82, 64, 74, 50, 60, 48, 72, 62, 86, 60)),
        (_NEAR, (36, 28, 52, 36, 30, 30, 30, 40, 54, 32, 42)),
    ):
        hills = [(1 + (width - 2) * i / 10, ground - rise * h / 100) for i, h in enumerate(outline)]
        yield _polygon([(1, ground + 1), *hills, (width - 1, ground + 1)], color)

    (first, _), (last, _) = peaks[0], peaks[-1]
    corners = [(first - 1.4 * _COLUMN, ground + 1), *peaks, (last + 1.4 * _COLUMN, ground + 1)]
    ridge = [corners[0]]
    for start, end in pairwise(corners):
        ridge += [*_crag(start, end), end]
    yield _polygon(ridge, _ROCK)

    # The highest peaks carry snow, and the middle one of them casts the shadow.
    highest = [peak for peak in peaks if peak[1] == min(y for _, y in peaks)]
    x, y = summit = highest[len(highest) // 2]
    fall = [(x + (22, 36)[i % 2], y + 50 + i * 80) for i in range(int(ground - y - 50) // 80)]
    yield _polygon([*ridge[ridge.index(summit) :], (x + 30, ground + 1), *fall[::-1]], _SHADE)
    for x, y in highest:
        at = ridge.index((x, y))
        hem = [(x + 18, y + 33), (x + 10, y + 45), (x, y + 32), (x - 11, y + 43), (x - 18, y + 32)]
        yield _polygon([*ridge[at - 1 : at + 2], *hem], _SNOW)


def _crag(start: _Point, end: _Point) -> list[_Point]:
    """The ridge between two peaks: a shoulder that clears the higher one's pieces, and a notch."""
    (high_x, high_y), (low_x, low_y) = sorted((start, end), key=lambda point: point[1])
    if low_y == high_y:
        return [((high_x + low_x) / 2, low_y + 32)]
    side = 1 if low_x > high_x else -1
    return sorted([(high_x + side * 33, high_y + 36), (low_x - side * 14, low_y + 3)])


def _column(state: State, caption: Caption, column: int, peak: _Point, base: int) -> Iterator[str]:
    x, ridge = peak
    top = state.rules.height(column)
    owner, marker = state.claims.get(column), state.markers.get(column)

    def rope(low: float, high: int, color: str, width: float, dashes: str = "none") -> str:
        line = f"M{x:g} {base - low * _ROW:g}V{base - high * _ROW:g}"
        return _tag("path", d=line, stroke=color, stroke_width=width, stroke_dasharray=dashes)

    yield _label(str(column), x, base + 10, 16, _SNOW if marker else _MUTED)
    if column in caption.labels:
        yield _place(_sign(caption.labels[column]), x, base + 28)
    if owner is not None:
        yield rope(0.6, top, _COLORS[owner], 6)
        flag = f"M{x:g} {ridge + 4:g}v-34l26 9-26 9"
        yield _tag("path", d=flag, fill=_COLORS[owner], stroke=_INK, stroke_width=2)
        yield _place(_token(caption, owner), x, base - top * _ROW, 1.3)
        return

    yield rope(0.6, top, _ROPE, 1.5)
    for height in range(1, top):
        yield _tag("circle", cx=x, cy=base - height * _ROW, r=4, fill=_ROPE)
    yield _tag("circle", cx=x, cy=base - top * _ROW, r=13, fill=_PANEL, stroke=_ROPE)
    if marker != top:
        yield _label(str(column), x, base - top * _ROW + 4.5, 13, _SNOW)
    for height in range(1, top + 1):
        if (column, height) in caption.labels:
            above = 22 * (height == top)  # clear of the column's number
            yield _place(_sign(caption.labels[column, height]), x, base - height * _ROW - above)
    spaces = {
        height: [_token(caption, player) for player in players]
        for height, players in tokens_on(state, column).items()
    }
    if marker:
        yield rope(state.token(state.mover, column) or 0.6, marker, _SNOW, 3.5, "1 6.5")
        cone = _tag("path", class_="marker", d=_MARKER, fill=_SNOW, stroke=_INK, stroke_width=1.5)
        spaces.setdefault(marker, []).append(cone)
    for height, pieces in sorted(spaces.items()):
        yield from _stack(pieces, x, base - height * _ROW)


def _sign(label: str) -> str:
    """A label on the board, cut short if it is long: the panel has all of it."""
    if cells(label) > _TAG_CELLS:
        while cells(label) >= _TAG_CELLS:
            label = label[:-1]
        label += "\N{HORIZONTAL ELLIPSIS}"
    width = min(12 + 7 * cells(label), _COLUMN - 2)
    plate = _tag("rect", x=-width / 2, y=-8, width=width, height=16, rx=5, fill=_SUN)
    size = min(11, (width - 4) / max(_ems(label), 1))
    return _tag("g", plate + _label(label, 0, 4, size, _INK), class_="label")


def _stack(pieces: list[str], x: float, y: float) -> Iterator[str]:
    """The pieces on one space, side by side; more than three shrink into two rows."""
    half = (len(pieces) + 1) // 2
    rows = [(0, pieces)] if len(pieces) <= 3 else [(-7, pieces[:half]), (7, pieces[half:])]
    scale = {1: 1, 2: 1, 3: 0.88}.get(len(pieces), 0.7)
    for down, row in rows:
        for i, piece in enumerate(row):
            yield _place(piece, x + (i - (len(row) - 1) / 2) * 22 * scale, y + down, scale)


def _token(caption: Caption, player: int) -> str:
    shape = _tag("path", d=_SHAPES[player], fill=_COLORS[player], stroke=_INK, stroke_width=1.5)
    return _tag("g", shape + _label(caption.letters[player], 0, 4.5, 13, _INK), class_="token")


def _panel(state: State, caption: Caption, width: int) -> tuple[list[str], int]:
    """The status, the dice, the players and the notes; and how tall they are."""
    inner = width - 2 * _MARGIN
    dice = [(group, die) for group, faces in enumerate(caption.dice) for die in faces]
    room = 44 * len(dice) + 10 * max(len(caption.dice) - 1, 0)
    parts = _line(caption.status, _MARGIN + 4, 36, 19, _SNOW, inner - 4 - room)
    for i, (group, die) in enumerate(dice):
        face = _die(die, state.rules.sides, _APART if group % 2 else _SNOW)
        parts.append(_place(face, width - _MARGIN - room + 27 + 44 * i + 10 * group, 29))

    players = state.rules.players
    across = 2 if players == 4 or inner < 700 else 3
    across = min(across, players)
    card, row = (inner + 8) / across, 44 + 17 * max(map(len, caption.player_notes))
    for seat in range(players):
        x, y = _MARGIN + seat % across * card, 58 + seat // across * row
        parts += _card(caption, seat, x, y, card - 8, row - 8)
    height = 58 + -(-players // across) * row
    for note in (*caption.key(inner // 8), *caption.notes):
        height += 20
        parts += _line(note, _MARGIN + 4, height - 6, 13, _MUTED, inner - 4)
    height += _MARGIN - 8

    corner = f"a{_CORNER} {_CORNER} 0 0 1"
    outline = (
        f"M.5 0H{width - 0.5}V{height - 0.5 - _CORNER}{corner}-{_CORNER} {_CORNER}"
        f"H{_CORNER + 0.5}{corner}-{_CORNER}-{_CORNER}z"
    )
    return [_tag("path", d=outline, fill=_PANEL), *parts], height


def _card(caption: Caption, seat: int, x: float, y: float, width: float, height: int) -> list[str]:
    """A player's token, name, score and notes. It fades once they have resigned."""
    fill, edge = (_FOCUS, _SNOW) if seat in caption.in_focus else ("none", _FOCUS)
    score = caption.scores[seat]
    score_room = max(52, 8 * len(score))
    parts = [
        _tag("rect", x=x, y=y, width=width, height=height, rx=9, fill=fill, stroke=edge),
        _place(_token(caption, seat), x + 21, y + 18),
        *_line(caption.names[seat], x + 41, y + 23, 15, _SNOW, width - 56 - score_room),
        _label(score, x + width - 8 - score_room / 2, y + 23, 13, _MUTED),
    ]
    for i, note in enumerate(caption.player_notes[seat]):
        parts += _line(note, x + 41, y + 41 + 17 * i, 12, _MUTED, width - 49)
    if seat not in caption.resigned:
        return parts
    stroke = _tag("path", d=f"M{x + 9:g} {y + 30:g}l24-24", stroke=_SNOW, stroke_width=2.5)
    return [_tag("g", _lines(parts), class_="resigned", opacity=0.6), stroke]


def _die(value: int, sides: int, color: str) -> str:
    face = _tag("rect", class_="die", x=-17, y=-17, width=34, height=34, rx=7, fill=color)
    if sides > len(_PIPS):
        return face + _label(str(value), 0, 7, 19, _INK)
    return face + "".join(
        _tag("circle", cx=pip % 3 * 9 - 9, cy=pip // 3 * 9 - 9, r=3.2, fill=_INK)
        for pip in map(int, _PIPS[value])
    )


def _line(text: str, x: float, y: float, size: int, color: str, room: float) -> list[str]:
    """Text from the left, made smaller if it might not fit: the reader's font is unknown."""
    fitted = min(size, room / max(_ems(text), 1))
    tag = _tag("text", escape(text), x=x, y=y, font_size=fitted, fill=color, text_anchor="start")
    return [tag] if text else []


def _ems(text: str) -> float:
    return sum(1.1 if c in "MWmw@%" else 0.8 if c.isupper() else 0.64 * cells(c) for c in text)


def _label(text: str, x: float, y: float, size: float, color: str) -> str:
    return _tag("text", escape(text), x=x, y=y, font_size=size, fill=color)


def _polygon(points: Iterable[_Point], color: str) -> str:
    return _tag("polygon", points=" ".join(f"{x:.0f},{y:.0f}" for x, y in points), fill=color)


def _place(drawing: str, x: float, y: float, scale: float = 1) -> str:
    resize = f" scale({scale})" if scale != 1 else ""
    return _tag("g", drawing, transform=f"translate({x:g} {y:g}){resize}")


def _lines(parts: Iterable[str]) -> str:
    return "\n" + "\n".join(parts) + "\n"


def _tag(name: str, content: str = "", /, **attributes: str | float) -> str:
    """An element. Users' text never goes into an attribute, and `content` is escaped already."""
    opening = name + "".join(
        f" {key.rstrip('_').replace('_', '-')}="
        f'"{value if isinstance(value, str) else format(round(value, 1), "g")}"'
        for key, value in attributes.items()
    )
    return f"<{opening}>{content}</{name}>" if content else f"<{opening}/>"
