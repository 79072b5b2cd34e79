/* Random and the published bots, playing one game in each byte lane. _vector.pxi sets them up. */
#ifndef CANTSTOP_SWEEP_H
#define CANTSTOP_SWEEP_H

#include "../_engine/simd/_lane_random.h"
#include "../_engine/simd/_lane_rules.h"
#include "_lane_variants.h"

typedef struct { /* how a bot decides; bots that are alike share one */
    uint64_t stop_below; /* of a Random */
    /* A published bot's Formula. The weights are by column, and `needed` is by kinds. */
    uint8_t move_weights[16], stop_weights[16], needed[16], marker_cost, is_random;
} Strategy;

typedef struct {
    Positions at;
    LaneRules rules;
    LaneDice dice;
    Words rng[LANE_SEATS][QUARTERS];
    Vec strategy[LANE_SEATS], second_chances[LANE_SEATS];
    Vec has_claimed;     /* in this turn */
    Vec progress, kinds; /* of a published bot's turn */
    Vec turns_left;      /* until the lane is due */
    Vec turns_by[LANE_SEATS], busts_by[LANE_SEATS]; /* by player, since the lane was last due */
    /* What one stage of a sweep leaves for the next. */
    Words rng_after_move[QUARTERS], rng_after_stop[QUARTERS];
    Vec faces[4], total, below_60, move, bust, blocked, stopped, ended;

    LaneVariants variants;
    Strategy strategies[LANE_SEATS];
    uint8_t kinds_of_column[16];
    int strategy_count, any_random, any_published, takes_census;
} Games;

#ifdef CANTSTOP_HAS_LANES

VECTOR_INLINE Words draw(Words rng) {
    return words_plus(words_times(rng, 6364136223846793005u), 1);
}

/* Any count of moves divides 60, so a draw below 60 decides just as the whole draw does. */
VECTOR_INLINE Vec random_move(const Offers *offers, Vec below_60) {
    static const uint8_t shares[16] = {0, 60, 30, 20, 15, 12, 10};
    Vec count = v_all(0), move = v_all(NO_COLUMN);
    UNROLLED for (int slot = 0; slot < SLOTS; slot++) count = v_sub(count, offers->offered[slot]);
    Vec share = v_look_up(shares, count), left = v_sub(below_60, v_all(-1));
    UNROLLED for (int slot = 0; slot < SLOTS; slot++) {
        Vec reached = v_and(offers->offered[slot], v_greater_signed(left, v_all(0)));
        move = v_if(reached, move_in(offers, slot), move);
        left = v_sub(left, v_and(offers->offered[slot], share));
    }
    return move;
}

VECTOR_INLINE Vec random_stop(const Games *games, const Strategy *strategy) {
    uint32_t most = (uint32_t)(strategy->stop_below - 1);
    Vec stops[QUARTERS];
    if (!strategy->stop_below) return v_all(0);
    UNROLLED for (int each = 0; each < QUARTERS; each++)
        stops[each] = at_most32(high_halves(games->rng_after_stop[each]), most);
    return narrow(stops);
}

VECTOR_INLINE Vec published_move(const Offers *offers, const Strategy *strategy) {
    Vec scores[SLOTS], best = v_all(INT8_MIN), move = v_all(NO_COLUMN);
    UNROLLED for (int slot = 0; slot < SLOTS; slot++)
        scores[slot] = v_sub(v_look_up(strategy->move_weights, offers->sum[slot]),
                             v_and(offers->unheld[slot], v_all(strategy->marker_cost)));
    UNROLLED for (int slot = 0; slot < SLOTS; slot++) {
        Vec score = scores[slot];
        if (slot < SLOTS / 2) score = v_add(score, v_and(offers->paired[slot], scores[5 - slot]));
        Vec better = v_and(offers->offered[slot], v_greater_signed(score, best));
        best = v_if(better, score, best);
        move = v_if(better, move_in(offers, slot), move);
    }
    return move;
}

