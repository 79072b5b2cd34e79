# cython: boundscheck=False, wraparound=False, cdivision=True
"""Many episodes stepped in the kernel. `_table` says in plain Python what a step must do.

Which action comes next is unpredictable, so a step sorts a chunk of games by their action and
then runs one loop for each kind. Observations are kept, and patched as the games go on.
"""

from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._engine cimport _kernel as kernel
from .._game._bot cimport CompiledBot, BotState
from .._engine._compiler cimport prefetch
from .._engine._kernel cimport CANDIDATES, DECIDE, MAX_PLAYERS, MOVE, Board, Roll, Rulebook, Turn
from ..encoding._layout cimport Layout, write_marker, write_observation, write_phase
from .._engine._random cimport key_of, throw_of
from ._seeds cimport seat_from, seed_after, seed_for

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
    uint64_t rng[MAX_PLAYERS]  # by opponent


cdef struct Games:  # all the games, and what they have in common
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
    BotState bot_states[MAX_PLAYERS]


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


cdef inline void play_opponent(Games* batch, Game* game, Backdrop* backdrop) noexcept nogil:
    """One whole turn."""
    cdef const Rulebook* book = &batch.book
    cdef Board* board = &backdrop.board
    cdef Turn* turn = &game.turn
    cdef unsigned opponent = (turn.player + book.players - game.seat - 1) % book.players
    cdef void* bot = batch.opponents[opponent]
    cdef BotState* bot_state = &batch.bot_states[opponent]
    cdef const Roll* roll
    cdef unsigned number, offered, chosen
    bot_state.rng = backdrop.rng[opponent]
    while True:
        number = throw_dice(book, game)
        roll = &book.rolls[number]
        if kernel.busts(turn, roll):
            kernel.pass_turn(book, board, turn)
            break
        offered = kernel.offers(book, board, turn, roll)
        kernel.await_move(turn, number)
        chosen = (<CompiledBot>bot).choose(book, board, turn, roll, offered, bot_state)
        kernel.advance(book, board, turn, roll.steps[chosen][0], roll.steps[chosen][1])
        if kernel.may_stop(book, board, turn):
            if (<CompiledBot>bot).stops(book, board, turn, bot_state):
                kernel.stop(book, board, turn)
                break
    backdrop.rng[opponent] = bot_state.rng


cdef inline void redraw(Games* batch, size_t index) noexcept nogil:
    cdef Game* game = &batch.games[index]
    write_observation(
        &batch.layout, batch.observations + index * batch.layout.size, &batch.book,
        &batch.backdrops[index].board, &game.turn, game.seat,
    )


cdef inline void await_learner(Games* batch, size_t index) noexcept nogil:
    """Go on from the start of any turn to the learner's, or to the end of the game."""
    cdef Game* game = &batch.games[index]
    while game.turn.player != game.seat and not game.turn.outcome:
        play_opponent(batch, game, &batch.backdrops[index])
    game.allowed = 1 << MAY_ROLL
    redraw(batch, index)


cdef inline void seed_game(Games* batch, size_t index, uint64_t seed) noexcept nogil:
    cdef Game* game = &batch.games[index]
    cdef unsigned opponent
    batch.backdrops[index].seed = seed
    game.key = key_of(seed)
    game.seat = seat_from(seed, batch.book.players) if batch.seat < 0 else <unsigned>batch.seat
    for opponent in range(batch.book.players - 1u):
        batch.backdrops[index].rng[opponent] = key_of(seed_for(seed, opponent))


cdef inline void deal(Games* batch, size_t index, uint64_t seed) noexcept nogil:
    cdef Game* game = &batch.games[index]
    seed_game(batch, index, seed)
    game.rolls = game.steps = game.ended = 0
    kernel.begin_game(&batch.book, &batch.backdrops[index].board, &game.turn)
    await_learner(batch, index)


cdef inline void write_moves(
    const uint16_t* actions, unsigned offered, int8_t* mask
) noexcept nogil:
    cdef int candidate
    for candidate in range(CANDIDATES):
        mask[actions[candidate]] = offered >> candidate & 1


cdef inline void write_mask(const Games* batch, size_t index, int8_t* masks) noexcept nogil:
    """Fill in a game's row of zeros."""
    cdef const Game* game = &batch.games[index]
    cdef int8_t* mask = masks + index * batch.action_count
    write_moves(batch.action_of + game.turn.roll * CANDIDATES, game.allowed, mask)
    mask[ROLL_ACTION] = game.allowed >> MAY_ROLL & 1
    mask[STOP_ACTION] = game.allowed >> MAY_STOP & 1


cdef inline void score(Games* batch, size_t index, const Outputs* out) noexcept nogil:
    """Report on the learner's turn and the opponents' turns after it."""
    cdef Game* game = &batch.games[index]
    cdef unsigned winners = game.turn.outcome & ~kernel.OVER
    if batch.book.players == 1:
        out.rewards[index] = -1
    elif winners:
        out.rewards[index] = 1 if winners >> game.seat & 1 else -1
    if game.turn.outcome:
        game.ended = out.terminated[index] = True


cdef inline void step_aside(Games* batch, size_t index, const Outputs* out) noexcept nogil:
    """The rare steps, which play no action."""
    cdef Game* game = &batch.games[index]
    if game.ended:
        deal(batch, index, seed_after(batch.backdrops[index].seed))
    else:
        game.steps += 1
        if batch.step_limit and game.steps >= batch.step_limit:
            game.ended = out.truncated[index] = True
        if game.turn.outcome:  # an opponent won before the learner's first turn
            score(batch, index, out)
        else:
            out.illegal[index] = True
            out.rewards[index] = -1
    write_mask(batch, index, out.masks)


