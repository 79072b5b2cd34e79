# cython: boundscheck=False, wraparound=False, cdivision=True
"""Best play within one turn, worked back from the tops of the columns."""

from libc.string cimport memset

from .._kernel cimport NO_STOP, bit, has, place
from ._lanes cimport (
    BLOCK,
    Block,
    Lanes,
    add_scaled,
    block_gather,
    block_max,
    block_store,
    block_zero,
    load,
    raise_to,
)
from ._plans cimport MOST_MOVES, Offer, Plan, move_number, plan_for
from ._table cimport Column, Spot

cdef enum:
    CACHE_LINE = 64
    WORK_PER_PAUSE = 1 << 20  # cells times rolls: some milliseconds


cdef size_t climber_size(const Layout* layout, unsigned width) noexcept nogil:
    return sizeof(Climber) + CACHE_LINE + (layout.cells + layout.steps) * width * sizeof(double)


cdef void prepare(Climber* climber, const Layout* layout, unsigned width) noexcept nogil:
    cdef char* room = <char*>(climber + 1)
    cdef unsigned first, second
    climber.layout = layout
    climber.width = width
    climber.cells = <double*>(room + -<size_t>room % CACHE_LINE)
    climber.gains = <uint64_t*>(climber.cells + layout.cells * width)
    for first in range(2, layout.end):
        for second in range(layout.end):
            climber.leaps[move_number(first, second)] = width * (
                layout.columns[first].cell_stride + layout.columns[second].cell_stride
            )


cdef inline uint64_t stop_at(const Layout* layout, const Spot* spot) noexcept nogil:
    """A marker's part of the position after a stop; past the table if it forbids stopping."""
    return spot.passed + spot.must_roll * layout.size


cdef void set_lane(
    Climber* climber, unsigned lane, const uint16_t* spots, uint32_t held
) noexcept nogil:
    cdef const Layout* layout = climber.layout
    cdef const Column* column
    cdef const Spot* spot
    cdef uint64_t* gain
    cdef uint64_t start, position = 0
    cdef unsigned number
    for number in range(2, layout.end):
        column = &layout.columns[number]
        spot = &column.spots[spots[number]]
        start = stop_at(layout, spot) if has(held, number) else spot.passed
        position += start
        climber.steps_left[number] = spot.steps_left
        gain = climber.gains + column.steps_below * climber.width + lane
        while spot.steps_left:
            spot = &column.spots[spot.above]
            gain[0] = stop_at(layout, spot) - start
            gain += climber.width
    climber.stops[0][lane] = position


cdef int climb(Climber* climber, unsigned lanes, uint32_t held) except -1 nogil:
    cdef const Layout* layout = climber.layout
    cdef Turn* turn = &climber.turn
    cdef unsigned column, lane, step
    memset(turn, 0, sizeof(Turn))
    turn.free = layout.book.markers
    for column in range(2, layout.end):
        turn.playable |= bit(column) if climber.steps_left[column] else 0
    for column in range(2, layout.end):
        if has(held, column):
            move_marker(climber, column, climber.steps_left[column])
        limit_double(climber, column, climber.steps_left[column])
    climber.lanes = lanes if climber.width == 1 else (lanes + BLOCK - 1) // BLOCK * BLOCK
    # Idle lanes of the last block stay on one position, which is sure to be in the table.
    for lane in range(lanes, climber.lanes):
        climber.stops[0][lane] = 0
        for step in range(layout.steps):
            climber.gains[step * LANES + lane] = 0
    return visit(climber, climber.cells, 2, 0)


cdef inline void move_marker(Climber* climber, unsigned column, unsigned steps_left) noexcept nogil:
    cdef const Layout* layout = climber.layout
    place(layout.book, &climber.turn, column, layout.columns[column].top - steps_left)
    limit_double(climber, column, steps_left)


cdef inline void limit_double(
    Climber* climber, unsigned column, unsigned steps_left
) noexcept nogil:
    """With one step left, a double goes as far as a single."""
    cdef size_t single = climber.leaps[move_number(column, 0)]
    climber.leaps[move_number(column, column)] = single * min(steps_left, 2u)


