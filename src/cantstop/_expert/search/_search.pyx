# cython: boundscheck=False, wraparound=False, cdivision=True
"""What looks ahead with the networks: the Coach, the deep search and the Expert."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from ..._base._arguments cimport bounded
from ..._base._memory cimport allocate, release
from ..._core._core cimport (
    CHOICES,
    STANDARD_DICE,
    Rules,
    State,
    checked_state,
    choices_of,
    move_of,
    share,
    state_of,
    unpacked,
)
from ..._core._public cimport publish
from ..._engine cimport _kernel as kernel
from ..._engine._dice cimport MAX_CANDIDATES, Move
from ..._engine._kernel cimport (
    CANDIDATES,
    DECIDE,
    MAX_HEIGHT,
    MAX_MARKERS,
    MAX_PLAYERS,
    MOVE,
    ROLL,
    ROW,
    Board,
    Roll,
    Rulebook,
    Turn,
    has,
    lowest,
)
from ..._engine._position cimport Position, ends_turn
from ..._engine._random cimport key_of, scramble, word
from ..._exact._exact cimport Graph, Values
from ..._play._c_turn cimport MAX_TURN_ACTIONS, SeededDice, next_roll
from ..._play._play cimport BotState, CompiledBot, Referee
from ..network._network cimport (
    DEEPEST,
    Evaluator,
    Judge,
    Networks,
    Prospect,
    Rated,
    Scope,
    aim_of,
    begin,
    best_move,
    follow,
    init_judge,
    key_of_game,
    list_moves,
    look_ahead,
    pick_choice,
    play_move,
    play_roll,
    play_stop,
    prefers_stop,
    rate_choice,
    rate_moves,
    use_evaluator,
    value,
    value_lost_turn,
    value_start,
    weigh_stop,
)
from ..network.worth cimport SCORE, TURNS, WIN, Worth, blend, is_contested, merit
from .deep_boards cimport (
    Endgame,
    count_boards,
    includes,
    number_boards,
    number_of,
    part_of,
    read_board,
    values_at,
)

import sys
from operator import itemgetter
from threading import local

from ..._base._errors import CantStopError, VariantError, show
from ..._core._core import check_is_rules
from ..._exact.counting import count_ahead, count_by_spaces
from ..model import checked_model, networks_for
from ..weights.file import read_weights
from ..weights.library import SHIPPED, Library

include "coach.pxi"
include "deep.pxi"
include "expert.pxi"
