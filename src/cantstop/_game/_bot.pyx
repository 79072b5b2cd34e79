"""The base of the compiled bots: one strategy serves both the simulator and calls from Python."""

cimport cython

from .._engine._kernel cimport CANDIDATES, MOVE, offers
from .._core._memory cimport allocate, release
from .._core._rolls cimport move_of
from .._core._state cimport moves_for

from types import BuiltinMethodType

from .._core._errors import IllegalActionError


cdef class CompiledBot:
    def __dealloc__(self):
        free_bot_state(&self.bot_state)

    def choose_move(self, State state not None):
        """The move to play with the dice that wait in ``state``."""
        cdef Rules rules = state.shared.rules
        cdef const Board* board = &state.shared.board
        cdef const Roll* roll = &rules.book.rolls[state.turn.roll]
        cdef unsigned offered, chosen
        if state.turn.outcome:
            raise IllegalActionError("cannot choose a move: the game is over", "game_over")
        if state.turn.phase != MOVE:
            raise IllegalActionError("cannot choose a move: roll first", "wrong_phase")
        if rules.hooked:
            return ask_move_under_hooks(self, state, moves_for(state, state.turn.roll))
        offered = offers(&rules.book, board, &state.turn, roll)
        chosen = choose_for(self, state, offered)
        return move_of(roll.steps[chosen][0], roll.steps[chosen][1])

    def should_stop(self, State state not None):
        """Whether to stop in ``state``. False wherever stopping is not allowed."""
        if not state.can_stop:
            return False
        if state.shared.rules.hooked:
            return ask_stop_under_hooks(self, state)
        return stops_for(self, state)

    cdef int check_rules(self, Rules rules) except -1:
        return 0

    cdef size_t scratch_size(self, const Rulebook* book) noexcept nogil:
        return 0

    cdef unsigned choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) noexcept nogil:
        cdef unsigned candidate = 0
        while not offered >> candidate & 1:
            candidate += 1
        return candidate

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) noexcept nogil:
        return True

    cdef tuple choose_under_hooks(self, State state, tuple moves):
        cdef const Rulebook* book = &state.shared.rules.book
        cdef const Roll* roll = &book.rolls[state.turn.roll]
        cdef int candidate
        cdef unsigned offered = offers(book, &state.shared.board, &state.turn, roll)
        for candidate in range(CANDIDATES):
            if offered >> candidate & 1:
                if move_of(roll.steps[candidate][0], roll.steps[candidate][1]) not in moves:
                    offered ^= 1u << candidate
        if not offered:
            return moves[0]
        candidate = choose_for(self, state, offered)
        return move_of(roll.steps[candidate][0], roll.steps[candidate][1])

    cdef bint stops_under_hooks(self, State state) except -1:
        return stops_for(self, state)


cdef tuple ask_move_under_hooks(CompiledBot bot, State state, tuple moves):
    with cython.critical_section(bot):
        prepare_for(bot, state.shared.rules)
        return bot.choose_under_hooks(state, moves)


cdef bint ask_stop_under_hooks(CompiledBot bot, State state) except -1:
    with cython.critical_section(bot):
        prepare_for(bot, state.shared.rules)
        return bot.stops_under_hooks(state)


cdef int choose_for(CompiledBot bot, State state, unsigned offered) except -1:
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Roll* roll = &book.rolls[state.turn.roll]
    with cython.critical_section(bot):
        prepare_for(bot, state.shared.rules)
        return bot.choose(book, &state.shared.board, &state.turn, roll, offered, &bot.bot_state)


cdef bint stops_for(CompiledBot bot, State state) except -1:
    with cython.critical_section(bot):
        prepare_for(bot, state.shared.rules)
        return bot.stops(&state.shared.rules.book, &state.shared.board, &state.turn, &bot.bot_state)


cdef int prepare_for(CompiledBot bot, Rules rules) except -1:
    # A loop, since dropping the former rules can run Python code, and so another thread.
    while bot.prepared_rules is not rules:
        bot.check_rules(rules)
        init_bot_state(&bot.bot_state, bot, &rules.book)
        bot.prepared_rules = rules
    return 0


cdef int init_bot_state(BotState* bot_state, CompiledBot bot, const Rulebook* book) except -1:
    """Give a bot_state, zeroed or in use, fresh scratch space."""
    cdef size_t size = bot.scratch_size(book)
    cdef void* scratch = allocate(size, 1) if size else NULL
    free_bot_state(bot_state)
    bot_state.scratch = scratch
    return 0


cdef void free_bot_state(BotState* bot_state) noexcept:
    release(bot_state.scratch)
    bot_state.scratch = NULL


cdef bint plays_in_kernel(bot) except -1:
    if not isinstance(bot, CompiledBot):
        return False
    for name in ("choose_move", "should_stop", "for_game"):
        if hasattr(bot, name):
            method = getattr(bot, name)
            if type(method) is not BuiltinMethodType:
                return False
            if method.__self__ is not bot or method.__name__ != name:
                return False
    return True
