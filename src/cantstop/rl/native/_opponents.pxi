# The opponents' turns of many games at once, in the simulator's byte lanes.
#
# A lane plays a turn up to its stop or bust, which the kernel or the variants then carry out.
# Until a marker reaches a top, sparse twins change nothing else, so under them a lane halts there
# too. This only saves time: `play_opponents` plays whatever is left, with the same result.

cdef extern from "cantstop/rl/native/_opponents.h" nogil:
    enum:
        MOST_LANES

    ctypedef struct Endings:
        uint64_t stopped, bust, arrived

    ctypedef struct Markers:
        uint32_t held, playable, free

    int lanes_on(int path) noexcept
    size_t size_on(int path) noexcept
    void copy_settings_on(int path, void* games, const simulator.Games* pattern) noexcept
    void enter_on(
        int path, void* games, size_t lane, const uint8_t* row, uint32_t playable, uint8_t claims,
        uint8_t strategy, uint64_t dice
    ) noexcept
    void seat_on(int path, void* games, size_t lane, size_t seat, const uint8_t* row) noexcept
    void set_rng_on(int path, void* games, size_t lane, uint64_t rng) noexcept
    uint64_t rng_on(int path, const void* games, size_t lane) noexcept
    Markers markers_on(int path, const void* games, size_t lane, uint8_t* row) noexcept
    void move_on(int path, const void* games, size_t lane, uint8_t* steps) noexcept
    void roll_on(
        int path, void* games, bint is_first, bint halts_on_arrival, Endings* endings
    ) noexcept


cdef struct Lanes:
    void* games  # the simulator's, at the path's width
    int path
    bint any_random
    uint8_t strategy_of[MAX_PLAYERS]  # by opponent
    bint is_random[MAX_PLAYERS]
    uint32_t rolls  # so far, in every lane
    # By lane
    uint32_t index[MOST_LANES]
    uint32_t first_roll[MOST_LANES]
    uint64_t* rng[MOST_LANES]  # only with `any_random`; NULL if the bot has no use for one


cdef inline void* aligned(void* memory) noexcept:
    return <void*>((<size_t>memory | CACHE_LINE - 1) + 1)


cdef bint set_up_lanes(Games* batch, tuple opponents) except -1:
    """Give a batch its `lanes`, if these bots can play there."""
    cdef const Rulebook* book = &batch.book
    cdef Strategy strategy
    cdef Py_ssize_t opponent
    cdef int path = chosen_path
    if path == PORTABLE or not board_fits(book):
        return False
    for bot in opponents:
        if not read_strategy(&strategy, bot, book):
            return False
    cdef size_t size = sizeof(Lanes) + sizeof(simulator.Games) + size_on(path) + 2 * CACHE_LINE
    cdef Lanes* lanes = <Lanes*>allocate(size, 1)
    cdef simulator.Games* pattern = <simulator.Games*>aligned(lanes + 1)
    batch.lanes, lanes.path, lanes.games = lanes, path, aligned(pattern + 1)
    set_rules(pattern, book)
    pattern.variants.use_all_markers = batch.hooks_stops  # as `is_sparse` says
    if batch.hooks:  # the variants say who wins
        pattern.rules.columns_to_win = LANE_COLUMNS + 1
    for opponent in range(len(opponents)):
        lanes.strategy_of[opponent] = add_strategy(pattern, opponents[opponent], book)
        lanes.is_random[opponent] = pattern.strategies[lanes.strategy_of[opponent]].is_random
    lanes.any_random = pattern.any_random
    copy_settings_on(path, lanes.games, pattern)
    return True


cdef inline void enter_lane(
    const Games* batch, Lanes* lanes, size_t lane, size_t index
) noexcept nogil:
    cdef const Game* game = game_at(batch, index)
    cdef const Turn* turn = &game.at.turn
    cdef unsigned seat, player = turn.player, opponent = opponent_at(batch, game, player)
    lanes.index[lane], lanes.first_roll[lane] = <uint32_t>index, lanes.rolls
    if lanes.any_random:
        lanes.rng[lane] = rngs_of(batch, index) + opponent if lanes.is_random[opponent] else NULL
        set_rng_on(lanes.path, lanes.games, lane, rngs_of(batch, index)[opponent])
    for seat in range(batch.book.players if batch.book.occupied != STACK else 0):
        seat_on(
            lanes.path, lanes.games, lane, seat,
            game.at.board.banked[(player + seat) % batch.book.players],
        )
    enter_on(
        lanes.path, lanes.games, lane, turn.reach, turn.playable, game.at.board.claim_count[player],
        lanes.strategy_of[opponent], game.key + game.rolls * SPLITMIX_STEP,
    )


