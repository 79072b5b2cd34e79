from libc.stdint cimport uint64_t

from ._turn cimport Climber


# A position that waits to be solved. All that a stop can lead to is in the table, but a bust
# leads to its partner: the same tokens with the other player to move, or itself in solitaire.
cdef struct Task:
    uint64_t position
    uint64_t shape  # equal for tasks with the same steps left on every column
    double bust  # the guess at its partner's worth
    double worth  # its own, given that guess
    double slope  # how fast the one changes with the other
    double former_bust


cdef enum:
    TASK_BITS = 18

# Finds the worth of up to 2 ** TASK_BITS tasks. With two players, partners come in pairs.
# `order` is room for as many numbers.
cdef int settle(Climber* climber, Task* tasks, size_t count, uint64_t* order) except -1 nogil
