# Finding the positions that play can reach. _exact.pxd has the outline.

MOST_POSITIONS = 2**31 - 1


cdef class Graph:
    """It grows with the questions. One thread at a time may ask, and no hook.

    With a `goal` of None, a value is the chance to win alone, plus half that of a draw.
    """

    def __cinit__(self, Rules rules not None, goal, position_limit, size_t memory_limit):
        self.referee, self.goal = Referee(rules), goal
        self.players, self.columns = rules.book.players, len(rules.columns)
        self.counts_turns, self.expands_all = goal == "turns", True
        self.moves_see_dice = is_hooked(rules, AFTER_ADVANCE) or is_hooked(rules, LANDING)
        self.position_limit, self.memory_limit = min(position_limit, MOST_POSITIONS), memory_limit
        self.keys.item_size = (
            KEY_HEAD + self.columns * (1 + self.players) + 4 * len(self.referee.keys)
        )
        self.values.item_size = self.frozen.item_size = (self.players + 1) * sizeof(double)
        self.slots.item_size = self.stack.item_size = self.order.item_size = sizeof(uint32_t)
        self.nodes.item_size, self.links.item_size = sizeof(Node), sizeof(Link)
        self.frames.item_size, self.visits.item_size = sizeof(Frame), 1
        self.origin_numbers, self.known_origins, self.origins = {}, {}, {}
        fill_slots(self, 0)

    def __dealloc__(self):
        discard_work(self)
        release(self.keys.items)
        release(self.values.items)
        release(self.nodes.items)
        release(self.slots.items)

    def __len__(self):
        return self.nodes.count

    def values_of(self, state, report=None):
        """What a State is worth to each player. `report(solved, found)` is called now and then."""
        return answer(self, checked_state(state), False, report)

    def options(self, state):
        """Each option as (action, move or choice, values), best first."""
        return answer(self, checked_state(state), True, None)

    def abandon(self):
        """Give up the question under way, and keep what was solved before it."""
        self.nodes.count = self.keys.count = self.values.count = self.solved = self.kept_nodes
        fill_slots(self, self.kept_nodes)
        while len(self.origin_numbers) > self.kept_origins:
            self.origin_numbers.popitem()
        self.known_origins, self.origins, self.last_origin = {}, {}, NULL
        self.referee.forget()
        if self.expands_all:
            discard_work(self)

    def dump(self):
        """What `load` takes. The values are doubles in this machine's byte order."""
        if not self.nodes.count:
            return self.referee.keys, (), b"", b""
        return (
            self.referee.keys,
            tuple(self.origin_numbers),
            self.keys.items[:self.nodes.count * self.keys.item_size],
            self.values.items[:self.nodes.count * self.values.item_size],
        )

    def load(self, memory, origins, bytes keys not None, bytes values not None):
        """Fill an empty Graph. Nodes that are solved are only ever looked up, never played."""
        cdef size_t node, count = len(keys) // self.keys.item_size
        if self.nodes.count or memory != self.referee.keys:
            return  # other variants are compiled here, so the keys would never be met
        if (len(keys), len(values)) != (count * self.keys.item_size, count * self.values.item_size):
            raise FormatError("the saved solution has the wrong size for its rules")
        self.origin_numbers = {text: number for number, text in enumerate(origins)}
        reserve(self, &self.keys, count)
        reserve(self, &self.values, count)
        reserve(self, &self.nodes, count)
        for node in range(count):
            add_node(self, <const uint8_t*>keys + node * self.keys.item_size)
            node_at(self, node).mark = SOLVED
        if count:
            memcpy(self.values.items, <const char*>values, len(values))
        self.solved = self.kept_nodes = count
        self.kept_origins = len(self.origin_numbers)

    cdef Py_ssize_t find(self, const Position* at, bint beyond=False) except -1:
        cdef uint8_t key[LONGEST_KEY]
        write_key(self, at, key)
        key[1] |= BEYOND * beyond
        cdef uint32_t found = slot_for(self, key)[0]
        if found:
            return found - 1
        add_node(self, key)
        return self.nodes.count - 1

    cdef bint is_beyond(self, size_t node) noexcept:
        return self.keys.items[node * self.keys.item_size + 1] & BEYOND != 0

    cdef int read(self, size_t node, Position* at) except -1:
        return read_key(self, <uint8_t*>self.keys.items + node * self.keys.item_size, at)

    cdef int expand(self, size_t node) except -1:
        cdef Position at
        cdef size_t first = self.links.count
        self.read(node, &at)
        if not at.turn.outcome:
            link_options(self, &at, None)
            node_at(self, node).first = first
            node_at(self, node).count = self.links.count - first
        return 0

    cdef int value_leaf(self, const Position* at, Values* values) except -1:
        cdef unsigned winners = at.turn.outcome & ~OVER
        cdef int player
        if self.goal == "score":
            return value_scores(self, at, values)
        if self.counts_turns:
            if not winners and not (<SharedBoard>at.origin).resigned:
                raise CantStopError(
                    "cannot count the turns of a game that can be lost, as at "
                    f"{show(self.referee.state_at(at).notation())}; use goal='win' or goal='score'"
                )
            return 0
        for player in range(self.players):
            values.of[player] = winners >> player & 1
        if self.goal is None and values.of[0] == values.of[1]:
            values.of[0] = values.of[1] = 0.5
        return 0

    cdef list rank(self, const Position* at):
        cdef size_t each, first = self.links.count
        cdef list labels = [], ranked = []
        cdef Values values
        if at.turn.outcome:
            return []
        link_options(self, at, labels)
        cdef size_t end = self.links.count
        for each in range(first, end):
            settle(self, link_at(self, each).target)
        cdef const Link* link = link_at(self, first)
        for label in labels:
            link = value_option(self, link, link_at(self, end), actor(&at.turn), &values)
            order = -merit(self, values.of, actor(&at.turn)), len(ranked)
            ranked.append((order, (*label, as_tuple(self, values.of))))
        self.links.count = first
        return [option for _, option in sorted(ranked)]


