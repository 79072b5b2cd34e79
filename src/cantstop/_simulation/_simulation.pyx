# cython: boundscheck=False, wraparound=False, cdivision=True
"""Plays the games of a Match, in the fastest of three ways that can. All give the same games."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from cpython.time cimport PyTime_MonotonicRaw, PyTime_t
from libc.stdint cimport (
    UINT8_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
)
from libc.string cimport memcpy, memset

from .._base._memory cimport allocate, release
from .._core._core cimport (
    PORTABLE, SCORES, Rules, State, checked_state, chosen_path, is_hooked, scores_of,
)
from .._engine cimport _kernel as kernel
from .._engine._compiler cimport static_assert
from .._engine._dice cimport Move
from .._engine._kernel cimport MAX_PLAYERS, OVER, ROLL, ROW, Roll, Rulebook
from .._engine._position cimport Position
from .._engine._random cimport SeededDice, key_of, scramble, word
from .._play._c_turn cimport BUSTED, ENDED, GAVE_UP, next_roll, play_turn
from .._play._play cimport (
    BotState, Chain, CompiledBot, Player, Referee, free_bot_state, init_bot_state, is_compiled_bot,
)
from .._play._switch cimport play_bust, play_stop
from ..bots._bots cimport Random, random_choice, random_stop
from ..kernel cimport Hooks
from ._lane_setup cimport add_strategy, board_fits, read_strategy, set_rules
from ._sweep cimport (
    LANE_SEATS, SPLITMIX_STEP, Games, LaneVariants, Strategy, following, set_position,
)

from array import array

from .._base._pause import pause
from .._base._workers import check_wanted, current_run
from .._play._bot_protocol import bot_for_game
from .._play._play import is_compiled
from ._tally import Batch, Tally

cdef enum:
    GAMES_WORTH_A_VECTOR = 16
    NANOSECONDS_BETWEEN_CHECKS = 25_000_000
    CACHE_LINE = 64


def play(match, games):
    """The Batch of a range of a Match's games."""
    if len(games) >= GAMES_WORTH_A_VECTOR and fits_vectors(match):
        return VectorLanes(match, games).play()
    return (Lanes if needs_no_python(match) else Host)(match, games).play()


def needs_no_python(match):
    cdef State start = checked_state(match.start)
    return (
        are_compiled(match.bots) and not is_hooked(start.shared.rules, SCORES)
        and is_compiled(start)
    )


def are_compiled(bots):
    return all([is_compiled_bot(bot) for bot in bots])


def nth_seed(uint64_t seed, uint64_t n):
    """The seed of a simulation's game number `n`."""
    return word(key_of(seed), n)


def sides_of(Rules rules not None):
    """The sets of seats that win together, each as a bit for each seat."""
    cdef unsigned seat
    return sorted({rules.partners[seat] | 1 << seat for seat in range(rules.book.players)})


include "_ledger.pxi"
include "_lanes.pxi"
include "_vector.pxi"
include "_stepwise.pxi"
