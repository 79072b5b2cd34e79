# Lists of games that wait for the same thing, so that one loop without branches can serve each.

cdef enum:
    CHUNK = 1024  # games whose data stay in the processor's cache from one loop to the next


cdef struct Queue:
    size_t length
    uint32_t games[CHUNK + 1]


cdef struct Queues:
    Queue rolling, moving, stopping
    Queue busted  # each has its roll in `turn.roll`, and the phase from before it in `allowed`
    Queue arriving  # the move reaches a top, so a variant has a say in it
    Queue played  # an action is complete, and it may be an opponent's turn
    Queue waiting  # an opponent's turn is to begin
    Queue reporting


cdef inline size_t enqueue(Queue* queue, size_t length, size_t index, bint wanted) noexcept nogil:
    """Add a game without branching. The caller keeps the length, so that it stays in a register."""
    queue.games[length] = <uint32_t>index
    return length + wanted


cdef inline void append(Queue* queue, size_t index) noexcept nogil:
    queue.length = enqueue(queue, queue.length, index, True)
