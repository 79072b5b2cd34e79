from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_CheckExact, PyTuple_GET_ITEM, PyTuple_GET_SIZE

from .._engine._kernel cimport Rulebook


cdef extern from "_small_int.h":
    # The value of a small positive int, without a call. Anything else gives 0 or a huge number.
    size_t small_int "cantstop_small_int"(PyObject* value) noexcept


cpdef object integer(value, name)
cpdef object bounded(value, name, low, high, error=*)
cpdef tuple sequence(values, name, Py_ssize_t limit)
cpdef tuple integers(values, name, Py_ssize_t limit)
cpdef list entries(mapping, name, Py_ssize_t limit)
cdef int read_any_roll(const Rulebook* book, dice) except -1


cdef inline int read_roll(const Rulebook* book, dice) except -1:
    """The index in `book.rolls` of four dice given by a caller."""
    cdef size_t a, b, c, d, sides = book.sides
    if PyTuple_CheckExact(dice) and PyTuple_GET_SIZE(dice) == 4:
        a = small_int(PyTuple_GET_ITEM(dice, 0)) - 1
        b = small_int(PyTuple_GET_ITEM(dice, 1)) - 1
        c = small_int(PyTuple_GET_ITEM(dice, 2)) - 1
        d = small_int(PyTuple_GET_ITEM(dice, 3)) - 1
        if a < sides and b < sides and c < sides and d < sides:
            return book.roll_of_throw[((a * sides + b) * sides + c) * sides + d]
    return read_any_roll(book, dice)
