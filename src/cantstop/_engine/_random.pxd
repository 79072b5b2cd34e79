# cython: cdivision=True
"""The package's seeded dice. What these functions return must never change.

A seed's words are the output of SplitMix64 (Steele, Lea and Flood) started from the scrambled
seed. The n-th throw comes from the n-th word by Lemire's unbiased multiply-and-reject.
"""

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline uint64_t word(uint64_t key, uint64_t n) noexcept nogil:
    """A key's n-th 64 random bits, counting from 0. They can serve as another seed."""
    return scramble(key + (n + 1) * 0x9E3779B97F4A7C15ULL)


cdef inline uint64_t key_of(uint64_t seed) noexcept nogil:
    """The key of a seed's words. Nearby seeds get unrelated keys."""
    return word(seed, 0)


cdef inline unsigned throw_of(uint64_t key, uint64_t n, uint32_t throw_count) noexcept nogil:
    """A key's n-th throw, from 0 to `throw_count` - 1: the dice less one, in base `sides`."""
    cdef uint64_t first = word(key, n), retries = 0
    cdef uint64_t product = (first >> 32) * throw_count
    if <uint32_t>product < throw_count:  # implied by the next test, and saves its division
        while <uint32_t>product < -throw_count % throw_count:
            product = (word(first, retries) >> 32) * throw_count
            retries += 1
    return <unsigned>(product >> 32)


cdef struct SeededDice:
    uint64_t key
    uint64_t rolls  # so far
    uint64_t draws


cdef inline unsigned next_draw(SeededDice* dice, uint32_t total) noexcept nogil:
    """A number below `total`, from a stream of its own, so that draws do not move the dice."""
    dice.draws += 1
    return throw_of(scramble(dice.key ^ 0x6472617773ULL), dice.draws - 1, total)  # "draws"
