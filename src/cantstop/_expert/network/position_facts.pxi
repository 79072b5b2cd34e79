# What the Judge reads from a Position: its key, the odds of its dice, and its scores.

cdef inline bint uses(const Judge* judge, Hook hook) noexcept nogil:
    return judge.hooked >> <int>hook & 1


cdef inline bint alters_busts(const Judge* judge) noexcept nogil:
    """Whether the hooks have a say in which rolls bust."""
    return uses(judge, MOVES) or uses(judge, MAY_CLIMB) or uses(judge, AFTER_ROLL)


cdef inline unsigned resigned_in(const Position* at) noexcept nogil:
    return (<SharedBoard>at.origin).resigned if at.origin else 0


cdef inline bint has_data(const Position* at) noexcept nogil:
    """Whether State.data holds more than the Position's memory."""
    return at.origin and tuple_size(<PyObject*>(<SharedBoard>at.origin).data)


cdef inline uint64_t mix(uint64_t key, const void* data, size_t size) noexcept nogil:
    cdef uint64_t eight
    cdef size_t start
    for start in range(0, size, 8):
        memcpy(&eight, <const char*>data + start, 8)
        key = (key ^ eight) * 0x9E3779B97F4A7C15ULL
        key ^= key >> 29
    return key


cdef inline uint64_t key_for(const Judge* judge, const Position* at, uint64_t kind) noexcept nogil:
    """A hash of a position, and of what is being asked about it."""
    cdef size_t unused = (<int>MAX_PLAYERS - judge.book.players) * <int>ROW & ~7
    cdef uint64_t key = mix(kind + 1, &at.turn, sizeof(Turn))
    key = scramble(key) ^ mix(1, &at.board, sizeof(Board) - unused)
    if judge.referee:
        key = mix(key, at.memory, sizeof(at.memory))
        if has_data(at) or resigned_in(at):
            key = scramble(scramble(key + judge.salt) + <size_t>at.origin)
    return scramble(key)


cdef inline uint32_t sums_of(const Judge* judge, unsigned roll) noexcept nogil:
    return judge.entries[roll].sums if judge.entries else judge.book.rolls[roll].sums


cdef inline int ways_of(const Judge* judge, unsigned roll) noexcept nogil:
    return judge.entries[roll].ways if judge.entries else judge.book.rolls[roll].ways


cdef bint dice_bust(const Judge* judge, const Position* at, unsigned roll) noexcept nogil:
    return not at.turn.playable & sums_of(judge, roll)


cdef const Odds* odds_of(Judge* judge, const Position* at) noexcept nogil:
    cdef uint32_t key = at.turn.playable | 1
    cdef Odds* odds = &judge.odds[(<uint32_t>(key * 0x9E3779B1U) >> 16) % (4 * CACHE_SIZE)]
    cdef int roll, ways, most = 0, throws = 0
    if odds.playable != key:
        for roll in range(judge.book.roll_count):
            ways = ways_of(judge, roll) * dice_bust(judge, at, roll)
            throws += ways
            if ways > most:
                most, odds.roll = ways, roll
        odds.playable, odds.risk = key, <float>throws / judge.book.throw_count
    return odds


cdef int read_scores(
    const Judge* judge, const Position* at, const Board* board, Worth* worth
) except -1 nogil:
    cdef int player
    memset(worth, 0, sizeof(Worth))
    if uses(judge, SCORES):
        return ask_scores(judge, at, worth)
    for player in range(judge.book.players):
        worth.of[player] = board.claim_count[player]
    return 0


cdef int ask_scores(const Judge* judge, const Position* at, Worth* worth) except -1 with gil:
    cdef tuple scores = scores_of((<Referee>judge.referee).state_at(at))
    cdef int player
    for player in range(judge.book.players):
        worth.of[player] = within_reason(scores[player])
    return 0


cdef float within_reason(number) except? -1:
    return min(max(number, -<int>MAX_NUMBER), <int>MAX_NUMBER)


static_assert(sizeof(int) * <int>MAX_MEMORY % 8 == 0)  # `mix` reads eight bytes at a time
