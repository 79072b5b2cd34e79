# Filling the table, from the end of the game back to its opening.
#
# A position's level is the sum of its tokens' heights, with a claim counting for more than an open
# column can. A stop raises the level and a bust keeps it, so the levels are solved from the top
# down, and those of one level in any order.

cdef enum:
    MOST_TASKS = 1 << 18
    SOLITAIRE_TASKS = 64  # these share no work, so a short queue will do
    POSITIONS_PER_PAUSE = 1 << 18


def memory_needed(Rules rules not None, threads):
    """The bytes that it takes to solve rules for one or two players."""
    cells = count_cells(rules)
    words = width_for(rules) * (cells + sum(rules.heights))
    if rules.players == 2:
        words += cells * (LANES + 1)  # the cache
    # Sorting takes a copy of the tickets and the batches.
    queue = queue_for(rules) * (sizeof(Task) + 2 * sizeof(Ticket) + 2 * sizeof(Batch))
    each = sizeof(Climber) + words * sizeof(double) + queue
    return count_positions(rules) * sizeof(double) + threads * each


cdef unsigned width_for(Rules rules) noexcept:
    return LANES if rules.book.players == 2 else 1


cdef size_t queue_for(Rules rules) except 0:
    if rules.book.players == 1:
        return SOLITAIRE_TASKS
    return min(2 * count_positions(rules), MOST_TASKS)


def solve_share(
    ValueTable table not None, unsigned share, unsigned shares, report, meet, unsigned rounds=12
):
    """Do one thread's share of filling a table.

    Now and then ``report`` is told how many positions this thread has done. After each level,
    ``meet`` must wait for the other threads. Either may raise, to stop the work.
    """
    cdef Sweep sweep = Sweep(table, report)
    cdef int level
    if share >= shares:
        raise ValueError(f"there is no share {share} of {shares}")
    sweep.share, sweep.shares, sweep.rounds = share, shares, rounds
    for level in range(<int>sweep.top_level[sweep.numbering.end], -1, -1):
        with nogil:
            sweep.list_level(sweep.numbering.end - 1, level)
            sweep.flush()
        report(sweep.done)
        meet()