/* Add the steps to the turn's progress, which saturates at no less than any that is needed. */
VECTOR_INLINE Vec has_enough(Games *games, const Strategy *strategy, const Step *steps, Vec plays) {
    Vec progress = games->progress;
    UNROLLED for (int each = 0; each < 2; each++) {
        Vec weight = v_and(v_look_up(strategy->stop_weights, steps[each].column), plays);
        progress = v_add_saturating(progress, weight);
        progress = v_add_saturating(progress, v_unless(weight, steps[each].was_held));
        if (!games->rules.jump) continue;
        ROLLED for (int space = 1; space < games->rules.players; space++) {
            Vec further = v_greater_signed(steps[each].spaces, games->rules.numbers[space]);
            progress = v_add_saturating(progress, v_and(weight, further));
        }
    }
    games->progress = progress;
    return v_equal(v_max(progress, v_look_up(strategy->needed, games->kinds)), progress);
}

VECTOR_INLINE Vec published_stop(const Games *games, Vec enough) {
    const Positions *at = &games->at;
    Vec forced = v_or(stopping_wins(&games->rules, at), is_empty(at->playable));
    return v_or(forced, v_unless(enough, can_place_marker(at)));
}

VECTOR_INLINE Vec playing(const Games *games, int strategy) {
    return v_equal(games->strategy[0], games->rules.numbers[strategy]);
}

VECTOR_FUNCTION void roll_stage(Games *games) { throw_dice(&games->dice, games->faces); }

/* Both of a Random's draws. It may not come to make them, so `pass_rngs` settles its stream. */
VECTOR_FUNCTION void draw_stage(Games *games) {
    Vec below_60[QUARTERS];
    UNROLLED for (int each = 0; each < QUARTERS; each++) {
        Words rng = games->rng_after_move[each] = draw(games->rng[0][each]);
        below_60[each] = v_mul_high32(high_halves(rng), v_all32(60));
        games->rng_after_stop[each] = draw(rng);
    }
    games->below_60 = narrow(below_60);
}

VECTOR_FUNCTION void choose_stage(Games *games) {
    const Vec *faces = games->faces;
    Offers offers;
    games->total = v_add(v_add(faces[0], faces[1]), v_add(faces[2], faces[3]));
    find_offers(&games->rules, &games->at, faces, games->total, &offers);
    if (games->any_random) games->move = random_move(&offers, games->below_60);
    if (!games->any_published) return;
    halt_doubles(&games->rules, &games->at, &offers);
    ROLLED for (int each = 0; each < games->strategy_count; each++)
        if (!games->strategies[each].is_random) {
            Vec move = published_move(&offers, &games->strategies[each]);
            games->move = v_if(playing(games, each), move, games->move);
        }
}

/* A forgiven player goes straight to deciding, so a Random's first draw is the one that stops. */
VECTOR_FUNCTION void forgive_busts(Games *games) {
    Vec forgiven = forgive(&games->at, games->bust, &games->second_chances[0]);
    Vec *before = (Vec *)games->rng, *first = (Vec *)games->rng_after_move;
    Vec *second = (Vec *)games->rng_after_stop;
    games->bust = v_unless(games->bust, forgiven);
    UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
        second[half] = v_if(words_where(forgiven, half), first[half], second[half]);
        first[half] = v_if(words_where(forgiven, half), before[half], first[half]);
    }
}

VECTOR_FUNCTION void move_stage(Games *games) {
    const LaneVariants *variants = &games->variants;
    Vec wanted = v_all(0), enough = v_all(0), published = v_all(0);
    Step steps[2];
    advance(&games->rules, &games->at, games->total, games->move, steps);
    games->bust = v_equal(games->move, games->rules.numbers[NO_COLUMN]);
    if (variants->claim_on_arrival) claim_arrivals(&games->rules, &games->at);
    if (variants->second_chances) forgive_busts(games);
    if (variants->penalty) penalise(&games->rules, &games->at, games->bust, variants->penalty);

    UNROLLED for (int each = 0; each < 2; each++)
        games->kinds = v_and(games->kinds, v_look_up(games->kinds_of_column, steps[each].column));
    ROLLED for (int each = 0; each < games->strategy_count; each++) {
        const Strategy *strategy = &games->strategies[each];
        Vec plays = playing(games, each);
        if (strategy->is_random) {
            wanted = v_or(wanted, v_and(plays, random_stop(games, strategy)));
        } else {
            enough = v_or(enough, v_and(plays, has_enough(games, strategy, steps, plays)));
            published = v_or(published, plays);
        }
    }
    if (games->any_published)
        wanted = v_or(wanted, v_and(published, published_stop(games, enough)));
    games->blocked = may_not_stop(&games->rules, &games->at);
    if (variants->use_all_markers)
        games->blocked = v_or(games->blocked, can_place_marker(&games->at));
    games->stopped = v_unless(wanted, v_or(games->bust, games->blocked));
}

