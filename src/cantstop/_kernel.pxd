# cython: boundscheck=False, wraparound=False, cdivision=True
"""The rules of Can't Stop. Nothing else in the package states them.

Nothing here checks its arguments or needs the GIL. A set of columns is a mask with bit c for
column c. Column 0 stands for "no column": it is in no mask, and a step on it does nothing.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

cdef enum:
    MIN_SIDES = 2
    MAX_SIDES = 12
    MAX_PLAYERS = 6
    MAX_MARKERS = 8
    MAX_HEIGHT = 99
    ROW = 25  # an array indexed by column
    CANDIDATES = 9  # the moves that one roll could ever offer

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
    uint8_t spare


cdef inline uint32_t bit(unsigned column) noexcept nogil:
    return (<uint32_t>1 << column) & ~<uint32_t>1


cdef inline bint has(uint32_t columns, unsigned column) noexcept nogil:
    return columns >> column & 1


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
    turn.spare = 0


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
    return roll.steps[5][0] if roll.steps[5][0] == roll.steps[5][1] else 0


cdef inline unsigned pairing_offers(
    const Turn* turn, const Roll* roll, unsigned pairing, bint one_step_left
) noexcept nogil:
    """The candidates that one pairing offers; `one_step_left` is about the roll's double."""
    cdef unsigned low = roll.steps[2 * pairing + 1][0], high = roll.steps[2 * pairing + 1][1]
    cdef unsigned twice = pairing == 2 and low == high
    cdef uint32_t takes_last_marker = ~turn.held & -<uint32_t>(turn.free == 1)
    cdef unsigned apart = has(takes_last_marker, low) & has(takes_last_marker, high)
    cdef unsigned plays_low = has(turn.playable, low), plays_high = has(turn.playable, high)
    cdef unsigned both = plays_low & plays_high & ~(apart & ~twice | one_step_left & twice)
    return (
        (plays_low & ~both) << 2 * pairing
        | both << 2 * pairing + 1
        | (plays_high & ~both & ~twice) << 8 - pairing
    )


cdef inline unsigned offers_given(
    const Turn* turn, const Roll* roll, bint one_step_left
) noexcept nogil:
    return (
        pairing_offers(turn, roll, 0, one_step_left)
        | pairing_offers(turn, roll, 1, one_step_left)
        | pairing_offers(turn, roll, 2, one_step_left)
    )


cdef inline unsigned offers(
    const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll
) noexcept nogil:
    """The legal moves for a roll: bit k is set if `roll.steps[k]` is one. None is a bust."""
    cdef unsigned column = roll.steps[5][0]
    return offers_given(turn, roll, landing(book, board, turn, column) == book.top[column])


cdef inline void await_move(Turn* turn, unsigned roll) noexcept nogil:
    """Take a roll that does not bust."""
    turn.roll = roll
    turn.phase = MOVE


cdef inline void await_decision(Turn* turn) noexcept nogil:
    turn.roll = 0
    turn.phase = DECIDE


cdef inline void advance(
    const Rulebook* book, const Board* board, Turn* turn, unsigned first, unsigned second
) noexcept nogil:
    """Play a legal move; `second` is 0 for a move of one step."""
    place(book, turn, first, landing(book, board, turn, first))
    place(book, turn, second, landing(book, board, turn, second) & -<unsigned>(second != 0))
    await_decision(turn)


cdef inline bint may_stop(
    const Rulebook* book, const Board* board, const Turn* turn
) noexcept nogil:
    """Whether a player in DECIDE may stop."""
    cdef unsigned column
    if book.occupied == NO_STOP:
        for column in range(2, ROW):
            if has(turn.held, column) and rival_at(book, board, turn, column, turn.reach[column]):
                return False
    return True


cdef inline void pass_turn(const Rulebook* book, const Board* board, Turn* turn) noexcept nogil:
    """Hand the dice on. After a bust, this is all that happens."""
    cdef unsigned following = turn.player + 1
    begin_turn(book, board, turn, following if following < book.players else 0)


cdef inline uint32_t topped(const Turn* turn) noexcept nogil:
    """The columns that stopping would claim."""
    return turn.held & ~turn.playable


cdef inline void claim(
    const Rulebook* book, Board* board, unsigned player, unsigned column
) noexcept nogil:
    cdef unsigned each
    for each in range(book.players):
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
    cdef unsigned column = 0
    memcpy(board.banked[turn.player], turn.reach, ROW)
    while claims >> column:
        if has(claims, column):
            claim(book, board, turn.player, column)
        column += 1
    pass_turn(book, board, turn)
    if claims:
        turn.outcome = outcome(book, board)


cdef inline int bust_throws(const Rulebook* book, const Turn* turn) noexcept nogil:
    """How many of the `book.throw_count` throws bust."""
    cdef int roll, throws = 0
    for roll in range(book.roll_count):
        throws += busts(turn, &book.rolls[roll]) * book.rolls[roll].ways
    return throws


cdef inline void pair_up(Roll* roll) noexcept nogil:
    """Work out a roll's sums and candidates from its dice."""
    cdef unsigned total = roll.dice[0] + roll.dice[1] + roll.dice[2] + roll.dice[3]
    cdef unsigned low, high
    cdef int pairing
    roll.sums = 0
    memset(roll.steps, 0, sizeof(roll.steps))
    for pairing in range(2, -1, -1):
        low = roll.dice[0] + roll.dice[pairing + 1]
        low = min(low, total - low)
        high = total - low
        if not has(roll.sums, low):
            roll.sums |= bit(low) | bit(high)
            roll.steps[2 * pairing][0] = roll.steps[2 * pairing + 1][0] = low
            roll.steps[2 * pairing + 1][1] = high
            roll.steps[8 - pairing][0] = high if high != low else 0