@cython.final
@cython.internal
cdef class Sweep:
    cdef ValueTable table
    cdef object report
    cdef Numbering* numbering
    cdef Climber* climber
    cdef Queue queue
    cdef size_t task_limit
    cdef bint mirrored  # whether a position is worth the same as its mirror image
    cdef unsigned top_level[ROW + 1]  # of the columns below each one
    cdef uint16_t spots[ROW]
    cdef uint64_t seen, done
    cdef unsigned share, shares, rounds

    def __cinit__(self, ValueTable table not None, report):
        cdef unsigned column, width = width_for(table.rules)
        self.table = table
        self.report = report
        self.numbering = &table.numbering
        self.mirrored = table.rules.heights == tuple(reversed(table.rules.heights))
        for column in range(2, self.numbering.end):
            self.top_level[column + 1] = (
                self.top_level[column] + claim_level(&self.numbering.columns[column])
            )
        self.task_limit = queue_for(table.rules)
        self.queue.tasks = <Task*>allocate(self.task_limit, sizeof(Task))
        self.queue.tickets = <Ticket*>allocate(self.task_limit, sizeof(Ticket))
        self.queue.batches = <Batch*>allocate(self.task_limit, sizeof(Batch))
        self.climber = <Climber*>allocate(climber_size(self.numbering, width), 1)
        prepare(self.climber, self.numbering, width)
        self.climber.pause = pause
        self.climber.owner = <void*>self

    def __dealloc__(self):
        release(self.queue.tasks)
        release(self.queue.tickets)
        release(self.queue.batches)
        release(self.climber)

    cdef int list_level(self, unsigned number, int level) except -1 nogil:
        """Take every choice of spots on the columns up to this one that has the given level."""
        if number < 2:
            return self.take()
        cdef const Column* column = &self.numbering.columns[number]
        cdef int top = column.top, rival_top = column.rival_heights - 1, here, mine
        cdef int highest = claim_level(column)
        cdef unsigned spot
        for here in range(max(0, level - <int>self.top_level[number]), min(level, highest) + 1):
            if here == highest:
                for spot in range(spot_of(column, top, 0), column.spot_count):
                    self.spots[number] = spot
                    self.list_level(number - 1, level - here)
            for mine in range(max(0, here - rival_top), min(here + 1, top)):
                self.spots[number] = spot_of(column, mine, here - mine)
                self.list_level(number - 1, level - here)
        return 0

    cdef int take(self) except -1 nogil:
        """Score the position at `spots` if the game is over there, or else queue it."""
        cdef const Numbering* numbering = self.numbering
        cdef Sides task, partner
        cdef uint16_t passed[ROW]
        cdef uint64_t deal
        cdef unsigned column, ending = ending_at(numbering, self.spots)
        self.seen += 1
        if not self.seen % POSITIONS_PER_PAUSE:
            pause(<void*>self)
        task = self.sides_of(self.spots)
        if ending:
            if self.seen % self.shares == self.share:
                numbering.worth[task.position] = final_worth(numbering, ending)
                self.done += 1
            return 0
        for column in range(2, numbering.end):
            passed[column] = numbering.columns[column].spots[self.spots[column]].passed_spot
        partner = self.sides_of(passed)
        # Of a position, its partner and their mirror images, the lowest stands for all.
        if task.position > min(task.mirror, partner.position, partner.mirror):
            return 0
        # Dealing by steps keeps together the tasks that can be climbed together.
        deal = min(task.steps, partner.steps) if numbering.book.players == 2 else self.seen
        if deal % self.shares == self.share:
            self.enqueue(&task)
            if numbering.book.players == 2:
                self.enqueue(&partner)
            if self.queue.count == self.task_limit:
                self.flush()
        return 0

    cdef Sides sides_of(self, const uint16_t* spots) noexcept nogil:
        cdef Sides sides = Sides(position=0, mirror=0, shape=0, mirror_shape=0, steps=0)
        cdef const Column* column
        cdef const Column* image
        cdef unsigned number, steps, opposite = self.numbering.end + 1
        for number in range(2, self.numbering.end):
            column = &self.numbering.columns[number]
            image = &self.numbering.columns[opposite - number if self.mirrored else number]
            sides.position += spots[number] * column.stride
            sides.mirror += spots[number] * image.stride
            steps = column.spots[spots[number]].steps_left
            sides.steps += steps
            sides.shape += steps * column.cell_stride
            sides.mirror_shape += steps * image.cell_stride
        return sides

    cdef void enqueue(self, const Sides* sides) noexcept nogil:
        cdef Ticket* ticket = &self.queue.tickets[self.queue.count]
        # Turning all tasks the same way lets more of them share a shape.
        ticket.position = sides.position if sides.shape <= sides.mirror_shape else sides.mirror
        ticket.shape = min(sides.shape, sides.mirror_shape)
        ticket.task = self.queue.count
        self.queue.tasks[self.queue.count].position = ticket.position
        self.queue.count += 1

    cdef int flush(self) except -1 nogil:
        cdef uint16_t spots[ROW]
        cdef uint64_t mirror, former = 0
        cdef Task* task
        cdef size_t index
        settle(self.climber, &self.queue, self.rounds)
        for index in range(self.queue.count):
            task = &self.queue.tasks[index]
            read_spots(self.numbering, task.position, spots)
            mirror = self.sides_of(spots).mirror
            self.numbering.worth[task.position] = self.numbering.worth[mirror] = task.worth
            # A position that is its own partner is in the queue twice.
            if index % self.numbering.book.players == 0 or former not in (task.position, mirror):
                self.done += 1 + (mirror != task.position)
            former = task.position
        self.queue.count = 0
        return 0


cdef struct Sides:  # a position and its mirror image, which is itself on a lopsided board
    uint64_t position, mirror
    uint64_t shape, mirror_shape
    unsigned steps  # left on all columns


cdef int pause(void* sweep) except -1 nogil:
    with gil:
        (<Sweep>sweep).report((<Sweep>sweep).done)
    return 0


cdef inline unsigned claim_level(const Column* column) noexcept nogil:
    return column.top + column.rival_heights - 1


cdef unsigned ending_at(const Numbering* numbering, const uint16_t* spots) noexcept nogil:
    """The kernel's outcome, with the mover as player 0."""
    cdef Board board
    cdef const Spot* spot
    cdef unsigned column
    memset(&board, 0, sizeof(Board))
    for column in range(2, numbering.end):
        spot = &numbering.columns[column].spots[spots[column]]
        if not spot.steps_left:
            claim(numbering.book, &board, spot.theirs != 0, column)
    return outcome(numbering.book, &board)


cdef inline double final_worth(const Numbering* numbering, unsigned ending) noexcept nogil:
    if numbering.book.players == 1:
        return 0
    return 0 if ending == OVER | 1 else 1 if ending == OVER | 2 else 0.5
