# cython: boundscheck=False, wraparound=False, cdivision=True
"""The rules of Can't Stop. What restates them for speed is tested against this.

Nothing here checks its arguments or needs the GIL. A set of columns is a mask with bit c for
column c. Column 0 stands for "no column": it is in no mask, and a step on it does nothing.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cdef enum:
    MIN_SIDES = 2
    MAX_SIDES = 12
    MAX_PLAYERS = 6
    MAX_MARKERS = 8
    MAX_HEIGHT = 99
    ROW = 25  # an array indexed by column
    CANDIDATES = 9  # the moves that one roll could ever offer
    BANDS = 4  # columns 2 to 7, 8 to 13, 14 to 19, and the rest
    BAND = 6  # columns in a band

cdef enum:  # Rulebook.occupied
    STACK, JUMP, NO_STOP

cdef enum:  # Turn.phase
    ROLL, MOVE, DECIDE

cdef enum:  # Turn.outcome is 0 during play, then OVER plus a bit for each winner
    OVER = 128


cdef struct Roll:
    uint32_t sums
    # With pairings a+z, b+y and c+x, where a < b < c <= x < y < z, the candidates are
    #     a, a+z, b, b+y, c, c+x, x, y, z
    # which is their sorted order. A repeated pairing is left as zeros; a double is always c+x.
    uint8_t steps[CANDIDATES][2]
    uint8_t dice[4]  # ascending
    uint8_t ways  # how many throws show these dice
    uint8_t twice  # see double_of
    # By band, then by which of its columns are playable: the candidates that these leave
    # possible, and above them a bit for each pairing of two columns that may be played whole.
    uint16_t possible[BANDS][1 << BAND]


cdef struct Rulebook:
    const Roll* rolls  # each distinct roll once, in ascending order
    const uint16_t* roll_of_throw  # index into rolls; a throw is its dice less one, in base `sides`
    int roll_count
    int throw_count
    uint32_t columns
    uint8_t top[ROW]
    uint8_t players
    uint8_t sides
    uint8_t markers
    uint8_t columns_to_win
    uint8_t occupied
    uint8_t last  # the highest column


cdef struct Board:  # what only a stop changes; without padding, so memcmp compares it
    uint32_t claimed
    uint8_t claim_count[MAX_PLAYERS]
    uint8_t banked[MAX_PLAYERS][ROW]


cdef struct Turn:  # without padding too
    uint32_t held  # columns with a marker
    uint32_t playable  # columns that can take a step now
    uint16_t roll  # the dice that wait in MOVE; otherwise 0
    uint8_t player
    uint8_t phase
    uint8_t free  # markers not yet placed
    uint8_t outcome
    uint8_t reach[ROW]  # the player's marker on each column, or else the player's token
    uint8_t asked  # the player who must answer a variant's question; otherwise 0


# Not in a header: users compile this file into their own modules, with no include path.
cdef extern from *:
    """
    static const unsigned char cantstop_lowest_by_top_bits[64] = {
        0, 1, 48, 2, 57, 49, 28, 3, 61, 58, 50, 42, 38, 29, 17, 4,
        62, 55, 59, 36, 53, 51, 43, 22, 45, 39, 33, 30, 24, 18, 12, 5,
        63, 47, 56, 27, 60, 41, 37, 16, 54, 35, 52, 21, 44, 32, 23, 11,
        46, 26, 40, 15, 34, 20, 31, 10, 25, 14, 19, 9, 13, 8, 7, 6
    };
    static const unsigned short cantstop_candidates_of_pairings[8] = {
        0, 0x103, 0x08C, 0x18F, 0x070, 0x173, 0x0FC, 0x1FF
    };
    """
    const uint8_t LOWEST_BY_TOP_BITS "cantstop_lowest_by_top_bits"[64]
    # By a mask of pairings, their candidates: 0, 1 and 8; then 2, 3 and 7; then 4, 5 and 6.
    const uint16_t CANDIDATES_OF_PAIRINGS "cantstop_candidates_of_pairings"[8]


cdef inline uint32_t bit(unsigned column) noexcept nogil:
    return (<uint32_t>1 << column) & ~<uint32_t>1


cdef inline bint has(uint32_t columns, unsigned column) noexcept nogil:
    return columns >> column & 1


cdef inline unsigned lowest(uint64_t bits) noexcept nogil:
    """The number of the lowest bit that is set, by way of a de Bruijn sequence."""
    return LOWEST_BY_TOP_BITS[(bits & -bits) * 0x03F79D71B4CB0A89ULL >> 58]


cdef inline void begin_turn(
    const Rulebook* book, const Board* board, Turn* turn, unsigned player
) noexcept nogil:
    turn.held = 0
    turn.playable = book.columns & ~board.claimed
    turn.roll = 0
    turn.player = player
    turn.phase = ROLL
    turn.free = book.markers
    turn.outcome = 0
    memcpy(turn.reach, board.banked[player], ROW)
    turn.asked = 0


cdef inline void begin_game(const Rulebook* book, Board* board, Turn* turn) noexcept nogil:
    memset(board, 0, sizeof(Board))
    begin_turn(book, board, turn, 0)


cdef inline bint rival_at(
    const Rulebook* book, const Board* board, const Turn* turn, unsigned column, unsigned height
) noexcept nogil:
    cdef unsigned player
    for player in range(book.players):
        if player != turn.player and board.banked[player][column] == height:
            return True
    return False


cdef inline unsigned landing(
    const Rulebook* book, const Board* board, const Turn* turn, unsigned column
) noexcept nogil:
    """The height at which a step on a playable column lands."""
    cdef unsigned height = turn.reach[column] + 1
    if book.occupied == JUMP:
        # This ends at the top: a token there would have closed the column.
        while rival_at(book, board, turn, column, height):
            height += 1
    return height


cdef inline void place(
    const Rulebook* book, Turn* turn, unsigned column, unsigned height
) noexcept nogil:
    """Put a marker at a height of a playable column."""
    cdef uint32_t here = bit(column)
    turn.free -= (here & ~turn.held) != 0
    turn.held |= here
    turn.reach[column] = height
    # Masks in place of branches: the dice make these tests unpredictable.
    turn.playable &= turn.held | -<uint32_t>(turn.free != 0)
    turn.playable &= ~(here & -<uint32_t>(height == book.top[column]))


cdef inline bint busts(const Turn* turn, const Roll* roll) noexcept nogil:
    return not (turn.playable & roll.sums)


cdef inline unsigned double_of(const Roll* roll) noexcept nogil:
    """The column that a pairing of this roll gives twice, or 0."""
    return roll.twice


cdef inline unsigned possible(const Roll* roll, size_t columns) noexcept nogil:
    """What `Roll.possible` leaves, over all the bands."""
    cdef unsigned left = roll.possible[0][columns >> 2 & 63] & roll.possible[1][columns >> 8 & 63]
    if roll.sums >> 14:  # six-sided dice need only two bands
        left &= roll.possible[2][columns >> 14 & 63] & roll.possible[3][columns >> 20]
    return left


cdef inline unsigned offers_given(
    const Turn* turn, const Roll* roll, bint one_step_left
) noexcept nogil:
    """The same as `offers`, told whether the roll's double is one step from the top."""
    # With no marker free, every playable column is held.
    cdef uint32_t takes_last_marker = turn.playable & ~turn.held & -<uint32_t>(turn.free < 2)
    cdef unsigned offered = possible(roll, turn.playable) & (1 << CANDIDATES) - 1
    # Two sums that both need the last marker are played apart: each alone, and not the pair.
    offered ^= CANDIDATES_OF_PAIRINGS[possible(roll, takes_last_marker) >> CANDIDATES]
    if one_step_left and roll.twice and has(offered, 5):
        offered ^= 0b110000  # c in place of c+c
    return offered


