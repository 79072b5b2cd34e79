"""The hot path of `Encoding`: observations, masks and successors, of one State or of many."""

cimport cython
from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t
from libc.string cimport memcpy, memset

from .._base._arguments cimport bounded
from .._core._core cimport (
    CHOICES, PairingTable, Rules, State, advanced, checked_state, choices_of, chosen, is_hooked,
    moves_for, pairings_of, share, state_of, stop_allowed, stopped,
)
from .._engine._kernel cimport DECIDE, MAX_PLAYERS, MOVE, ROLL
from .._engine._position cimport ASK, CHOOSE, DRAW, NOTHING, actor
from ._arrays cimport address
from ._layout cimport (
    ROLL_ACTION, STOP_ACTION, Features, Layout, find_features, layout_of, write_features,
    write_observation,
)

from collections.abc import Iterable, Mapping, Set

from numpy import empty, int8, int64, zeros

from .._base._errors import CantStopError, show
from .._core._core import agenda_of, features_of

cdef enum:
    MOST_KEYS = MAX_PLAYERS + 1  # of the shipped variants


def first_fields(Rules rules not None):
    """The slice of each field before the features, in order."""
    cdef Layout layout = layout_of(rules, 0)
    return {
        "banked": slice(0, layout.markers),
        "markers": slice(layout.markers, layout.dice),
        "dice": slice(layout.dice, layout.phase),
        "phase": slice(layout.phase, layout.turn),
        "turn": slice(layout.turn, layout.seat),
        "seat": slice(layout.seat, layout.features),
    }


def longest_move(Rules rules not None):
    """The most steps that the pairings put in a move."""
    return pairings_of(rules).longest


def features_given(state, dict data not None, bint with_resigned):
    """Every player's features, were a State to have other data, and perhaps nobody resigned.
    Unlike an edit, this does not ask whether the game would then be over."""
    cdef State at = checked_state(state)
    cdef Rules rules = at.shared.rules
    cdef unsigned resigned = at.shared.resigned if with_resigned else 0
    if at.turn.phase >= ASK or None in data:
        raise ValueError("features are asked of play without its questions")
    at = state_of(share(rules, &at.shared.board, tuple(sorted(data.items())), resigned), &at.turn)
    return [features_of(at, player) for player in range(rules.book.players)]


def with_keys_left_out(state, keys):
    """A State to show, and not to play on: no hook is asked about it."""
    cdef State at = checked_state(state)
    cdef tuple data = tuple([
        pair for pair in at.shared.data if pair[0] is None or pair[0] not in keys
    ])
    return state_of(share(at.shared.rules, &at.shared.board, data, at.shared.resigned), &at.turn)


cdef list listed(states):
    if type(states) is not list and type(states) is not tuple:
        if not isinstance(states, Iterable) or isinstance(states, (str, bytes, Mapping, Set)):
            raise TypeError(f"state must be a State, or a sequence of them, not {show(states)}")
    return [checked_state(state) for state in states]


cdef object shape_of(list states, size, bint is_one):
    if is_one:
        return size
    return len(states), size


