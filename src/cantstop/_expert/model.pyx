# cython: boundscheck=False, wraparound=False, cdivision=True
"""The two networks for one set of rules, and the memory that holds them."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uintptr_t
from libc.string cimport memcmp

from cantstop._expert.inputs cimport InputRows, lay_out
from cantstop._expert.judge cimport Evaluator, count_outcomes, list_risks
from cantstop._expert.network cimport WIDE, Dense, Network
from cantstop._engine._kernel cimport Rulebook
from cantstop._core._rules cimport Rules

from cantstop._core._errors import CantStopError

cdef enum:
    MOST_SIDES = 8  # bounds the table of risks, and the inputs that are on at once
    ALIGNMENT = 64
    UNIT = 4096  # a stored weight is a 16-bit number of 4096ths


cdef Py_ssize_t network_size(int rows) noexcept:
    cdef Py_ssize_t size = sizeof(Dense) // sizeof(float)
    return size + rows * <Py_ssize_t>WIDE


cdef Network network_at(float* weights, int rows) noexcept:
    return Network(<Dense*>(weights + rows * <Py_ssize_t>WIDE), weights)


def packed_size(Rules rules not None):
    """The bytes that the weights for some rules take. Refuses rules that no model can learn."""
    cdef InputRows layout
    if rules.variants or rules.occupied != "stack":
        raise CantStopError("a model cannot learn variants, or any occupied rule but 'stack'")
    if rules.book.sides > MOST_SIDES or rules.heights != rules.heights[::-1]:
        raise CantStopError(
            f"a model needs a board that is its own mirror image, and dice of at most "
            f"{<int>MOST_SIDES} sides; these heights are {rules.heights}"
        )
    lay_out(&rules.book, &layout)
    return 2 * (network_size(layout.board_rows) + network_size(layout.turn_rows))


@cython.final
cdef class Model:
    """Weights for some rules, from their packed form."""

    def __cinit__(self, Rules rules not None, bytes packed not None):
        cdef const unsigned char* stored = packed
        cdef InputRows* layout = &self.evaluator.layout
        cdef Py_ssize_t each, size = packed_size(rules)
        if len(packed) != size:
            raise CantStopError(f"these rules need {size} bytes of weights, not {len(packed)}")
        self.rules = rules
        self.weight_count = size // 2
        self.memory = PyMem_Calloc(
            self.weight_count + (rules.book.columns >> 2) + 1 + ALIGNMENT, sizeof(float)
        )
        if not self.memory:
            raise MemoryError
        self.weights = <float*>((<uintptr_t>self.memory | ALIGNMENT - 1) + 1)
        for each in range(self.weight_count):
            self.weights[each] = (
                <float>(stored[2 * each] + 256 * <signed char>stored[2 * each + 1]) / <float>UNIT
            )
        lay_out(&rules.book, layout)
        self.evaluator.board_network = network_at(self.weights, layout.board_rows)
        self.evaluator.turn_network = network_at(
            self.weights + network_size(layout.board_rows), layout.turn_rows
        )
        self.evaluator.outcomes = count_outcomes(&rules.book)
        self.evaluator.risks = self.weights + self.weight_count
        list_risks(&rules.book, self.evaluator.risks)

    def __dealloc__(self):
        PyMem_Free(self.memory)

    def pack(self):
        """The weights as they are stored, each rounded to the nearest that can be."""
        cdef bytearray packed = bytearray(2 * self.weight_count)
        cdef Py_ssize_t each
        cdef int raised
        for each in range(self.weight_count):
            raised = <int>min(max(self.weights[each] * <double>UNIT + 32768.5, 0.0), 65535.0)
            packed[2 * each], packed[2 * each + 1] = raised & 255, raised >> 8 ^ 128
        return bytes(packed)


@cython.final
cdef class ModelSet:
    """Models that can be looked up by their rules without the GIL."""

    def __cinit__(self, tuple models not None):
        cdef Model model
        if len(models) > MOST_MODELS:
            raise CantStopError(f"at most {<int>MOST_MODELS} models fit, not {len(models)}")
        for item in models:
            model = <Model?>item
            self.books[self.count] = &model.rules.book
            self.evaluators[self.count] = &model.evaluator
            self.count += 1
        self.models = models

    cdef const Evaluator* find(self, const Rulebook* book) noexcept nogil:
        cdef const Rulebook* known
        cdef int each
        for each in range(self.count):
            known = self.books[each]
            if (
                known.players == book.players
                and known.columns_to_win == book.columns_to_win
                and known.markers == book.markers
                and memcmp(known.top, book.top, sizeof(book.top)) == 0
            ):
                return self.evaluators[each]
        return NULL
