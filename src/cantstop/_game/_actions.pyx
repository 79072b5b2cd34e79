# cython: cdivision=True
"""The loops that run once per action or letter of a saved game, and the seeded dice."""

from libc.stdint cimport uint64_t
from libc.string cimport strlen, strncmp

from .._engine._dice cimport MAX_DICE, MAX_STEPS, MAX_THROWS, MIN_DICE
from .._engine._kernel cimport MAX_SIDES, MIN_SIDES, ROW
from .._engine._random cimport key_of, throw_of

from enum import Enum
from json.encoder import encode_basestring_ascii

from .._base._errors import FormatError, IllegalActionError, show

cdef enum:
    ACTIONS = 1_000_000
    NESTING = 64

MAX_ACTIONS = ACTIONS

Kind = Enum(
    "Kind", ["ROLL", "TYPED_ROLL", "ADVANCE", "STOP", "CHOOSE", "FORFEIT", "RESIGN"],
    module=__name__,
)

cdef object ROLL = Kind.ROLL, TYPED_ROLL = Kind.TYPED_ROLL
cdef object ADVANCE = Kind.ADVANCE, STOP = Kind.STOP
cdef object CHOOSE = Kind.CHOOSE, FORFEIT = Kind.FORFEIT, RESIGN = Kind.RESIGN
cdef tuple NUMERALS = tuple([str(number) for number in range(ROW)])  # every die and column


cdef unsigned throw_count(unsigned sides, unsigned count) except 0:
    cdef unsigned throws = 1
    if MIN_SIDES <= sides <= MAX_SIDES and MIN_DICE <= count <= MAX_DICE:
        for _ in range(count):
            throws *= sides
        if throws <= MAX_THROWS:
            return throws
    raise ValueError(f"no game has {count} dice of {sides} sides")


