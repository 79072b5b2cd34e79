# cython: boundscheck=False, wraparound=False, cdivision=True
"""The one switch between the kernel and the hooks.

`referee` is a borrowed Referee, or NULL where the kernel alone plays; a constant NULL leaves no
test behind. Nothing is checked. The actions return whether they have ended the turn.
"""

from .._core._core cimport SharedBoard
from .._engine cimport _kernel as kernel
from .._engine._dice cimport Move
from .._engine._position cimport Position
from ._play cimport Referee


cdef inline void* referee_if_needed(Referee referee, const Position* at) noexcept nogil:
    """What to pass to the rest, for a Position that a Referee has read and all that follow it."""
    cdef bint plain = referee.rules.in_kernel and not (
        (<SharedBoard>at.origin).resigned or (<SharedBoard>at.origin).has_agenda
    )
    return NULL if plain else <void*>referee


cdef inline int list_offers(const kernel.Roll* roll, unsigned offered, Move* moves) noexcept nogil:
    """Write out a mask from the kernel's `offers`, and count the moves."""
    cdef int candidate, count = 0
    while offered:
        candidate = kernel.lowest(offered)
        moves[count] = two_steps(roll.steps[candidate][0], roll.steps[candidate][1])
        offered &= offered - 1
        count += 1
    return count


cdef inline Move two_steps(unsigned first, unsigned second) noexcept nogil:
    cdef Move move
    move.steps[0], move.steps[1], move.steps[2], move.steps[3] = first, second, 0, 0
    return move


cdef inline int list_moves(
    void* referee, const Position* at, unsigned roll, Move* moves
) except -1 nogil:
    """Write a roll's moves, sorted, to an array of MAX_CANDIDATES. None is a bust."""
    if referee:
        return (<Referee>referee).moves(at, roll, moves)
    cdef const kernel.Roll* dice = &at.book.rolls[roll]
    return list_offers(dice, kernel.offers(at.book, &at.board, &at.turn, dice), moves)


cdef inline int may_stop(void* referee, const Position* at) except -1 nogil:
    """Whether a player in DECIDE may stop."""
    if referee:
        return (<Referee>referee).may_stop(at)
    return kernel.may_stop(at.book, &at.board, &at.turn)


cdef inline int play_roll(void* referee, Position* at, unsigned roll) except -1 nogil:
    if referee:
        return (<Referee>referee).roll(at, roll)
    if kernel.busts(&at.turn, &at.book.rolls[roll]):
        return play_bust(NULL, at, roll)
    kernel.await_move(&at.turn, roll)
    return False


cdef inline int play_bust(void* referee, Position* at, unsigned roll) except -1 nogil:
    """For sweeps: a roll that is known to bust, on a compiled Position."""
    if referee:
        return (<Referee>referee).bust(at, roll)
    kernel.pass_turn(at.book, &at.board, &at.turn)
    return True


cdef inline int play_move(void* referee, Position* at, Move move) except -1 nogil:
    if referee:
        return (<Referee>referee).advance(at, move)
    kernel.advance(at.book, &at.board, &at.turn, move.steps[0], move.steps[1])
    return False


cdef inline int play_stop(void* referee, Position* at) except -1 nogil:
    if referee:
        return (<Referee>referee).stop(at)
    kernel.stop(at.book, &at.board, &at.turn)
    return True
