# Gradient descent on batches of examples.

cdef enum:
    # A row is updated for so many steps after an example has used it. Its momentum is then spent.
    LINGER = 40
    # Old examples for each new one. The board network has but one new example a turn.
    BOARD_REPLAYS = 6
    TURN_REPLAYS = 1

cdef float LIMIT = 7.99  # of a weight, which a file must hold
# The rows for what variants add start from nothing and may matter most, so they learn faster.
cdef float EXTRA_PACE = 3
cdef float SPREAD = 0.7  # the share of a row's gradient that reaches the next height
cdef float MOST_GROWTH = 20  # of a rival's chance, from a stop to a roll
cdef float SILENT = 0.005  # a unit that answers to a smaller share of the examples is given up


cdef void link_heights(
    const InputRows* layout, const Rulebook* book, uint8_t* linked, bint markers
) noexcept:
    """Mark the rows that follow on from the one before. The top of a column is a thing apart."""
    cdef int column, seat, top
    for column in range(2, book.last + 1):
        top = book.top[column]
        if not top:
            continue
        for seat in range(book.players):
            memset(linked + layout.tokens[column] + seat * top + 1, True, max(top - 2, 0))
        if book.players > 1:
            memset(linked + layout.tokens[column] + book.players * top + 1, True, 2 * top - 1)
        if markers:
            memset(linked + layout.markers[column] + 1, True, max(top - 2, 0))


cdef inline void limit_growth(
    const Head* head, const Worth* base, int mover, Worth* target
) noexcept nogil:
    """A stop may rule a rival out, or all but, who lives on if the mover rolls and later busts.

    The turn network's factors cannot lift a chance from nothing. What is too much for one outcome
    goes to the mover's other bad ones, so that the mover's own chance stays right.
    """
    cdef float excess = 0, total = 1e-30
    cdef unsigned others = ~(<unsigned>head.sides[mover])
    cdef int each
    for each in range(head.outcomes):
        if others >> each & 1:
            excess += max(target.of[each] - MOST_GROWTH * base.of[each], 0) * head.shares[each]
            total += base.of[each] * head.shares[each]
    for each in range(head.outcomes if excess else 0):
        if others >> each & 1:
            target.of[each] = min(
                target.of[each] + excess * (base.of[each] / total), MOST_GROWTH * base.of[each]
            )


cdef inline void bring_within_reach(
    const Head* head, const Worth* guess, Worth* target
) noexcept nogil:
    """With its luck taken off, a chance can be below 0, and to cut it there would bias the mean.

    So it may lie as far past the end of the scale as the guess lies before it.
    """
    cdef float room, gap, share = 1
    cdef int each
    for each in range(0 if head.goal == SCORE else head.outcomes):
        room, gap = guess.of[each], guess.of[each] - target.of[each]
        if gap < 0 and head.independent:
            room, gap = 1 - room, -gap
        if gap * share > 2 * room + <float>1e-6:  # the last term is for rounding
            share = (2 * room + <float>1e-6) / gap
    if share < 1:
        blend(target, guess, 1 - share)


cdef inline void add_row(float* row, const float* other, float share) noexcept nogil:
    cdef Input only = Input(0, share)
    add_inputs(chosen_path, row, row, other, &only, 1)


