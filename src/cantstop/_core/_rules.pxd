cimport cython

from .._engine._kernel cimport Rulebook
from ._rolls cimport PairingTable, RollTable

cdef enum:
    MAX_VARIANTS = 32

cdef enum Hook:  # in the order of _variant.HOOKS
    SETUP, MOVES, LANDING, MAY_STOP, AFTER_ADVANCE, AFTER_STOP, AFTER_BUST, OUTCOME
    PAIRINGS, CHOICES, AFTER_CHOICE, AFTER_TURN, SCORES, FEATURES, CHOICE_NAMES


@cython.final
cdef class Override:  # one variant's version of one hook
    cdef object variant, method
    cdef Hook hook
    cdef Py_ssize_t index  # among the overrides of that hook
    cdef Py_ssize_t size  # how many `features` it gives, once that is known
    # For _cache.pxi: the parts of a State that the hook has been seen to read, and its answers.
    cdef bint caches
    cdef unsigned reads
    cdef list answers
    cdef Py_ssize_t misses


@cython.final
@cython.no_gc_clear
cdef class Rules:
    cdef Rulebook book  # its `rolls` are NULL unless there are four dice
    cdef RollTable table
    cdef PairingTable own_pairings  # if a variant reads the dice its own way
    # A bit for each Hook that some variant overrides. Other dice than four count as PAIRINGS.
    cdef unsigned hooked
    cdef bint in_kernel  # whether the game is the kernel's alone, once it has been set up
    cdef tuple overrides  # by Hook: its Overrides, in order
    cdef object chain  # the compiled hooks, which _game/_chain.pxi looks for on first use
    cdef tuple fields  # the constructor's arguments
    cdef Py_hash_t hash


cpdef Rules rules_or_standard(rules)
cdef PairingTable pairings_of(Rules rules)
cdef object bad_answer(Override override, answer, problem)
cdef object listed(answer, Py_ssize_t limit)
cdef tuple checked_names(Override override, answer)


cdef inline bint is_hooked(Rules rules, Hook hook) noexcept nogil:
    return rules.hooked >> <int>hook & 1


cdef inline Override override_of(Rules rules, Hook hook, Py_ssize_t index):
    return <Override>(<tuple>rules.overrides[<int>hook])[index]
