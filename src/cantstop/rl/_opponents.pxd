# cython: boundscheck=False, wraparound=False, cdivision=True
"""The opponents' turns of many games at once, in the simulator's byte lanes.

This only saves time: `_games.play_opponents` plays whatever is left, with the same result.
"""

from libc.stdint cimport uint8_t, uint32_t

from .._core._vector_path cimport PORTABLE, chosen_path
from .._engine cimport _kernel as kernel
from .._engine._kernel cimport MAX_PLAYERS, ROLL, Board, Rulebook, lowest
from .._simulation cimport _sweep as simulator
from .._simulation._lane_setup cimport add_strategy, board_fits, read_strategy, set_rules
from .._simulation._sweep cimport (
    LANES, SPLITMIX_STEP, Strategy, following, get_claims, get_word, lanes_of,
    set_position, set_word,
)
from ..bots._published cimport KINDS
from ._games cimport Game, Games, awaits_opponent, opponent_at, rngs_of

cdef enum:
    FEWEST_GAMES = 8  # a sweep costs the same however many lanes are empty


cdef struct Lanes:
    simulator.Games games  # first, since it must be aligned
    uint8_t strategy_of[MAX_PLAYERS]  # by opponent
    uint32_t index[LANES]  # of each lane's game
    uint32_t first_sweep[LANES]


cdef inline bint set_up_lanes(Lanes* lanes, const Rulebook* book, tuple opponents) noexcept:
    """Return whether these bots can play there."""
    cdef Strategy strategy
    cdef Py_ssize_t opponent
    if not board_fits(book):
        return False
    set_rules(&lanes.games, book)
    for opponent in range(len(opponents)):
        if not read_strategy(&strategy, opponents[opponent], book):
            return False
        lanes.strategy_of[opponent] = add_strategy(&lanes.games, opponents[opponent], book)
    return True


cdef inline void enter_lane(const Games* batch, size_t index, size_t lane) noexcept nogil:
    cdef Lanes* lanes = <Lanes*>batch.lanes
    cdef const Game* game = &batch.games[index]
    cdef unsigned seat, first = opponent_at(batch, game, game.at.turn.player)
    cdef unsigned turns = batch.book.players - 1 - first
    set_word(lanes.games.dice.counters, lane, game.dice.key + game.dice.rolls * SPLITMIX_STEP)
    set_position(&lanes.games.at, lane, &batch.book, &game.at.board, &game.at.turn)
    for seat in range(turns):
        lanes_of(&lanes.games.strategy[seat])[lane] = lanes.strategy_of[first + seat]
        if lanes.games.any_random:
            set_word(lanes.games.rng[seat], lane, rngs_of(batch, index)[first + seat])
    lanes_of(&lanes.games.turns_left)[lane] = turns
    lanes_of(&lanes.games.progress)[lane] = 0
    lanes_of(&lanes.games.kinds)[lane] = KINDS - 1
    lanes.index[lane] = <uint32_t>index


cdef inline void leave_lane(const Games* batch, size_t lane, uint32_t rolls) noexcept nogil:
    cdef Lanes* lanes = <Lanes*>batch.lanes
    cdef Game* game = &batch.games[lanes.index[lane]]
    cdef Board* board = &game.at.board
    cdef uint32_t claimed = board.claimed
    cdef unsigned players = batch.book.players, player = game.at.turn.player
    cdef unsigned seat, column, opponent = opponent_at(batch, game, player)
    cdef unsigned turns = players - 1 - opponent - lanes_of(&lanes.games.turns_left)[lane]
    cdef size_t columns = batch.layout.columns
    cdef uint8_t* tokens
    # Seats count from the player whose turn it is, so those who have played are the last.
    for seat in range(players - turns, players):
        tokens = &board.banked[player][2]
        for column in range(columns):
            tokens[column] = lanes_of(&lanes.games.at.tokens[seat][column])[lane]
        if lanes.games.strategies[lanes.strategy_of[opponent]].is_random:
            rngs_of(batch, lanes.index[lane])[opponent] = get_word(lanes.games.rng[seat], lane)
        opponent += 1
        player = following(player, players)
    get_claims(&lanes.games.at, lane, &batch.book, board, False)
    if board.claimed != claimed:
        clear_losers(&batch.book, board, board.claimed & ~claimed)
    kernel.begin_turn(&batch.book, board, &game.at.turn, player)
    if board.claimed != claimed:
        game.at.turn.outcome = kernel.outcome(&batch.book, board)
    game.dice.rolls += rolls


cdef inline void clear_losers(const Rulebook* book, Board* board, uint32_t claims) noexcept nogil:
    """In a lane, the others' tokens stay on a claimed column."""
    cdef unsigned player, column
    while claims:
        column = lowest(claims)
        claims &= claims - 1
        for player in range(MAX_PLAYERS):
            board.banked[player][column] *= board.banked[player][column] == book.top[column]


cdef inline void play_in_lanes(
    const Games* batch, const uint32_t* indices, size_t count
) noexcept nogil:
    """Play on to the learner's turn, in those of some games where an opponent's is to begin."""
    cdef Lanes* lanes = <Lanes*>batch.lanes
    cdef uint32_t due, sweeps = 0, in_use = 0, every_lane = <uint32_t>((1ULL << LANES) - 1)
    cdef size_t lane, place = 0
    cdef const Game* game
    if chosen_path == PORTABLE or count < FEWEST_GAMES:
        return
    while True:
        while place < count and in_use != every_lane:
            game = &batch.games[indices[place]]
            if awaits_opponent(batch, game) and game.at.turn.phase == ROLL:
                lane = lowest(~in_use)
                enter_lane(batch, indices[place], lane)
                lanes.first_sweep[lane] = sweeps
                in_use |= <uint32_t>1 << lane
            place += 1
        if not in_use:
            return
        due = simulator.sweep(&lanes.games) & in_use
        sweeps += 1
        in_use ^= due
        while due:
            leave_lane(batch, lowest(due), sweeps - lanes.first_sweep[lowest(due)])
            due &= due - 1
