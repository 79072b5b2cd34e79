cimport cython

from .._core._state cimport State
from ._c_turn cimport SeededDice


@cython.final
cdef class Player:
    cdef readonly object bot
    cdef object choose_move, should_stop, make_choice
    cdef bint compiled  # whether its C methods speak for it
    cdef bint gave_up  # whether its last `play_turn` found no end to the turn

    cdef object action_in(self, State state)
    # Plays what is left of a turn, and appends the actions to `record` unless that is None.
    cdef State play_turn(self, State state, SeededDice* dice, list record)
