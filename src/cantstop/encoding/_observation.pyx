"""One State's observation, for `encoding`."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.stdint cimport int8_t

from ._layout cimport Layout, layout_of, write_observation
from .._core._rules cimport Rules
from .._core._state cimport State


def fields(Rules rules not None):
    """The slice of each field of an observation, in order."""
    cdef Layout layout = layout_of(&rules.book, bool(rules.variants))
    return {
        "banked": slice(0, layout.markers),
        "markers": slice(layout.markers, layout.dice),
        "dice": slice(layout.dice, layout.phase),
        "phase": slice(layout.phase, layout.turn),
        "turn": slice(layout.turn, layout.seat),
        "seat": slice(layout.seat, layout.size),
    }


def observation(State state not None, unsigned observer):
    """The bytes of what a player sees."""
    cdef Rules rules = state.shared.rules
    cdef Layout layout = layout_of(&rules.book, bool(rules.variants))
    if observer >= rules.book.players:
        raise IndexError(f"there is no player {observer}")
    out = PyByteArray_FromStringAndSize(NULL, layout.size)
    write_observation(
        &layout, <int8_t*>PyByteArray_AS_STRING(out), &rules.book, &state.shared.board,
        &state.turn, observer,
    )
    return out
