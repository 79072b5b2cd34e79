cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint16_t

from .._engine._kernel cimport Roll


@cython.final
cdef class RollTable:
    cdef Roll* rolls
    cdef uint16_t* roll_of_throw
    cdef PyObject** move_lists  # by roll and offer, each filled in when first asked for
    cdef int roll_count
    cdef tuple dice  # by roll
    cdef tuple weighted  # (dice, ways) by roll


cdef RollTable roll_table(int sides)
cdef tuple move_of(unsigned first, unsigned second)
cdef tuple list_moves(RollTable table, unsigned roll, unsigned offered)


cdef inline tuple moves_of(RollTable table, unsigned roll, unsigned offered):
    """The moves in a mask from the kernel's `offers`, as Python sees them."""
    cdef PyObject* known
    with cython.critical_section(table):
        known = table.move_lists[roll << 9 | offered]
    if known:
        return <tuple>known
    return list_moves(table, roll, offered)
