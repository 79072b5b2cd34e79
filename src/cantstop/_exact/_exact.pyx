# cython: boundscheck=False, wraparound=False, cdivision=True
"""Exact values: the graph of the positions that play can reach."""

from libc.math cimport fabs
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from .._base._memory cimport allocate, release
from .._core._core cimport (
    AFTER_ADVANCE,
    CHOICES,
    LANDING,
    Rules,
    SharedBoard,
    State,
    checked_state,
    is_hooked,
    scores_of,
    unpacked,
    weights_of,
)
from .._engine cimport _kernel as kernel
from .._engine._dice cimport MAX_CANDIDATES, Move
from .._engine._kernel cimport DECIDE, MOVE, OVER, ROLL, Rulebook
from .._engine._position cimport ASK, DRAW, MAX_MEMORY, NOTHING, actor
from .._engine._random cimport scramble

from .._base._errors import CantStopError, FormatError, show
from .._base._pause import pause

include "graph_store.pxi"
include "graph_values.pxi"
include "graph.pxi"