cdef inline unsigned offers(
    const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll
) noexcept nogil:
    """The legal moves for a roll: bit k is set if `roll.steps[k]` is one. None is a bust."""
    cdef unsigned column = roll.twice
    return offers_given(turn, roll, landing(book, board, turn, column) == book.top[column])


cdef inline void await_move(Turn* turn, unsigned roll) noexcept nogil:
    """Take a roll that does not bust."""
    turn.roll = roll
    turn.phase = MOVE


cdef inline void await_decision(Turn* turn) noexcept nogil:
    turn.roll = 0
    turn.phase = DECIDE


cdef inline bint climb(
    const Rulebook* book, const Board* board, Turn* turn, size_t column
) noexcept nogil:
    """Move a marker by one step, and return whether it has reached the top."""
    cdef uint8_t height = landing(book, board, turn, column)
    turn.reach[column] = height
    if height != book.top[column]:
        return False
    turn.playable &= ~bit(column)
    return True


cdef inline void advance(
    const Rulebook* book, const Board* board, Turn* turn, unsigned first, unsigned second
) noexcept nogil:
    """Play a legal move; `second` is 0 for a move of one step. A double halts on the top."""
    # This is `place` for each step, with the work on the markers done once.
    cdef uint32_t entered = (1u << first | 1u << second) & ~(turn.held | 1)
    cdef uint32_t held = turn.held | entered
    cdef unsigned free = turn.free + (entered == 0) + (entered & entered - 1 == 0) - 2
    turn.playable &= held | -<uint32_t>(free != 0)
    turn.held = held
    turn.free = free
    if not (climb(book, board, turn, first) and first == second):
        climb(book, board, turn, second)
    turn.reach[0] = 0  # cheaper than testing for a second step
    await_decision(turn)


