"""A search in Cython: how many steps will this turn bank, with the best play?

Build: cythonize -i lookahead.pyx
"""

from cantstop cimport kernel
from cantstop.kernel cimport MAX_MOVES, Move, Position


def expected_gain(state, int rolls):
    """The mean steps banked by a player who may roll up to ``rolls`` more times."""
    cdef Position position
    cdef double gain
    cdef int last_column = state.rules.columns[-1]
    kernel.load(&position, state)  # refuses variants with hooks
    with nogil:
        gain = search(&position, rolls, last_column)
    return gain


cdef double search(const Position* position, int rolls, int last_column) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef double best = 0, rolling = 0
    cdef int k
    for k in range(kernel.legal_moves(position, moves)):
        child = position[0]
        kernel.advance(&child, moves[k])
        best = max(best, search(&child, rolls, last_column))
    if kernel.can_stop(position):
        best = steps_gained(position, last_column)
    if kernel.can_roll(position) and rolls > 0:
        for k in range(kernel.roll_count(position)):
            child = position[0]
            if kernel.roll(&child, k):  # a bust banks nothing
                rolling += kernel.roll_chance(position, k) * search(&child, rolls - 1, last_column)
    return max(best, rolling)


cdef int steps_gained(const Position* position, int last_column) noexcept nogil:
    cdef int column, steps = 0, player = kernel.player(position)
    for column in range(2, last_column + 1):
        if kernel.marker(position, column):
            steps += kernel.marker(position, column) - kernel.banked(position, player, column)
    return steps
