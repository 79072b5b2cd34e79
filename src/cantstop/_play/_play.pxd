# cython: boundscheck=False, wraparound=False, cdivision=True
cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from .._core._core cimport MAX_VARIANTS, Rules, State
from .._engine._dice cimport Entry, Move
from .._engine._kernel cimport MAX_PLAYERS, Board, Roll, Rulebook, Turn
from .._engine._position cimport Position
from .._engine._random cimport SeededDice

cdef struct Links:  # the compiled versions of one hook, in the variants' order
    int count
    PyObject* hooks[MAX_VARIANTS]


@cython.final
cdef class Chain:  # the compiled hooks of some Rules; immutable
    cdef tuple hooks  # the twins, in the variants' order; this keeps the Links alive
    cdef tuple keys  # of State.data: all that the twins store
    cdef Links moves, may_stop, after_advance, after_stop, after_bust, after_turn, outcome
    cdef uint8_t partners[MAX_PLAYERS]
    # The Rules' own, but with `rolls` wherever four dice are paired as usual, on any columns and
    # in any groups. The kernel then gives the moves.
    cdef Rulebook book
    cdef bint has_twins
    cdef bint is_bare  # whether it has none, and the kernel can play on `book`
    # Whether every twin has declared the moments that it reacts to (see kernel.pxd). Between
    # them a sweep may play in the kernel.
    cdef bint is_sparse


@cython.final
cdef class Referee:
    cdef Rules rules
    cdef Chain chain  # None if a hook needs Python
    cdef const Entry* entries  # by roll
    cdef uint32_t sums  # all that the dice can show, as a mask
    cdef tuple keys  # of State.data, whose values a compiled Position has in its `memory`
    cdef dict origins

    # `load` keeps what the Position needs of the State, with one `origin` for equal data.
    # `borrow` does not: the State must outlive the Position.
    cdef int load(self, Position* at, State state) except -1
    cdef int borrow(self, Position* at, State state) except -1
    cdef State state_at(self, const Position* at)
    # Drop the origins. No Position from before may be used again.
    cdef int forget(self) except -1

    # These take the GIL unless the Position is `compiled`. They check nothing.
    # Writes a roll's moves, sorted, to an array of MAX_CANDIDATES. None is a bust.
    cdef int moves(self, const Position* at, unsigned roll, Move* moves) except -1 nogil
    cdef int may_stop(self, const Position* at) except -1 nogil
    # The actions change the Position in place, and return whether they have ended the turn.
    cdef int roll(self, Position* at, unsigned roll) except -1 nogil
    cdef int advance(self, Position* at, Move move) except -1 nogil
    cdef int stop(self, Position* at) except -1 nogil
    # In ASK and DRAW these are the question's options, and `choose` answers it.
    cdef tuple choices(self, const Position* at)
    cdef int choose(self, Position* at, str name) except -1
    cdef tuple weights(self, const Position* at)  # in DRAW: one for each choice; else None
    cdef int draw(self, Position* at, SeededDice* dice) except -1  # answers it, as a Game would

    # For sweeps that do the kernel's part themselves, on compiled Positions: a roll that has
    # bust, and the hooks that follow `kernel.advance`.
    cdef int bust(self, Position* at, unsigned roll) except -1 nogil
    cdef int after_advance(self, const Position* before, Move move, Position* at) except -1 nogil
    cdef int judge(self, Position* at) except -1 nogil  # sets the outcome, from the claims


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
    # The first two are for positions that the kernel alone plays.
    # `offered` is the kernel's `offers` or a part of it, never empty; the result is the number
    # of one of its bits. `turn.roll` is set.
    cdef int choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) except -1 nogil
    # Asked in DECIDE, and only where stopping is allowed.
    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) except -1 nogil

    # Whether it goes by nothing but the number of moves and the rng, and so plays any rules alike.
    cdef bint is_blind(self) noexcept nogil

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
cdef int blind_turn(  # for `_c_turn.play_turn`
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, SeededDice* dice
) except -1 nogil


@cython.final
cdef class Player:
    cdef readonly object bot
    cdef object choose_move, should_stop, make_choice
    cdef bint compiled  # whether its C methods speak for it
    # Of its last `play_turn`: the turn ended, it ended in a bust, or no end was found.
    cdef bint ended, busted, gave_up
    cdef uint64_t trail  # a hash of the answers that Python has given for it

    cdef object action_in(self, State state)
    # Plays to the end of the turn, and answers draws from the dice. `seats` has a Player for each
    # seat; without it, this one plays for whoever must act first, until another must. Each action
    # is appended to `record`, and the State after it to `states`, unless that is None.
    cdef State play_turn(
        self, State state, SeededDice* dice, list record, list seats=*, list states=*
    )
