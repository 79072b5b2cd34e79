"""A position as one line of text. docs/formats/notation.rst gives the grammar."""

import re
from collections.abc import Mapping
from itertools import takewhile

from .._base._errors import FormatError, show
from .._core._core import Rules, State, _assemble, _pending
from .._core._phase import Phase
from .._core._types import DataValue, Dice

MAX_LENGTH = 2_500_000  # the most data that a State can hold, escaped, fits
MAX_NESTING = 32

_EXAMPLE = "'6:2,7:13/3:4 p1 5:6,12:1 decide'"
_WORDS: dict[str, DataValue] = {"true": True, "false": False, "none": None}
# Pasted text may begin with a byte-order mark, and word processors turn hyphens into dashes.
_TYPED = str.maketrans({"\ufeff": " ", "\u2013": "-", "\u2014": "-", "\u2212": "-"})
_SPACE_BY_SIGN = re.compile(r" ?([,:/=]) ?|(?<=\() | (?=\))")
_SPOT = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")
_PLAYER = re.compile(r"p([0-9]{1,9})")
_DICE = re.compile(r"[0-9]{1,9}(?:[,-][0-9]{1,9}){0,9}")
_RESIGNED = re.compile(r"resigned:([0-9]{1,9}(?:,[0-9]{1,9}){0,9})")
_UNSAFE = re.compile(r"[^a-z0-9_.-]+")
_ESCAPED = re.compile(r"(?:[a-zA-Z0-9_.-]|%[0-9a-fA-F]{2})*+")
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})++")
_ATOM = re.compile(r'"([^"]*)"|(-?[0-9]{1,100})|true|false|none', re.IGNORECASE | re.ASCII)


def write(state: State) -> str:
    phase, dice = _pending(state)
    fields = [
        "/".join(map(_write_heights, state.banked)),
        f"p{state.player}",
        _write_heights(state.markers),
        _write_pending(phase, dice),
    ]
    if state.resigned:
        fields.append(f"resigned:{','.join(map(str, state.resigned))}")
    fields += [f"{_write_key(key)}={_write_value(value)}" for key, value in state.data.items()]
    return " ".join(fields)


def _write_pending(phase: Phase, dice: Dice | None) -> str:
    if dice is None:
        return phase.value
    return ("choose:" if phase is Phase.CHOOSE else "") + ",".join(map(str, dice))


def _write_heights(heights: Mapping[int, int]) -> str:
    return ",".join([f"{column}:{height}" for column, height in heights.items()]) or "-"


def _write_key(key: str) -> str:
    return _escape(key) or '""'


def _write_value(value: DataValue) -> str:
    if isinstance(value, tuple):
        return f"({','.join(map(_write_value, value))})"
    return f'"{_escape(value)}"' if isinstance(value, str) else str(value).lower()


def _escape(text: str) -> str:
    """Capitals and spaces are escaped too, so that a line survives a change of case or spacing."""
    return _UNSAFE.sub(lambda run: "%" + run[0].encode("utf-8", "surrogatepass").hex("%"), text)


def read(text: object, rules: Rules) -> State:
    if not isinstance(text, str):
        raise TypeError(f"notation must be a string, not {show(text)}")
    if len(text) > MAX_LENGTH:
        raise FormatError(f"notation may have {MAX_LENGTH} characters, not {len(text)}")
    # In a line that is all capitals they mean nothing. Elsewhere, those in data were meant.
    spaced = " ".join((text.lower() if text.isupper() else text).translate(_TYPED).split())
    fields = _SPACE_BY_SIGN.sub(r"\1", spaced).split(" ")
    if len(fields) < 4:
        raise FormatError(
            f"notation gives tokens, player, markers and phase, as in {_EXAMPLE}; "
            f"{show(text)} has too few parts"
        )
    tokens, player, markers, pending, *data = fields
    if not (seat := _PLAYER.fullmatch(player.lower())):
        raise _unreadable("the player", player, "p0, p1 and so on")
    apart = list(takewhile(str.isdigit, data[: rules.dice]))  # dice typed with spaces
    phase, dice = _read_pending(",".join([pending.lower(), *apart]), rules)
    del data[: len(apart)]
    resigned = []
    if data and (gone := _RESIGNED.fullmatch(data[0].lower())):
        resigned, data = [int(number) for number in gone[1].split(",")], data[1:]
    rows = tokens.split("/")[: rules.players + 1]  # one too many is enough to be refused
    return _assemble(
        rules,
        player=int(seat[1]),
        banked=[_read_heights(row, "tokens") for row in rows],
        markers=_read_heights(markers, "markers"),
        dice=dice,
        data=_read_data(data),
        phase=phase,
        resigned=resigned,
    )


