"""State: one position, and the checked calls that lead to the next."""

cimport cython
from cpython.dict cimport PyDict_SetItem, PyDict_Update
from cpython.object cimport PyObject, PyTypeObject
from cpython.tuple cimport PyTuple_CheckExact, PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp, memcpy

from .._engine cimport _kernel as kernel
from ._arguments cimport bounded, integers, read_roll, small_int
from ._hooks cimport bad_answer, call_hook, in_force
from .._engine._kernel cimport CANDIDATES, DECIDE, MOVE, OVER, ROLL, Roll, Rulebook, has
from ._position cimport heights_on, read_board, read_data, read_markers, read_only
from ._public cimport publish, replace_constructor
from ._rolls cimport moves_of
from ._rules cimport (
    AFTER_ADVANCE,
    AFTER_BUST,
    AFTER_STOP,
    LANDING,
    MAY_STOP,
    MOVES,
    OUTCOME,
    SETUP,
    Hook,
    is_hooked,
    rules_or_standard,
)

from ._errors import (
    CantStopError,
    IllegalActionError,
    InvalidStateError,
    VariantError,
    show,
    show_move,
)
from ._phase import Phase

# These need State's fields and State needs them, so they are compiled as one module.
include "_transitions.pxi"
include "_moves.pxi"
include "_outcome.pxi"
include "_refusals.pxi"
include "_replace.pxi"

cdef extern from "Python.h":
    int PyArg_ParseTupleAndKeywords(PyObject*, PyObject*, const char*, char**, ...) except 0

cdef tuple PHASES = (Phase.ROLL, Phase.MOVE, Phase.DECIDE)  # in the kernel's order


@cython.final
@cython.no_gc_clear
@cython.freelist(16)
cdef class SharedBoard:
    pass