@cython.final
@cython.no_gc_clear
cdef class Coder:
    cdef Rules rules
    cdef PairingTable pairings
    cdef object contents
    cdef frozenset shown_keys
    cdef tuple shipped_keys
    cdef tuple meanings  # by action
    cdef dict numbers  # by move or choice
    cdef Layout layout
    cdef Features shipped
    cdef int feature_count
    cdef bint codes_data

    def __cinit__(self, Rules rules not None, contents):
        self.rules, self.pairings, self.contents = rules, pairings_of(rules), contents
        self.shown_keys, self.shipped_keys = contents.shown_keys, contents.shipped_keys
        self.meanings, self.numbers = (None, None, *contents.numbers), contents.numbers
        self.feature_count, self.codes_data = contents.feature_count, contents.codes_data
        self.layout = layout_of(rules, contents.size - layout_of(rules, 0).size)
        find_features(&self.shipped, contents, self.shipped_keys)

    def legal_actions(self, state):
        return self.actions_in(self.checked(checked_state(state), self.rules))

    def mask(self, states):
        cdef bint is_one = type(states) is State
        cdef list given = self.all_checked([checked_state(states)] if is_one else listed(states))
        cdef Py_ssize_t row, size = len(self.meanings)
        masks = zeros(shape_of(given, size, is_one), int8)
        cdef int8_t* out = <int8_t*>address(masks)
        for row in range(len(given)):
            for action in self.actions_in(<State>given[row]):
                out[row * size + <Py_ssize_t>action] = 1
        return masks

    def observe(self, states, player):
        cdef bint is_one = type(states) is State
        cdef list given = self.all_checked([checked_state(states)] if is_one else listed(states))
        cdef Py_ssize_t row, size = self.layout.size
        cdef int last = self.rules.book.players - 1
        cdef int observer = -1 if player is None else bounded(player, "player", 0, last)
        cdef State state
        observations = empty(shape_of(given, size, is_one), int8)
        cdef int8_t* out = <int8_t*>address(observations)
        for row in range(len(given)):
            state = <State>given[row]
            self.write(state, actor(&state.turn) if observer < 0 else observer, out + row * size)
        return observations

    def successors(self, states):
        cdef list given = self.all_checked(listed([states] if type(states) is State else states))
        cdef list decisions = [self.actions_in(<State>each) for each in given]
        cdef Py_ssize_t parent, action, row = 0, count = 0, size = self.layout.size
        cdef State state, after
        for parent in range(len(given)):
            count += len(<list>decisions[parent]) - may_roll(<State>given[parent])
        arrays = empty((count, size), int8), empty(count, int64), empty(count, int64)
        cdef int8_t* out = <int8_t*>address(arrays[0])
        cdef int64_t* parents = <int64_t*>address(arrays[1])
        cdef int64_t* actions = <int64_t*>address(arrays[2])
        for parent in range(len(given)):
            state = <State>given[parent]
            for action in <list>decisions[parent]:
                if action != ROLL_ACTION:
                    after = self.checked(self.played(state, action), state.shared.rules)
                    self.write(after, actor(&state.turn), out + row * size)
                    parents[row], actions[row] = parent, action
                    row += 1
        return arrays

    cdef list all_checked(self, list states):
        cdef Rules known = self.rules
        for state in states:
            known = self.checked(<State>state, known).shared.rules
        return states

    cdef State checked(self, State state, Rules known):
        """`known` equals the encoding's rules, which saves comparing them for every State."""
        if state.shared.rules is not known and state.shared.rules != self.rules:
            raise CantStopError(
                f"this encoding is for {show(self.rules)}, and the state has {show(state.rules)}"
            )
        cdef bint doubtful = state.shared.resigned
        for pair in state.shared.data:
            doubtful |= (<tuple>pair)[0] is not None and (<tuple>pair)[0] not in self.shown_keys
        if doubtful:
            self.contents.check_shown(state)
        return state

    cdef list actions_in(self, State state):
        cdef list actions = []
        if state.turn.outcome or state.turn.phase == DRAW:
            return actions
        if may_roll(state):
            actions.append(<int>ROLL_ACTION)
            if stop_allowed(state):
                actions.append(<int>STOP_ACTION)
        elif state.turn.phase == MOVE:
            self.add_numbers(actions, moves_for(state, state.turn.roll))
        if state.turn.phase >= CHOOSE or is_hooked(self.rules, CHOICES):
            self.add_numbers(actions, choices_of(state))
        actions.sort()
        return actions

    cdef int add_numbers(self, list actions, tuple meanings) except -1:
        for meaning in meanings:
            number = self.numbers.get(meaning)
            if number is None:
                raise self.contents.unnumbered(meaning)
            actions.append(number)
        return 0

    cdef State played(self, State state, Py_ssize_t action):
        if action == STOP_ACTION:
            return stopped(state)
        meaning = self.meanings[action]
        return chosen(state, <str>meaning) if type(meaning) is str else advanced(state, meaning)

    cdef int write(self, State state, unsigned observer, int8_t* out) except -1:
        cdef int8_t* rest = out + self.layout.features
        cdef Py_ssize_t later = self.layout.size - self.layout.features - self.feature_count
        write_observation(
            self.layout, out, &self.rules.book, &state.shared.board, &state.turn,
            self.pairings.entries[state.turn.roll].dice, observer,
        )
        if self.feature_count and not self.write_shipped(state, observer, rest):
            copy(rest, features_of(state, observer), self.feature_count)
        if state.shared.has_agenda:
            if dice := state.dice:
                copy(out + self.layout.dice, dice, self.layout.phase - self.layout.dice)
            out[self.layout.phase + ROLL] |= <bint>agenda_of(state)[2]  # must roll
        if state.shared.has_agenda or self.codes_data:
            copy(rest + self.feature_count, self.contents.last_fields(state, observer), later)
        elif later:
            memset(rest + self.feature_count, 0, later)
        return 0

    cdef bint write_shipped(self, State state, unsigned observer, int8_t* out) except -1:
        """Write the features without asking the hooks, if that can be done."""
        cdef int32_t memory[MOST_KEYS]
        cdef Py_ssize_t slot
        if not self.shipped.count:
            return False
        for slot in range(MOST_KEYS):
            memory[slot] = NOTHING
        for key, value in state.shared.data:
            if key is not None:
                if type(value) is not int or not 0 <= value <= INT32_MAX:
                    return False
                memory[<Py_ssize_t>self.shipped_keys.index(key)] = value
        write_features(
            &self.shipped, out, memory, state.shared.board.claim_count[state.turn.player],
            self.rules.book.players, observer,
        )
        return True


cdef inline bint may_roll(State state) noexcept:
    return (state.turn.phase == ROLL or state.turn.phase == DECIDE) and not state.turn.outcome


cdef int copy(int8_t* out, entries, Py_ssize_t size) except -1:
    cdef bytes given = bytes(entries)
    if len(given) != size:
        raise ValueError(f"a field of the observation has {size} entries, not {len(given)}")
    memcpy(out, <const char*>given, size)
    return 0
