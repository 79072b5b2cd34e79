/* The vector paths: which ones this compiler can build, and this processor can run.
 *
 * _core/_vector_path.pyx makes the choice. Code for a path stands behind that path's CANTSTOP_HAS_
 * macro, and gives the same bits as the portable code.
 */
#ifndef CANTSTOP_VECTORS_H
#define CANTSTOP_VECTORS_H

enum { CANTSTOP_PORTABLE, CANTSTOP_AVX2, CANTSTOP_NEON };

#if defined(__GNUC__) || defined(__clang__)
  #define CANTSTOP_INLINE static inline __attribute__((always_inline))
  #define CANTSTOP_FLATTEN __attribute__((flatten)) /* inlines all that a function calls */
#elif defined(_MSC_VER)
  #define CANTSTOP_INLINE static __forceinline
  #define CANTSTOP_FLATTEN
#else
  #define CANTSTOP_INLINE static inline
  #define CANTSTOP_FLATTEN
#endif

#if defined(__x86_64__) && defined(__GNUC__)
  #include <cpuid.h>
  #include <immintrin.h>
  #define CANTSTOP_HAS_AVX2
  #define CANTSTOP_FOR_AVX2 __attribute__((target("avx2"))) /* no FMA, which rounds differently */
  #define cantstop_cpuid(leaf, r) __cpuid_count(leaf, 0, r[0], r[1], r[2], r[3])
  static inline unsigned cantstop_saved_registers(void) {
      unsigned low, high;
      __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
      return low;
  }
  #if defined(_WIN32) && !defined(__clang__)
    /* On Windows, GCC spills vectors with aligned moves to a stack that it has not aligned. */
    #define CANTSTOP_RENAME(from, to) ".macro " from " both:vararg\n" to " \\both\n.endm\n"
    __asm__(CANTSTOP_RENAME("vmovdqa", "vmovdqu") CANTSTOP_RENAME("vmovaps", "vmovups")
            CANTSTOP_RENAME("vmovapd", "vmovupd"));
  #endif
#elif defined(_M_X64) && !defined(_M_ARM64EC) && !defined(__clang__)
  #include <immintrin.h>
  #include <intrin.h>
  #define CANTSTOP_HAS_AVX2
  #define CANTSTOP_FOR_AVX2 /* MSVC takes the intrinsics in any function */
  #define cantstop_cpuid(leaf, r) __cpuidex((int *)r, leaf, 0)
  #define cantstop_saved_registers() ((unsigned)_xgetbv(0))
#elif defined(__AARCH64EL__) && defined(__ARM_NEON) || defined(_M_ARM64)
  #include <arm_neon.h>
  #define CANTSTOP_HAS_NEON
#endif

static inline int cantstop_best_path(void) {
#if defined(CANTSTOP_HAS_AVX2)
    const unsigned avx_and_xgetbv = 3u << 27, avx2 = 1u << 5, xmm_and_ymm = 6;
    unsigned highest[4], features[4], extended[4];
    cantstop_cpuid(0, highest);
    cantstop_cpuid(1, features);
    if (highest[0] < 7 || ~features[2] & avx_and_xgetbv) return CANTSTOP_PORTABLE;
    if (~cantstop_saved_registers() & xmm_and_ymm) return CANTSTOP_PORTABLE;
    cantstop_cpuid(7, extended);
    return extended[1] & avx2 ? CANTSTOP_AVX2 : CANTSTOP_PORTABLE;
#elif defined(CANTSTOP_HAS_NEON)
    return CANTSTOP_NEON;
#else
    return CANTSTOP_PORTABLE;
#endif
}

/* The function for a path. One that this build cannot have need not exist. */
#if defined(CANTSTOP_HAS_AVX2)
  #define CANTSTOP_BY_PATH(path, portable, avx2, neon) ((path) == CANTSTOP_AVX2 ? avx2 : portable)
#elif defined(CANTSTOP_HAS_NEON)
  #define CANTSTOP_BY_PATH(path, portable, avx2, neon) ((path) == CANTSTOP_NEON ? neon : portable)
#else
  #define CANTSTOP_BY_PATH(path, portable, avx2, neon) ((void)(path), portable)
#endif

#endif