cdef object answer(Graph graph, State state, bint ranks, report):
    """Whatever goes wrong, the Graph is left with what it had solved before."""
    cdef Position at
    cdef size_t node
    if state.shared.rules != graph.referee.rules:
        raise ValueError("this State has other rules")
    graph.report = report
    keep(graph)
    try:
        graph.referee.load(&at, state)
        if ranks:
            return graph.rank(&at)
        if at.turn.phase == MOVE and not at.turn.outcome:  # asking must not use up the limit
            return graph.rank(&at)[0][2]
        node = graph.find(&at)
        settle(graph, node)
        return as_tuple(graph, values_at(graph, node))
    except BaseException:
        graph.abandon()
        raise
    finally:
        graph.report = None
        keep(graph)
        if graph.expands_all:  # otherwise some nodes may be expanded and not yet solved
            discard_work(graph)


cdef inline void keep(Graph graph) noexcept:
    graph.kept_nodes, graph.kept_origins = graph.nodes.count, len(graph.origin_numbers)


cdef void discard_work(Graph graph) noexcept:
    discard(graph, &graph.links)
    discard(graph, &graph.stack)
    discard(graph, &graph.frames)
    discard(graph, &graph.order)
    discard(graph, &graph.visits)
    discard(graph, &graph.frozen)


cdef tuple as_tuple(Graph graph, const double* values):
    if graph.counts_turns:
        return (0 - values[0],)
    return tuple([values[player] for player in range(graph.players)])


cdef int value_scores(Graph graph, const Position* at, Values* values) except -1:
    for player, score in enumerate(scores_of(graph.referee.state_at(at))):
        values.of[<int>player] = score
    return 0


cdef int link_options(Graph graph, const Position* at, list labels) except -1:
    """Add the links of a position that is not over. Each option's name is added to `labels`."""
    cdef Position after
    cdef size_t first, run
    cdef int roll, ways
    if at.turn.phase == DRAW:
        return link_draw(graph, at, labels)
    memset(graph.short_moves, 0, sizeof(graph.short_moves))
    link_actions(graph, at, 0, labels)
    if at.turn.phase != ROLL and at.turn.phase != DECIDE:
        return 0
    if labels is not None:
        labels.append(("roll", None))
    first = graph.links.count
    for roll in range(at.book.roll_count):
        after, run, ways = at[0], graph.links.count, graph.referee.entries[roll].ways
        if graph.referee.roll(&after, roll):
            add_link(graph, &after, ways, True)
        elif awaits_only_dice(at, &after, roll):  # so common that it gets no node of its own
            link_actions(graph, &after, ways, None)
        else:
            add_link(graph, &after, ways, False)
        link_at(graph, graph.links.count - 1).ends_run = True
        merge_run(graph, first, run)
    return count_work(graph, at.book.roll_count * (100 if at.compiled else 2000))


