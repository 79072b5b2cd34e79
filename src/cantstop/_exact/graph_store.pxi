# Numbering the positions of a Graph. Stored solutions hold these keys.
#
# A key is the mover plus 16 times the player asked, the phase and the outcome; the roll (two bytes)
# and the number of the origin (four); on each column the marker and every token; and the memory
# (four bytes for each key). Numbers are little-endian.

cdef enum:
    KEY_HEAD = 9
    BEYOND = 128  # added to the phase
    LONGEST_KEY = KEY_HEAD + ROW * (MAX_PLAYERS + 1) + 4 * MAX_MEMORY
    MAX_DATA = 10_000  # different values of State.data; a counter without end soon gets here


cdef int reserve(Graph graph, Array* array, size_t count) except -1:
    if count <= array.room:
        return 0
    cdef size_t room = max(count, array.room + array.room // 2 + 64)
    if room > (graph.memory_limit - graph.memory) // array.item_size:
        raise CantStopError(
            f"cannot solve these rules: after {graph.nodes.count:,} positions they need more than "
            f"the memory_limit of {graph.memory_limit:,} bytes; use fewer or shorter columns, or "
            "raise the limit"
        )
    cdef char* items = <char*>allocate(room, array.item_size)
    if array.items:
        memcpy(items, array.items, array.count * array.item_size)
    release(array.items)
    graph.memory += (room - array.room) * array.item_size
    array.items, array.room = items, room
    return 0


cdef inline void* append(Graph graph, Array* array) except NULL:
    reserve(graph, array, array.count + 1)
    array.count += 1
    return array.items + (array.count - 1) * array.item_size


cdef void discard(Graph graph, Array* array) noexcept:
    release(array.items)
    graph.memory -= array.room * array.item_size
    array.items, array.count, array.room = NULL, 0, 0


cdef inline void put(uint8_t* key, uint32_t number, int size) noexcept:
    cdef int each
    for each in range(size):
        key[each] = number >> 8 * each & 255


cdef inline uint32_t take(const uint8_t* key, int size) noexcept:
    cdef uint32_t number = 0
    cdef int each
    for each in range(size):
        number |= <uint32_t>key[each] << 8 * each
    return number


cdef int write_key(Graph graph, const Position* at, uint8_t* key) except -1:
    cdef int column, each
    if at.origin != graph.last_origin:
        graph.last_number = number_origin(graph, at)
        graph.last_origin = at.origin
    key[0], key[1], key[2] = at.turn.player | at.turn.asked << 4, at.turn.phase, at.turn.outcome
    put(key + 3, at.turn.roll, 2)
    put(key + 5, graph.last_number, 4)
    key += <int>KEY_HEAD
    for column in range(2, at.book.last + 1):
        if not at.book.top[column]:
            continue
        key[0] = at.turn.reach[column] if kernel.has(at.turn.held, column) else 0
        for each in range(graph.players):
            key[1 + each] = at.board.banked[each][column]
        key += 1 + graph.players
    for each in range(len(graph.referee.keys)):
        put(key + 4 * each, at.memory[each], 4)
    return 0


cdef Py_ssize_t number_origin(Graph graph, const Position* at) except -1:
    cdef SharedBoard origin = <SharedBoard>at.origin
    number = graph.known_origins.get(<size_t>at.origin)
    if number is None:
        text = ascii((origin.data, origin.resigned))
        if graph.expands_all and text not in graph.origin_numbers:
            if len(graph.origin_numbers) >= MAX_DATA:
                raise CantStopError(
                    f"cannot solve these rules: their positions have more than {<int>MAX_DATA:,} "
                    f"different values of data and questions, such as {show(dict(origin.data))}; "
                    "does a count grow without end?"
                )
        number = graph.origin_numbers.setdefault(text, len(graph.origin_numbers))
        graph.origins[number] = origin, at.compiled
        graph.known_origins[<size_t>at.origin] = number
    return number


cdef int read_key(Graph graph, const uint8_t* key, Position* at) except -1:
    cdef const Rulebook* book = &graph.referee.rules.book
    cdef const uint8_t* row = key + <int>KEY_HEAD
    cdef int column, each
    origin, at.compiled = graph.origins[take(key + 5, 4)]
    at.book, at.origin = book, <void*>origin
    memset(&at.board, 0, sizeof(at.board))
    for column in range(2, at.book.last + 1):
        if not at.book.top[column]:
            continue
        for each in range(graph.players):
            at.board.banked[each][column] = row[1 + each]
            if row[1 + each] == book.top[column]:
                at.board.claimed |= kernel.bit(column)
                at.board.claim_count[each] += 1
        row += 1 + graph.players
    for each in range(MAX_MEMORY):
        at.memory[each] = NOTHING
    for each in range(len(graph.referee.keys)):
        at.memory[each] = <int32_t>take(row + 4 * each, 4)
    kernel.begin_turn(book, &at.board, &at.turn, key[0] & 15)
    at.turn.asked = key[0] >> 4
    row = key + <int>KEY_HEAD
    for column in range(2, at.book.last + 1):
        if not at.book.top[column]:
            continue
        if row[0]:
            kernel.place(book, &at.turn, column, row[0])
        row += 1 + graph.players
    at.turn.phase, at.turn.outcome, at.turn.roll = key[1] & ~BEYOND, key[2], take(key + 3, 2)
    return 0


cdef uint32_t* slot_for(Graph graph, const uint8_t* key) noexcept:
    """Where one more than the number of a key's node is kept: 0 if there is none."""
    cdef uint32_t* slots = <uint32_t*>graph.slots.items
    cdef size_t each, size = graph.keys.item_size, last = graph.slots.count - 1
    cdef uint64_t digest = 0
    for each in range(0, size - 3, 4):
        digest = (digest ^ take(key + each, 4)) * 0x9E3779B97F4A7C15ULL
        digest ^= digest >> 32
    each = scramble(digest + take(key + size - 4, 4)) & last
    while slots[each] and memcmp(graph.keys.items + (slots[each] - 1) * size, key, size):
        each = each + 1 & last
    return slots + each


cdef int fill_slots(Graph graph, size_t count) except -1:
    """Index the nodes afresh, with room for at least `count`."""
    cdef size_t node, size = max(graph.slots.count, <size_t>256)
    while size < 2 * count:
        size *= 2
    reserve(graph, &graph.slots, size)
    graph.slots.count = size
    memset(graph.slots.items, 0, size * sizeof(uint32_t))
    for node in range(graph.nodes.count):
        slot_for(graph, <uint8_t*>graph.keys.items + node * graph.keys.item_size)[0] = node + 1
    return 0


cdef int add_node(Graph graph, const uint8_t* key) except -1:
    if graph.nodes.count >= graph.position_limit:
        raise CantStopError(
            f"cannot solve these rules: they have more than the position_limit of "
            f"{graph.position_limit:,} positions; use fewer or shorter columns, or raise the limit"
        )
    if 2 * (graph.nodes.count + 1) > graph.slots.count:
        fill_slots(graph, graph.nodes.count + 1)
    memcpy(append(graph, &graph.keys), key, graph.keys.item_size)
    append(graph, &graph.values)
    memset(append(graph, &graph.nodes), 0, sizeof(Node))
    slot_for(graph, key)[0] = graph.nodes.count
    return 0
