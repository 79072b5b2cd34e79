# cython: boundscheck=False, wraparound=False, cdivision=True
"""How a position is shown to a network. docs/formats/weights.rst lists the rows.

A network sees the table from one player's seat: that is seat 0, and seat 1 plays next.
"""

from libc.stdint cimport uint8_t, uint32_t

from ..._engine._kernel cimport MAX_MARKERS, MAX_PLAYERS, ROW, Board, Rulebook, Turn, lowest
from .layers cimport Input

cdef enum:
    NEED_ROWS = 8
    STAKE_ROWS = 13
    RISK_ROWS = 9
    FLAG_ROWS = 3
    MAX_FEATURES = 128  # values in State.data that a model can see
    MAX_LEVELS = 32  # rows for the numbers of each of them
    MAX_NUMBER = 1_000_000_000  # a score or a number in State.data is cut to this size
    # For each seat a need, and on each column a token; and for each column the lead.
    BOARD_INPUTS = MAX_PLAYERS + (ROW - 2) * (MAX_PLAYERS + 1)
    # The markers, how many are free, and two dials; the flags, the seat, and a dial a feature.
    OTHER_INPUTS = MAX_MARKERS + 1 + 2 * 2 + FLAG_ROWS + 1 + 2 * MAX_FEATURES
    ROUTE_INPUTS = 3 * MAX_PLAYERS + 2 * 2  # for each seat a need and a dial; and two dials
    # A change of board takes the old rows away as well.
    MAX_INPUTS = 2 * BOARD_INPUTS + OTHER_INPUTS + ROUTE_INPUTS

cdef enum:  # the turn network's flags; the board network's are the phases but ROLL
    STOP_BARRED = 1
    STOP_UNUSUAL = 2  # it would end the game, or not end the turn
    ENOUGH_COLUMNS = 4


cdef struct InputRows:  # where each group of rows begins
    int tokens[ROW]
    int board_rows  # the rows before this describe a board; the rest, a turn
    int markers[ROW]
    int free
    int stake
    int risk
    int turn_rows


cdef struct Feature:  # one value in State.data
    int row  # its first, among the rows of one seat's view
    int count
    float numbers[MAX_LEVELS]  # what its first `count` rows stand for, in ascending order


cdef struct Inputs:
    int count
    Input each[MAX_INPUTS + 1]  # `show` writes to the next one even if it is off


cdef inline void lay_out(const Rulebook* book, InputRows* layout) noexcept nogil:
    cdef int column, row = book.players * <int>NEED_ROWS
    for column in range(2, book.last + 1):
        layout.tokens[column] = row
        row += book.top[column] * (book.players + 2 * (book.players > 1))
    layout.board_rows = row
    for column in range(2, book.last + 1):
        layout.markers[column] = row
        row += book.top[column]
    layout.free = row
    layout.stake = layout.free + <int>MAX_MARKERS
    layout.risk = layout.stake + <int>STAKE_ROWS
    layout.turn_rows = layout.risk + <int>RISK_ROWS


cdef inline int mirrored_row(const InputRows* layout, const Rulebook* book, int row) noexcept nogil:
    """The row that means the same on the opposite column, of a symmetric board."""
    cdef const int* starts = <int*>layout.tokens
    cdef int column = book.last
    if row >= layout.board_rows:
        starts = <int*>layout.markers
    if row < starts[2] or row >= layout.free:
        return row
    while starts[column] > row:
        column -= 1
    return row - starts[column] + starts[lowest(book.columns) + book.last - column]


cdef inline int seated(const Rulebook* book, int player, int seat) noexcept nogil:
    """The player who sits `seat` places after another."""
    return player + seat - book.players * (player + seat >= book.players)


cdef inline int count_columns(uint32_t columns) noexcept nogil:
    cdef int count = 0
    while columns:
        count, columns = count + 1, columns & columns - 1
    return count


cdef inline void show(Inputs* inputs, int row, float share, bint on) noexcept nogil:
    inputs.each[inputs.count] = Input(row, share)
    inputs.count += on


cdef inline void show_between(Inputs* inputs, int row, float share_of_next) noexcept nogil:
    show(inputs, row, 1 - share_of_next, True)
    show(inputs, row + 1, share_of_next, share_of_next > 0)


cdef inline void show_dial(Inputs* inputs, int first_row, int rows, float share) noexcept nogil:
    """Add a number from 0 to 1, spread over some rows."""
    cdef float place = share * (rows - 1)
    cdef int below = min(<int>place, rows - 2)
    show_between(inputs, first_row + below, place - below)


cdef inline void show_number(
    Inputs* inputs, int first_row, const Feature* feature, float number
) noexcept nogil:
    cdef const float* numbers = <float*>feature.numbers
    cdef int below = 0
    cdef float share = 0
    while below + 1 < feature.count and numbers[below + 1] <= number:
        below += 1
    if below + 1 < feature.count and numbers[below] < number:
        share = (number - numbers[below]) / (numbers[below + 1] - numbers[below])
    if feature.count:
        show_between(inputs, first_row + feature.row + below, share)


