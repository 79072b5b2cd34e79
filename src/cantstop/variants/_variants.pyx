# cython: boundscheck=False, wraparound=False, cdivision=True
"""The shipped variants again, in C. The tests hold each to the games of its Python class."""

cimport cython
from libc.stdint cimport uint32_t

from .._core._core cimport Rules, pairings_of
from .._engine cimport _kernel as kernel
from .._engine._kernel cimport MAX_PLAYERS, OVER, ROLL, STACK, bit, has, lowest
from .._engine._position cimport NOTHING, claimant, set_player, set_token
from ..kernel cimport (
    _CLAIMS,
    _FREE_MARKERS,
    _TOPS,
    _TURN_ENDS,
    Hooks,
    Move,
    Position,
    recall,
    remember,
)


cdef inline bint turn_goes_on(const Position* at) noexcept nogil:
    return at.turn.phase != ROLL and not at.turn.outcome


@cython.final
cdef class ClaimOnArrival(Hooks):
    def __init__(self):
        self._reacts, self._kind = _TOPS, "claim_on_arrival"

    cdef int after_advance(
        self, const Position* before, Move move, Position* after
    ) except -1 nogil:
        cdef uint32_t tops = kernel.topped(&after.turn)
        if not tops:
            return False
        while tops:
            set_token(after, after.turn.player, lowest(tops), after.book.top[lowest(tops)])
            tops &= tops - 1
        after.turn.phase = kernel.DECIDE
        return True


@cython.final
cdef class BustPenalty(Hooks):
    def __init__(self, unsigned char steps):
        self._reacts, self._kind = _TURN_ENDS, "bust_penalty"
        self._amount = steps

    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        cdef uint32_t rest = before.turn.held & ~after.board.claimed
        cdef unsigned column, player = before.turn.player
        cdef int height
        if turn_goes_on(after):
            return False
        while rest:
            column = lowest(rest)
            rest &= rest - 1
            height = max(after.board.banked[player][column] - self._amount, 0)
            while after.book.occupied != STACK and height and kernel.rival_at(
                after.book, &after.board, &before.turn, column, height
            ):
                height -= 1
            # Quicker than `set_token`: a turn that has just begun has no markers to look after.
            after.board.banked[player][column] = height
            after.turn.reach[column] = after.board.banked[after.turn.player][column]
        return True


@cython.final
cdef class SecondChance(Hooks):
    def __init__(self, unsigned char busts, keys):
        """`keys` has one for each player."""
        Hooks.__init__(self, keys)
        self._reacts, self._kind = _TURN_ENDS, "second_chance"
        self._amount = busts

    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        cdef int used = max(recall(self, before, before.turn.player), 0)
        if used >= self._amount or not before.turn.held or turn_goes_on(after):
            return False
        after[0] = before[0]
        remember(self, after, before.turn.player, used + 1)
        return True


@cython.final
cdef class ExtraTurn(Hooks):
    cdef bint looks_ahead

    def __init__(self, key, bint looks_ahead):
        Hooks.__init__(self, [key])
        self._reacts, self._kind = _TOPS | _TURN_ENDS, "extra_turn"
        self.looks_ahead = looks_ahead

    cdef int after_advance(
        self, const Position* before, Move move, Position* after
    ) except -1 nogil:
        cdef uint32_t arrived = after.board.claimed
        if self.looks_ahead:
            arrived |= kernel.topped(&after.turn)
        arrived &= bit(move.first) | bit(move.second)
        if not arrived or recall(self, after, 0) != NOTHING or not turn_goes_on(after):
            return False
        remember(self, after, 0, before.board.claim_count[before.turn.player])
        return True

    cdef int after_stop(self, const Position* before, Position* after) except -1 nogil:
        cdef unsigned player = before.turn.player
        cdef int held = recall(self, before, 0)
        if turn_goes_on(after):
            return False
        if held == NOTHING:
            held = before.board.claim_count[player]
        remember(self, after, 0, NOTHING)
        if after.board.claim_count[player] > held:
            set_player(after, player)
        return True

    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        return self.after_stop(before, after)

    cdef int after_turn(self, const Position* before, Position* after) except -1 nogil:
        if after.turn.phase != ROLL or recall(self, after, 0) == NOTHING:
            return False
        remember(self, after, 0, NOTHING)
        return True


@cython.final
cdef class UseAllMarkers(Hooks):
    cdef uint32_t reachable  # the columns that some roll offers

    def __init__(self, Rules rules not None):
        cdef int roll
        self._reacts, self._kind = _FREE_MARKERS, "use_all_markers"
        for roll in range(rules.book.roll_count):
            self.reachable |= pairings_of(rules).entries[roll].sums

    cdef int may_stop(self, const Position* at, bint allowed) except -1 nogil:
        return allowed and not at.turn.playable & ~at.turn.held & self.reachable


cdef class Sided(Hooks):
    cdef int count
    cdef unsigned sides[MAX_PLAYERS]  # the players who win together, as masks

    def __init__(self, sides):
        self._reacts, self._kind = _CLAIMS, "judges_claims"
        for side in sides[:MAX_PLAYERS]:
            self.sides[self.count % MAX_PLAYERS] = sum([1 << player for player in side])
            self.count = self.count % MAX_PLAYERS + 1


cdef inline int count_claims(const Position* at, unsigned side) noexcept nogil:
    cdef int player, claims = 0
    for player in range(at.book.players):
        claims += at.board.claim_count[player] * has(side, player)
    return claims


cdef inline uint32_t claims_of(const Position* at, unsigned side) noexcept nogil:
    """A side's claims, with a bit for each column of the board and none for its gaps."""
    cdef uint32_t claims = 0, rest = at.board.claimed, below
    while rest:
        claims |= has(side, claimant(at.book, &at.board, lowest(rest))) << lowest(rest)
        rest &= rest - 1
    rest = ~at.book.columns & ~(bit(lowest(at.book.columns)) - 1)  # the gaps, and all past the end
    while claims >> lowest(rest):
        below = bit(lowest(rest)) - 1
        claims = claims & below | claims >> 1 & ~below
        rest = (rest & rest - 1) >> 1
    return claims


@cython.final
cdef class AdjacentColumns(Sided):
    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        cdef uint32_t row
        cdef int side, _
        for side in range(self.count):
            if count_claims(at, self.sides[side]) < at.book.columns_to_win:
                continue
            row = claims_of(at, self.sides[side])
            for _ in range(at.book.columns_to_win - 1):
                row &= row >> 1
            if row:
                return OVER | self.sides[side]
        return outcome if outcome == OVER else 0


@cython.final
cdef class Teams(Sided):
    cdef bint counts_claims

    def __init__(self, sides, bint counts_claims):
        Sided.__init__(self, sides)
        self.counts_claims = counts_claims

    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        cdef int side
        if outcome > OVER:
            for side in range(self.count):
                outcome |= self.sides[side] if self.sides[side] & outcome else 0
            return outcome
        for side in range(self.count if self.counts_claims else 0):
            if count_claims(at, self.sides[side]) >= at.book.columns_to_win:
                return OVER | self.sides[side]
        return outcome
