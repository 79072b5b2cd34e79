# A step of all the games: `step_one` again, faster, for the rules that allow it.
#
# Which action comes next is unpredictable, so a step sorts a chunk of games by their action and
# then runs one loop for each kind. Observations are kept, and patched as the games go on.

cdef enum:
    AHEAD = 24  # games, from the one that is fetched to the one that is read
    BOARDS_AHEAD = 8
    FEWEST_IN_LANES = 8  # a roll there costs the same however many lanes are empty


cdef inline void fetch_line(const Game* game, size_t line) noexcept nogil:
    """Boards, which begin in line 1, are seldom touched and have left the cache. Asking for line 0
    does nothing, which saves a branch."""
    prefetch(<const char*>game + line * CACHE_LINE)


cdef inline void sort_actions(
    const Games* batch, size_t start, size_t end, Queues* queues, const Outputs* out
) noexcept nogil:
    cdef size_t index, rolls = 0, moves = 0, stops = 0, action_count = batch.action_count
    cdef const uint16_t* actions = batch.actions
    cdef const uint8_t* bit_of = batch.bit_of
    cdef uint32_t step_limit = batch.step_limit
    cdef char* games = batch.games
    cdef const int8_t* observations = batch.observations
    cdef size_t size = batch.layout.size
    cdef uint8_t* truncated = out.truncated
    cdef Game* game
    cdef unsigned action, legal
    for index in range(start, end):
        game, action = <Game*>(games + index * game_size()), actions[index]
        prefetch(<void*>(<size_t>game + AHEAD * game_size()))
        legal = game.allowed >> bit_of[game.at.turn.roll * action_count + action] & 1
        if game.ended | game.at.turn.outcome | (legal ^ 1):
            prefetch(&game.seed)
            append(&queues.played, index)
            continue
        count_step(game, step_limit, &truncated[index])
        fetch_line(game, action == STOP_ACTION)
        prefetch(observations + index * size)
        rolls = enqueue(&queues.rolling, rolls, index, action == ROLL_ACTION)
        stops = enqueue(&queues.stopping, stops, index, action == STOP_ACTION)
        moves = enqueue(&queues.moving, moves, index, action > STOP_ACTION)
    queues.rolling.length, queues.moving.length, queues.stopping.length = rolls, moves, stops


# The next two loops work on a copy of the Games. Any byte that they store could otherwise be one
# of its fields, for all the C compiler knows, and it would load them again and again.

cdef inline void roll_all(Games batch, Queues* queues, int8_t* masks) noexcept nogil:
    """In three short loops, since one would run out of registers."""
    cdef size_t place, index, number, busts = 0, count = queues.rolling.length
    cdef unsigned offered
    cdef Game* game
    cdef uint32_t numbers[CHUNK]
    cdef uint32_t offers[CHUNK]
    for place in range(count):
        numbers[place] = roll_in(&batch.book, game_at(&batch, queues.rolling.games[place]))
    for place in range(count):
        game = game_at(&batch, queues.rolling.games[place])
        offers[place] = kernel.offers(
            &batch.book, &game.at.board, &game.at.turn, &batch.book.rolls[numbers[place]]
        )
    for place in range(count):
        index, number, offered = queues.rolling.games[place], numbers[place], offers[place]
        game = game_at(&batch, index)
        # A bust goes through all this too.
        busts = enqueue(&queues.busted, busts, index, offered == 0)
        fetch_line(game, offered == 0)
        game.allowed = offered | game.at.turn.phase & -<unsigned>(offered == 0)
        kernel.await_move(&game.at.turn, number)
        write_phase(
            &batch.layout, batch.observations + index * batch.layout.size, MOVE,
            batch.entries[number].dice,
        )
        write_offers(
            batch.action_of + number * CANDIDATES, offered, masks + index * batch.action_count
        )
    queues.busted.length = busts


