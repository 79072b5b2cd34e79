# cython: boundscheck=False, wraparound=False, cdivision=True
"""The observation of docs/formats/encoding.rst. Stored models rely on it: it must never change."""

from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._core._core cimport STANDARD_DICE
from .._core._core cimport CHOICES, Rules, is_hooked
from .._engine._kernel cimport MOVE, Board, Rulebook, Turn, lowest
from .._engine._position cimport CHOOSE, CHOOSE_WITH_DICE

cdef enum:  # these follow the kernel's three phases
    PHASE_OVER = 3
    PHASE_CHOOSE = 4


cdef struct Layout:  # where each field starts; the banked tokens come first
    int columns
    int markers
    int dice
    int phase
    int turn
    int seat
    int features
    int size


cdef inline Layout layout_of(Rules rules, int feature_count):
    cdef Layout layout
    cdef int players = rules.book.players
    layout.columns = 2 * rules.book.sides - 1
    layout.markers = players * layout.columns
    layout.dice = layout.markers + layout.columns
    layout.phase = layout.dice + rules.table.count
    layout.turn = layout.phase + PHASE_CHOOSE + is_hooked(rules, CHOICES)
    layout.seat = layout.turn + players
    # Without variants all seats are alike. With them, a seat may have a partner or a handicap.
    layout.features = layout.seat + (players if rules.variants else 0)
    layout.size = layout.features + feature_count
    return layout


cdef inline void write_phase(
    const Layout* layout, int8_t* out, unsigned phase, const uint8_t* dice
) noexcept nogil:
    """Patch the phase and the dice, NULL outside MOVE, of a game with four dice and no choices."""
    memset(out + layout.dice, 0, STANDARD_DICE + PHASE_CHOOSE)
    if dice:
        memcpy(out + layout.dice, dice, STANDARD_DICE)
    out[layout.phase + phase] = 1


cdef inline void write_marker(
    const Layout* layout, int8_t* out, const Turn* turn, unsigned column
) noexcept nogil:
    out[layout.markers + column - 2] = turn.reach[column]


cdef inline void copy_short(void* out, const void* source, size_t size) noexcept nogil:
    """memcpy, without a call for the usual lengths."""
    cdef size_t rest = size - sizeof(uint64_t)
    if rest <= sizeof(uint64_t):
        memcpy(out, source, sizeof(uint64_t))
        memcpy(<char*>out + rest, <const char*>source + rest, sizeof(uint64_t))
    else:
        memcpy(out, source, size)


cdef inline void clear_short(void* out, size_t size) noexcept nogil:
    cdef size_t half = 2 * sizeof(uint64_t), rest = size - half
    if rest <= half:
        memset(out, 0, half)
        memset(<char*>out + rest, 0, half)
    else:
        memset(out, 0, size)


cdef inline void write_observation(
    Layout layout, int8_t* out, const Rulebook* book, const Board* board, const Turn* turn,
    const uint8_t* dice, unsigned observer
) noexcept nogil:
    """Write all but the features. `dice` are those of `turn.roll`."""
    cdef unsigned place, player = observer, players = book.players
    cdef unsigned phase = turn.phase, mover = turn.player
    cdef uint32_t rest = turn.held
    clear_short(out + layout.markers, layout.features - layout.markers)
    for place in range(players):
        copy_short(out + place * layout.columns, &board.banked[player][2], layout.columns)
        out[layout.turn + place] = player == mover
        player = player + 1 & -<unsigned>(player + 1 < players)
    while rest:
        write_marker(&layout, out, turn, lowest(rest))
        rest &= rest - 1
    if turn.outcome:
        phase = PHASE_OVER
    elif phase:
        if phase == MOVE or phase == CHOOSE_WITH_DICE:
            memcpy(out + layout.dice, dice, layout.phase - layout.dice)
        if phase >= CHOOSE:
            phase = PHASE_CHOOSE
    out[layout.phase + phase] = 1
    if layout.features > layout.seat:
        out[layout.seat + observer] = 1
