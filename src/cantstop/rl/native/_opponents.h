/* One roll of one turn in each of the simulator's lanes. The caller ends the turns. */
#ifndef CANTSTOP_OPPONENTS_H
#define CANTSTOP_OPPONENTS_H

#include "../../_simulation/_sweep.h"

typedef struct { uint32_t stopped, bust, arrived; } Endings; /* sets of lanes */

#ifdef CANTSTOP_HAS_LANES

VECTOR_FUNCTION void ending_stage(Games *games, int halts_on_arrival, Endings *endings) {
    Vec arrived = halts_on_arrival ? games->at.would_claim : v_all(0);
    Vec undecided = v_or(arrived, games->blocked); /* a Random has made no draw for stopping */
    Vec *rng = (Vec *)games->rng, *moved = (Vec *)games->rng_after_move;
    Vec *decided = (Vec *)games->rng_after_stop;
    if (games->any_random)
        UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
            Vec drawn = v_if(widen(undecided, half / 2), moved[half], decided[half]);
            rng[half] = v_if(widen(games->bust, half / 2), rng[half], drawn);
        }
    endings->stopped = v_bits(v_unless(games->stopped, arrived));
    endings->bust = v_bits(games->bust);
    endings->arrived = v_bits(arrived);
}

static inline void roll_in_lanes(Games *games, int halts_on_arrival, Endings *endings) {
    roll_stage(games);
    if (games->any_random) draw_stage(games);
    choose_stage(games);
    move_stage(games);
    ending_stage(games, halts_on_arrival, endings);
}

#else

#define roll_in_lanes(games, halts_on_arrival, endings) memset(endings, 0, sizeof(Endings))

#endif

/* The two columns of a lane's last move, as the kernel numbers them. */
static inline void get_move(const Games *games, size_t lane, uint8_t *steps) {
    uint8_t move = ((const uint8_t *)&games->move)[lane], first = move & NO_COLUMN;
    steps[0] = first + 2;
    steps[1] = move & PAIRED ? ((const uint8_t *)&games->total)[lane] - first + 2 : 0;
}

#endif
