cimport cython
from cpython.object cimport PyObject

from .._core._rules cimport Rules
from .._engine._kernel cimport Rulebook
from .inputs cimport MAX_FEATURES, Feature, InputRows
from .layers cimport Network
from .routes cimport Routes
from .worth cimport Head

cdef enum:
    BOARD, TURN  # the two networks
    # A weight is a 16-bit number of 4096ths. Floats add those without rounding, so a first layer
    # that is updated row by row is exactly the one that would be summed afresh.
    UNIT = 4096


cdef struct Evaluator:  # all that has been learnt about one set of rules
    InputRows layout
    Network networks[2]
    Head head
    bint hooked  # whether the networks are shown the seat and the features
    bint mirrored  # whether the two images share their rows
    int view_rows  # how many extra rows each seat's view takes
    Routes routes
    Feature features[MAX_FEATURES]
    PyObject* places  # a dict: the number of the feature for each key, or for a key and indices
    PyObject* labels  # a dict: the row for a feature's number and a value that is no number


@cython.final
cdef class Networks:
    cdef readonly Rules rules
    cdef readonly object architecture
    cdef Evaluator evaluator
    cdef dict places, labels
    cdef bytes packed  # until the weights are first needed
    cdef float* weights  # the board network's, then the turn network's
    cdef Py_ssize_t weight_count
    cdef void* memory

    cdef const Evaluator* unpack(self) except NULL
    # The row that the second image sees for a row of a network, if the images share their rows.
    cdef int mirror(self, int network, int row) noexcept nogil


cdef tuple key_of_game(const Rulebook* book)


cdef inline float strength_of(int network) noexcept nogil:
    """What a network's outputs are multiplied by. One roll changes little."""
    return 1 if network == BOARD else 0.25
