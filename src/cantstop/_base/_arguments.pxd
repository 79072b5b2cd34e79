from cpython.object cimport PyObject


cdef extern from "cantstop/_base/_small_int.h":
    # The value of a small positive int, without a call. Anything else gives 0 or a huge number.
    size_t small_int "cantstop_small_int"(PyObject* value) noexcept


cpdef object integer(value, name)
cpdef object bounded(value, name, low, high, error=*)
cpdef tuple sequence(values, name, Py_ssize_t limit)
cpdef tuple integers(values, name, Py_ssize_t limit)
cpdef list entries(mapping, name, Py_ssize_t limit)
cpdef tuple checked_dice(dice, int sides, int count)
cpdef bint is_bool(value) except -1
cdef list first_few(values, Py_ssize_t limit)
