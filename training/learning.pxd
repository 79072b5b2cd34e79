# cython: boundscheck=False, wraparound=False, cdivision=True
"""Backpropagation and Adam for one network."""

from libc.math cimport sqrtf
from libc.string cimport memset

from cantstop._expert.network cimport DEEP, OUTPUTS, WIDE, Activity, Dense, Inputs, Network
from cantstop._expert.vectors cimport weigh_rows


cdef struct Learner:
    # Each array is laid out as the weights are: the first layer's rows, then the Dense.
    Network network
    Py_ssize_t size
    float* gradient
    float* momentum
    float* variance
    float warmth  # corrects the variance for starting at zero
    float to_sum[DEEP][WIDE]  # the second layer, transposed
    float to_difference[DEEP][WIDE]


cdef inline void add_scaled(
    float* target, const float* source, float scale, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t each
    for each in range(count):
        target[each] += scale * source[each]


cdef inline void transpose(Learner* learner) noexcept nogil:
    cdef Py_ssize_t unit, deep
    for unit in range(WIDE):
        for deep in range(DEEP):
            learner.to_sum[deep][unit] = learner.network.dense.of_sum[unit][deep]
            learner.to_difference[deep][unit] = learner.network.dense.of_difference[unit][deep]


cdef inline void backprop_rows(
    float* rows, const Inputs* inputs, int image, const float* errors
) noexcept nogil:
    cdef float error[WIDE]  # a copy, which the compiler knows that no row overlaps
    cdef float* row
    cdef Py_ssize_t each
    for each in range(WIDE):
        error[each] = errors[each]
    for each in range(inputs.count):
        add_scaled(rows + inputs.rows[image][each] * <Py_ssize_t>WIDE, error, 1, WIDE)
    for each in range(inputs.dial_count):
        row = rows + inputs.dials[each].row * <Py_ssize_t>WIDE
        add_scaled(row, error, inputs.dials[each].shares[0], WIDE)
        add_scaled(row + <Py_ssize_t>WIDE, error, inputs.dials[each].shares[1], WIDE)


cdef inline void backprop(
    Learner* learner, const Inputs* inputs, const Activity* activity, const float* errors
) noexcept nogil:
    """Add one example to the gradient, given the error of each output."""
    cdef Dense* dense = <Dense*>(
        learner.gradient + (<float*>learner.network.dense - learner.network.rows)
    )
    cdef float even[DEEP]
    cdef float odd[DEEP]
    cdef float of_sum[WIDE]
    cdef float of_difference[WIDE]
    cdef float first[WIDE]
    cdef float error, straight, mirrored
    cdef Py_ssize_t unit, output
    add_scaled(dense.output_bias, errors, 1, OUTPUTS)
    for unit in range(DEEP):
        straight, mirrored = activity.second[0][unit], activity.second[1][unit]
        add_scaled(dense.output[unit], errors, straight + mirrored, OUTPUTS)
        error = 0
        for output in range(OUTPUTS):
            error += errors[output] * learner.network.dense.output[unit][output]
        even[unit] = error * ((straight > 0) + (mirrored > 0))
        odd[unit] = error * ((straight > 0) - (mirrored > 0))
    add_scaled(dense.bias, even, 1, DEEP)
    for unit in range(WIDE):
        add_scaled(dense.of_sum[unit], even, activity.sums[unit], DEEP)
        add_scaled(dense.of_difference[unit], odd, activity.differences[unit], DEEP)
    weigh_rows(of_sum, WIDE, <float*>learner.to_sum, even, DEEP)
    weigh_rows(of_difference, WIDE, <float*>learner.to_difference, odd, DEEP)
    for unit in range(WIDE):
        first[unit] = 2 * activity.first[0][unit] * (of_sum[unit] + of_difference[unit])
    backprop_rows(learner.gradient, inputs, 0, first)
    for unit in range(WIDE):
        first[unit] = 2 * activity.first[1][unit] * (of_sum[unit] - of_difference[unit])
    backprop_rows(learner.gradient, inputs, 1, first)


cdef inline void descend(Learner* learner, float rate) noexcept nogil:
    """Take one step of Adam, and clear the gradient."""
    cdef float* weights = learner.network.rows
    cdef float* gradient = learner.gradient
    cdef float* momentum = learner.momentum
    cdef float* variance = learner.variance
    cdef float slope, weight
    cdef Py_ssize_t each
    learner.warmth += <float>0.001 * (1 - learner.warmth)
    rate *= sqrtf(learner.warmth)
    for each in range(learner.size):
        slope = gradient[each] + <float>1e-12  # keeps idle weights clear of slow subnormal numbers
        momentum[each] += <float>0.1 * (slope - momentum[each])
        variance[each] += <float>0.001 * (slope * slope - variance[each])
        weight = weights[each] - rate * momentum[each] / (sqrtf(variance[each]) + <float>1e-4)
        weights[each] = min(max(weight, <float>-7.99), <float>7.99)  # what a file can hold
    memset(gradient, 0, learner.size * sizeof(float))
    transpose(learner)
