# cython: cdivision=True
"""What runs once for each action of a game, or for each letter of a saved one."""

from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.string cimport strlen, strncmp

from .._core._core cimport (
    Rules, SharedBoard, State, checked_state, choices_of, moves_for, scores_of, stop_allowed,
    turn_ended,
)
from .._engine._dice cimport MAX_DICE, MAX_STEPS
from .._engine._kernel cimport MOVE, ROLL as TURN_BEGINS, ROW, has, lowest
from .._engine._position cimport DRAW, claimant
from .._engine._random cimport key_of, scramble, throw_of

from enum import Enum
from json import dumps
from json.encoder import encode_basestring_ascii
from zlib import crc32

from .. import events
from .._base._errors import FormatError, IllegalActionError, show
from .._core._core import agenda_of, settled_by
from .._formats._data import whole

cdef enum:
    ACTIONS = 1_000_000

MAX_ACTIONS = ACTIONS

cdef enum:  # the parts of a Step, which _record.py describes
    KIND, VALUE, STATE, ROLLS, DRAWS, DRAW_COUNT

Kind = Enum(
    "Kind", ["ROLL", "TYPED_ROLL", "ADVANCE", "STOP", "CHOOSE", "FORFEIT", "RESIGN", "OPENING"],
    module=__name__,
)

cdef object ROLL = Kind.ROLL, TYPED_ROLL = Kind.TYPED_ROLL
cdef object ADVANCE = Kind.ADVANCE, STOP = Kind.STOP
cdef object CHOOSE = Kind.CHOOSE, FORFEIT = Kind.FORFEIT, RESIGN = Kind.RESIGN

include "_throws.pxi"
include "_saved_actions.pxi"
include "_narration.pxi"
include "_trail.pxi"
