# The two networks for one set of rules, and the memory that holds them.

GOALS = ("win", "turns", "score")
MOST_FEATURES = inputs.MAX_FEATURES
MOST_LEVELS = inputs.MAX_LEVELS
LARGEST = inputs.MAX_NUMBER

cdef enum:
    ALIGNMENT = 64

cdef Py_ssize_t DENSE_SIZE = sizeof(Dense) // sizeof(float)
cdef Py_ssize_t DENSE_ROOM = DENSE_SIZE + 15 & ~15  # whole cache lines

static_assert(<int>MAX_PLAYERS < <int>BLIND)  # one more is for a draw
static_assert(<int>OUTPUTS == 8)  # as layers_body.h takes it
static_assert(2 * <int>BOARD_INPUTS * -INT16_MIN <= 1 << 24)  # the sums for a board are exact
static_assert((<int>ROW - 1) % 8 == 0)  # `differing` reads eight heights at a time,
static_assert(<int>MAX_HEIGHT < 128)  # of seven bits each


@cython.final
cdef class Networks:
    """The weights for some rules. They are zeros until `load` or `randomize` is called."""

    def __cinit__(self, Rules rules not None, architecture, bint shipped=False):
        cdef Evaluator* evaluator = &self.evaluator
        self.rules, self.architecture = rules, architecture
        evaluator.book, evaluator.shipped = &rules.book, shipped
        evaluator.hooked = architecture.hooked
        evaluator.mirrored = not architecture.lopsided and is_symmetric(rules)
        lay_out(&rules.book, &evaluator.layout)
        read_head(self, architecture)
        read_features(self, architecture.features)
        read_routes(&evaluator.routes, rules, architecture.routes)
        cdef int network, extra_rows = 0
        if architecture.flags or evaluator.hooked:
            extra_rows = FLAG_ROWS + evaluator.hooked * rules.book.players * evaluator.view_rows
        extra_rows += route_rows(&evaluator.routes, rules.book.players)
        evaluator.networks[BOARD].extra = evaluator.layout.board_rows
        evaluator.networks[TURN].extra = evaluator.layout.turn_rows
        for network in range(2):
            evaluator.networks[network].row_count = evaluator.networks[network].extra + extra_rows
            self.weight_count += evaluator.networks[network].row_count * BOTH + DENSE_ROOM

    def __dealloc__(self):
        release(self.memory)

    @property
    def packed_size(self):
        """The bytes that the weights take in a file."""
        cdef Network* networks = self.evaluator.networks
        cdef Py_ssize_t rows = networks[BOARD].row_count + networks[TURN].row_count
        return 2 * (rows * (WIDE if self.evaluator.mirrored else BOTH) + 2 * DENSE_SIZE)

    def load(self, bytes packed not None):
        if len(packed) != self.packed_size:
            raise CantStopError(
                f"these rules need {self.packed_size} bytes of weights, not {len(packed)}"
            )
        if self.memory:
            raise CantStopError("these networks are in use")
        self.packed = packed
        return self

    def pack(self):
        """The weights as they are stored."""
        cdef bytearray packed = bytearray(self.packed_size)
        cdef unsigned char* stored = packed
        cdef const Network* networks = <Network*>self.unpack().networks
        cdef int network, row, width = WIDE if self.evaluator.mirrored else BOTH
        for network in range(2):
            for row in range(networks[network].row_count):
                stored = write_floats(stored, networks[network].rows + row * BOTH, width)
            stored = write_floats(stored, <float*>networks[network].dense, DENSE_SIZE)
        return bytes(packed)

    cdef const Evaluator* unpack(self) except NULL:
        with cython.critical_section(self):
            if not self.memory:
                make_room(self)
                if self.packed is not None:
                    read_packed(self, self.packed)
                    self.packed = None
        return &self.evaluator

    cdef int mirror(self, int network, int row) noexcept nogil:
        if row >= self.evaluator.networks[network].extra:
            return row
        return mirrored_row(&self.evaluator.layout, &self.rules.book, row)

    def randomize(self, unsigned long long seed):
        """Start from small random weights. What variants add starts at zero."""
        cdef const Network* networks = <Network*>self.unpack().networks
        cdef unsigned long long key = key_of(seed)
        cdef float* dense
        cdef int network, each
        for network in range(2):
            for each in range(networks[network].extra * BOTH):
                key = word(key, 0)
                networks[network].rows[each] = random_weight(key, ROW_START)
            dense = <float*>networks[network].dense
            for each in range(DENSE_SIZE):
                key = word(key, 0)
                dense[each] = random_weight(key, DENSE_START)
        share_rows(self)

    def inherit(self, Networks parent not None):
        """Start from the networks of a game with the same board, players and goal."""
        cdef const Evaluator* old = parent.unpack()
        cdef const Evaluator* new = self.unpack()
        cdef int network, rows
        if not share_table(parent.rules, self.rules):
            raise CantStopError("networks can only inherit from the same board and players")
        for network in range(2):
            rows = new.networks[network].extra
            if old.networks[network].row_count > rows and new.networks[network].row_count > rows:
                rows += FLAG_ROWS
            if old.routes.count:
                rows += route_rows(&new.routes, new.head.players)
            memcpy(
                new.networks[network].rows, old.networks[network].rows, rows * BOTH * sizeof(float)
            )
            if old.hooked and new.hooked:
                inherit_views(self, parent, network)
            new.networks[network].dense[0] = old.networks[network].dense[0]
            if new.head.outcomes > old.head.outcomes:
                add_draw(new.networks[network].dense, new.head.players, 5 * (network == BOARD))
        share_rows(self)


