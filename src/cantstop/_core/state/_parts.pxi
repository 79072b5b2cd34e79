# The parts of a position as Python sees them: mappings out, and checked mappings in.

cdef enum:
    MAX_DATA_ITEMS = 10_000  # keys, values and the members of tuples, together
    MAX_DATA_TEXT = 100_000  # characters, in all keys and strings together
    MAX_DATA_DEPTH = 16
    MAX_DATA_BITS = 256


@cython.final
@cython.internal
cdef class ReadOnlyDict(dict):
    """A copy that refuses edits, which would not reach the State. It prints and dumps as a dict."""

    def __setitem__(self, key, value):
        refuse()

    def __delitem__(self, key):
        refuse()

    def __ior__(self, other):
        refuse()

    def clear(self):
        refuse()

    def pop(self, *args):
        refuse()

    def popitem(self):
        refuse()

    def setdefault(self, *args):
        refuse()

    def update(self, *args, **kwargs):
        refuse()

    def __reduce__(self):
        return dict, (dict(self),)


cdef int refuse() except -1:
    raise TypeError(
        "a State's mappings cannot be changed: make another State, as with state.with_data(...) or "
        "state.replace(...), or a copy with dict(...)"
    )


cdef object read_only():
    """An empty ReadOnlyDict, to be filled through the C API."""
    return ReadOnlyDict.__new__(ReadOnlyDict)


cdef object heights_on(const uint8_t* row, uint32_t columns):
    heights = read_only()
    cdef unsigned column = 2
    while columns >> column:
        if has(columns, column) and row[column]:
            PyDict_SetItem(heights, column, row[column])
        column += 1
    return heights


cdef bint read_plain_row(const Rulebook* book, uint8_t* row, heights) except -1:
    """The usual case, quickly: a dict of small ints, with nothing wrong."""
    cdef PyObject* key
    cdef PyObject* value
    cdef Py_ssize_t at = 0
    cdef size_t column, height
    if type(heights) is not dict and type(heights) is not ReadOnlyDict:
        return False
    memset(row, 0, ROW)
    with cython.critical_section(heights):
        while PyDict_Next(heights, &at, &key, &value):
            column, height = small_int(key), small_int(value)
            if column >= ROW or not 0 < height <= book.top[column]:
                return False
            row[column] = height
    return True


cdef int read_row(const Rulebook* book, uint8_t* row, heights, str name) except -1:
    cdef int column
    cdef uint32_t seen = 0
    if read_plain_row(book, row, heights):
        return 0
    memset(row, 0, ROW)
    for key, value in entries(heights, name, ROW):
        key, value = integer(key, "a column"), integer(value, "a height")
        if not is_column(book, key):
            raise InvalidStateError(
                f"{name}: no column {show(key)}; the columns are {show_columns(book)}"
            )
        column = key
        if not 0 <= value <= book.top[column]:
            raise InvalidStateError(
                f"{name}: column {column} has heights 0 to {book.top[column]}, not {show(value)}"
            )
        if has(seen, column):
            raise InvalidStateError(f"{name}: column {column} is given twice")
        seen |= 1u << column
        row[column] = value
    return 0


cdef int read_board(const Rulebook* book, Board* board, banked) except -1:
    cdef tuple rows = sequence(banked, "banked", book.players)
    cdef int player, rival, column
    if len(rows) != book.players:
        raise InvalidStateError(
            f"the rules seat {book.players}, but tokens are given for "
            f"{len(rows) if len(rows) < book.players else 'more'}"
        )
    memset(board, 0, sizeof(Board))
    for player in range(book.players):
        read_row(book, board.banked[player], rows[player], "banked")
    for column in range(2, book.last + 1):
        for player in range(book.players if book.top[column] else 0):
            if board.banked[player][column] != book.top[column]:
                continue
            for rival in range(book.players):
                if rival != player and board.banked[rival][column]:
                    raise InvalidStateError(
                        f"player {rival} cannot have a token on column {column}: "
                        f"player {player} has claimed it"
                    )
            claim(book, board, player, column)
    return 0


cdef int read_markers(const Rulebook* book, const Board* board, Turn* turn, markers) except -1:
    """Place markers in a turn that has just begun."""
    cdef uint8_t heights[ROW]
    cdef int column
    read_row(book, heights, markers, "markers")
    for column in range(2, ROW):
        if not heights[column]:
            continue
        if has(board.claimed, column):
            raise InvalidStateError(f"a marker cannot be on column {column}: it is claimed")
        if heights[column] <= turn.reach[column]:
            raise InvalidStateError(
                f"the marker on column {column} is at {heights[column]}, but must be above "
                f"player {turn.player}'s token at {turn.reach[column]}"
            )
        if not turn.free:
            raise InvalidStateError(
                f"too many markers in {show(markers)}: the rules have {book.markers}"
            )
        place(book, turn, column, heights[column])
    return 0


cdef struct Room:
    Py_ssize_t items
    Py_ssize_t text


cdef tuple read_data(data):
    """A State's data as sorted pairs of plain values."""
    cdef Room room = Room(MAX_DATA_ITEMS, MAX_DATA_TEXT)
    cdef dict plain = {}
    cdef list pairs
    if type(data) is dict and len(<dict>data) <= MAX_DATA_ITEMS:
        pairs = list((<dict>data).items())
        for key, value in pairs:  # the usual case, quickly: nothing needs converting
            if type(key) is not str or read_value(key, &room, 0) is not key:
                break
            if read_value(value, &room, 0) is not value:
                break
        else:
            pairs.sort()
            return tuple(pairs)
        room = Room(MAX_DATA_ITEMS, MAX_DATA_TEXT)
    for key, value in entries(data, "data", MAX_DATA_ITEMS):
        if not isinstance(key, str):
            raise TypeError(f"the keys of data must be strings, not {show(key)}")
        plain[read_value(key, &room, 0)] = read_value(value, &room, 0)
    return tuple(sorted(plain.items()))


cdef object read_value(value, Room* room, int depth):
    room.items -= 1
    if isinstance(value, str):
        if type(value) is not str:
            value = str.__str__(value)  # a subclass could be mutable
        room.text -= len(value)
    if room.items < 0 or room.text < 0 or depth > MAX_DATA_DEPTH:
        raise InvalidStateError(
            f"data may hold {<int>MAX_DATA_ITEMS} keys and values, {<int>MAX_DATA_TEXT} "
            f"characters, and tuples nested {<int>MAX_DATA_DEPTH} deep"
        )
    if value is None or isinstance(value, (str, bool)) or small_int(<PyObject*>value):
        return value
    if isinstance(value, tuple):
        return tuple([read_value(member, room, depth + 1) for member in value])
    if is_bool(value):
        return bool(value)
    if not PyIndex_Check(value):
        raise TypeError(f"data holds strings, ints, bools, None and tuples, not {show(value)}")
    value = integer(value, "data")
    if value.bit_length() > MAX_DATA_BITS:
        raise InvalidStateError(f"an int in data may have at most {<int>MAX_DATA_BITS} bits")
    return value
