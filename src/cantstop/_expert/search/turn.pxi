# The rest of a turn solved exactly, for rules that the kernel alone plays. A stop and a bust are
# valued by the networks, or by a solved endgame.

cdef enum:
    TURN_BUDGET = 250_000  # placings of the markers
    SLOT_SHIFT = 40  # the bits of a key from here up pick its slot
    FURTHEST = 64  # spaces climbed, which bounds the recursion


cdef struct Cell:  # a placing of the markers; only the players' part of `of` is stored
    uint64_t key
    double merit  # to the mover
    double busts  # the chance that the turn ends in a bust
    double stops  # and that it ends in a stop after which the game goes on
    double of[MAX_PLAYERS]  # the turns after this one count as negative


cdef struct Bench:  # scratch space, which would not fit on a small stack
    Position after
    Rated rated
    double merits[MOST_ON_MENU]
    double chances[MOST_ON_MENU]  # that each move is the one played
    const Cell* reached[FURTHEST + 1][MOST_ON_MENU]  # by the spaces climbed so far
    Menus menus


cdef struct Climb:
    Judge* judge
    Bench* bench
    const Endgame* endgame  # or NULL
    Position at  # the board and the mover
    Cell bust
    double ceiling  # no merit is higher
    int horizon  # after so many spaces, the networks guess at the rest
    uint64_t weights[ROW]  # a key is the sum of the heights times these
    uint64_t steps[ROW][MAX_HEIGHT + 1][2]  # what a step from a height adds to it, and a second
    # In an endgame: the board's number, and what a stop adds to it for a marker at each height.
    size_t number
    size_t gains[ROW][MAX_HEIGHT + 1]
    int next_player
    char* cells
    uint32_t* slots  # one more than a cell's number
    size_t cell_size, count, room, slot_count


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


cdef int guess_start(const Climb* climb, const Position* at, double* values) except -1 nogil:
    """The networks' values for where a turn has led."""
    follow(climb.judge, at, at, True, Scope(0, 0, False, 0), &climb.bench.rated)
    read_worth(climb.judge, &climb.bench.rated.worth, values)
    return 0


cdef int value_turn_end(
    const Climb* climb, const Turn* turn, bint stops, Cell* cell
) except -1 nogil:
    cdef const Rulebook* book = climb.at.book
    cdef Position* after = &climb.bench.after
    cdef const double* known
    cdef uint32_t rest = turn.held if stops else 0
    cdef size_t number = climb.number
    cdef int each
    cell.busts, cell.stops = not stops, 0
    if climb.endgame:
        while rest:
            each, rest = lowest(rest), rest & rest - 1
            number += climb.gains[each][turn.reach[each]]
        known = values_at(climb.endgame, number, climb.next_player)
        for each in range(book.players):
            cell.of[each] = known[each]
    else:
        after[0] = climb.at
        after.turn = turn[0]
        if stops:
            kernel.stop(book, &after.board, &after.turn)
        else:
            kernel.pass_turn(book, &after.board, &after.turn)
        guess_start(climb, after, cell.of)
        cell.stops = stops and not after.turn.outcome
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
    cdef int column, height, above
    climb.at, climb.count, climb.slot_count = at[0], 0, slots_for(cells)
    memset(climb.slots, 0, climb.slot_count * sizeof(uint32_t))
    choose_weights(climb)
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        for height in range(book.top[column] - 1, at.board.banked[turn.player][column] - 1, -1):
            turn.reach[column] = height
            above = kernel.landing(book, &at.board, &turn, column)
            climb.steps[column][height][0] = (above - height) * climb.weights[column]
            climb.steps[column][height][1] = climb.steps[column][above][0]  # 0 on the top
        if climb.endgame:
            list_gains(climb, column)
    if climb.endgame:
        climb.number = number_of(climb.endgame, &at.board)
        kernel.pass_turn(book, &at.board, &turn)
        climb.next_player = turn.player
    value_turn_end(climb, &at.turn, False, &climb.bust)


cdef void choose_weights(Climb* climb) noexcept nogil:
    """Give each placing of the markers a slot of its own if there are enough, or else hash."""
    cdef const Position* at = &climb.at
    cdef uint32_t rest = at.book.columns & ~at.board.claimed
    cdef size_t stride = 1
    cdef int column
    while rest and stride <= climb.slot_count:
        column, rest = lowest(rest), rest & rest - 1
        climb.weights[column] = <uint64_t>stride << <int>SLOT_SHIFT
        stride *= at.book.top[column] - at.board.banked[at.turn.player][column] + 1
    for column in range(2, <int>ROW if stride > climb.slot_count else 0):
        climb.weights[column] = word(0, column)


cdef inline void list_gains(Climb* climb, int column) noexcept nogil:
    cdef const Board* board = &climb.at.board
    cdef int height, mover = climb.at.turn.player, token = board.banked[mover][column]
    cdef size_t part = part_of(climb.endgame, board, column, mover, token)
    for height in range(token + 1, climb.at.book.top[column] + 1):
        climb.gains[column][height] = part_of(climb.endgame, board, column, mover, height) - part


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
    for column in range(2, climb.at.book.last + 1):
        key += turn.reach[column] * climb.weights[column]
    return key


cdef inline const Cell* after_move(
    Climb* climb, const Turn* turn, uint64_t key, int climbed, size_t first, size_t second
) except NULL nogil:
    key += climb.steps[first][turn.reach[first]][0]
    key += climb.steps[second][turn.reach[second]][first == second]
    cdef uint32_t* slot = slot_of(climb, key)
    if slot[0]:
        return cell_at(climb, slot[0])
    if climb.count == climb.room or climb.count + 1 == climb.slot_count:
        with gil:
            raise RuntimeError("a turn has more positions than were counted")
    climb.count += 1
    slot[0] = climb.count
    cdef Cell* cell = cell_at(climb, slot[0])
    cdef Turn moved = turn[0]
    cell.key = key
    kernel.advance(climb.at.book, &climb.at.board, &moved, first, second)
    climbed += moved.reach[first] - turn.reach[first]
    climbed += (moved.reach[second] - turn.reach[second]) * (first != second)
    solve_cell(climb, &moved, climbed, cell)
    return cell


