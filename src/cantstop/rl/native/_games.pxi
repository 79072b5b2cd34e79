# Many episodes in C, one game at a time. `_episodes` says in plain Python what a step must do.

cdef enum:
    CACHE_LINE = 64
    # Bits of `Game.allowed`, after those of the kernel's `offers`
    MAY_ROLL = CANDIDATES
    MAY_STOP = CANDIDATES + 1
    NEVER = CANDIDATES + 2
    # Values of `Games.seat` that are no player
    ALL_SEATS = -1
    DRAWN_SEAT = -2
    LOST_ALONE = 10_000  # what a lost solitaire game costs: as many turns as an episode has steps


cdef struct Game:  # what every step touches, up to `at.turn`, fills the first cache line
    uint64_t key, rolls  # of its SeededDice: compiled rules make no draws
    uint32_t steps
    uint16_t allowed  # the moves are in it only where `Games.sweeps`
    uint8_t seat
    uint8_t ended  # the learner has been told, so the next step starts afresh
    Position at
    uint64_t seed


cdef struct Games:  # all the games, and what they have in common
    Rulebook book
    Layout layout
    size_t count
    size_t action_count
    int seat
    uint32_t step_limit  # 0 for none
    void* hooks  # the Referee for `_switch`, or NULL
    bint sweeps  # whether the kernel offers the moves, and the chain `is_sparse`
    bint hooks_moves, hooks_stops  # whether a variant has an `after_advance`, and a `may_stop`
    bint bars_stops  # whether a stop can ever be forbidden
    const Position* opening
    const Features* features
    const Entry* entries
    PyObject* referee
    PyObject* contents  # of the Encoding
    PyObject* endless_wait  # makes that error
    PyObject* opponents[MAX_PLAYERS]
    BotState* bot_states  # by opponent
    void* lanes  # for `_opponents.pxi`; NULL if they cannot play there

    # By game
    char* games  # see `game_at`
    uint64_t* rngs  # and by opponent
    int8_t* observations
    uint8_t* seats
    uint8_t* outcomes
    uint16_t* actions

    Move* move_of  # by action
    uint16_t* number_of  # see `place_of`; 0 for a move that has no number
    # Only where `sweeps`
    uint16_t* action_of  # by roll and candidate; a candidate that is never offered has 0
    uint8_t* bit_of  # by roll and action: which bit of `Game.allowed` permits it


cdef struct Outputs:
    int8_t* observations
    int8_t* masks
    double* rewards
    uint8_t* terminated
    uint8_t* truncated
    uint8_t* illegal


