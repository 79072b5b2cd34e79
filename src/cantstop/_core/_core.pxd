cimport cython
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM
from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

from .._engine._dice cimport Candidate, Entry, Move, Reading, Steps
from .._engine._kernel cimport CANDIDATES, MAX_PLAYERS, Board, Roll, Rulebook, Turn
from .._engine._random cimport SeededDice

cdef enum:
    STANDARD_DICE = 4  # what the kernel plays


@cython.final
cdef class RollTable:
    cdef int sides, count  # of the dice
    cdef tuple groups  # how many dice are alike in each group
    cdef int roll_count, throw_count
    cdef uint16_t* roll_of_throw
    cdef tuple dice  # by roll
    cdef tuple weighted  # (dice, ways) by roll
    cdef PairingTable pairings  # the standard ones, once they are asked for
    # For the kernel, and so for four dice only.
    cdef Roll* rolls
    cdef PyObject** move_lists  # by roll and offer, each filled in when first asked for


@cython.final
cdef class PairingTable:
    cdef tuple pairings  # by roll: each pairing, as groups of numbers
    cdef Entry* entries
    cdef Candidate* candidates
    cdef Reading* readings
    cdef Steps* steps
    cdef unsigned longest  # the most steps in a move


cdef tuple move_of(unsigned first, unsigned second)
cdef tuple unpacked(Move move)
cdef Move packed(tuple move) except *
cdef tuple list_moves(RollTable table, unsigned roll, unsigned offered)


cdef inline tuple moves_of(RollTable table, unsigned roll, unsigned offered):
    """The moves in a mask from the kernel's `offers`, as Python sees them."""
    cdef PyObject* known
    with cython.critical_section(table):
        known = table.move_lists[roll << CANDIDATES | offered]
    if known:
        return <tuple>known
    return list_moves(table, roll, offered)


cdef enum:
    MAX_VARIANTS = 32

cdef enum Hook:  # in the order of _variant.HOOKS
    SETUP, MOVES, LANDING, MAY_STOP, AFTER_ADVANCE, AFTER_STOP, AFTER_BUST, OUTCOME
    PAIRINGS, CHOICES, AFTER_CHOICE, AFTER_TURN, SCORES, FEATURES, CHOICE_NAMES
    AFTER_ANSWER, BEFORE_TURN, AFTER_ROLL, BEFORE_STOP, MAY_CLIMB, LABELS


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
    # For _purity.pxi: how often it was asked, and what it reads outside the game.
    cdef size_t asks
    cdef object outside
    cdef bint suspect


@cython.final
@cython.no_gc_clear
cdef class Rules:
    cdef Rulebook book  # its `rolls` are NULL unless there are four dice alike, on their columns
    cdef RollTable table
    cdef PairingTable own_pairings  # if a variant reads the dice its own way
    # A bit for each Hook that some variant overrides. Other dice than four alike, and other
    # columns than theirs, count as PAIRINGS.
    cdef unsigned hooked
    cdef bint in_kernel  # whether the game is the kernel's alone, once it has been set up
    cdef bint interrupts  # whether a hook may put a question, or act between the engine's steps
    cdef uint8_t partners[MAX_PLAYERS]  # by player: a bit for each who wins with them
    cdef tuple overrides  # by Hook: its Overrides, in order
    cdef object chain  # the compiled hooks, which _play/_chain.pxi looks for on first use
    cdef tuple fields  # the constructor's arguments; None for columns and sides that follow
    cdef tuple identities  # of the variants: all that tells one from another
    cdef object board_columns
    cdef Py_hash_t hash
    cdef uint64_t key  # what `State.key` starts from; 0 until it is needed


cpdef Rules rules_or_standard(rules)
cdef PairingTable pairings_of(Rules rules)


cdef inline bint is_hooked(Rules rules, Hook hook) noexcept nogil:
    return rules.hooked >> <int>hook & 1


cdef inline Override override_of(Rules rules, Hook hook, Py_ssize_t index):
    cdef PyObject* chain = PyTuple_GET_ITEM(rules.overrides, <int>hook)
    return <Override>PyTuple_GET_ITEM(<object>chain, index)


@cython.final
@cython.no_gc_clear
cdef class SharedBoard:  # what the States between two stops have in common
    cdef Rules rules
    # The flags stand beside the rules, so that most calls touch one line of the cache.
    cdef uint8_t resigned  # a bit for each player
    cdef uint8_t plain  # whether the kernel alone plays on from here
    cdef uint8_t goes_on  # known not to be over, whatever the turn
    cdef uint8_t has_agenda  # see _agenda.pxi
    cdef uint8_t ended  # where the rules `interrupt`: whether the last action ended a turn
    # These serve _cache.pxi, and are 0 unless the board belongs to one State, made for a hook.
    cdef uint8_t watched
    cdef uint8_t reads
    cdef uint8_t unasked  # how many `outcome` hooks have yet to judge that State
    cdef tuple data  # (key, value) pairs, sorted; then (None, agenda) if there is one
    cdef list views  # the mappings that hooks have asked for
    cdef Board board


@cython.final
@cython.no_gc_clear
cdef class State:
    cdef SharedBoard shared
    cdef Turn turn


# Compiled code must take a caller's State through this before it reads the fields above: the
# caller may be a hook, whose answer is cached by what it has read.
cpdef State checked_state(state)

# For the package's compiled code. These check nothing, and run no hook.
cdef SharedBoard share(Rules rules, const Board* board, tuple data, unsigned resigned=*)
cdef State state_of(SharedBoard shared, const Turn* turn)

# These follow every hook. The caller has made sure that the action is legal.
cdef State opening(Rules rules, unsigned first=*)
cdef tuple moves_for(State state, unsigned roll)
cdef bint stop_allowed(State state) except -1
cdef tuple choices_of(State state)
cdef tuple scores_of(State state)
cdef State rolled(State state, unsigned roll)
cdef State advanced(State state, tuple move)
cdef State stopped(State state)
cdef State chosen(State state, str name)
cdef tuple weights_of(State state)  # in DRAW: one for each of `choices_of`
cdef str drawn_answer(State state, SeededDice* dice)
# Whether the action that made `after` ended a turn. `passed` is as for `ends_turn`.
cdef bint turn_ended(State before, State after, bint passed) noexcept


cdef extern from "cantstop/_engine/simd/_vectors.h":
    enum:
        PORTABLE "CANTSTOP_PORTABLE"
        AVX2 "CANTSTOP_AVX2"
        NEON "CANTSTOP_NEON"

# The path in use. Tests change it, so a job that depends on one path reads it once.
cdef int chosen_path
