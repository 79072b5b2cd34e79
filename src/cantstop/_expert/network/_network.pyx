# cython: boundscheck=False, wraparound=False, cdivision=True
"""The networks, and the Judge that values positions by them."""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport INT16_MAX, INT16_MIN, uint16_t, uint8_t, uintptr_t
from libc.string cimport memcmp, memcpy, memset, strncpy

from ..._base._memory cimport allocate, release
from ..._core._core cimport (
    AFTER_ADVANCE,
    AFTER_BUST,
    AFTER_ROLL,
    AFTER_TURN,
    CHOICES,
    LANDING,
    MAY_CLIMB,
    MOVES,
    OUTCOME,
    SCORES,
    Hook,
    SharedBoard,
    chosen_path,
    is_hooked,
    scores_of,
)
from ..._engine cimport _kernel as kernel
from ..._engine._compiler cimport static_assert
from ..._engine._kernel cimport (
    DECIDE,
    MAX_HEIGHT,
    MAX_PLAYERS,
    MOVE,
    OVER,
    ROLL,
    ROW,
    STACK,
    Roll,
    Turn,
    has,
    lowest,
)
from ..._engine._position cimport ASK, CHOOSE, DRAW, actor
from ..._engine._random cimport key_of, scramble, word
from ..._play cimport _switch as switch
from . cimport inputs
from .inputs cimport (
    BOARD_INPUTS,
    ENOUGH_COLUMNS,
    FLAG_ROWS,
    MAX_LEVELS,
    MAX_NUMBER,
    STOP_BARRED,
    STOP_UNUSUAL,
    count_columns,
    lay_out,
    mirrored_row,
    seated,
    show,
    show_board,
    show_change,
    show_flags,
    show_number,
    show_turn,
)
from .layers cimport BOTH, DEEP, OUTPUTS, WIDE, Activity, Dense, Network, add_inputs, forward
from .routes cimport (
    MAX_FORKS,
    Fork,
    Routes,
    Standing,
    is_shut_out,
    measure,
    route_rows,
    show_routes,
)
from .worth cimport (
    BLIND,
    OR_DRAW,
    SCORE,
    TURNS,
    WIN,
    add_worth,
    apply_outputs,
    blend,
    can_win,
    exponential,
    init_head,
    lead,
    merit,
    room,
    set_prior,
)

from ..._base._errors import CantStopError
from ..._base._errors import show as quoted
from ..._core._core import agenda_of

include "networks.pxi"
include "position_facts.pxi"
include "data_inputs.pxi"
include "viewing.pxi"
include "formula.pxi"
include "judge.pxi"
include "rating.pxi"
include "questions.pxi"
include "lookahead.pxi"
