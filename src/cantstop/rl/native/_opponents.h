/* Opponents' turns in the simulator's lanes, at the width of the chosen path. */
#ifndef CANTSTOP_OPPONENTS_H
#define CANTSTOP_OPPONENTS_H

#include "../../_simulation/_sweep.h"

typedef struct { uint64_t stopped, bust, arrived; } Endings; /* sets of lanes */
typedef struct { uint32_t held, playable, free; } Markers;   /* with the kernel's sets of columns */

enum { MOST_LANES = 64, USUAL_COLUMNS = 11 };

#define OWN(name) name
#include "_lane_turns.h"
#undef OWN

/* After this, the vector operations are those of AVX-512. */
#include "../../_simulation/_any_width.h"

#ifdef CANTSTOP_HAS_AVX512
  #undef RENAMED
  #define RENAMED(name) name##_wide
  #define OWN(name) name##_wide
  #include "_lane_turns.h"
  #undef RENAMED
  #define RENAMED(name) name
#endif

#define enter_on(path, ...) CALL_ON(path, enter_turn, __VA_ARGS__)
#define seat_on(path, ...) CALL_ON(path, seat_tokens, __VA_ARGS__)
#define set_rng_on(path, ...) CALL_ON(path, set_rng, __VA_ARGS__)
#define rng_on(path, ...) CALL_ON(path, get_rng, __VA_ARGS__)
#define markers_on(path, ...) CALL_ON(path, get_markers, __VA_ARGS__)
#define move_on(path, ...) CALL_ON(path, get_move, __VA_ARGS__)
#define roll_on(path, ...) CALL_ON(path, roll_in_lanes, __VA_ARGS__)

#endif
