# cython: boundscheck=False, wraparound=False, cdivision=True
"""The rules for your own Cython code: ``from cantstop cimport kernel``.

Only `load` and `to_state` need the GIL, and only `load` checks its arguments. Names that begin
with an underscore are private.
"""

from ._engine cimport _dice, _kernel, _position

cdef enum:
    MAX_MOVES = 6  # for one roll of the standard dice
    MAX_HOOK_MOVES = _dice.MAX_CANDIDATES  # the room in the array that `Hooks.moves` is given
    OVER = _kernel.OVER  # an outcome is 0 during play, and else this plus 1 << each winner
    NOTHING = _position.NOTHING
    # Of this file and what it includes, which callers compile in. A test gives the new value.
    _CHECKSUM = 1621303734


cdef enum:  # a twin that declares what it reacts to is not asked at other moments
    _TOPS = 1  # `after_advance` with a marker on a top; of `before` it reads the board and player
    _FREE_MARKERS = 2  # `may_stop` while a marker can be placed
    _CLAIMS = 4  # `outcome` once the claims have changed
    _TURN_ENDS = 8  # `after_stop`, `after_bust` and `after_turn`, which claim no column
    _ANYTHING = 255  # it has declared nothing


cdef struct Move:
    unsigned char first
    unsigned char second  # 0 in a move of one step


ctypedef _position.Position Position  # copied by assignment; its fields are private


cdef class Hooks:
    cdef tuple _keys
    cdef int _slots[_position.MAX_MEMORY]  # by key: its place in a Position's memory
    cdef bint _linked
    cdef unsigned _reacts  # to what: a mask of the moments above
    cdef str _kind  # its name, if the vector lanes have a version of it
    cdef int _amount  # its one setting there

    # Edit the array, and return the new count.
    cdef int moves(self, const Position* at, Move* moves, int count) except -1 nogil
    cdef int may_stop(self, const Position* at, bint allowed) except -1 nogil
    # These four edit `after`, and return whether they have.
    cdef int after_advance(self, const Position* before, Move move, Position* after) except -1 nogil
    cdef int after_stop(self, const Position* before, Position* after) except -1 nogil
    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil
    cdef int after_turn(self, const Position* before, Position* after) except -1 nogil
    cdef int outcome(self, const Position* at, int outcome) except -1 nogil


cdef int _load(Position* position, state, int compiled_against) except -1
cdef object to_state(const Position* position)


cdef inline int load(Position* position, state) except -1:
    """Read a State, which must then outlive the position and every copy of it."""
    return _load(position, state, _CHECKSUM)


cdef inline int player(const Position* position) noexcept nogil:
    return position.turn.player


cdef inline bint is_over(const Position* position) noexcept nogil:
    return position.turn.outcome != 0


cdef inline bint has_won(const Position* position, int player) noexcept nogil:
    return _kernel.has(position.turn.outcome, player)


cdef inline int marker(const Position* position, int column) noexcept nogil:
    """The height of the marker on a column, or 0."""
    return position.turn.reach[column] if _kernel.has(position.turn.held, column) else 0


cdef inline int banked(const Position* position, int player, int column) noexcept nogil:
    """The height of a player's token on a column, or 0."""
    return position.board.banked[player][column]


cdef inline int claimant(const Position* position, int column) noexcept nogil:
    """Who has claimed a column, or NOTHING."""
    return _position.claimant(position.book, &position.board, column)


cdef inline int waiting_roll(const Position* position) noexcept nogil:
    """The number of the roll that waits for a move, or NOTHING."""
    return position.turn.roll if position.turn.phase == _kernel.MOVE else NOTHING


cdef inline int roll_count(const Position* position) noexcept nogil:
    """How many distinct rolls there are. They are numbered as in `Rules.rolls`."""
    return position.book.roll_count


cdef inline double roll_chance(const Position* position, int number) noexcept nogil:
    return <double>position.book.rolls[number].ways / position.book.throw_count


cdef inline int throw_count(const Position* position) noexcept nogil:
    """How many equally likely ways the dice can fall."""
    return position.book.throw_count


cdef inline int roll_of_throw(const Position* position, int throw) noexcept nogil:
    """The number of a throw's roll. A throw is its dice less one, in base `Rules.sides`."""
    return position.book.roll_of_throw[throw]


cdef inline bint can_roll(const Position* position) noexcept nogil:
    return position.turn.phase != _kernel.MOVE and not is_over(position)


cdef inline bint can_stop(const Position* position) noexcept nogil:
    return (
        position.turn.phase == _kernel.DECIDE
        and not is_over(position)
        and _kernel.may_stop(position.book, &position.board, &position.turn)
    )


cdef inline int legal_moves(const Position* position, Move* moves) noexcept nogil:
    """Write the legal moves, in sorted order, to an array of MAX_MOVES; return their count."""
    if position.turn.phase != _kernel.MOVE or is_over(position):
        return 0
    cdef const _kernel.Roll* dice = &position.book.rolls[position.turn.roll]
    cdef unsigned offered = _kernel.offers(position.book, &position.board, &position.turn, dice)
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
    if _kernel.busts(&position.turn, &position.book.rolls[number]):
        _kernel.pass_turn(position.book, &position.board, &position.turn)
        return False
    _kernel.await_move(&position.turn, number)
    return True


cdef inline void advance(Position* position, Move move) noexcept nogil:
    """Play one of the `legal_moves`."""
    _kernel.advance(position.book, &position.board, &position.turn, move.first, move.second)


cdef inline void stop(Position* position) noexcept nogil:
    """Where `can_stop`, stop."""
    _kernel.stop(position.book, &position.board, &position.turn)


# The rest is for the methods of Hooks.

cdef inline bint turn_begins(const Position* position) noexcept nogil:
    """Whether the phase is ROLL."""
    return position.turn.phase == _kernel.ROLL and not is_over(position)


cdef inline void set_token(Position* position, int player, int column, int height) noexcept nogil:
    """Move a token, unless a rival has claimed the column. On the top, it claims the column."""
    _position.set_token(position, player, column, height)


cdef inline void set_marker(Position* position, int column, int height) noexcept nogil:
    """Move a marker, or place a free one. At or below the player's token, it comes off."""
    _position.set_marker(position, column, height)


cdef inline void set_player(Position* position, int player) noexcept nogil:
    """Take the markers off, and let a player's turn begin."""
    _position.set_player(position, player)


cdef inline int recall(Hooks hooks, const Position* position, int key) noexcept nogil:
    """The value in `State.data` of the hooks' key of this number, or NOTHING."""
    return position.memory[hooks._slots[key]]


cdef inline void remember(Hooks hooks, Position* position, int key, int value) noexcept nogil:
    """Set that value to 0 or more, or remove it with NOTHING."""
    position.memory[hooks._slots[key]] = value
