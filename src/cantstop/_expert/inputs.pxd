# cython: boundscheck=False, wraparound=False, cdivision=True
"""How a position is shown to a network. docs/formats/weights.rst lists the rows.

Seat 0 is the player whose turn is ending, seat 1 plays next, and so on.
"""

from cantstop._expert.network cimport Inputs, set_dial, switch_on
from cantstop._engine._kernel cimport MAX_MARKERS, MAX_PLAYERS, ROW, Board, Rulebook, Turn, has

cdef enum:
    NEED_ROWS = 8
    STAKE_ROWS = 13
    RISK_ROWS = 9


cdef struct InputRows:  # where each group of rows begins
    int tokens[ROW]
    int board_rows  # the rows before this describe a board; the rest, a turn
    int markers[ROW]
    int free
    int stake
    int risk
    int turn_rows


cdef inline void lay_out(const Rulebook* book, InputRows* layout) noexcept nogil:
    cdef int column, row = book.players * <int>NEED_ROWS
    for column in range(2, 2 * book.sides + 1):
        layout.tokens[column] = row
        row += book.top[column] * (book.players + 2 * (book.players > 1))
    layout.board_rows = row
    for column in range(2, 2 * book.sides + 1):
        layout.markers[column] = row
        row += book.top[column]
    layout.free = row
    layout.stake = layout.free + <int>MAX_MARKERS
    layout.risk = layout.stake + <int>STAKE_ROWS
    layout.turn_rows = layout.risk + <int>RISK_ROWS


cdef inline int seated(const Rulebook* book, int player, int seat) noexcept nogil:
    """The player who sits `seat` places after another."""
    return player + seat - book.players * (player + seat >= book.players)


cdef inline void show_board(
    const InputRows* layout, const Rulebook* book, const Board* board, int player, Inputs* inputs
) noexcept nogil:
    cdef const unsigned char* tokens[MAX_PLAYERS]
    cdef int seat, column, row, height, top, rival, here, there
    inputs.count = inputs.dial_count = 0
    for seat in range(book.players):
        tokens[seat] = board.banked[seated(book, player, seat)]
        row = book.columns_to_win - board.claim_count[seated(book, player, seat)]
        row = seat * <int>NEED_ROWS + min(max(row, 1), <int>NEED_ROWS) - 1
        switch_on(inputs, row, row, True)
    for column in range(2, 2 * book.sides + 1):
        here, there = layout.tokens[column], layout.tokens[2 * book.sides + 2 - column]
        top, rival = book.top[column], 0
        for seat in range(book.players):
            height = tokens[seat][column]
            row = seat * top + height - 1
            switch_on(inputs, here + row, there + row, height > 0)
            rival = max(rival, height * (seat > 0))
        height = tokens[0][column]
        row = book.players * top + top + height - rival
        switch_on(inputs, here + row, there + row, (height > 0) & (rival > 0))


cdef inline void show_turn(
    const InputRows* layout,
    const Rulebook* book,
    const Turn* turn,
    float stake,
    float risk,
    Inputs* inputs,
) noexcept nogil:
    """Add the markers to the board that stopping would leave."""
    cdef int column, row
    for column in range(2, 2 * book.sides + 1):
        row = turn.reach[column] - 1
        switch_on(
            inputs,
            layout.markers[column] + row,
            layout.markers[2 * book.sides + 2 - column] + row,
            has(turn.held, column),
        )
    row = layout.free + min(turn.free, <int>MAX_MARKERS - 1)
    switch_on(inputs, row, row, True)
    # The small values are the common ones, so they get most of the rows.
    set_dial(inputs, layout.stake, STAKE_ROWS, stake / (stake + <float>0.125))
    set_dial(inputs, layout.risk, RISK_ROWS, risk / (risk + <float>0.25))
