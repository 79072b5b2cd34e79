# The owner of some `Games`: their memory, their lock, and the NumPy arrays in and out.

EVERY_SEAT, COST_OF_LOSING = ALL_SEATS, LOST_ALONE


def endless_wait():
    """The error for opponents who never hand over the dice."""
    return VariantError(
        f"the opponents took {<int>MAX_TURN_ACTIONS:,} actions, and the learner's turn never came"
    )


def fits_batch(encoding, opponents, starts=()):
    """Whether a Batch can play an encoding's rules against these bots, and from these States."""
    cdef Referee referee = Referee(encoding.rules)
    cdef Position at
    contents = encoding._contents
    # Only States can find out whether a key that no feature shows is ever used.
    if contents.shipped is not None and not set(referee.keys).issubset(contents.shipped_keys):
        return False
    for start in (State(encoding.rules), *starts):
        if checked_state(start).shared.rules != referee.rules:
            raise ValueError("a game has other rules")
        referee.borrow(&at, start)
        if not at.compiled:
            return False
    return all([is_compiled_bot(bot) for bot in opponents])


@cython.final
@cython.no_gc_clear
cdef class Batch:
    cdef Games batch
    cdef Rules rules
    cdef Referee referee
    cdef tuple opponents
    cdef object encoding, contents, endless_wait
    cdef set origins  # of the Positions, which borrow them
    cdef Position opening
    cdef Features features
    cdef bint observes_states  # as only they show, or refuse, what a user's variant remembers
    cdef BotState bot_states[MAX_PLAYERS]
    cdef void* memory  # for all that a step changes
    cdef void* backup  # of that, where a user's hook could fail in mid-step
    cdef size_t size
    cdef cython.pymutex lock

    def __cinit__(self, encoding, tuple opponents not None, seat, count, step_limit):
        if type(encoding) is not Encoding:
            raise TypeError("a Batch needs an Encoding")
        cdef Rules rules = encoding.rules
        cdef Games* batch = &self.batch
        cdef size_t index
        cdef int players = rules.book.players
        batch.seat = DRAWN_SEAT if seat is None else bounded(seat, "seat", ALL_SEATS, players - 1)
        wanted = 0 if batch.seat == ALL_SEATS else players - 1
        if len(opponents) != wanted or not fits_batch(encoding, opponents):
            raise ValueError("a Batch needs compiled rules, and a compiled bot in each seat")
        self.rules, self.referee, self.opponents = rules, Referee(rules), opponents
        self.encoding, self.contents, self.origins = encoding, encoding._contents, set()
        self.endless_wait = endless_wait
        self.load(&self.opening, State(rules))
        batch.book = rules.book
        batch.layout = layout_of(rules, self.contents.size - layout_of(rules, 0).size)
        batch.count = bounded(count, "count", 1, 2**31 - 1)
        batch.step_limit = step_limit or 0
        batch.hooks = referee_if_needed(self.referee, &self.opening)
        batch.sweeps = self.referee.chain.is_sparse and not (
            is_hooked(rules, PAIRINGS) or is_hooked(rules, MOVES)
        )
        batch.hooks_moves = self.referee.chain.after_advance.count != 0
        batch.hooks_stops = self.referee.chain.may_stop.count != 0
        batch.bars_stops = batch.hooks_stops or rules.book.occupied == kernel.NO_STOP
        batch.opening, batch.features = &self.opening, &self.features
        batch.entries, batch.bot_states = self.referee.entries, self.bot_states
        batch.referee, batch.contents = <PyObject*>self.referee, <PyObject*>self.contents
        batch.endless_wait = <PyObject*>self.endless_wait
        for index, bot in enumerate(opponents):
            (<CompiledBot>bot).check_rules(rules)
            init_bot_state(&self.bot_states[index], bot, &rules.book)
            batch.opponents[index] = <PyObject*>bot
        if opponents and batch.sweeps:
            set_up_lanes(batch, opponents)
        find_features(&self.features, self.contents, self.referee.keys)
        self.observes_states = self.contents.shipped is None or not (
            self.referee.chain.is_sparse or self.contents.shown_keys.issuperset(self.referee.keys)
        )
        number_moves(batch, self.contents.moves, encoding.action_count)
        self.lay_out_games()
        for index in range(batch.count):
            deal(batch, index, 0)

    def __dealloc__(self):
        cdef int opponent
        for opponent in range(MAX_PLAYERS):
            free_bot_state(&self.bot_states[opponent])
        release(self.memory)
        release(self.backup)
        release(self.batch.lanes)
        release(self.batch.actions)
        release(self.batch.move_of)
        release(self.batch.number_of)
        release(self.batch.action_of)
        release(self.batch.bit_of)

    cdef int load(self, Position* at, State state) except -1:
        self.referee.load(at, state)
        if state.shared.rules != self.rules or not at.compiled:
            raise ValueError("a Batch cannot play on from this State")
        self.origins.add(<object>at.origin)
        return 0

    cdef int lay_out_games(self) except -1:
        cdef Games* batch = &self.batch
        cdef size_t rngs = batch.book.players - 1
        cdef size_t each = game_size() + rngs * sizeof(uint64_t) + batch.layout.size + 2
        self.memory = allocate(batch.count + 1, each)  # one more, for the alignment
        self.backup = NULL if batch.sweeps else allocate(batch.count, each)
        self.size = batch.count * each
        batch.games = <char*>aligned(self.memory)
        batch.rngs = <uint64_t*>(batch.games + batch.count * game_size())
        batch.observations = <int8_t*>(batch.rngs + batch.count * rngs)
        batch.seats = <uint8_t*>(batch.observations + batch.count * batch.layout.size)
        batch.outcomes = batch.seats + batch.count
        batch.actions = <uint16_t*>allocate(batch.count, sizeof(uint16_t))
        return 0

    cdef void back_up(self) noexcept nogil:
        if self.backup:
            memcpy(self.backup, self.batch.games, self.size)

    cdef void roll_back(self) noexcept nogil:
        if self.backup:
            memcpy(self.batch.games, self.backup, self.size)

    cdef size_t checked(self, index) except? 0:
        return bounded(index, "index", 0, self.batch.count - 1)

    def reset(self, seeds, dict starts not None):
        """Start new episodes, by index. A seed of None is the one that follows the last."""
        cdef size_t index
        cdef uint64_t seed
        cdef Game* game
        cdef Position start
        cdef list wanted = [
            (self.checked(number), None if given is None else <uint64_t>given)
            for number, given in seeds.items()
        ]
        with self.lock:
            self.back_up()
            try:
                for index, given in wanted:
                    game = game_at(&self.batch, index)
                    seed = next_seed(game.seed) if given is None else given
                    if starts:
                        self.load(&start, checked_state(starts[index]))
                    deal(&self.batch, index, seed)
                    if starts:
                        game.at = start
                        if self.batch.seat == DRAWN_SEAT:
                            game.seat = start.turn.player
                    with nogil:
                        await_learner(&self.batch, index)
            except BaseException:
                self.roll_back()
                raise

    def look(self, indices=None):
        """The observations and the masks of some games, by default of all."""
        cdef Games* batch = &self.batch
        cdef size_t row, index, size = batch.layout.size
        cdef bint picks = indices is not None
        rows = [self.checked(number) for number in indices] if picks else range(batch.count)
        cdef size_t count = len(rows)
        observations = np.empty((count, size), np.int8)
        masks = np.zeros((count, batch.action_count), np.int8)
        cdef int8_t* seen = <int8_t*>address(observations)
        cdef int8_t* allowed = <int8_t*>address(masks)
        with self.lock:
            for row in range(count):
                index = <size_t>rows[row] if picks else row
                memcpy(seen + row * size, batch.observations + index * size, size)
                write_mask(batch, index, allowed + row * batch.action_count)
        if self.observes_states:
            self.observe_states(observations, rows)
        return observations, masks

    def seats(self):
        """For each game: who sees the observation, and each player's payoff."""
        cdef Games* batch = &self.batch
        cdef size_t index, player, players = batch.book.players
        seats, payoffs = np.empty(batch.count, np.int8), np.zeros((batch.count, players), np.int8)
        cdef void* seated = address(seats)
        cdef int8_t* paid = <int8_t*>address(payoffs)
        cdef const uint8_t* outcomes = batch.outcomes
        with self.lock:
            memcpy(seated, batch.seats, batch.count)
            for index in range(batch.count):
                if outcomes[index]:
                    for player in range(players):
                        paid[index * players + player] = payoff(outcomes[index], player)
        return seats, payoffs

    def step(self, actions):
        """Play an array of int64. If one of them is no action, do nothing and return None."""
        cdef Games* batch = &self.batch
        cdef Outputs out
        cdef Py_buffer given
        empty, count = np.empty, <object>batch.count
        observations = empty((count, batch.layout.size), np.int8)
        masks = empty((count, batch.action_count), np.int8)
        rewards = empty(count)
        terminated, truncated, illegal = empty(count, bool), empty(count, bool), empty(count, bool)
        out.observations = <int8_t*>address(observations)
        out.masks = <int8_t*>address(masks)
        out.rewards = <double*>address(rewards)
        out.terminated = <uint8_t*>address(terminated)
        out.truncated = <uint8_t*>address(truncated)
        out.illegal = <uint8_t*>address(illegal)
        PyObject_GetBuffer(actions, &given, PyBUF_C_CONTIGUOUS)
        try:
            if <size_t>given.len != 8 * batch.count or not self.play(<char*>given.buf, &out):
                return None
        finally:
            PyBuffer_Release(&given)
        if self.observes_states:
            self.observe_states(observations, range(count))
        return observations, rewards, terminated, truncated, masks, illegal

    cdef int play(self, const char* actions, const Outputs* out) except -1:
        cdef bint valid
        with self.lock:
            try:
                with nogil:
                    valid = take_actions(&self.batch, actions)
                    if valid:
                        self.back_up()
                        step_all(&self.batch, out)
            except BaseException:
                self.roll_back()
                raise
        return valid

    cdef int observe_states(self, observations, indices) except -1:
        cdef Game game
        for row, index in enumerate(indices):
            game = self.game(index)
            observations[row] = self.encoding.observe(self.referee.state_at(&game.at), game.seat)
        return 0

    cdef Game game(self, size_t index) noexcept:
        cdef Game game
        with self.lock:
            game = game_at(&self.batch, index)[0]
        return game

    def position(self, index):
        """One game's State."""
        cdef Game game = self.game(self.checked(index))
        return self.referee.state_at(&game.at)

    def saved(self):
        """Every game in the stored form of `_storing`, with the opponents' random streams."""
        return [self.saved_game(index) for index in range(self.batch.count)]

    cdef tuple saved_game(self, size_t index):
        cdef Game game
        cdef uint64_t rngs[MAX_PLAYERS]
        cdef size_t opponent, opponents = len(self.opponents)
        with self.lock:
            game = game_at(&self.batch, index)[0]
            memcpy(rngs, rngs_of(&self.batch, index), opponents * sizeof(uint64_t))
        position = self.referee.state_at(&game.at)
        streams = tuple([rngs[opponent] for opponent in range(opponents)])
        return position, game.seed, game.rolls, 0, game.seat, streams, game.steps, game.ended

    def restore(self, games):
        for index, saved in enumerate(games):
            self.restore_game(self.checked(index), saved)

    cdef int restore_game(self, size_t index, saved) except -1:
        cdef Game game
        cdef uint64_t rngs[MAX_PLAYERS]
        cdef size_t opponent, opponents = len(self.opponents)
        position, game.seed, game.rolls, _, seat, streams, game.steps, ended = saved
        cdef int sits = -1 if seat is None else bounded(seat, "seat", 0, self.rules.players - 1)
        self.load(&game.at, checked_state(position))
        game.ended = bool(ended)
        for opponent in range(opponents):
            rngs[opponent] = streams[opponent]
        cdef Game* kept = game_at(&self.batch, index)
        with self.lock:
            seed_game(&self.batch, index, game.seed)
            memcpy(rngs_of(&self.batch, index), rngs, opponents * sizeof(uint64_t))
            kept.at, kept.rolls = game.at, game.rolls
            kept.steps, kept.ended = game.steps, game.ended
            if sits >= 0:
                kept.seat = sits
            refresh(&self.batch, index)
        return 0
