from libc.stdint cimport uint32_t, uint64_t

from ._turn cimport Climber


# A position that waits to be solved. All that a stop can lead to is in the table, but a bust
# leads to its partner: the same tokens with the other player to move, or itself in solitaire.
cdef struct Task:
    uint64_t position
    double bust  # the guess at its partner's worth
    double worth  # its own, given that guess
    double slope  # how fast the one changes with the other
    double former_bust
    bint settled


cdef struct Ticket:  # a task's place in the queue
    uint64_t shape  # equal for tasks with the same steps left on every column
    uint64_t position
    size_t task


cdef struct Batch:  # a run of tickets with one shape, to be climbed together
    uint64_t backdrops  # a digest: batches that agree in it can share the climber's cache
    uint32_t first
    uint32_t lanes


cdef struct Queue:  # with two players, partners come in pairs
    Task* tasks
    Ticket* tickets  # one for each task
    Batch* batches  # room for as many
    size_t count


# Finds the worth of each task, and uses up the tickets. Bisection follows `rounds` of secants.
cdef int settle(Climber* climber, Queue* queue, unsigned rounds) except -1 nogil