cdef inline int move_all(
    Games batch, Queues* queues, int8_t* masks, bint hooks_moves
) except -1 nogil:
    cdef size_t place, index, count = queues.moving.length
    cdef unsigned first, second, stops
    cdef Game* game
    cdef Turn before
    cdef int8_t* seen
    for place in range(count):
        index = queues.moving.games[place]
        game = game_at(&batch, index)
        first = batch.move_of[batch.actions[index]].steps[0]
        second = batch.move_of[batch.actions[index]].steps[1]
        if hooks_moves:
            before = game.at.turn
        kernel.advance(&batch.book, &game.at.board, &game.at.turn, first, second)
        if hooks_moves and kernel.topped(&game.at.turn):
            game.at.turn = before
            append(&queues.arriving, index)
            continue
        stops = may_stop(batch.hooks, &game.at) if batch.bars_stops else 1
        game.allowed = 1 << MAY_ROLL | stops << MAY_STOP
        seen = batch.observations + index * batch.layout.size
        write_marker(&batch.layout, seen, &game.at.turn, first)
        write_marker(&batch.layout, seen, &game.at.turn, max(first, second))
        write_phase(&batch.layout, seen, DECIDE, NULL)
        masks[index * batch.action_count + ROLL_ACTION] = 1
        masks[index * batch.action_count + STOP_ACTION] = stops
    return 0


