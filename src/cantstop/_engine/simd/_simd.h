/* The vector operations that games in lanes need, for AVX2 and for NEON. _simd512.h has
 * them for AVX-512.
 *
 * A Vec is LANES bytes. A suffix of 16 or 32 reads them as wider numbers, and all are unsigned
 * unless a name says otherwise. A mask has all bits set in the lanes where something holds.
 */
#ifndef CANTSTOP_SIMD_H
#define CANTSTOP_SIMD_H

#include <stddef.h>
#include <stdint.h>

#include "_vectors.h"

#if defined(CANTSTOP_HAS_AVX2)

#define CANTSTOP_HAS_LANES
#define VECTOR_TARGET CANTSTOP_FOR_AVX2
#define VECTOR_INLINE CANTSTOP_FOR_AVX2 CANTSTOP_INLINE
typedef __m256i Vec;

/* AVX-512 spells these alike. */
#define X86(operation) _mm256_##operation
#define X86_WHOLE(operation) _mm256_##operation##_si256

#define v_all(byte) X86(set1_epi8)((char)(byte))
#define v_and(a, b) X86_WHOLE(and)(a, b)
#define v_or(a, b) X86_WHOLE(or)(a, b)
#define v_xor(a, b) X86_WHOLE(xor)(a, b)
#define v_unless(a, mask) X86_WHOLE(andnot)(mask, a)
#define v_add X86(add_epi8)
#define v_add_saturating X86(adds_epu8)
#define v_sub X86(sub_epi8)
#define v_min X86(min_epu8)
#define v_max X86(max_epu8)
#define v_any(mask) (v_bits(mask) != 0)

#define v_all16(number) X86(set1_epi16)((short)(number))
#define v_sub16 X86(sub_epi16)
#define v_mul16 X86(mullo_epi16)
#define v_mul_high16 X86(mulhi_epu16)

#define v_all32(number) X86(set1_epi32)((int)(number))
#define v_add32 X86(add_epi32)
#define v_sub32 X86(sub_epi32)
#define v_min32 X86(min_epu32)
#define v_left32(a, bits) X86(slli_epi32)(a, bits)
#define v_right32(a, bits) X86(srli_epi32)(a, bits)
#define v_mul32 X86(mullo_epi32)

/* Narrowing takes masks and small numbers. Widening takes masks, and undoes it. */
#define v_narrow16 X86(packs_epi16)
#define v_narrow32 X86(packs_epi32)
#define v_widen8(mask, half) \
    ((half) ? X86(unpackhi_epi8)(mask, mask) : X86(unpacklo_epi8)(mask, mask))
#define v_widen16(mask, half) \
    ((half) ? X86(unpackhi_epi16)(mask, mask) : X86(unpacklo_epi16)(mask, mask))

/* These it has in its own way. */
VECTOR_INLINE Vec v_equal(Vec a, Vec b) { return _mm256_cmpeq_epi8(a, b); }
VECTOR_INLINE Vec v_greater_signed(Vec a, Vec b) { return _mm256_cmpgt_epi8(a, b); }
VECTOR_INLINE Vec v_equal32(Vec a, Vec b) { return _mm256_cmpeq_epi32(a, b); }
VECTOR_INLINE Vec v_count_equal(Vec count, Vec a, Vec b) { return v_sub(count, v_equal(a, b)); }
VECTOR_INLINE uint32_t v_bits(Vec mask) { return (uint32_t)_mm256_movemask_epi8(mask); }

VECTOR_INLINE Vec v_if(Vec mask, Vec then, Vec otherwise) {
    return _mm256_blendv_epi8(otherwise, then, mask);
}

VECTOR_INLINE Vec v_if_in_bulk(Vec mask, Vec then, Vec otherwise) { /* few ports can blend */
    return v_xor(otherwise, v_and(mask, v_xor(then, otherwise)));
}

VECTOR_INLINE Vec v_look_up(const uint8_t table[16], Vec index) {
    __m128i half = _mm_loadu_si128((const __m128i *)table);
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(half), index);
}

VECTOR_INLINE Vec v_mul_high32(Vec a, Vec all) { /* `all` is one number in every lane */
    Vec even = _mm256_mul_epu32(a, all), odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), all);
    return _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xAA);
}

