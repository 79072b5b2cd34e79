# Calling variants' hooks, and knowing which of them are running on this thread.

cdef extern from "Python.h":
    object PyObject_Call(object callable, object arguments, PyObject* keywords)
    PyObject* PyThreadState_GetDict()

cdef extern from *:
    const bint FREE_THREADING "CYTHON_COMPILING_IN_CPYTHON_FREETHREADING"

cdef enum:
    MAX_MOVES = 100_000  # from a `moves` hook: more than the largest board has
    ORDERED = 1 << <int>SCORES | 1 << <int>FEATURES
    # A generator's body is part of its hook, so it must run before the call ends.
    ITERABLE = 1 << <int>MOVES | 1 << <int>CHOICES | 1 << <int>CHOICE_NAMES | ORDERED


@cython.final
@cython.internal
@cython.freelist(8)
cdef class Call:
    cdef Rules rules
    cdef Hook hook
    cdef Py_ssize_t index
    cdef bint nested  # whether the engine's answers to it depended on which hooks are running


# How many calls are under way on all threads, where the GIL guards the count. At 0, which is
# usual, nobody need look for this thread's.
cdef Py_ssize_t under_way = 0


cdef list running():
    """The hook calls under way on this thread, the innermost last."""
    # On the heap: greenlets move the C stack, which would leave a chain through it dangling.
    cdef PyObject* thread = PyThreadState_GetDict()
    if not thread:
        raise MemoryError
    calls = (<dict>thread).get(Call)
    return (<dict>thread).setdefault(Call, []) if calls is None else calls


cdef Call innermost(Rules rules, unsigned hooks):
    """The latest call of one of some hooks under these rules, or None."""
    cdef Call call
    for call in reversed(running()):
        call.nested = True
        if hooks >> <int>call.hook & 1 and (call.rules is rules or call.rules == rules):
            return call
    return None


cdef inline Py_ssize_t in_force(Rules rules, Hook hook) except -1:
    """How many of a hook's overrides apply: inside one of them, only those before it."""
    if not is_hooked(rules, hook):
        return 0
    if FREE_THREADING or under_way:
        call = innermost(rules, 1u << <int>hook)
        if call is not None:
            return (<Call>call).index
    return PyTuple_GET_SIZE(<object>PyTuple_GET_ITEM(rules.overrides, <int>hook))


cdef inline bint in_a_hook(Rules rules, unsigned hooks) except -1:
    return (FREE_THREADING or under_way) and innermost(rules, hooks) is not None


cdef bytes context_of(Rules rules, Hook hook):
    """What else decides the engine's answers to a hook, as a key; None if that is too much."""
    cdef Call call
    cdef list others = []
    if not (FREE_THREADING or under_way):
        return b""
    for call in running():
        if call.rules is not rules:
            return None
        if call.hook != hook:
            others += <int>call.hook, call.index
    return bytes(others)


cdef object call_hook(Rules rules, Override override, tuple arguments, bint* nested=NULL):
    global under_way
    cdef list calls = running()
    cdef Call call = Call.__new__(Call)
    call.rules, call.hook, call.index = rules, override.hook, override.index
    calls.append(call)
    if not FREE_THREADING:
        under_way += 1
    try:
        answer = PyObject_Call(override.method, arguments, NULL)
        if ORDERED >> <int>override.hook & 1 and isinstance(answer, (dict, set, frozenset)):
            return answer  # to be refused: its keys are not what was meant
        return listed(answer, MAX_MOVES) if ITERABLE >> <int>override.hook & 1 else answer
    finally:
        if not FREE_THREADING:
            under_way -= 1
        calls.pop()
        if nested:
            nested[0] = call.nested
