# cython: boundscheck=False, wraparound=False, cdivision=True
"""The turn loop in C: a compiled bot plays a turn without the GIL. `_turns` has the other one."""

from .._engine cimport _kernel as kernel
from .._engine._dice cimport MAX_CANDIDATES, Move
from .._engine._kernel cimport DECIDE, MOVE, Roll, Rulebook
from .._engine._position cimport Position
from .._engine._random cimport SeededDice, throw_of
from ._play cimport BotState, CompiledBot
from ._play cimport Referee

cdef enum:
    MAX_TURN_ACTIONS = 100_000  # a variant can make a turn endless


cdef inline size_t next_roll(const Rulebook* book, SeededDice* dice) noexcept nogil:
    dice.rolls += 1
    return book.roll_of_throw[throw_of(dice.key, dice.rolls - 1, book.throw_count)]


cdef inline int play_turn(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, SeededDice* dice
) except -1 nogil:
    """Play what is left of a turn of a compiled Position. False if it would not end."""
    # Each call has a constant, so that the compiler leaves the Referee out of the standard game.
    if referee.rules.in_kernel:
        return turn_loop(referee, at, bot, bot_state, dice, True)
    return turn_loop(referee, at, bot, bot_state, dice, False)


cdef inline int turn_loop(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, SeededDice* dice,
    bint in_kernel
) except -1 nogil:
    cdef int actions = 0
    while actions < MAX_TURN_ACTIONS:
        if at.turn.phase != MOVE:
            actions += 1
            if at.turn.phase == DECIDE and bot_stops(referee, at, bot, bot_state, in_kernel):
                if play_stop(referee, at, in_kernel):
                    return True
            elif play_roll(referee, at, next_roll(at.book, dice), in_kernel):
                return True
        if at.turn.phase == MOVE and actions < MAX_TURN_ACTIONS:
            actions += 1
            if play_move(referee, at, bot, bot_state, in_kernel):
                return True
    return False


cdef inline int bot_stops(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, bint in_kernel
) except -1 nogil:
    if not in_kernel:
        return referee.may_stop(at) and bot.wants_stop(referee, at, bot_state)
    return (
        kernel.may_stop(at.book, &at.board, &at.turn)
        and bot.stops(at.book, &at.board, &at.turn, bot_state)
    )


cdef inline int play_stop(Referee referee, Position* at, bint in_kernel) except -1 nogil:
    if not in_kernel:
        return referee.stop(at)
    kernel.stop(at.book, &at.board, &at.turn)
    return True


cdef inline int play_roll(
    Referee referee, Position* at, unsigned roll, bint in_kernel
) except -1 nogil:
    if not in_kernel:
        return referee.roll(at, roll)
    if kernel.busts(&at.turn, &at.book.rolls[roll]):
        kernel.pass_turn(at.book, &at.board, &at.turn)
        return True
    kernel.await_move(&at.turn, roll)
    return False


cdef inline int play_move(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state, bint in_kernel
) except -1 nogil:
    if not in_kernel:
        return play_refereed_move(referee, at, bot, bot_state)
    cdef const Roll* roll = &at.book.rolls[at.turn.roll]
    cdef unsigned offered = kernel.offers(at.book, &at.board, &at.turn, roll)
    cdef unsigned chosen = bot.choose(at.book, &at.board, &at.turn, roll, offered, bot_state)
    kernel.advance(at.book, &at.board, &at.turn, roll.steps[chosen][0], roll.steps[chosen][1])
    return False


cdef inline int play_refereed_move(
    Referee referee, Position* at, CompiledBot bot, BotState* bot_state
) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef int count = referee.moves(at, at.turn.roll, moves)
    if not count:
        with gil:
            raise RuntimeError("a compiled hook left dice waiting that offer no move")
    return referee.advance(at, moves[bot.pick_move(referee, at, moves, count, bot_state)])
