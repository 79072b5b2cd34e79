from libc.stdint cimport uint32_t

from .._engine._kernel cimport MAX_SIDES, ROW
from .._game._bot cimport CompiledBot

cdef enum:
    TERMS = 4  # of difficulty: all odd, all even, all high, all low
    KINDS = 16  # the masks of those


cdef struct Formula:  # a bot's parameters, for one number of columns
    int move_weights[ROW]
    int stop_weights[ROW]
    int marker_cost
    int needed[KINDS]  # the threshold, less the difficulty


cdef class WeightedBot(CompiledBot):
    cdef Formula formulas[MAX_SIDES + 1]  # by the dice's sides
    cdef dict published, changes  # the arguments' defaults, and those that differ


cdef inline unsigned kinds_of(uint32_t columns, unsigned middle) noexcept nogil:
    cdef uint32_t even = columns & 0x55555555
    return (
        (even == 0)
        | (even == columns) << 1
        | (columns >> middle << middle == columns) << 2
        | (columns >> middle + 1 == 0) << 3
    )
