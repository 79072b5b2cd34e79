# Small endgames solved to their end, from the last board back.

cdef enum:
    ENDGAME_BUDGET = 120_000_000  # boards, times the cells of everyone's turn on the first
    MOST_BOARDS = 250_000
    BOARDS_PER_PAUSE = 128
    NEWTON_ROUNDS = 12
    MOST_ROUNDS = 2000


@cython.final
@cython.internal
cdef class SolvedEndgame:  # it never changes once it is solved, so threads share it
    cdef Endgame endgame
    cdef object token  # stands for it, without keeping it alive

    def __dealloc__(self):
        release(self.endgame.values)


cdef SolvedEndgame endgame_for(Climb* climb, Networks networks, const Position* at):
    """The values of all the boards from some one on, or None if there are too many."""
    cdef SolvedEndgame solved
    cdef size_t cells = cells_of_endgame(at), players = at.book.players
    if not cells:
        return None
    key = networks, "endgame"
    for solved in SHELF.look(key):
        if includes(&solved.endgame, &at.board):
            break
    else:
        solved = SolvedEndgame()
        solved.token = object()
        number_boards(&solved.endgame, &networks.rules.book, &at.board)
        solved.endgame.values = <double*>allocate(solved.endgame.size * players**2, sizeof(double))
        make_room(climb, cells)
        solve_endgame(climb, &solved.endgame, at)
    SHELF.put(key, solved, solved.endgame.size * players**2 * sizeof(double))
    return solved


cdef size_t cells_of_endgame(const Position* at) noexcept:
    """The most cells that a turn of the rest of the game can have, or 0 if that is too large."""
    cdef double boards = count_boards(at.book, &at.board)
    cdef size_t cells, most = 0, total = 0
    cdef Turn turn
    cdef int player
    if boards > MOST_BOARDS:
        return 0
    for player in range(at.book.players):
        kernel.begin_turn(at.book, &at.board, &turn, player)
        cells = cells_of_turn(at.book, &turn, TURN_BUDGET)
        if not cells:
            return 0
        most, total = max(most, cells), total + cells
    return most if boards * total <= ENDGAME_BUDGET else 0


cdef int solve_endgame(Climb* climb, Endgame* endgame, const Position* first) except -1:
    cdef Position at = first[0]
    cdef size_t left = endgame.size
    climb.endgame, climb.horizon = endgame, FURTHEST + 1
    while left:
        with nogil:
            while True:
                left -= 1
                read_board(endgame, left, &at.board)
                solve_board(climb, &at, values_at(endgame, left, 0))
                if left % <size_t>BOARDS_PER_PAUSE == 0:
                    break
        check_wanted()
    return 0


cdef int solve_board(Climb* climb, Position* at, double* values) except -1 nogil:
    """Find the values of each player's turn, which a bust makes depend on the next player's.

    For fixed play that dependence is linear. So each player in turn finds the best play for the
    present value of a bust, and the values are then made exact for everyone's play so far.
    """
    cdef int turn, mover, player, settled = 0, players = at.book.players
    cdef unsigned outcome = kernel.outcome(at.book, &at.board)
    cdef Cell turns[MAX_PLAYERS]
    cdef double assumed[MAX_PLAYERS][MAX_PLAYERS]  # by mover: the bust that they played for
    cdef double* bust
    cdef double change
    for mover in range(players if outcome else 1):
        kernel.begin_turn(at.book, &at.board, &at.turn, mover)
        at.turn.outcome = outcome
        guess_start(climb, at, values + mover * players)
    for turn in range(0 if outcome else <int>MOST_ROUNDS * players):
        mover = players - 1 - turn % players
        bust, change = values + (mover + 1) % players * players, turn < players
        for player in range(players if turn >= players else 0):
            change = max(change, fabs(bust[player] - assumed[mover][player]))
        # While the values are exact for the play, they are out by about the square of the change.
        settled = settled + 1 if change < (1e-6 if turn < NEWTON_ROUNDS * players else 1e-9) else 0
        if settled == players:
            break
        if settled:
            continue
        kernel.begin_turn(at.book, &at.board, &at.turn, mover)
        solve_turn(climb, at, &turns[mover])
        for player in range(players):
            assumed[mover][player] = bust[player]
            values[mover * players + player] = (
                turns[mover].of[player] + turns[mover].busts * bust[player]
            )
        if players - 1 <= turn < NEWTON_ROUNDS * players:
            close_cycle(turns, players, values)
    return 0


cdef int solve_turn(Climb* climb, const Position* at, Cell* turn) except -1 nogil:
    """Value a whole turn, and leave out of its `of` what the busts bring."""
    cdef int player
    begin_climb(climb, at, <size_t>count_cells(at.book, &at.turn))
    value_rolling(climb, &at.turn, turn)
    turn.of[0] -= climb.judge.head.goal == TURNS
    for player in range(at.book.players):
        turn.of[player] -= turn.busts * climb.bust.of[player]
    return 0


cdef void close_cycle(const Cell* turns, int players, double* values) noexcept nogil:
    """A turn is worth its `of`, plus `busts` times the next. Go round to the limit, if any."""
    cdef double worth, all_bust
    cdef int mover, player
    for player in range(players):
        worth, all_bust = 0, 1
        for mover in range(players):
            worth += all_bust * turns[mover].of[player]
            all_bust *= turns[mover].busts
        worth = worth / (1 - all_bust) if all_bust < 1 - 1e-12 else values[player]
        for mover in reversed(range(players)):
            worth = turns[mover].of[player] + turns[mover].busts * worth
            values[mover * players + player] = worth