cdef int link_draw(Graph graph, const Position* at, list labels) except -1:
    cdef Position after
    for name, weight in zip(graph.referee.choices(at), weights_of(graph.referee.state_at(at))):
        after = at[0]
        ended = graph.referee.choose(&after, name)
        add_link(graph, &after, weight, ended)
        link_at(graph, graph.links.count - 1).ends_run = True
    if labels is not None:
        labels.append(("draw", None))
    return count_work(graph, 10_000)


cdef bint awaits_only_dice(const Position* before, const Position* after, int roll) noexcept:
    cdef kernel.Turn waiting = before.turn
    kernel.await_move(&waiting, roll)
    return (
        after.origin == before.origin
        and not memcmp(&after.turn, &waiting, sizeof(waiting))
        and not memcmp(&after.board, &before.board, sizeof(after.board))
        and not memcmp(after.memory, before.memory, sizeof(after.memory))
    )


cdef int link_actions(Graph graph, const Position* at, int ways, list labels) except -1:
    """Add a link for every action but a roll."""
    cdef Move moves[MAX_CANDIDATES]
    cdef Position after
    cdef size_t first = graph.links.count
    cdef int each
    cdef bint ended
    if at.turn.phase == MOVE:
        for each in range(graph.referee.moves(at, at.turn.roll, moves)):
            link_move(graph, at, moves[each], ways)
            if labels is not None:
                labels.append(("advance", unpacked(moves[each])))
    elif at.turn.phase == DECIDE and graph.referee.may_stop(at):
        after = at[0]
        ended = graph.referee.stop(&after)
        add_link(graph, &after, ways, ended)
        if labels is not None:
            labels.append(("stop", None))
    if is_hooked(graph.referee.rules, CHOICES) or at.turn.phase == ASK:
        for name in graph.referee.choices(at):
            after = at[0]
            ended = graph.referee.choose(&after, name)
            add_link(graph, &after, ways, ended)
            if labels is not None:
                labels.append(("choose", name))
    if graph.links.count == first and at.turn.phase != ROLL and at.turn.phase != DECIDE:
        raise CantStopError(
            f"nothing can be done at {show(graph.referee.state_at(at).notation())}; a hook must "
            "give the same answer each time"
        )
    return 0


cdef int link_move(Graph graph, const Position* at, Move move, int ways) except -1:
    cdef Link* known = &graph.short_moves[move.steps[0]][move.steps[1]]
    cdef bint keeps = not graph.moves_see_dice and not move.steps[2], ended
    cdef Position after
    if keeps and known.ends_run:
        (<Link*>append(graph, &graph.links))[0] = Link(known.target, ways, known.ends_turn, False)
        return 0
    after = at[0]
    ended = graph.referee.advance(&after, move)
    add_link(graph, &after, ways, ended)
    if keeps:
        known[0] = link_at(graph, graph.links.count - 1)[0]
        known.ends_run = True
    return 0


cdef int add_link(Graph graph, const Position* after, int ways, bint ended) except -1:
    cdef size_t target = graph.find(after, ended and graph.splits_turns)
    (<Link*>append(graph, &graph.links))[0] = Link(target, ways, ended, False)
    return 0


cdef void merge_run(Graph graph, size_t first, size_t last) noexcept:
    """Fold the last run of links into an earlier one that is the same, if there is any."""
    cdef const Link* new = link_at(graph, last)
    cdef Link* old = link_at(graph, first)
    cdef size_t each, count = graph.links.count - last
    while old < new:
        each = 0
        while each < count and is_same(old + each, new + each):
            each += 1
        if each == count:
            for each in range(count):
                old[each].ways += new.ways
            graph.links.count = last
            return
        while not old.ends_run:
            old += 1
        old += 1


cdef inline bint is_same(const Link* one, const Link* other) noexcept:
    return (
        one.target == other.target
        and one.ends_turn == other.ends_turn
        and one.ends_run == other.ends_run
    )
