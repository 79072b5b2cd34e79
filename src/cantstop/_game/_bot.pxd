from libc.stdint cimport uint64_t

from .._engine._kernel cimport Board, Roll, Rulebook, Turn
from .._core._rules cimport Rules
from .._core._state cimport State
from .._engine._dice cimport Move
from .._engine._position cimport Position
from ._referee cimport Referee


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
    cdef Referee referee

    # Raises if the bot cannot play these rules. It is called before any method below.
    cdef int check_rules(self, Rules rules) except -1
    cdef size_t scratch_size(self, const Rulebook* book) noexcept nogil

    # Several threads call the next four at once, so they change nothing but `bot_state`.
    # The first two are for rules that are `in_kernel`, with nobody resigned.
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

    # Whether the next two read nothing but `count` and the rng, which saves building the rest.
    cdef bint is_blind(self) noexcept

    # Asked in place of `choose` and `stops` anywhere else, with or without the GIL. The first
    # gives an index into the legal moves, which are sorted and may outnumber MAX_CANDIDATES.
    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil
    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil


# Whether the methods above speak for a bot: it is compiled, and Python overrides none of them.
cdef bint is_compiled_bot(bot) except -1
cdef tuple ask_move(CompiledBot bot, State state, tuple legal)
cdef bint ask_stop(CompiledBot bot, State state) except -1
cdef int init_bot_state(BotState* bot_state, CompiledBot bot, const Rulebook* book) except -1
cdef void free_bot_state(BotState* bot_state) noexcept
