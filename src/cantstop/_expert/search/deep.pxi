# The deep search where the kernel alone plays.
#
# Each option's value is worked out just as that of the position after it, so the two agree. A stop
# is therefore worth the start of the next turn, which is solved too if it is small. What that shows
# of the board network's error is taken off the value of rolling, or it would tilt every decision.

cdef enum:
    START_BUDGET = 40_000  # the cells of a turn that is solved in order to value its start
    MOST_STARTS = 1000

cdef double TURN_NETWORK_SHARE = 0.7  # fitted to solved turns, for one to four players
cdef double ALL_BUT_CERTAIN = 0.99


@cython.final
@cython.internal
cdef class Ascent:  # what is known of one player's turn on one board
    cdef Climb climb
    cdef object endgame_token
    cdef dict starts  # by board and mover: the values of the turns that follow it

    def __dealloc__(self):
        release(self.climb.cells)
        release(self.climb.slots)

    cdef void attach(self, Judge* judge, Bench* bench) noexcept:
        cdef int goal = judge.head.goal
        self.climb.judge, self.climb.bench, self.climb.at.book = judge, bench, judge.book
        self.climb.cell_size = sizeof(Cell) - (MAX_PLAYERS - judge.book.players) * sizeof(double)
        self.climb.ceiling = INFINITY if goal == SCORE else 1 if goal == WIN else 0

    cdef size_t size(self) noexcept:
        cdef size_t slots = slots_for(self.climb.room) * sizeof(uint32_t)
        return sizeof(Climb) + self.climb.room * self.climb.cell_size + slots


cdef list search_kernel(Judge* judge, Networks networks, const Position* at):
    """The options as a Coach gives them, but with values as in a Cell."""
    deep_key, turn_key = (networks, "deep"), (networks, name_of(at))
    cdef Deep deep = next(SHELF.take(deep_key), None) or Deep()
    cdef Ascent own = next(SHELF.take(turn_key), None) or Ascent()
    own.attach(judge, deep.bench)
    deep.spare.attach(judge, deep.bench)
    deep.networks, deep.own = networks, own
    options = deep.rank(at)
    deep.own = deep.endgame = None
    if own.climb.room or own.starts:
        SHELF.put(turn_key, own, own.size())
    SHELF.put(deep_key, deep, sizeof(Bench) + deep.spare.size())
    return [option[1:] for option in options]


cdef tuple name_of(const Position* at):
    return (<const char*>&at.board)[:sizeof(Board)], at.turn.player


