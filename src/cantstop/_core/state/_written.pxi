# The way to `_formats`, and the part of the notation that is worth compiling.

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(text)

cdef enum:
    # A row for each player and one of markers, at "24:99," a column; then the player and the dice.
    LONGEST_LINE = (MAX_PLAYERS + 1) * ROW * 6 + 64
    LONGEST_REST = 200  # of a line that is read here


# An import statement takes longer than writing a line.
@cache
def _notation_module():
    from .._formats import _notation
    return _notation


@cache
def _dicts_module():
    from .._formats import _dicts
    return _dicts


def _pydantic_core_schema(cls, source, handler):
    from .._formats._pydantic import core_schema
    return core_schema(cls)


def _pydantic_json_schema(cls, schema, handler):
    from .._formats._pydantic import json_schema
    return json_schema(cls, handler)


cdef char* put_number(char* at, unsigned number, char after) noexcept:
    if number > 9:
        at[0] = <char>(48 + number // 10)
        at += 1
    at[0], at[1] = <char>(48 + number % 10), after
    return at + 2


cdef char* put_row(char* at, const uint8_t* row, uint32_t columns, char after) noexcept:
    cdef char* start = at
    cdef unsigned column
    for column in range(2, ROW):
        if has(columns, column) and row[column]:
            at = put_number(put_number(at, column, c":"), row[column], c",")
    if at == start:
        at[0] = c"-"
        at += 2
    at[-1] = after
    return at


cdef str notation_of(State state):
    phase, dice = _pending(state)
    cdef SharedBoard shared = state.shared
    cdef const Rulebook* book = &shared.rules.book
    cdef char line[LONGEST_LINE]
    cdef char* at = line
    cdef int player
    for player in range(book.players):
        at = put_row(at, shared.board.banked[player], book.columns, c"/")
    at[-1], at[0] = c" ", c"p"
    at = put_row(put_number(at + 1, state.turn.player, c" "), state.turn.reach, state.turn.held, 32)
    cdef str text = line[:at - line].decode("ascii")
    if dice is None:
        text += phase
    else:
        at = line
        for die in <tuple>dice:
            at = put_number(at, die, c",")
        text += ("" if phase is PHASES[MOVE] else "choose:") + line[:at - line - 1].decode("ascii")
    if shared.resigned or shared.data:
        rest = players_in(shared.resigned), agenda_of(state), data_in(shared)
        text += _notation_module().write_rest(*rest)
    return text


cdef bint skips(const char** at, const char* text) noexcept:
    cdef size_t size = strlen(text)
    if strncmp(at[0], text, size):
        return False
    at[0] += size
    return True


cdef int scan_number(const char** at) noexcept:
    """One or two digits, or else NOTHING."""
    cdef int number = NOTHING
    while c"0" <= at[0][0] <= c"9" and number < 10:
        number = 10 * max(number, 0) + at[0][0] - 48
        at[0] += 1
        if number == 0:
            break
    return number


cdef dict scan_row(const char** at):
    cdef dict row = {}
    cdef int column, height, last = NOTHING
    if skips(at, "-"):
        return row
    while last == NOTHING or skips(at, ","):
        column = scan_number(at)
        height = scan_number(at) if skips(at, ":") else NOTHING
        if column <= last or height == NOTHING:
            return None
        row[column], last = height, column
    return row


cdef State read_as_written(text, Rules rules):
    """None, unless the line is just as `notation_of` writes one. `_formats` reads the others."""
    if type(text) is not str or not PyUnicode_IS_ASCII(text):
        return None
    cdef const char* start = <const char*>PyUnicode_DATA(text)
    cdef const char* at = start
    cdef list banked = [scan_row(&at)], dice = None
    while len(banked) < rules.book.players and skips(&at, "/"):
        banked.append(scan_row(&at))
    cdef int player = scan_number(&at) if skips(&at, " p") else NOTHING
    markers = scan_row(&at) if skips(&at, " ") else None
    if player == NOTHING or markers is None or None in banked or not skips(&at, " "):
        return None
    if skips(&at, "roll"):
        phase = PHASES[ROLL]
    elif skips(&at, "decide"):
        phase = PHASES[DECIDE]
    elif skips(&at, "over"):
        phase = Phase.OVER
    else:
        phase, dice = PHASES[MOVE], [scan_number(&at)]
        while len(dice) < rules.table.count:
            dice.append(scan_number(&at) if skips(&at, ",") else NOTHING)
        if NOTHING in dice:
            return None
    cdef Py_ssize_t left = len(<str>text) - (at - start)
    if not left:
        return assembled(rules, player, banked, markers, dice and tuple(dice), {}, phase, (), None)
    if left > LONGEST_REST or at[0] != c" " or not c"_" <= at[1] <= c"z":
        return None
    resigned, agenda, data = _notation_module().read_short_rest((<str>text)[at - start:])
    return assembled(rules, player, banked, markers, dice, data, phase, resigned, agenda)
