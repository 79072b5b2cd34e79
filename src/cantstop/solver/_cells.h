/* The solver's inner loop; _cells.pxd says what it does. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../_engine/simd/_vectors.h"
#include "../_exact/plans.h"

#define TOLERANCE 1e-10

#define LOAD(V, start) V##_load((start) + part * (sizeof(V) / sizeof(double)))

/* Add the offers of one span, each with the best of its first `count` moves. */
#define ADD_OFFERS(V, parts, span, count)                                                   \
    for (offer = offers + plan->starts[span]; offer < offers + plan->starts[span + 1];      \
         offer++)                                                                           \
        for (part = 0; part < parts; part++) {                                              \
            V best = LOAD(V, cell + leaps[offer->moves[0]]);                                \
            for (move = 1; move < count; move++)                                            \
                best = V##_max(best, LOAD(V, cell + leaps[offer->moves[move]]));            \
            total[part] = V##_add(total[part], V##_scale(best, offer->chance));             \
        }

#define DEFINE_FILL(name, V, parts)                                                         \
    void name(const Plan *plan, const Offer *offers, const size_t *leaps,                   \
              const double *bust, const double *stop, double *cell) {                       \
        V total[parts];                                                                     \
        const Offer *offer;                                                                 \
        int part, move;                                                                     \
        for (part = 0; part < parts; part++)                                                \
            total[part] = V##_scale(LOAD(V, bust), plan->bust);                             \
        ADD_OFFERS(V, parts, 0, 1)                                                          \
        ADD_OFFERS(V, parts, 1, 2)                                                          \
        ADD_OFFERS(V, parts, 2, 3)                                                          \
        ADD_OFFERS(V, parts, 3, MOST_MOVES)                                                 \
        for (part = 0; part < parts; part++)                                                \
            ((V *)cell)[part] = V##_max(total[part], LOAD(V, stop));                        \
    }

static inline double double_load(const double *at) { return *at; }
static inline double double_max(double a, double b) { return a > b ? a : b; }
static inline double double_add(double a, double b) { return a + b; }
static inline double double_scale(double a, double factor) { return a * factor; }
static inline DEFINE_FILL(fill_1, double, 1)
static inline DEFINE_FILL(fill_8, double, 8)

#if defined(CANTSTOP_HAS_AVX2)
  #define __m256d_load _mm256_loadu_pd
  #define __m256d_max _mm256_max_pd
  #define __m256d_add _mm256_add_pd
  #define __m256d_scale(a, factor) _mm256_mul_pd(a, _mm256_set1_pd(factor))
  #define DEFINE_VECTOR_FILL(lanes) \
      CANTSTOP_FOR_AVX2 static inline DEFINE_FILL(fill_vectors_##lanes, __m256d, lanes / 4)
#elif defined(CANTSTOP_HAS_NEON)
  typedef float64x2_t Pair;
  #define Pair_load vld1q_f64
  #define Pair_max(a, b) vbslq_f64(vcgtq_f64(a, b), a, b) /* vmaxq differs on zeros and NaN */
  #define Pair_add vaddq_f64
  #define Pair_scale vmulq_n_f64
  #define DEFINE_VECTOR_FILL(lanes) static inline DEFINE_FILL(fill_vectors_##lanes, Pair, lanes / 2)
#endif

#ifdef DEFINE_VECTOR_FILL
DEFINE_VECTOR_FILL(8)
DEFINE_VECTOR_FILL(16)
DEFINE_VECTOR_FILL(24)
DEFINE_VECTOR_FILL(32)
#endif

static inline void fill_lanes_on(int path, const Plan *plan, const Offer *offers,
                                 const size_t *leaps, const double *bust, const double *stop,
                                 double *cell, unsigned lanes) {
    unsigned lane;
    if (lanes == 1)
        fill_1(plan, offers, leaps, bust, stop, cell);
#ifdef DEFINE_VECTOR_FILL
    else if (path != CANTSTOP_PORTABLE)
        (lanes == 32 ? fill_vectors_32 : lanes == 24 ? fill_vectors_24 :
         lanes == 16 ? fill_vectors_16 : fill_vectors_8)(plan, offers, leaps, bust, stop, cell);
#endif
    else
        for (lane = 0; lane < lanes; lane += 8)
            fill_8(plan, offers, leaps, bust + lane, stop + lane, cell + lane);
}
