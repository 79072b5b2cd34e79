# The rest of a turn solved exactly, for rules that the kernel alone plays. A stop and a bust are
# valued by the networks, or by a solved endgame.

cdef enum:
    TURN_BUDGET = 250_000  # placings of the markers
    FURTHEST = 64  # spaces climbed, which bounds the recursion


cdef struct Cell:  # a placing of the markers; only the players' part of `of` is stored
    uint64_t key
    double merit  # to the mover
    double busts  # the chance that the turn ends in a bust
    double of[MAX_PLAYERS]  # the turns after this one count as negative


cdef struct Climb:
    Judge* judge
    const Endgame* endgame  # or NULL
    Position at  # the board and the mover
    Cell bust
    double ceiling  # no merit is higher
    int horizon  # after so many spaces, the networks guess at the rest
    uint8_t above[ROW][MAX_HEIGHT + 1]  # where a step lands; from the top, on the top
    uint64_t weights[ROW]  # a key is the sum of the heights times these
    char* cells
    uint32_t* slots  # one more than a cell's number
    size_t cell_size, count, room, slot_count
    Plans plans


cdef inline void rate(const Climb* climb, Cell* cell) noexcept nogil:
    """Between equal options, a player takes the worse one for the rivals."""
    cdef double own = cell.of[climb.at.turn.player], total = 0
    cdef int player
    for player in range(climb.at.book.players):
        total += cell.of[player]
    cell.merit = min(own - 1e-9 * (total - own), climb.ceiling)  # rounding must not beat a win


cdef inline void read_worth(const Judge* judge, const Worth* worth, double* values) noexcept nogil:
    cdef int player
    for player in range(judge.book.players):
        values[player] = worth.of[player]
    if judge.head.goal == TURNS:
        values[0] = -values[0]


cdef int guess_start(Judge* judge, const Position* at, double* values) except -1 nogil:
    """The networks' values for where a turn has led."""
    cdef Rated rated
    follow(judge, at, at, True, Scope(0, 0, False, False), &rated)
    read_worth(judge, &rated.worth, values)
    return 0


cdef int value_turn_end(
    const Climb* climb, const Turn* turn, bint stops, Cell* cell
) except -1 nogil:
    cdef Position after = climb.at
    after.turn = turn[0]
    if stops:
        kernel.stop(after.book, &after.board, &after.turn)
    else:
        kernel.pass_turn(after.book, &after.board, &after.turn)
    if climb.endgame and not after.turn.outcome:
        memcpy(
            cell.of, values_in(climb.endgame, &after.board, after.turn.player),
            after.book.players * sizeof(double),
        )
    else:
        guess_start(climb.judge, &after, cell.of)
    cell.busts = not stops
    rate(climb, cell)
    return 0


cdef double count_cells(const Rulebook* book, const Turn* turn) noexcept nogil:
    """At most how many placings of the markers a turn can still come to."""
    cdef double ways[MAX_MARKERS + 1]  # by markers newly placed
    cdef double held = 1, total = 0
    cdef uint32_t rest = turn.playable
    cdef int column, placed, left
    memset(ways, 0, sizeof(ways))
    ways[0] = 1
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        left = book.top[column] - turn.reach[column]
        if has(turn.held, column):
            held *= left + 1
        else:
            for placed in range(turn.free, 0, -1):
                ways[placed] += ways[placed - 1] * left
    for placed in range(turn.free + 1):
        total += ways[placed]
    return held * total


cdef void begin_climb(Climb* climb, const Position* at, size_t cells) noexcept nogil:
    """Forget the cells, and get ready for so many on some board. There must be room for them."""
    cdef const Rulebook* book = at.book
    cdef Turn turn = at.turn
    cdef uint32_t rest = book.columns & ~at.board.claimed
    cdef unsigned column, height
    climb.at, climb.count, climb.slot_count = at[0], 0, slots_for(cells)
    memset(climb.slots, 0, climb.slot_count * sizeof(uint32_t))
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        climb.above[column][book.top[column]] = book.top[column]
        for height in range(at.board.banked[turn.player][column], book.top[column]):
            turn.reach[column] = height
            climb.above[column][height] = kernel.landing(book, &at.board, &turn, column)
    value_turn_end(climb, &at.turn, False, &climb.bust)


cdef inline size_t slots_for(size_t cells) noexcept nogil:
    cdef size_t slots = 16
    while slots < 2 * cells:
        slots *= 2
    return slots


cdef int make_room(Climb* climb, size_t cells) except -1:
    if cells > climb.room:
        release(climb.cells)
        release(climb.slots)
        climb.cells, climb.slots, climb.room = NULL, NULL, 0
        climb.cells = <char*>allocate(cells + 2, climb.cell_size)
        climb.slots = <uint32_t*>allocate(slots_for(cells), sizeof(uint32_t))
        climb.room = cells
    return 0


cdef inline uint64_t key_of_turn(const Climb* climb, const Turn* turn) noexcept nogil:
    cdef uint64_t key = 0
    cdef int column
    for column in range(2, 2 * climb.at.book.sides + 1):
        key += turn.reach[column] * climb.weights[column]
    return key


