from ._rules cimport Hook, Override, Rules


cdef enum:
    MAX_MOVES = 100_000  # from a `moves` hook: more than the largest board has


cdef Py_ssize_t in_force(Rules rules, Hook hook) except -1
cdef bint in_a_hook(Rules rules, unsigned hooks) except -1
cdef bytes context_of(Rules rules, Hook hook)
cdef object call_hook(Rules rules, Override override, tuple arguments)
