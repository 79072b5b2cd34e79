"""The solver's inner loop, in C so that one text can serve plain doubles and each vector path.

Every form does the same arithmetic in the same order, so all give the same bits.
"""

from libc.stdint cimport uint16_t, uint32_t

from .._core._core cimport chosen_path


cdef extern from "cantstop/solver/_cells.h":
    enum:
        MOST_MOVES  # three pairings, each split by the last marker

    ctypedef struct Offer:  # the rolls that offer the same moves
        double chance
        uint16_t count
        uint16_t moves[MOST_MOVES]  # the first also fills any unused places

    ctypedef struct Plan:  # what the next roll can bring
        double bust
        # Its offers begin at starts[0] with one move, at starts[1] with two, at starts[2] with
        # three and at starts[3] with more. They end at starts[4].
        uint32_t starts[5]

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
