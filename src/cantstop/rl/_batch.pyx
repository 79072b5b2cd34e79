"""The owner of a `Games` of games: its memory, its lock, and the NumPy arrays in and out."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from .._engine cimport _kernel as kernel
from .._game._bot cimport CompiledBot, free_bot_state, init_bot_state, is_compiled_bot
from .._engine._kernel cimport CANDIDATES, DECIDE, MAX_PLAYERS, MOVE, Board
from ..encoding._layout cimport layout_of
from .._core._memory cimport allocate, release
from .._core._rolls cimport move_of
from .._core._rules cimport Rules
from .._core._state cimport State, share, state_of
from ._sweep cimport (
    MAY_ROLL, MAY_STOP, NEVER, ROLL_ACTION, STOP_ACTION, Backdrop, Game, Games, Outputs, deal,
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


def fits_kernel(Rules rules not None, opponents):
    """Whether a Batch can play these rules against these bots."""
    return not rules.hooked and all([is_compiled_bot(bot) for bot in opponents])


@cython.final
@cython.no_gc_clear
cdef class Batch:
    cdef Games batch
    cdef Rules rules
    cdef tuple opponents
    cdef cython.pymutex lock

    def __cinit__(self, Rules rules not None, tuple opponents not None, seat, count, step_limit):
        cdef Games* batch = &self.batch
        cdef size_t index
        if len(opponents) != rules.book.players - 1 or not fits_kernel(rules, opponents):
            raise ValueError("a Batch needs rules without hooks, and a compiled bot in each seat")
        self.rules, self.opponents = rules, opponents
        batch.book = rules.book
        batch.layout = layout_of(&batch.book, bool(rules.variants))
        batch.seat = -1 if seat is None else bounded(seat, "seat", 0, rules.book.players - 1)
        batch.count = bounded(count, "count", 1, 2**31 - 1)
        batch.step_limit = step_limit or 0
        for index, bot in enumerate(opponents):
            (<CompiledBot>bot).check_rules(rules)
            init_bot_state(&batch.bot_states[index], bot, &batch.book)
            batch.opponents[index] = <void*>bot
        self.number_moves(Encoding(rules))
        batch.games = <Game*>allocate(batch.count, sizeof(Game))
        batch.backdrops = <Backdrop*>allocate(batch.count, sizeof(Backdrop))
        batch.observations = <int8_t*>allocate(batch.count, batch.layout.size)
        batch.actions = <uint16_t*>allocate(batch.count, sizeof(uint16_t))
        for index in range(batch.count):
            kernel.begin_game(&batch.book, &batch.backdrops[index].board, &batch.games[index].turn)

    def __dealloc__(self):
        cdef int opponent
        for opponent in range(MAX_PLAYERS):
            free_bot_state(&self.batch.bot_states[opponent])
        release(self.batch.games)
        release(self.batch.backdrops)
        release(self.batch.observations)
        release(self.batch.actions)
        release(self.batch.action_of)
        release(self.batch.steps_of)
        release(self.batch.bit_of)

    cdef int number_moves(self, encoding) except -1:
        cdef Games* batch = &self.batch
        cdef size_t action, action_count = encoding.action_count
        cdef int roll, candidate
        cdef uint8_t* bits
        cdef const uint8_t* steps
        batch.action_count = action_count
        batch.action_of = <uint16_t*>allocate(batch.book.roll_count * CANDIDATES, sizeof(uint16_t))
        batch.steps_of = <uint8_t*>allocate(action_count, 2)
        batch.bit_of = <uint8_t*>allocate(batch.book.roll_count, action_count)
        for roll in range(batch.book.roll_count):
            bits = batch.bit_of + roll * action_count
            memset(bits, NEVER, action_count)
            bits[ROLL_ACTION], bits[STOP_ACTION] = MAY_ROLL, MAY_STOP
            for candidate in range(CANDIDATES):
                steps = batch.book.rolls[roll].steps[candidate]
                if steps[0]:
                    action = encoding.action(move_of(steps[0], steps[1]))
                    batch.action_of[roll * CANDIDATES + candidate] = <uint16_t>action
                    memcpy(batch.steps_of + 2 * action, steps, 2)
                    bits[action] = candidate
        return 0

    cdef size_t checked(self, index) except? 0:
        return bounded(index, "index", 0, self.batch.count - 1)

    def reset(self, seeds):
        """Start new episodes, by index. A seed of None is the one that follows the last."""
        cdef size_t index
        cdef uint64_t seed
        cdef bint follows
        for number, given in seeds.items():
            index, follows, seed = self.checked(number), given is None, given or 0
            with self.lock, nogil:
                deal(
                    &self.batch, index,
                    seed_after(self.batch.backdrops[index].seed) if follows else seed,
                )

    def look(self):
        """The observations and the masks."""
        cdef Games* batch = &self.batch
        cdef size_t index
        observations = np.empty((batch.count, batch.layout.size), np.int8)
        masks = np.zeros((batch.count, batch.action_count), np.int8)
        cdef void* seen = address(observations)
        cdef int8_t* allowed = <int8_t*>address(masks)
        with self.lock, nogil:
            memcpy(seen, batch.observations, batch.count * batch.layout.size)
            for index in range(batch.count):
                write_mask(batch, index, allowed)
        return observations, masks

    def step(self, actions):
        """Play an array of int64. If one of them is no action, do nothing and return None."""
        cdef Games* batch = &self.batch
        cdef Outputs out
        cdef Py_buffer given
        cdef bint valid
        empty, count = np.empty, <object>batch.count
        observations = empty((count, batch.layout.size), np.int8)
        masks = empty((count, batch.action_count), np.int8)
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
            valid = <size_t>given.len == 8 * batch.count and take_actions(batch, <char*>given.buf)
            if valid:
                step_all(batch, &out)
        PyBuffer_Release(&given)
        return (observations, rewards, terminated, truncated, masks, illegal) if valid else None

    def position(self, index):
        """One game's State."""
        return self.saved(self.checked(index))[0]

    cdef tuple saved(self, size_t index):
        cdef Game game
        cdef Backdrop backdrop
        with self.lock:
            game, backdrop = self.batch.games[index], self.batch.backdrops[index]
        position = state_of(share(self.rules, &backdrop.board, ()), &game.turn)
        rng = [backdrop.rng[opponent] for opponent in range(len(self.opponents))]
        return position, backdrop.seed, game.rolls, game.steps, game.ended, rng

    cdef int restore(self, size_t index, saved) except -1:
        cdef Games* batch = &self.batch
        cdef const Board* board = &batch.backdrops[index].board
        cdef Game* game = &batch.games[index]
        cdef State position
        cdef uint64_t seed, rolls
        cdef uint64_t rng[MAX_PLAYERS]
        cdef uint32_t steps
        cdef bint ended
        cdef size_t opponents = len(self.opponents)
        position, seed, rolls, steps, ended, rngs = saved
        if position is None or position.shared.rules != self.rules:
            raise ValueError("a saved game has other rules")
        for opponent in range(opponents):
            rng[opponent] = rngs[opponent]
        with self.lock:
            seed_game(batch, index, seed)
            memcpy(batch.backdrops[index].rng, rng, opponents * sizeof(uint64_t))
            batch.backdrops[index].board, game.turn = position.shared.board, position.turn
            game.rolls, game.steps, game.ended = rolls, steps, ended
            game.allowed = 1 << MAY_ROLL
            if game.turn.phase == MOVE:
                game.allowed = kernel.offers(
                    &batch.book, board, &game.turn, &batch.book.rolls[game.turn.roll]
                )
            elif game.turn.phase == DECIDE:
                game.allowed |= kernel.may_stop(&batch.book, board, &game.turn) << MAY_STOP
            redraw(batch, index)
        return 0

    def __reduce__(self):
        cdef Games* batch = &self.batch
        seat = None if batch.seat < 0 else batch.seat
        arguments = self.rules, self.opponents, seat, batch.count, batch.step_limit
        return Batch, arguments, [self.saved(index) for index in range(batch.count)]

    def __setstate__(self, games):
        for index, saved in enumerate(games):
            self.restore(self.checked(index), saved)
