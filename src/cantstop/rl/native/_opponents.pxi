# The opponents' turns of many games at once, in the simulator's byte lanes.
#
# A lane plays a turn up to its stop or bust, which the kernel or the variants then carry out. Until a
# marker reaches a top, shipped variants change nothing else, so under them a lane halts there too.
# This only saves time: `play_opponents` plays whatever is left, with the same result.

cdef extern from "cantstop/rl/native/_opponents.h" nogil:
    ctypedef struct Endings:
        uint32_t stopped, bust, arrived

    void roll_in_lanes(simulator.Games* games, bint halts_on_arrival, Endings* endings) noexcept
    void get_move(const simulator.Games* games, size_t lane, uint8_t* steps) noexcept


cdef struct Lanes:
    simulator.Games games  # first, since it must be aligned
    uint8_t strategy_of[MAX_PLAYERS]  # by opponent
    uint32_t rolls  # so far, in every lane
    # By lane
    uint32_t index[LANES]
    uint32_t first_roll[LANES]
    uint64_t* rng[LANES]  # NULL if the bot has no use for one


cdef inline bint set_up_lanes(Lanes* lanes, const Games* batch, tuple opponents) noexcept:
    """Return whether these bots can play there."""
    cdef const Rulebook* book = &batch.book
    cdef Strategy strategy
    cdef Py_ssize_t opponent
    if not board_fits(book):
        return False
    set_rules(&lanes.games, book)
    lanes.games.variants.use_all_markers = batch.stop_hooks != NULL  # as `is_sparse` says
    if batch.hooks:  # the variants say who wins
        lanes.games.rules.columns_to_win = LANE_COLUMNS + 1
    for opponent in range(len(opponents)):
        if not read_strategy(&strategy, opponents[opponent], book):
            return False
        lanes.strategy_of[opponent] = add_strategy(&lanes.games, opponents[opponent], book)
    return True


cdef inline void enter_lane(
    const Games* batch, Lanes* lanes, size_t lane, size_t index
) noexcept nogil:
    cdef const Game* game = game_at(batch, index)
    cdef const Turn* turn = &game.at.turn
    cdef Positions* at = &lanes.games.at
    cdef unsigned opponent = opponent_at(batch, game, turn.player)
    cdef unsigned strategy = lanes.strategy_of[opponent]
    set_word(lanes.games.dice.counters, lane, game.dice.key + game.dice.rolls * SPLITMIX_STEP)
    if batch.book.occupied == STACK:  # then the rivals' tokens do not matter
        set_heights(at.reach, lane, turn.reach)
        set_columns(&at.held, lane, 0)
        set_columns(&at.playable, lane, turn.playable)
        lanes_of(&at.free)[lane] = turn.free
        lanes_of(&at.claim_count[0])[lane] = game.at.board.claim_count[turn.player]
    else:
        set_position(at, lane, &batch.book, &game.at.board, turn)
    lanes_of(&lanes.games.strategy[0])[lane] = strategy
    lanes_of(&lanes.games.progress)[lane] = 0
    lanes_of(&lanes.games.kinds)[lane] = KINDS - 1
    lanes.index[lane], lanes.first_roll[lane], lanes.rng[lane] = <uint32_t>index, lanes.rolls, NULL
    if lanes.games.strategies[strategy].is_random:
        lanes.rng[lane] = rngs_of(batch, index) + opponent
        set_word(lanes.games.rng[0], lane, lanes.rng[lane][0])


cdef inline Game* leave_lane(const Games* batch, Lanes* lanes, size_t lane) noexcept nogil:
    cdef Game* game = game_at(batch, lanes.index[lane])
    game.dice.rolls += lanes.rolls - lanes.first_roll[lane]
    if lanes.rng[lane]:
        lanes.rng[lane][0] = get_word(lanes.games.rng[0], lane)
    return game


cdef inline uint32_t get_columns(Columns* sets, size_t lane) noexcept nogil:
    return lanes_of(&sets.low)[lane] << 2 | lanes_of(&sets.high)[lane] << 10


cdef inline void get_turn(Positions* at, size_t lane, Turn* turn) noexcept nogil:
    cdef size_t column
    for column in range(LANE_COLUMNS):
        turn.reach[column + 2] = lanes_of(&at.reach[column])[lane]
    turn.held, turn.playable = get_columns(&at.held, lane), get_columns(&at.playable, lane)
    turn.free, turn.phase = lanes_of(&at.free)[lane], DECIDE


cdef inline void hand_back_bust(const Games* batch, Lanes* lanes, size_t lane) noexcept nogil:
    cdef Game* game = leave_lane(batch, lanes, lane)
    if batch.hooks:  # which has no use for the markers
        get_turn(&lanes.games.at, lane, &game.at.turn)
        game.dice.rolls -= 1
        game.at.turn.roll = next_roll(&batch.book, &game.dice)
        game.allowed = resting_phase(&game.at.turn)


cdef inline int hand_back_arrival(const Games* batch, Lanes* lanes, size_t lane) except -1 nogil:
    cdef Game* game = leave_lane(batch, lanes, lane)
    cdef Position before  # as the turn began: shipped variants read only its board and player
    cdef Move move
    if batch.hooks_moves:
        before = game.at
    get_turn(&lanes.games.at, lane, &game.at.turn)
    if batch.hooks_moves:
        before.turn.phase, move.steps[2], move.steps[3] = MOVE, 0, 0
        get_move(&lanes.games, lane, move.steps)
        (<Referee>batch.referee).after_advance(&before, move, &game.at)
    return 0


cdef inline int play_in_lanes(const Games* batch, Queues* queues) except -1 nogil:
    """Take each of the `waiting` games through a turn, and queue it for what comes next."""
    cdef Lanes* lanes = <Lanes*>batch.lanes
    cdef uint32_t rest, in_use = 0, every_lane = <uint32_t>((1ULL << LANES) - 1)
    cdef size_t lane, place = 0, count = queues.waiting.length
    cdef Endings endings
    while place < count or in_use:
        rest = every_lane ^ in_use
        while rest and place < count:
            enter_lane(batch, lanes, lowest(rest), queues.waiting.games[place])
            rest &= rest - 1
            place += 1
        in_use = every_lane ^ rest
        roll_in_lanes(&lanes.games, batch.hooks != NULL, &endings)
        lanes.rolls += 1

        rest = endings.stopped & in_use
        while rest:
            lane, rest = lowest(rest), rest & rest - 1
            get_turn(&lanes.games.at, lane, &leave_lane(batch, lanes, lane).at.turn)
            append(&queues.stopping, lanes.index[lane])
        rest = endings.bust & in_use
        while rest:
            lane, rest = lowest(rest), rest & rest - 1
            hand_back_bust(batch, lanes, lane)
            append(&queues.busted, lanes.index[lane])
        rest = endings.arrived & in_use
        while rest:
            lane, rest = lowest(rest), rest & rest - 1
            hand_back_arrival(batch, lanes, lane)
            append(&queues.reporting, lanes.index[lane])
        in_use &= ~(endings.stopped | endings.bust | endings.arrived)
    return 0
