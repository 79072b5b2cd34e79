"""The owner of a `Hall` of games: its memory, its lock, and the NumPy arrays in and out."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._engine cimport _kernel as kernel
from .._game._bot cimport CompiledBot, close_mind, open_mind, plays_in_kernel
from .._engine._kernel cimport CANDIDATES, DECIDE, MAX_PLAYERS, MOVE, Board
from ..encoding._layout cimport layout_of
from .._core._rolls cimport move_of
from .._core._rules cimport Rules
from .._core._state cimport State, share, state_of
from ._sweep cimport (
    MAY_ROLL, MAY_STOP, NEVER, ROLL_ACTION, STOP_ACTION, Backdrop, Game, Hall, Outputs, deal,
    redraw, seed_game, step_all, take_actions, write_mask,
)
from ._seeds cimport seed_after

import numpy as np

from .._core._arguments import bounded
from ..encoding import Encoding


cdef void* address(array) except NULL:
    """The memory of a new array, which nobody else can resize or free."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    cdef void* memory = view.buf
    PyBuffer_Release(&view)
    return memory


cdef void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(count, size)
    if not memory:
        raise MemoryError
    return memory


def fits_kernel(Rules rules not None, opponents):
    """Whether a Batch can play these rules against these bots."""
    return not rules.hooked and all([plays_in_kernel(bot) for bot in opponents])


