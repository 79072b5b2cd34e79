/* The operations of _simd.h for AVX-512, in place of those for AVX2. _any_width.h includes this. */

#undef VECTOR_TARGET
#undef VECTOR_INLINE
#define VECTOR_TARGET CANTSTOP_FOR_AVX512
#define VECTOR_INLINE CANTSTOP_FOR_AVX512 CANTSTOP_INLINE
#undef X86
#undef X86_WHOLE
#define X86(operation) _mm512_##operation
#define X86_WHOLE(operation) _mm512_##operation##_si512
typedef __m512i Vec;
enum { LANES = sizeof(Vec) };

/* Comparisons give a bit for each lane here, which must be spread out again. */
VECTOR_INLINE Vec v_equal(Vec a, Vec b) { return _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)); }

VECTOR_INLINE Vec v_greater_signed(Vec a, Vec b) {
    return _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b));
}

VECTOR_INLINE Vec v_equal32(Vec a, Vec b) {
    return _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b));
}

VECTOR_INLINE Vec v_count_equal(Vec count, Vec a, Vec b) {
    return _mm512_mask_sub_epi8(count, _mm512_cmpeq_epi8_mask(a, b), count, v_all(-1));
}

VECTOR_INLINE uint64_t v_bits(Vec mask) { return _mm512_movepi8_mask(mask); }

VECTOR_INLINE Vec v_if(Vec mask, Vec then, Vec otherwise) {
    return _mm512_ternarylogic_epi32(mask, then, otherwise, 0xCA);
}

VECTOR_INLINE Vec v_if_in_bulk(Vec mask, Vec then, Vec otherwise) {
    return v_if(mask, then, otherwise);
}

VECTOR_INLINE Vec v_look_up(const uint8_t table[16], Vec index) {
    __m128i quarter = _mm_loadu_si128((const __m128i *)table);
    return _mm512_shuffle_epi8(_mm512_broadcast_i32x4(quarter), index);
}

VECTOR_INLINE Vec v_mul_high32(Vec a, Vec all) {
    Vec even = _mm512_mul_epu32(a, all), odd = _mm512_mul_epu32(_mm512_srli_epi64(a, 32), all);
    return _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_CDAB);
}

#define WHOLE_WORDS
#define v_all64(number) _mm512_set1_epi64((long long)(number))
#define v_add64 _mm512_add_epi64
#define v_mul64 _mm512_mullo_epi64
#define v_right64 _mm512_srli_epi64
#define v_widen32(mask, half) \
    ((half) ? _mm512_unpackhi_epi32(mask, mask) : _mm512_unpacklo_epi32(mask, mask))
#define v_high_halves(a, b) \
    _mm512_castps_si512(_mm512_shuffle_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b), 0xDD))
