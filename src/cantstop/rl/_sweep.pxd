# cython: boundscheck=False, wraparound=False, cdivision=True
"""Many episodes stepped in the kernel. `_table` says in plain Python what a step must do.

Which action comes next is unpredictable, so a step sorts a chunk of games by their action and
then runs one loop for each kind. Observations are kept, and patched as the games go on.
"""

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._engine cimport _kernel as kernel
from .._game._bot cimport CompiledBot, Mind
from .._engine._kernel cimport CANDIDATES, DECIDE, MAX_PLAYERS, MOVE, Board, Roll, Rulebook, Turn
from ..encoding._layout cimport Layout, write_marker, write_observation, write_phase
from .._engine._random cimport key_of, throw_of
from ._seeds cimport seat_from, seed_after, seed_for

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define cantstop_prefetch(address) __builtin_prefetch(address)
    #else
    #define cantstop_prefetch(address) ((void)(address))
    #endif
    """
    void prefetch "cantstop_prefetch"(const void* address) noexcept nogil

cdef enum:
    CHUNK = 256  # games whose data stay in the processor's cache from one loop to the next
    ROLL_ACTION = 0
    STOP_ACTION = 1
    # Bits of `Game.allowed`, after those of the kernel's `offers`
    MAY_ROLL = 9
    MAY_STOP = 10
    NEVER = 11


cdef struct Game:  # what every step touches, in 64 bytes
    Turn turn
    uint64_t key
    uint64_t rolls
    uint32_t steps
    uint16_t allowed
    uint8_t seat
    uint8_t ended  # the learner has been told, so the next step starts afresh


cdef struct Backdrop:  # the rest, which matters between turns
    Board board
    uint64_t seed
    uint64_t luck[MAX_PLAYERS]  # by opponent


cdef struct Hall:  # all the games, and what they have in common
    Rulebook book
    Layout layout
    size_t count
    size_t action_count
    int seat  # negative to draw one for each episode
    uint32_t step_limit  # 0 for none
    Game* games
    Backdrop* backdrops
    int8_t* observations
    uint16_t* actions
    uint16_t* action_of  # by roll and candidate; a candidate that is never offered has 0
    uint8_t* steps_of  # by action: its two columns, the second 0 for one step
    uint8_t* bit_of  # by roll and action: which bit of `Game.allowed` permits it
    void* opponents[MAX_PLAYERS]
    Mind minds[MAX_PLAYERS]


cdef struct Outputs:
    int8_t* observations
    int8_t* masks
    double* rewards
    uint8_t* terminated
    uint8_t* truncated
    uint8_t* illegal


cdef struct Queue:  # games that wait for one of the loops
    size_t length
    uint32_t games[CHUNK + 1]


cdef inline size_t enqueue(Queue* queue, size_t length, size_t index, bint wanted) noexcept nogil:
    """Add a game without branching. The caller keeps the length, so that it stays in a register."""
    queue.games[length] = <uint32_t>index
    return length + wanted


cdef inline unsigned throw_dice(const Rulebook* book, Game* game) noexcept nogil:
    game.rolls += 1
    return book.roll_of_throw[throw_of(game.key, game.rolls - 1, book.throw_count)]


cdef inline void play_opponent(Hall* hall, Game* game, Backdrop* backdrop) noexcept nogil:
    """One whole turn."""
    cdef const Rulebook* book = &hall.book
    cdef Board* board = &backdrop.board
    cdef Turn* turn = &game.turn
    cdef unsigned opponent = (turn.player + book.players - game.seat - 1) % book.players
    cdef void* bot = hall.opponents[opponent]
    cdef Mind* mind = &hall.minds[opponent]
    cdef const Roll* roll
    cdef unsigned number, offered, chosen
    mind.luck = backdrop.luck[opponent]
    while True:
        number = throw_dice(book, game)
        roll = &book.rolls[number]
        if kernel.busts(turn, roll):
            kernel.pass_turn(book, board, turn)
            break
        offered = kernel.offers(book, board, turn, roll)
        kernel.await_move(turn, number)
        chosen = (<CompiledBot>bot).choose(book, board, turn, roll, offered, mind)
        kernel.advance(book, board, turn, roll.steps[chosen][0], roll.steps[chosen][1])
        if kernel.may_stop(book, board, turn) and (<CompiledBot>bot).stops(book, board, turn, mind):
            kernel.stop(book, board, turn)
            break
    backdrop.luck[opponent] = mind.luck


cdef inline void redraw(Hall* hall, size_t index) noexcept nogil:
    cdef Game* game = &hall.games[index]
    write_observation(
        &hall.layout, hall.observations + index * hall.layout.size, &hall.book,
        &hall.backdrops[index].board, &game.turn, game.seat,
    )


cdef inline void await_learner(Hall* hall, size_t index) noexcept nogil:
    """Go on from the start of any turn to the learner's, or to the end of the game."""
    cdef Game* game = &hall.games[index]
    while game.turn.player != game.seat and not game.turn.outcome:
        play_opponent(hall, game, &hall.backdrops[index])
    game.allowed = 1 << MAY_ROLL
    redraw(hall, index)


