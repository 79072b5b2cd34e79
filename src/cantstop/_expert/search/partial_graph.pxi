# The deep search under variants: a Graph, expanded breadth first for as long as the budget lasts.

cdef enum:  # positions expanded, times the distinct rolls of the dice
    COMPILED_BUDGET = 100_000 * 126
    PYTHON_BUDGET = 2_000 * 126
    NODES_PER_EXPANSION = 20

cdef enum:
    GRAPH_BYTES = 72 << 20  # an array stands twice while it grows
    NODE_BYTES = 64  # beside its key and values: its slots, and room to solve it
    ORIGIN_BYTES = 1000  # beside its text


@cython.final
@cython.internal
cdef class PartialGraph(Graph):
    cdef Judge* judge  # that of the question under way
    cdef list roots  # States that were ranked and not solved, and so need their links again
    cdef size_t origin_bytes

    cdef int value_leaf(self, const Position* at, Values* values) except -1:
        cdef Worth worth
        value(self.judge, at, 0, &worth)
        read_worth(self.judge, &worth, values.of)
        values.of[0] -= self.counts_turns and not at.turn.outcome
        return 0

    cdef size_t size(self) noexcept:
        """About how many bytes it takes. This goes by counts alone, as a budget must."""
        cdef size_t node = self.keys.item_size + self.values.item_size + NODE_BYTES
        return self.nodes.count * node + self.links.count * sizeof(Link) + self.origin_bytes

    cdef bint grow(self, Judge* judge, State state, size_t budget) except -1:
        """Expand what follows from a State, and say whether the budget was enough for all of it."""
        cdef Position at
        cdef size_t spent = 0, node = self.nodes.count, last = node + NODES_PER_EXPANSION * budget
        cdef size_t added, origins = len(self.origin_numbers)
        self.judge = judge
        begin(judge, self.referee)
        self.referee.load(&at, state)
        if <size_t>self.find(&at) == node:
            self.roots.append(state)
        while node < self.nodes.count:
            if not self.is_beyond(node):
                if spent == budget or self.nodes.count > last or self.size() > GRAPH_BYTES:
                    return False
                self.expand(node)
                spent += 1
                added = len(self.origin_numbers) - origins
                for text in islice(reversed(self.origin_numbers), added) if added else ():
                    self.origin_bytes += ORIGIN_BYTES + 3 * len(text)
                origins += added
                check_wanted()
            node += 1
        return True

    cdef bint serves(self, Judge* judge, State state) except -1:
        """Whether it has all that follows from a State. It then has the values of a fresh one."""
        cdef Position at
        cdef size_t roots = len(self.roots), origin_bytes = self.origin_bytes
        if not self.grow(judge, state, 1):
            self.abandon()
            self.drop_links()
            self.roots, self.origin_bytes = self.roots[:roots], origin_bytes
            return False
        for root in self.roots[:roots]:
            self.referee.load(&at, root)
            self.expand(self.find(&at))
        return True

    cdef void drop_links(self) noexcept:
        """Solved nodes need none, and they are most of the memory."""
        release(self.links.items)
        self.memory -= self.links.room * sizeof(Link)
        self.links.items, self.links.count, self.links.room = NULL, 0, 0


cdef PartialGraph graph_for(Coach coach, bint splits_turns):
    cdef PartialGraph graph = PartialGraph(coach.rules, coach.goal, sys.maxsize, sys.maxsize)
    graph.expands_all, graph.splits_turns, graph.roots = False, splits_turns, []
    return graph


cdef list search_variants(Coach coach, State state, const Position* at):
    """The options as a Coach gives them."""
    cdef size_t budget = (COMPILED_BUDGET if at.compiled else PYTHON_BUDGET) // at.book.roll_count
    cdef PartialGraph graph
    cdef bint whole = False
    certain = {option[:2] for option in coach.quick_options(at) if option[3]}
    # Counting claims by player is slow, so the boards come first.
    cdef bint small = count_boards(at.book, &at.board) <= 10 * budget and budget >= count_ahead(
        state, at.book.markers, at.book.columns_to_win - 1
    )
    game_key = coach.networks, coach.rules, coach.resigned
    turn_key = game_key, name_of(at)
    for graph in SHELF.take(game_key if small else turn_key):
        if whole := graph.serves(coach.judge, state):
            break
        SHELF.put(game_key if small else turn_key, graph, graph.size())
    if not whole and small:
        graph = graph_for(coach, False)
        whole = graph.grow(coach.judge, state, 4 * budget)
    if not whole:
        graph = graph_for(coach, True)
        whole = graph.grow(coach.judge, state, budget)
    options = [
        (action, detail, values, not graph.splits_turns or (action, detail) in certain)
        for action, detail, values in graph.options(state)
    ]
    if graph.splits_turns and busts_on_a_doubt(coach.judge, state, options):
        options[:2] = options[1], ("roll", None, options[1][2], False)
    if whole and graph.splits_turns != small and len(graph.roots) < 100:
        graph.drop_links()
        SHELF.put(game_key if small else turn_key, graph, graph.size())
    return options


cdef bint busts_on_a_doubt(const Judge* judge, State state, list options) except -1:
    """Whether a certain bust comes first by no more than the networks' errors, which can stall."""
    if [option[0] for option in options[:2]] != ["roll", "stop"] or state.bust_probability() < 1:
        return False
    gain = options[0][2][state.turn.player] - options[1][2][state.turn.player]
    return abs(gain) < 0.02 * judge.head.scale and not state.stop().is_over
