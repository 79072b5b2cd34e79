"""A compiled rule under which solitaire can be lost."""

from cantstop cimport kernel
from cantstop.kernel cimport NOTHING, OVER, Hooks, Position

from dataclasses import dataclass

from cantstop import Variant


@dataclass(frozen=True)
class SuddenDeath(Variant):
    def after_bust(self, before, dice, after):
        return after.with_data({"dead": 1})

    def outcome(self, state, winners):
        return () if "dead" in state.data else winners

    def features(self, state, player, features):
        return (*features, "dead" in state.data)

    def __compiled__(self, rules):
        return Twin(keys=["dead"])


cdef class Twin(Hooks):
    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        kernel.remember(self, after, 0, 1)
        return True

    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        return outcome if kernel.recall(self, at, 0) == NOTHING else <int>OVER
