cimport cython

from .._engine._kernel cimport Rulebook
from ._rolls cimport RollTable

cdef enum Hook:  # in the order of _variant.HOOKS
    SETUP, MOVES, LANDING, MAY_STOP, AFTER_ADVANCE, AFTER_STOP, AFTER_BUST, OUTCOME


@cython.final
@cython.no_gc_clear
cdef class Rules:
    cdef Rulebook book
    cdef RollTable table
    cdef unsigned hooked  # a bit for each Hook that some variant overrides; 0 is the fast path
    cdef tuple overrides  # by Hook: the (variant, bound method) pairs, in order
    cdef tuple fields  # the constructor's six arguments
    cdef Py_hash_t hash


cdef Rules rules_or_standard(rules)


cdef inline bint is_hooked(Rules rules, Hook hook) noexcept:
    return rules.hooked >> <int>hook & 1
