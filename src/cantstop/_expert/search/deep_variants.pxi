# The deep search under variants: a Graph, expanded breadth first for as long as the budget lasts.

cdef enum:  # positions expanded, times the distinct rolls of the dice
    COMPILED_BUDGET = 100_000 * 126
    PYTHON_BUDGET = 2_000 * 126
    NODES_PER_EXPANSION = 20


@cython.final
@cython.internal
cdef class PartialGraph(Graph):
    cdef Judge* judge  # its owner's

    cdef int value_leaf(self, const Position* at, Values* values) except -1:
        cdef Worth worth
        value(self.judge, at, 0, &worth)
        read_worth(self.judge, &worth, values.of)
        values.of[0] -= self.counts_turns and not at.turn.outcome
        return 0

    cdef bint grow(self, State state, size_t budget) except -1:
        """Expand what follows from a State, and say whether the budget was enough for all of it."""
        cdef Position at
        cdef size_t spent = 0, node = self.nodes.count, last = node + NODES_PER_EXPANSION * budget
        begin(self.judge, self.referee)
        self.referee.load(&at, state)
        self.find(&at)
        while node < self.nodes.count:
            if not self.is_beyond(node):
                if spent == budget or self.nodes.count > last:
                    return False
                self.expand(node)
                spent += 1
            node += 1
        return True


cdef PartialGraph graph_for(Deep deep, State state, bint splits_turns):
    cdef PartialGraph graph = PartialGraph(
        state.shared.rules, deep.networks.architecture.goal, sys.maxsize, sys.maxsize
    )
    graph.judge, graph.expands_all, graph.splits_turns = deep.judge, False, splits_turns
    return graph


cdef list search_variants(Deep deep, State state, const Position* at):
    cdef size_t budget = (COMPILED_BUDGET if at.compiled else PYTHON_BUDGET) // at.book.roll_count
    cdef PartialGraph graph = deep.graph
    # Counting claims by player is slow, so the boards come first.
    cdef bint small = count_boards(at.book, &at.board) <= 10 * budget and budget >= count_ahead(
        state, at.book.markers, at.book.columns_to_win - 1
    )
    cdef bint whole = False
    deep.graph = None
    # A Graph that was not cut short has the same values as a fresh one would.
    if graph is not None and graph.splits_turns != small and graph.nodes.count < 50 * budget:
        whole = graph.grow(state, 1)
    if not whole and small:
        graph = graph_for(deep, state, False)
        whole = graph.grow(state, 4 * budget)
    if not whole:
        graph = graph_for(deep, state, True)
        whole = graph.grow(state, budget)
    options = graph.options(state)
    deep.graph = graph if whole else None
    if graph.splits_turns and busts_on_a_doubt(deep.judge, state, options):
        options[:2] = options[1], ("roll", None, options[1][2])
    return options


cdef bint busts_on_a_doubt(const Judge* judge, State state, list options) except -1:
    """Whether a certain bust comes first by no more than the networks' errors, which can stall."""
    if [option[0] for option in options[:2]] != ["roll", "stop"] or state.bust_probability() < 1:
        return False
    gain = options[0][2][state.turn.player] - options[1][2][state.turn.player]
    return abs(gain) < 0.02 * judge.head.scale and not state.stop().is_over