cdef int visit(Climber* climber, double* cell, unsigned first, unsigned depth) except -1 nogil:
    """Fill in the cells that lie above this one on columns from `first` on, and then this one."""
    cdef const Layout* layout = climber.layout
    cdef Turn* turn = &climber.turn
    cdef uint32_t held = turn.held, playable = turn.playable
    cdef unsigned free = turn.free, column, steps, left
    cdef const uint64_t* gains
    cdef double* above
    for column in range(first, layout.end):
        if not has(playable, column):
            continue
        left = climber.steps_left[column]
        for steps in range(left, 0, -1):
            move_marker(climber, column, left - steps)
            gains = climber.gains + (layout.columns[column].steps_below + steps - 1) * climber.width
            add_lanes(climber.stops[depth + 1], climber.stops[depth], gains, climber.lanes)
            above = cell + steps * climber.leaps[move_number(column, 0)]
            if turn.playable >> column + 1:
                visit(climber, above, column + 1, depth + 1)
            else:
                fill(climber, above, climber.stops[depth + 1])
            turn.held, turn.playable, turn.free = held, playable, free
        limit_double(climber, column, left)
    fill(climber, cell, climber.stops[depth])
    if climber.work > WORK_PER_PAUSE:
        climber.work = 0
        if climber.pause:
            climber.pause(climber.owner)
    return 0


cdef inline void add_lanes(
    uint64_t* sums, const uint64_t* left, const uint64_t* right, unsigned lanes
) noexcept nogil:
    cdef size_t lane
    for lane in range(lanes):
        sums[lane] = left[lane] + right[lane]


cdef void fill(Climber* climber, double* cell, const uint64_t* stops) noexcept nogil:
    """Work out one cell from those above it."""
    cdef const Layout* layout = climber.layout
    cdef const Plan* plan = plan_for(&climber.plans, layout.book, &climber.turn)
    cdef uint64_t allowed[LANES]
    cdef size_t block, lane
    cdef double one = 0
    cdef Block eight
    climber.work += layout.book.roll_count
    if layout.book.occupied == NO_STOP or not climber.turn.held:
        for lane in range(climber.lanes):
            allowed[lane] = min(stops[lane], layout.size) if climber.turn.held else layout.size
        stops = allowed
    if climber.width == 1:
        add_roll(&one, climber, plan, cell, climber.bust)
        raise_to(&one, &layout.worth[stops[0]])
        cell[0] = one
        return
    for block in range(climber.lanes // BLOCK):
        lane = block * BLOCK
        eight = block_zero()
        add_roll(&eight, climber, plan, cell + lane, climber.bust + lane)
        block_store(cell + lane, block_max(eight, block_gather(layout.worth, stops + lane)))


cdef inline void add_roll(
    Lanes* total, const Climber* climber, const Plan* plan, const double* cell, const double* bust
) noexcept nogil:
    """Add the expected worth of rolling, with the best move for each roll."""
    cdef Lanes lost
    load(&lost, bust)
    add_scaled(total, &lost, plan.bust)
    # One call for each count, so that the compiler unrolls it.
    add_offers(total, climber, plan.starts, cell, 1)
    add_offers(total, climber, plan.starts + 1, cell, 2)
    add_offers(total, climber, plan.starts + 2, cell, 3)
    add_offers(total, climber, plan.starts + 3, cell, MOST_MOVES)


cdef inline void add_offers(
    Lanes* total, const Climber* climber, const uint32_t* span, const double* cell, int count
) noexcept nogil:
    cdef const Offer* offer = climber.plans.offers + span[0]
    cdef const Offer* end = climber.plans.offers + span[1]
    cdef Lanes best
    cdef int each
    while offer != end:
        load(&best, cell + climber.leaps[offer.moves[0]])
        for each in range(1, count):
            raise_to(&best, cell + climber.leaps[offer.moves[each]])
        add_scaled(total, &best, offer.chance)
        offer += 1
