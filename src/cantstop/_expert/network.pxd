# cython: boundscheck=False, wraparound=False, cdivision=True
"""A small neural network that gives a position and its mirror image the same answer.

Both images pass through one sparse first layer. The second layer weighs the sum and the difference
of the two results, which halves its work. No sum is ever reordered, so every processor gets the
same bits.
"""

from libc.stdint cimport uint16_t

from cantstop._expert.vectors cimport add_rows, weigh_rows

cdef enum:
    WIDE = 64  # first-layer units per image
    DEEP = 32  # second-layer units per image
    OUTPUTS = 8
    MAX_INPUTS = 128
    MAX_DIALS = 2


cdef struct Dense:  # floats only
    float of_sum[WIDE][DEEP]
    float of_difference[WIDE][DEEP]
    float bias[DEEP]
    float output[DEEP][OUTPUTS]
    float output_bias[OUTPUTS]


cdef struct Network:
    Dense* dense
    float* rows  # the first layer: WIDE floats for each input


cdef struct Dial:  # a number, given as a blend of two neighbouring rows
    int row
    float shares[2]


cdef struct Inputs:
    int count
    int dial_count
    uint16_t rows[2][MAX_INPUTS]  # by image
    Dial dials[MAX_DIALS]


cdef struct Activity:
    float first[2][WIDE]  # by image, before squaring
    float sums[WIDE]
    float differences[WIDE]
    float second[2][DEEP]
    float outputs[OUTPUTS]


cdef inline void switch_on(Inputs* inputs, int row, int mirrored, bint on) noexcept nogil:
    inputs.rows[0][inputs.count] = row
    inputs.rows[1][inputs.count] = mirrored
    inputs.count += on


cdef inline void set_dial(Inputs* inputs, int first_row, int rows, float share) noexcept nogil:
    """Add a number from 0 to 1, spread over some rows."""
    cdef float place = share * (rows - 1)
    cdef int below = min(<int>place, rows - 2)
    cdef Dial* dial = &inputs.dials[inputs.dial_count]
    dial.row, dial.shares[0], dial.shares[1] = first_row + below, below + 1 - place, place - below
    inputs.dial_count += 1


cdef inline float positive(float x) noexcept nogil:
    return x if x > <float>0 else <float>0


cdef inline float exponential(float x) noexcept nogil:
    """Close to e ** x from -30 to 30, and level beyond. The C library's differs by platform."""
    cdef double y = min(max(x, <float>-30), <float>30) / 64.0
    cdef int _
    y = 1 + y * (1 + y * (1 / 2.0 + y * (1 / 6.0 + y * (1 / 24.0))))
    for _ in range(6):
        y *= y
    return <float>y


cdef inline void first_layer(
    const Network* network, const Inputs* inputs, Activity* activity
) noexcept nogil:
    cdef float dialled[WIDE]
    cdef float blended[WIDE]
    cdef const Dial* dial
    cdef Py_ssize_t each, unit
    for unit in range(WIDE):
        dialled[unit] = 0
    for each in range(inputs.dial_count):
        dial = &inputs.dials[each]
        weigh_rows(blended, WIDE, network.rows + dial.row * <Py_ssize_t>WIDE, dial.shares, 2)
        for unit in range(WIDE):
            dialled[unit] += blended[unit]
    for each in range(2):
        for unit in range(WIDE):
            activity.first[each][unit] = dialled[unit]
        add_rows(activity.first[each], WIDE, network.rows, inputs.rows[each], inputs.count)
        for unit in range(WIDE):
            activity.first[each][unit] = positive(activity.first[each][unit])


cdef inline void run(
    const Network* network, const Inputs* inputs, Activity* activity
) noexcept nogil:
    cdef const Dense* dense = network.dense
    cdef float even[DEEP]
    cdef float odd[DEEP]
    cdef float straight, mirrored
    cdef Py_ssize_t unit
    first_layer(network, inputs, activity)
    for unit in range(WIDE):
        straight = activity.first[0][unit] * activity.first[0][unit]
        mirrored = activity.first[1][unit] * activity.first[1][unit]
        activity.sums[unit] = straight + mirrored
        activity.differences[unit] = straight - mirrored
    weigh_rows(even, DEEP, <const float*>dense.of_sum, activity.sums, WIDE)
    weigh_rows(odd, DEEP, <const float*>dense.of_difference, activity.differences, WIDE)
    for unit in range(DEEP):
        activity.second[0][unit] = positive(dense.bias[unit] + even[unit] + odd[unit])
        activity.second[1][unit] = positive(dense.bias[unit] + even[unit] - odd[unit])
        even[unit] = activity.second[0][unit] + activity.second[1][unit]
    weigh_rows(activity.outputs, OUTPUTS, <const float*>dense.output, even, DEEP)
    for unit in range(OUTPUTS):
        activity.outputs[unit] += dense.output_bias[unit]
