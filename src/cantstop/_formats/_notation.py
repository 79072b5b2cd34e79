"""A position as one line of text. docs/formats/notation.rst gives the grammar."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import Any, TypeAlias

from .._base._errors import FormatError, show
from .._core._core import Rules, State, _assemble, dice_groups, interrupts
from .._core._limits import MAX_CHOICES, MAX_WAITING
from .._core._phase import Phase
from .._core._types import DataValue
from ._data import MAX_NESTING

MAX_LENGTH = 2_500_000  # the most data that a State can hold, escaped, fits
_FOR_QUESTIONS = MAX_WAITING * (MAX_CHOICES + 3) * 1220  # a name, escaped, with its weight

_Rest: TypeAlias = tuple[list[int], tuple[Any, str | None, bool] | None, dict[str, DataValue]]

_EXAMPLE = "'6:2,7:13/3:4 p1 5:6,12:1 decide'"
_WORDS: dict[str, DataValue] = {"true": True, "false": False, "none": None}
# Pasted text may begin with a byte-order mark, and word processors turn hyphens into dashes.
_TYPED = str.maketrans({"\ufeff": " ", "\u2013": "-", "\u2014": "-", "\u2212": "-"})
_SPACE_BY_SIGN = re.compile(r" ?([,:/=|]) ?|(?<=\() | (?=\))")
_SPOT = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")
_PLAYER = re.compile(r"p([0-9]{1,9})")
_DICE = re.compile(r"[0-9]{1,9}(?:[,/+|-][0-9]{1,9}){0,9}")
_RESIGNED = re.compile(r"resigned:([0-9]{1,9}(?:,[0-9]{1,9}){0,9})")
_NAME = "[^:,/]++"
_ASK = re.compile(
    rf"(?i)ask:([0-9]{{1,9}}):({_NAME}):p([0-9]{{1,9}}):([^:/]++)(?::({_NAME}))?", re.A
)
_ODDS = f"{_NAME}/[0-9]{{1,12}}"
_DRAW = re.compile(rf"(?i)draw:([0-9]{{1,9}}):({_NAME}):({_ODDS}(?:,{_ODDS})*+)", re.A)
_UNSAFE = re.compile(r"[^a-z0-9_.-]+")
_ESCAPED = re.compile(r"(?:[a-zA-Z0-9_.-]|%[0-9a-fA-F]{2})*+")
_ESCAPES = re.compile(r"(?:%[0-9a-fA-F]{2})++")
_ATOM = re.compile(r'"([^"]*)"|(-?[0-9]{1,100})|true|false|none', re.IGNORECASE | re.ASCII)


def write_rest(
    resigned: tuple[int, ...], agenda: Any, data: Iterable[tuple[str, DataValue]]
) -> str:
    """What follows the phase. The core writes a line as far as that."""
    text = f" resigned:{','.join(map(str, resigned))}" if resigned else ""
    if agenda is not None:
        questions, then, must_roll = agenda
        text += " must-roll" * must_roll + "".join(map(_write_question, questions))
        text += f" then:{then}" if then else ""
    for key, value in data:
        text += (_write_entry if type(value) is tuple else _write_atom)(key, value)
    return text


@lru_cache(maxsize=64)
def _write_question(question: Any) -> str:
    variant, topic, options, player, default, weights = question
    names = map(_escape, options)
    if weights is not None:
        odds = ",".join([f"{name}/{weight}" for name, weight in zip(names, weights, strict=True)])
        return f" draw:{variant}:{_escape(topic)}:{odds}"
    return f" ask:{variant}:{_escape(topic)}:p{player}:{','.join(names)}:{_escape(default)}"


def _write_entry(key: str, value: DataValue) -> str:
    return f" {_write_key(key)}={_write_value(value)}"


_write_atom = lru_cache(maxsize=256, typed=True)(_write_entry)  # (1,) and (True,) would be one key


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
    if len(text) > (most := MAX_LENGTH + _FOR_QUESTIONS * interrupts(rules)):
        raise FormatError(f"notation may have {most} characters, not {len(text)}")
    # In a line that is all capitals they mean nothing. Elsewhere, those in data were meant.
    fields = _fields_of(text.lower() if text.isupper() else text)
    if len(fields) < 4:
        raise FormatError(
            f"notation gives tokens, player, markers and phase, as in {_EXAMPLE}; "
            f"{show(text)} has too few parts"
        )
    tokens, player, markers, pending, *rest = fields
    if not (seat := _PLAYER.fullmatch(player.lower())):
        raise _unreadable("the player", player, "p0, p1 and so on")
    count = sum(dice_groups(rules))
    apart = list(takewhile(_DICE.fullmatch, rest[:count]))  # dice typed with spaces
    pending = ",".join([pending.lower(), *apart])
    phase, dice = _read_pending(_without_bars(pending, dice_groups(rules)), count)
    rows = tokens.split("/")[: rules.players + 1]  # one too many is enough to be refused
    banked = [_read_heights(row, "tokens") for row in rows]
    held = _read_heights(markers, "markers")
    resigned, agenda, data = _read_rest(rest[len(apart) :])
    return _assemble(
        rules,
        player=int(seat[1]),
        banked=banked,
        markers=held,
        dice=dice,
        data=data,
        phase=phase,
        resigned=resigned,
        agenda=agenda,
    )


def _fields_of(text: str) -> list[str]:
    return _SPACE_BY_SIGN.sub(r"\1", " ".join(text.translate(_TYPED).split())).split(" ")


@lru_cache(maxsize=1024)
def read_short_rest(text: str) -> _Rest:
    """For the core, which reads a line up to its phase, and changes nothing that this gives."""
    return _read_rest(_fields_of(text))


def _read_rest(fields: list[str]) -> _Rest:
    """Who has resigned, the agenda and the data."""
    resigned, questions, then, must_roll, data = None, [], None, False, []
    for field in fields:
        word = field.lower()
        if resigned is None and (gone := _RESIGNED.fullmatch(word)):
            resigned = [int(number) for number in gone[1].split(",")]
        elif word == "must-roll" and not must_roll:
            must_roll = True
        elif word in ("then:turn", "then:stop") and then is None:
            then = word.removeprefix("then:")
        elif word.startswith(("ask:", "draw:")):
            questions.append(_read_question(field))
        else:
            data.append(field)
    agenda = (questions, then, must_roll) if questions or then or must_roll else None
    return resigned or [], agenda, _read_data(data)


def _read_question(text: str) -> tuple[object, ...]:
    if asked := _ASK.fullmatch(text):
        variant, topic, player, names, default = asked.groups()
        options = [_unescape(name) for name in names.split(",")]
        default = default and _unescape(default)
        return int(variant), _unescape(topic), options, int(player), default, None
    if drawn := _DRAW.fullmatch(text):
        odds = [each.split("/") for each in drawn[3].split(",")]
        options, weights = [_unescape(name) for name, _ in odds], [int(n) for _, n in odds]
        return int(drawn[1]), _unescape(drawn[2]), options, None, None, weights
    examples = "ask:0:veto:p1:allow,veto:allow or draw:0:weather:storm/1,fair/5"
    raise _unreadable("a question", text, f"one such as {examples}")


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


def _without_bars(text: str, sizes: tuple[int, ...]) -> str:
    """Dice typed as the pictures show them, with a bar between groups."""
    if "|" not in text:
        return text
    phase, colon, dice = text.rpartition(":")
    groups = [re.split("[,/+-]", group) for group in dice.split("|")]
    for group, size in zip(groups, sizes, strict=False):
        if len(group) == 1 < size:  # they run together
            group[:] = group[0]
    if tuple(map(len, groups)) != sizes:
        raise _unreadable("the dice", dice, f"{' | '.join(map(str, sizes))} of them")
    return phase + colon + ",".join([face for group in groups for face in group])


def _read_pending(text: str, count: int) -> tuple[Phase, list[int] | None]:
    if text in ("roll", "decide", "choose", "over"):
        return Phase(text), None
    typed = text.removeprefix("choose:")
    dice = re.split("[,/+-]", typed) if _DICE.fullmatch(typed) else []
    if len(dice) == 1 and len(typed) == count:  # as many digits as dice: one for each
        dice = list(typed)
    if len(dice) != count:
        example = ",".join("234665"[:count])
        expected = f"roll, decide, choose, over, or {count} dice such as {example}"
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
    raise _unreadable("text", text, "letters, digits, '_', '.', '-' and %-escaped UTF-8")
