from libc.stdint cimport uint64_t

from .._engine._kernel cimport Board, Roll, Rulebook, Turn
from .._core._rules cimport Rules
from .._core._state cimport State


cdef struct BotState:  # what one bot keeps while it plays; no two threads share one
    # The bot's random stream. A bot that draws on it offers a `for_game(seed)` whose result
    # starts from `key_of(seed)`, as the simulator does.
    uint64_t rng
    # `scratch_size` bytes for a cache, zero at first and kept from game to game under the same
    # rules. No decision may depend on what was cached.
    void* scratch


cdef class CompiledBot:
    cdef BotState bot_state  # for calls from Python
    cdef Rules prepared_rules

    # Raises if the bot cannot play these rules. It is called before any method below.
    cdef int check_rules(self, Rules rules) except -1
    cdef size_t scratch_size(self, const Rulebook* book) noexcept nogil

    # Several threads call these two at once, so they change nothing but `bot_state`.
    # `offered` is the kernel's `offers` or a part of it, never empty; the result is the number
    # of one of its bits. `turn.roll` is set.
    cdef unsigned choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) noexcept nogil
    # Asked in DECIDE, and only where stopping is allowed.
    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) noexcept nogil

    # Asked in their place where variants have hooks. By default they ask the two above, about
    # the standard moves that are still legal.
    cdef tuple choose_under_hooks(self, State state, tuple moves)
    cdef bint stops_under_hooks(self, State state) except -1


# Whether `choose` and `stops` speak for a bot: it is compiled, and Python overrides no method.
cdef bint plays_in_kernel(bot) except -1
cdef tuple ask_move_under_hooks(CompiledBot bot, State state, tuple moves)
cdef bint ask_stop_under_hooks(CompiledBot bot, State state) except -1
cdef int init_bot_state(BotState* bot_state, CompiledBot bot, const Rulebook* book) except -1
cdef void free_bot_state(BotState* bot_state) noexcept