@cython.final
cdef class Learner:
    """Improves its own copy of some weights by Adam, while actors go on with the original."""

    cdef Networks networks
    # Each of these is laid out as the networks' own weights are.
    cdef float* weights
    cdef float* gradient
    cdef float* momentum
    cdef float* variance
    cdef void* memory
    cdef int* mirrors  # by row, the board network's first
    cdef uint8_t* lingering
    cdef uint8_t* linked  # whether a row stands for the space above that of the row before
    cdef Pool pools[2]  # by network
    cdef int pool_size  # in inputs
    cdef uint64_t firings[2][DEEP]  # by network and second-layer unit, since the last `revive`
    cdef uint64_t examples_seen[2]
    cdef uint64_t draws
    cdef int row_count
    cdef float warmth  # corrects the variance for starting at zero

    def __cinit__(self, Networks networks not None, int pool_size):
        cdef const Network* both = <Network*>networks.unpack().networks
        cdef Py_ssize_t size = networks.weight_count
        cdef int row, boards = both[BOARD].row_count
        self.networks, self.row_count = networks, boards + both[TURN].row_count
        self.pool_size = pool_size
        self.memory = allocate(4 * size + 16, sizeof(float))
        self.weights = <float*>((<size_t>self.memory | 63) + 1)
        self.gradient, self.momentum = self.weights + size, self.weights + 2 * size
        self.variance = self.weights + 3 * size
        memcpy(self.weights, networks.weights, networks.weight_count * sizeof(float))
        self.lingering = <uint8_t*>allocate(self.row_count, 1)
        self.linked = <uint8_t*>allocate(self.row_count, 1)
        link_heights(&networks.evaluator.layout, &networks.rules.book, self.linked, False)
        link_heights(&networks.evaluator.layout, &networks.rules.book, self.linked + boards, True)
        self.mirrors = <int*>allocate(self.row_count, sizeof(int))
        for row in range(self.row_count):
            self.mirrors[row] = row
            if networks.evaluator.mirrored and row < boards:
                self.mirrors[row] = networks.mirror(BOARD, row)
            elif networks.evaluator.mirrored:
                self.mirrors[row] = boards + networks.mirror(TURN, row - boards)

    def __dealloc__(self):
        release(self.memory)
        release(self.lingering)
        release(self.linked)
        release(self.mirrors)
        for network in range(2):
            release_batch(&self.pools[network].newer)
            release_batch(&self.pools[network].older)

    def learn(self, batches, float rate, bint replays):
        """Take a step for each batch. With `replays`, old examples join the new ones."""
        cdef Examples examples
        cdef const Example* example
        cdef int each
        for item in batches:
            examples = <Examples?>item
            if examples.networks is not self.networks:
                continue  # nobody has filled it yet
            with nogil:
                for each in range(examples.batch.count):
                    example = &examples.batch.examples[each]
                    self.add_gradient(example, examples.batch.inputs)
                    if replays:
                        self.replay(example, examples.batch.inputs)
                self.descend(rate)

    cdef int replay(self, const Example* example, const Input* inputs) except -1 nogil:
        """Keep a new example, and learn again from some old ones of the same network."""
        cdef Pool* pool = &self.pools[example.network]
        cdef const Batch* batch
        cdef int drawn, _
        keep(pool, example, inputs, self.pool_size)
        for _ in range(<int>BOARD_REPLAYS if example.network == BOARD else <int>TURN_REPLAYS):
            self.draws += 1
            drawn = word(0, self.draws) % <uint64_t>(pool.newer.count + pool.older.count)
            batch = &pool.newer if drawn < pool.newer.count else &pool.older
            drawn -= pool.newer.count * (batch == &pool.older)
            self.add_gradient(&batch.examples[drawn], batch.inputs)
        return 0

    def revive(self):
        """Start again the second-layer units that have fallen silent, and so get no gradient.

        Half of them would otherwise be lost. A new unit has no say until it has learnt something.
        """
        cdef const Network* both = self.networks.evaluator.networks
        cdef Dense* dense
        cdef int network, unit, source
        for network in range(2):
            dense = <Dense*>(self.weights + (<float*>both[network].dense - self.networks.weights))
            for unit in range(DEEP):
                if self.firings[network][unit] < SILENT * self.examples_seen[network]:
                    for source in range(WIDE):
                        dense.of_sum[source][unit] = self.small_weight()
                        dense.of_difference[source][unit] = self.small_weight()
                    dense.bias[unit] = 0.1
                    memset(dense.output[unit], 0, sizeof(dense.output[unit]))
                self.firings[network][unit] = 0
            self.examples_seen[network] = 0

    cdef float small_weight(self) noexcept:
        self.draws += 1
        return random_weight(word(0, self.draws), DENSE_START)

    def publish(self):
        """Hand the weights to the actors, none of which may be playing."""
        cdef Networks networks = self.networks
        round_weights(
            chosen_path, networks.weights, self.weights, networks.weight_count, 1.0 / UNIT
        )

    cdef void add_gradient(self, const Example* example, const Input* inputs) noexcept nogil:
        cdef const Evaluator* evaluator = &self.networks.evaluator
        cdef const Network* network = &evaluator.networks[example.network]
        cdef const Rulebook* book = &self.networks.rules.book
        cdef Py_ssize_t rows = network.rows - self.networks.weights
        cdef Py_ssize_t dense = <float*>network.dense - self.networks.weights
        cdef float errors[OUTPUTS]
        cdef float strength = strength_of(example.network)
        cdef Worth guess = example.base, target = example.target
        cdef Activity activity
        cdef int each, row
        inputs += example.first
        memset(activity.first, 0, sizeof(activity.first))
        add_inputs(
            chosen_path, activity.first, activity.first, self.weights + rows, inputs, example.count
        )
        forward(chosen_path, <Dense*>(self.weights + dense), &activity)
        self.examples_seen[example.network] += 1
        for each in range(DEEP):
            self.firings[example.network][each] += activity.second[0][each] > 0
        apply_outputs(&evaluator.head, book, activity.outputs, example.view, strength, &guess)
        # To chase a target that no output gives would make the weights grow without end.
        if example.network == TURN and can_draw(&evaluator.head) and not evaluator.head.independent:
            limit_growth(&evaluator.head, &example.base, example.view, &target)
        bring_within_reach(&evaluator.head, &guess, &target)
        list_errors(&evaluator.head, book, &guess, &target, example.view, errors)
        backprop(
            chosen_path, <Dense*>(self.weights + dense), &activity, errors,
            <Dense*>(self.gradient + dense), self.gradient + rows, inputs, example.count,
        )
        for each in range(example.count):
            row = rows // BOTH + inputs[each].row
            self.lingering[row] = self.lingering[self.mirrors[row]] = LINGER

    cdef void descend(self, float rate) noexcept nogil:
        cdef bint mirrored = self.networks.evaluator.mirrored
        cdef Py_ssize_t row, image, unit, dense = self.row_count * <Py_ssize_t>BOTH
        cdef float shared[WIDE]
        cdef float pace
        self.warmth += <float>0.001 * (1 - self.warmth)
        rate *= sqrtf(self.warmth)
        self.smooth()
        for row in range(self.row_count):
            if not self.lingering[row]:
                continue
            self.lingering[row] -= 1
            pace = rate * (EXTRA_PACE if self.is_extra(row) else 1)
            if not mirrored:
                self.step(row * BOTH, BOTH, pace)
                continue
            # The second half of the mirrored row is the same weights as the first half of this.
            image = self.mirrors[row] * <Py_ssize_t>BOTH + WIDE
            memcpy(shared, self.gradient + image, sizeof(shared))
            memset(self.gradient + image, 0, sizeof(shared))
            for unit in range(WIDE):
                self.gradient[row * BOTH + unit] += shared[unit]
            self.step(row * BOTH, WIDE, pace)
            memcpy(self.weights + image, self.weights + row * BOTH, sizeof(shared))
        self.step(dense, self.networks.weight_count - dense, rate)

    cdef void smooth(self) noexcept nogil:
        """Spread each row's gradient over the heights above and below, which mean much the same.

        That changes the way down, and not where it ends: only a zero gradient is spread to zero.
        """
        cdef float* rows = self.gradient
        cdef Py_ssize_t row
        for row in range(self.row_count):
            if self.linked[row] and self.lingering[row - 1] == LINGER:
                add_row(rows + row * BOTH, rows + (row - 1) * BOTH, SPREAD)
                self.lingering[row] = LINGER
        for row in range(self.row_count - 1, 0, -1):
            if self.linked[row] and self.lingering[row] == LINGER:
                add_row(rows + (row - 1) * BOTH, rows + row * BOTH, SPREAD)
                self.lingering[row - 1] = LINGER

    cdef inline bint is_extra(self, Py_ssize_t row) noexcept nogil:
        cdef const Network* both = self.networks.evaluator.networks
        if row < both[BOARD].row_count:
            return row >= both[BOARD].extra
        return row - both[BOARD].row_count >= both[TURN].extra

    cdef inline void step(self, Py_ssize_t first, Py_ssize_t count, float rate) noexcept nogil:
        adam(
            chosen_path, self.weights + first, self.gradient + first, self.momentum + first,
            self.variance + first, count, rate, LIMIT,
        )
