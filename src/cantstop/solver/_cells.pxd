"""The solver's inner loop, in C so that one text can serve plain doubles and each vector path.

Every form does the same arithmetic in the same order, so all give the same bits.
"""

from .._core._core cimport chosen_path
from .._exact.plans cimport Offer, Plan


cdef extern from "cantstop/solver/_cells.h":
    void fill_lanes_on(
        int path, const Plan* plan, const Offer* offers, const size_t* leaps, const double* bust,
        const double* stop, double* cell, unsigned lanes
    ) noexcept nogil


cdef enum:
    BLOCK = 8
    LANES = 32


cdef inline void fill_lanes(
    const Plan* plan, const Offer* offers, const size_t* leaps, const double* bust,
    const double* stop, double* cell, unsigned lanes
) noexcept nogil:
    """Set each lane of a cell to the worth of stopping or of rolling, whichever is more.

    A move leads to the cell that is `leaps[move]` further on. `lanes` is 1, or a multiple of BLOCK
    up to LANES with the cell aligned to 32 bytes.
    """
    fill_lanes_on(chosen_path, plan, offers, leaps, bust, stop, cell, lanes)