cdef inline Cell* cell_at(const Climb* climb, uint32_t number) noexcept nogil:
    return <Cell*>(climb.cells + (number - 1) * climb.cell_size)


cdef inline uint32_t* slot_of(const Climb* climb, uint64_t key) noexcept nogil:
    cdef size_t last = climb.slot_count - 1, slot = key >> <int>SLOT_SHIFT & last
    while climb.slots[slot] and cell_at(climb, climb.slots[slot]).key != key:
        slot = slot + 1 & last
    return climb.slots + slot


cdef int solve_cell(Climb* climb, const Turn* turn, int climbed, Cell* cell) except -1 nogil:
    """Value a position in DECIDE. The cell has its key."""
    cdef Cell roll
    cdef int player
    if climbed >= climb.horizon:
        return guess_cell(climb, turn, cell)
    cdef const Menu* menu = menu_for(&climb.bench.menus, climb.at.book, turn)
    if not kernel.may_stop(climb.at.book, &climb.at.board, turn):
        return value_roll(climb, turn, cell.key, climbed, menu, cell)
    value_turn_end(climb, turn, True, cell)
    if might_roll(climb, menu.risk, cell):
        value_roll(climb, turn, cell.key, climbed, menu, &roll)
        if roll.merit > cell.merit:
            cell.merit, cell.busts, cell.stops = roll.merit, roll.busts, roll.stops
            for player in range(climb.at.book.players):
                cell.of[player] = roll.of[player]
    return 0


cdef inline bint might_roll(const Climb* climb, double risk, const Cell* stop) noexcept nogil:
    """A certain bust is never played for on the networks' word."""
    if risk == 1:
        return climb.endgame != NULL
    return stop.merit < risk * climb.bust.merit + (1 - risk) * climb.ceiling


cdef int guess_cell(const Climb* climb, const Turn* turn, Cell* cell) except -1 nogil:
    cdef Bench* bench = climb.bench
    bench.after = climb.at
    bench.after.turn, cell.busts, cell.stops = turn[0], 0, 0
    value(climb.judge, &bench.after, 0, &bench.rated.worth)
    read_worth(climb.judge, &bench.rated.worth, cell.of)
    rate(climb, cell)
    return 0


cdef int value_roll(
    Climb* climb, const Turn* turn, uint64_t key, int climbed, const Menu* menu, Cell* mean
) except -1 nogil:
    cdef Bench* bench = climb.bench
    cdef const Cell** cells = bench.reached[climbed]
    cdef size_t era = bench.menus.era
    cdef int each, player, count = menu.count
    for each in range(count):
        cells[each] = after_move(
            climb, turn, key, climbed, menu.steps[each][0], menu.steps[each][1]
        )
        if bench.menus.era != era:
            menu = menu_for(&bench.menus, climb.at.book, turn)
            era = bench.menus.era
    for each in range(count):
        bench.merits[each] = cells[each].merit
    share_out(&bench.menus, climb.at.book, turn, menu, bench.merits, bench.chances)
    cdef double total, busts = menu.risk, stops = 0
    for each in range(count):
        busts += bench.chances[each] * cells[each].busts
        stops += bench.chances[each] * cells[each].stops
    mean.busts, mean.stops = busts, stops
    for player in range(climb.at.book.players):
        total = menu.risk * climb.bust.of[player]
        for each in range(count):
            total += bench.chances[each] * cells[each].of[player]
        mean.of[player] = total
    rate(climb, mean)
    return 0


cdef int value_rolling(Climb* climb, const Turn* turn, Cell* cell) except -1 nogil:
    cdef const Menu* menu = menu_for(&climb.bench.menus, climb.at.book, turn)
    return value_roll(climb, turn, key_of_turn(climb, turn), 0, menu, cell)


cdef size_t cells_of_turn(const Rulebook* book, const Turn* turn, size_t budget) noexcept nogil:
    """The most cells that the rest of a turn can have, or 0 if it is too large or too long."""
    cdef double cells = count_cells(book, turn)
    cdef uint32_t rest = turn.playable, highest
    cdef int _, column, most, longest = 0
    for _ in range(book.markers):
        most = highest = 0
        for column in range(2, book.last + 1):
            if has(rest, column) and book.top[column] - turn.reach[column] > most:
                most, highest = book.top[column] - turn.reach[column], kernel.bit(column)
        longest, rest = longest + most, rest ^ highest
    return <size_t>cells if cells <= budget and longest <= FURTHEST else 0


cdef tuple reach_of(const Rulebook* book, const Turn* turn):
    """For a turn past the budget: the horizon that it can afford, and the cells that takes."""
    cdef int column, horizon = FURTHEST
    cdef int overshoot = 2 * (book.players if book.occupied == kernel.JUMP else 1) - 1
    held, others = [], []
    for column in range(2, book.last + 1):
        if has(turn.playable, column):
            lefts = held if has(turn.held, column) else others
            lefts.append(book.top[column] - turn.reach[column])
    counts = count_by_spaces(held, others, turn.free, FURTHEST + overshoot)
    while horizon > 1 and counts[horizon + overshoot] > TURN_BUDGET:
        horizon -= 1
    return horizon, min(counts[horizon + overshoot], <int>TURN_BUDGET)
