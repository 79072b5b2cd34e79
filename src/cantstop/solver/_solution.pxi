# The perfect player. It keeps the table, and works out the turn at hand when asked.

VERSION = 3  # of its pickles


cdef struct Memory:  # the last turn that was worked out
    Board board
    Turn turn
    Climber climber  # last, since its cells follow it


cdef class Solution(CompiledBot):
    """Perfect play under one set of rules: a :class:`~cantstop.bots.Bot` that knows the value of
    every position. :func:`solve` makes one.

    It can be pickled, and shared between threads. A State of other rules is a
    :class:`~cantstop.CantStopError`.
    """

    cdef Rules solved
    cdef object chosen_goal
    cdef ValueTable table  # None in an ExploredSolution, which overrides whatever needs it
    cdef BotState valuer

    def __cinit__(self, table, goal=None):
        if isinstance(table, ValueTable):
            self.table = table
            self.solved = self.table.rules
            init_bot_state(&self.valuer, self, self.table.numbering.book)
        elif type(self) is not Solution and isinstance(table, Rules):
            self.solved = table
        else:
            raise TypeError("a Solution comes from cantstop.solver.solve(rules)")
        self.chosen_goal = goal

    def __dealloc__(self):
        free_bot_state(&self.valuer)

    @property
    def rules(self):
        """The rules that were solved."""
        return self.solved

    @property
    def goal(self):
        """The ``goal`` that :func:`solve` was given, or ``None``."""
        return self.chosen_goal

    def value(self, state):
        """What ``state`` is worth to ``state.player`` under perfect play, in any phase.

        It is in the units of the :attr:`goal`. Without one, it is in solitaire the expected number
        of turns to go, counting the one under way, and with two players the chance to win, with a
        draw as half a win.

        >>> state = State(Rules(1, heights=(1, 3, 1)))
        >>> round(solver.solve(state.rules).value(state), 5)
        1.29795
        """
        cdef State at = checked_state(state)
        self.check_rules(at.shared.rules)
        cdef const Numbering* numbering = &self.table.numbering
        cdef const Board* board = &at.shared.board
        cdef double worth
        if at.shared.resigned:  # which ends a game of one or two, whatever the board
            return float(at.turn.outcome >> at.turn.player & 1)
        if at.shared.has_agenda:
            return value_of_rolling(self, at)
        if at.turn.outcome or at.turn.phase == ROLL:
            worth = worth_of(numbering, board, at.turn.player)
            return 0 - worth if numbering.book.players == 1 else clip(1 - worth)
        with cython.critical_section(self):
            worth = worth_now(numbering, <Memory*>self.valuer.scratch, board, &at.turn)
        return 1 - worth if numbering.book.players == 1 else clip(worth)

    def choose_move(self, state):
        """The best move for the dice that wait in ``state``."""
        self._check(state)
        return CompiledBot.choose_move(self, state)

    def should_stop(self, state):
        """Whether stopping is allowed and as good as rolling."""
        self._check(state)
        return CompiledBot.should_stop(self, state)

    def make_choice(self, state):
        """The best of ``state.choices()``, or ``None`` if it is as good to play on."""
        self._check(state)

    def _check(self, state):
        check_same(self.solved, checked_state(state).shared.rules)

    def __repr__(self):
        goal = "" if self.goal is None else f" for goal={self.goal!r}"
        return f"<Solution of {self.solved!r}{goal}>"

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        from . import _restore

        self.check_rules(self.solved)
        return _restore, (VERSION, self.solved, sys.byteorder, self.table.to_bytes(), self.goal)

    cdef int check_rules(self, Rules rules) except -1:
        if self.table is None:
            raise TypeError("this Solution has no table; call its own methods")
        return check_same(self.solved, rules)

    cdef size_t scratch_size(self, const Rulebook* book) noexcept nogil:
        return sizeof(Memory) - sizeof(Climber) + climber_size(&self.table.numbering, 1)

    cdef int choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) except -1 nogil:
        cdef Memory* memory = <Memory*>bot_state.scratch
        cdef unsigned candidate = 0
        if offered & offered - 1:
            return best_move(&self.table.numbering, memory, board, turn, offered).candidate
        while offered >> candidate != 1:
            candidate += 1
        return candidate

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) except -1 nogil:
        cdef const Numbering* numbering = &self.table.numbering
        cdef Board banked = board[0]
        cdef Turn following = turn[0]
        stop(book, &banked, &following)
        # A tie stops, or play might never end once nothing is at stake.
        return (
            worth_of(numbering, &banked, following.player) + TOLERANCE
            >= worth_deciding(numbering, <Memory*>bot_state.scratch, board, turn)
        )


