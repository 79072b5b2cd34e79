# cython: cdivision=True
"""The compiled bots."""

cimport cython
from libc.limits cimport INT_MAX, INT_MIN
from libc.stdint cimport uint32_t

from .._base._arguments cimport bounded, sequence
from .._core._core cimport (
    AFTER_ROLL,
    AFTER_STOP,
    AFTER_TURN,
    MAY_CLIMB,
    MOVES,
    OUTCOME,
    State,
    checked_state,
    choices_of,
    is_hooked,
)
from .._core._public cimport publish
from .._engine cimport _kernel as kernel
from .._engine._compiler cimport static_assert
from .._engine._dice cimport MAX_CANDIDATES, Move, length
from .._engine._kernel cimport CANDIDATES, MIN_SIDES, Board, Roll, Rulebook, Turn, bit, has
from .._engine._position cimport CHOOSE, DRAW, Position
from .._engine._random cimport key_of
from .._play._play cimport BotState, Referee

import os
from copy import copy
from copyreg import __newobj__
from numbers import Real
from weakref import WeakValueDictionary

from .._base._errors import CantStopError, show
from .._core._limits import MAX_SEED

include "_random_bot.pxi"
include "_published.pxi"
