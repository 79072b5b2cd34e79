# Hooks are pure, so an answer holds wherever the parts of the State that the hook read are the
# same. A hook is shown a copy of the State that notes those reads, and its answers are filed under
# every part that it has ever read. Filed answers never change, so threads share them freely.

cdef enum:  # the parts
    PLAYER = 1
    PHASE = 2
    DICE = 4
    MARKERS = 8
    BANKED = 16
    CLAIMS = 32
    DATA = 64
    EVERYTHING = 255  # with the rest of the engine, since the hook called on it
    CONTEXT = 256  # the hooks that are running, which limit the engine's answers about any State

cdef enum:
    MAX_KEY = 1024  # bytes; a position with a longer key is not filed
    FIRST_SLOTS = 16
    MOST_SLOTS = 4096  # for each hook of each variant
    MOST_ITEMS = 128  # in an answer that is filed


cdef struct Key:
    size_t size  # past MAX_KEY if it did not fit
    unsigned reads
    uint64_t hash
    uint8_t text[MAX_KEY + 8]


@cython.final
@cython.internal
@cython.no_gc
cdef class Filed:
    cdef bytes key
    cdef object answer


cdef inline int note(State state, unsigned parts) except -1:
    if state.shared.watched:
        state.shared.reads |= parts
        if state.shared.unasked and parts & (PHASE | DICE):
            judge_late(state)
    return 0


cpdef State checked_state(state):
    if not isinstance(state, State):
        raise TypeError(f"state must be a State, not {show(state)}")
    note(<State>state, EVERYTHING)
    return <State>state


cdef State watched_copy(State state):
    cdef SharedBoard shared = copy_of(state.shared)
    shared.views = views_of(state.shared)
    shared.watched, shared.plain = True, False
    return state_of(shared, &state.turn)


cdef object ask(Override override, State state, tuple arguments):
    """A hook's checked answer about a State. The other arguments are plain values."""
    cdef Key key
    cdef list answers
    cdef Filed filed = None
    cdef Rules rules = state.shared.rules
    if not override.caches:
        answer = call_hook(rules, override, (state,) + arguments)
        return checked_answer(override, state, arguments, answer)
    cdef int repeats = repeats_due(override, True)
    cdef bint trusted = is_trusted(override), nested
    write_key(&key, override, state, arguments)
    with cython.critical_section(override):
        answers = override.answers
    if key.size <= MAX_KEY and answers is not None:
        filed = <Filed>answers[key.hash & len(answers) - 1]
        if filed is not None:
            if len(filed.key) != key.size or memcmp(<const char*>filed.key, key.text, key.size):
                filed = None
            elif trusted and not repeats and not on_probation(override):
                return filed.answer

    cdef State shown = watched_copy(state)
    answer = call_hook(rules, override, (shown,) + arguments, &nested)
    answer = checked_answer(override, state, arguments, answer)
    if trusted:
        repeats += excuse_own_changes(override)
    if filed is not None and filed.answer != answer:
        raise impure(override, filed.answer, answer)
    for _ in range(repeats - (filed is not None)):
        again = call_hook(rules, override, (shown,) + arguments)
        again = checked_answer(override, state, arguments, again)
        if again != answer:
            raise impure(override, answer, again)
    cdef unsigned reads = shown.shared.reads | (CONTEXT if nested else 0)
    if reads & ~key.reads:
        with cython.critical_section(override):
            override.reads |= reads
        write_key(&key, override, state, arguments)
    elif filed is not None:
        return answer
    if key.size <= MAX_KEY and not reads & ~key.reads:
        file_answer(override, &key, answer)
    return answer


cdef int file_answer(Override override, const Key* key, answer) except -1:
    cdef Filed filed = Filed.__new__(Filed)
    cdef list answers
    if type(answer) is tuple and len(<tuple>answer) > MOST_ITEMS:
        return 0
    filed.key, filed.answer = (<const char*>key.text)[:key.size], answer
    with cython.critical_section(override):
        answers = override.answers
        override.misses += 1
        # Most Rules play one game or one request, so the table grows only with use.
        if answers is None:
            answers = override.answers = [None] * FIRST_SLOTS
        elif len(answers) < MOST_SLOTS and override.misses > 2 * len(answers):
            answers = override.answers = [None] * (4 * len(answers))
    answers[key.hash & len(answers) - 1] = filed
    return 0


cdef int write_key(Key* key, Override override, State state, tuple arguments) except -1:
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Board* board = &state.shared.board
    cdef const Turn* turn = &state.turn
    cdef unsigned reads = override.reads
    cdef uint32_t rest
    key.size, key.reads = 0, reads
    put(key, reads | state.shared.resigned << 16 | (turn.player << 24 if reads & PLAYER else 0))
    if reads & (PHASE | DICE):
        put(key, turn.phase | turn.outcome << 8 | (turn.roll << 16 if reads & DICE else 0))
    if reads & MARKERS:
        put(key, turn.held)
        rest = turn.held
        while rest:
            put(key, turn.reach[kernel.lowest(rest)])
            rest &= rest - 1
    if reads & BANKED:
        put_bytes(key, board.banked, book.players * <size_t>kernel.ROW)
    elif reads & CLAIMS:
        put(key, board.claimed)
        rest = board.claimed
        while rest:
            put(key, claimant(book, board, kernel.lowest(rest)))
            rest &= rest - 1
    if reads & DATA:
        put_value(key, state.shared.data)
    put_value(key, arguments)
    if reads & CONTEXT:
        context = context_of(state.shared.rules, override.hook)
        if context is None:
            key.size = MAX_KEY + 1
        else:
            put_bytes(key, <const char*>context, len(context))
    if key.size <= MAX_KEY:
        memset(key.text + key.size, 0, 8)
        key.hash = mix(0, key.text, key.size + 7)
    return 0


cdef inline void put_bytes(Key* key, const void* source, size_t size) noexcept:
    if key.size + size <= MAX_KEY:
        memcpy(key.text + key.size, source, size)
    key.size += size


cdef inline void put(Key* key, uint32_t number) noexcept:
    put_bytes(key, &number, sizeof(number))


cdef inline int put_value(Key* key, value) except -1:
    """Spell out a plain value. Unlike `==`, this tells 1 from True, as a hook can."""
    cdef size_t number = small_int(<PyObject*>value)
    if not 0 < number < 1 << 28:
        return put_other(key, value)
    put(key, <uint32_t>number << 3)
    return 0


cdef int put_other(Key* key, value) except -1:
    cdef Py_ssize_t index
    if key.size > MAX_KEY:
        return 0
    if type(value) is tuple:
        put(key, <uint32_t>len(<tuple>value) << 3 | 1)
        for index in range(PyTuple_GET_SIZE(value)):
            put_value(key, <object>PyTuple_GET_ITEM(value, index))
    elif value is None or type(value) is bool:
        put(key, (value is None) << 4 | (value is True) << 3 | 2)
    elif type(value) is str:
        put(key, <uint32_t>len(<str>value) << 6 | PyUnicode_KIND(value) << 3 | 3)
        put_bytes(key, PyUnicode_DATA(value), len(<str>value) * PyUnicode_KIND(value))
    else:
        put(key, 4)
        if value:
            put(key, 5)
            put_value(key, str(value))
    return 0
