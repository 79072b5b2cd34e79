# cython: boundscheck=False, wraparound=False, cdivision=True
cimport cython
from cpython.object cimport PyObject

from .._core._rules cimport MAX_VARIANTS, Rules
from .._core._state cimport State
from .._engine._dice cimport Entry, Move
from .._engine._position cimport Position


cdef struct Links:  # the compiled versions of one hook, in the variants' order
    int count
    PyObject* hooks[MAX_VARIANTS]


@cython.final
cdef class Chain:  # the compiled hooks of some Rules; immutable
    cdef tuple hooks  # keeps the Links alive
    cdef tuple keys
    cdef Links moves, may_stop, after_advance, after_stop, after_bust, after_turn, outcome
    # Whether all of them are shipped variants, which need asking only at certain moments:
    # `outcome` once the claims have changed, `after_advance` with a marker on a top, and
    # `may_stop` while a marker can be placed.
    cdef bint shipped


@cython.final
cdef class Referee:
    cdef Rules rules
    cdef Chain chain  # None if a hook needs Python
    cdef const Entry* entries  # by roll
    cdef tuple keys  # of State.data, whose values a compiled Position has in its `memory`
    cdef dict origins

    # `load` keeps what the Position needs of the State, with one `origin` for equal data.
    # `borrow` does not: the State must outlive the Position.
    cdef int load(self, Position* at, State state) except -1
    cdef int borrow(self, Position* at, State state) except -1
    cdef State state_at(self, const Position* at)
    # Drop the origins. No Position from before may be used again.
    cdef int forget(self) except -1

    # These take the GIL unless the Position is `compiled`. They check nothing.
    # Writes a roll's moves, sorted, to an array of MAX_CANDIDATES. None is a bust.
    cdef int moves(self, const Position* at, unsigned roll, Move* moves) except -1 nogil
    cdef int may_stop(self, const Position* at) except -1 nogil
    # The actions change the Position in place, and return whether they have ended the turn.
    cdef int roll(self, Position* at, unsigned roll) except -1 nogil
    cdef int advance(self, Position* at, Move move) except -1 nogil
    cdef int stop(self, Position* at) except -1 nogil
    cdef tuple choices(self, const Position* at)
    cdef int choose(self, Position* at, str name) except -1

    # For sweeps that do the kernel's part themselves, on compiled Positions: a roll that has
    # bust, and the hooks that follow `kernel.advance`.
    cdef int bust(self, Position* at, unsigned roll) except -1 nogil
    cdef int after_advance(self, const Position* before, Move move, Position* at) except -1 nogil
    cdef int judge(self, Position* at) except -1 nogil  # sets the outcome, from the claims