@cython.final
@cython.no_gc_clear
cdef class Batch:
    cdef Hall hall
    cdef Rules rules
    cdef tuple opponents
    cdef cython.pymutex lock

    def __cinit__(self, Rules rules not None, tuple opponents not None, seat, count, step_limit):
        cdef Hall* hall = &self.hall
        cdef size_t index
        if len(opponents) != rules.book.players - 1 or not fits_kernel(rules, opponents):
            raise ValueError("a Batch needs rules without hooks, and a compiled bot in each seat")
        self.rules, self.opponents = rules, opponents
        hall.book = rules.book
        hall.layout = layout_of(&hall.book, bool(rules.variants))
        hall.seat = -1 if seat is None else bounded(seat, "seat", 0, rules.book.players - 1)
        hall.count = bounded(count, "count", 1, 2**31 - 1)
        hall.step_limit = step_limit or 0
        for index, bot in enumerate(opponents):
            (<CompiledBot>bot).check_rules(rules)
            open_mind(&hall.minds[index], bot, &hall.book)
            hall.opponents[index] = <void*>bot
        self.number_moves(Encoding(rules))
        hall.games = <Game*>zeroed(hall.count, sizeof(Game))
        hall.backdrops = <Backdrop*>zeroed(hall.count, sizeof(Backdrop))
        hall.observations = <int8_t*>zeroed(hall.count, hall.layout.size)
        hall.actions = <uint16_t*>zeroed(hall.count, sizeof(uint16_t))
        for index in range(hall.count):
            kernel.begin_game(&hall.book, &hall.backdrops[index].board, &hall.games[index].turn)

    def __dealloc__(self):
        cdef int opponent
        for opponent in range(MAX_PLAYERS):
            close_mind(&self.hall.minds[opponent])
        PyMem_Free(self.hall.games)
        PyMem_Free(self.hall.backdrops)
        PyMem_Free(self.hall.observations)
        PyMem_Free(self.hall.actions)
        PyMem_Free(self.hall.action_of)
        PyMem_Free(self.hall.steps_of)
        PyMem_Free(self.hall.bit_of)

    cdef int number_moves(self, encoding) except -1:
        cdef Hall* hall = &self.hall
        cdef size_t action, action_count = encoding.action_count
        cdef int roll, candidate
        cdef uint8_t* bits
        cdef const uint8_t* steps
        hall.action_count = action_count
        hall.action_of = <uint16_t*>zeroed(hall.book.roll_count * CANDIDATES, sizeof(uint16_t))
        hall.steps_of = <uint8_t*>zeroed(action_count, 2)
        hall.bit_of = <uint8_t*>zeroed(hall.book.roll_count, action_count)
        for roll in range(hall.book.roll_count):
            bits = hall.bit_of + roll * action_count
            memset(bits, NEVER, action_count)
            bits[ROLL_ACTION], bits[STOP_ACTION] = MAY_ROLL, MAY_STOP
            for candidate in range(CANDIDATES):
                steps = hall.book.rolls[roll].steps[candidate]
                if steps[0]:
                    action = encoding.action(move_of(steps[0], steps[1]))
                    hall.action_of[roll * CANDIDATES + candidate] = <uint16_t>action
                    memcpy(hall.steps_of + 2 * action, steps, 2)
                    bits[action] = candidate
        return 0

    cdef size_t checked(self, index) except? 0:
        return bounded(index, "index", 0, self.hall.count - 1)

    def reset(self, seeds):
        """Start new episodes, by index. A seed of None is the one that follows the last."""
        cdef size_t index
        cdef uint64_t seed
        cdef bint follows
        for number, given in seeds.items():
            index, follows, seed = self.checked(number), given is None, given or 0
            with self.lock, nogil:
                deal(
                    &self.hall, index,
                    seed_after(self.hall.backdrops[index].seed) if follows else seed,
                )

    def look(self):
        """The observations and the masks."""
        cdef Hall* hall = &self.hall
        cdef size_t index
        observations = np.empty((hall.count, hall.layout.size), np.int8)
        masks = np.zeros((hall.count, hall.action_count), np.int8)
        cdef void* seen = address(observations)
        cdef int8_t* allowed = <int8_t*>address(masks)
        with self.lock, nogil:
            memcpy(seen, hall.observations, hall.count * hall.layout.size)
            for index in range(hall.count):
                write_mask(hall, index, allowed)
        return observations, masks

    def step(self, actions):
        """Play an array of int64. If one of them is no action, do nothing and return None."""
        cdef Hall* hall = &self.hall
        cdef Outputs out
        cdef Py_buffer given
        cdef bint valid
        empty, count = np.empty, <object>hall.count
        observations = empty((count, hall.layout.size), np.int8)
        masks = empty((count, hall.action_count), np.int8)
        rewards = empty(count)
        terminated, truncated, illegal = empty(count, bool), empty(count, bool), empty(count, bool)
        out.observations = <int8_t*>address(observations)
        out.masks = <int8_t*>address(masks)
        out.rewards = <double*>address(rewards)
        out.terminated = <uint8_t*>address(terminated)
        out.truncated = <uint8_t*>address(truncated)
        out.illegal = <uint8_t*>address(illegal)
        PyObject_GetBuffer(actions, &given, PyBUF_C_CONTIGUOUS)
        with self.lock, nogil:
            valid = <size_t>given.len == 8 * hall.count and take_actions(hall, <char*>given.buf)
            if valid:
                step_all(hall, &out)
        PyBuffer_Release(&given)
        return (observations, rewards, terminated, truncated, masks, illegal) if valid else None

    def position(self, index):
        """One game's State."""
        return self.saved(self.checked(index))[0]

    cdef tuple saved(self, size_t index):
        cdef Game game
        cdef Backdrop backdrop
        with self.lock:
            game, backdrop = self.hall.games[index], self.hall.backdrops[index]
        position = state_of(share(self.rules, &backdrop.board, ()), &game.turn)
        luck = [backdrop.luck[opponent] for opponent in range(len(self.opponents))]
        return position, backdrop.seed, game.rolls, game.steps, game.ended, luck

    cdef int restore(self, size_t index, saved) except -1:
        cdef Hall* hall = &self.hall
        cdef const Board* board = &hall.backdrops[index].board
        cdef Game* game = &hall.games[index]
        cdef State position
        cdef uint64_t seed, rolls
        cdef uint64_t luck[MAX_PLAYERS]
        cdef uint32_t steps
        cdef bint ended
        cdef size_t opponents = len(self.opponents)
        position, seed, rolls, steps, ended, lucks = saved
        if position is None or position.shared.rules != self.rules:
            raise ValueError("a saved game has other rules")
        for opponent in range(opponents):
            luck[opponent] = lucks[opponent]
        with self.lock:
            seed_game(hall, index, seed)
            memcpy(hall.backdrops[index].luck, luck, opponents * sizeof(uint64_t))
            hall.backdrops[index].board, game.turn = position.shared.board, position.turn
            game.rolls, game.steps, game.ended = rolls, steps, ended
            game.allowed = 1 << MAY_ROLL
            if game.turn.phase == MOVE:
                game.allowed = kernel.offers(
                    &hall.book, board, &game.turn, &hall.book.rolls[game.turn.roll]
                )
            elif game.turn.phase == DECIDE:
                game.allowed |= kernel.may_stop(&hall.book, board, &game.turn) << MAY_STOP
            redraw(hall, index)
        return 0

    def __reduce__(self):
        cdef Hall* hall = &self.hall
        seat = None if hall.seat < 0 else hall.seat
        arguments = self.rules, self.opponents, seat, hall.count, hall.step_limit
        return Batch, arguments, [self.saved(index) for index in range(hall.count)]

    def __setstate__(self, games):
        for index, saved in enumerate(games):
            self.restore(self.checked(index), saved)
