/* The solver's inner loop; _lanes.pxd says what it does. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define TOLERANCE 1e-10
#define MOST_MOVES 6
typedef struct { double chance; uint16_t count, moves[MOST_MOVES]; } Offer;
typedef struct { double bust; uint32_t starts[5]; } Plan;

#define LOAD(V, start) V##_load((start) + part * (sizeof(V) / sizeof(double)))

/* Add the offers of one span, each with the best of its first `count` moves. */
#define ADD_OFFERS(V, parts, span, count)                                                   \
    for (offer = offers + plan->starts[span]; offer < offers + plan->starts[span + 1];      \
         offer++)                                                                           \
        for (part = 0; part < parts; part++) {                                              \
            V best = LOAD(V, cell + leaps[offer->moves[0]]);                                \
            for (move = 1; move < count; move++)                                            \
                best = V##_max(best, LOAD(V, cell + leaps[offer->moves[move]]));            \
            total[part] += best * offer->chance;                                            \
        }

#define DEFINE_FILL(name, V, parts)                                                         \
    void name(const Plan *plan, const Offer *offers, const size_t *leaps,                   \
              const double *bust, const double *stop, double *cell) {                       \
        V total[parts];                                                                     \
        const Offer *offer;                                                                 \
        int part, move;                                                                     \
        for (part = 0; part < parts; part++) total[part] = LOAD(V, bust) * plan->bust;      \
        ADD_OFFERS(V, parts, 0, 1)                                                          \
        ADD_OFFERS(V, parts, 1, 2)                                                          \
        ADD_OFFERS(V, parts, 2, 3)                                                          \
        ADD_OFFERS(V, parts, 3, MOST_MOVES)                                                 \
        for (part = 0; part < parts; part++)                                                \
            ((V *)cell)[part] = V##_max(total[part], LOAD(V, stop));                        \
    }

static inline double double_load(const double *at) { return *at; }
static inline double double_max(double a, double b) { return a > b ? a : b; }
static inline DEFINE_FILL(fill_1, double, 1)
static inline DEFINE_FILL(fill_8, double, 8)

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#include <immintrin.h>
#define CAN_USE_AVX
#define __m256d_load _mm256_loadu_pd
#define __m256d_max _mm256_max_pd
__attribute__((target("avx"))) static inline DEFINE_FILL(fill_8_avx, __m256d, 2)
__attribute__((target("avx"))) static inline DEFINE_FILL(fill_16_avx, __m256d, 4)
__attribute__((target("avx"))) static inline DEFINE_FILL(fill_24_avx, __m256d, 6)
__attribute__((target("avx"))) static inline DEFINE_FILL(fill_32_avx, __m256d, 8)
#endif

static inline void fill_lanes(const Plan *plan, const Offer *offers, const size_t *leaps,
                              const double *bust, const double *stop, double *cell,
                              unsigned lanes) {
    unsigned lane;
    if (lanes == 1)
        fill_1(plan, offers, leaps, bust, stop, cell);
#ifdef CAN_USE_AVX
    else if (__builtin_cpu_supports("avx"))
        (lanes == 32 ? fill_32_avx : lanes == 24 ? fill_24_avx :
         lanes == 16 ? fill_16_avx : fill_8_avx)(plan, offers, leaps, bust, stop, cell);
#endif
    else
        for (lane = 0; lane < lanes; lane += 8)
            fill_8(plan, offers, leaps, bust + lane, stop + lane, cell + lane);
}