@cython.final
@cython.no_gc_clear
@cython.freelist(64)
cdef class State:
    """State(rules=None)\n--\n
    A position. ``State(rules)`` is the opening one, and the standard rules are the default.

    A State is immutable, is compared and hashed by value, and holds no randomness: the caller
    supplies the dice. An action that is not allowed is an :class:`IllegalActionError`.

    >>> State().roll((3, 4, 2, 6)).advance((7, 8)).stop()
    <State '7:1,8:1/- p1 - roll'>
    """

    @property
    def rules(self):
        """The :class:`Rules` being played."""
        return self.shared.rules

    @property
    def player(self):
        """Whose turn it is, counting from 0. After a winning stop, who would have been next."""
        return self.turn.player

    @property
    def phase(self):
        """The :class:`Phase`: what the game is waiting for."""
        return Phase.OVER if self.turn.outcome else PHASES[self.turn.phase]

    @property
    def dice(self):
        """The four dice that wait for a move, sorted; ``None`` outside ``MOVE``."""
        return self.shared.rules.table.dice[self.turn.roll] if awaits_move(self) else None

    @property
    def markers(self):
        """The markers in play, as a read-only mapping of column to height."""
        return heights_on(self.turn.reach, self.turn.held)

    @property
    def banked(self):
        """For each player, a read-only mapping of column to the height of their token.

        Columns without a token are left out, and a claimed column shows its full height.
        """
        cdef const Rulebook* book = &self.shared.rules.book
        cdef const Board* board = &self.shared.board
        cdef int seat
        return tuple([heights_on(board.banked[seat], book.columns) for seat in range(book.players)])

    @property
    def claims(self):
        """The claimed columns, as a read-only mapping of column to player."""
        claims = read_only()
        cdef unsigned column, player
        for column in range(2, kernel.ROW):
            if has(self.shared.board.claimed, column):
                for player in range(self.shared.rules.book.players):
                    if self.shared.board.banked[player][column]:
                        PyDict_SetItem(claims, column, player)
        return claims

    @property
    def data(self):
        """What variants remember, as a read-only mapping with string keys."""
        data = read_only()
        PyDict_Update(data, dict(self.shared.data))
        return data

    @property
    def winners(self):
        """The winning players in ascending order: empty during play and in a draw."""
        return winners_in(self.turn.outcome)

    @property
    def winner(self):
        """The first of the :attr:`winners`, or ``None``."""
        return winners_in(self.turn.outcome)[0] if self.turn.outcome > OVER else None

    @property
    def is_over(self):
        """Whether the game has ended."""
        return self.turn.outcome != 0

    @property
    def can_roll(self):
        """Whether :meth:`roll` is allowed."""
        return may_roll(self)

    @property
    def can_stop(self):
        """Whether :meth:`stop` is allowed."""
        return stop_allowed(self)

    def legal_moves(self, dice=None):
        """The legal moves, sorted; empty outside ``MOVE``.

        With ``dice``, where a roll is allowed: what that roll would offer. Empty is a bust.

        >>> State().legal_moves((3, 4, 2, 6))
        ((5, 10), (6, 9), (7, 8))
        """
        if dice is not None:
            return moves_for(self, allowed_roll(self, dice))
        return moves_for(self, self.turn.roll) if awaits_move(self) else ()

    def pairings(self, dice=None):
        """The three :class:`Pairing` objects of the waiting dice, or of ``dice``.

        >>> State().pairings((3, 4, 2, 6))[0]
        Pairing(dice=((2, 3), (4, 6)), sums=(5, 10), moves=((5, 10),))
        """
        from ._types import Pairing

        if dice is None and not awaits_move(self):
            return ()
        cdef unsigned roll = self.turn.roll if dice is None else allowed_roll(self, dice)
        cdef tuple legal = moves_for(self, roll)
        cdef list kept = [move for move in standard_moves(waiting(self, roll)) if move in legal]
        a, b, c, d = self.shared.rules.table.dice[roll]
        pairings = []
        for pairs in ((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c)):
            low, high = sorted(pairs, key=sum)
            sums = sum(low), sum(high)
            moves = tuple([move for move in kept if move[0] in sums])
            pairings.append(Pairing((low, high), sums, moves))
        return tuple(pairings)

    def bust_probability(self):
        """The chance that the next roll busts. It is an error where no roll is allowed.

        >>> round(State().replace(markers={6: 1, 7: 1, 8: 1}).bust_probability(), 4)
        0.0802
        """
        if not may_roll(self):
            raise out_of_turn(self, "roll")
        return <double>bust_throws(self) / self.shared.rules.book.throw_count

    def roll(self, dice):
        """The position after these four dice. After a bust, it has no :attr:`dice`.

        >>> State().roll((3, 4, 2, 6)).dice
        (2, 3, 4, 6)
        """
        return rolled(self, allowed_roll(self, dice))

    def advance(self, move):
        """The position after one of the :meth:`legal_moves`.

        >>> State().roll((3, 4, 2, 6)).advance((7, 8)).markers
        {7: 1, 8: 1}
        """
        if not awaits_move(self):
            raise out_of_turn(self, "advance")
        if not moves_are_hooked(self) and is_plain_legal_move(self, move):
            if not self.shared.rules.hooked:
                return stepped(self, <tuple>move)
            return advanced(self, <tuple>move)
        cdef tuple steps = tuple(sorted(integers(move, "a move", MAX_STEPS)))
        cdef tuple legal = moves_for(self, self.turn.roll)
        if steps not in legal:
            raise illegal_move(self, steps, legal)
        return advanced(self, steps)

    def stop(self):
        """The position after banking the markers and claiming the columns they have climbed."""
        if not stop_allowed(self):
            raise may_not_stop(self)
        return stopped(self)

    def replace(self, *, player=..., banked=..., markers=..., dice=..., data=..., phase=...):
        """Any other position under these rules; an impossible one is an InvalidStateError.

        Omitted parts are kept, height 0 removes a token or marker, and claims and winners are
        worked out afresh. Unless it is named, the phase is kept if ``player``, ``markers`` and
        ``dice`` are all omitted; otherwise it is ``MOVE`` with dice, ``DECIDE`` with markers,
        and else ``ROLL``. A finished game is ``OVER`` whatever is named.

        >>> State().replace(banked=[{7: 12}, {}], markers={7: 13}).stop().claims
        {7: 0}
        """
        return replaced(self, player, banked, markers, dice, data, phase)

    def notation(self):
        """The position, without its rules, as one line of :doc:`notation </formats/notation>`."""
        from ._notation import write
        return write(self)

    @classmethod
    def parse(cls, text, rules=None):
        """Read a :meth:`notation`, under the standard rules unless others are given.

        >>> State.parse("7:3/6:1 p0 7:5 decide").markers
        {7: 5}
        """
        from ._notation import read
        return read(text, rules_or_standard(rules))

    def to_dict(self):
        """The position and its rules, as a versioned dict that is ready for JSON."""
        from ._dicts import state_to_dict
        return state_to_dict(self)

    @classmethod
    def from_dict(cls, d, variant_types=()):
        """Read what :meth:`to_dict` wrote.

        It builds only the shipped variants and the classes in ``variant_types``.
        """
        from ._dicts import state_from_dict
        return state_from_dict(d, variant_types)

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        cdef SharedBoard mine = self.shared, theirs = (<State>other).shared
        if memcmp(&self.turn, &(<State>other).turn, sizeof(Turn)):
            return False
        return mine is theirs or (
            not memcmp(&mine.board, &theirs.board, sizeof(Board))
            and mine.data == theirs.data
            and mine.rules == theirs.rules
        )

    def __hash__(self):
        cdef SharedBoard shared = self.shared
        cdef uint64_t mixed = shared.rules.hash ^ (hash(shared.data) if shared.data else 0)
        mixed = mix(mixed, <const uint8_t*>&self.turn, sizeof(Turn))
        mixed = mix(mixed, <const uint8_t*>&shared.board, sizeof(Board))
        return <Py_hash_t>(mixed >> 1)

    def __repr__(self):
        return f"<State {self.notation()!r}>"

    def __str__(self):
        from ..render import text
        return text(self)

    def _repr_svg_(self):
        from ..render import svg
        return svg(self)

    def __reduce__(self):
        return State.parse, (self.notation(), self.shared.rules)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef inline bint awaits_move(State state) noexcept:
    return state.turn.phase == MOVE and not state.turn.outcome


