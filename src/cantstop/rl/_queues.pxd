# cython: boundscheck=False, wraparound=False, cdivision=True
"""A step of all the games: `_games.step_one` again, faster, for the rules that allow it.

Which action comes next is unpredictable, so a step sorts a chunk of games by their action and
then runs one loop for each kind. Observations are kept, and patched as the games go on.
"""

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._engine cimport _kernel as kernel
from .._engine._compiler cimport prefetch
from .._engine._dice cimport Move
from .._engine._kernel cimport CANDIDATES, DECIDE, MOVE, Roll, Turn
from .._engine._position cimport Position
from .._game._c_turn cimport next_roll
from .._game._referee cimport Referee
from ..encoding._layout cimport write_marker, write_phase
from ._games cimport (
    CACHE_LINE, MAY_ROLL, MAY_STOP, ROLL_ACTION, STOP_ACTION, Game, Games, Outputs, charge,
    count_step, may_stop, report, step_aside, step_one, write_offers,
)
from ._opponents cimport play_in_lanes

cdef enum:
    CHUNK = 512  # games whose data stay in the processor's cache from one loop to the next
    AHEAD = 24  # games, from the one that is fetched to the one that is read


cdef struct Queue:  # games that wait for one of the loops
    size_t length
    uint32_t games[CHUNK + 1]


cdef struct Queues:
    Queue rolling, moving, stopping, busted
    Queue arriving  # the move reaches a top, so a variant has a say in it
    Queue reporting


cdef inline size_t enqueue(Queue* queue, size_t length, size_t index, bint wanted) noexcept nogil:
    """Add a game without branching. The caller keeps the length, so that it stays in a register."""
    queue.games[length] = <uint32_t>index
    return length + wanted


cdef inline void append(Queue* queue, size_t index) noexcept nogil:
    queue.length = enqueue(queue, queue.length, index, True)


cdef inline void sort_actions(
    const Games* batch, size_t start, size_t end, Queues* queues, const Outputs* out
) noexcept nogil:
    cdef size_t index, rolls = 0, moves = 0, stops = 0, action_count = batch.action_count
    cdef Game* games = batch.games
    cdef const uint16_t* actions = batch.actions
    cdef const uint8_t* bit_of = batch.bit_of
    cdef uint32_t step_limit = batch.step_limit
    cdef Game* game
    cdef unsigned action, legal
    for index in range(start, end):
        game, action = &games[index], actions[index]
        prefetch(<void*>(<size_t>game + AHEAD * sizeof(Game)))
        legal = game.allowed >> bit_of[game.at.turn.roll * action_count + action] & 1
        if game.ended | game.at.turn.outcome | (legal ^ 1):
            step_aside(batch, index, out)
            append(&queues.reporting, index)
            continue
        count_step(game, step_limit, &out.truncated[index])
        rolls = enqueue(&queues.rolling, rolls, index, action == ROLL_ACTION)
        stops = enqueue(&queues.stopping, stops, index, action == STOP_ACTION)
        moves = enqueue(&queues.moving, moves, index, action > STOP_ACTION)
    queues.rolling.length, queues.moving.length, queues.stopping.length = rolls, moves, stops


# The next two loops work on a copy of the Games. Any byte that they store could otherwise be one
# of its fields, for all the C compiler knows, and it would load them again and again.

