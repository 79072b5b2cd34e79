# For search: the outcomes of the next roll or draw, and a hash that is the same everywhere.

cdef object types_module = None


cdef inline object public_types():
    global types_module
    if types_module is None:  # not on import, as it needs typing
        from . import _types
        types_module = _types
    return types_module


cdef inline object named_tuple(cls, tuple items):
    """`cls(*items)`, without the Python function behind it."""
    cdef tuple arguments = (items,)
    return (<PyTypeObject*>tuple).tp_new(<type>cls, <PyObject*>arguments, NULL)


cdef struct Offer:  # the rolls that offer the same moves
    uint64_t moves  # ten bits each
    int roll  # the first of them
    int offered
    int ways


cdef tuple branches_of(State state):
    cdef dict ways = {}  # by (moves, states)
    cdef State after
    cdef int roll
    if state.turn.phase == DRAW:
        for answer, weight in zip(choices_of(state), weights_of(state)):
            outcome = (), (chosen(state, answer),)
            ways[outcome] = ways.get(outcome, 0) + weight
    elif not may_roll(state):
        raise out_of_turn(state, "roll")
    elif state.shared.plain:
        return plain_branches(state)
    else:
        for roll in range(state.shared.rules.book.roll_count):
            after = rolled(state, roll)
            outcome = (), (after,)
            if awaits_move(after) and not turn_ended(state, after, True):
                moves = moves_for(after, after.turn.roll)
                outcome = moves, tuple([advanced(after, move) for move in moves])
            ways[outcome] = ways.get(outcome, 0) + state.shared.rules.table.weighted[roll][1]
    total, branch = sum(ways.values()), public_types().Branch
    return tuple([named_tuple(branch, (each / total, *outcome)) for outcome, each in ways.items()])


cdef tuple plain_branches(State state):
    cdef const Rulebook* book = &state.shared.rules.book
    cdef Offer* found = <Offer*>allocate(book.roll_count, sizeof(Offer))
    cdef PyObject* known[ROW * ROW]  # by move: its State, borrowed from `branches`
    cdef list branches = []
    cdef tuple moves, states
    cdef Py_ssize_t each, index
    cdef size_t slot
    branch = public_types().Branch
    memset(known, 0, (book.last + 1) * <size_t>ROW * sizeof(PyObject*))
    try:
        for each in range(group_rolls(state, found)):
            moves = moves_of(state.shared.rules.table, found[each].roll, found[each].offered)
            states = PyTuple_New(len(moves)) if moves else (passed_on(state.shared, &state.turn),)
            for index in range(len(moves)):
                move = PyTuple_GET_ITEM(moves, index)
                slot = small_int(PyTuple_GET_ITEM(<object>move, 0)) * ROW
                if PyTuple_GET_SIZE(<object>move) == 2:
                    slot += small_int(PyTuple_GET_ITEM(<object>move, 1))
                after = <object>known[slot] if known[slot] else stepped(state, <tuple>move)
                known[slot] = <PyObject*>after
                Py_INCREF(after)
                PyTuple_SET_ITEM(states, index, after)
            chance = <double>found[each].ways / book.throw_count
            branches.append(named_tuple(branch, (chance, moves, states)))
    finally:
        release(found)
    return tuple(branches)


cdef int group_rolls(State state, Offer* found) except -1:
    """Put the rolls together that offer the same moves, and count the groups."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Roll* dice
    cdef size_t slot, slots = 4 * book.roll_count
    cdef uint16_t* table = <uint16_t*>allocate(slots, sizeof(uint16_t))  # one more than the group
    cdef uint64_t moves
    cdef unsigned offered, rest, k
    cdef int roll, count = 0
    for roll in range(book.roll_count):
        dice = &book.rolls[roll]
        rest = offered = kernel.offers(book, &state.shared.board, &state.turn, dice)
        moves = 0
        while rest:
            k = kernel.lowest(rest)
            moves = moves << 10 | dice.steps[k][0] << 5 | dice.steps[k][1]
            rest &= rest - 1
        slot = (moves * 0x9E3779B97F4A7C15ULL >> 32) * slots >> 32
        while table[slot] and found[table[slot] - 1].moves != moves:
            slot = slot + 1 if slot + 1 < slots else 0
        if not table[slot]:
            found[count] = Offer(moves, roll, offered, 0)
            count += 1
            table[slot] = count
        found[table[slot] - 1].ways += dice.ways
    release(table)
    return count


cdef uint64_t stable_key(State state) except? 0:
    cdef const Turn* turn = &state.turn
    cdef SharedBoard shared = state.shared
    cdef uint64_t key = shared.rules.key or key_of_rules(shared.rules)
    key = stir(key, turn.held | <uint64_t>turn.roll << 32 | <uint64_t>shared.resigned << 48)
    key = stir(key, turn.player | turn.phase << 8 | turn.outcome << 16)
    key = stir_bytes(key, turn.reach, ROW)
    key = stir_bytes(key, <const uint8_t*>shared.board.banked, shared.rules.book.players * <int>ROW)
    return scramble(stir_value(key, shared.data) if shared.data else key)


cdef uint64_t key_of_rules(Rules rules) except? 0:
    cdef uint64_t key = stir_bytes(rules.book.columns, rules.book.top, ROW)
    key = stir_value(key, (rules.fields[:6], rules.book.sides))
    for identity in rules.identities:
        key = stir_value(key, identity[:2])
    rules.key = key
    return key


cdef inline uint64_t stir(uint64_t key, uint64_t word) noexcept:
    key = (key ^ word) * 0xBF58476D1CE4E5B9ULL
    key = (key ^ key >> 29) * 0x94D049BB133111EBULL
    return key ^ key >> 32


cdef uint64_t stir_bytes(uint64_t key, const uint8_t* data, size_t size) noexcept:
    cdef uint64_t word = 0
    cdef size_t at
    for at in range(size):  # byte by byte, for the same key in either byte order
        word = word << 8 | data[at]
        if at & 7 == 7:
            key = stir(key, word)
    return stir(stir(key, word), size)


cdef uint64_t stir_value(uint64_t key, value) except? 0:
    """Values that are equal give the same key. Those that are not plain all give one."""
    cdef bytes text
    if isinstance(value, tuple):
        key = stir(key, len(value) << 2 | 1)
        for member in value:
            key = stir_value(key, member)
        return key
    if isinstance(value, float):
        value = int(value) if value.is_integer() else value.hex()
    if isinstance(value, str):
        text = str.encode(value, "utf-8", "surrogatepass")
        return stir_bytes(stir(key, 2), text, len(text))
    if not isinstance(value, int):
        return stir(key, 3)
    key = stir(key, 4 << (value < 0))
    value = abs(value)
    while value >> 64:
        key, value = stir(key, value & 0xFFFFFFFFFFFFFFFF), value >> 64
    return stir(key, value)
