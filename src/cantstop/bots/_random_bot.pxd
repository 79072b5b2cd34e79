from libc.stdint cimport uint8_t, uint64_t

from .._game._bot cimport CompiledBot


cdef struct Menu:  # the candidates in one mask of offers; no roll offers more than six
    uint8_t candidates[7]
    uint8_t count

cdef Menu MENUS[512]  # by mask


cdef class Random(CompiledBot):
    cdef double chance
    cdef uint64_t stop_below  # the chance, in 2**32ths


cdef inline uint64_t draw(uint64_t* luck) noexcept nogil:
    """32 random bits: the high half of a 64-bit linear congruential generator."""
    luck[0] = luck[0] * 6364136223846793005ULL + 1
    return luck[0] >> 32


cdef inline size_t draw_below(uint64_t* luck, size_t count) noexcept nogil:
    return <size_t>(draw(luck) * count >> 32)


cdef inline unsigned random_choice(unsigned offered, uint64_t* luck) noexcept nogil:
    cdef const Menu* menu = &MENUS[offered]
    return menu.candidates[draw_below(luck, menu.count)]


cdef inline bint random_stop(uint64_t stop_below, uint64_t* luck) noexcept nogil:
    return draw(luck) < stop_below
