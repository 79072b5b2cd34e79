/* _random.pxd's dice, with one game in each byte lane. */
#ifndef CANTSTOP_LANE_RANDOM_H
#define CANTSTOP_LANE_RANDOM_H

#include <string.h>

#include "_simd.h"

#define SPLITMIX_STEP 0x9E3779B97F4A7C15u
enum { QUARTERS = 4 };

/* 64-bit numbers for a quarter of the lanes. AVX2 and NEON cannot multiply them whole, so they
 * keep the halves apart. With WHOLE_WORDS, `low` and `high` take two numbers each in turn. */
typedef struct { Vec low, high; } Words;

typedef struct {
    Words counters[QUARTERS]; /* SplitMix64's state after the last throw */
    uint32_t throw_count;
    uint16_t sides, inverse; /* 2**16 / sides, rounded up */
    unsigned (*throw_of)(uint64_t key, uint64_t n, uint32_t throw_count);
} LaneDice;

/* Narrowing takes four lanes from each quarter in turn, and then the next four from each. */
static inline size_t half_at(size_t lane, size_t high) {
    size_t start = lane / 4 % QUARTERS * sizeof(Words) + lane / 16 * 16;
#ifdef WHOLE_WORDS
    return start + lane / 2 % 2 * sizeof(Vec) + lane % 2 * 8 + high * 4;
#else
    return start + high * sizeof(Vec) + lane % 4 * 4;
#endif
}

static inline void set_word(Words *quarters, size_t lane, uint64_t word) {
    uint32_t low = (uint32_t)word, high = (uint32_t)(word >> 32);
    memcpy((char *)quarters + half_at(lane, 0), &low, sizeof low);
    memcpy((char *)quarters + half_at(lane, 1), &high, sizeof high);
}

static inline uint64_t get_word(const Words *quarters, size_t lane) {
    uint32_t low, high;
    memcpy(&low, (const char *)quarters + half_at(lane, 0), sizeof low);
    memcpy(&high, (const char *)quarters + half_at(lane, 1), sizeof high);
    return (uint64_t)high << 32 | low;
}

#ifdef CANTSTOP_HAS_LANES

VECTOR_INLINE Vec narrow(const Vec *quarters) {
    return v_narrow16(v_narrow32(quarters[0], quarters[1]), v_narrow32(quarters[2], quarters[3]));
}

VECTOR_INLINE Vec widen(Vec mask, int quarter) {
    Vec half = v_widen8(mask, quarter / 2);
    return v_widen16(half, quarter % 2);
}

VECTOR_INLINE Vec at_most32(Vec a, uint32_t most) {
    return v_equal32(v_min32(a, v_all32(most)), a);
}

#ifdef WHOLE_WORDS

/* A mask for one vector of some Words, which count from the first quarter's `low`. */
VECTOR_INLINE Vec words_where(Vec mask, int vector) {
    return v_widen32(widen(mask, vector / 2), vector % 2);
}

VECTOR_INLINE Vec high_halves(Words a) { return v_high_halves(a.low, a.high); }

VECTOR_INLINE Words words_times(Words a, uint64_t factor) {
    Words product = {v_mul64(a.low, v_all64(factor)), v_mul64(a.high, v_all64(factor))};
    return product;
}

VECTOR_INLINE Words words_plus(Words a, uint64_t term) {
    Words sum = {v_add64(a.low, v_all64(term)), v_add64(a.high, v_all64(term))};
    return sum;
}

#undef XOR_SHIFT
#define XOR_SHIFT(a, bits) \
    (a.low = v_xor(a.low, v_right64(a.low, bits)), a.high = v_xor(a.high, v_right64(a.high, bits)))

#else

VECTOR_INLINE Vec words_where(Vec mask, int vector) { return widen(mask, vector / 2); }
VECTOR_INLINE Vec high_halves(Words a) { return a.high; }

VECTOR_INLINE Words words_times(Words a, uint64_t factor) {
    Vec low = v_all32(factor), high = v_all32(factor >> 32);
    Vec crossed = v_add32(v_mul32(a.low, high), v_mul32(a.high, low));
    Words product = {v_mul32(a.low, low), v_add32(v_mul_high32(a.low, low), crossed)};
    return product;
}

VECTOR_INLINE Words words_plus(Words a, uint64_t term) {
    Vec low = v_add32(a.low, v_all32(term)); /* the term's low half is never 0 */
    Vec carry = term == 1 ? v_equal32(low, v_all(0)) : at_most32(low, (uint32_t)term - 1);
    Words sum = {low, v_sub32(v_add32(a.high, v_all32(term >> 32)), carry)};
    return sum;
}

/* A macro, since NEON shifts only by literals. */
#define XOR_SHIFT(a, bits)                                                            \
    (a.low = v_xor(a.low, v_or(v_right32(a.low, bits), v_left32(a.high, 32 - bits))), \
     a.high = v_xor(a.high, v_right32(a.high, bits)))

#endif

/* One throw in millions may have to be rejected. Then the scalar code makes them all. */
static void throw_one_by_one(const LaneDice *dice, Words *throws) {
    for (size_t lane = 0; lane < LANES; lane++) {
        uint64_t key = get_word(dice->counters, lane) - SPLITMIX_STEP;
        set_word(throws, lane, (uint64_t)dice->throw_of(key, 0, dice->throw_count) << 32);
    }
}

/* Throw four dice in each lane. A face counts from 0. */
VECTOR_INLINE void throw_dice(LaneDice *dice, Vec *faces) {
    Vec count = v_all32(dice->throw_count), least_remainder = v_all(-1), throws[QUARTERS], rest[2];
    Vec sides = v_all16(dice->sides), inverse = v_all16(dice->inverse);
    UNROLLED for (int each = 0; each < QUARTERS; each++) {
        Words bits = dice->counters[each] = words_plus(dice->counters[each], SPLITMIX_STEP);
        XOR_SHIFT(bits, 30);
        bits = words_times(bits, 0xBF58476D1CE4E5B9u);
        XOR_SHIFT(bits, 27);
        Vec high = high_halves(words_times(bits, 0x94D049BB133111EBu));
        high = v_xor(high, v_right32(high, 31));
        throws[each] = v_mul_high32(high, count);
        least_remainder = v_min32(least_remainder, v_mul32(high, count));
    }
    if (v_any(at_most32(least_remainder, dice->throw_count))) {
        Words exact[QUARTERS];
        throw_one_by_one(dice, exact);
        for (int each = 0; each < QUARTERS; each++) throws[each] = high_halves(exact[each]);
    }
    rest[0] = v_narrow32(throws[0], throws[1]);
    rest[1] = v_narrow32(throws[2], throws[3]);
    UNROLLED for (int each = 0; each < 3; each++) { /* exact while throw_count * sides <= 2**16 */
        Vec first = v_mul_high16(rest[0], inverse), second = v_mul_high16(rest[1], inverse);
        faces[each] = v_narrow16(v_sub16(rest[0], v_mul16(first, sides)),
                                 v_sub16(rest[1], v_mul16(second, sides)));
        rest[0] = first;
        rest[1] = second;
    }
    faces[3] = v_narrow16(rest[0], rest[1]);
}

#endif
#endif
