"""The picture in characters."""

from typing import TypeAlias

from .. import State
from ._caption import Caption, cells, tokens_on, wrap

_WIDTH, _KEY_WIDTH = 80, 32
_PLAYER_STYLES = ("1;31", "1;34", "1;32", "1;33", "1;35", "1;36")
_BOLD, _FAINT = "1", "2"

_Glyph: TypeAlias = tuple[str, str]  # characters, and their ANSI style


def draw_text(state: State, caption: Caption, color: bool) -> str:
    lines = [*_board(state, caption), [], *_legend(caption)]
    return "\n".join(
        "".join(
            f"\x1b[{style}m{text}\x1b[0m" if color and style else text for text, style in line
        ).rstrip()
        for line in lines
    )


def _board(state: State, caption: Caption) -> list[list[_Glyph]]:
    rules = state.rules
    # The width depends on the rules alone, so that the board holds still during a game.
    width = min(max(4, rules.players + 1), (_WIDTH - 1) // len(rules.columns))
    columns = [_column(state, caption, column, width) for column in rules.columns]
    lines = []
    for height in range(max(rules.heights), 0, -1):
        spaces = [column.get(height, []) for column in columns]
        # A stack too wide for its column goes on in the line below.
        for start in range(0, max(map(len, spaces)), width - 1):
            lines.append(_row([space[start : start + width - 1] for space in spaces], width))
    lines.append([("-" * (width * len(columns) + 1), _FAINT)])
    numbers = [
        [(digit, _BOLD if column in state.markers else "") for digit in str(column)]
        for column in rules.columns
    ]
    named = [[("+", "")] * (column in caption.labels) for column in rules.columns]
    return [*lines, _row(numbers, width), *[_row(named, width)] * any(named)]


def _column(state: State, caption: Caption, column: int, width: int) -> dict[int, list[_Glyph]]:
    """What each height of a column shows."""
    top = state.rules.height(column)
    if column in state.claims:
        owner = state.claims[column]
        letter, style = caption.letters[owner], _PLAYER_STYLES[owner]
        flag = f"[{letter}]" if width > 3 else letter
        return {h: [(c, style) for c in (flag if h == top else "|")] for h in range(1, top + 1)}

    spaces = {h: [("^" if h == top else ".", _FAINT)] for h in range(1, top + 1)}
    spaces |= {h: [("+", "")] for h in spaces if (column, h) in caption.labels}
    pieces = {
        height: [(caption.letters[player], _PLAYER_STYLES[player]) for player in players]
        for height, players in tokens_on(state, column).items()
    }
    if column in state.markers:
        marker = state.markers[column]
        for height in range(state.token(state.mover, column) + 1, marker):
            spaces[height] = [(":", _PLAYER_STYLES[state.mover])]
        pieces.setdefault(marker, []).append(("*", _BOLD))
    return spaces | pieces


def _row(spaces: list[list[_Glyph]], width: int) -> list[_Glyph]:
    line: list[_Glyph] = []
    for space in spaces:
        left = min(width // 2 - (len(space) - 1) // 2, width - len(space))
        line += [(" " * left, ""), *space, (" " * (width - left - len(space)), "")]
    return line


def _legend(caption: Caption) -> list[list[_Glyph]]:
    widest = max(map(cells, caption.names))
    lines = []
    for seat, name in enumerate(caption.names):
        sign = "x" if seat in caption.resigned else ">" if seat in caption.in_focus else " "
        lines.append(
            [
                (f"{sign} ", ""),
                (caption.letters[seat] + f"  {name}" * bool(widest), _PLAYER_STYLES[seat]),
                (" " * (widest - cells(name) + 2) + caption.scores[seat], ""),
            ]
        )
        lines += [[(f"     {note}", _FAINT)] for note in caption.player_notes[seat]]
    notes = [*caption.key(_KEY_WIDTH), *caption.notes]
    lines += [[(line, _FAINT)] for note in notes for line in _fitted(note)]
    last = caption.status or " | ".join("".join(f"[{die}]" for die in own) for own in caption.dice)
    return lines + [[(line, _BOLD)] for line in _fitted(last) if line]


def _fitted(text: str) -> list[str]:
    """Lines that fit. A label of wide characters may be too long for one, and have no space."""
    lines = []
    for line in wrap(text.split(" "), _WIDTH):
        lines += [line] if cells(line) <= _WIDTH else [line[: _WIDTH // 2], line[_WIDTH // 2 :]]
    return lines
