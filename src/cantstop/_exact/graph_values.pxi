# The values of a Graph's nodes. Tarjan's algorithm finds the strongly connected components, last
# first, and value iteration solves each one.

cdef uint32_t SOLVED = 0xFFFFFFFFU
cdef double SPITE = 1e-9  # between equal options, a player takes the worse one for the rivals
cdef double ACTION = 1e-11  # and then the shorter game: this is the length of one action,
cdef double DISCOUNT = 0.999  # and this keeps the length of an endless game finite

cdef enum:
    UNSEEN, OPEN, LISTED  # a member of a component, as `put_in_order` gets to it

cdef enum:
    MAX_SWEEPS = 1_000_000
    WORK_PER_PAUSE = 1 << 20  # links valued; to find one counts as a hundred


cdef struct Frame:  # of a depth-first search
    size_t link, end
    uint32_t node, low


cdef inline double* values_at(Graph graph, size_t node) noexcept:
    return <double*>graph.values.items + node * (graph.players + 1)


cdef inline int mover_at(Graph graph, size_t node) noexcept:
    return graph.keys.items[node * graph.keys.item_size] & 15


cdef inline int actor_at(Graph graph, size_t node) noexcept:
    cdef const char* key = graph.keys.items + node * graph.keys.item_size
    return key[0] >> 4 if key[1] & (BEYOND - 1) == ASK else key[0] & 15


cdef inline double merit(Graph graph, const double* values, int mover) noexcept:
    cdef double rivals = -values[mover]
    cdef int player
    for player in range(graph.players):
        rivals += values[player]
    return values[mover] - SPITE * rivals - values[graph.players]


cdef inline void value_link(Graph graph, const Link* link, Values* values) noexcept:
    cdef const double* known = values_at(graph, link.target)
    cdef uint32_t mark = node_at(graph, link.target).mark
    cdef int player
    if graph.frozen.count and link.ends_turn and mark != SOLVED:
        known = <double*>graph.frozen.items + (graph.stack.count - mark) * (graph.players + 1)
    for player in range(graph.players):
        values.of[player] = known[player]
    values.of[0] -= graph.counts_turns and link.ends_turn
    values.of[graph.players] = ACTION + DISCOUNT * known[graph.players]


cdef const Link* value_option(
    Graph graph, const Link* link, const Link* end, int mover, Values* mean
) noexcept:
    """Value the option that begins at a link, and return the next one's. Chance comes last."""
    cdef Values best, other
    cdef int each
    cdef size_t total = 0
    if not link.ways:
        value_link(graph, link, mean)
        return link + 1
    memset(mean, 0, sizeof(Values))
    while link < end:
        value_link(graph, link, &best)
        while not link.ends_run:
            link += 1
            value_link(graph, link, &other)
            if merit(graph, other.of, mover) > merit(graph, best.of, mover):
                best = other
        for each in range(graph.players + 1):
            mean.of[each] += link.ways * best.of[each]
        total += link.ways
        link += 1
    for each in range(graph.players + 1):
        mean.of[each] /= total
    return end


cdef double change_between(Graph graph, const double* old, const double* new) noexcept:
    cdef double change = 0
    cdef int each
    for each in range(graph.players + 1):
        change = max(change, fabs(new[each] - old[each]) / max(1.0, fabs(new[each])))
    return change


cdef double update(Graph graph, size_t node) except -1:
    """Give a node the values of its best option, and return how much they changed."""
    cdef const Link* link = link_at(graph, node_at(graph, node).first)
    cdef const Link* end = link + node_at(graph, node).count
    cdef int mover = actor_at(graph, node)
    cdef Values best, other
    link = value_option(graph, link, end, mover, &best)
    while link < end:
        link = value_option(graph, link, end, mover, &other)
        if merit(graph, other.of, mover) > merit(graph, best.of, mover):
            best = other
    cdef double change = change_between(graph, values_at(graph, node), best.of)
    memcpy(values_at(graph, node), best.of, graph.values.item_size)
    count_work(graph, node_at(graph, node).count)
    return change


cdef inline int count_work(Graph graph, size_t work) except -1:
    graph.work += work
    if graph.work >= WORK_PER_PAUSE:
        graph.work = 0
        pause()
        if graph.report is not None:
            graph.report(graph.solved, graph.nodes.count)
    return 0