cdef inline size_t game_size() noexcept nogil:
    """An odd number of cache lines, so that the games' first lines spread over the whole cache."""
    return ((sizeof(Game) - 1) // CACHE_LINE + 1 | 1) * CACHE_LINE


cdef inline Game* game_at(const Games* batch, size_t index) noexcept nogil:
    return <Game*>(batch.games + index * game_size())


cdef inline size_t roll_in(const Rulebook* book, Game* game) noexcept nogil:
    cdef SeededDice dice = SeededDice(game.key, game.rolls, 0)
    game.rolls += 1
    return next_roll(book, &dice)


cdef inline size_t place_of(Move move) noexcept nogil:
    """Compiled variants give no move of four steps."""
    return (move.steps[2] * ROW + move.steps[1]) * ROW + move.steps[0]


cdef inline uint64_t* rngs_of(const Games* batch, size_t index) noexcept nogil:
    return batch.rngs + index * (batch.book.players - 1)


cdef inline unsigned opponent_at(const Games* batch, const Game* game, int player) noexcept nogil:
    """Opponents are numbered from the seat after the learner's."""
    return player - game.seat - 1 + (batch.book.players & -(player <= game.seat))


cdef inline int payoff(unsigned outcome, unsigned player) noexcept nogil:
    return 2 * kernel.has(outcome, player) - 1 if outcome > OVER else 0


cdef inline void seed_game(const Games* batch, size_t index, uint64_t seed) noexcept nogil:
    cdef Game* game = game_at(batch, index)
    cdef unsigned opponent, players = batch.book.players
    game.seed, game.key = seed, key_of(seed)
    game.seat = drawn_seat(seed, players) if batch.seat == DRAWN_SEAT else max(batch.seat, 0)
    for opponent in range(players - 1):
        rngs_of(batch, index)[opponent] = key_of(opponent_seed(seed, opponent))


cdef inline void deal(const Games* batch, size_t index, uint64_t seed) noexcept nogil:
    """Begin an episode. `await_learner` must follow."""
    cdef Game* game = game_at(batch, index)
    seed_game(batch, index, seed)
    game.rolls = game.steps = game.ended = 0
    game.at = batch.opening[0]


cdef inline bint awaits_opponent(const Games* batch, const Game* game) noexcept nogil:
    cdef const Turn* turn = &game.at.turn
    return (batch.seat != ALL_SEATS) & (turn.player != game.seat) & (turn.outcome == 0)


cdef inline int play_opponents(const Games* batch, size_t index) except -1 nogil:
    cdef Game* game = game_at(batch, index)
    cdef uint64_t turns = 0, first_roll = game.rolls
    cdef unsigned opponent
    cdef BotState* bot_state
    cdef int ending = ENDED
    cdef SeededDice dice = SeededDice(game.key, game.rolls, 0)
    while awaits_opponent(batch, game):
        if ending == GAVE_UP or max(turns, game.rolls - first_roll) >= MAX_TURN_ACTIONS:
            with gil:
                raise (<object>batch.endless_wait)()
        opponent = opponent_at(batch, game, game.at.turn.player)
        bot_state = &batch.bot_states[opponent]
        bot_state.rng = rngs_of(batch, index)[opponent]
        ending = play_turn(
            <Referee>batch.referee, &game.at, <CompiledBot>batch.opponents[opponent], bot_state,
            &dice,
        )
        game.rolls = dice.rolls
        rngs_of(batch, index)[opponent] = bot_state.rng
        turns += 1
    return 0


cdef inline void observe(const Games* batch, size_t index) noexcept nogil:
    cdef const Game* game = game_at(batch, index)
    cdef const Position* at = &game.at
    cdef int8_t* seen = batch.observations + index * batch.layout.size
    batch.seats[index], batch.outcomes[index] = game.seat, at.turn.outcome
    write_observation(
        batch.layout, seen, &batch.book, &at.board, &at.turn, batch.entries[at.turn.roll].dice,
        game.seat,
    )
    if batch.features.count:
        write_features(
            batch.features, seen + batch.layout.features, at.memory,
            at.board.claim_count[at.turn.player], batch.book.players, game.seat,
        )


cdef inline int refresh(const Games* batch, size_t index) except -1 nogil:
    """Work out what is legal in a game, and write its whole observation."""
    cdef Game* game = game_at(batch, index)
    cdef const Position* at = &game.at
    if batch.seat == ALL_SEATS:
        game.seat = at.turn.player
    # A finished game allows a roll, because a softmax over no actions would be undefined.
    game.allowed = 1 << MAY_ROLL
    if at.turn.phase == DECIDE and not at.turn.outcome:
        game.allowed |= may_stop(batch.hooks, at) << MAY_STOP
    elif at.turn.phase == MOVE and not at.turn.outcome:
        game.allowed = 0
        if batch.sweeps:
            game.allowed = kernel.offers(at.book, &at.board, &at.turn, &at.book.rolls[at.turn.roll])
    observe(batch, index)
    return 0


cdef inline int await_learner(const Games* batch, size_t index) except -1 nogil:
    if awaits_opponent(batch, game_at(batch, index)):
        play_opponents(batch, index)
    return refresh(batch, index)


cdef inline void write_offers(
    const uint16_t* actions, unsigned offered, int8_t* mask
) noexcept nogil:
    cdef int candidate
    for candidate in range(CANDIDATES):
        mask[actions[candidate]] = offered >> candidate & 1


cdef inline int write_moves(const Games* batch, const Position* at, int8_t* mask) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef int each
    for each in range(list_moves(batch.hooks, at, at.turn.roll, moves)):
        if not batch.number_of[place_of(moves[each])]:
            with gil:
                raise (<object>batch.contents).unnumbered(unpacked(moves[each]))
        mask[batch.number_of[place_of(moves[each])]] = 1
    return 0


cdef inline int write_mask(const Games* batch, size_t index, int8_t* mask) except -1 nogil:
    """Fill in a row of zeros."""
    cdef const Game* game = game_at(batch, index)
    cdef unsigned allowed = game.allowed
    if not allowed >> MAY_ROLL:
        if batch.sweeps:
            write_offers(batch.action_of + game.at.turn.roll * CANDIDATES, allowed, mask)
        else:
            write_moves(batch, &game.at, mask)
    mask[ROLL_ACTION] = allowed >> MAY_ROLL & 1
    mask[STOP_ACTION] = allowed >> MAY_STOP & 1
    return 0


cdef inline void count_step(
    Game* game, uint32_t step_limit, uint8_t* truncated
) noexcept nogil:
    game.steps += 1
    if game.steps == step_limit and step_limit:
        game.ended = truncated[0] = True


cdef inline int report(const Games* batch, size_t index, const Outputs* out) except -1 nogil:
    """Finish a step, with the opponents' turns after it. A step that deals has no result."""
    cdef Game* game = game_at(batch, index)
    cdef unsigned actor = game.seat
    await_learner(batch, index)
    if game.at.turn.outcome and game.steps:
        game.ended = out.terminated[index] = True
        if batch.book.players > 1:
            out.rewards[index] = payoff(game.at.turn.outcome, actor)
        elif game.at.turn.outcome == OVER:
            out.rewards[index] -= LOST_ALONE
    return write_mask(batch, index, out.masks + index * batch.action_count)


cdef inline void step_aside(const Games* batch, size_t index, const Outputs* out) noexcept nogil:
    """The rare steps, which play no action. `report` must follow."""
    cdef Game* game = game_at(batch, index)
    if game.ended:
        deal(batch, index, next_seed(game.seed))
        return
    count_step(game, batch.step_limit, &out.truncated[index])
    if not game.at.turn.outcome:  # or else it was over before the learner's first turn
        out.illegal[index] = True
        out.rewards[index] = -1


cdef inline void charge(
    const Games* batch, size_t index, bint turn_ended, const Outputs* out
) noexcept nogil:
    if batch.book.players == 1:
        out.rewards[index] = -turn_ended


cdef inline int is_legal(const Games* batch, const Game* game, unsigned action) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef int each
    if action <= STOP_ACTION:
        return game.allowed >> MAY_ROLL + action & 1
    if not game.allowed:
        for each in range(list_moves(batch.hooks, &game.at, game.at.turn.roll, moves)):
            if not memcmp(&moves[each], &batch.move_of[action], sizeof(Move)):
                return True
    return False


cdef inline int step_one(const Games* batch, size_t index, const Outputs* out) except -1 nogil:
    """A step under any compiled rules."""
    cdef Game* game = game_at(batch, index)
    cdef unsigned action = batch.actions[index]
    cdef bint turn_ended
    if game.ended or game.at.turn.outcome or not is_legal(batch, game, action):
        step_aside(batch, index, out)
        return report(batch, index, out)
    count_step(game, batch.step_limit, &out.truncated[index])
    if action == ROLL_ACTION:
        turn_ended = play_roll(batch.hooks, &game.at, roll_in(&batch.book, game))
    elif action == STOP_ACTION:
        turn_ended = play_stop(batch.hooks, &game.at)
    else:
        turn_ended = play_move(batch.hooks, &game.at, batch.move_of[action])
    charge(batch, index, turn_ended, out)
    return report(batch, index, out)
