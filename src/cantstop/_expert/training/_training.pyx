# cython: boundscheck=False, wraparound=False, cdivision=True
"""Self-play and gradient descent."""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport sqrtf
from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memcpy, memset

from ..._base._memory cimport allocate, release
from ..._core._core cimport (
    AFTER_ADVANCE,
    AFTER_BUST,
    AFTER_ROLL,
    AFTER_STOP,
    AFTER_TURN,
    BEFORE_STOP,
    BEFORE_TURN,
    CHOICES,
    LANDING,
    MAY_CLIMB,
    MOVES,
    SCORES,
    Hook,
    chosen_path,
    is_hooked,
    opening,
)
from ..._engine cimport _kernel as kernel
from ..._engine._dice cimport MAX_CANDIDATES, Move
from ..._engine._kernel cimport DECIDE, MAX_PLAYERS, MOVE, ROLL, Board, Rulebook
from ..._engine._position cimport ASK, CHOOSE, DRAW, Position, actor
from ..._engine._random cimport key_of, word
from ..._play cimport _switch as switch
from ..._play._play cimport Referee
from ..network._network cimport (
    BOARD,
    DENSE_START,
    TURN,
    UNIT,
    Evaluator,
    Judge,
    Networks,
    Prospect,
    Rated,
    Scope,
    add_up_rolls,
    appraise,
    begin,
    best_choice,
    best_move,
    clear_caches,
    describe_start,
    describe_turn,
    dice_bust,
    follow,
    frame_question,
    init_judge,
    knows_question,
    odds_of,
    play_on,
    prefers_stop,
    random_weight,
    rate_choice,
    strength_of,
    value_start,
    weigh_answers,
)
from ..network.inputs cimport MAX_INPUTS, InputRows, Inputs
from ..network.layers cimport (
    BOTH,
    DEEP,
    OUTPUTS,
    WIDE,
    Activity,
    Dense,
    Input,
    Network,
    adam,
    add_inputs,
    backprop,
    forward,
    round_weights,
)
from ..network.worth cimport (
    SCORE,
    WIN,
    Head,
    Worth,
    add_worth,
    apply_outputs,
    blend,
    can_draw,
    is_contested,
    list_errors,
)

from ..._base._errors import CantStopError

include "examples.pxi"
include "learner.pxi"
include "selfplay.pxi"
include "lessons.pxi"