cdef int settle(Graph graph, size_t root) except -1:
    """Solve a node, and all that it leads to."""
    cdef Frame* frame
    cdef Frame left
    cdef size_t target
    if node_at(graph, root).mark != SOLVED:
        enter(graph, root)
    while graph.frames.count:
        frame = top_frame(graph)
        if frame.link < frame.end:
            target = link_at(graph, frame.link).target
            frame.link += 1
            if node_at(graph, target).mark:
                frame.low = min(frame.low, node_at(graph, target).mark)
            else:
                enter(graph, target)
            continue
        left = frame[0]
        graph.frames.count -= 1
        if left.low == node_at(graph, left.node).mark:
            solve_component(graph, left.low - 1)
        else:
            top_frame(graph).low = min(top_frame(graph).low, left.low)
    return 0


cdef inline Frame* top_frame(Graph graph) noexcept:
    return <Frame*>graph.frames.items + graph.frames.count - 1


cdef inline int push_frame(Graph graph, size_t number) except -1:
    cdef Node node = node_at(graph, number)[0]
    (<Frame*>append(graph, &graph.frames))[0] = Frame(
        node.first, node.first + node.count, number, node.mark
    )
    return 0


cdef int enter(Graph graph, size_t node) except -1:
    cdef Position at
    cdef Values values
    if graph.expands_all:
        graph.expand(node)
    if node_at(graph, node).count:
        (<uint32_t*>append(graph, &graph.stack))[0] = node
        node_at(graph, node).mark = graph.stack.count
        return push_frame(graph, node)
    graph.read(node, &at)
    memset(&values, 0, sizeof(Values))
    graph.value_leaf(&at, &values)
    memcpy(values_at(graph, node), values.of, graph.values.item_size)
    node_at(graph, node).mark = SOLVED
    graph.solved += 1
    return 0


cdef int solve_component(Graph graph, size_t bottom) except -1:
    """Solve the nodes from `bottom` to the top of the stack, and take them off it."""
    cdef const uint32_t* members = <uint32_t*>graph.stack.items + bottom
    cdef size_t each, count = graph.stack.count - bottom
    cdef Values start
    cdef int sweeps = 0
    cdef bint has_loops
    if count == 1 and not leads_to_itself(graph, members[0]):
        update(graph, members[0])
    else:
        value_endless(graph, members, count, &start)
        for each in range(count):
            memcpy(values_at(graph, members[each]), start.of, graph.values.item_size)
        has_loops = put_in_order(graph, bottom)
        while not is_settled(
            graph, sweep_turns(graph, members, count) if has_loops else sweep(graph), sweeps
        ):
            sweeps += 1
    for each in range(count):
        node_at(graph, members[each]).mark = SOLVED
    if graph.expands_all:  # then their links are the last ones
        graph.links.count = node_at(graph, members[0]).first
    graph.stack.count, graph.frozen.count = bottom, 0
    graph.solved += count
    return 0


cdef bint leads_to_itself(Graph graph, size_t number) noexcept:
    cdef const Node* node = node_at(graph, number)
    cdef size_t link
    for link in range(node.first, node.first + node.count):
        if link_at(graph, link).target == number:
            return True
    return False


cdef bint is_settled(Graph graph, double change, int sweeps) except -1:
    # The breaking of ties can keep the last digits moving for ever.
    if change <= (1e-13 if sweeps < 1000 else 1e-10):
        return True
    if sweeps >= MAX_SWEEPS or sweeps * <double>graph.order.count > 1e3 * MAX_SWEEPS:
        raise CantStopError(
            f"cannot solve these rules: the values near {describe(graph)} do not settle, as can "
            "happen where one player's gain is not the other's loss"
        )
    return False


cdef str describe(Graph graph):
    cdef Position at
    graph.read((<uint32_t*>graph.stack.items)[graph.stack.count - 1], &at)
    return show(graph.referee.state_at(&at).notation())