cdef inline const Cell* after_move(
    Climb* climb, const Turn* turn, uint64_t key, int climbed, unsigned first, unsigned second
) except NULL nogil:
    cdef int height = climb.above[first][turn.reach[first]], other = 0
    if second == first:
        height = climb.above[first][height]
    elif second:
        other = climb.above[second][turn.reach[second]] - turn.reach[second]
    height -= turn.reach[first]
    key += height * climb.weights[first] + other * climb.weights[second]
    cdef uint32_t number = slot_of(climb, key)[0]
    if number:
        return cell_at(climb, number)
    cdef Turn moved = turn[0]
    kernel.advance(climb.at.book, &climb.at.board, &moved, first, second)
    return solve_cell(climb, &moved, key, climbed + height + other)


cdef inline Cell* cell_at(const Climb* climb, uint32_t number) noexcept nogil:
    return <Cell*>(climb.cells + (number - 1) * climb.cell_size)


cdef inline uint32_t* slot_of(const Climb* climb, uint64_t key) noexcept nogil:
    cdef size_t last = climb.slot_count - 1, slot = key >> 40 & last
    while climb.slots[slot] and cell_at(climb, climb.slots[slot]).key != key:
        slot = slot + 1 & last
    return climb.slots + slot


cdef const Cell* solve_cell(
    Climb* climb, const Turn* turn, uint64_t key, int climbed
) except NULL nogil:
    """Value a position in DECIDE, and keep it."""
    cdef Cell best, roll
    cdef Plan plan
    if climbed >= climb.horizon:
        guess_cell(climb, turn, &best)
    else:
        find_plan(&climb.plans, climb.at.book, turn, &plan)
        if not kernel.may_stop(climb.at.book, &climb.at.board, turn):
            value_roll(climb, turn, key, climbed, &plan, &best)
        else:
            value_turn_end(climb, turn, True, &best)
            if might_roll(climb, &plan, &best):
                value_roll(climb, turn, key, climbed, &plan, &roll)
                if roll.merit > best.merit:
                    best = roll
    if climb.count == climb.room or climb.count + 1 == climb.slot_count:
        with gil:
            raise RuntimeError("a turn has more positions than were counted")
    climb.count += 1
    best.key = key
    memcpy(cell_at(climb, climb.count), &best, climb.cell_size)
    slot_of(climb, key)[0] = climb.count
    return cell_at(climb, climb.count)


cdef inline bint might_roll(const Climb* climb, const Plan* plan, const Cell* stop) noexcept nogil:
    """A certain bust is never played for on the networks' word."""
    if plan.risk == 1:
        return climb.endgame != NULL
    return stop.merit < plan.risk * climb.bust.merit + (1 - plan.risk) * climb.ceiling


cdef int guess_cell(Climb* climb, const Turn* turn, Cell* cell) except -1 nogil:
    cdef Position at = climb.at
    cdef Worth worth
    at.turn, cell.busts = turn[0], 0
    value(climb.judge, &at, 0, &worth)
    read_worth(climb.judge, &worth, cell.of)
    rate(climb, cell)
    return 0


cdef int value_roll(
    Climb* climb, const Turn* turn, uint64_t key, int climbed, const Plan* plan, Cell* mean
) except -1 nogil:
    cdef const Cell* cells[MOST_MOVES]
    cdef double merits[MOST_MOVES]
    cdef double chances[MOST_MOVES]  # that each move is the one played
    cdef const Offer* offer
    cdef int each, other, best, player, players = climb.at.book.players
    for each in range(plan.move_count):
        cells[each] = after_move(
            climb, turn, key, climbed, plan.moves[2 * each], plan.moves[2 * each + 1]
        )
        merits[each], chances[each] = cells[each].merit, 0
    for each in range(plan.offer_count):
        offer = plan.offers + each
        best = offer.moves[0]
        for other in range(1, offer.count):
            best = offer.moves[other] if merits[offer.moves[other]] > merits[best] else best
        chances[best] += offer.chance
    mean.busts = plan.risk
    for player in range(players):
        mean.of[player] = plan.risk * climb.bust.of[player]
    for each in range(plan.move_count):
        mean.busts += chances[each] * cells[each].busts
        for player in range(players):
            mean.of[player] += chances[each] * cells[each].of[player]
    rate(climb, mean)
    return 0


cdef int value_rolling(Climb* climb, const Turn* turn, Cell* cell) except -1 nogil:
    cdef Plan plan
    find_plan(&climb.plans, climb.at.book, turn, &plan)
    return value_roll(climb, turn, key_of_turn(climb, turn), 0, &plan, cell)


cdef tuple reach_of(const Rulebook* book, const Turn* turn):
    """The horizon that a turn can afford, and at most how many cells that takes.

    The horizon is FURTHEST + 1 if the whole turn is within it.
    """
    lefts = {
        column: book.top[column] - turn.reach[column]
        for column in range(2, ROW) if has(turn.playable, column)
    }
    cdef double cells = count_cells(book, turn)
    longest = sum(sorted(lefts.values(), reverse=True)[:book.markers])
    if cells <= TURN_BUDGET and longest <= FURTHEST:
        return FURTHEST + 1, int(cells)
    overshoot = 2 * (book.players if book.occupied == kernel.JUMP else 1) - 1
    counts = count_by_spaces(
        [left for column, left in lefts.items() if has(turn.held, column)],
        [left for column, left in lefts.items() if not has(turn.held, column)],
        turn.free,
        FURTHEST + overshoot,
    )
    horizon = <int>FURTHEST
    while horizon > 1 and counts[horizon + overshoot] > TURN_BUDGET:
        horizon -= 1
    return horizon, min(counts[horizon + overshoot], <int>TURN_BUDGET)