def needs_hooks(Rules rules not None):
    """Whether a model must learn more of some rules than their `plain_game`."""
    return not rules.in_kernel


def changes_goal(Rules rules not None):
    return is_hooked(rules, OUTCOME)


def is_symmetric(Rules rules not None):
    cdef const Rulebook* book = &rules.book
    tops = (<const char*>book.top)[lowest(book.columns):book.last + 1]
    return tops == tops[::-1]


def share_table(Rules one not None, Rules other not None):
    """Whether two games have the same board and players, and so the same rows for them."""
    return one.book.players == other.book.players and not memcmp(one.book.top, other.book.top, ROW)


def are_routes(tuple routes not None, Rules rules not None):
    """Whether each lists some of the board's columns in order, and a model has room for all."""
    columns, forks = set(rules.columns), set()
    for route in routes:
        if not route or list(route) != sorted(columns.intersection(route)):
            return False
        forks.update([route[:end + 1] for end in range(len(route))])
    return len(forks) < MAX_FORKS


def plain_game(Rules rules not None):
    """The players, markers, columns to win, the dice's sides and heights, and `occupied`."""
    return key_of_game(&rules.book)


cdef tuple key_of_game(const Rulebook* book):
    cdef int occupied = book.occupied if book.players > 1 else STACK
    heights = (<const char*>book.top)[2:book.last + 1]
    return book.players, book.markers, book.columns_to_win, (book.sides, heights), occupied


cdef int read_head(Networks self, architecture) except -1:
    cdef const Rulebook* book = &self.rules.book
    cdef Head* head = &self.evaluator.head
    cdef int player
    init_head(head, GOALS.index(architecture.goal), book.players)
    head.scale = architecture.scale
    if head.goal != WIN:
        return 0
    head.independent = architecture.independent
    if not self.evaluator.hooked:
        head.rules_out = book.players * (book.columns_to_win - 1) >= len(self.rules.columns)
    head.outcomes += head.rules_out or self.evaluator.hooked
    for side in architecture.partners:
        head.has_partners = True
        for player in range(book.players):
            if player in side:
                head.sides[player] = sum([1 << partner for partner in side])
                head.shares[player] = 1.0 / len(side)
    return 0


cdef int read_features(Networks self, tuple features) except -1:
    cdef Feature* feature
    cdef int number, level, row = 1  # the first row of a view is always on
    self.places, self.labels = {}, {}
    for number in range(min(len(features), MAX_FEATURES)):
        key, path, numbers, labels = features[number]
        feature = &self.evaluator.features[number]
        feature.row, feature.count = row, min(len(numbers), MAX_LEVELS)
        for level in range(feature.count):
            feature.numbers[level] = numbers[level]
        row += feature.count
        self.places[(key, *path) if path else key] = number
        for label in labels:
            self.labels[number, label] = row
            row += 1
    self.evaluator.view_rows = row
    self.evaluator.places, self.evaluator.labels = <PyObject*>self.places, <PyObject*>self.labels
    return 0


cdef inline float* first_view(const Evaluator* evaluator, int network) noexcept:
    cdef const Network* rows = &evaluator.networks[network]
    return rows.rows + (rows.row_count - evaluator.head.players * evaluator.view_rows) * BOTH


