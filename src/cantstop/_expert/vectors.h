/* The networks' two inner loops; vectors.pxd says what they do. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
  #ifdef __AVX__
    typedef float cantstop_lanes __attribute__((vector_size(32), aligned(4), may_alias));
  #else
    typedef float cantstop_lanes __attribute__((vector_size(16), aligned(4), may_alias));
  #endif
  #define CANTSTOP_UNROLL _Pragma("GCC unroll 16")  /* keeps the totals in registers */
#else
  typedef float cantstop_lanes;
  #define CANTSTOP_UNROLL
#endif
#define CANTSTOP_VECTORS(width) ((width) * sizeof(float) / sizeof(cantstop_lanes))
#define CANTSTOP_ALONG(v, width) CANTSTOP_UNROLL for (v = 0; v < CANTSTOP_VECTORS(width); v++)

static inline void cantstop_add_rows(
    float *totals, size_t width, const float *rows, const uint16_t *chosen, size_t count
) {
    cantstop_lanes total[CANTSTOP_VECTORS(64)];
    size_t each, v;
    CANTSTOP_ALONG(v, width) total[v] = ((cantstop_lanes *)totals)[v];
    for (each = 0; each < count; each++) {
        const cantstop_lanes *row = (const cantstop_lanes *)(rows + chosen[each] * width);
        CANTSTOP_ALONG(v, width) total[v] += row[v];
    }
    CANTSTOP_ALONG(v, width) ((cantstop_lanes *)totals)[v] = total[v];
}

static inline void cantstop_weigh_rows(
    float *totals, size_t width, const float *rows, const float *factors, size_t count
) {
    const cantstop_lanes *row = (const cantstop_lanes *)rows;
    cantstop_lanes total[CANTSTOP_VECTORS(64)];
    size_t each, v;
    CANTSTOP_ALONG(v, width) total[v] = row[v] * factors[0];
    for (each = 1; each < count; each++) {
        row += CANTSTOP_VECTORS(width);
        CANTSTOP_ALONG(v, width) total[v] += row[v] * factors[each];
    }
    CANTSTOP_ALONG(v, width) ((cantstop_lanes *)totals)[v] = total[v];
}
