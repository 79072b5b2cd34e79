# The base of the compiled bots: one strategy serves both the simulator and calls from Python.

cdef enum:
    FEW_MOVES = 64


cdef class CompiledBot:
    def __dealloc__(self):
        free_bot_state(&self.bot_state)

    def choose_move(self, state):
        """The move to play with the dice that wait in ``state``."""
        cdef State at = checked_state(state)
        if at.turn.outcome:
            raise IllegalActionError("cannot choose a move: the game is over", "game_over")
        if at.turn.phase != MOVE:
            raise IllegalActionError("cannot choose a move: roll first", "wrong_phase")
        return ask_move(self, at, None if at.shared.plain else moves_for(at, at.turn.roll))

    def should_stop(self, state):
        """Whether to stop in ``state``. False wherever stopping is not allowed."""
        cdef State at = checked_state(state)
        return stop_allowed(at) and ask_stop(self, at)

    cdef int check_rules(self, Rules rules) except -1:
        return 0

    cdef size_t scratch_size(self, const Rulebook* book) noexcept nogil:
        return 0

    cdef int choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) except -1 nogil:
        return lowest(offered)

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) except -1 nogil:
        return True

    cdef bint is_blind(self) noexcept nogil:
        return False

    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil:
        return 0

    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil:
        return True


cdef inline bint asks_kernel(State state) noexcept:
    # Not `plain`, which is false for the States that hooks are shown.
    return state.shared.rules.in_kernel and not (state.shared.resigned or state.shared.has_agenda)


cdef tuple ask_move(CompiledBot bot, State state, tuple legal):
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Board* board = &state.shared.board
    cdef const Roll* roll
    cdef unsigned chosen
    if not asks_kernel(state):
        if bot.is_blind() and legal:
            with cython.critical_section(bot):
                return legal[bot.pick_move(None, NULL, NULL, len(legal), &bot.bot_state)]
        return legal[refereed_move(bot, state, legal)]
    roll = &book.rolls[state.turn.roll]
    with cython.critical_section(bot):
        prepare_for(bot, state.shared.rules)
        chosen = bot.choose(
            book, board, &state.turn, roll, offers(book, board, &state.turn, roll), &bot.bot_state
        )
    return move_of(roll.steps[chosen][0], roll.steps[chosen][1])


cdef int refereed_move(CompiledBot bot, State state, tuple legal) except -1:
    cdef Move few[FEW_MOVES]
    cdef Position at
    cdef BotState bot_state
    cdef int each, count = len(legal)
    if not count:
        raise IllegalActionError("cannot choose a move: these dice offer none", "wrong_phase")
    cdef Move* moves = &few[0] if count <= FEW_MOVES else <Move*>allocate(count, sizeof(Move))
    try:
        for each in range(count):
            moves[each] = packed(legal[each])
        referee = check_out(bot, state, &at, &bot_state)
        try:
            return bot.pick_move(referee, &at, moves, count, &bot_state)
        finally:
            check_in(bot, referee, &bot_state)
    finally:
        if count > FEW_MOVES:
            release(moves)


cdef bint ask_stop(CompiledBot bot, State state) except -1:
    cdef const Rulebook* book = &state.shared.rules.book
    cdef Position at
    cdef BotState bot_state
    if asks_kernel(state):
        with cython.critical_section(bot):
            prepare_for(bot, state.shared.rules)
            return bot.stops(book, &state.shared.board, &state.turn, &bot.bot_state)
    if bot.is_blind():
        with cython.critical_section(bot):
            return bot.wants_stop(None, NULL, &bot.bot_state)
    referee = check_out(bot, state, &at, &bot_state)
    try:
        return bot.wants_stop(referee, &at, &bot_state)
    finally:
        check_in(bot, referee, &bot_state)


# A hook can let another thread in, or ask this very bot. So a call that may run hooks takes the
# bot's Referee and scratch space away with it, and one that finds them gone makes its own.

cdef Referee check_out(CompiledBot bot, State state, Position* at, BotState* bot_state):
    cdef Rules rules = state.shared.rules
    cdef Referee referee
    with cython.critical_section(bot):
        prepare_for(bot, rules)
        referee, bot_state[0] = bot.referee, bot.bot_state
        bot.referee, bot.bot_state.scratch = None, NULL
        if bot_state.scratch:
            bot.prepared_rules = None  # `rules` keeps them alive
    try:
        if referee is None or referee.rules is not rules:
            referee = Referee(rules)
        referee.borrow(at, state)
    except BaseException:
        free_bot_state(bot_state)
        raise
    return referee


cdef int check_in(CompiledBot bot, Referee referee, BotState* bot_state) except -1:
    referee.forget()
    with cython.critical_section(bot):
        bot.bot_state.rng = bot_state.rng
        if bot_state.scratch and bot.prepared_rules is None:
            free_bot_state(&bot.bot_state)
            bot.bot_state.scratch, bot_state.scratch = bot_state.scratch, NULL
            bot.prepared_rules = referee.rules
        bot.referee = referee
    free_bot_state(bot_state)
    return 0


cdef int prepare_for(CompiledBot bot, Rules rules) except -1:
    # A loop, since dropping the former rules can run Python code, and so another thread.
    while bot.prepared_rules is not rules:
        bot.check_rules(rules)
        init_bot_state(&bot.bot_state, bot, &rules.book)
        bot.prepared_rules = rules
    return 0


cdef int init_bot_state(BotState* bot_state, CompiledBot bot, const Rulebook* book) except -1:
    """Give a BotState, zeroed or in use, fresh scratch space."""
    cdef size_t size = bot.scratch_size(book)
    cdef void* scratch = allocate(size, 1) if size else NULL
    free_bot_state(bot_state)
    bot_state.scratch = scratch
    return 0


cdef void free_bot_state(BotState* bot_state) noexcept:
    if bot_state.scratch:
        release(bot_state.scratch)
    bot_state.scratch = NULL


cdef bint is_compiled_bot(bot) except -1:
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
