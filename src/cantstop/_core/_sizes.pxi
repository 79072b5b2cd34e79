# The engine's limits, handed to `_limits.py`, and the checks that the sizes suit them.

LIMITS = {
    "MIN_SIDES": kernel.MIN_SIDES,
    "MAX_SIDES": kernel.MAX_SIDES,
    "MAX_COLUMN": kernel.ROW - 1,
    "MAX_PLAYERS": kernel.MAX_PLAYERS,
    "MAX_MARKERS": kernel.MAX_MARKERS,
    "MAX_HEIGHT": kernel.MAX_HEIGHT,
    "MIN_DICE": table.MIN_DICE,
    "MAX_DICE": table.MAX_DICE,
    "MAX_THROWS": table.MAX_THROWS,
    "MAX_ROLLS": MAX_ROLLS,
    "MAX_CHOICES": MAX_CHOICES,
    "MAX_WAITING": MAX_WAITING,
    "MAX_IN_A_ROW": MAX_IN_A_ROW,
    "MAX_OUTCOMES": MAX_OUTCOMES,
    "MAX_STEPS": table.MAX_STEPS,
    "MAX_VARIANTS": MAX_VARIANTS,
}

static_assert(kernel.ROW == 2 * kernel.MAX_SIDES + 1)
static_assert(<int>kernel.ROW <= 32)  # a set of columns is a 32-bit mask
static_assert(kernel.ROW <= 2 + kernel.BANDS * kernel.BAND)
static_assert(1 << kernel.MAX_PLAYERS <= <int>kernel.OVER)  # an outcome has a bit for each winner
static_assert(<int>kernel.MAX_HEIGHT <= UINT8_MAX >> 1)  # observations are signed bytes
static_assert(<int>table.MAX_THROWS <= UINT16_MAX)

# States are compared and hashed as bytes, eight at a time, so padding would let noise in.
cdef Board a_board
cdef Turn a_turn
static_assert(
    sizeof(Board) == sizeof(a_board.claimed) + sizeof(a_board.claim_count) + sizeof(a_board.banked)
)
static_assert(
    sizeof(Turn) == sizeof(a_turn.held) + sizeof(a_turn.playable) + sizeof(a_turn.roll)
    + sizeof(a_turn.player) + sizeof(a_turn.phase) + sizeof(a_turn.free) + sizeof(a_turn.outcome)
    + sizeof(a_turn.reach) + sizeof(a_turn.asked)
)
static_assert((sizeof(Board) | sizeof(Turn)) & 7 == 0)
