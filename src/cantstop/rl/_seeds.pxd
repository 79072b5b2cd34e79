"""What follows from an episode's seed, besides its dice. Seeded runs rely on it never changing."""

from libc.stdint cimport uint64_t

from .._engine._random cimport throw_of, word


cdef inline uint64_t seed_after(uint64_t seed) noexcept nogil:
    return word(seed, 1)  # word 0 is the key of the dice


cdef inline unsigned seat_from(uint64_t seed, unsigned players) noexcept nogil:
    return throw_of(word(seed, 2), 0, players)


cdef inline uint64_t seed_for(uint64_t seed, unsigned opponent) noexcept nogil:
    return word(seed, 3 + <uint64_t>opponent)
