# Solving the cycles that busts make.
#
# A position's worth is a piecewise linear function of its partner's, so the secant method finds
# the pair's fixed point in a few rounds. Bisection takes over where it does not.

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


cdef double STEEPEST = 1 - 1e-6  # with slopes of 1, two secants would never cross
cdef double NOISE = 1e-13  # guesses closer than this tell nothing about the slope


cdef int settle(Climber* climber, Queue* queue, unsigned rounds) except -1 nogil:
    """Find the worth of each task, using up the tickets. Bisection follows `rounds` of secants."""
    cdef size_t players = climber.numbering.book.players, index, waiting
    cdef size_t tickets = queue.count, batches
    cdef const Batch* batch
    cdef Task* task
    cdef unsigned _round
    qsort(queue.tickets, tickets, sizeof(Ticket), compare_tickets)
    batches = form_batches(climber, queue, tickets)
    for index in range(queue.count):
        guess(climber.numbering, &queue.tasks[index])
    for _round in range(rounds):
        for index in range(batches):
            batch = &queue.batches[index]
            evaluate(climber, queue.tasks, queue.tickets + batch.first, batch.lanes)
        waiting = 0
        for index in range(queue.count // players):
            task = &queue.tasks[index * players]
            task.settled = task[players - 1].settled = agree(task, task + players - 1)
            if not task.settled:
                improve(climber.numbering, task, task + players - 1)
                waiting += players
        if not waiting:
            return 0
        # Repeating a few settled tasks changes nothing, and costs less than breaking up batches.
        if waiting < 0.9 * tickets:
            tickets = drop_settled(queue, tickets)
            batches = form_batches(climber, queue, tickets)
    for index in range(queue.count // players):
        task = &queue.tasks[index * players]
        if not task.settled:
            bisect(climber, task, task + players - 1)
    return 0


cdef size_t drop_settled(Queue* queue, size_t tickets) noexcept nogil:
    cdef size_t index, kept = 0
    for index in range(tickets):
        queue.tickets[kept] = queue.tickets[index]
        kept += not queue.tasks[queue.tickets[index].task].settled
    return kept


cdef size_t form_batches(const Climber* climber, Queue* queue, size_t tickets) noexcept nogil:
    cdef const Ticket* line = queue.tickets
    cdef size_t count = 0, first = 0, last
    while first < tickets:
        last = min(first + climber.width, tickets) - 1
        while line[last].shape != line[first].shape:
            last -= 1
        queue.batches[count] = Batch(
            backdrops=(
                backdrop_of(climber.numbering, line[first].position) << 32
                ^ backdrop_of(climber.numbering, line[last].position)
            ),
            first=first,
            lanes=last + 1 - first,
        )
        count += 1
        first = last + 1
    qsort(queue.batches, count, sizeof(Batch), compare_batches)
    return count


cdef uint64_t backdrop_of(const Numbering* numbering, uint64_t position) noexcept nogil:
    cdef uint16_t spots[ROW]
    read_spots(numbering, position, spots)
    return backdrop_at(numbering, spots)


cdef int compare_tickets(const void* left, const void* right) noexcept nogil:
    cdef const Ticket* a = <const Ticket*>left
    cdef const Ticket* b = <const Ticket*>right
    return compare(a.shape, b.shape) or compare(a.position, b.position)


cdef int compare_batches(const void* left, const void* right) noexcept nogil:
    cdef const Batch* a = <const Batch*>left
    cdef const Batch* b = <const Batch*>right
    return compare(a.backdrops, b.backdrops) or compare(a.first, b.first)


cdef inline int compare(uint64_t a, uint64_t b) noexcept nogil:
    return (a > b) - (a < b)


cdef void guess(const Numbering* numbering, Task* task) noexcept nogil:
    """Extrapolate the worth of a bust from those of stopping one step up the longest columns."""
    cdef uint16_t spots[ROW]
    cdef const Column* column
    cdef const Spot* spot
    cdef uint64_t passed = 0, gain, first = 0, second = 0
    cdef unsigned number, most = 0, next_most = 0
    cdef const double* worth = numbering.worth
    read_spots(numbering, task.position, spots)
    for number in range(2, numbering.end):
        column = &numbering.columns[number]
        spot = &column.spots[spots[number]]
        passed += spot.passed
        gain = column.spots[spot.above].passed - spot.passed
        if spot.steps_left > most:
            next_most, second = most, first
            most, first = spot.steps_left, gain
        elif spot.steps_left > next_most:
            next_most, second = spot.steps_left, gain
    task.bust = worth[passed + first]
    if next_most:
        task.bust += worth[passed + second] - worth[passed + first + second]
    task.bust = task.former_bust = possible(numbering, task.bust)
    task.slope = -0.15 if numbering.book.players == 2 else 0.3  # typical; the first round only
    task.settled = False


cdef inline double possible(const Numbering* numbering, double worth) noexcept nogil:
    return max(0.0, min(worth, 1.0)) if numbering.book.players == 2 else min(worth, -1.0)


cdef int evaluate(
    Climber* climber, Task* tasks, const Ticket* tickets, unsigned lanes
) except -1 nogil:
    """Play out the turns of some tasks of one shape."""
    cdef uint16_t spots[ROW]
    cdef Task* task
    cdef unsigned lane
    cdef double worth
    for lane in range(lanes):  # a loop of its own, so that the cache misses overlap
        climber.bust[lane] = tasks[tickets[lane].task].bust
    for lane in range(lanes):
        read_spots(climber.numbering, tickets[lane].position, spots)
        set_lane(climber, lane, spots, 0)
    climb(climber, lanes, 0)
    for lane in range(lanes):
        task = &tasks[tickets[lane].task]
        worth = climber.cells[lane]
        worth = 1 - worth if climber.numbering.book.players == 2 else worth - 1
        if fabs(task.bust - task.former_bust) > NOISE:
            task.slope = (worth - task.worth) / (task.bust - task.former_bust)
            task.slope = max(-STEEPEST, min(task.slope, STEEPEST))
        task.worth = worth
        task.former_bust = task.bust
    return 0


cdef int evaluate_alone(Climber* climber, Task* task) except -1 nogil:
    cdef Ticket ticket = Ticket(shape=0, position=task.position, task=0)
    return evaluate(climber, task, &ticket, 1)


cdef inline bint agree(const Task* task, const Task* partner) noexcept nogil:
    return max(fabs(task.worth - partner.bust), fabs(partner.worth - task.bust)) <= TOLERANCE


cdef void improve(const Numbering* numbering, Task* task, Task* partner) noexcept nogil:
    """Move both guesses to where the two secants cross."""
    cdef double miss = task.worth - partner.bust, partner_miss = partner.worth - task.bust
    cdef double gain = 1 / (1 - task.slope * partner.slope)
    cdef double worth = partner.bust + gain * (miss + task.slope * partner_miss)
    task.bust = possible(numbering, task.bust + gain * (partner_miss + partner.slope * miss))
    partner.bust = possible(numbering, worth)


cdef double excess(Climber* climber, Task* task, Task* partner, double bust) except? -1 nogil:
    """By how much the worth of a bust exceeds a guess at it, after once round the cycle."""
    task.bust = bust
    evaluate_alone(climber, task)
    if partner != task:
        partner.bust = task.worth
        evaluate_alone(climber, partner)
    return partner.worth - bust


cdef int bisect(Climber* climber, Task* task, Task* partner) except -1 nogil:
    cdef double low = 0, high = 1, middle, miss
    if partner == task:
        low, high = -2, -1
        while excess(climber, task, partner, low) < 0:
            low *= 2
    while True:
        middle = (low + high) / 2
        miss = excess(climber, task, partner, middle)
        if fabs(miss) <= TOLERANCE or not low < middle < high:
            return 0
        if miss > 0:
            low = middle
        else:
            high = middle