cdef inline void seed_game(Hall* hall, size_t index, uint64_t seed) noexcept nogil:
    cdef Game* game = &hall.games[index]
    cdef unsigned opponent
    hall.backdrops[index].seed = seed
    game.key = key_of(seed)
    game.seat = seat_from(seed, hall.book.players) if hall.seat < 0 else <unsigned>hall.seat
    for opponent in range(hall.book.players - 1u):
        hall.backdrops[index].luck[opponent] = key_of(seed_for(seed, opponent))


cdef inline void deal(Hall* hall, size_t index, uint64_t seed) noexcept nogil:
    cdef Game* game = &hall.games[index]
    seed_game(hall, index, seed)
    game.rolls = game.steps = game.ended = 0
    kernel.begin_game(&hall.book, &hall.backdrops[index].board, &game.turn)
    await_learner(hall, index)


cdef inline void write_moves(
    const uint16_t* actions, unsigned offered, int8_t* mask
) noexcept nogil:
    cdef int candidate
    for candidate in range(CANDIDATES):
        mask[actions[candidate]] = offered >> candidate & 1


cdef inline void write_mask(const Hall* hall, size_t index, int8_t* masks) noexcept nogil:
    """Fill in a game's row of zeros."""
    cdef const Game* game = &hall.games[index]
    cdef int8_t* mask = masks + index * hall.action_count
    write_moves(hall.action_of + game.turn.roll * CANDIDATES, game.allowed, mask)
    mask[ROLL_ACTION] = game.allowed >> MAY_ROLL & 1
    mask[STOP_ACTION] = game.allowed >> MAY_STOP & 1


cdef inline void score(Hall* hall, size_t index, const Outputs* out) noexcept nogil:
    """Report on the learner's turn and the opponents' turns after it."""
    cdef Game* game = &hall.games[index]
    cdef unsigned winners = game.turn.outcome & ~kernel.OVER
    if hall.book.players == 1:
        out.rewards[index] = -1
    elif winners:
        out.rewards[index] = 1 if winners >> game.seat & 1 else -1
    if game.turn.outcome:
        game.ended = out.terminated[index] = True


cdef inline void step_aside(Hall* hall, size_t index, const Outputs* out) noexcept nogil:
    """The rare steps, which play no action."""
    cdef Game* game = &hall.games[index]
    if game.ended:
        deal(hall, index, seed_after(hall.backdrops[index].seed))
    else:
        game.steps += 1
        if hall.step_limit and game.steps >= hall.step_limit:
            game.ended = out.truncated[index] = True
        if game.turn.outcome:  # an opponent won before the learner's first turn
            score(hall, index, out)
        else:
            out.illegal[index] = True
            out.rewards[index] = -1
    write_mask(hall, index, out.masks)


cdef inline void sort_actions(
    Hall* hall, size_t start, size_t end, Queue* rolling, Queue* moving, Queue* stopping,
    const Outputs* out
) noexcept nogil:
    cdef size_t index, rolls = 0, moves = 0, stops = 0, action_count = hall.action_count
    cdef Game* games = hall.games
    cdef const uint16_t* actions = hall.actions
    cdef const uint8_t* bit_of = hall.bit_of
    cdef uint32_t step_limit = hall.step_limit
    cdef Game* game
    cdef unsigned action, legal
    for index in range(start, end):
        game, action = &games[index], actions[index]
        legal = game.allowed >> bit_of[game.turn.roll * action_count + action] & 1
        if game.ended | game.turn.outcome | (legal ^ 1):
            step_aside(hall, index, out)
            continue
        game.steps += 1
        if game.steps == step_limit and step_limit:
            game.ended = out.truncated[index] = True
        rolls = enqueue(rolling, rolls, index, action == ROLL_ACTION)
        stops = enqueue(stopping, stops, index, action == STOP_ACTION)
        moves = enqueue(moving, moves, index, action > STOP_ACTION)
    rolling.length, moving.length, stopping.length = rolls, moves, stops


# The next two loops work on a copy of the Hall. Any byte that they store could otherwise be one
# of its fields, for all the C compiler knows, and it would load them again and again.

