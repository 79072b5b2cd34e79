cimport cython

from cantstop._expert.judge cimport Evaluator
from cantstop._engine._kernel cimport Rulebook
from cantstop._core._rules cimport Rules


@cython.final
cdef class Model:
    cdef readonly Rules rules
    cdef Evaluator evaluator
    cdef float* weights  # the board network's, then the turn network's
    cdef Py_ssize_t weight_count
    cdef void* memory


cdef enum:
    MOST_MODELS = 64


@cython.final
cdef class ModelSet:
    cdef readonly tuple models
    cdef int count
    cdef const Rulebook* books[MOST_MODELS]
    cdef const Evaluator* evaluators[MOST_MODELS]

    # The evaluator for these players, heights, markers and columns to win, or NULL.
    cdef const Evaluator* find(self, const Rulebook* book) noexcept nogil