def _unreadable(part: str, text: str, expected: str) -> FormatError:
    return FormatError(f"cannot read {show(text)} as {part}: expected {expected}")


def _read_heights(text: str, part: str) -> dict[int, int]:
    heights: dict[int, int] = {}
    if text == "-":
        return heights
    for item in text.split(","):
        if not (spot := _SPOT.fullmatch(item)):
            raise _unreadable(part, item, "column:height pairs such as 6:2,7:13, or - for none")
        if int(spot[1]) in heights:
            raise _unreadable(part, text, f"column {int(spot[1])} only once")
        heights[int(spot[1])] = int(spot[2])
    return heights


def _read_pending(text: str, rules: Rules) -> tuple[Phase, list[int] | None]:
    if text in ("roll", "decide", "choose", "over"):
        return Phase(text), None
    typed = text.removeprefix("choose:")
    dice = re.split("[,-]", typed) if _DICE.fullmatch(typed) else []
    if len(dice) == 1 and len(typed) == rules.dice:  # as many digits as dice: one for each
        dice = list(typed)
    if len(dice) != rules.dice:
        example = ",".join("234665"[: rules.dice])
        expected = f"roll, decide, choose, over, or {rules.dice} dice such as {example}"
        raise _unreadable("the phase", text, expected)
    return Phase.MOVE if typed == text else Phase.CHOOSE, [int(die) for die in dice]


def _read_data(fields: list[str]) -> dict[str, DataValue]:
    data: dict[str, DataValue] = {}
    for field in fields:
        name, equals, text = field.partition("=")
        if not name or not equals:
            raise _unreadable("data", field, "key=value")
        key = "" if name == '""' else _unescape(name)
        if key in data:
            raise _unreadable("data", field, "each key only once")
        data[key], end = _read_value(text, 0, 0)
        if end != len(text):
            raise _unreadable("data", field, "one value")
    return data


def _read_value(text: str, at: int, depth: int) -> tuple[DataValue, int]:
    """The value that begins at an index, and the index after it."""
    if atom := _ATOM.match(text, at):
        if atom[1] is not None:
            return _unescape(atom[1]), atom.end()
        return int(atom[2]) if atom[2] else _WORDS[atom[0].lower()], atom.end()
    if text.startswith("()", at):
        return (), at + 2
    members: list[DataValue] = []
    while depth < MAX_NESTING and text.startswith("," if members else "(", at):
        member, at = _read_value(text, at + 1, depth + 1)
        members.append(member)
        if text.startswith(")", at):
            return tuple(members), at + 1
    raise _unreadable("data", text, 'an integer, true, false, none, "text" or a (tuple,of,them)')


def _unescape(text: str) -> str:
    def decode(run: re.Match[str]) -> str:
        return bytes.fromhex(run[0].replace("%", "")).decode("utf-8", "surrogatepass")

    try:
        if _ESCAPED.fullmatch(text):
            return _ESCAPES.sub(decode, text)
    except UnicodeDecodeError:
        pass
    raise _unreadable("text in data", text, "letters, digits, '_', '.', '-' and %-escaped UTF-8")
