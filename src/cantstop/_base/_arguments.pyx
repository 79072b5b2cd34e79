"""Reading what callers pass, before any of it is narrowed to a C integer."""

from cpython.number cimport PyIndex_Check, PyNumber_Index
from cpython.sequence cimport PySequence_Check

from ._errors import CantStopError, IllegalActionError, show

MAX_SEED = 2**64 - 1


cpdef object integer(value, name):
    """Anything with ``__index__``, but not a bool, as a plain int."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not PyIndex_Check(value):
        raise TypeError(f"{name} must be an integer, not {show(value)}")
    return PyNumber_Index(value)


cpdef object bounded(value, name, low, high, error=CantStopError):
    """An integer from low to high."""
    value = integer(value, name)
    if not low <= value <= high:
        raise error(f"{name} must be from {low} to {high}, not {show(value)}")
    return value


cdef list first_few(values, Py_ssize_t limit):
    cdef list few = []
    for value in values:
        few.append(value)
        if len(few) > limit:
            break
    return few


cpdef tuple sequence(values, name, Py_ssize_t limit):
    """The items of a sequence, which may be endless: reading stops at one over the limit."""
    if type(values) is not tuple and type(values) is not list:
        if not PySequence_Check(values) or isinstance(values, str) or hasattr(values, "keys"):
            raise TypeError(f"{name} must be a sequence such as a tuple, not {show(values)}")
    return tuple(first_few(values, limit))


cpdef tuple integers(values, name, Py_ssize_t limit):
    """The same, for a sequence of integers."""
    cdef tuple items = sequence(values, name, limit)
    for item in items:
        if type(item) is not int:
            return tuple([integer(each, f"each item of {name}") for each in items])
    return items


cpdef list entries(mapping, name, Py_ssize_t limit):
    """The same, for the (key, value) pairs of a mapping."""
    if not isinstance(mapping, dict) and not hasattr(mapping, "items"):
        raise TypeError(f"{name} must be a mapping such as a dict, not {show(mapping)}")
    return first_few(mapping.items(), limit)


cpdef tuple checked_dice(dice, int sides, int count):
    """The faces of a roll, in the order given."""
    cdef tuple faces = integers(dice, "dice", count)
    if len(faces) != count or min(faces) < 1 or max(faces) > sides:
        number = ("two", "three", "four", "five", "six")[count - 2]
        raise IllegalActionError(
            f"a roll is {number} dice, each from 1 to {sides}, not {show(dice)}", "bad_dice"
        )
    return faces


cpdef bint is_bool(value) except -1:
    """Python's, or NumPy's."""
    if type(value) is bool:
        return True
    return type(value).__name__ in ("bool", "bool_") and type(value).__module__ == "numpy"
