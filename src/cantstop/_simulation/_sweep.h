/* Random and the published bots, playing one game in each byte lane. _vector.pyx sets them up. */
#ifndef CANTSTOP_SWEEP_H
#define CANTSTOP_SWEEP_H

#include "../_engine/_lane_random.h"
#include "../_engine/_lane_rules.h"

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
    Vec strategy[LANE_SEATS];
    Vec progress, kinds; /* of a published bot's turn */
    Vec turns_left;      /* until the lane is due */
    /* What one stage of a sweep leaves for the next. */
    Words rng_after_move[QUARTERS], rng_after_stop[QUARTERS];
    Vec faces[4], total, below_60, move, bust, blocked, stopped;

    Strategy strategies[LANE_SEATS];
    uint8_t kinds_of_column[16];
    int strategy_count, any_random, any_published;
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
        stops[each] = at_most32(games->rng_after_stop[each].high, most);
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
    return v_or(forced, v_and(enough, is_empty(without(at->playable, at->held))));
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
        below_60[each] = v_mul_high32(rng.high, v_all32(60));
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

VECTOR_FUNCTION void move_stage(Games *games) {
    Vec wanted = v_all(0), enough = v_all(0), published = v_all(0);
    Step steps[2];
    advance(&games->rules, &games->at, games->total, games->move, steps);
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
    games->bust = v_equal(games->move, games->rules.numbers[NO_COLUMN]);
    games->blocked = may_not_stop(&games->rules, &games->at);
    games->stopped = v_unless(wanted, v_or(games->bust, games->blocked));
}

VECTOR_INLINE void pass_rngs(Games *games, int players, Vec passed) {
    Vec *seats = (Vec *)games->rng, *drawn = (Vec *)games->rng_after_stop, bust = games->bust;
    if (games->rules.no_stop)
        UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
            Vec blocked = widen(games->blocked, half / 2);
            drawn[half] = v_if(blocked, ((Vec *)games->rng_after_move)[half], drawn[half]);
        }
    UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
        Vec own = v_if(widen(bust, half / 2), seats[half], drawn[half]);
        pass_on(seats + half, 2 * QUARTERS, players, widen(passed, half / 2), own);
    }
}

VECTOR_INLINE void pass_seats(Games *games, int players, Vec passed) {
    end_turns(&games->rules, &games->at, players, games->stopped, passed);
    if (games->any_random) pass_rngs(games, players, passed);
    pass_on(games->strategy, 1, players, passed, games->strategy[0]);
}

VECTOR_FUNCTION uint32_t pass_stage(Games *games) {
    Vec passed = v_or(games->stopped, games->bust);
    switch (games->rules.players) {
    case 1: pass_seats(games, 1, passed); break;
    case 2: pass_seats(games, 2, passed); break;
    case 3: pass_seats(games, 3, passed); break;
    case 4: pass_seats(games, 4, passed); break;
    case 5: pass_seats(games, 5, passed); break;
    default: pass_seats(games, LANE_SEATS, passed);
    }
    games->progress = v_unless(games->progress, passed);
    games->kinds = v_or(games->kinds, v_and(passed, games->rules.numbers[15]));
    games->turns_left = v_add(games->turns_left, passed);
    Vec won = v_and(games->stopped, stopping_wins(&games->rules, &games->at));
    return v_bits(v_or(v_or(won, is_empty(games->at.open)), is_zero(games->turns_left)));
}

/* Play one roll in every lane. Returns the lanes that are due: their game has ended, or they have
 * no `turns_left`. */
static inline uint32_t sweep(Games *games) {
    roll_stage(games);
    if (games->any_random) draw_stage(games);
    choose_stage(games);
    move_stage(games);
    return pass_stage(games);
}

#else

#define sweep(games) 0 /* no path leads here */

#endif
#endif
