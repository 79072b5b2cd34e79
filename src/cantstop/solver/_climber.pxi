# Best play within one turn, worked back from the tops of the columns.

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


cdef enum:
    CACHE_LINE = 64
    WORK_PER_PAUSE = 1 << 22  # cells times rolls: some tens of milliseconds


cdef size_t climber_size(const Numbering* numbering, unsigned width) noexcept nogil:
    """A Climber begins as this many zero bytes, which `prepare` sets up for a width."""
    cdef size_t words = (numbering.cells + numbering.steps) * width
    if width > 1:
        words += numbering.cells * (width + 1)
    return sizeof(Climber) + CACHE_LINE + words * sizeof(double)


cdef void prepare(Climber* climber, const Numbering* numbering, unsigned width) noexcept nogil:
    cdef char* room = <char*>(climber + 1)
    cdef unsigned first, second
    climber.numbering = numbering
    climber.width = width
    climber.cells = <double*>(room + -<size_t>room % CACHE_LINE)
    climber.gains = <uint64_t*>(climber.cells + numbering.cells * width)
    if width > 1:
        climber.stop_cache = <double*>(climber.gains + numbering.steps * width)
        climber.stamps = <uint64_t*>(climber.stop_cache + numbering.cells * width)
    for first in range(2, numbering.end):
        for second in range(numbering.end):
            climber.leaps[move_number(first, second)] = width * (
                numbering.columns[first].cell_stride + numbering.columns[second].cell_stride
            )


cdef inline uint64_t stop_at(const Numbering* numbering, const Spot* spot) noexcept nogil:
    """A marker's part of the position after a stop; past the table if it forbids stopping."""
    return spot.passed + spot.must_roll * numbering.size


cdef void set_lane(
    Climber* climber, unsigned lane, const uint16_t* spots, uint32_t held
) noexcept nogil:
    cdef const Numbering* numbering = climber.numbering
    cdef const Column* column
    cdef const Spot* spot
    cdef uint64_t* gain
    cdef uint64_t start, position = 0, backdrop = backdrop_at(numbering, spots)
    cdef unsigned number
    for number in range(2, numbering.end):
        column = &numbering.columns[number]
        spot = &column.spots[spots[number]]
        start = stop_at(numbering, spot) if has(held, number) else spot.passed
        position += start
        climber.steps_left[number] = spot.steps_left
        gain = climber.gains + column.steps_below * climber.width + lane
        while spot.steps_left:
            spot = &column.spots[spot.above]
            gain[0] = stop_at(numbering, spot) - start
            gain += climber.width
    climber.stops[0][lane] = position
    climber.era += backdrop != climber.backdrops[lane]
    climber.backdrops[lane] = backdrop


cdef int climb(Climber* climber, unsigned lanes, uint32_t held) except -1 nogil:
    """Each lane has been given its spots and its `bust`. `held` has the markers already placed."""
    cdef const Numbering* numbering = climber.numbering
    cdef Turn* turn = &climber.turn
    cdef double stop[LANES]
    cdef unsigned column, lane, left
    memset(turn, 0, sizeof(Turn))
    turn.free = numbering.book.markers
    climber.base = 0
    for column in range(2, numbering.end):
        left = climber.steps_left[column]
        turn.playable |= bit(column) if left else 0
        climber.base += (
            (numbering.columns[column].top - left) * numbering.columns[column].cell_stride
        )
        limit_double(climber, column, left)
    for column in range(2, numbering.end):
        if has(held, column):
            move_marker(climber, column, climber.steps_left[column])
    use_lanes(climber, lanes)
    for lane in range(climber.lanes):
        stop[lane] = worth_at(numbering, climber.stops[0][lane]) if held else -INFINITY
    visit(climber, 0, numbering.end - 2, numbering.book.columns, 0)
    fill(climber, 0, stop)
    return 0


