from libc.stdint cimport uint16_t, uint32_t, uint64_t

from .._engine._kernel cimport MAX_MARKERS, ROW, Turn
from ._lanes cimport LANES
from ._plans cimport Plans
from ._table cimport Numbering


# Works out best play through one turn, given the table and the worth of a bust. It does so for
# up to LANES turns at once if they have the same steps left on every column.
cdef struct Climber:
    const Numbering* numbering
    unsigned width  # the lanes that there is room for: 1 or LANES
    unsigned lanes  # those in use

    # Called now and then, unless NULL.
    int (*pause)(void* owner) except -1 nogil
    void* owner
    long long work  # since the last pause

    double bust[LANES]
    # By cell and lane: the expected worth with the markers so many steps up, choosing between
    # stopping and rolling.
    double* cells

    Turn turn  # its heights only tell whether a marker is on the top
    unsigned steps_left[ROW]
    size_t leaps[ROW * ROW]  # by move: how far it leads in `cells`
    uint64_t* gains  # by column, steps and lane: what they add to the position after a stop
    uint64_t stops[MAX_MARKERS + 1][LANES]  # that position, by the columns climbed so far

    # Reading the table is the slow part, so what stops are worth is kept in a cache, by steps
    # left and lane, for as long as each lane has the same backdrop. Width 1 has no cache.
    double* stop_cache
    uint64_t* stamps  # by place in the cache: the `era` in which it was filled
    uint64_t era
    uint64_t backdrops[LANES]
    unsigned cached_lanes
    size_t base  # the place in the cache of the first cell

    Plans plans


# A Climber begins as this many zero bytes, which `prepare` sets up for a width.
cdef size_t climber_size(const Numbering* numbering, unsigned width) noexcept nogil
cdef void prepare(Climber* climber, const Numbering* numbering, unsigned width) noexcept nogil

# Give each lane its spots and its `bust`, then climb. `held` has the markers already placed.
cdef void set_lane(
    Climber* climber, unsigned lane, const uint16_t* spots, uint32_t held
) noexcept nogil
cdef int climb(Climber* climber, unsigned lanes, uint32_t held) except -1 nogil