publish(Solution, "cantstop.solver.Solution")


cdef double value_of_rolling(Solution solution, State state) except? -1:
    """The value of a position in which the mover may not stop, after `State.reroll`."""
    cdef double total = 0
    cdef bint alone = state.shared.rules.book.players == 1
    for chance, moves, states in state.branches():
        values = [solution.value(after) for after in states]
        if moves:
            total += chance * (min(values) if alone else max(values))
        else:
            total += chance * (1 + values[0] if alone else 1 - values[0])
    return total


cdef int check_same(Rules solved, Rules rules) except -1:
    if rules is not solved and rules != solved:
        raise CantStopError(f"this solution is for {solved!r}, not for {show(rules)}")
    return 0


cdef inline double clip(double score) noexcept nogil:
    return max(0.0, min(score, 1.0))


cdef double worth_now(
    const Numbering* numbering, Memory* memory, const Board* board, const Turn* turn
) noexcept nogil:
    """The worth to the mover of a position in MOVE or DECIDE."""
    cdef unsigned offered
    if turn.phase != MOVE:
        return worth_deciding(numbering, memory, board, turn)
    offered = offers(numbering.book, board, turn, &numbering.book.rolls[turn.roll])
    return best_move(numbering, memory, board, turn, offered).worth


cdef struct Choice:
    unsigned candidate
    double worth


cdef Choice best_move(
    const Numbering* numbering, Memory* memory, const Board* board, const Turn* turn,
    unsigned offered
) noexcept nogil:
    cdef const Rulebook* book = numbering.book
    cdef const Roll* roll = &book.rolls[turn.roll]
    cdef Choice best = Choice(candidate=CANDIDATES, worth=-INFINITY)
    cdef unsigned candidate
    cdef double worth
    cdef Turn moved
    worth_deciding(numbering, memory, board, turn)  # one climb from here serves every move
    for candidate in range(CANDIDATES):
        if offered >> candidate & 1:
            moved = turn[0]
            advance(book, board, &moved, roll.steps[candidate][0], roll.steps[candidate][1])
            worth = worth_deciding(numbering, memory, board, &moved)
            if best.candidate == CANDIDATES or worth > best.worth:
                best = Choice(candidate=candidate, worth=worth)
    return best


cdef double worth_deciding(
    const Numbering* numbering, Memory* memory, const Board* board, const Turn* turn
) noexcept nogil:
    """The worth to the mover of these markers, with the choice to roll or stop still open."""
    cdef Climber* climber = &memory.climber
    cdef uint16_t spots[ROW]
    cdef const double* known
    find_spots(numbering, board, turn.player, turn.reach, spots)
    if not climber.numbering:
        prepare(climber, numbering, 1)
    elif turn.player == memory.turn.player and not memcmp(board, &memory.board, sizeof(Board)):
        known = recall(memory, spots)
        if known:
            return known[0]
    memory.board = board[0]
    memory.turn = turn[0]
    set_lane(climber, 0, spots, turn.held)
    climber.bust[0] = worth_of(numbering, board, (turn.player + 1) % numbering.book.players)
    climb(climber, 1, turn.held)
    return climber.cells[0]


cdef const double* recall(const Memory* memory, const uint16_t* spots) noexcept nogil:
    """The cell of a position on the same board, or NULL if the last climb did not pass it."""
    cdef const Numbering* numbering = memory.climber.numbering
    cdef const double* cell = memory.climber.cells
    cdef const Column* column
    cdef uint16_t began[ROW]
    cdef unsigned number, spot
    find_spots(numbering, &memory.board, memory.turn.player, memory.turn.reach, began)
    for number in range(2, numbering.end):
        column = &numbering.columns[number]
        spot = began[number]
        while spot != spots[number]:
            if not column.spots[spot].steps_left:
                return NULL
            spot = column.spots[spot].above
            cell += column.cell_stride
    return cell