cdef inline bint may_stop(
    const Rulebook* book, const Board* board, const Turn* turn
) noexcept nogil:
    """Whether a player in DECIDE may stop."""
    cdef uint32_t rest = turn.held
    if book.occupied == NO_STOP:
        while rest:
            if rival_at(book, board, turn, lowest(rest), turn.reach[lowest(rest)]):
                return False
            rest &= rest - 1
    return True


cdef inline void pass_turn(const Rulebook* book, const Board* board, Turn* turn) noexcept nogil:
    """Hand the dice on. After a bust, this is all that happens."""
    cdef unsigned following = turn.player + 1
    begin_turn(book, board, turn, following & -<unsigned>(following < book.players))


cdef inline uint32_t topped(const Turn* turn) noexcept nogil:
    """The columns that stopping would claim."""
    return turn.held & ~turn.playable


cdef inline void claim(
    const Rulebook* book, Board* board, unsigned player, unsigned column
) noexcept nogil:
    cdef int each
    for each in range(MAX_PLAYERS):
        board.banked[each][column] = 0
    board.banked[player][column] = book.top[column]
    board.claimed |= bit(column)
    board.claim_count[player] += 1


cdef inline unsigned outcome(const Rulebook* book, const Board* board) noexcept nogil:
    cdef unsigned player, winners = 0
    for player in range(book.players):
        winners |= (board.claim_count[player] >= book.columns_to_win) << player
    return OVER | winners if winners or board.claimed == book.columns else 0


cdef inline void stop(const Rulebook* book, Board* board, Turn* turn) noexcept nogil:
    """Bank the markers, claim the columns that they have climbed, and pass the turn."""
    cdef uint32_t claims = topped(turn)
    cdef uint32_t rest = claims
    memcpy(board.banked[turn.player], turn.reach, ROW)
    while rest:
        claim(book, board, turn.player, lowest(rest))
        rest &= rest - 1
    pass_turn(book, board, turn)
    if claims:
        turn.outcome = outcome(book, board)


cdef inline int bust_throws(const Rulebook* book, const Turn* turn) noexcept nogil:
    """How many of the `book.throw_count` throws bust."""
    cdef int roll, throws = 0
    for roll in range(book.roll_count):
        throws += busts(turn, &book.rolls[roll]) * book.rolls[roll].ways
    return throws


cdef inline unsigned pairing_leaves(
    unsigned pairing, unsigned low, unsigned high, uint32_t playable, uint32_t unplayable
) noexcept nogil:
    """One pairing's part of `Roll.possible`. A column in neither mask might be either.

    As much of a pairing as can be played must be: a sum stands alone only if the other cannot.
    """
    cdef unsigned both = not unplayable & (bit(low) | bit(high))
    if low == high:
        return both << 2 * pairing + 1
    return (
        (not has(unplayable, low) and not has(playable, high)) << 2 * pairing
        | (not has(unplayable, high) and not has(playable, low)) << 8 - pairing
        | both << 2 * pairing + 1
        | both << CANDIDATES + pairing
    )


cdef inline void tabulate_pairing(
    Roll* roll, unsigned pairing, unsigned low, unsigned high
) noexcept nogil:
    cdef int band, playable, first
    for band in range(BANDS if roll.sums >> 14 else 2):
        first = 2 + BAND * band
        for playable in range(1 << BAND):
            roll.possible[band][playable] |= pairing_leaves(
                pairing, low, high, playable << first, (playable ^ 63) << first
            )


cdef inline void pair_up(Roll* roll) noexcept nogil:
    """Work out a roll's sums and candidates from its dice."""
    cdef unsigned total = roll.dice[0] + roll.dice[1] + roll.dice[2] + roll.dice[3]
    cdef unsigned low, high
    cdef int pairing
    roll.sums = 0
    memset(roll.steps, 0, sizeof(roll.steps))
    memset(roll.possible, 0, sizeof(roll.possible))
    for pairing in range(2, -1, -1):
        low = roll.dice[0] + roll.dice[pairing + 1]
        low = min(low, total - low)
        high = total - low
        if not has(roll.sums, low):
            roll.sums |= bit(low) | bit(high)
            roll.steps[2 * pairing][0] = roll.steps[2 * pairing + 1][0] = low
            roll.steps[2 * pairing + 1][1] = high
            roll.steps[8 - pairing][0] = high if high != low else 0
    roll.twice = roll.steps[5][0] if roll.steps[5][0] == roll.steps[5][1] else 0
    for pairing in range(3):
        low, high = roll.steps[2 * pairing + 1][0], roll.steps[2 * pairing + 1][1]
        if low:
            tabulate_pairing(roll, pairing, low, high)
