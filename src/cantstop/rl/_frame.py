"""A position as pixels, for videos. Its size depends on the rules alone."""

from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._core._core import Rules, State
from ..render._svg import _COLORS, _FOCUS, _INK, _PANEL, _ROCK, _ROPE, _SKY, _SNOW

Frame: TypeAlias = NDArray[np.uint8]

_UNIT = 16  # every side is a multiple of this, as video encoders prefer
_COLUMN, _SPACE, _MARGIN = 3 * _UNIT, _UNIT, _UNIT
_SEAT, _DIE = 6 * _UNIT, 2 * _UNIT  # their widths in the panel
_PANEL_HEIGHT = 6 * _UNIT
_DOT = 3  # the side of a pixel of the font
_FONT = {  # three pixels to an octal digit, from the top
    "0": "75557",
    "1": "26227",
    "2": "71747",
    "3": "71717",
    "4": "55711",
    "5": "74717",
    "6": "74757",
    "7": "71111",
    "8": "75757",
    "9": "75717",
    "-": "00700",
}


def draw_frame(state: State) -> Frame:
    """The board above a panel with the waiting dice and each player's score."""
    rules = state.rules
    width = max(len(rules.columns) * _COLUMN, rules.players * _SEAT, rules.dice * _DIE)
    ground = _MARGIN + (max(rules.heights) + 1) * _SPACE + 2 * _UNIT
    frame = np.empty((ground + _PANEL_HEIGHT, width + 2 * _MARGIN, 3), np.uint8)
    _fill(frame, 0, 0, frame.shape[1], ground, _SKY)
    left = (frame.shape[1] - len(rules.columns) * _COLUMN) // 2
    for place, column in enumerate(rules.columns):
        _draw_column(frame[:ground, left + place * _COLUMN :][:, :_COLUMN], state, column)
    _draw_panel(frame[ground:], state, rules)
    return frame


def _draw_column(strip: Frame, state: State, column: int) -> None:
    top, middle = state.rules.height(column), _COLUMN // 2
    base = len(strip) - 2 * _UNIT  # the foot of the first space
    _fill(strip, 0, base - (top + 1) * _SPACE, _COLUMN, len(strip), _ROCK)
    _write(strip, str(column), middle, base + _UNIT, _SNOW)
    if column in state.claims:
        color = _COLORS[state.claims[column]]
        _fill(strip, _UNIT, base - top * _SPACE, _UNIT, top * _SPACE, color)
        return
    _fill(strip, middle - 1, base - top * _SPACE + 8, 2, (top - 1) * _SPACE, _ROPE)
    for height in range(1, top + 1):
        y = base - height * _SPACE
        _fill(strip, middle - 3, y + 5, 6, 6, _ROPE)
        colors = [
            _COLORS[p] for p, tokens in enumerate(state.banked) if tokens.get(column) == height
        ]
        colors += [_SNOW] * (state.markers.get(column) == height)
        step = min(_UNIT - 2, (_COLUMN - 4) // max(len(colors), 1))
        for place, color in enumerate(colors):
            x = middle - step * len(colors) // 2 + place * step
            _fill(strip, x + 1, y + 2, step - 2, _SPACE - 4, color)


def _draw_panel(panel: Frame, state: State, rules: Rules) -> None:
    width = panel.shape[1]
    _fill(panel, 0, 0, width, len(panel), _PANEL)
    for place, face in enumerate(state.dice or ()):
        x = (width - rules.dice * _DIE) // 2 + place * _DIE
        _fill(panel, x + 2, 10, _DIE - 4, _DIE - 4, _SNOW)
        _write(panel, str(face), x + _DIE // 2, 8 + _DIE // 2, _INK)
    in_focus = state.winners if state.is_over else (state.player,)
    for player, score in enumerate(state.scores):
        x = (width - rules.players * _SEAT) // 2 + player * _SEAT
        if player in in_focus:
            _fill(panel, x + 2, 3 * _UNIT, _SEAT - 4, 2 * _UNIT + 8, _COLORS[player])
        _fill(panel, x + 5, 3 * _UNIT + 3, _SEAT - 10, 2 * _UNIT + 2, _FOCUS)
        dot = _DOT if len(str(score)) * 4 * _DOT < _SEAT - 10 else 1
        _write(panel, str(score), x + _SEAT // 2, 4 * _UNIT + 4, _COLORS[player], dot)


def _fill(frame: Frame, x: int, y: int, width: int, height: int, color: str) -> None:
    frame[y : y + height, x : x + width] = _pixel(color)


def _write(frame: Frame, number: str, x: int, y: int, color: str, dot: int = _DOT) -> None:
    """Centred on a point."""
    ink = np.hstack([_glyph(digit, dot) for digit in number])[:, :-dot]
    height, width = ink.shape
    frame[y - height // 2 :, x - width // 2 :][:height, :width][ink] = _pixel(color)


@cache
def _glyph(digit: str, dot: int) -> NDArray[np.bool_]:
    rows = [[bit == "1" for bit in f"{int(row):03b}0"] for row in _FONT[digit]]
    return np.array(rows).repeat(dot, axis=0).repeat(dot, axis=1)


@cache
def _pixel(color: str) -> Frame:
    return np.frombuffer(bytes.fromhex(color[1:]), np.uint8)
