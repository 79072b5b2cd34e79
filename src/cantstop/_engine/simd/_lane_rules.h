/* _kernel.pxd's rules, with one game in each byte lane and no branch that the dice decide.
 *
 * Columns count from 0 here, so that a column can index a table of 16 bytes. Seats count from the
 * player whose turn it is. Tokens stay on a claimed column, where nothing looks at them.
 */
#ifndef CANTSTOP_LANE_RULES_H
#define CANTSTOP_LANE_RULES_H

#include "_simd.h"

enum { LANE_COLUMNS = 15, NO_COLUMN = 15, LANE_SEATS = 6, SLOTS = 6, PAIRED = 0x80 };

typedef struct {
    Vec numbers[16], tops[LANE_COLUMNS]; /* each is the same in all lanes */
    uint8_t top[16];
    int columns, players, markers, columns_to_win, jump, no_stop;
} LaneRules;

typedef struct { Vec low, high; } Columns; /* a set, with a bit for each column */

typedef struct {
    Vec reach[LANE_COLUMNS], tokens[LANE_SEATS][LANE_COLUMNS], claim_count[LANE_SEATS];
    Vec player, free;
    Columns open, held, playable;
    /* After a move: the columns that would be the player's on stopping, and whether any is new. */
    Columns topped;
    Vec topped_count, would_claim;
} Positions;

/* With pairings a+z, b+y and c+x, the slots are a, b, c, x, y and z. Each may offer one move that
 * begins with its sum, so the moves come in sorted order. The first three can be paired. */
typedef struct { Vec sum[SLOTS], offered[SLOTS], unheld[SLOTS], paired[SLOTS / 2]; } Offers;

typedef struct { Vec column, was_held, spaces; } Step;

#ifdef CANTSTOP_HAS_LANES

#define SET_OPERATION(name, operation)                                      \
    VECTOR_INLINE Columns name(Columns a, Columns b) {                      \
        Columns set = {operation(a.low, b.low), operation(a.high, b.high)}; \
        return set;                                                         \
    }
SET_OPERATION(in_both, v_and)
SET_OPERATION(in_either, v_or)
SET_OPERATION(without, v_unless)

VECTOR_INLINE Vec v_not(Vec a) { return v_xor(a, v_all(-1)); }
VECTOR_INLINE Vec is_zero(Vec a) { return v_equal(a, v_all(0)); }
VECTOR_INLINE Vec is_empty(Columns set) { return is_zero(v_or(set.low, set.high)); }

VECTOR_INLINE Columns all_where(Vec mask) {
    Columns set = {mask, mask};
    return set;
}

VECTOR_INLINE Columns only(Vec column) {
    static const uint8_t low_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    static const uint8_t high_bits[16] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64};
    Columns set = {v_look_up(low_bits, column), v_look_up(high_bits, column)};
    return set;
}

/* Each lane's height on its own column. */
VECTOR_INLINE Vec height_on(const LaneRules *rules, const Vec *heights, Vec column) {
    Vec height = v_all(0);
    ROLLED for (int each = 0; each < rules->columns; each++)
        height = v_or(height, v_and(heights[each], v_equal(column, rules->numbers[each])));
    return height;
}

/* Where a step from a height lands. */
VECTOR_INLINE Vec landing(const LaneRules *rules, const Positions *at, Vec column, Vec from) {
    Vec rivals[LANE_SEATS], to = v_add(from, rules->numbers[1]);
    if (!rules->jump) return to;
    ROLLED for (int seat = 1; seat < rules->players; seat++)
        rivals[seat] = height_on(rules, at->tokens[seat], column);
    ROLLED for (int leap = 1; leap < rules->players; leap++)
        ROLLED for (int seat = 1; seat < rules->players; seat++)
            to = v_sub(to, v_equal(to, rivals[seat]));
    return to;
}

VECTOR_INLINE void sort_two(Vec *a, Vec *b) {
    Vec lower = v_min(*a, *b);
    *b = v_max(*a, *b);
    *a = lower;
}