cdef inline void sort_actions(
    Games* batch, size_t start, size_t end, Queue* rolling, Queue* moving, Queue* stopping,
    const Outputs* out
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
        legal = game.allowed >> bit_of[game.turn.roll * action_count + action] & 1
        if game.ended | game.turn.outcome | (legal ^ 1):
            step_aside(batch, index, out)
            continue
        game.steps += 1
        if game.steps == step_limit and step_limit:
            game.ended = out.truncated[index] = True
        rolls = enqueue(rolling, rolls, index, action == ROLL_ACTION)
        stops = enqueue(stopping, stops, index, action == STOP_ACTION)
        moves = enqueue(moving, moves, index, action > STOP_ACTION)
    rolling.length, moving.length, stopping.length = rolls, moves, stops


# The next two loops work on a copy of the Games. Any byte that they store could otherwise be one
# of its fields, for all the C compiler knows, and it would load them again and again.

cdef inline void roll_all(
    Games batch, const Queue* rolling, Queue* busted, int8_t* masks
) noexcept nogil:
    cdef size_t place, index, busts = 0
    cdef unsigned number, offered
    cdef Game* game
    cdef const Roll* roll
    cdef uint16_t numbers[CHUNK]
    for place in range(rolling.length):
        numbers[place] = throw_dice(&batch.book, &batch.games[rolling.games[place]])
    for place in range(rolling.length):
        index, number = rolling.games[place], numbers[place]
        game, roll = &batch.games[index], &batch.book.rolls[number]
        offered = kernel.offers(&batch.book, &batch.backdrops[index].board, &game.turn, roll)
        # A bust goes through all this too; passing the turn then overwrites it.
        busts = enqueue(busted, busts, index, offered == 0)
        kernel.await_move(&game.turn, number)
        game.allowed = offered
        write_phase(&batch.layout, batch.observations + index * batch.layout.size, MOVE, roll.dice)
        write_moves(
            batch.action_of + number * CANDIDATES, offered, masks + index * batch.action_count
        )
    busted.length = busts


cdef inline void move_all(Games batch, const Queue* moving, int8_t* masks) noexcept nogil:
    cdef size_t place, index
    cdef unsigned first, second, may_stop
    cdef Game* game
    cdef const Board* board
    cdef int8_t* seen
    for place in range(moving.length):
        index = moving.games[place]
        game, board = &batch.games[index], &batch.backdrops[index].board
        first = batch.steps_of[2 * batch.actions[index]]
        second = batch.steps_of[2 * batch.actions[index] + 1]
        kernel.advance(&batch.book, board, &game.turn, first, second)
        may_stop = kernel.may_stop(&batch.book, board, &game.turn)
        game.allowed = 1 << MAY_ROLL | may_stop << MAY_STOP
        seen = batch.observations + index * batch.layout.size
        write_marker(&batch.layout, seen, &game.turn, first)
        write_marker(&batch.layout, seen, &game.turn, max(first, second))
        write_phase(&batch.layout, seen, DECIDE, NULL)
        masks[index * batch.action_count + ROLL_ACTION] = 1
        masks[index * batch.action_count + STOP_ACTION] = may_stop


cdef inline void end_turns(
    Games* batch, const Queue* queue, bint banks, const Outputs* out
) noexcept nogil:
    cdef size_t place, index
    for place in range(queue.length):
        index = queue.games[place]
        if banks:
            kernel.stop(&batch.book, &batch.backdrops[index].board, &batch.games[index].turn)
        else:
            kernel.pass_turn(&batch.book, &batch.backdrops[index].board, &batch.games[index].turn)
    for place in range(queue.length):
        index = queue.games[place]
        await_learner(batch, index)
        score(batch, index, out)
        out.masks[index * batch.action_count + ROLL_ACTION] = 1


cdef inline void fetch_boards(const Games* batch, const Queue* queue) noexcept nogil:
    """Boards are seldom touched, so they have left the cache."""
    cdef size_t place
    for place in range(queue.length):
        prefetch(&batch.backdrops[queue.games[place]].board)


cdef inline void step_all(Games* batch, const Outputs* out) noexcept nogil:
    cdef Queue rolling, moving, stopping, busted
    cdef size_t start = 0, end, size = batch.layout.size
    memset(out.terminated, 0, batch.count)
    memset(out.truncated, 0, batch.count)
    memset(out.illegal, 0, batch.count)
    while start < batch.count:
        end = min(start + CHUNK, batch.count)
        memset(out.rewards + start, 0, (end - start) * sizeof(double))
        memset(out.masks + start * batch.action_count, 0, (end - start) * batch.action_count)
        sort_actions(batch, start, end, &rolling, &moving, &stopping, out)
        fetch_boards(batch, &stopping)
        roll_all(batch[0], &rolling, &busted, out.masks)
        fetch_boards(batch, &busted)
        move_all(batch[0], &moving, out.masks)
        end_turns(batch, &busted, False, out)
        end_turns(batch, &stopping, True, out)
        memcpy(
            out.observations + start * size, batch.observations + start * size, (end - start) * size
        )
        start = end


cdef inline bint take_actions(Games* batch, const char* given) noexcept nogil:
    """Copy the actions, as another thread could change the caller's. False if one is no action."""
    cdef uint16_t* actions = batch.actions
    cdef uint64_t action, outside = 0, highest = batch.action_count - 1
    cdef size_t index, count = batch.count
    for index in range(count):
        memcpy(&action, given + 8 * index, 8)  # NumPy's arrays need not be aligned
        outside |= action | highest - action
        actions[index] = <uint16_t>action
    return not outside >> 63
