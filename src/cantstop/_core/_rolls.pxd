cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint16_t

from .._engine._dice cimport Candidate, Entry, Move, Reading, Steps
from .._engine._kernel cimport CANDIDATES, Roll

cdef enum:
    STANDARD_DICE = 4  # what the kernel plays


@cython.final
cdef class RollTable:
    cdef int sides, count  # of the dice
    cdef int roll_count, throw_count
    cdef uint16_t* roll_of_throw
    cdef tuple dice  # by roll
    cdef tuple weighted  # (dice, ways) by roll
    cdef PairingTable pairings  # the standard ones, once they are asked for
    # For the kernel, and so for four dice only.
    cdef Roll* rolls
    cdef PyObject** move_lists  # by roll and offer, each filled in when first asked for


@cython.final
cdef class PairingTable:
    cdef tuple pairings  # by roll: each pairing, as groups of numbers
    cdef Entry* entries
    cdef Candidate* candidates
    cdef Reading* readings
    cdef Steps* steps
    cdef unsigned longest  # the most steps in a move


cdef RollTable roll_table(int sides, int count)
cdef tuple standard_pairings(tuple dice)
cdef PairingTable standard_table(RollTable rolls)
cdef PairingTable pairing_table(RollTable rolls, tuple pairings)
cdef tuple move_of(unsigned first, unsigned second)
cdef tuple unpacked(Move move)
cdef Move packed(tuple move) except *
cdef tuple list_moves(RollTable table, unsigned roll, unsigned offered)


cdef inline tuple moves_of(RollTable table, unsigned roll, unsigned offered):
    """The moves in a mask from the kernel's `offers`, as Python sees them."""
    cdef PyObject* known
    with cython.critical_section(table):
        known = table.move_lists[roll << CANDIDATES | offered]
    if known:
        return <tuple>known
    return list_moves(table, roll, offered)
