# cython: boundscheck=False, wraparound=False, cdivision=True
# cython: optimize.unpack_method_calls=True
"""Playing under any rules: the Referee, the base of the compiled bots, and a bot's turn."""

cimport cython
from libc.stdint cimport INT32_MAX, uint32_t, uint64_t
from libc.string cimport memcmp

from .. cimport kernel as interface
from .._base._memory cimport allocate, release
from .._core._core cimport (
    AFTER_ADVANCE,
    AFTER_BUST,
    AFTER_CHOICE,
    AFTER_ROLL,
    AFTER_STOP,
    AFTER_TURN,
    CHOICE_NAMES,
    CHOICES,
    FEATURES,
    LABELS,
    LANDING,
    MAY_CLIMB,
    MAY_STOP,
    MOVES,
    OUTCOME,
    PAIRINGS,
    SCORES,
    SETUP,
    STANDARD_DICE,
    Hook,
    Override,
    RollTable,
    SharedBoard,
    advanced,
    checked_state,
    choices_of,
    chosen,
    drawn_answer,
    is_hooked,
    move_of,
    moves_for,
    packed,
    pairings_of,
    rolled,
    share,
    state_of,
    stop_allowed,
    stopped,
    turn_ended,
    unpacked,
    weights_of,
)
from .._engine cimport _dice as table, _kernel as kernel
from .._engine._dice cimport MAX_CANDIDATES
from .._engine._kernel cimport DECIDE, MOVE, OVER, Roll, Turn, lowest, offers
from .._engine._position cimport (
    ASK,
    CHOOSE,
    DRAW,
    MAX_MEMORY,
    NOTHING,
    actor,
    ends_turn,
    resting_phase,
)
from .._engine._random cimport key_of
from ..kernel cimport Hooks
from . cimport _c_turn
from ._c_turn cimport next_roll
from ._switch cimport list_offers, may_stop, play_bust, play_stop, two_steps

from types import BuiltinMethodType

from .._base._errors import IllegalActionError, VariantError, show
from .._base._pause import pause
from .._core._core import settled_by, sorted_dice
from ._bot_protocol import check_bot, checked_choice, checked_move, checked_stop
from ._twins import compiled_twin

include "_chain.pxi"
include "_referee.pxi"
include "_bot.pxi"
include "_turns.pxi"
include "_blind_turn.pxi"
include "_stand_in.pxi"
