# Counting action sequences: one number that any slip in the rules would change.

cdef enum:
    MAX_DEPTH = 32
    NODES_BETWEEN_SIGNALS = 1 << 20


def perft(state, depth):
    """The number of sequences of exactly ``depth`` actions from a position, up to depth 32.

    Each distinct sorted roll is one action, as is each legal move, a stop, and each choice or
    answer. The count grows about twentyfold with each level; Ctrl-C interrupts it.

    >>> [perft(State(), depth) for depth in range(4)]
    [1, 126, 231, 29337]
    """
    cdef State start = checked_state(state)
    cdef int levels = bounded(depth, "depth", 0, MAX_DEPTH)
    cdef unsigned nodes = 0
    cdef int64_t total
    if not start.shared.plain:
        return count_with_hooks(start, levels)
    with nogil:
        total = count(&start.shared.rules.book, &start.shared.board, &start.turn, levels, &nodes)
    return total


cdef int64_t count(
    const Rulebook* book, const Board* board, const Turn* turn, int depth, unsigned* nodes
) except -1 nogil:
    cdef const Roll* roll = &book.rolls[turn.roll]
    cdef int64_t total = 0
    cdef unsigned offered
    cdef int k
    cdef Board banked
    cdef Turn after
    if depth == 0 or turn.outcome:
        return depth == 0
    nodes[0] += 1
    if nodes[0] % NODES_BETWEEN_SIGNALS == 0:
        with gil:
            PyErr_CheckSignals()

    if turn.phase == MOVE:
        offered = kernel.offers(book, board, turn, roll)
        for k in range(CANDIDATES):
            if offered >> k & 1:
                after = turn[0]
                kernel.advance(book, board, &after, roll.steps[k][0], roll.steps[k][1])
                total += count(book, board, &after, depth - 1, nodes)
        return total

    if turn.phase == DECIDE and kernel.may_stop(book, board, turn):
        banked, after = board[0], turn[0]
        kernel.stop(book, &banked, &after)
        total += count(book, &banked, &after, depth - 1, nodes)
    if depth == 1:
        return total + book.roll_count
    for k in range(book.roll_count):
        after = turn[0]
        if kernel.busts(turn, &book.rolls[k]):
            kernel.pass_turn(book, board, &after)
        else:
            kernel.await_move(&after, k)
        total += count(book, board, &after, depth - 1, nodes)
    return total


cdef int64_t count_with_hooks(State state, int depth) except -1:
    cdef int roll, roll_count = state.shared.rules.book.roll_count
    cdef int64_t total = 0
    if depth == 0 or state.turn.outcome:
        return depth == 0
    pause()
    for name in choices_of(state):
        total += count_with_hooks(chosen(state, name), depth - 1)
    if state.turn.phase >= CHOOSE:
        return total
    if state.turn.phase == MOVE:
        for move in moves_for(state, state.turn.roll):
            total += count_with_hooks(advanced(state, move), depth - 1)
        return total
    if stop_allowed(state):
        total += count_with_hooks(stopped(state), depth - 1)
    if depth == 1:
        return total + roll_count
    for roll in range(roll_count):
        total += count_with_hooks(rolled(state, roll), depth - 1)
    return total