cdef void use_lanes(Climber* climber, unsigned lanes) noexcept nogil:
    """Round the lanes up to whole blocks. The idle ones stay on position 0."""
    cdef unsigned lane, step
    climber.era += lanes != climber.cached_lanes
    climber.cached_lanes = lanes
    climber.lanes = 1 if lanes == 1 else (lanes + BLOCK - 1) // BLOCK * BLOCK
    for lane in range(lanes, climber.lanes):
        climber.stops[0][lane] = 0
        for step in range(climber.numbering.steps):
            climber.gains[step * LANES + lane] = 0


cdef inline void move_marker(Climber* climber, unsigned column, unsigned steps_left) noexcept nogil:
    cdef const Numbering* numbering = climber.numbering
    place(numbering.book, &climber.turn, column, numbering.columns[column].top - steps_left)
    limit_double(climber, column, steps_left)


cdef inline void limit_double(
    Climber* climber, unsigned column, unsigned steps_left
) noexcept nogil:
    """With one step left, a double goes as far as a single."""
    cdef size_t single = climber.leaps[move_number(column, 0)]
    climber.leaps[move_number(column, column)] = single * min(steps_left, 2u)


cdef int visit(
    Climber* climber, size_t cell, unsigned count, uint32_t columns, unsigned depth
) except -1 nogil:
    """Fill the cells above this one on the first `count` columns in order, the set `columns`."""
    cdef const Numbering* numbering = climber.numbering
    cdef const uint64_t* stops = climber.stops[depth]
    cdef const uint64_t* gains
    cdef Turn* turn = &climber.turn
    cdef uint32_t held = turn.held, playable = turn.playable
    cdef unsigned free = turn.free, number, steps, left
    cdef const Column* column
    cdef size_t above
    while playable & columns:
        count -= 1
        number = numbering.order[count]
        columns ^= bit(number)
        if not has(playable, number):
            continue
        column = &numbering.columns[number]
        left = climber.steps_left[number]
        for steps in range(left, 0, -1):
            above = cell + steps * column.cell_stride
            gains = climber.gains + (column.steps_below + steps - 1) * climber.width
            move_marker(climber, number, left - steps)
            if turn.playable & columns:
                add_lanes(climber.stops[depth + 1], stops, gains, climber.lanes)
                visit(climber, above, count, columns, depth + 1)
            fill(climber, above, look_up_stop(climber, above, stops, gains))
            turn.held, turn.playable, turn.free = held, playable, free
        limit_double(climber, number, left)
    if climber.pause and climber.work > WORK_PER_PAUSE:
        climber.work = 0
        climber.pause(climber.owner)
    return 0


cdef inline void add_lanes(
    uint64_t* sums, const uint64_t* left, const uint64_t* right, unsigned lanes
) noexcept nogil:
    cdef size_t lane
    for lane in range(lanes):
        sums[lane] = left[lane] + right[lane]


cdef inline const double* look_up_stop(
    Climber* climber, size_t cell, const uint64_t* stops, const uint64_t* gains
) noexcept nogil:
    """What stopping in a cell is worth, by lane."""
    cdef const Numbering* numbering = climber.numbering
    cdef size_t lane, slot = climber.base + cell
    cdef double* cached
    if not climber.stop_cache:
        return &numbering.worth[min(stops[0] + gains[0], numbering.size)]
    cached = climber.stop_cache + slot * LANES
    if climber.stamps[slot] != climber.era:
        climber.stamps[slot] = climber.era
        for lane in range(climber.lanes):
            cached[lane] = worth_at(numbering, stops[lane] + gains[lane])
    return cached


cdef inline double worth_at(const Numbering* numbering, uint64_t stop) noexcept nogil:
    return numbering.worth[min(stop, numbering.size)]


cdef inline void fill(Climber* climber, size_t cell, const double* stop) noexcept nogil:
    cdef const Rulebook* book = climber.numbering.book
    cdef const Plan* plan = plan_for(&climber.plans, book, &climber.turn)
    cdef double* lanes = climber.cells + cell * climber.width
    fill_lanes(plan, climber.plans.offers, climber.leaps, climber.bust, stop, lanes, climber.lanes)
    climber.work += book.roll_count
