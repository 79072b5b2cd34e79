# cython: boundscheck=False, wraparound=False, cdivision=True
"""A whole position under any rules, and the one definition of the end of a turn."""

from libc.stdint cimport int32_t, uint32_t

from . cimport _kernel as kernel
from ._kernel cimport DECIDE, ROLL, Board, Rulebook, Turn, bit, has, lowest

cdef enum:
    # The keys of State.data that compiled variants may use between them. More would take a
    # Position past 256 bytes, where compilers copy it several times as slowly.
    MAX_MEMORY = 8
    NOTHING = -1  # in memory: the key is absent

cdef enum:  # more values of Turn.phase, which only variants lead to
    CHOOSE = 3
    CHOOSE_WITH_DICE = 4
    ASK = 5  # `Turn.asked` must answer a question
    DRAW = 6  # chance must


cdef struct Position:  # copied by assignment
    Turn turn
    Board board
    int32_t memory[MAX_MEMORY]
    const Rulebook* book
    void* origin  # a borrowed SharedBoard: the Rules, the rest of the data, and who has resigned
    bint compiled  # whether it can be played on without Python


cdef inline bint ends_turn(const Turn* before, const Turn* after, bint passed) noexcept nogil:
    """Whether an action ended a turn. `passed` is for those that can lead from ROLL to ROLL
    and do so: a roll, which then has bust, and a forfeit."""
    return (
        after.outcome
        or after.player != before.player
        or (after.phase == ROLL and (passed or before.phase != ROLL))
    )


cdef inline unsigned actor(const Turn* turn) noexcept nogil:
    """Who must act. `Turn.player` is whose turn it is."""
    return turn.asked if turn.phase == ASK else turn.player


cdef inline int resting_phase(const Turn* turn) noexcept nogil:
    return DECIDE if turn.held else ROLL


cdef inline int claimant(const Rulebook* book, const Board* board, unsigned column) noexcept nogil:
    """Who has claimed a column, or NOTHING."""
    cdef int player
    if has(board.claimed, column):
        for player in range(book.players):
            if board.banked[player][column]:
                return player
    return NOTHING


cdef inline void set_marker(Position* at, unsigned column, unsigned height) noexcept nogil:
    """Put a marker on an open column. At or below the player's token, it comes off."""
    cdef Turn* turn = &at.turn
    cdef unsigned token = at.board.banked[turn.player][column]
    cdef uint32_t rest = turn.held & ~bit(column)
    if height > token and not has(at.board.claimed, column):
        rest |= bit(column)
    turn.reach[column] = height if has(rest, column) else token
    turn.held, turn.free = 0, at.book.markers
    turn.playable = at.book.columns & ~at.board.claimed
    while rest:
        kernel.place(at.book, turn, lowest(rest), turn.reach[lowest(rest)])
        rest &= rest - 1
    if turn.held and turn.phase == ROLL:
        turn.phase = DECIDE


cdef inline void set_token(
    Position* at, unsigned player, unsigned column, unsigned height
) noexcept nogil:
    """Move a token on a column that no rival has claimed. On the top, it claims the column."""
    if has(at.board.claimed, column) and at.board.banked[player][column]:
        at.board.claimed ^= bit(column)
        at.board.claim_count[player] -= 1
    if not has(at.board.claimed, column):
        at.board.banked[player][column] = height
        if height == at.book.top[column]:
            kernel.claim(at.book, &at.board, player, column)
    set_marker(at, column, at.turn.reach[column] if has(at.turn.held, column) else 0)


cdef inline void set_player(Position* at, unsigned player) noexcept nogil:
    """Take the markers off, and let a player's turn begin."""
    cdef unsigned outcome = at.turn.outcome
    kernel.begin_turn(at.book, &at.board, &at.turn, player)
    at.turn.outcome = outcome
