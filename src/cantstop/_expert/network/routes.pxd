# cython: boundscheck=False, wraparound=False, cdivision=True
"""How near a player is to a win, where a variant changes which columns win.

A route is a set of columns that wins, with none to spare. Networks are slow to find out by
themselves which routes are still open, and how far along them a player is; so they are told.
"""

from libc.math cimport sqrtf
from libc.stdint cimport uint8_t, uint16_t

from ..._engine._kernel cimport MAX_PLAYERS, ROW, Board, Rulebook, has
from .inputs cimport NEED_ROWS, Inputs, seated, show, show_dial
from .worth cimport Head

cdef enum:
    MAX_FORKS = 1024
    DIAL_ROWS = 17
    SEAT_ROWS = NEED_ROWS + DIAL_ROWS
    CLOSED = 64  # counts as so many columns to go
    TAKEN = 255  # stands for the height on a column that a rival has claimed


cdef struct Fork:  # the routes are a tree, in which those that begin alike share their forks
    uint16_t before  # the number of the fork that leads here; the first is the root
    uint8_t column
    uint8_t ends  # a route


cdef struct Routes:
    int count  # of the forks; 0 if there are no routes
    float opening  # the nearness on an empty board
    Fork forks[MAX_FORKS]


cdef struct Standing:  # of one side
    uint8_t heights[ROW]  # its highest token, or TAKEN
    int need  # columns, on the shortest open route
    float nearness  # 1 on an empty board, and 0 if no route is open


cdef inline int route_rows(const Routes* routes, int players) noexcept nogil:
    return players * <int>SEAT_ROWS + 2 * <int>DIAL_ROWS if routes.count else 0


cdef inline void read_heights(
    const Rulebook* book, const Board* board, unsigned side, uint8_t* heights
) noexcept nogil:
    cdef int column, player
    for column in range(2, book.last + 1):
        heights[column] = 0
        for player in range(book.players):
            if side >> player & 1:
                heights[column] = max(heights[column], board.banked[player][column])
        if has(board.claimed, column) and heights[column] < book.top[column]:
            heights[column] = TAKEN


cdef inline void measure(
    const Routes* routes, const Rulebook* book, Standing* standing
) noexcept nogil:
    """Fill in a Standing that has its heights."""
    cdef float scores[ROW]
    cdef float products[MAX_FORKS]
    cdef int lacks[ROW]
    cdef int needs[MAX_FORKS]
    cdef float share, total = 0
    cdef int column, height, each, need = CLOSED
    cdef Fork fork
    for column in range(2, book.last + 1):
        height = standing.heights[column]
        share = 1 + <float>height / max(book.top[column], 1)
        scores[column], lacks[column] = <float>0.1 * share * share * share, 1
        if height >= book.top[column]:
            scores[column], lacks[column] = height != TAKEN, <int>CLOSED * (height == TAKEN)
    products[0], needs[0] = 1, 0
    for each in range(1, routes.count):
        fork = routes.forks[each]
        products[each] = products[fork.before] * scores[fork.column]
        needs[each] = needs[fork.before] + lacks[fork.column]
        if fork.ends:
            total, need = total + products[each], min(need, needs[each])
    standing.need, standing.nearness = need, sqrtf(total) / routes.opening


cdef inline void update(
    const Routes* routes, const Rulebook* book, const uint8_t* heights, Standing* standing
) noexcept nogil:
    """Bring a Standing, or one of zeros, up to date. Most often it has not changed."""
    cdef bint stale = not standing.need
    cdef int column
    for column in range(2, book.last + 1):
        stale |= heights[column] != standing.heights[column]
        standing.heights[column] = heights[column]
    if stale:
        measure(routes, book, standing)


cdef inline bint is_shut_out(
    const Routes* routes, const Rulebook* book, const Board* board, unsigned side, Standing* cache
) noexcept nogil:
    cdef uint8_t heights[ROW]
    cdef int column
    read_heights(book, board, side, heights)
    for column in range(2, book.last + 1):
        heights[column] *= has(board.claimed, column)
    update(routes, book, heights, cache)
    return cache.need >= CLOSED


cdef inline void show_routes(
    const Routes* routes, const Rulebook* book, const Head* head, const Board* board, int view,
    unsigned climbing, Standing* standings, int row, Inputs* inputs
) noexcept nogil:
    """`standings` is a cache: one for each player, and one more. `climbing` has the markers."""
    cdef uint8_t heights[ROW]
    cdef Standing* standing
    cdef float own, rival = 0
    cdef int seat, player, need, column
    for seat in reversed(range(book.players)):
        player = seated(book, view, seat)
        standing = &standings[player]
        read_heights(book, board, head.sides[player], heights)
        update(routes, book, heights, standing)
        need = NEED_ROWS if standing.need >= CLOSED else min(max(standing.need, 1), NEED_ROWS - 1)
        own = standing.nearness
        show(inputs, row + seat * <int>SEAT_ROWS + need - 1, 1, True)
        show_dial(inputs, row + seat * <int>SEAT_ROWS + <int>NEED_ROWS, DIAL_ROWS, own / (own + 3))
        rival = rival if head.sides[player] >> view & 1 else max(rival, own)
    row += book.players * <int>SEAT_ROWS
    if own + rival > 0:
        show_dial(inputs, row, DIAL_ROWS, own / (own + rival))
    if climbing and own > 0:
        for column in range(2, book.last + 1):
            if has(climbing, column) and heights[column] < book.top[column]:
                heights[column] += 1 + (book.top[column] - heights[column] - 1) // 2
        update(routes, book, heights, &standings[<int>MAX_PLAYERS])
        own /= max(standings[<int>MAX_PLAYERS].nearness, own)
        show_dial(inputs, row + <int>DIAL_ROWS, DIAL_ROWS, own * own)
