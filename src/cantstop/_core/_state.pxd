cimport cython
from libc.stdint cimport uint8_t

from .._engine._kernel cimport Board, Turn
from ._rules cimport Rules


@cython.final
@cython.no_gc_clear
cdef class SharedBoard:  # what the States between two stops have in common
    cdef Rules rules
    cdef tuple data  # (key, value) pairs, sorted
    cdef list views  # the mappings that hooks have asked for
    cdef Board board
    cdef uint8_t resigned  # a bit for each player
    cdef uint8_t plain  # whether the kernel alone plays on from here
    cdef uint8_t goes_on  # known not to be over, whatever the turn
    # These serve _cache.pxi, and are 0 unless the board belongs to one State, made for a hook.
    cdef uint8_t watched
    cdef uint8_t reads
    cdef uint8_t unasked  # how many `outcome` hooks have yet to judge that State


@cython.final
@cython.no_gc_clear
cdef class State:
    cdef SharedBoard shared
    cdef Turn turn


# Compiled code must take a caller's State through this before it reads the fields above: the
# caller may be a hook, whose answer is cached by what it has read.
cpdef State checked_state(state)

# For the package's compiled code. These check nothing, and run no hook.
cdef SharedBoard share(Rules rules, const Board* board, tuple data, unsigned resigned=*)
cdef State state_of(SharedBoard shared, const Turn* turn)

# These follow every hook. The caller has made sure that the action is legal.
cdef State opening(Rules rules)
cdef tuple moves_for(State state, unsigned roll)
cdef bint stop_allowed(State state) except -1
cdef tuple choices_of(State state)
cdef tuple scores_of(State state)
cdef State rolled(State state, unsigned roll)
cdef State advanced(State state, tuple move)
cdef State stopped(State state)
cdef State chosen(State state, str name)