cdef inline void roll_all(
    Hall hall, const Queue* rolling, Queue* busted, int8_t* masks
) noexcept nogil:
    cdef size_t place, index, busts = 0
    cdef unsigned number, offered
    cdef Game* game
    cdef const Roll* roll
    cdef uint16_t numbers[CHUNK]
    for place in range(rolling.length):
        numbers[place] = throw_dice(&hall.book, &hall.games[rolling.games[place]])
    for place in range(rolling.length):
        index, number = rolling.games[place], numbers[place]
        game, roll = &hall.games[index], &hall.book.rolls[number]
        offered = kernel.offers(&hall.book, &hall.backdrops[index].board, &game.turn, roll)
        # A bust goes through all this too; passing the turn then overwrites it.
        busts = enqueue(busted, busts, index, offered == 0)
        kernel.await_move(&game.turn, number)
        game.allowed = offered
        write_phase(&hall.layout, hall.observations + index * hall.layout.size, MOVE, roll.dice)
        write_moves(
            hall.action_of + number * CANDIDATES, offered, masks + index * hall.action_count
        )
    busted.length = busts


cdef inline void move_all(Hall hall, const Queue* moving, int8_t* masks) noexcept nogil:
    cdef size_t place, index
    cdef unsigned first, second, may_stop
    cdef Game* game
    cdef const Board* board
    cdef int8_t* seen
    for place in range(moving.length):
        index = moving.games[place]
        game, board = &hall.games[index], &hall.backdrops[index].board
        first = hall.steps_of[2 * hall.actions[index]]
        second = hall.steps_of[2 * hall.actions[index] + 1]
        kernel.advance(&hall.book, board, &game.turn, first, second)
        may_stop = kernel.may_stop(&hall.book, board, &game.turn)
        game.allowed = 1 << MAY_ROLL | may_stop << MAY_STOP
        seen = hall.observations + index * hall.layout.size
        write_marker(&hall.layout, seen, &game.turn, first)
        write_marker(&hall.layout, seen, &game.turn, max(first, second))
        write_phase(&hall.layout, seen, DECIDE, NULL)
        masks[index * hall.action_count + ROLL_ACTION] = 1
        masks[index * hall.action_count + STOP_ACTION] = may_stop


cdef inline void end_turns(
    Hall* hall, const Queue* queue, bint banks, const Outputs* out
) noexcept nogil:
    cdef size_t place, index
    for place in range(queue.length):
        index = queue.games[place]
        if banks:
            kernel.stop(&hall.book, &hall.backdrops[index].board, &hall.games[index].turn)
        else:
            kernel.pass_turn(&hall.book, &hall.backdrops[index].board, &hall.games[index].turn)
    for place in range(queue.length):
        index = queue.games[place]
        await_learner(hall, index)
        score(hall, index, out)
        out.masks[index * hall.action_count + ROLL_ACTION] = 1


cdef inline void fetch_boards(const Hall* hall, const Queue* queue) noexcept nogil:
    """Boards are seldom touched, so they have left the cache."""
    cdef size_t place
    for place in range(queue.length):
        prefetch(&hall.backdrops[queue.games[place]].board)


cdef inline void step_all(Hall* hall, const Outputs* out) noexcept nogil:
    cdef Queue rolling, moving, stopping, busted
    cdef size_t start = 0, end, size = hall.layout.size
    memset(out.terminated, 0, hall.count)
    memset(out.truncated, 0, hall.count)
    memset(out.illegal, 0, hall.count)
    while start < hall.count:
        end = min(start + CHUNK, hall.count)
        memset(out.rewards + start, 0, (end - start) * sizeof(double))
        memset(out.masks + start * hall.action_count, 0, (end - start) * hall.action_count)
        sort_actions(hall, start, end, &rolling, &moving, &stopping, out)
        fetch_boards(hall, &stopping)
        roll_all(hall[0], &rolling, &busted, out.masks)
        fetch_boards(hall, &busted)
        move_all(hall[0], &moving, out.masks)
        end_turns(hall, &busted, False, out)
        end_turns(hall, &stopping, True, out)
        memcpy(
            out.observations + start * size, hall.observations + start * size, (end - start) * size
        )
        start = end


cdef inline bint take_actions(Hall* hall, const char* given) noexcept nogil:
    """Copy the actions, as another thread could change the caller's. False if one is no action."""
    cdef uint16_t* actions = hall.actions
    cdef uint64_t action, outside = 0, highest = hall.action_count - 1
    cdef size_t index, count = hall.count
    for index in range(count):
        memcpy(&action, given + 8 * index, 8)  # NumPy's arrays need not be aligned
        outside |= action | highest - action
        actions[index] = <uint16_t>action
    return not outside >> 63
