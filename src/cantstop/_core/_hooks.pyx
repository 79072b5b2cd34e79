"""Calling variants' hooks, and knowing which of them are running on this thread."""

cimport cython
from cpython.object cimport PyObject

from ._rules cimport MOVES, is_hooked

from ._errors import VariantError, show
from ._variant import HOOKS


cdef extern from "Python.h":
    PyObject* PyThreadState_GetDict()

cdef enum:
    MAX_MOVES = 100_000  # more than the largest board has


@cython.final
@cython.internal
@cython.freelist(8)
cdef class Call:
    cdef Rules rules
    cdef Hook hook
    cdef Py_ssize_t index


cdef list running():
    """The hook calls under way on this thread, the innermost last."""
    # On the heap: greenlets move the C stack, which would leave a chain through it dangling.
    cdef PyObject* thread = PyThreadState_GetDict()
    if not thread:
        raise MemoryError
    calls = (<dict>thread).get(Call)
    return (<dict>thread).setdefault(Call, []) if calls is None else calls


cdef Py_ssize_t in_force(Rules rules, Hook hook) except -1:
    """How many of a hook's overrides apply: inside one of them, only those before it."""
    cdef Call call
    if not is_hooked(rules, hook):
        return 0
    for call in reversed(running()):
        if call.hook == hook and (call.rules is rules or call.rules == rules):
            return call.index
    return len(<tuple>rules.overrides[<int>hook])


cdef object call_hook(Rules rules, Hook hook, Py_ssize_t index, tuple arguments):
    cdef list calls = running()
    cdef Call call = Call.__new__(Call)
    call.rules, call.hook, call.index = rules, hook, index
    calls.append(call)
    try:
        answer = rules.overrides[<int>hook][index][1](*arguments)
        if hook == MOVES and type(answer) is not tuple and hasattr(answer, "__iter__"):
            # A generator's body is part of the hook, so it must run before the call ends.
            answer = listed_moves(answer)
    finally:
        calls.pop()
    if hook == MOVES and type(answer) is tuple and len(<tuple>answer) > MAX_MOVES:
        raise bad_answer(rules, hook, index, answer, f"that is more than {<int>MAX_MOVES} moves")
    return answer


cdef object listed_moves(moves):
    cdef list listed = []
    if isinstance(moves, (str, bytes)):
        return moves
    for move in moves:
        listed.append(move)
        if len(listed) > MAX_MOVES:
            break
    return tuple(listed)


cdef object bad_answer(Rules rules, Hook hook, Py_ssize_t index, answer, problem):
    """The error for a hook that returned something impossible."""
    name = type(rules.overrides[<int>hook][index][0]).__name__
    return VariantError(f"{name}.{HOOKS[<int>hook]} returned {show(answer)}: {problem}")
