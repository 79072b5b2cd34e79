# cython: boundscheck=False, wraparound=False, cdivision=True
"""The observation of docs/formats/encoding.rst. Stored models rely on it: it must never change."""

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memcpy, memset

from .._engine._kernel cimport MOVE, Board, Rulebook, Turn, has

cdef enum:
    PHASE_OVER = 3  # follows the kernel's three phases


cdef struct Layout:  # where each field starts; the banked tokens come first
    int columns
    int markers
    int dice
    int phase
    int turn
    int seat
    int size


cdef inline Layout layout_of(const Rulebook* book, bint has_variants) noexcept nogil:
    cdef Layout layout
    layout.columns = 2 * book.sides - 1
    layout.markers = book.players * layout.columns
    layout.dice = layout.markers + layout.columns
    layout.phase = layout.dice + 4
    layout.turn = layout.phase + 4
    layout.seat = layout.turn + book.players
    # Without variants all seats are alike. With them, a seat may have a partner or a handicap.
    layout.size = layout.seat + book.players * has_variants
    return layout


cdef inline void write_phase(
    const Layout* layout, int8_t* out, unsigned phase, const uint8_t* dice
) noexcept nogil:
    """Write the phase, and the dice that wait, which are NULL outside MOVE."""
    memset(out + layout.dice, 0, 8)
    if dice:
        memcpy(out + layout.dice, dice, 4)
    out[layout.phase + phase] = 1


cdef inline void write_marker(
    const Layout* layout, int8_t* out, const Turn* turn, unsigned column
) noexcept nogil:
    out[layout.markers + column - 2] = turn.reach[column]


cdef inline void write_observation(
    const Layout* layout, int8_t* out, const Rulebook* book, const Board* board, const Turn* turn,
    unsigned observer
) noexcept nogil:
    cdef unsigned place, column, player = observer
    memset(out + layout.markers, 0, layout.size - layout.markers)
    for place in range(book.players):
        memcpy(out + place * layout.columns, &board.banked[player][2], layout.columns)
        out[layout.turn + place] = player == turn.player
        player = player + 1 if player + 1 < book.players else 0
    column = 2
    while turn.held >> column:
        if has(turn.held, column):
            write_marker(layout, out, turn, column)
        column += 1
    if turn.outcome:
        write_phase(layout, out, PHASE_OVER, NULL)
    elif turn.phase == MOVE:
        write_phase(layout, out, MOVE, book.rolls[turn.roll].dice)
    else:
        write_phase(layout, out, turn.phase, NULL)
    if layout.size > layout.seat:
        out[layout.seat + observer] = 1
