# A position for `odds` that play cannot reach.

def holding(state, columns):
    """A turn with a marker on the first space of just these columns, and no other to place.

    The board must be empty. The rules must be `uncached`: filed answers know only real positions.
    """
    cdef State start = checked_state(state)
    cdef State held = state_of(start.shared, &start.turn)
    cdef const Rulebook* book = &start.shared.rules.book
    kernel.begin_turn(book, &start.shared.board, &held.turn, start.turn.player)
    for column in start.shared.rules.columns:
        if column in columns:
            held.turn.free = 1
            kernel.place(book, &held.turn, column, 1)
            held.turn.playable = book.columns
    held.turn.free, held.turn.playable = 0, held.turn.held
    kernel.await_decision(&held.turn)
    return held
