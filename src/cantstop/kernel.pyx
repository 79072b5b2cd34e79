"""The part of the Cython interface that is not inline. It has nothing to call from Python."""

from ._base._arguments cimport sequence
from ._core._core cimport SharedBoard, State, checked_state, share, state_of
from ._engine._position cimport MAX_MEMORY

from ._base._errors import CantStopError, VariantError, show

__all__ = []

_installed = _CHECKSUM


cdef class Hooks:
    """The compiled twin of a variant. `keys` are those of `State.data` that it uses."""

    def __cinit__(self):
        self._keys, self._reacts = (), _ANYTHING

    def __init__(self, keys=()):
        cdef tuple names = sequence(keys, "keys", MAX_MEMORY)
        if self._linked:
            raise VariantError("these hooks are in use already")
        if len(names) > MAX_MEMORY or len({*names}) < len(names) or {*map(type, names)} - {str}:
            raise VariantError(
                f"keys are at most {<int>MAX_MEMORY} different strings, not {show(keys)}"
            )
        self._keys = names

    cdef int moves(self, const Position* at, Move* moves, int count) except -1 nogil:
        return lacks(self, "moves")

    cdef int may_stop(self, const Position* at, bint allowed) except -1 nogil:
        return lacks(self, "may_stop")

    cdef int after_advance(
        self, const Position* before, Move move, Position* after
    ) except -1 nogil:
        return lacks(self, "after_advance")

    cdef int after_stop(self, const Position* before, Position* after) except -1 nogil:
        return lacks(self, "after_stop")

    cdef int after_bust(self, const Position* before, int roll, Position* after) except -1 nogil:
        return lacks(self, "after_bust")

    cdef int after_turn(self, const Position* before, Position* after) except -1 nogil:
        return lacks(self, "after_turn")

    cdef int outcome(self, const Position* at, int outcome) except -1 nogil:
        return lacks(self, "outcome")


cdef int lacks(Hooks hooks, const char* name) except -1 with gil:
    raise VariantError(f"{type(hooks).__name__} lacks {name.decode()}, which its Python twin has")


cdef int _load(Position* position, state, int compiled_against) except -1:
    if compiled_against != _installed:
        raise ImportError(
            "this extension was compiled against another version of cantstop; compile it again"
        )
    if not isinstance(state, State):
        raise TypeError(f"load takes a State, not {show(state)}")
    cdef State source = checked_state(state)
    rules = source.shared.rules
    if not rules.book.rolls or source.shared.resigned or source.shared.has_agenda:
        raise CantStopError(
            "compiled code plays four dice, with nobody resigned, asked or made to roll, no die "
            "apart and no other columns; use the methods of State for this position"
        )
    if not rules.in_kernel:
        raise CantStopError(
            f"compiled code cannot follow the hooks of {show(rules.variants)}; "
            "use the methods of State for these rules"
        )
    position.origin = <void*>source.shared
    position.book = &rules.book
    position.turn = source.turn
    position.board = source.shared.board
    return 0


cdef object to_state(const Position* position):
    cdef SharedBoard origin = <SharedBoard>position.origin
    return state_of(share(origin.rules, &position.board, origin.data), &position.turn)
