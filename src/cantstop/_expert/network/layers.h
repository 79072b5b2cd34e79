/* The networks' arithmetic, compiled once for each vector path. layers.pxd says what it does. */
#ifndef CANTSTOP_LAYERS_H
#define CANTSTOP_LAYERS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "../../_engine/simd/_vectors.h"

enum {
    CANTSTOP_WIDE = 64, /* one for each bit of Activity.active */
    CANTSTOP_BOTH = 2 * CANTSTOP_WIDE,
    CANTSTOP_DEEP = 32,
    CANTSTOP_OUTPUTS = 8
};

typedef struct {
    float of_sum[CANTSTOP_WIDE][CANTSTOP_DEEP];
    float of_difference[CANTSTOP_WIDE][CANTSTOP_DEEP];
    float bias[CANTSTOP_DEEP];
    float output[CANTSTOP_DEEP][CANTSTOP_OUTPUTS];
    float output_bias[CANTSTOP_OUTPUTS];
} cantstop_Dense;

typedef struct {
    int row;
    float share;
} cantstop_Input;

typedef struct {
    float first[CANTSTOP_BOTH];
    float sums[CANTSTOP_WIDE];
    float differences[CANTSTOP_WIDE];
    float second[2][CANTSTOP_DEEP];
    float outputs[CANTSTOP_OUTPUTS];
    uint64_t active;
} cantstop_Activity;

#ifdef __GNUC__
  #define CANTSTOP_UNROLL _Pragma("GCC unroll 16") /* keeps the totals in registers */
  #define cantstop_first_unit(units) __builtin_ctzll(units)
#else
  #define CANTSTOP_UNROLL
  static inline size_t cantstop_first_unit(uint64_t units) { /* counts the zeros below it */
      uint64_t sums = (units & (0 - units)) - 1;
      sums -= sums >> 1 & 0x5555555555555555ULL;
      sums = (sums & 0x3333333333333333ULL) + (sums >> 2 & 0x3333333333333333ULL);
      return (size_t)(((sums + (sums >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56);
  }
#endif

/* Each path names its lanes and their operations. Lanes never mix, so all give the same bits. */

#if defined(__SSE2__) || defined(_M_X64) && !defined(_M_ARM64EC) /* every x86-64 has these */
  #include <emmintrin.h>
  #define Lanes __m128
  #define OP(name) _mm_##name##_ps
  #define POSITIVES(x) _mm_movemask_ps(_mm_cmpgt_ps(x, _mm_setzero_ps()))
#else
  #define Lanes float
  #define OP(name) cantstop_scalar_##name
  #define cantstop_scalar_loadu(from) (*(from))
  #define cantstop_scalar_storeu(to, x) (*(to) = (x))
  #define cantstop_scalar_set1(x) (x)
  #define cantstop_scalar_add(x, y) ((x) + (y))
  #define cantstop_scalar_sub(x, y) ((x) - (y))
  #define cantstop_scalar_mul(x, y) ((x) * (y))
  #define cantstop_scalar_div(x, y) ((x) / (y))
  #define cantstop_scalar_max(x, y) ((x) > (y) ? (x) : (y))
  #define cantstop_scalar_min(x, y) ((x) < (y) ? (x) : (y))
  #define cantstop_scalar_sqrt sqrtf
  #define POSITIVES(x) ((x) > 0)
#endif
#define ON_PATH(name) cantstop_##name##_portable
#define TARGET
#include "layers_body.h"

#ifdef CANTSTOP_HAS_AVX2
  #define Lanes __m256
  #define OP(name) _mm256_##name##_ps
  #define POSITIVES(x) _mm256_movemask_ps(_mm256_cmp_ps(x, _mm256_setzero_ps(), _CMP_GT_OQ))
  #define ON_PATH(name) cantstop_##name##_avx2
  #define TARGET CANTSTOP_FOR_AVX2
  #include "layers_body.h"
#endif

#ifdef CANTSTOP_HAS_AVX512
  #define Lanes __m512
  #define OP(name) _mm512_##name##_ps
  #define Narrow __m256
  #define NARROW(name) _mm256_##name##_ps
  #define POSITIVES(x) _mm512_cmp_ps_mask(x, _mm512_setzero_ps(), _CMP_GT_OQ)
  #define ON_PATH(name) cantstop_##name##_avx512
  #define TARGET CANTSTOP_FOR_AVX512
  #include "layers_body.h"
#endif

#ifdef CANTSTOP_HAS_NEON
  static const uint32_t cantstop_lane_bits[4] = {1, 2, 4, 8};
  #define Lanes float32x4_t
  #define OP(name) cantstop_neon_##name
  #define cantstop_neon_loadu vld1q_f32
  #define cantstop_neon_storeu vst1q_f32
  #define cantstop_neon_set1 vdupq_n_f32
  #define cantstop_neon_add vaddq_f32
  #define cantstop_neon_sub vsubq_f32
  #define cantstop_neon_mul vmulq_f32
  #define cantstop_neon_div vdivq_f32
  #define cantstop_neon_max vmaxq_f32
  #define cantstop_neon_min vminq_f32
  #define cantstop_neon_sqrt vsqrtq_f32
  #define POSITIVES(x) vaddvq_u32(vandq_u32(vcgtzq_f32(x), vld1q_u32(cantstop_lane_bits)))
  #define ON_PATH(name) cantstop_##name##_neon
  #define TARGET
  #include "layers_body.h"
#endif

#define CANTSTOP_LAYERS(name, path) \
    CANTSTOP_IF_AVX512(path, cantstop_##name##_avx512, CANTSTOP_BY_PATH( \
        path, cantstop_##name##_portable, cantstop_##name##_avx2, cantstop_##name##_neon))
#define cantstop_add_inputs(path, ...) CANTSTOP_LAYERS(add_inputs, path)(__VA_ARGS__)
#define cantstop_forward(path, ...) CANTSTOP_LAYERS(forward, path)(__VA_ARGS__)
#define cantstop_backprop(path, ...) CANTSTOP_LAYERS(backprop, path)(__VA_ARGS__)
#define cantstop_adam(path, ...) CANTSTOP_LAYERS(adam, path)(__VA_ARGS__)
#define cantstop_round_weights(path, ...) CANTSTOP_LAYERS(round_weights, path)(__VA_ARGS__)

#endif
