# Which moves a roll offers and where their steps land, under the `moves` and `landing` hooks.

cdef inline bint moves_are_hooked(State state) noexcept:
    return state.shared.rules.hooked & (1 << <int>MOVES | 1 << <int>LANDING)


cdef tuple moves_for(State state, unsigned roll):
    cdef const Rulebook* book = &state.shared.rules.book
    if moves_are_hooked(state):
        return variant_moves(waiting(state, roll))
    cdef unsigned offered = kernel.offers(book, &state.shared.board, &state.turn, &book.rolls[roll])
    return moves_of(state.shared.rules.table, roll, offered)


cdef inline bint busts(State state, unsigned roll) except -1:
    if is_hooked(state.shared.rules, MOVES):
        return not moves_for(state, roll)
    return kernel.busts(&state.turn, &state.shared.rules.book.rolls[roll])


cdef int bust_throws(State state) except -1:
    cdef const Rulebook* book = &state.shared.rules.book
    cdef int roll, throws = 0
    if not is_hooked(state.shared.rules, MOVES):
        return kernel.bust_throws(book, &state.turn)
    for roll in range(book.roll_count):
        throws += busts(state, roll) * book.rolls[roll].ways
    return throws


cdef tuple standard_moves(State state):
    """What the waiting dice offer before any `moves` hook."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Roll* roll = &book.rolls[state.turn.roll]
    cdef unsigned column = kernel.double_of(roll)
    # Where a double's first step lands decides whether it has a second.
    cdef bint one_step_left = (
        has(state.turn.playable, column) and landing(state, column) == book.top[column]
    )
    cdef unsigned offered = kernel.offers_given(&state.turn, roll, one_step_left)
    return moves_of(state.shared.rules.table, state.turn.roll, offered)


cdef tuple variant_moves(State state):
    cdef Rules rules = state.shared.rules
    cdef tuple moves = standard_moves(state)
    cdef Py_ssize_t index
    for index in range(in_force(rules, MOVES)):
        answer = call_hook(rules, MOVES, index, (state, moves))
        if answer is not moves:
            moves = checked_moves(state, index, answer, moves)
    return moves


cdef tuple checked_moves(State state, Py_ssize_t index, answer, tuple known):
    cdef Rules rules = state.shared.rules
    cdef set moves = set()
    if type(answer) is not tuple:
        raise bad_answer(rules, MOVES, index, answer, "it must return an iterable of moves")
    for given in <tuple>answer:
        try:
            move = tuple(sorted(integers(given, "a move", MAX_STEPS)))
        except TypeError as error:
            raise bad_answer(rules, MOVES, index, answer, error) from None
        if len(move) > MAX_STEPS:
            raise bad_answer(rules, MOVES, index, given, f"a move has at most {<int>MAX_STEPS} steps")
        if move not in known and walked(state, move) is None:
            raise bad_answer(rules, MOVES, index, given, f"not every step is playable in {state!r}")
        moves.add(move)
    return tuple(sorted(moves))


cdef State walked(State state, tuple move):
    """The position after each step of a move, its dice still waiting; None if one is unplayable."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef unsigned height
    for column in move:
        if not 2 <= column < kernel.ROW or not has(state.turn.playable, column):
            return None
        height = landing(state, column)
        state = state_of(state.shared, &state.turn)
        kernel.place(book, &state.turn, column, height)
    return state


cdef int landing(State state, unsigned column) except -1:
    cdef Rules rules = state.shared.rules
    cdef int height = kernel.landing(&rules.book, &state.shared.board, &state.turn, column)
    cdef int lowest = state.shared.board.banked[state.turn.player][column] + 1
    cdef Py_ssize_t index
    for index in range(in_force(rules, LANDING)):
        answer = call_hook(rules, LANDING, index, (state, column, height))
        try:
            height = bounded(answer, "the height", lowest, rules.book.top[column])
        except (TypeError, CantStopError) as error:
            raise bad_answer(rules, LANDING, index, answer, f"on column {column} {error}") from None
    return height