cdef int inherit_views(Networks self, Networks parent, int network) except -1:
    """Take over what another model has learnt of the seats, and of the data that both see."""
    cdef const Feature* feature
    cdef Inputs blended
    cdef int view, level, old, new
    labels = [(0, 0)]  # the first row of a view
    numbers = {number: parent.places.get(place) for place, number in self.places.items()}
    for (number, label), row in self.labels.items():
        if (numbers[number], label) in parent.labels:
            labels.append((row, parent.labels[numbers[number], label]))
    cdef float* rows = first_view(&self.evaluator, network)
    cdef const float* known = first_view(&parent.evaluator, network)
    for view in range(self.evaluator.head.players):
        for new, old in labels:
            memcpy(rows + new * BOTH, known + old * BOTH, BOTH * sizeof(float))
        for new, number in numbers.items():
            feature = &self.evaluator.features[new]
            for level in range(0 if number is None else feature.count):
                blended.count = 0
                old = number
                show_number(&blended, 0, &parent.evaluator.features[old], feature.numbers[level])
                add_inputs(
                    chosen_path, rows + (feature.row + level) * BOTH,
                    rows + (feature.row + level) * BOTH, known, blended.each, blended.count,
                )
        rows += self.evaluator.view_rows * BOTH
        known += parent.evaluator.view_rows * BOTH
    return 0


cdef int read_routes(Routes* routes, Rules rules, tuple listed) except -1:
    cdef Standing empty
    if not are_routes(listed, rules):
        raise CantStopError("the routes are too many, or leave the board")
    numbers = {(): 0}  # of the forks, by the columns that lead to them
    for route in listed:
        for length in range(1, len(route) + 1):
            if route[:length] not in numbers:
                routes.forks[len(numbers)] = Fork(numbers[route[:length - 1]], route[length - 1], 0)
                numbers[route[:length]] = len(numbers)
        routes.forks[<int>numbers[route]].ends = True
    if len(numbers) > 1:
        memset(&empty, 0, sizeof(empty))
        routes.count, routes.opening = len(numbers), 1
        measure(routes, &rules.book, &empty)
        routes.opening = empty.nearness
    return 0


cdef int make_room(Networks self) except -1:
    cdef Network* network
    cdef int each
    self.memory = allocate(self.weight_count + ALIGNMENT, sizeof(float))
    self.weights = <float*>((<uintptr_t>self.memory | ALIGNMENT - 1) + 1)
    # The rows come first, so that each lies on whole cache lines.
    cdef float* free = self.weights
    for each in range(2):
        network = &self.evaluator.networks[each]
        network.rows = free
        free += network.row_count * BOTH
    for each in range(2):
        self.evaluator.networks[each].dense = <Dense*>(free + each * DENSE_ROOM)
    return 0


cdef void read_packed(Networks self, const unsigned char* stored) noexcept:
    cdef const Network* networks = self.evaluator.networks
    cdef int network, row, width = WIDE if self.evaluator.mirrored else BOTH
    for network in range(2):
        for row in range(networks[network].row_count):
            stored = read_floats(stored, networks[network].rows + row * BOTH, width)
        stored = read_floats(stored, <float*>networks[network].dense, DENSE_SIZE)
    share_rows(self)


cdef void share_rows(Networks self) noexcept:
    """On a symmetric game, give the second image the first one's rows, mirrored."""
    cdef float* rows
    cdef int network, row
    for network in range(2 if self.evaluator.mirrored else 0):
        rows = self.evaluator.networks[network].rows
        for row in range(self.evaluator.networks[network].row_count):
            memcpy(
                rows + row * BOTH + WIDE, rows + self.mirror(network, row) * BOTH,
                WIDE * sizeof(float),
            )


cdef const unsigned char* read_floats(const unsigned char* stored, float* to, int count) noexcept:
    cdef int each
    for each in range(count):
        to[each] = <float>(stored[2 * each] + 256 * <signed char>stored[2 * each + 1]) / UNIT
    return stored + 2 * count


cdef unsigned char* write_floats(unsigned char* stored, const float* weights, int count) noexcept:
    cdef int each, units
    for each in range(count):
        units = min(max(<int>(weights[each] * UNIT), INT16_MIN), INT16_MAX)
        stored[2 * each], stored[2 * each + 1] = units & 255, (units & 0xFFFF) >> 8
    return stored + 2 * count


cdef void add_draw(Dense* dense, int players, float rarity) noexcept:
    """Give an inherited output layer a draw, which begins as the players' mean less `rarity`."""
    cdef float* weights
    cdef int unit, output
    for unit in range(DEEP + 1):
        weights = &dense.output[unit][0] if unit < DEEP else &dense.output_bias[0]
        weights[players] = -rarity * (unit == DEEP)
        for output in range(players):
            weights[players] += <float><int>(weights[output] * UNIT / players) / UNIT