cdef int value_endless(
    Graph graph, const uint32_t* members, size_t count, Values* values
) except -1:
    """What it is worth never to leave a component. The iteration starts from there."""
    cdef bint has_exit = find_worst_exit(graph, members, count, -1, values)
    cdef Position at
    cdef int player
    if graph.counts_turns and not has_exit:
        raise CantStopError(f"cannot count turns: from {describe(graph)} the game never ends")
    if graph.goal != "score":
        memset(values, 0, sizeof(Values))
        for player in range(graph.players):
            values.of[player] = 0.5 if graph.goal is None else 0
    elif not has_exit:
        graph.read(members[0], &at)
        value_scores(graph, &at, values)
    values.of[graph.players] = 0
    return 0


cdef bint find_worst_exit(
    Graph graph, const uint32_t* members, size_t count, int mover, Values* worst
) noexcept:
    """Of the links out of a mover's turns in a component, or with -1 out of the component."""
    cdef const Node* node
    cdef const Link* link
    cdef Values values
    cdef size_t each, number
    cdef int judge = max(mover, 0)
    cdef bint found = False
    for each in range(count):
        node = node_at(graph, members[each])
        if mover >= 0 and mover_at(graph, members[each]) != mover:
            continue
        for number in range(node.first, node.first + node.count):
            link = link_at(graph, number)
            if node_at(graph, link.target).mark == SOLVED or (link.ends_turn and mover >= 0):
                value_link(graph, link, &values)
                if not found or merit(graph, values.of, judge) < merit(graph, worst.of, judge):
                    worst[0], found = values, True
    return found


cdef bint put_in_order(Graph graph, size_t bottom) except -1:
    """List a component with the end of each turn first, and say whether a turn can go round."""
    cdef size_t each, count = graph.stack.count - bottom, depth = graph.frames.count
    cdef const Link* link
    cdef Frame* frame
    cdef uint32_t mark
    cdef bint has_loops = False
    reserve(graph, &graph.visits, count)
    cdef char* visits = graph.visits.items
    memset(visits, UNSEEN, count)
    graph.order.count = 0
    for each in reversed(range(count)):
        if visits[each] == UNSEEN:
            visits[each] = OPEN
            push_frame(graph, (<uint32_t*>graph.stack.items)[bottom + each])
        while graph.frames.count > depth:
            frame = top_frame(graph)
            if frame.link == frame.end:
                (<uint32_t*>append(graph, &graph.order))[0] = frame.node
                visits[frame.low - 1 - bottom] = LISTED
                graph.frames.count -= 1
                continue
            link = link_at(graph, frame.link)
            frame.link += 1
            mark = node_at(graph, link.target).mark
            if mark != SOLVED and not link.ends_turn:
                has_loops |= visits[mark - 1 - bottom] == OPEN
                if visits[mark - 1 - bottom] == UNSEEN:
                    visits[mark - 1 - bottom] = OPEN
                    push_frame(graph, link.target)
    return has_loops


cdef double sweep(Graph graph) except -1:
    cdef double change = 0
    cdef size_t each
    for each in range(graph.order.count):
        change = max(change, update(graph, (<uint32_t*>graph.order.items)[each]))
    return change


cdef double sweep_turns(Graph graph, const uint32_t* members, size_t count) except -1:
    """Solve each turn afresh from its worst ending, with the values between turns held still.

    A plain sweep would let a player keep too high a guess for ever, by going round in a turn.
    """
    cdef size_t each, size = graph.values.item_size
    cdef Values worst
    cdef int mover, sweeps = 0
    cdef double change = 0
    reserve(graph, &graph.frozen, count)
    graph.frozen.count = count
    cdef char* last = graph.frozen.items + (count - 1) * size  # they count down the stack
    for each in range(count):
        memcpy(last - each * size, values_at(graph, members[each]), size)
    for mover in range(graph.players):
        if find_worst_exit(graph, members, count, mover, &worst):
            worst.of[graph.players] = ACTION / (1 - DISCOUNT)
            for each in range(count):
                if mover_at(graph, members[each]) == mover:
                    memcpy(values_at(graph, members[each]), worst.of, size)
    while not is_settled(graph, 10 * sweep(graph), sweeps):
        sweeps += 1
    for each in range(count):
        change = max(
            change,
            change_between(graph, <double*>(last - each * size), values_at(graph, members[each])),
        )
    return change / 10