/* A double is offered whole even with one step left, and `advance` halts it. */
VECTOR_INLINE void find_offers(
    const LaneRules *rules, const Positions *at, const Vec *faces, Vec total, Offers *offers
) {
    Vec last_marker = v_equal(at->free, rules->numbers[1]), *sum = offers->sum;
    UNROLLED for (int low = 0; low < 3; low++) {
        Vec pair = v_add(faces[0], faces[low + 1]);
        sum[low] = v_min(pair, v_sub(total, pair));
    }
    sort_two(&sum[0], &sum[1]);
    sort_two(&sum[1], &sum[2]);
    sort_two(&sum[0], &sum[1]);
    UNROLLED for (int low = 0, high = 5; low < 3; low++, high--) {
        sum[high] = v_sub(total, sum[low]);
        Columns first = only(sum[low]), second = only(sum[high]);
        Vec distinct = low < 2 ? v_greater_signed(sum[low + 1], sum[low]) : v_all(-1);
        Vec first_playable = v_unless(distinct, is_empty(in_both(first, at->playable)));
        Vec second_playable = v_unless(distinct, is_empty(in_both(second, at->playable)));
        Vec first_unheld = is_empty(in_both(first, at->held));
        Vec second_unheld = is_empty(in_both(second, at->held));
        if (low == 2) second_unheld = v_unless(second_unheld, v_equal(sum[low], sum[high]));
        Vec apart = v_and(last_marker, v_and(first_unheld, second_unheld));
        offers->paired[low] = v_unless(v_and(first_playable, second_playable), apart);
        offers->offered[low] = first_playable;
        offers->offered[high] = v_unless(second_playable, offers->paired[low]);
        offers->unheld[low] = first_unheld;
        offers->unheld[high] = second_unheld;
    }
}

/* Offer one step in place of a double that has room for no more. */
VECTOR_INLINE void halt_doubles(const LaneRules *rules, const Positions *at, Offers *offers) {
    Vec column = offers->sum[2];
    Vec to = landing(rules, at, column, height_on(rules, at->reach, column));
    Vec halts = v_and(v_equal(column, offers->sum[3]), v_equal(to, v_look_up(rules->top, column)));
    offers->paired[2] = v_unless(offers->paired[2], halts);
}

/* A move is its first column, plus PAIRED if the other sum follows. A bust is NO_COLUMN. */
VECTOR_INLINE Vec move_in(const Offers *offers, int slot) {
    if (slot >= SLOTS / 2) return offers->sum[slot];
    return v_or(offers->sum[slot], v_and(offers->paired[slot], v_all(PAIRED)));
}

/* Take the steps that fall on some columns, and return the bits of those that are topped. */
VECTOR_INLINE Vec climb(
    const LaneRules *rules, Positions *at, Step first, Step second, int jump, int low, int end,
    Vec *count
) {
    Vec topped = v_all(0);
    ROLLED for (ptrdiff_t column = end - 1; column >= low; column--) {
        Vec here = rules->numbers[column], top = rules->tops[column], reach = at->reach[column];
        if (jump) {
            reach = v_add(reach, v_and(v_equal(first.column, here), first.spaces));
            reach = v_add(reach, v_and(v_equal(second.column, here), second.spaces));
        } else {
            reach = v_count_equal(v_count_equal(reach, first.column, here), second.column, here);
        }
        at->reach[column] = reach = v_min(reach, top);
        topped = v_count_equal(v_add(topped, topped), reach, top);
        *count = v_count_equal(*count, reach, top);
    }
    return topped;
}