@cython.final
@cython.internal
cdef class Deep:
    cdef Bench* bench
    cdef Ascent spare  # for the turns that follow
    # These belong to the question under way.
    cdef Networks networks
    cdef Ascent own
    cdef SolvedEndgame endgame

    def __cinit__(self):
        self.bench, self.spare = <Bench*>allocate(1, sizeof(Bench)), Ascent()

    def __dealloc__(self):
        release(self.bench)

    cdef list rank(self, const Position* at):
        """Each option after what it is ranked by."""
        cdef Cell start
        cdef bint exact
        if at.turn.phase == ROLL:
            exact = self.value_start(at, &start)
            start.of[0] += self.own.climb.judge.head.goal == TURNS  # this turn is not after itself
            return [self.option("roll", &start, exact)]
        self.endgame = endgame_for(&self.spare.climb, self.networks, at)
        return self.rated_moves(at) if at.turn.phase == MOVE else self.rated_stop_and_roll(at)

    cdef list rated_moves(self, const Position* at):
        cdef Move moves[CANDIDATES]
        cdef Position after
        cdef int each
        if cells_of_turn(at.book, &at.turn, TURN_BUDGET):
            self.prepare(at)  # one climb for all of them
        options = []
        for each in range(switch.list_moves(NULL, at, at.turn.roll, moves)):
            after = at[0]
            switch.play_move(NULL, &after, moves[each])
            order, _, _, values, _ = self.rated_stop_and_roll(&after)[0]
            exact = self.endgame is not None or order == INFINITY
            options.append((order, "advance", unpacked(moves[each]), values, exact))
        return sorted(options, key=itemgetter(0), reverse=True)

    cdef list rated_stop_and_roll(self, const Position* at):
        cdef Climb* climb = &self.own.climb
        cdef Position stopped = at[0], busted = at[0]
        cdef Cell roll, stop, guess, bust
        cdef bint exact = self.endgame is not None, exact_stop = False
        cdef bint may_stop = switch.may_stop(NULL, at)
        self.prepare(at)
        with nogil:
            value_rolling(climb, &at.turn, &roll)
        switch.play_stop(NULL, &stopped)
        switch.play_bust(NULL, &busted, 0)
        cdef bint wins = may_stop and stopped.turn.outcome >> at.turn.player & 1
        wins &= climb.judge.head.goal != SCORE
        if may_stop:
            exact_stop = self.value_start(&stopped, &stop)
            rate(climb, &stop)
        if not (exact or wins):
            self.value_start(&busted, &bust)
            if may_stop and kernel.topped(&at.turn):
                value_turn_end(climb, &at.turn, True, &guess)
                correct(climb, &roll, &bust, &stop, &guess)
            else:
                correct(climb, &roll, &bust, &bust, &climb.bust)
        if not may_stop:
            return [self.option("roll", &roll, exact)]
        if roll.merit > stop.merit and not at.turn.playable and not exact:
            roll = stop  # a certain bust, which the networks happen to rate higher
        if wins:
            stop.merit = INFINITY
        options = [self.option("stop", &stop, exact_stop), self.option("roll", &roll, exact)]
        return options[::-1] if roll.merit > stop.merit else options

    cdef tuple option(self, str action, const Cell* cell, bint exact):
        return cell.merit, action, None, as_tuple(cell.of, self.networks.rules.book.players), exact

    cdef int prepare(self, const Position* at) except -1:
        """Begin a climb, unless the last one will serve."""
        cdef Climb* climb = &self.own.climb
        cdef size_t cells = cells_of_turn(at.book, &at.turn, TURN_BUDGET)
        cdef int horizon = FURTHEST + 1
        token = None if self.endgame is None else self.endgame.token
        climb.endgame = NULL if self.endgame is None else &self.endgame.endgame
        if climb.horizon == horizon and token is self.own.endgame_token:
            if leads_on(&climb.at.turn, &at.turn):
                return 0
        if not cells:
            horizon, cells = reach_of(at.book, &at.turn)
        make_room(climb, cells)
        climb.horizon, self.own.endgame_token = horizon, token
        begin_climb(climb, at, cells)
        return 0

    cdef bint value_start(self, const Position* at, Cell* start) except -1:
        """Value where a turn has led, and say whether that is exact."""
        cdef int player, players = at.book.players
        if self.own.starts is None or len(self.own.starts) > MOST_STARTS:
            self.own.starts = {}
        known = self.own.starts.get(name := name_of(at))
        if known is None:
            exact = self.solve_start(at, start)
            known = self.own.starts[name] = as_tuple(start.of, players), exact
        start.merit = 0
        for player in range(players):
            start.of[player] = known[0][player]
        return known[1]

    cdef bint solve_start(self, const Position* at, Cell* start) except -1:
        cdef Climb* climb = &self.spare.climb
        cdef SolvedEndgame solved = self.endgame
        cdef const double* known
        guess_start(climb, at, start.of)
        if at.turn.outcome:
            return True
        if solved is None:
            solved = endgame_for(climb, self.networks, at)
        if solved is not None:
            known = values_at(
                &solved.endgame, number_of(&solved.endgame, &at.board), at.turn.player
            )
            memcpy(start.of, known, at.book.players * sizeof(double))
            return True
        cdef size_t cells = cells_of_turn(at.book, &at.turn, START_BUDGET)
        if not cells:
            guess_again(climb.judge, at, start.of)
            return False
        make_room(climb, cells)
        climb.endgame, climb.horizon = NULL, FURTHEST + 1
        with nogil:
            begin_climb(climb, at, cells)
            value_rolling(climb, &at.turn, start)
        start.of[0] -= climb.judge.head.goal == TURNS
        return False


cdef int guess_again(Judge* judge, const Position* at, double* values) except -1:
    """Improve on `guess_start` by the turn network, over the first roll.

    The two err in different ways, so a mixture is nearer. But only the second sees a win that is
    all but certain.
    """
    cdef double rolled[MAX_PLAYERS]
    cdef Worth worth
    cdef int player
    look_ahead(judge, at, 1, &worth)
    read_worth(judge, &worth, rolled)
    rolled[0] -= judge.head.goal == TURNS
    cdef bint sure = judge.head.goal == WIN and rolled[at.turn.player] >= ALL_BUT_CERTAIN
    cdef double share = 1 if sure else TURN_NETWORK_SHARE
    for player in range(at.book.players):
        values[player] += share * (rolled[player] - values[player])
    return 0


cdef void correct(
    const Climb* climb, Cell* roll, const Cell* bust, const Cell* stop, const Cell* guessed_stop
) noexcept:
    """Shift the value of rolling by the networks' errors on a bust and on the later stops.

    Those share the error of `stop`, a board with the same claims. The few steps that are at stake
    say no more about them than the bust's board does, and would only add noise.
    """
    cdef double changes[MAX_PLAYERS]
    cdef double space, share = 1, floor = 0 if climb.judge.head.goal == WIN else -INFINITY
    cdef int player
    for player in range(climb.at.book.players):
        changes[player] = roll.busts * (bust.of[player] - climb.bust.of[player])
        changes[player] += roll.stops * (stop.of[player] - guessed_stop.of[player])
        space = climb.ceiling - roll.of[player] if changes[player] > 0 else roll.of[player] - floor
        if changes[player]:  # no estimate may become a certainty
            share = min(share, 0.9 * max(space, 0.0) / fabs(changes[player]))
    for player in range(climb.at.book.players):
        roll.of[player] += share * changes[player]
    rate(climb, roll)


cdef tuple as_tuple(const double* values, int count):
    cdef int each
    return tuple([values[each] for each in range(count)])


cdef bint leads_on(const Turn* earlier, const Turn* later) noexcept:
    """Whether the cells that were counted for one position include those of another."""
    cdef int column
    for column in range(ROW):
        if later.reach[column] < earlier.reach[column]:
            return False
    return True
