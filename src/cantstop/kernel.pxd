# cython: boundscheck=False, wraparound=False, cdivision=True
"""The rules for your own Cython code: ``from cantstop cimport kernel``.

Only `load` and `to_state` need the GIL, and only `load` checks its arguments. Names that begin
with an underscore are private.
"""

from cpython.object cimport PyObject

from ._engine cimport _kernel


cdef enum:
    MAX_MOVES = 6  # for one roll
    # Of this file and the kernel, which callers compile in. A test gives the new value.
    _CHECKSUM = 61870325


cdef struct Move:
    unsigned char first
    unsigned char second  # 0 in a move of one step


cdef struct Position:  # copied by assignment
    PyObject* _origin
    const _kernel.Rulebook* _book
    _kernel.Turn _turn
    _kernel.Board _board


cdef int _load(Position* position, state, int compiled_against) except -1
cdef object to_state(const Position* position)


cdef inline int load(Position* position, state) except -1:
    """Read a State, which must then outlive the position and every copy of it."""
    return _load(position, state, _CHECKSUM)


cdef inline int player(const Position* position) noexcept nogil:
    return position._turn.player


cdef inline bint is_over(const Position* position) noexcept nogil:
    return position._turn.outcome != 0


cdef inline bint has_won(const Position* position, int player) noexcept nogil:
    return _kernel.has(position._turn.outcome, player)


cdef inline int marker(const Position* position, int column) noexcept nogil:
    """The height of the marker on a column, or 0."""
    return position._turn.reach[column] if _kernel.has(position._turn.held, column) else 0


cdef inline int banked(const Position* position, int player, int column) noexcept nogil:
    """The height of a player's token on a column, or 0."""
    return position._board.banked[player][column]


cdef inline int roll_count(const Position* position) noexcept nogil:
    """How many distinct rolls there are. They are numbered as in `Rules.rolls`."""
    return position._book.roll_count


cdef inline double roll_chance(const Position* position, int number) noexcept nogil:
    return <double>position._book.rolls[number].ways / position._book.throw_count


cdef inline int throw_count(const Position* position) noexcept nogil:
    """How many equally likely ways the four dice can fall."""
    return position._book.throw_count


cdef inline int roll_of_throw(const Position* position, int throw) noexcept nogil:
    """The number of a throw's roll. A throw is its dice less one, in base `Rules.sides`."""
    return position._book.roll_of_throw[throw]


cdef inline bint can_roll(const Position* position) noexcept nogil:
    return position._turn.phase != _kernel.MOVE and not is_over(position)


cdef inline bint can_stop(const Position* position) noexcept nogil:
    return (
        position._turn.phase == _kernel.DECIDE
        and not is_over(position)
        and _kernel.may_stop(position._book, &position._board, &position._turn)
    )


cdef inline int legal_moves(const Position* position, Move* moves) noexcept nogil:
    """Write the legal moves, in sorted order, to an array of MAX_MOVES; return their count."""
    if position._turn.phase != _kernel.MOVE or is_over(position):
        return 0
    cdef const _kernel.Roll* dice = &position._book.rolls[position._turn.roll]
    cdef unsigned offered = _kernel.offers(position._book, &position._board, &position._turn, dice)
    cdef int candidate, count = 0
    while offered:
        candidate = _kernel.lowest(offered)
        offered &= offered - 1
        moves[count].first = dice.steps[candidate][0]
        moves[count].second = dice.steps[candidate][1]
        count += 1
    return count


cdef inline bint roll(Position* position, int number) noexcept nogil:
    """Where `can_roll`, take a roll. Return False if it busts, which passes the turn."""
    if _kernel.busts(&position._turn, &position._book.rolls[number]):
        _kernel.pass_turn(position._book, &position._board, &position._turn)
        return False
    _kernel.await_move(&position._turn, number)
    return True


cdef inline void advance(Position* position, Move move) noexcept nogil:
    """Play one of the `legal_moves`."""
    _kernel.advance(position._book, &position._board, &position._turn, move.first, move.second)


cdef inline void stop(Position* position) noexcept nogil:
    """Where `can_stop`, stop."""
    _kernel.stop(position._book, &position._board, &position._turn)
