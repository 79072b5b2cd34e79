# A step of all the games: `step_one` again, faster, for the rules that allow it.
#
# Which action comes next is unpredictable, so a step sorts a chunk of games by their action and
# then runs one loop for each kind. Observations are kept, and patched as the games go on.

cdef enum:
    AHEAD = 24  # games, from the one that is fetched to the one that is read
    BOARDS_AHEAD = 8
    FEWEST_IN_LANES = 8  # a roll there costs the same however many lanes are empty


cdef inline void sort_actions(
    const Games* batch, size_t start, size_t end, Queues* queues, const Outputs* out
) noexcept nogil:
    cdef size_t index, rolls = 0, moves = 0, stops = 0, action_count = batch.action_count
    cdef const uint16_t* actions = batch.actions
    cdef const uint8_t* bit_of = batch.bit_of
    cdef uint32_t step_limit = batch.step_limit
    cdef char* games = batch.games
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
        numbers[place] = next_roll(&batch.book, &game_at(&batch, queues.rolling.games[place]).dice)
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
        stops = may_stop(batch.stop_hooks, &game.at)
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
    """Boards are seldom touched, so they have left the cache. This fetches a later game's."""
    cdef size_t later = queue.games[min(place + BOARDS_AHEAD, queue.length - 1)]
    cdef const char* board = <const char*>&game_at(batch, later).at.board
    prefetch(board)
    if batch.hooks:  # hooks see the whole Position
        prefetch(board + CACHE_LINE)
        prefetch(board + 2 * CACHE_LINE)
        prefetch(board + 3 * CACHE_LINE)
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


cdef inline int report_all(
    const Games* batch, const Queue* queue, const Outputs* out
) except -1 nogil:
    cdef size_t place
    for place in range(queue.length):
        report(batch, queue.games[place], out)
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
    end_turns(batch, &queues, True, out)
    end_turns(batch, &queues, False, out)
    arrive_all(batch, &queues, out)
    if not batch.lanes or chosen_path == PORTABLE:
        return report_all(batch, &queues.played, out)
    while sort_played(batch, &queues) >= FEWEST_IN_LANES:
        play_in_lanes(batch, &queues)
        end_turns(batch, &queues, True, out)
        end_turns(batch, &queues, False, out)
    report_all(batch, &queues.waiting, out)
    return report_all(batch, &queues.reporting, out)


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
