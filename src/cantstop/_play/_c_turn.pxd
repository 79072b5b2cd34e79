# cython: boundscheck=False, wraparound=False, cdivision=True
"""The turn loop in C: a compiled bot plays a turn without the GIL. `_turns` has the other one."""

from .._engine cimport _kernel as kernel
from .._engine._dice cimport MAX_CANDIDATES, Move
from .._engine._kernel cimport DECIDE, MOVE, Roll, Rulebook
from .._engine._position cimport Position
from .._engine._random cimport SeededDice, throw_of
from ._play cimport BotState, CompiledBot, Referee, blind_turn
from ._switch cimport may_stop, play_move, play_roll, play_stop, two_steps

cdef enum:
    MAX_TURN_ACTIONS = 100_000  # a variant can make a turn endless

cdef enum:  # how `play_turn` ends
    GAVE_UP, ENDED, BUSTED


cdef inline size_t next_roll(const Rulebook* book, SeededDice* dice) noexcept nogil:
    dice.rolls += 1
    return book.roll_of_throw[throw_of(dice.key, dice.rolls - 1, book.throw_count)]


cdef inline int play_turn(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, SeededDice* dice
) except -1 nogil:
    """Play what is left of a turn of a compiled Position."""
    cdef const Rulebook* book = at.book
    cdef int ending
    if not referee.rules.in_kernel:
        if referee.chain.has_twins or not bot.is_blind():
            return turn_loop(<void*>referee, at, bot, bot_state, dice)
        if not referee.chain.is_bare:
            return blind_turn(referee, at, bot, bot_state, dice)
        at.book = &referee.chain.book
    ending = turn_loop(NULL, at, bot, bot_state, dice)
    at.book = book
    return ending


cdef inline int turn_loop(
    void* referee, Position* at, CompiledBot bot, BotState* bot_state, SeededDice* dice
) except -1 nogil:
    cdef int actions = 0
    while actions < MAX_TURN_ACTIONS:
        if at.turn.phase != MOVE:
            actions += 1
            if at.turn.phase == DECIDE and bot_stops(referee, at, bot, bot_state):
                if play_stop(referee, at):
                    return ENDED
            elif play_roll(referee, at, next_roll(at.book, dice)):
                return BUSTED
        if at.turn.phase == MOVE and actions < MAX_TURN_ACTIONS:
            actions += 1
            if bot_moves(referee, at, bot, bot_state):
                return ENDED
    return GAVE_UP


cdef inline int bot_stops(
    void* referee, Position* at, CompiledBot bot, BotState* bot_state
) except -1 nogil:
    if not may_stop(referee, at):
        return False
    if referee:
        return bot.wants_stop(<Referee>referee, at, bot_state)
    return bot.stops(at.book, &at.board, &at.turn, bot_state)


cdef inline int bot_moves(
    void* referee, Position* at, CompiledBot bot, BotState* bot_state
) except -1 nogil:
    if referee:
        return play_refereed_move(<Referee>referee, at, bot, bot_state)
    cdef const Roll* roll = &at.book.rolls[at.turn.roll]
    cdef unsigned offered = kernel.offers(at.book, &at.board, &at.turn, roll)
    cdef unsigned chosen = bot.choose(at.book, &at.board, &at.turn, roll, offered, bot_state)
    return play_move(NULL, at, two_steps(roll.steps[chosen][0], roll.steps[chosen][1]))


cdef inline int play_refereed_move(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state
) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef int count = referee.moves(at, at.turn.roll, moves)
    if not count:
        with gil:
            raise RuntimeError("a compiled hook left dice waiting that offer no move")
    return referee.advance(at, moves[bot.pick_move(referee, at, moves, count, bot_state)])
