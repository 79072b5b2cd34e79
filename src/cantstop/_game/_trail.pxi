# A digest of how a game went. Saved games hold it, so it rests on what a State shows to anyone,
# and must stay the same in every release.

cdef dict PHASE_CODES = {"roll": 0, "move": 1, "decide": 2, "choose": 3, "chance": 4, "over": 5}


def trail_through(uint64_t digest, list steps not None):
    """A digest, carried on through each position that some steps passed."""
    cdef State state
    cdef SharedBoard shared = None
    cdef uint64_t board = 0, data = 0
    cdef list states = []
    for step in steps:
        for asked, _, _ in (<tuple?>step)[<int>DRAWS]:
            states.append(asked)
        states.append((<tuple>step)[<int>STATE])
    for each in states:
        state = checked_state(each)
        if state.shared is not shared:
            if shared is None or state.shared.data is not shared.data:
                data = of_text((sorted(state.data.items()), tuple(state.question or ())))
            shared = state.shared
            board = with_board(data, shared)
        digest = with_turn(mixed(digest, board), state)
    return digest


def trail_ending(uint64_t digest, last):
    """A digest as text, with what the last position offers."""
    cdef State state = checked_state(last)
    offers = stop_allowed(state), choices_of(state), scores_of(state), state.winners
    return f"{mixed(digest, of_text(offers)):016x}"


cdef inline uint64_t mixed(uint64_t digest, uint64_t value) noexcept:
    return scramble(digest + value + 1)


cdef uint64_t of_text(plain) except? 0:
    return crc32(ascii(plain).encode())


cdef uint64_t with_board(uint64_t digest, SharedBoard shared) noexcept:
    cdef unsigned player, column
    cdef uint8_t height
    for player in range(shared.rules.book.players):
        for column in range(ROW):
            height = shared.board.banked[player][column]
            if height:
                digest = mixed(digest, player << 16 | column << 8 | height)
    return mixed(digest, shared.resigned)


cdef uint64_t with_turn(uint64_t digest, State state) except? 0:
    cdef uint32_t rest = state.turn.held
    digest = mixed(digest, state.turn.player << 8 | <unsigned>PHASE_CODES[state.phase])
    while rest:
        digest = mixed(digest, lowest(rest) << 8 | state.turn.reach[lowest(rest)])
        rest &= rest - 1
    if state.turn.phase == MOVE and not state.turn.outcome:
        for move in moves_for(state, state.turn.roll):
            for column in <tuple>move:
                digest = mixed(digest, column)
            digest = mixed(digest, 0)
    return digest
