/* The shipped variants that act during a turn, in lanes. Each listed once, their order changes
 * nothing. Those that only judge the claims are asked in scalar code, when the claims change. */
#ifndef CANTSTOP_LANE_VARIANTS_H
#define CANTSTOP_LANE_VARIANTS_H

#include "../_engine/simd/_lane_rules.h"

typedef struct { /* all zero for the standard rules */
    uint8_t claim_on_arrival, extra_turn, use_all_markers, judges_claims, penalty, second_chances;
} LaneVariants;

#ifdef CANTSTOP_HAS_LANES

VECTOR_INLINE void claim_arrivals(const LaneRules *rules, Positions *at) {
    ROLLED for (int column = 0; column < rules->columns; column++) {
        Vec arrived = v_equal(at->reach[column], rules->tops[column]);
        at->tokens[0][column] = v_if(arrived, rules->tops[column], at->tokens[0][column]);
    }
    at->free = v_add(at->free, v_sub(at->topped_count, at->claim_count[0]));
    at->claim_count[0] = at->topped_count;
    at->open = without(at->open, at->topped);
    at->held = without(at->held, at->topped);
    at->playable = in_either(at->playable, in_both(at->open, all_where(at->would_claim)));
}

/* Returns the busts that are forgiven, and takes them from the player's `chances`. */
VECTOR_INLINE Vec forgive(const Positions *at, Vec bust, Vec *chances) {
    Vec forgiven = v_unless(bust, v_or(is_empty(at->held), is_zero(*chances)));
    *chances = v_add(*chances, forgiven);
    return forgiven;
}

/* Only where tokens may share a space. */
VECTOR_INLINE void penalise(const LaneRules *rules, Positions *at, Vec bust, uint8_t steps) {
    Vec fall = v_and(bust, v_all(steps));
    ROLLED for (int column = 0; column < rules->columns; column++) {
        Vec token = at->tokens[0][column], unheld = v_equal(token, at->reach[column]);
        at->tokens[0][column] = v_sub(token, v_min(token, v_unless(fall, unheld)));
    }
}

#endif
#endif
