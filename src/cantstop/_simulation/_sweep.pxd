"""The structs of games in byte lanes. The headers describe their fields."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from .._engine._kernel cimport Board, Rulebook, Turn


cdef extern from "cantstop/_engine/simd/_simd.h":
    enum:
        LANES

    ctypedef struct Vec:
        pass


cdef extern from "cantstop/_engine/simd/_lane_random.h" nogil:
    enum:
        QUARTERS
    const uint64_t SPLITMIX_STEP

    ctypedef struct Words:
        pass

    ctypedef struct LaneDice:
        Words counters[QUARTERS]
        uint32_t throw_count
        uint16_t sides, inverse
        unsigned (*throw_of)(uint64_t key, uint64_t n, uint32_t throw_count) noexcept nogil

    void set_word(Words* quarters, size_t lane, uint64_t word) noexcept
    uint64_t get_word(const Words* quarters, size_t lane) noexcept


cdef extern from "cantstop/_engine/simd/_lane_rules.h":
    enum:
        LANE_COLUMNS, LANE_SEATS, NO_COLUMN

    ctypedef struct LaneRules:
        Vec numbers[16]
        Vec tops[LANE_COLUMNS]
        uint8_t top[16]
        int columns, players, markers, columns_to_win, jump, no_stop

    ctypedef struct Columns:
        Vec low, high

    ctypedef struct Positions:
        Vec reach[LANE_COLUMNS]
        Vec tokens[LANE_SEATS][LANE_COLUMNS]
        Vec claim_count[LANE_SEATS]
        Vec player, free
        Columns open, held, playable


cdef extern from "cantstop/_simulation/_lane_variants.h":
    ctypedef struct LaneVariants:
        uint8_t claim_on_arrival, extra_turn, use_all_markers, judges_claims
        uint8_t penalty, second_chances


cdef extern from "cantstop/_simulation/_sweep.h" nogil:
    ctypedef struct Strategy:
        uint64_t stop_below
        uint8_t move_weights[16]
        uint8_t stop_weights[16]
        uint8_t needed[16]
        uint8_t marker_cost, is_random

    ctypedef struct Games:
        Positions at
        LaneRules rules
        LaneDice dice
        Words rng[LANE_SEATS][QUARTERS]
        Vec strategy[LANE_SEATS]
        Vec second_chances[LANE_SEATS]
        Vec has_claimed, progress, kinds, turns_left, ended
        LaneVariants variants
        Strategy strategies[LANE_SEATS]
        uint8_t kinds_of_column[16]
        int strategy_count, any_random, any_published, takes_census


cdef inline uint8_t* lanes_of(Vec* vector) noexcept nogil:
    return <uint8_t*>vector


cdef inline unsigned following(unsigned player, unsigned players) noexcept nogil:
    return player + 1 & -<unsigned>(player + 1 < players)


cdef inline void set_columns(Columns* sets, size_t lane, uint32_t columns) noexcept nogil:
    lanes_of(&sets.low)[lane] = <uint8_t>(columns >> 2)
    lanes_of(&sets.high)[lane] = <uint8_t>(columns >> 10)


cdef inline void set_heights(Vec* heights, size_t lane, const uint8_t* row) noexcept nogil:
    cdef size_t column
    for column in range(LANE_COLUMNS):
        lanes_of(&heights[column])[lane] = row[column + 2]


cdef inline void set_position(
    Positions* at, size_t lane, const Rulebook* book, const Board* board, const Turn* turn
) noexcept nogil:
    cdef unsigned seat, player = turn.player, players = book.players
    set_heights(at.reach, lane, turn.reach)
    for seat in range(players):
        set_heights(at.tokens[seat], lane, board.banked[player])
        lanes_of(&at.claim_count[seat])[lane] = board.claim_count[player]
        player = following(player, players)
    lanes_of(&at.player)[lane] = turn.player
    lanes_of(&at.free)[lane] = turn.free
    set_columns(&at.open, lane, book.columns & ~board.claimed)
    set_columns(&at.held, lane, turn.held)
    set_columns(&at.playable, lane, turn.playable)