cdef inline void roll_all(Games batch, Queues* queues, int8_t* masks) noexcept nogil:
    cdef size_t place, index, busts = 0, count = queues.rolling.length
    cdef unsigned number, offered
    cdef Game* game
    cdef const Roll* roll
    cdef uint16_t numbers[CHUNK]
    for place in range(count):
        numbers[place] = next_roll(&batch.book, &batch.games[queues.rolling.games[place]].dice)
    for place in range(count):
        index, number = queues.rolling.games[place], numbers[place]
        game, roll = &batch.games[index], &batch.book.rolls[number]
        offered = kernel.offers(&batch.book, &game.at.board, &game.at.turn, roll)
        # A bust goes through all this too. It keeps its former phase in `allowed`, for `bust_all`.
        busts = enqueue(&queues.busted, busts, index, offered == 0)
        game.allowed = offered | game.at.turn.phase & -<unsigned>(offered == 0)
        kernel.await_move(&game.at.turn, number)
        write_phase(&batch.layout, batch.observations + index * batch.layout.size, MOVE, roll.dice)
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
        game = &batch.games[index]
        first = batch.move_of[batch.actions[index]].steps[0]
        second = batch.move_of[batch.actions[index]].steps[1]
        if hooks_moves:
            before = game.at.turn
        kernel.advance(&batch.book, &game.at.board, &game.at.turn, first, second)
        if hooks_moves and kernel.topped(&game.at.turn):
            game.at.turn = before
            append(&queues.arriving, index)
            continue
        stops = may_stop(&batch, &game.at)
        game.allowed = 1 << MAY_ROLL | stops << MAY_STOP
        seen = batch.observations + index * batch.layout.size
        write_marker(&batch.layout, seen, &game.at.turn, first)
        write_marker(&batch.layout, seen, &game.at.turn, max(first, second))
        write_phase(&batch.layout, seen, DECIDE, NULL)
        masks[index * batch.action_count + ROLL_ACTION] = 1
        masks[index * batch.action_count + STOP_ACTION] = stops
    return 0


cdef inline int bust_all(const Games* batch, Queues* queues, const Outputs* out) except -1 nogil:
    cdef size_t place, index
    cdef unsigned roll
    cdef bint turn_ended = True
    cdef Position* at
    for place in range(queues.busted.length):
        index = queues.busted.games[place]
        at = &batch.games[index].at
        if batch.in_kernel:
            kernel.pass_turn(&batch.book, &at.board, &at.turn)
        else:
            roll, at.turn.roll, at.turn.phase = at.turn.roll, 0, batch.games[index].allowed
            turn_ended = (<Referee>batch.referee).bust(at, roll)
        charge(batch, index, turn_ended, out)
        append(&queues.reporting, index)
    return 0


cdef inline int stop_all(const Games* batch, Queues* queues, const Outputs* out) except -1 nogil:
    cdef size_t place, index
    cdef bint turn_ended = True
    cdef Position* at
    for place in range(queues.stopping.length):
        index = queues.stopping.games[place]
        at = &batch.games[index].at
        if batch.in_kernel:
            kernel.stop(&batch.book, &at.board, &at.turn)
        else:
            turn_ended = (<Referee>batch.referee).stop(at)
        charge(batch, index, turn_ended, out)
        append(&queues.reporting, index)
    return 0


cdef inline int arrive_all(const Games* batch, Queues* queues, const Outputs* out) except -1 nogil:
    cdef size_t place, index
    cdef Move move
    for place in range(queues.arriving.length):
        index = queues.arriving.games[place]
        move = batch.move_of[batch.actions[index]]
        charge(batch, index, (<Referee>batch.referee).advance(&batch.games[index].at, move), out)
        append(&queues.reporting, index)
    return 0


cdef inline void fetch_boards(const Games* batch, const Queue* queue) noexcept nogil:
    """Boards are seldom touched, so they have left the cache."""
    cdef size_t place
    cdef const char* board
    for place in range(queue.length):
        board = <const char*>&batch.games[queue.games[place]].at.board
        prefetch(board)
        if not batch.in_kernel:  # hooks see the whole Position
            prefetch(board + CACHE_LINE)
            prefetch(board + 2 * CACHE_LINE)
            prefetch(board + 3 * CACHE_LINE)


cdef inline int sweep_chunk(
    const Games* batch, size_t start, size_t end, const Outputs* out
) except -1 nogil:
    cdef Queues queues
    cdef size_t place
    queues.arriving.length = queues.reporting.length = 0
    sort_actions(batch, start, end, &queues, out)
    fetch_boards(batch, &queues.stopping)
    roll_all(batch[0], &queues, out.masks)
    fetch_boards(batch, &queues.busted)
    # Each call has a constant, so that the standard game copies no Turn.
    if batch.hooks_moves:
        move_all(batch[0], &queues, out.masks, True)
    else:
        move_all(batch[0], &queues, out.masks, False)
    stop_all(batch, &queues, out)
    bust_all(batch, &queues, out)
    arrive_all(batch, &queues, out)
    if batch.lanes:
        play_in_lanes(batch, queues.reporting.games, queues.reporting.length)
    for place in range(queues.reporting.length):
        report(batch, queues.reporting.games[place], out)
    return 0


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
