"""One State's observation, for `encoding`."""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from libc.stdint cimport int8_t

from .._core._core cimport Rules, pairings_of
from .._core._core cimport State, checked_state
from ._layout cimport Layout, layout_of, write_observation


def fields(Rules rules not None, unsigned short feature_count):
    """The slice of each field of an observation, in order."""
    cdef Layout layout = layout_of(rules, feature_count)
    found = {
        "banked": slice(0, layout.markers),
        "markers": slice(layout.markers, layout.dice),
        "dice": slice(layout.dice, layout.phase),
        "phase": slice(layout.phase, layout.turn),
        "turn": slice(layout.turn, layout.seat),
        "seat": slice(layout.seat, layout.features),
    }
    if feature_count:
        found["features"] = slice(layout.features, layout.size)
    return found


def longest_move(Rules rules not None):
    """The most steps that the pairings put in a move."""
    return pairings_of(rules).longest


def observation(state, unsigned observer, tuple features not None):
    """The bytes of what a player sees."""
    cdef State at = checked_state(state)
    cdef Rules rules = at.shared.rules
    cdef Layout layout = layout_of(rules, 0)
    if observer >= rules.book.players:
        raise IndexError(f"there is no player {observer}")
    out = PyByteArray_FromStringAndSize(NULL, layout.size)
    write_observation(
        layout, <int8_t*>PyByteArray_AS_STRING(out), &rules.book, &at.shared.board, &at.turn,
        pairings_of(rules).entries[at.turn.roll].dice, observer,
    )
    if features:
        out += bytes(features)
    return out