#elif defined(CANTSTOP_HAS_NEON)

#define CANTSTOP_HAS_LANES
#define VECTOR_TARGET
#define VECTOR_INLINE CANTSTOP_INLINE
typedef uint8x16_t Vec;

#define AS16 vreinterpretq_u16_u8
#define AS32 vreinterpretq_u32_u8
#define IN16(operation, a, b) vreinterpretq_u8_u16(operation(AS16(a), AS16(b)))
#define IN32(operation, a, b) vreinterpretq_u8_u32(operation(AS32(a), AS32(b)))

#define v_all(byte) vdupq_n_u8((uint8_t)(byte))
#define v_and vandq_u8
#define v_or vorrq_u8
#define v_xor veorq_u8
#define v_unless vbicq_u8
#define v_if vbslq_u8
#define v_if_in_bulk vbslq_u8
#define v_add vaddq_u8
#define v_add_saturating vqaddq_u8
#define v_sub vsubq_u8
#define v_min vminq_u8
#define v_max vmaxq_u8
#define v_equal vceqq_u8
#define v_count_equal(count, a, b) vsubq_u8(count, vceqq_u8(a, b))
#define v_greater_signed(a, b) vcgtq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b))
VECTOR_INLINE uint32_t v_bits(Vec mask) {
    Vec bits = vandq_u8(mask, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
#define v_any(mask) (vmaxvq_u32(AS32(mask)) != 0)
#define v_look_up(table, index) vqtbl1q_u8(vld1q_u8(table), index)

#define v_all16(number) vreinterpretq_u8_u16(vdupq_n_u16((uint16_t)(number)))
#define v_sub16(a, b) IN16(vsubq_u16, a, b)
#define v_mul16(a, b) IN16(vmulq_u16, a, b)
VECTOR_INLINE Vec v_mul_high16(Vec a, Vec b) {
    uint32x4_t low = vmull_u16(vget_low_u16(AS16(a)), vget_low_u16(AS16(b)));
    uint32x4_t high = vmull_high_u16(AS16(a), AS16(b));
    return IN16(vuzp2q_u16, vreinterpretq_u8_u32(low), vreinterpretq_u8_u32(high));
}

#define v_all32(number) vreinterpretq_u8_u32(vdupq_n_u32((uint32_t)(number)))
#define v_add32(a, b) IN32(vaddq_u32, a, b)
#define v_sub32(a, b) IN32(vsubq_u32, a, b)
#define v_min32(a, b) IN32(vminq_u32, a, b)
#define v_equal32(a, b) IN32(vceqq_u32, a, b)
#define v_left32(a, bits) vreinterpretq_u8_u32(vshlq_n_u32(AS32(a), bits))
#define v_right32(a, bits) vreinterpretq_u8_u32(vshrq_n_u32(AS32(a), bits))
#define v_mul32(a, b) IN32(vmulq_u32, a, b)
VECTOR_INLINE Vec v_mul_high32(Vec a, Vec all) {
    uint64x2_t low = vmull_u32(vget_low_u32(AS32(a)), vget_low_u32(AS32(all)));
    uint64x2_t high = vmull_high_u32(AS32(a), AS32(all));
    return IN32(vuzp2q_u32, vreinterpretq_u8_u64(low), vreinterpretq_u8_u64(high));
}

#define v_narrow16 vuzp1q_u8
#define v_narrow32(a, b) IN16(vuzp1q_u16, a, b)
#define v_widen8(mask, half) ((half) ? vzip2q_u8(mask, mask) : vzip1q_u8(mask, mask))
#define v_widen16 v_widen8

#else

typedef struct { uint8_t bytes[16]; } Vec; /* so that the structs of lanes still compile */

#endif

enum { LANES = sizeof(Vec) };

/* Left to itself, GCC unrolls and inlines until most vectors spill from their registers. */
#ifdef __GNUC__
  #define UNROLLED _Pragma("GCC unroll 8")
  #define ROLLED _Pragma("GCC unroll 1")
  #define VECTOR_FUNCTION VECTOR_TARGET __attribute__((noinline)) static
#else
  #define UNROLLED
  #define ROLLED
  #define VECTOR_FUNCTION VECTOR_TARGET static
#endif

#endif
