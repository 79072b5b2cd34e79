# cython: boundscheck=False, wraparound=False, cdivision=True
"""What looks ahead with the networks: the Coach, the deep search and the Expert."""

cimport cython
from libc.math cimport INFINITY, NAN, fabs
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..._base._arguments cimport bounded
from ..._base._memory cimport allocate, release
from ..._core._core cimport (
    CHOICES,
    Rules,
    SharedBoard,
    State,
    checked_state,
    choices_of,
    share,
    state_of,
    turn_ended,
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
    OVER,
    ROLL,
    ROW,
    Board,
    Roll,
    Rulebook,
    Turn,
    has,
    lowest,
)
from ..._engine._position cimport ASK, DRAW, Position, actor
from ..._engine._random cimport SeededDice, key_of, word
from ..._exact._exact cimport Graph, Link, Values
from ..._exact.boards cimport (
    Endgame,
    count_boards,
    includes,
    number_boards,
    number_of,
    part_of,
    read_board,
    values_at,
)
from ..._exact.plans cimport Offer, Plan, Plans, clear_plans, move_number, plan_for
from ..._play cimport _switch as switch
from ..._play._c_turn cimport MAX_TURN_ACTIONS, next_roll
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
    check_data,
    check_worth,
    follow,
    init_judge,
    key_of_game,
    look_ahead,
    pick_choice,
    prefers_stop,
    rate_choice,
    rate_moves,
    use_evaluator,
    value,
    value_lost_turn,
    weigh_stop,
)
from ..network.worth cimport SCORE, TURNS, WIN, Worth, add_worth, is_contested, merit

import sys
from itertools import islice
from operator import itemgetter

from ..._base._errors import CantStopError, VariantError, show
from ..._base._workers import check_wanted
from ..._core._core import check_is_rules
from ..._exact.counting import count_ahead, count_by_spaces
from ..model import checked_model, networks_for
from ..weights.file import read_weights
from ..weights.library import SHIPPED, Library
from .shelf import SHELF

include "coach.pxi"
include "quick.pxi"
include "menus.pxi"
include "turn.pxi"
include "endgame.pxi"
include "deep.pxi"
include "partial_graph.pxi"
include "luck.pxi"
include "rollout.pxi"
include "expert.pxi"
