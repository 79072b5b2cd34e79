# Small endgames solved to their end, from the last board back.

cdef enum:
    ENDGAME_BUDGET = 120_000_000  # boards, times the cells of everyone's turn on the first
    MOST_BOARDS = 250_000
    BOARDS_PER_PAUSE = 128
    NEWTON_ROUNDS = 12
    MOST_ROUNDS = 2000


cdef size_t cells_of_endgame(const Position* at) except? 0:
    """The most cells that a turn of the rest of the game can have, or 0 if that is too large."""
    cdef double boards = count_boards(at.book, &at.board)
    counts = cells_of_round(at) if boards <= MOST_BOARDS else ()
    return max(counts) if counts and boards * sum(counts) <= ENDGAME_BUDGET else 0


cdef list cells_of_round(const Position* at):
    """By player, the cells of a whole turn on a board. It is empty if one is past the budget."""
    cdef Turn turn
    counts = []
    for player in range(at.book.players):
        kernel.begin_turn(at.book, &at.board, &turn, player)
        horizon, cells = reach_of(at.book, &turn)
        if horizon <= FURTHEST:
            return []
        counts.append(cells)
    return counts


cdef int solve_endgame(
    Climb* climb, Endgame* endgame, const Position* first, bint interruptible
) except -1:
    cdef Position at = first[0]
    cdef size_t left, players = at.book.players
    release(endgame.values)
    endgame.values = NULL
    number_boards(endgame, at.book, &at.board)
    endgame.values = <double*>allocate(endgame.size * players * players, sizeof(double))
    climb.endgame, climb.horizon, left = endgame, FURTHEST + 1, endgame.size
    try:
        while left:
            with nogil:
                while True:
                    left -= 1
                    read_board(endgame, left, &at.board)
                    solve_board(climb, &at, values_at(endgame, left, 0))
                    if left % <size_t>BOARDS_PER_PAUSE == 0:
                        break
            if interruptible:
                PyErr_CheckSignals()
    except BaseException:
        release(endgame.values)
        endgame.values = NULL
        raise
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
        guess_start(climb.judge, at, values + mover * players)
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
