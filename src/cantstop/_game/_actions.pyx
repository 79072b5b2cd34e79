# cython: cdivision=True
"""The loops that run once per action or letter of a saved game, and the seeded dice."""

from libc.stdint cimport uint64_t

from .._engine._random cimport key_of, throw_of

from enum import Enum

from .._core._errors import CantStopError, FormatError, VariantError, show

cdef enum:
    ACTIONS = 1_000_000
    NESTING = 64

MAX_ACTIONS = ACTIONS

Kind = Enum("Kind", ["ROLL", "TYPED_ROLL", "ADVANCE", "STOP"], module=__name__)

cdef object ROLL = Kind.ROLL, TYPED_ROLL = Kind.TYPED_ROLL
cdef object ADVANCE = Kind.ADVANCE, STOP = Kind.STOP
cdef tuple NUMERALS = tuple([str(number) for number in range(25)])  # every die and column


cpdef tuple dice_of(unsigned throw, unsigned sides):
    """The dice of a throw: its digits in base `sides`, highest first, each plus one."""
    if not 2 <= sides <= 12:
        raise ValueError("dice have 2 to 12 sides")
    return (
        throw // (sides * sides * sides) + 1,
        throw // (sides * sides) % sides + 1,
        throw // sides % sides + 1,
        throw % sides + 1,
    )


cpdef tuple seeded_dice(uint64_t seed, uint64_t n, unsigned sides):
    """Roll number `n` of a seed, counting from 0."""
    return dice_of(throw_of(key_of(seed), n, sides * sides * sides * sides), sides)


def read_object(list pairs not None, /):
    """A JSON object as a dict. A repeated key is refused: readers differ on which one counts."""
    cdef dict fields = {}
    for key, value in pairs:
        if key in fields:
            raise FormatError(f"the saved game gives the field {show(key)} twice")
        fields[key] = value
    return fields


cpdef tuple read_numbers(value, str name):
    """The dice or the move in a piece of parsed JSON."""
    if type(value) is list and len(<list>value) <= 4:
        numbers = tuple(<list>value)
        for number in numbers:
            if type(number) is not int:
                break
        else:
            return numbers
    raise FormatError(f"{name} must be a list of at most four integers, not {show(value)}")


cdef tuple read_action(item):
    """The kind of a saved action, and its dice or move."""
    cdef dict fields
    if type(item) is dict:
        fields = <dict>item
        kind = fields.get("type")
        if kind == "roll" and "dice" in fields:
            if len(fields) == 2:
                return ROLL, read_numbers(fields["dice"], "dice")
            if len(fields) == 3 and type(fields.get("typed")) is bool:
                return TYPED_ROLL if fields["typed"] else ROLL, read_numbers(fields["dice"], "dice")
        elif kind == "advance" and "move" in fields and len(fields) == 2:
            return ADVANCE, read_numbers(fields["move"], "a move")
        elif kind == "stop" and len(fields) == 1:
            return STOP, ()
    raise FormatError(
        'expected {"type": "roll", "dice": [...]} (perhaps with "typed": true), '
        '{"type": "advance", "move": [...]} or {"type": "stop"}'
    )


cdef tuple ascending(tuple move):
    cdef Py_ssize_t step
    for step in range(1, len(move)):
        if move[step - 1] > move[step]:
            return tuple(sorted(move))
    return move


def replay(state, list items not None, seed, Py_ssize_t drawn):
    """Play saved actions from a State, checking each, and return their steps."""
    cdef list steps = []
    cdef tuple values
    cdef unsigned sides = state.rules.sides
    item = None
    try:
        for item in items:
            kind, values = read_action(item)
            if kind is ADVANCE:
                values = ascending(values)
                state = state.advance(values)
            elif kind is STOP:
                state = state.stop()
            else:
                state = state.roll(values)
                if kind is ROLL:
                    # The message leaves out the right dice: it may reach a player.
                    if seed is not None and values != seeded_dice(seed, drawn, sides):
                        raise FormatError("the seed gives other dice, and these are not typed")
                    drawn += 1
            steps.append((kind, values, state, drawn))
    except Exception as error:
        where = f"action {len(steps) + 1} of the saved game, {show(item)}"
        if isinstance(error, CantStopError) and not isinstance(error, VariantError):
            raise FormatError(f"{where}: {error}") from error
        error.add_note(f"while replaying {where}")  # a variant's fault, not the file's
        raise
    return steps


def write_actions(list steps not None):
    """The JSON list of the steps' actions, one to a line."""
    cdef list parts = []
    cdef tuple step
    for step in steps:
        kind = step[0]
        parts.append(",\n    " if parts else "[\n    ")
        if kind is STOP:
            parts.append('{"type": "stop"}')
            continue
        parts.append(
            '{"type": "advance", "move": [' if kind is ADVANCE else '{"type": "roll", "dice": ['
        )
        separator = ""
        for number in <tuple?>step[1]:
            parts.append(separator)
            parts.append(NUMERALS[number])
            separator = ", "
        parts.append('], "typed": true}' if kind is TYPED_ROLL else "]}")
    parts.append("\n  ]" if parts else "[]")
    return "".join(parts)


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