cpdef tuple dice_of(unsigned throw, unsigned sides, unsigned count):
    """The dice of a throw: its digits in base `sides`, highest first, each plus one."""
    cdef unsigned place = throw_count(sides, count)
    cdef list dice = []
    while place > 1:
        place //= sides
        dice.append(throw // place % sides + 1)
    return tuple(dice)


def seeded_dice(uint64_t seed, uint64_t n, unsigned sides, unsigned count):
    """Roll number `n` of a seed, counting from 0."""
    return dice_of(throw_of(key_of(seed), n, throw_count(sides, count)), sides, count)


cdef unsigned throw_in(tuple dice, unsigned sides) except? 0:
    cdef unsigned throw = 0, die
    for die in dice:
        throw = throw * sides + die - 1
    return throw


def read_object(list pairs not None, /):
    """A JSON object as a dict. A repeated key is refused: readers differ on which one counts."""
    cdef dict fields = {}
    for key, value in pairs:
        if key in fields:
            raise FormatError(f"the saved game gives the field {show(key)} twice")
        fields[key] = value
    return fields


cpdef tuple read_numbers(value, str name, Py_ssize_t most):
    """The dice or the move in a piece of parsed JSON."""
    if type(value) is list and len(<list>value) <= most:
        numbers = tuple(<list>value)
        for number in numbers:
            if type(number) is not int:
                break
        else:
            return numbers
    raise IllegalActionError(
        f"{name} must be a list of at most {most} integers, not {show(value)}", "malformed"
    )


cdef tuple read_action(item):
    """The kind of a saved action, and its dice, move, choice or player."""
    cdef dict fields
    if type(item) is dict:
        fields = <dict>item
        kind = fields.get("type")
        if kind == "roll" and "dice" in fields:
            if len(fields) == 2:
                return ROLL, read_numbers(fields["dice"], "dice", MAX_DICE)
            if len(fields) == 3 and type(fields.get("typed")) is bool:
                kind = TYPED_ROLL if fields["typed"] else ROLL
                return kind, read_numbers(fields["dice"], "dice", MAX_DICE)
        elif len(fields) == 2:
            if kind == "advance" and "move" in fields:
                return ADVANCE, ascending(read_numbers(fields["move"], "a move", MAX_STEPS))
            if kind == "choose" and type(fields.get("choice")) is str:
                return CHOOSE, fields["choice"]
            if kind == "resign" and type(fields.get("player")) is int:
                return RESIGN, fields["player"]
        elif len(fields) == 1 and kind in ("stop", "forfeit"):
            return STOP if kind == "stop" else FORFEIT, ()
    raise IllegalActionError(
        'expected {"type": "roll", "dice": [...]} (perhaps with "typed": true), '
        '{"type": "advance", "move": [...]}, {"type": "stop"}, {"type": "choose", "choice": ...}, '
        '{"type": "forfeit"} or {"type": "resign", "player": ...}',
        "malformed",
    )


cdef tuple ascending(tuple move):
    cdef Py_ssize_t step
    for step in range(1, len(move)):
        if move[step - 1] > move[step]:
            return tuple(sorted(move))
    return move


def replay(state, list items not None, seed, Py_ssize_t drawn, list steps not None):
    """Play saved actions from a State, checking each, and append their steps.

    After an error, `steps` tells how far it got.
    """
    cdef unsigned sides = state.rules.sides, throws = throw_count(sides, state.rules.dice)
    cdef uint64_t key = 0 if seed is None else key_of(seed)
    for item in items:
        kind, value = read_action(item)
        if kind is ADVANCE:
            state = state.advance(value)
        elif kind is ROLL or kind is TYPED_ROLL:
            state = state.roll(value)
            if kind is ROLL:
                # The message leaves out the right dice: it may reach a player.
                if seed is not None and throw_in(value, sides) != throw_of(key, drawn, throws):
                    raise IllegalActionError(
                        "the seed gives other dice, and these are not typed", "bad_dice"
                    )
                drawn += 1
        elif kind is STOP:
            state = state.stop()
        elif kind is CHOOSE:
            state = state.choose(value)
        elif kind is FORFEIT:
            state = state.forfeit_turn()
        else:
            state = state.resign(value)
        steps.append((kind, value, state, drawn))


def version_for(list steps not None):
    """The lowest version of the saved game that has room for these actions."""
    for step in steps:
        kind = (<tuple?>step)[0]
        if kind is CHOOSE or kind is FORFEIT or kind is RESIGN:
            return 2
    return 1


def write_actions(list steps not None):
    """The JSON list of the steps' actions, one to a line."""
    cdef list parts = []
    for step in steps:
        kind, value = (<tuple?>step)[0], (<tuple>step)[1]
        parts.append(",\n    " if parts else "[\n    ")
        if kind is STOP:
            parts.append('{"type": "stop"}')
        elif kind is CHOOSE:
            parts.append(f'{{"type": "choose", "choice": {encode_basestring_ascii(value)}}}')
        elif kind is FORFEIT:
            parts.append('{"type": "forfeit"}')
        elif kind is RESIGN:
            parts.append(f'{{"type": "resign", "player": {value}}}')
        else:
            parts.append(
                '{"type": "advance", "move": [' if kind is ADVANCE else '{"type": "roll", "dice": ['
            )
            separator = ""
            for number in <tuple?>value:
                parts.append(separator)
                parts.append(NUMERALS[number])
                separator = ", "
            parts.append('], "typed": true}' if kind is TYPED_ROLL else "]}")
    parts.append("\n  ]" if parts else "[]")
    return "".join(parts)


def scan_actions(bytes text not None):
    """What JSON makes of the rolls, moves and stops that `write_actions` wrote, several times
    faster. For any other text, it gives None."""
    cdef const char* at = text
    cdef const char* end = at + len(text)
    cdef list items = []
    while skip(&at, b",\n    " if items else b"[\n    "):
        if skip(&at, b'{"type": "stop"}'):
            items.append({"type": "stop"})
            continue
        if skip(&at, b'{"type": "advance", "move": ['):
            item = {"type": "advance", "move": scan_numbers(&at)}
        elif skip(&at, b'{"type": "roll", "dice": ['):
            item = {"type": "roll", "dice": scan_numbers(&at)}
        else:
            return None
        if skip(&at, b'], "typed": true}'):
            item["typed"] = True
        elif not skip(&at, b"]}"):
            return None
        items.append(item)
    return items if items and skip(&at, b"\n  ]") and at == end else None


cdef inline bint skip(const char** at, const char* expected) noexcept:
    """Move past some text, if it comes next. The NUL that ends a `bytes` matches nothing."""
    if strncmp(at[0], expected, strlen(expected)):
        return False
    at[0] += strlen(expected)
    return True


cdef list scan_numbers(const char** at):
    """Move past as many numbers from 1 to 99 as come next."""
    cdef list numbers = []
    cdef const char* ahead = at[0]
    cdef int number
    while (not numbers or skip(&ahead, b", ")) and c"1" <= ahead[0] <= c"9":
        number = ahead[0] - c"0"
        ahead += 1
        if c"0" <= ahead[0] <= c"9":
            number = 10 * number + ahead[0] - c"0"
            ahead += 1
        numbers.append(number)
        at[0] = ahead
    return numbers


def check_shape(str text not None):
    """Refuse JSON text that is too deep or has too long a list, without building any of it."""
    cdef int commas[NESTING + 1]  # so far, in each list or object that is open
    cdef int depth = 0
    cdef bint quoted = False, escaped = False
    cdef Py_UCS4 letter
    commas[0] = 0
    for letter in text:
        if quoted:
            quoted = escaped or letter != '"'
            escaped = not escaped and letter == "\\"
        elif letter == '"':
            quoted = True
        elif letter == ",":
            commas[depth] += 1
            if commas[depth] >= ACTIONS:
                raise FormatError(f"a saved game holds at most {MAX_ACTIONS:,} actions or items")
        elif letter in "[{":
            if depth == NESTING:
                raise FormatError(f"a saved game nests at most {NESTING} deep")
            depth += 1
            commas[depth] = 0
        elif letter in "]}" and depth:
            depth -= 1
