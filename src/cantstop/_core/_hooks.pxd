from ._rules cimport Hook, Rules


cdef Py_ssize_t in_force(Rules rules, Hook hook) except -1
cdef object call_hook(Rules rules, Hook hook, Py_ssize_t index, tuple arguments)
cdef object bad_answer(Rules rules, Hook hook, Py_ssize_t index, answer, problem)
