"""The part of the Cython interface that is not inline. It has nothing to call from Python."""

from ._core._state cimport State, share, state_of

from ._core._errors import CantStopError, show

__all__ = []

_installed = _CHECKSUM


cdef int _load(Position* position, state, int compiled_against) except -1:
    if compiled_against != _installed:
        raise ImportError(
            "this extension was compiled against another version of cantstop; compile it again"
        )
    if not isinstance(state, State):
        raise TypeError(f"load takes a State, not {show(state)}")
    cdef State source = state
    if source.shared.rules.hooked:
        raise CantStopError(
            f"compiled code cannot follow the hooks of {show(source.rules.variants)}; "
            "use the methods of State for these rules"
        )
    position._origin = <PyObject*>source
    position._book = &source.shared.rules.book
    position._turn = source.turn
    position._board = source.shared.board
    return 0


cdef object to_state(const Position* position):
    cdef State origin = <State>position._origin
    shared = share(origin.shared.rules, &position._board, origin.shared.data)
    return state_of(shared, &position._turn)