cdef inline void show_flags(Inputs* inputs, int first_row, unsigned flags) noexcept nogil:
    cdef int flag
    for flag in range(FLAG_ROWS):
        show(inputs, first_row + flag, 1, flags >> flag & 1)


cdef inline int need_row(
    const Rulebook* book, const Board* board, int view, int seat
) noexcept nogil:
    cdef int need = book.columns_to_win - board.claim_count[seated(book, view, seat)]
    return seat * <int>NEED_ROWS + min(max(need, 1), <int>NEED_ROWS) - 1


cdef inline int lead_row(
    const InputRows* layout, const Rulebook* book, const Board* board, int view, int column
) noexcept nogil:
    """The row for how far seat 0 is ahead of the highest rival, or -1 unless both are there."""
    cdef int seat, own = board.banked[view][column], rival = 0
    for seat in range(1, book.players):
        rival = max(rival, board.banked[seated(book, view, seat)][column])
    cdef int row = layout.tokens[column] + (book.players + 1) * book.top[column] + own - rival
    return row | -((own == 0) | (rival == 0))


cdef inline void show_change(
    const InputRows* layout, const Rulebook* book, const Board* old, const Board* new, int view,
    Inputs* inputs
) noexcept nogil:
    """Add the rows of a new board that an old one lacks, and take away those that it has lost."""
    cdef const uint8_t* before
    cdef const uint8_t* after
    cdef uint32_t columns, changed = 0
    cdef int seat, column, row, gone
    for seat in range(book.players):
        gone, row = need_row(book, old, view, seat), need_row(book, new, view, seat)
        show(inputs, gone, -1, gone != row)
        show(inputs, row, 1, gone != row)
        before = <uint8_t*>old.banked[seated(book, view, seat)]
        after = <uint8_t*>new.banked[seated(book, view, seat)]
        columns = differing(before, after)
        changed |= columns
        while columns:
            column, columns = lowest(columns), columns & columns - 1
            row = layout.tokens[column] + seat * book.top[column] - 1
            show(inputs, row + before[column], -1, before[column] > 0)
            show(inputs, row + after[column], 1, after[column] > 0)
    while changed and book.players > 1:
        column, changed = lowest(changed), changed & changed - 1
        gone = lead_row(layout, book, old, view, column)
        row = lead_row(layout, book, new, view, column)
        show(inputs, gone, -1, gone >= 0)
        show(inputs, row, 1, row >= 0)


cdef inline uint32_t differing(const uint8_t* one, const uint8_t* other) noexcept nogil:
    """The columns on which two rows of heights differ."""
    cdef uint32_t columns = 0
    cdef int start
    for start in range(1, ROW, 8):
        columns |= nonzero_bytes(eight_bytes(one + start) ^ eight_bytes(other + start)) << start
    return columns


cdef inline unsigned long long eight_bytes(const uint8_t* start) noexcept nogil:
    # Compilers make one load of this, where the byte order allows.
    return (
        <unsigned long long>(start[0] | start[1] << 8 | start[2] << 16 | <uint32_t>start[3] << 24)
        | <unsigned long long>(start[4] | start[5] << 8 | start[6] << 16 | <uint32_t>start[7] << 24)
        << 32
    )


cdef inline uint32_t nonzero_bytes(unsigned long long heights) noexcept nogil:
    """A bit for each of eight bytes, all below 128, that is not zero."""
    cdef unsigned long long marks = heights + 0x7F7F7F7F7F7F7F7FULL & 0x8080808080808080ULL
    return <uint32_t>(marks * 0x0002040810204081ULL >> 56)


cdef inline void show_board(
    const InputRows* layout, const Rulebook* book, const Board* board, int view, Inputs* inputs
) noexcept nogil:
    cdef int seat, column, row, height
    for seat in range(book.players):
        show(inputs, need_row(book, board, view, seat), 1, True)
    for column in range(2, book.last + 1):
        for seat in range(book.players):
            height = board.banked[seated(book, view, seat)][column]
            show(
                inputs, layout.tokens[column] + seat * book.top[column] + height - 1, 1, height > 0
            )
        row = lead_row(layout, book, board, view, column)
        show(inputs, row, 1, row >= 0)


cdef inline void show_turn(
    const InputRows* layout, const Turn* turn, float stake, float risk, Inputs* inputs
) noexcept nogil:
    """Add the markers to the board that banking them would leave."""
    cdef uint32_t held = turn.held
    cdef int column
    while held:
        column, held = lowest(held), held & held - 1
        show(inputs, layout.markers[column] + turn.reach[column] - 1, 1, True)
    show(inputs, layout.free + min(turn.free, <int>MAX_MARKERS - 1), 1, True)
    # The small values are the common ones, so they get most of the rows.
    show_dial(inputs, layout.stake, STAKE_ROWS, stake / (stake + <float>0.125))
    show_dial(inputs, layout.risk, RISK_ROWS, risk / (risk + <float>0.25))