cdef inline Game* leave_lane(const Games* batch, Lanes* lanes, size_t lane) noexcept nogil:
    cdef Game* game = game_at(batch, lanes.index[lane])
    game.rolls += lanes.rolls - lanes.first_roll[lane]
    if lanes.any_random and lanes.rng[lane]:
        lanes.rng[lane][0] = rng_on(lanes.path, lanes.games, lane)
    return game


cdef inline void get_turn(const Lanes* lanes, size_t lane, Turn* turn) noexcept nogil:
    cdef Markers markers = markers_on(lanes.path, lanes.games, lane, turn.reach)
    turn.held, turn.playable, turn.free = markers.held, markers.playable, markers.free
    turn.phase = DECIDE


cdef inline void hand_back_bust(const Games* batch, Lanes* lanes, size_t lane) noexcept nogil:
    cdef Game* game = leave_lane(batch, lanes, lane)
    if batch.hooks:  # the kernel has no use for the markers
        get_turn(lanes, lane, &game.at.turn)
        game.rolls -= 1
        game.at.turn.roll = roll_in(&batch.book, game)
        game.allowed = resting_phase(&game.at.turn)


cdef inline int hand_back_arrival(const Games* batch, Lanes* lanes, size_t lane) except -1 nogil:
    cdef Game* game = leave_lane(batch, lanes, lane)
    cdef Position before  # as the turn began: sparse twins read only its board and player
    cdef Move move
    if batch.hooks_moves:
        before = game.at
    get_turn(lanes, lane, &game.at.turn)
    if batch.hooks_moves:
        before.turn.phase, move.steps[2], move.steps[3] = MOVE, 0, 0
        move_on(lanes.path, lanes.games, lane, move.steps)
        (<Referee>batch.referee).after_advance(&before, move, &game.at)
    return 0


cdef inline int play_in_lanes(Games batch, Queues* queues) except -1 nogil:
    """Take each of the `waiting` games through a turn, and queue it for what comes next."""
    cdef Lanes lanes = (<Lanes*>batch.lanes)[0]  # copies, for the reason given at `roll_all`
    cdef uint64_t rest, in_use = 0, every_lane = ~<uint64_t>0 >> 64 - lanes_on(lanes.path)
    cdef size_t lane, place = 0, count = queues.waiting.length
    cdef size_t stops = queues.stopping.length, busts = queues.busted.length
    cdef Endings endings
    while place < count or in_use:
        rest = every_lane ^ in_use
        while rest and place < count:
            enter_lane(&batch, &lanes, lowest(rest), queues.waiting.games[place])
            rest &= rest - 1
            place += 1
        in_use = every_lane ^ rest
        roll_on(lanes.path, lanes.games, lanes.rolls == 0, batch.hooks != NULL, &endings)
        lanes.rolls += 1

        rest = endings.stopped & in_use
        while rest:
            lane, rest = lowest(rest), rest & rest - 1
            get_turn(&lanes, lane, &leave_lane(&batch, &lanes, lane).at.turn)
            stops = enqueue(&queues.stopping, stops, lanes.index[lane], True)
        rest = endings.bust & in_use
        while rest:
            lane, rest = lowest(rest), rest & rest - 1
            hand_back_bust(&batch, &lanes, lane)
            busts = enqueue(&queues.busted, busts, lanes.index[lane], True)
        rest = endings.arrived & in_use
        while rest:
            lane, rest = lowest(rest), rest & rest - 1
            hand_back_arrival(&batch, &lanes, lane)
            append(&queues.reporting, lanes.index[lane])
        in_use &= ~(endings.stopped | endings.bust | endings.arrived)
    queues.stopping.length, queues.busted.length = stops, busts
    return 0
