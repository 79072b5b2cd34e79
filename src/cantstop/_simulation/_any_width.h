/* Games in lanes, at the width of the chosen path.
 *
 * The headers of the lanes are written for one width. For AVX-512 they are compiled a second time,
 * with its operations, and with "_wide" after every name.
 */
#ifndef CANTSTOP_ANY_WIDTH_H
#define CANTSTOP_ANY_WIDTH_H

#include "_sweep.h"

typedef Games Pattern; /* the settings for any width, and in its first lane a game's start */

typedef struct { /* by seat, from the player whose turn it is */
    uint64_t dice, rngs[LANE_SEATS];
    uint8_t strategies[LANE_SEATS];
} LaneStart;

typedef struct { /* by player, with the kernel's sets of columns */
    uint32_t open;
    uint8_t player, ended, turns_left;
    uint8_t claim_count[LANE_SEATS], turns[LANE_SEATS], busts[LANE_SEATS];
} LaneReport;

#include "_lane_games.h"

#ifdef CANTSTOP_HAS_AVX512
  #define RENAMED(name) name##_wide
  #include "_wide_names.h"
  #include "../_engine/simd/_simd512.h"
  #undef CANTSTOP_LANE_RANDOM_H
  #undef CANTSTOP_LANE_RULES_H
  #undef CANTSTOP_LANE_VARIANTS_H
  #undef CANTSTOP_SWEEP_H
  #include "_sweep.h"
  #include "_lane_games.h"
  #undef RENAMED
  #define RENAMED(name) name
#endif

#define lanes_on(path) CANTSTOP_IF_AVX512(path, (int)LANES_wide, (int)LANES)
#define size_on(path) CANTSTOP_IF_AVX512(path, sizeof(Games_wide), sizeof(Games))

/* `games` has `size_on(path)` bytes, zero at first and aligned to 64. */
#define CALL_ON(path, name, ...) \
    CANTSTOP_IF_AVX512(path, name##_wide(__VA_ARGS__), name(__VA_ARGS__))
#define copy_settings_on(path, games, pattern) CALL_ON(path, copy_settings, games, pattern)
#define begin_lane_on(path, games, lane, pattern, start) \
    CALL_ON(path, begin_lane, games, lane, pattern, start)
#define allow_turns_on(path, games, lane, turns) CALL_ON(path, allow_turns, games, lane, turns)
#define read_lane_on(path, games, lane, report) CALL_ON(path, read_lane, games, lane, report)
#define read_token_on(path, ...) CALL_ON(path, read_token, __VA_ARGS__)
#define sweep_on(path, groups, count, due) CALL_ON(path, sweep, groups, count, due)

#endif