cdef inline Position* position_in(
    const Games* batch, const Queue* queue, size_t place
) noexcept nogil:
    """Hooks see the whole Position, so this fetches the rest of a later game's."""
    cdef size_t line, later = queue.games[min(place + BOARDS_AHEAD, queue.length - 1)]
    for line in range(1, game_size() // CACHE_LINE):
        fetch_line(game_at(batch, later), line)
    return &game_at(batch, queue.games[place]).at


cdef inline int end_turns(
    const Games* batch, Queues* queues, bint banks, const Outputs* out
) except -1 nogil:
    """Carry out the stops, or else the busts. A variant may let a turn go on."""
    cdef Queue* queue = &queues.stopping if banks else &queues.busted
    cdef size_t place, index
    cdef unsigned roll
    cdef bint turn_ended
    cdef Position* at
    for place in range(queue.length):
        index, at = queue.games[place], position_in(batch, queue, place)
        if banks:
            turn_ended = play_stop(batch.hooks, at)
        else:
            roll, at.turn.roll, at.turn.phase = at.turn.roll, 0, game_at(batch, index).allowed
            turn_ended = play_bust(batch.hooks, at, roll)
        charge(batch, index, turn_ended, out)
        append(&queues.played, index)
    queue.length = 0
    return 0


cdef inline void pass_all(const Games* batch, Queues* queues, const Outputs* out) noexcept nogil:
    """`end_turns` in the kernel. A stop that claims nothing banks the markers, and is then like
    a bust. One that claims waits until the rest of its board has been fetched."""
    cdef Rulebook book = batch.book
    cdef char* games = batch.games
    cdef size_t place, index, claims = 0, passes = queues.busted.length
    cdef size_t played = queues.played.length
    cdef bint claiming
    cdef Game* game
    for place in range(queues.stopping.length):
        index = queues.stopping.games[place]
        game = <Game*>(games + index * game_size())
        memcpy(game.at.board.banked[game.at.turn.player], game.at.turn.reach, ROW)
        claiming = kernel.topped(&game.at.turn) != 0
        fetch_line(game, 2 * claiming)
        fetch_line(game, 3 * claiming)
        claims = enqueue(&queues.stopping, claims, index, claiming)
        passes = enqueue(&queues.busted, passes, index, not claiming)
    for place in range(passes):
        index = queues.busted.games[place]
        game = <Game*>(games + index * game_size())
        kernel.pass_turn(&book, &game.at.board, &game.at.turn)
        played = enqueue(&queues.played, played, index, True)
    for place in range(claims):
        index = queues.stopping.games[place]
        game = <Game*>(games + index * game_size())
        kernel.stop(&book, &game.at.board, &game.at.turn)
        played = enqueue(&queues.played, played, index, True)
    for place in range(queues.played.length, played if book.players == 1 else 0):
        charge(batch, queues.played.games[place], True, out)
    queues.stopping.length, queues.busted.length, queues.played.length = 0, 0, played


cdef inline int end_all(const Games* batch, Queues* queues, const Outputs* out) except -1 nogil:
    if not batch.hooks:
        pass_all(batch, queues, out)
        return 0
    end_turns(batch, queues, True, out)
    return end_turns(batch, queues, False, out)


cdef inline int arrive_all(const Games* batch, Queues* queues, const Outputs* out) except -1 nogil:
    cdef size_t place, index
    cdef Move move
    for place in range(queues.arriving.length):
        index = queues.arriving.games[place]
        move = batch.move_of[batch.actions[index]]
        charge(batch, index, play_move(batch.hooks, &game_at(batch, index).at, move), out)
        append(&queues.played, index)
    return 0


cdef inline size_t sort_played(const Games* batch, Queues* queues) noexcept nogil:
    """Pick the games whose next turn can be played in lanes, and return how many there are."""
    cdef size_t place, index, waits = 0, reports = queues.reporting.length
    cdef const Game* game
    cdef bint waiting
    for place in range(queues.played.length):
        index = queues.played.games[place]
        game = game_at(batch, index)
        waiting = awaits_opponent(batch, game) & (game.at.turn.phase == ROLL)
        waits = enqueue(&queues.waiting, waits, index, waiting)
        reports = enqueue(&queues.reporting, reports, index, not waiting)
    queues.played.length, queues.waiting.length, queues.reporting.length = 0, waits, reports
    return waits


cdef inline int report_all(Games batch, const Queue* queue, const Outputs* out) except -1 nogil:
    """Nearly always the learner's turn is beginning, and little of `report` is needed."""
    cdef size_t place, index
    cdef int8_t* masks = out.masks
    cdef Game* game
    for place in range(queue.length):
        index = queue.games[place]
        game = game_at(&batch, index)
        if batch.seat == ALL_SEATS and not game.at.turn.outcome:
            game.seat = game.at.turn.player
        if game.at.turn.outcome | game.at.turn.phase | (game.at.turn.player ^ game.seat):
            report(&batch, index, out)
            continue
        game.allowed = 1 << MAY_ROLL
        masks[index * batch.action_count + ROLL_ACTION] = 1
        observe(&batch, index)
    return 0


cdef inline int sweep_chunk(
    const Games* batch, size_t start, size_t end, const Outputs* out
) except -1 nogil:
    cdef Queues queues
    cdef size_t place
    queues.arriving.length = queues.played.length = queues.reporting.length = 0
    sort_actions(batch, start, end, &queues, out)
    roll_all(batch[0], &queues, out.masks)
    for place in range(queues.played.length):  # so far, those that play no action
        step_aside(batch, queues.played.games[place], out)
    # Each call has a constant, so that the standard game copies no Turn.
    if batch.hooks_moves:
        move_all(batch[0], &queues, out.masks, True)
    else:
        move_all(batch[0], &queues, out.masks, False)
    end_all(batch, &queues, out)
    arrive_all(batch, &queues, out)
    if not batch.lanes:
        return report_all(batch[0], &queues.played, out)
    while sort_played(batch, &queues) >= FEWEST_IN_LANES:
        play_in_lanes(batch[0], &queues)
        end_all(batch, &queues, out)
    report_all(batch[0], &queues.waiting, out)
    return report_all(batch[0], &queues.reporting, out)


cdef inline int step_all(const Games* batch, const Outputs* out) except -1 nogil:
    cdef size_t index, start = 0, end, size = batch.layout.size
    memset(out.terminated, 0, batch.count)
    memset(out.truncated, 0, batch.count)
    memset(out.illegal, 0, batch.count)
    while start < batch.count:
        end = min(start + CHUNK, batch.count)
        memset(out.rewards + start, 0, (end - start) * sizeof(double))
        memset(out.masks + start * batch.action_count, 0, (end - start) * batch.action_count)
        if batch.sweeps:
            sweep_chunk(batch, start, end, out)
        else:
            for index in range(start, end):
                step_one(batch, index, out)
        memcpy(
            out.observations + start * size, batch.observations + start * size, (end - start) * size
        )
        start = end
    return 0


cdef inline bint take_actions(const Games* batch, const char* given) noexcept nogil:
    """Copy the actions, as another thread could change the caller's. False if one is no action."""
    cdef uint16_t* actions = batch.actions
    cdef uint64_t action, outside = 0, highest = batch.action_count - 1
    cdef size_t index, count = batch.count
    for index in range(count):
        memcpy(&action, given + 8 * index, 8)  # NumPy's arrays need not be aligned
        outside |= action | highest - action
        actions[index] = <uint16_t>action
    return not outside >> 63
