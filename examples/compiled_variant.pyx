"""A house rule with a compiled twin. Build it with: cythonize -i compiled_variant.pyx"""

from cantstop cimport kernel
from cantstop.kernel cimport NOTHING, OVER, Hooks, Position

from dataclasses import dataclass

from cantstop import Variant


@dataclass(frozen=True)
class Strikes(Variant):
    """For two players: so many busts lose the game."""

    limit: object = 3

    def after_bust(self, before, dice, after):
        key = f"strikes.{before.player}"
        return after.with_data({key: after.data.get(key, 0) + 1})

    def outcome(self, state, winners):
        for player in 0, 1:
            if state.data.get(f"strikes.{player}", 0) >= self.limit:
                return (1 - player,)
        return winners

    def __compiled__(self, rules):
        return CompiledStrikes(self.limit)


cdef class CompiledStrikes(Hooks):
    cdef int limit

    def __init__(self, limit):
        Hooks.__init__(self, keys=["strikes.0", "strikes.1"])
        self.limit = limit

    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        cdef int player = kernel.player(before)
        cdef int strikes = kernel.recall(self, after, player)
        kernel.remember(self, after, player, 1 if strikes == NOTHING else strikes + 1)
        return True

    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        cdef int player
        for player in range(2):
            if max(kernel.recall(self, at, player), 0) >= self.limit:
                return OVER | 1 << (1 - player)
        return outcome
