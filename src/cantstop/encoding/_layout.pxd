# cython: boundscheck=False, wraparound=False, cdivision=True
"""The observation of docs/formats/encoding.rst. Stored models rely on where each entry is."""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._core._core cimport AFTER_ANSWER, CHOICES, MAX_VARIANTS, STANDARD_DICE, Rules, is_hooked
from .._engine._kernel cimport MAX_PLAYERS, MOVE, Board, Rulebook, Turn, has, lowest
from .._engine._position cimport CHOOSE, CHOOSE_WITH_DICE, DRAW

cdef enum:
    ROLL_ACTION = 0
    STOP_ACTION = 1

cdef enum:  # these follow the kernel's three phases
    PHASE_OVER = 3
    PHASE_CHOOSE = 4
    PHASE_CHANCE = 5


cdef struct Layout:  # where each field starts; the banked tokens come first
    int columns
    int markers
    int dice
    int phase
    int turn
    int seat
    int features
    int size
    bint has_gaps  # whether the columns are other than 2, 3, 4 and so on


cdef struct Features:  # those of the shipped variants
    int count
    int busts[MAX_VARIANTS]  # by variant: what a SecondChance forgives, or -1 for an ExtraTurn
    # Places in a Position's memory
    int forgiven[MAX_PLAYERS]
    int claims_held


cdef inline Layout layout_of(Rules rules, int rest):
    """`rest` counts the entries from the features on."""
    cdef Layout layout
    cdef int players = rules.book.players
    layout.columns = len(rules.heights)
    layout.has_gaps = rules.book.last != layout.columns + 1
    layout.markers = players * layout.columns
    layout.dice = layout.markers + layout.columns
    layout.phase = layout.dice + rules.table.count
    layout.turn = layout.phase + PHASE_CHOOSE + is_hooked(rules, CHOICES)
    if is_hooked(rules, AFTER_ANSWER):
        layout.turn = layout.phase + PHASE_CHANCE + 1
    layout.seat = layout.turn + players
    # Without variants all seats are alike. With them, a seat may have a partner or a handicap.
    layout.features = layout.seat + (players if rules.variants else 0)
    layout.size = layout.features + rest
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
    """On a board without gaps."""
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


cdef inline void write_columns(
    int8_t* out, const uint8_t* heights, uint32_t columns, uint32_t shown
) noexcept nogil:
    while columns:
        out[0] = heights[lowest(columns)] * has(shown, lowest(columns))
        out += 1
        columns &= columns - 1


cdef inline void write_observation(
    Layout layout, int8_t* out, const Rulebook* book, const Board* board, const Turn* turn,
    const uint8_t* dice, unsigned observer
) noexcept nogil:
    """Write the fields before the features, but for an agenda. `dice` are those of `turn.roll`."""
    cdef unsigned place, player = observer, players = book.players
    cdef unsigned phase = turn.phase, mover = turn.player
    cdef uint32_t rest = turn.held
    cdef int8_t* tokens
    clear_short(out + layout.markers, layout.features - layout.markers)
    for place in range(players):
        tokens = out + place * layout.columns
        if layout.has_gaps:
            write_columns(tokens, board.banked[player], book.columns, book.columns)
        else:
            copy_short(tokens, &board.banked[player][2], layout.columns)
        out[layout.turn + place] = player == mover
        player = player + 1 & -<unsigned>(player + 1 < players)
    if layout.has_gaps:
        write_columns(out + layout.markers, turn.reach, book.columns, rest)
        rest = 0
    while rest:
        write_marker(&layout, out, turn, lowest(rest))
        rest &= rest - 1
    if turn.outcome:
        phase = PHASE_OVER
    elif phase:
        if phase == MOVE or phase == CHOOSE_WITH_DICE:
            memcpy(out + layout.dice, dice, layout.phase - layout.dice)
        if phase >= CHOOSE:
            phase = PHASE_CHANCE if phase == DRAW else PHASE_CHOOSE
    out[layout.phase + phase] = 1
    if layout.features > layout.seat:
        out[layout.seat + observer] = 1


cdef inline int find_features(Features* features, contents, tuple keys) except -1:
    """For a memory that holds the values of these keys."""
    features.count = 0
    for busts, own_keys in contents.shipped if contents.feature_count and contents.shipped else ():
        features.busts[features.count] = -1 if busts is None else busts
        features.count += 1
        if busts is None:
            features.claims_held = keys.index(own_keys[0])
        else:
            for player, key in enumerate(own_keys):
                features.forgiven[player] = keys.index(key)
    return 0


cdef inline void write_features(
    const Features* features, int8_t* out, const int32_t* memory, unsigned claims,
    unsigned players, unsigned observer
) noexcept nogil:
    """What the shipped `features` hooks give, where the mover has so many claims."""
    cdef unsigned place, player = observer
    cdef int variant, used, held
    for variant in range(features.count):
        if features.busts[variant] < 0:
            held = memory[features.claims_held]
            out[0] = (held >= 0) & (<unsigned>held < claims)
            out += 1
            continue
        for place in range(players):
            used = max(memory[features.forgiven[player]], 0)
            out[place] = max(features.busts[variant] - used, 0)
            player = player + 1 if player + 1 < players else 0
        out += players
