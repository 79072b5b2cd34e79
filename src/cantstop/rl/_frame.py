"""A position as pixels, for videos. Its size depends on the rules alone."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from .._core._core import State, dice_groups
from ..render._svg import _COLORS, _FOCUS, _INK, _PANEL, _ROCK, _ROPE, _SKY, _SNOW

_UNIT = 16  # every side is a multiple of this, as video encoders prefer
_COLUMN, _SPACE, _MARGIN = 3 * _UNIT, _UNIT, _UNIT
_SEAT, _DIE = 6 * _UNIT, 2 * _UNIT  # their widths in the panel
_PANEL_HEIGHT = 6 * _UNIT
_LARGE, _SMALL = 18, 10  # sizes of text


def draw_frame(state: State) -> NDArray[np.uint8]:
    """The board above a panel with the waiting dice and each player's score."""
    rules = state.rules
    board = len(rules.columns) * _COLUMN
    width = max(board, rules.players * _SEAT, sum(dice_groups(rules)) * _DIE) + 2 * _MARGIN
    ground = _MARGIN + (max(rules.heights) + 1) * _SPACE + 2 * _UNIT
    image = Image.new("RGB", (width, ground + _PANEL_HEIGHT), _SKY)
    pen = ImageDraw.Draw(image)
    base = ground - 2 * _UNIT  # the foot of the first space
    middles = {
        column: (width - board + _COLUMN) // 2 + place * _COLUMN
        for place, column in enumerate(rules.columns)
    }
    for column, middle in middles.items():
        _draw_column(pen, state, column, middle, base)
    for place, label in state.labels.items():
        column, height = place if isinstance(place, tuple) else (place, rules.height(place) + 1)
        _write(pen, label, middles[column], base - height * _SPACE + 8, _SNOW, _COLUMN, _SMALL)
    if question := state.question:
        _write(pen, f"{question.topic}?", width // 2, _MARGIN // 2, _INK, width, _SMALL)
    _draw_panel(pen, state, width, ground)
    return np.array(image)


def _draw_column(pen: ImageDraw.ImageDraw, state: State, column: int, x: int, base: int) -> None:
    top = state.rules.height(column)
    _fill(pen, x - _COLUMN // 2, base - (top + 1) * _SPACE, _COLUMN, (top + 3) * _SPACE, _ROCK)
    _write(pen, str(column), x, base + _UNIT, _SNOW, _COLUMN)
    if column in state.claims:
        color = _COLORS[state.claims[column]]
        _fill(pen, x - _UNIT // 2, base - top * _SPACE, _UNIT, top * _SPACE, color)
        return
    pen.line((x, base - top * _SPACE + 8, x, base - 8), _ROPE, 2)
    for height in range(1, top + 1):
        y = base - height * _SPACE
        _fill(pen, x - 2, y + 5, 6, 6, _ROPE)
        colors = [_COLORS[p] for p, own in enumerate(state.banked) if own.get(column) == height]
        colors += [_SNOW] * (state.markers.get(column) == height)
        step = min(_UNIT - 2, (_COLUMN - 4) // max(len(colors), 1))
        for place, color in enumerate(colors):
            left = x - step * len(colors) // 2 + place * step
            _fill(pen, left + 1, y + 2, step - 2, _SPACE - 4, color)


def _draw_panel(pen: ImageDraw.ImageDraw, state: State, width: int, top: int) -> None:
    rules = state.rules
    _fill(pen, 0, top, width, _PANEL_HEIGHT, _PANEL)
    shades = (_SNOW, *_COLORS)
    colors = [shades[group] for group, size in enumerate(dice_groups(rules)) for _ in range(size)]
    for place, face in enumerate(state.dice or ()):
        x = (width - len(colors) * _DIE) // 2 + place * _DIE
        _fill(pen, x + 2, top + 10, _DIE - 4, _DIE - 4, colors[place])
        _write(pen, str(face), x + _DIE // 2, top + 8 + _DIE // 2, _INK, _DIE)
    in_focus = state.winners if state.is_over else (state.player,)
    for player, score in enumerate(state.scores):
        x, y = (width - rules.players * _SEAT) // 2 + player * _SEAT, top + 3 * _UNIT
        if player in in_focus:
            _fill(pen, x + 2, y, _SEAT - 4, 2 * _UNIT + 8, _COLORS[player])
        _fill(pen, x + 5, y + 3, _SEAT - 10, 2 * _UNIT + 2, _FOCUS)
        _write(pen, str(score), x + _SEAT // 2, y + _UNIT + 4, _COLORS[player], _SEAT - 10)


def _fill(pen: ImageDraw.ImageDraw, x: int, y: int, width: int, height: int, color: str) -> None:
    pen.rectangle((x, y, x + width - 1, y + height - 1), color)


def _write(
    pen: ImageDraw.ImageDraw, text: str, x: int, y: int, color: str, room: int, size: int = _LARGE
) -> None:
    """Centred on a point. Text that is too wide is made smaller, and then cut."""
    text = " ".join(text.split())
    font = _font(size if _font(size).getlength(text) <= room else _SMALL)
    while font.getlength(text) > room:
        text = text[:-1]
    pen.text((x, y), text, color, font, "mm")


_font = cache(ImageFont.load_default)
