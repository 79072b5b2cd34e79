"""A small neural network, which sees a position and its mirror image.

The first layer is a sum of rows, each of which holds the weights for both images. The second
weighs the sum and the difference of the two results. Every vector path gives the same bits.
"""

from libc.stdint cimport uint64_t


cdef extern from "cantstop/_expert/network/layers.h" nogil:
    enum:
        WIDE "CANTSTOP_WIDE"  # first-layer units for each image
        BOTH "CANTSTOP_BOTH"  # the floats in a row
        DEEP "CANTSTOP_DEEP"  # second-layer units for each image
        OUTPUTS "CANTSTOP_OUTPUTS"

    ctypedef struct Dense "cantstop_Dense":  # the later layers; floats only
        float of_sum[WIDE][DEEP]
        float of_difference[WIDE][DEEP]
        float bias[DEEP]
        float output[DEEP][OUTPUTS]
        float output_bias[OUTPUTS]

    ctypedef struct Input "cantstop_Input":
        int row
        float share

    ctypedef struct Activity "cantstop_Activity":
        float first[BOTH]  # the sums of the rows
        float second[2][DEEP]  # by image
        float outputs[OUTPUTS]
        uint64_t active  # a bit for each first-layer unit that is positive in either image

    # Sets BOTH floats to some others plus each input's share of its row.
    void add_inputs "cantstop_add_inputs" (
        int path, float* to, const float* start, const float* rows, const Input* inputs, int count
    ) noexcept
    # From `first` to the rest of an Activity.
    void forward "cantstop_forward" (int path, const Dense* dense, Activity* activity) noexcept
    # Adds one example to the gradients, given the error of each output.
    void backprop "cantstop_backprop" (
        int path, const Dense* dense, const Activity* activity, const float* errors,
        Dense* of_dense, float* of_rows, const Input* inputs, int count
    ) noexcept
    # One step of Adam (Kingma and Ba), which clears the gradient. Counts are multiples of 16.
    void adam "cantstop_adam" (
        int path, float* weights, float* gradient, float* momentum, float* variance, size_t count,
        float rate, float limit
    ) noexcept
    # Copies weights, each to the nearest multiple of a power of two.
    void round_weights "cantstop_round_weights" (
        int path, float* to, const float* weights, size_t count, float unit
    ) noexcept


cdef struct Network:
    float* rows  # the first layer
    Dense* dense
    int row_count
    int extra  # the first of the rows for what variants add; `row_count` if there are none
