cimport cython

from .._engine._kernel cimport Board, Turn
from ._rules cimport Rules


@cython.final
@cython.no_gc_clear
cdef class SharedBoard:  # what the States between two stops have in common
    cdef Rules rules
    cdef tuple data  # (key, value) pairs, sorted
    cdef Board board


@cython.final
@cython.no_gc_clear
cdef class State:
    cdef SharedBoard shared
    cdef Turn turn


# For the package's compiled code. These check nothing, and run no hook.
cdef SharedBoard share(Rules rules, const Board* board, tuple data)
cdef State state_of(SharedBoard shared, const Turn* turn)

# These follow every hook. The caller has made sure that the action is legal.
cdef State opening(Rules rules)
cdef tuple moves_for(State state, unsigned roll)
cdef bint stop_allowed(State state) except -1
cdef State rolled(State state, unsigned roll)
cdef State advanced(State state, tuple move)
cdef State stopped(State state)
