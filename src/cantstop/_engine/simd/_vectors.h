/* The vector paths: which ones this compiler can build, and this processor can run.
 *
 * _core/_vector_path.pxi makes the choice. Code for a path stands behind that path's CANTSTOP_HAS_
 * macro, and gives the same bits as the portable code.
 */
#ifndef CANTSTOP_VECTORS_H
#define CANTSTOP_VECTORS_H

/* AVX-512 means its parts F, BW, DQ and VL. A processor with those has AVX2 too. */
enum { CANTSTOP_PORTABLE, CANTSTOP_AVX2, CANTSTOP_NEON, CANTSTOP_AVX512 };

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
  #define CANTSTOP_HAS_AVX512 /* which brings FMA with it, so the build forbids contraction */
  #define CANTSTOP_FOR_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl")))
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
            CANTSTOP_RENAME("vmovapd", "vmovupd") CANTSTOP_RENAME("vmovdqa32", "vmovdqu32")
            CANTSTOP_RENAME("vmovdqa64", "vmovdqu64"));
  #endif
#elif defined(_M_X64) && !defined(_M_ARM64EC) && !defined(__clang__)
  #include <immintrin.h>
  #include <intrin.h>
  #define CANTSTOP_HAS_AVX2
  #define CANTSTOP_FOR_AVX2 /* MSVC takes the intrinsics in any function */
  #define CANTSTOP_HAS_AVX512
  #define CANTSTOP_FOR_AVX512
  #define cantstop_cpuid(leaf, r) __cpuidex((int *)r, leaf, 0)
  #define cantstop_saved_registers() ((unsigned)_xgetbv(0))
#elif defined(__AARCH64EL__) && defined(__ARM_NEON) || defined(_M_ARM64)
  #include <arm_neon.h>
  #define CANTSTOP_HAS_NEON
#endif

static inline int cantstop_best_path(void) {
#if defined(CANTSTOP_HAS_AVX2)
    const unsigned avx_and_xgetbv = 3u << 27, avx2 = 1u << 5, xmm_and_ymm = 6;
    const unsigned avx512 = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31, zmm_and_masks = 7u << 5;
    unsigned highest[4], features[4], extended[4];
    cantstop_cpuid(0, highest);
    cantstop_cpuid(1, features);
    if (highest[0] < 7 || ~features[2] & avx_and_xgetbv) return CANTSTOP_PORTABLE;
    if (~cantstop_saved_registers() & xmm_and_ymm) return CANTSTOP_PORTABLE;
    cantstop_cpuid(7, extended);
    if (~extended[1] & avx2) return CANTSTOP_PORTABLE;
    if (~extended[1] & avx512 || ~cantstop_saved_registers() & zmm_and_masks) return CANTSTOP_AVX2;
    return CANTSTOP_AVX512;
#elif defined(CANTSTOP_HAS_NEON)
    return CANTSTOP_NEON;
#else
    return CANTSTOP_PORTABLE;
#endif
}

/* The function for a path. One that this build cannot have need not exist. */
#if defined(CANTSTOP_HAS_AVX2)
  #define CANTSTOP_BY_PATH(path, portable, avx2, neon) ((path) == CANTSTOP_PORTABLE ? portable : avx2)
#elif defined(CANTSTOP_HAS_NEON)
  #define CANTSTOP_BY_PATH(path, portable, avx2, neon) ((path) == CANTSTOP_NEON ? neon : portable)
#else
  #define CANTSTOP_BY_PATH(path, portable, avx2, neon) ((void)(path), portable)
#endif

/* The same for code that also has an AVX-512 version. Other code takes its AVX2 one there. */
#if defined(CANTSTOP_HAS_AVX512)
  #define CANTSTOP_IF_AVX512(path, avx512, other) ((path) == CANTSTOP_AVX512 ? avx512 : other)
#else
  #define CANTSTOP_IF_AVX512(path, avx512, other) (other)
#endif

#endif