VECTOR_INLINE void pass_rngs(Games *games, int players, Vec passed) {
    Vec *seats = (Vec *)games->rng, *drawn = (Vec *)games->rng_after_stop, bust = games->bust;
    if (games->rules.no_stop || games->variants.use_all_markers)
        UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
            Vec blocked = words_where(games->blocked, half);
            drawn[half] = v_if(blocked, ((Vec *)games->rng_after_move)[half], drawn[half]);
        }
    UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
        Vec own = v_if(words_where(bust, half), seats[half], drawn[half]);
        pass_on(seats + half, 2 * QUARTERS, players, words_where(passed, half), own);
    }
}

VECTOR_INLINE void pass_seats(Games *games, int players, Vec passed) {
    end_turns(&games->rules, &games->at, players, games->stopped, games->ended, passed);
    if (games->any_random) pass_rngs(games, players, passed);
    pass_on(games->strategy, 1, players, passed, games->strategy[0]);
    if (games->variants.second_chances)
        pass_on(games->second_chances, 1, players, passed, games->second_chances[0]);
}

VECTOR_FUNCTION void census_stage(Games *games) {
    Vec ended = v_or(games->stopped, games->bust);
    ROLLED for (int player = 0; player < games->rules.players; player++) {
        Vec moves = v_equal(games->at.player, games->rules.numbers[player]);
        games->turns_by[player] = v_sub(games->turns_by[player], v_and(moves, ended));
        games->busts_by[player] = v_sub(games->busts_by[player], v_and(moves, games->bust));
    }
}

VECTOR_FUNCTION uint64_t pass_stage(Games *games) {
    Vec ended = games->ended = v_or(games->stopped, games->bust), passed = ended;
    const Positions *at = &games->at;
    Vec claimed = at->would_claim;
    if (!games->variants.claim_on_arrival) claimed = v_and(claimed, games->stopped);
    if (games->variants.extra_turn) {
        passed = v_unless(ended, v_or(games->has_claimed, claimed));
        games->has_claimed = v_unless(v_or(games->has_claimed, claimed), ended);
    }
    switch (games->rules.players) {
    case 1: pass_seats(games, 1, passed); break;
    case 2: pass_seats(games, 2, passed); break;
    case 3: pass_seats(games, 3, passed); break;
    case 4: pass_seats(games, 4, passed); break;
    case 5: pass_seats(games, 5, passed); break;
    default: pass_seats(games, LANE_SEATS, passed);
    }
    games->progress = v_unless(games->progress, ended);
    games->kinds = v_or(games->kinds, v_and(ended, games->rules.numbers[15]));
    games->turns_left = v_add(games->turns_left, ended);
    if (!games->variants.judges_claims)
        claimed = v_and(claimed, v_or(stopping_wins(&games->rules, at), is_empty(at->open)));
    return v_bits(v_or(claimed, is_zero(games->turns_left)));
}

/* Play one roll in every lane of some groups, and give the lanes of each that are due: their game
 * may have ended, or they have no `turns_left`. Each stage waits on the one before, so a second
 * group gives the processor something to do meanwhile. */
static inline void sweep(Games *groups, int count, uint64_t *due) {
    #define IN_EACH(stage) (stage(groups), count > 1 ? stage(groups + 1) : (void)0)
    IN_EACH(roll_stage);
    if (groups->any_random) IN_EACH(draw_stage);
    IN_EACH(choose_stage);
    IN_EACH(move_stage);
    if (groups->takes_census) IN_EACH(census_stage);
    due[0] = pass_stage(groups);
    due[1] = count > 1 ? pass_stage(groups + 1) : 0;
}

#else

static inline void sweep(Games *groups, int count, uint64_t *due) { /* no path leads here */
    due[0] = due[1] = 0;
}

#endif
#endif
