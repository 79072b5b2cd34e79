# The tables between an encoding's action numbers and the engine's moves.

cdef inline int number_moves(Games* batch, tuple moves, size_t action_count) except -1:
    cdef size_t action
    batch.action_count = action_count
    batch.move_of = <Move*>allocate(action_count, sizeof(Move))
    batch.number_of = <uint16_t*>allocate(ROW * ROW * ROW, sizeof(uint16_t))
    memset(batch.move_of, ROW, action_count * sizeof(Move))  # what no roll offers
    for action, move in enumerate(moves, STOP_ACTION + 1):
        if len(move) <= MAX_GROUPS:
            batch.move_of[action] = packed(move)
            batch.number_of[place_of(batch.move_of[action])] = <uint16_t>action
    return number_candidates(batch) if batch.sweeps else 0


cdef inline int number_candidates(Games* batch) except -1:
    cdef int roll, candidate
    cdef uint8_t* bits
    cdef Move move
    memset(&move, 0, sizeof(Move))
    batch.action_of = <uint16_t*>allocate(batch.book.roll_count * CANDIDATES, sizeof(uint16_t))
    batch.bit_of = <uint8_t*>allocate(batch.book.roll_count, batch.action_count)
    for roll in range(batch.book.roll_count):
        bits = batch.bit_of + roll * batch.action_count
        memset(bits, NEVER, batch.action_count)
        bits[ROLL_ACTION], bits[STOP_ACTION] = MAY_ROLL, MAY_STOP
        for candidate in range(CANDIDATES):
            memcpy(move.steps, batch.book.rolls[roll].steps[candidate], 2)
            if move.steps[0]:
                batch.action_of[roll * CANDIDATES + candidate] = batch.number_of[place_of(move)]
                bits[batch.number_of[place_of(move)]] = candidate
    return 0
