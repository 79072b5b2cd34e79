# The value of a bust, by solving everyone's turn on the same board.
#
# The networks' errors on the many boards that a stop can lead to partly cancel. But every bust
# leads to one board, and about half of all turns end there, so its error would come through whole.

cdef enum:
    ROUND_BUDGET = 100_000  # the cells of everyone's turn


cdef bint search_bust(Climb* climb, const Position* position, Cell* bust) except -1:
    """Value a bust, and say so, if the budget allows. It spoils the Climb."""
    cdef Position at = position[0]
    cdef int each, player, players = at.book.players
    cdef double values[MAX_PLAYERS * MAX_PLAYERS]
    cdef Cell turns[MAX_PLAYERS]  # from the next player's on
    counts = cells_of_round(position)
    if not counts or sum(counts) > ROUND_BUDGET:
        return False
    memset(turns, 0, sizeof(turns))
    make_room(climb, max(counts))
    climb.endgame, climb.horizon = NULL, FURTHEST + 1
    with nogil:
        for each in range(players):
            player = (position.turn.player + 1 + each) % players
            kernel.begin_turn(at.book, &at.board, &at.turn, player)
            guess_start(climb.judge, &at, values + each * players)
            solve_turn(climb, &at, &turns[each])
    close_cycle(turns, players, values)
    for player in range(players):
        bust.of[player] = values[player]
    return True
