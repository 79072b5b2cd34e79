# Batches of examples, and gradient descent on them.

cdef enum:
    MAX_EXAMPLES = GAMES * (MAX_PATH + HORIZON + 2)
    # A row is updated for so many steps after an example has used it. Its momentum is then spent.
    LINGER = 40

cdef float LIMIT = 7.99  # of a weight, which a file must hold
# The rows for what variants add start from nothing and may matter most, so they learn faster.
cdef float EXTRA_PACE = 3
cdef float SPREAD = 0.7  # the share of a row's gradient that reaches the next height


cdef struct Example:
    Worth base  # what the outputs are applied to
    Worth target
    int network, view
    int first, count  # of its inputs


cdef struct Batch:
    int count, input_count, input_room
    Example* examples
    Input* inputs


cdef int add_example(
    Batch* batch, int network, int view, const Inputs* inputs, const Worth* base,
    const Worth* target
) except -1 nogil:
    cdef Example* example = &batch.examples[batch.count]
    cdef int first = batch.input_count
    if first + inputs.count > batch.input_room:
        grow(batch)
    memcpy(batch.inputs + first, inputs.each, inputs.count * sizeof(Input))
    example.base, example.target, example.network, example.view = base[0], target[0], network, view
    example.first, example.count = first, inputs.count
    batch.count += 1
    batch.input_count += inputs.count
    return 0


cdef int grow(Batch* batch) except -1 with gil:
    cdef int room = 2 * batch.input_room + 16 * <int>MAX_INPUTS
    cdef Input* inputs = <Input*>allocate(room, sizeof(Input))
    if batch.inputs:
        memcpy(inputs, batch.inputs, batch.input_count * sizeof(Input))
    release(batch.inputs)
    batch.inputs, batch.input_room = inputs, room
    return 0


cdef void link_heights(
    const InputRows* layout, const Rulebook* book, uint8_t* linked, bint markers
) noexcept:
    """Mark the rows that follow on from the one before. The top of a column is a thing apart."""
    cdef int column, seat, top
    for column in range(2, 2 * book.sides + 1):
        top = book.top[column]
        for seat in range(book.players):
            memset(linked + layout.tokens[column] + seat * top + 1, True, max(top - 2, 0))
        if book.players > 1:
            memset(linked + layout.tokens[column] + book.players * top + 1, True, 2 * top - 1)
        if markers:
            memset(linked + layout.markers[column] + 1, True, max(top - 2, 0))


cdef inline void add_row(float* row, const float* other, float share) noexcept nogil:
    cdef Input only = Input(0, share)
    add_inputs(chosen_path, row, row, other, &only, 1)


@cython.final
cdef class Examples:
    """A batch, which an Actor fills and a Learner reads."""

    cdef Batch batch
    cdef Networks networks  # whose rows it names

    def __cinit__(self):
        self.batch.examples = <Example*>allocate(MAX_EXAMPLES, sizeof(Example))

    def __dealloc__(self):
        release(self.batch.examples)
        release(self.batch.inputs)

    cdef void clear(self, Networks networks) noexcept:
        self.batch.count = self.batch.input_count = 0
        self.networks = networks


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
    cdef int row_count
    cdef float warmth  # corrects the variance for starting at zero

    def __cinit__(self, Networks networks not None):
        cdef const Network* both = <Network*>networks.unpack().networks
        cdef Py_ssize_t size = networks.weight_count + 15 & ~15
        cdef int row, boards = both[BOARD].row_count
        self.networks, self.row_count = networks, boards + both[TURN].row_count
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

    def learn(self, batches, float rate):
        """Take a step for each batch."""
        cdef Examples examples
        cdef int each
        for item in batches:
            examples = <Examples?>item
            if examples.networks is not self.networks:
                continue  # nobody has filled it yet
            with nogil:
                for each in range(examples.batch.count):
                    self.add_gradient(&examples.batch.examples[each], examples.batch.inputs)
                self.descend(rate)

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
        cdef Worth guess = example.base
        cdef Activity activity
        cdef int each, row
        inputs += example.first
        memset(activity.first, 0, sizeof(activity.first))
        add_inputs(
            chosen_path, activity.first, activity.first, self.weights + rows, inputs, example.count
        )
        forward(chosen_path, <Dense*>(self.weights + dense), &activity)
        apply_outputs(&evaluator.head, book, activity.outputs, example.view, strength, &guess)
        list_errors(&evaluator.head, book, &guess, &example.target, example.view, errors)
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
