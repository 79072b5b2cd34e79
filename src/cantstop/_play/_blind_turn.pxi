# A blind bot's turn where no twin has a say: other dice, columns or pairings, and nothing else.

cdef int blind_turn(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, SeededDice* dice
) except -1 nogil:
    """As `_c_turn.turn_loop`. Such a turn ends by itself, as the columns fill up."""
    cdef const Rulebook* book = at.book
    cdef const Entry* entry = &referee.entries[at.turn.roll]
    cdef Move move
    while True:
        if at.turn.phase != MOVE:
            if at.turn.phase == DECIDE and may_stop(NULL, at):
                if bot.wants_stop(None, NULL, bot_state):
                    play_stop(NULL, at)
                    return _c_turn.ENDED
            entry = &referee.entries[next_roll(book, dice)]
            if table.busts(&at.turn, entry):
                play_bust(NULL, at, 0)
                return _c_turn.BUSTED
        pick_blindly(&move, at, entry, bot, bot_state)
        table.advance(book, &at.board, &at.turn, move)


cdef inline int pick_blindly(
    Move* move, const Position* at, const Entry* entry, CompiledBot bot, BotState* bot_state
) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef uint64_t offered, counts
    cdef int count
    if not entry.steps:
        count = table.list_moves(at.book, &at.board, &at.turn, entry, moves)
        move[0] = moves[bot.pick_move(None, NULL, NULL, count, bot_state)]
        return 0
    offered = table.offers(at.book, &at.board, &at.turn, entry)
    counts = running_counts(offered)
    count = bot.pick_move(None, NULL, NULL, counts >> 56, bot_state)
    move[0] = entry.candidates[nth_bit(offered, counts, count)].move
    return 0


# The dice would make the branches of a loop over the bits unpredictable.

cdef inline uint64_t running_counts(uint64_t bits) noexcept nogil:
    """In each byte, how many bits are set in it and below it."""
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return (bits + (bits >> 4) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL


cdef inline unsigned nth_bit(uint64_t bits, uint64_t counts, unsigned n) noexcept nogil:
    cdef uint64_t ones = 0x0101010101010101ULL
    cdef uint64_t passed = ((n * ones | ones << 7) - counts) >> 7 & ones  # the bytes below it
    cdef unsigned each, shift = (passed * ones >> 56) * 8
    n -= counts << 8 >> shift & 255
    bits = bits >> shift & 255
    for each in range(7):
        bits &= bits - (each < n)
    return shift + lowest(bits)
