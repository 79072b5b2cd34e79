"""The engine's limits, for Python code. Each is stated in the engine, and checked here."""

cimport cantstop._engine._dice as dice
cimport cantstop._engine._kernel as kernel
from libc.stdint cimport UINT8_MAX, UINT16_MAX

from .._engine._compiler cimport static_assert
from ._rules cimport MAX_VARIANTS as VARIANTS

MIN_SIDES = kernel.MIN_SIDES
MAX_SIDES = kernel.MAX_SIDES
MAX_COLUMN = kernel.ROW - 1
MAX_PLAYERS = kernel.MAX_PLAYERS
MAX_MARKERS = kernel.MAX_MARKERS
MAX_HEIGHT = kernel.MAX_HEIGHT
MIN_DICE = dice.MIN_DICE
MAX_DICE = dice.MAX_DICE
MAX_THROWS = dice.MAX_THROWS
MAX_STEPS = dice.MAX_STEPS
MAX_VARIANTS = VARIANTS
MAX_SEED = 2**64 - 1

static_assert(kernel.ROW == 2 * kernel.MAX_SIDES + 1)
static_assert(<int>kernel.ROW <= 32)  # a set of columns is a 32-bit mask
static_assert(kernel.ROW <= 2 + kernel.BANDS * kernel.BAND)
static_assert(1 << kernel.MAX_PLAYERS <= <int>kernel.OVER)  # an outcome has a bit for each winner
static_assert(<int>kernel.MAX_HEIGHT <= UINT8_MAX >> 1)  # observations are signed bytes
static_assert(<int>dice.MAX_THROWS <= UINT16_MAX)

# States are compared and hashed as bytes, eight at a time, so padding would let noise in.
cdef kernel.Board board
cdef kernel.Turn turn
static_assert(
    sizeof(board) == sizeof(board.claimed) + sizeof(board.claim_count) + sizeof(board.banked)
)
static_assert(
    sizeof(turn) == sizeof(turn.held) + sizeof(turn.playable) + sizeof(turn.roll)
    + sizeof(turn.player) + sizeof(turn.phase) + sizeof(turn.free) + sizeof(turn.outcome)
    + sizeof(turn.reach) + sizeof(turn.spare)
)
static_assert((sizeof(board) | sizeof(turn)) & 7 == 0)
