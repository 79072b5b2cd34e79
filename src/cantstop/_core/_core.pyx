"""Rules and State. They and their hooks need each other's fields, so they are one module."""

cimport cython
from cpython.dict cimport PyDict_Next, PyDict_SetItem
from cpython.exc cimport PyErr_CheckSignals
from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Check
from cpython.tuple cimport (
    PyTuple_CheckExact,
    PyTuple_GET_ITEM,
    PyTuple_GET_SIZE,
    PyTuple_New,
    PyTuple_SET_ITEM,
)
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport UINT8_MAX, UINT16_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset, strlen, strncmp

from .._base._arguments cimport (
    bounded,
    checked_dice,
    entries,
    first_few,
    integer,
    integers,
    is_bool,
    sequence,
    small_int,
)
from .._base._memory cimport allocate, release
from .._engine cimport _dice as table, _kernel as kernel
from .._engine._compiler cimport static_assert
from .._engine._dice cimport (
    MAX_CANDIDATES,
    MAX_DICE,
    MAX_GROUPS,
    MAX_STEPS,
    MAX_THROWS,
    MIN_DICE,
    NEVER,
    Entry,
    Move,
    length,
)
from .._engine._kernel cimport (
    CANDIDATES,
    DECIDE,
    MAX_HEIGHT,
    MAX_MARKERS,
    MAX_PLAYERS,
    MAX_SIDES,
    MIN_SIDES,
    MOVE,
    OVER,
    ROLL,
    ROW,
    Board,
    Roll,
    Rulebook,
    Turn,
    bit,
    claim,
    has,
    pair_up,
    place,
)
from .._engine._position cimport (
    ASK,
    CHOOSE,
    CHOOSE_WITH_DICE,
    DRAW,
    NOTHING,
    Position,
    actor,
    claimant,
    ends_turn,
    resting_phase,
    set_marker,
    set_token,
)
from .._engine._random cimport key_of, next_draw, scramble
from ._public cimport publish, replace_constructor

import copyreg
import os
from functools import cache
from itertools import combinations

from .._base._errors import (
    CantStopError,
    IllegalActionError,
    InvalidRulesError,
    InvalidStateError,
    VariantError,
    show,
    show_move,
)
from .._base._pause import pause
from ._phase import Phase
from .hooks._declaring import check_instance
from .hooks._identity import identity_of
from .hooks._variant import HOOKS, Variant, hooks_of

include "_sizes.pxi"
include "state/_written.pxi"
include "rules/_rolls.pxi"
include "rules/_pairings.pxi"
include "hooks/_answers.pxi"
include "rules/_equipment.pxi"
include "rules/_rules.pxi"
include "hooks/_calls.pxi"
include "state/_parts.pxi"
include "state/_agenda.pxi"
include "state/_transitions.pxi"
include "state/_proceeding.pxi"
include "state/_moves.pxi"
include "state/_outcome.pxi"
include "hooks/_queries.pxi"
include "hooks/_cache.pxi"
include "hooks/_purity.pxi"
include "state/_views.pxi"
include "state/_refusals.pxi"
include "state/_replace.pxi"
include "state/_edits.pxi"
include "state/_branches.pxi"
include "state/_state.pxi"
include "_perft.pxi"
include "_vector_path.pxi"