cdef inline bint may_roll(State state) noexcept:
    return state.turn.phase != MOVE and not state.turn.outcome


cdef inline int allowed_roll(State state, dice) except -1:
    if not may_roll(state):
        raise out_of_turn(state, "roll")
    return read_roll(&state.shared.rules.book, dice)


cdef inline bint is_plain_legal_move(State state, move) noexcept:
    """Whether this is a tuple of ints just as the kernel offers it."""
    if not PyTuple_CheckExact(move) or not 1 <= PyTuple_GET_SIZE(move) <= 2:
        return False
    cdef size_t first = small_int(PyTuple_GET_ITEM(move, 0)), second = 0
    if PyTuple_GET_SIZE(move) == 2:
        second = small_int(PyTuple_GET_ITEM(move, 1))
        if not second:
            return False
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Roll* roll = &book.rolls[state.turn.roll]
    cdef unsigned k, matches = 0
    for k in range(CANDIDATES):
        matches |= ((roll.steps[k][0] == first) & (roll.steps[k][1] == second)) << k
    return matches & kernel.offers(book, &state.shared.board, &state.turn, roll)


cdef inline uint64_t mix(uint64_t mixed, const uint8_t* data, size_t size) noexcept:
    cdef uint64_t word
    cdef size_t at
    for at in range(size // 8):
        memcpy(&word, data + 8 * at, 8)
        mixed = (mixed ^ word) * 0x9E3779B97F4A7C15ULL
        mixed ^= mixed >> 32
    return mixed


cdef object construct(PyTypeObject* cls, PyObject* args, PyObject* kwargs):
    cdef PyObject* rules = <PyObject*>None
    cdef const char* names[2]
    names[0], names[1] = "rules", NULL
    PyArg_ParseTupleAndKeywords(args, kwargs, "|O:State", <char**>names, &rules)
    return opening(rules_or_standard(<object>rules))


# Python's State(...) and State.__new__ go to `construct`, while this module allocates directly.
# So no State is ever half made, and there is no __init__ that could change one.
replace_constructor(State, construct)
publish(State, "cantstop.State")
