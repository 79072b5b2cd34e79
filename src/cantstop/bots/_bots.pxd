from libc.stdint cimport uint32_t, uint64_t, uint8_t

from .._engine._kernel cimport MAX_SIDES, ROW
from .._play._play cimport CompiledBot

cdef struct Menu:  # the candidates in one mask of offers; no roll offers more than six
    uint8_t candidates[7]
    uint8_t count

cdef Menu MENUS[512]  # by mask


cdef class Random(CompiledBot):
    cdef double chance
    cdef uint64_t stop_below  # the chance, in 2**32ths
    cdef object __weakref__


cdef inline uint64_t draw(uint64_t* rng) noexcept nogil:
    """32 random bits: the high half of a 64-bit linear congruential generator."""
    rng[0] = rng[0] * 6364136223846793005ULL + 1
    return rng[0] >> 32


cdef inline size_t draw_below(uint64_t* rng, size_t count) noexcept nogil:
    return <size_t>(draw(rng) * count >> 32)


cdef inline unsigned random_choice(unsigned offered, uint64_t* rng) noexcept nogil:
    cdef const Menu* menu = &MENUS[offered]
    return menu.candidates[draw_below(rng, menu.count)]


cdef inline bint random_stop(uint64_t stop_below, uint64_t* rng) noexcept nogil:
    return draw(rng) < stop_below


cdef enum:
    TERMS = 4  # of difficulty: all odd, all even, all high, all low
    KINDS = 16  # the masks of those


cdef struct Formula:  # a bot's parameters, for one number of columns
    int move_weights[ROW]
    int stop_weights[ROW]
    int marker_cost
    int needed[KINDS]  # the threshold, less the difficulty


cdef class WeightedBot(CompiledBot):
    cdef Formula formulas[MAX_SIDES + 1]  # by the dice's sides
    cdef dict published, changes  # the arguments' defaults, and those that differ


cdef inline unsigned kinds_of(uint32_t columns, unsigned middle) noexcept nogil:
    cdef uint32_t even = columns & 0x55555555
    return (
        (even == 0)
        | (even == columns) << 1
        | (columns >> middle << middle == columns) << 2
        | (columns >> middle + 1 == 0) << 3
    )
