"""The two inner loops of the networks.

They are in C because auto-vectorisers make them several times slower. Lanes never mix, so every
width gives the same bits. A row's `width` is a constant, a multiple of 8 and at most 64.
"""

from libc.stdint cimport uint16_t

cdef extern from "vectors.h":
    # Adds the chosen rows to the totals.
    void add_rows "cantstop_add_rows" (
        float* totals, size_t width, const float* rows, const uint16_t* chosen, size_t count
    ) noexcept nogil
    # Sets the totals to the sum of the first `count` rows, each times its factor.
    void weigh_rows "cantstop_weigh_rows" (
        float* totals, size_t width, const float* rows, const float* factors, size_t count
    ) noexcept nogil