/* Play a move with dice that add up to `total`, and describe its two steps. */
VECTOR_INLINE void advance(
    const LaneRules *rules, Positions *at, Vec total, Vec move, Step *steps
) {
    Vec none = rules->numbers[NO_COLUMN], count = v_all(0), climbed = v_all(0);
    int jump = rules->jump, columns = rules->columns, middle = columns < 8 ? columns : 8;
    steps[0].column = v_and(move, none);
    steps[1].column = v_if(v_greater_signed(v_all(0), move), v_sub(total, steps[0].column), none);
    UNROLLED for (int each = 0; each < 2; each++) {
        Vec column = steps[each].column;
        steps[each].was_held = is_empty(without(only(column), at->held));
        at->held = in_either(at->held, only(column));
        at->free = v_add(at->free, v_not(steps[each].was_held));
        steps[each].spaces = rules->numbers[1];
        if (jump) {
            Vec from = v_add(height_on(rules, at->reach, column), climbed);
            steps[each].spaces = v_sub(landing(rules, at, column, from), from);
            climbed = v_and(steps[each].spaces, v_equal(column, steps[1].column));
        }
    }
    #define CLIMB(low, end) (jump ? climb(rules, at, steps[0], steps[1], 1, low, end, &count) \
                                  : climb(rules, at, steps[0], steps[1], 0, low, end, &count))
    Columns topped = {CLIMB(0, middle), CLIMB(middle, columns)};
    Columns out_of_reach = without(all_where(is_zero(at->free)), at->held);
    at->playable = without(at->playable, in_either(topped, out_of_reach));
    at->topped = topped;
    at->topped_count = count;
    at->would_claim = v_greater_signed(count, at->claim_count[0]);
}

VECTOR_INLINE Vec can_place_marker(const Positions *at) {
    return v_not(is_empty(without(at->playable, at->held)));
}

VECTOR_INLINE Vec stopping_wins(const LaneRules *rules, const Positions *at) {
    return v_greater_signed(at->topped_count, rules->numbers[rules->columns_to_win - 1]);
}

VECTOR_INLINE Vec may_not_stop(const LaneRules *rules, const Positions *at) {
    Vec on_a_rival = v_all(0);
    if (!rules->no_stop) return on_a_rival;
    ROLLED for (int seat = 1; seat < rules->players; seat++)
        ROLLED for (int column = 0; column < rules->columns; column++) {
            Vec shared = v_equal(at->reach[column], at->tokens[seat][column]);
            Vec unheld = v_equal(at->reach[column], at->tokens[0][column]);
            on_a_rival = v_or(on_a_rival, v_unless(shared, unheld));
        }
    return on_a_rival;
}

/* Where the dice have `passed`, move what each seat has up by one, and `own` from first to last.
 * The seats' vectors lie `stride` apart. Returns what the first seat then has. */
VECTOR_INLINE Vec pass_on(Vec *seats, size_t stride, int players, Vec passed, Vec own) {
    Vec had = own, first = own;
    UNROLLED for (int seat = 0; seat < players; seat++) {
        Vec next = seat + 1 < players ? seats[(seat + 1) * stride] : own;
        seats[seat * stride] = had = players == 1 ? own : v_if_in_bulk(passed, next, had);
        if (!seat) first = had;
        had = next;
    }
    return first;
}

/* Bank the markers where the player has `stopped`, begin a turn where one has `ended`, and hand
 * on the dice where they have `passed`. */
VECTOR_INLINE void end_turns(
    const LaneRules *rules, Positions *at, int players, Vec stopped, Vec ended, Vec passed
) {
    ROLLED for (ptrdiff_t column = 0, columns = rules->columns; column < columns; column++) {
        /* No marker is below its token, so a maximum serves for a blend. */
        Vec reach = at->reach[column], own = v_max(v_and(stopped, reach), at->tokens[0][column]);
        Vec next = pass_on((Vec *)at->tokens + column, LANE_COLUMNS, players, passed, own);
        at->reach[column] = v_max(next, v_unless(reach, ended));
    }
    pass_on(at->claim_count, 1, players, passed, v_if(stopped, at->topped_count, *at->claim_count));
    at->open = without(at->open, in_both(at->topped, all_where(stopped)));
    at->playable = in_either(at->playable, in_both(at->open, all_where(ended)));
    at->held = without(at->held, all_where(ended));
    at->free = v_if(ended, rules->numbers[rules->markers], at->free);
    at->player = v_sub(at->player, passed);
    at->player = v_unless(at->player, v_equal(at->player, rules->numbers[players]));
}

#endif
#endif
