"""Compiled twins that use every hook and every setter, and some that are wrong."""

from cantstop cimport kernel
from cantstop.kernel cimport NOTHING, OVER, Hooks, Move, Position


cdef class Meddler(Hooks):
    """See the class of this name in test_cython_interface.py."""

    cdef int players

    def __init__(self, players):
        Hooks.__init__(self, ["turns"])
        self.players = players

    cdef int moves(self, const Position* at, Move* moves, int count) except -1 nogil:
        if kernel.waiting_roll(at) % 5 == 0:
            moves[count] = Move(0, 0)
            count += 1
        if count and moves[0].second:
            moves[count] = Move(0, moves[0].second)
            count += 1
        return count

    cdef int may_stop(self, const Position* at, bint allowed) except -1 nogil:
        return allowed and not kernel.marker(at, 3)

    cdef int after_advance(
        self, const Position* before, Move move, Position* after
    ) except -1 nogil:
        if move.first == 4:
            kernel.set_marker(after, 4, 0)
        elif move.first == 5:
            kernel.set_token(after, kernel.player(after), 5, kernel.marker(after, 5))
        elif not move.first:
            kernel.set_player(after, (kernel.player(after) + 1) % self.players)
        return True

    cdef int after_stop(self, const Position* before, Position* after) except -1 nogil:
        if kernel.claimant(after, 2) == NOTHING:
            return False
        kernel.set_token(after, kernel.claimant(after, 2), 2, 0)
        return True

    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        if roll % 3 == 0 and kernel.turn_begins(after):
            after[0] = before[0]
        return True

    cdef int after_turn(self, const Position* before, Position* after) except -1 nogil:
        kernel.remember(self, after, 0, max(kernel.recall(self, after, 0), 0) + 1)
        return True

    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        return outcome or OVER * (kernel.recall(self, at, 0) >= 30)


cdef class Wrong(Hooks):
    cdef int moves(self, const Position* at, Move* moves, int count) except -1 nogil:
        moves[0] = Move(200, 0)
        return 1

    cdef int may_stop(self, const Position* at, bint allowed) except -1 nogil:
        return False

    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        return OVER | 4
