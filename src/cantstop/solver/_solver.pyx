# cython: boundscheck=False, wraparound=False, cdivision=True
"""Solving by a table: for one or two players, under rules that the kernel alone plays."""

cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy, memset

from .._base._memory cimport allocate, release
from .._core._core cimport Rules, State, checked_state
from .._core._public cimport publish
from .._engine._kernel cimport (
    CANDIDATES,
    MAX_MARKERS,
    MOVE,
    OVER,
    ROLL,
    ROW,
    STACK,
    Board,
    Roll,
    Rulebook,
    Turn,
    advance,
    begin_game,
    bit,
    claim,
    has,
    landing,
    may_stop,
    offers,
    outcome,
    place,
    stop,
)
from .._exact.plans cimport Plan, Plans, move_number, plan_for
from .._play._play cimport BotState, CompiledBot, free_bot_state, init_bot_state
from ._cells cimport BLOCK, LANES, fill_lanes

import sys

from .._base._errors import CantStopError, FormatError, show

include "_spots.pxi"
include "_value_table.pxi"
include "_climber.pxi"
include "_cycles.pxi"
include "_levels.pxi"
include "_solution.pxi"
