# cython: boundscheck=False, wraparound=False, cdivision=True
"""An episode's seeded choices, and `Batch`, which steps many games without the GIL."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from cpython.object cimport PyObject
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ..._base._arguments cimport bounded
from ..._base._memory cimport allocate, release
from ..._core._core cimport (
    MOVES, PAIRINGS, PORTABLE, Rules, State, checked_state, chosen_path, is_hooked, packed,
    unpacked,
)
from ..._engine cimport _kernel as kernel
from ..._engine._compiler cimport prefetch
from ..._engine._dice cimport MAX_CANDIDATES, MAX_GROUPS, Entry, Move
from ..._engine._kernel cimport (
    CANDIDATES, DECIDE, MAX_PLAYERS, MOVE, OVER, ROLL, ROW, STACK, Rulebook, Turn, lowest,
)
from ..._engine._position cimport Position, resting_phase
from ..._engine._random cimport SeededDice, key_of, throw_of, word
from ..._play._c_turn cimport ENDED, GAVE_UP, MAX_TURN_ACTIONS, next_roll, play_turn
from ..._play._play cimport (
    BotState, CompiledBot, Referee, free_bot_state, init_bot_state, is_compiled_bot,
)
from ..._play._switch cimport (
    list_moves, may_stop, play_bust, play_move, play_roll, play_stop, referee_if_needed,
)
from ..._simulation cimport _sweep as simulator
from ..._simulation._lane_setup cimport add_strategy, board_fits, read_strategy, set_rules
from ..._simulation._sweep cimport LANE_COLUMNS, SPLITMIX_STEP, Strategy
from ...encoding._arrays cimport address
from ...encoding._layout cimport (
    ROLL_ACTION, STOP_ACTION, Features, Layout, find_features, layout_of, write_features,
    write_marker, write_observation, write_phase,
)

import numpy as np

from ..._base._errors import VariantError
from ...encoding import Encoding

include "_seeds.pxi"
include "_games.pxi"
include "_numbering.pxi"
include "_queues.pxi"
include "_opponents.pxi"
include "_stepping.pxi"
include "_batch.pxi"
