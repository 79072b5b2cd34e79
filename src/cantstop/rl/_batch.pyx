"""The owner of some `Games`: their memory, their lock, and the NumPy arrays in and out."""

cimport cython
from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.object cimport PyObject
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from .._base._memory cimport allocate, release
from .._core._core cimport MOVES, PAIRINGS, Rules, is_hooked
from .._core._core cimport State, checked_state
from .._engine._kernel cimport MAX_PLAYERS
from .._engine._position cimport Position
from .._play._play cimport BotState, CompiledBot, free_bot_state, init_bot_state, is_compiled_bot
from .._play._c_turn cimport MAX_TURN_ACTIONS
from .._play._play cimport Referee
from ..encoding._layout cimport layout_of
from . cimport _games
from ._games cimport (
    CACHE_LINE, DRAWN_SEAT, Features, Game, Games, Outputs, await_learner, deal, game_at, game_size,
    payoff, refresh, rngs_of, seed_game, write_mask,
)
from ._numbering cimport number_moves
from ._opponents cimport Lanes, set_up_lanes
from ._seeds cimport seed_after
from ._stepping cimport step_all, take_actions

import numpy as np

from .._base._arguments import bounded
from .._base._errors import VariantError
from .._core._core import features_of
from ..encoding import Encoding, _memory
from ..variants import SecondChance

EVERY_SEAT = _games.EVERY_SEAT


cdef void* address(array) except NULL:
    """The memory of a new array, which nobody else can resize or free."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    cdef void* memory = view.buf
    PyBuffer_Release(&view)
    return memory


cdef inline void* aligned(void* memory) noexcept:
    return <void*>((<size_t>memory | CACHE_LINE - 1) + 1)


def endless_wait():
    """The error for opponents who never hand over the dice."""
    return VariantError(
        f"the opponents took {<int>MAX_TURN_ACTIONS:,} actions, and the learner's turn never came"
    )


def fits_batch(Rules rules not None, opponents):
    """Whether a Batch can play these rules against these bots."""
    cdef Referee referee = Referee(rules)
    cdef Position at
    opening, contents = State(rules), Encoding(rules)._contents
    referee.borrow(&at, opening)
    # Only States can find out whether a key that no feature shows is ever used.
    is_shown = contents.shipped is None or contents.shipped_keys.issuperset(referee.keys)
    return bool(at.compiled) and is_shown and all([is_compiled_bot(bot) for bot in opponents])


@cython.final
@cython.no_gc_clear
cdef class Batch:
    cdef Games batch
    cdef Rules rules
    cdef Referee referee
    cdef tuple opponents
    cdef object contents, endless_wait
    cdef set origins  # of the Positions, which borrow them
    cdef Position opening
    cdef Features features
    cdef bint asks_features  # of a hook in Python
    cdef BotState bot_states[MAX_PLAYERS]
    cdef void* memory  # for all that a step changes
    cdef void* backup  # of that, where a user's hook could fail in mid-step
    cdef size_t size
    cdef void* lane_memory
    cdef cython.pymutex lock

    def __cinit__(self, Rules rules not None, tuple opponents not None, seat, count, step_limit):
        cdef Games* batch = &self.batch
        cdef size_t index
        cdef int players = rules.book.players
        batch.seat = DRAWN_SEAT if seat is None else bounded(seat, "seat", EVERY_SEAT, players - 1)
        wanted = 0 if batch.seat == _games.EVERY_SEAT else players - 1
        if len(opponents) != wanted or not fits_batch(rules, opponents):
            raise ValueError("a Batch needs compiled rules, and a compiled bot in each seat")
        self.rules, self.referee, self.opponents = rules, Referee(rules), opponents
        self.contents, self.origins = Encoding(rules)._contents, set()
        self.endless_wait = endless_wait
        self.load(&self.opening, State(rules))
        batch.book = rules.book
        batch.layout = layout_of(rules, self.contents.feature_count)
        batch.count = bounded(count, "count", 1, 2**31 - 1)
        batch.step_limit = step_limit or 0
        batch.in_kernel = rules.in_kernel
        batch.sweeps = self.referee.chain.shipped and not (
            is_hooked(rules, PAIRINGS) or is_hooked(rules, MOVES)
        )
        batch.hooks_moves = self.referee.chain.after_advance.count != 0
        batch.hooks_stops = self.referee.chain.may_stop.count != 0
        batch.opening, batch.features = &self.opening, &self.features
        batch.entries, batch.bot_states = self.referee.entries, self.bot_states
        batch.referee, batch.contents = <PyObject*>self.referee, <PyObject*>self.contents
        batch.endless_wait = <PyObject*>self.endless_wait
        for index, bot in enumerate(opponents):
            (<CompiledBot>bot).check_rules(rules)
            init_bot_state(&self.bot_states[index], bot, &rules.book)
            batch.opponents[index] = <PyObject*>bot
        if opponents and batch.sweeps:
            self.lane_memory = allocate(sizeof(Lanes) + CACHE_LINE, 1)
            if set_up_lanes(<Lanes*>aligned(self.lane_memory), batch, opponents):
                batch.lanes = aligned(self.lane_memory)
        self.find_features()
        number_moves(batch, self.contents.moves, Encoding(rules).action_count)
        self.lay_out_games()
        for index in range(batch.count):
            deal(batch, index, 0)

    def __dealloc__(self):
        cdef int opponent
        for opponent in range(MAX_PLAYERS):
            free_bot_state(&self.bot_states[opponent])
        release(self.memory)
        release(self.backup)
        release(self.lane_memory)
        release(self.batch.actions)
        release(self.batch.move_of)
        release(self.batch.number_of)
        release(self.batch.action_of)
        release(self.batch.bit_of)

    cdef int load(self, Position* at, State state) except -1:
        self.referee.load(at, state)
        self.origins.add(<object>at.origin)
        return 0

    cdef int find_features(self) except -1:
        cdef Features* features = &self.features
        cdef tuple keys = self.referee.keys
        if not self.contents.feature_count:
            return 0
        self.asks_features = self.contents.shipped is None
        for variant in self.contents.shipped or ():
            if isinstance(variant, SecondChance):
                features.busts[features.count] = variant.busts
                for player in range(self.rules.book.players):
                    features.forgiven[player] = keys.index(_memory.forgiven_key(player))
            else:
                features.busts[features.count] = -1
                features.claims_held = keys.index(_memory.CLAIMS_HELD)
            features.count += 1
        return 0

    cdef int lay_out_games(self) except -1:
        cdef Games* batch = &self.batch
        cdef size_t rngs = batch.book.players - 1
        cdef size_t each = game_size() + rngs * sizeof(uint64_t) + batch.layout.size + 2
        self.memory = allocate(batch.count + 1, each)  # one more, for the alignment
        self.backup = NULL if batch.sweeps else allocate(batch.count, each)
        self.size = batch.count * each
        batch.games = <char*>aligned(self.memory)
        batch.rngs = <uint64_t*>(batch.games + batch.count * game_size())
        batch.observations = <int8_t*>(batch.rngs + batch.count * rngs)
        batch.seats = <uint8_t*>(batch.observations + batch.count * batch.layout.size)
        batch.outcomes = batch.seats + batch.count
        batch.actions = <uint16_t*>allocate(batch.count, sizeof(uint16_t))
        return 0

    cdef void back_up(self) noexcept nogil:
        if self.backup:
            memcpy(self.backup, self.batch.games, self.size)

    cdef void roll_back(self) noexcept nogil:
        if self.backup:
            memcpy(self.batch.games, self.backup, self.size)

    cdef size_t checked(self, index) except? 0:
        return bounded(index, "index", 0, self.batch.count - 1)

    def reset(self, seeds):
        """Start new episodes, by index. A seed of None is the one that follows the last."""
        cdef size_t index
        cdef uint64_t seed
        cdef list wanted = [
            (self.checked(number), None if given is None else <uint64_t>given)
            for number, given in seeds.items()
        ]
        with self.lock:
            self.back_up()
            try:
                for index, given in wanted:
                    seed = seed_after(game_at(&self.batch, index).seed) if given is None else given
                    with nogil:
                        deal(&self.batch, index, seed)
                        await_learner(&self.batch, index)
            except BaseException:
                self.roll_back()
                raise

    def look(self, indices=None):
        """The observations and the masks of some games, by default of all."""
        cdef Games* batch = &self.batch
        cdef size_t row, index, size = batch.layout.size
        cdef bint picks = indices is not None
        rows = [self.checked(number) for number in indices] if picks else range(batch.count)
        cdef size_t count = len(rows)
        observations = np.empty((count, size), np.int8)
        masks = np.zeros((count, batch.action_count), np.int8)
        cdef int8_t* seen = <int8_t*>address(observations)
        cdef int8_t* allowed = <int8_t*>address(masks)
        with self.lock:
            for row in range(count):
                index = <size_t>rows[row] if picks else row
                memcpy(seen + row * size, batch.observations + index * size, size)
                write_mask(batch, index, allowed + row * batch.action_count)
        if self.asks_features:
            self.add_features(observations, rows)
        return observations, masks

    def seats(self):
        """For each game: who sees the observation, and each player's payoff."""
        cdef Games* batch = &self.batch
        cdef size_t index, player, players = batch.book.players
        seats, payoffs = np.empty(batch.count, np.int8), np.zeros((batch.count, players), np.int8)
        cdef void* seated = address(seats)
        cdef int8_t* paid = <int8_t*>address(payoffs)
        cdef const uint8_t* outcomes = batch.outcomes
        with self.lock:
            memcpy(seated, batch.seats, batch.count)
            for index in range(batch.count):
                if outcomes[index]:
                    for player in range(players):
                        paid[index * players + player] = payoff(outcomes[index], player)
        return seats, payoffs

    def step(self, actions):
        """Play an array of int64. If one of them is no action, do nothing and return None."""
        cdef Games* batch = &self.batch
        cdef Outputs out
        cdef Py_buffer given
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
        try:
            if <size_t>given.len != 8 * batch.count or not self.play(<char*>given.buf, &out):
                return None
        finally:
            PyBuffer_Release(&given)
        if self.asks_features:
            self.add_features(observations, range(count))
        return observations, rewards, terminated, truncated, masks, illegal

    cdef int play(self, const char* actions, const Outputs* out) except -1:
        cdef bint valid
        with self.lock:
            try:
                with nogil:
                    valid = take_actions(&self.batch, actions)
                    if valid:
                        self.back_up()
                        step_all(&self.batch, out)
            except BaseException:
                self.roll_back()
                raise
        return valid

    cdef int add_features(self, observations, indices) except -1:
        cdef Game game
        rows = []
        for index in indices:
            game = self.game(index)
            rows.append(bytes(features_of(self.referee.state_at(&game.at), game.seat)))
        if rows:
            found = np.frombuffer(b"".join(rows), np.int8)
            observations[:, self.batch.layout.features :] = found.reshape(len(rows), -1)
        return 0

    cdef Game game(self, size_t index) noexcept:
        cdef Game game
        with self.lock:
            game = game_at(&self.batch, index)[0]
        return game

    def position(self, index):
        """One game's State."""
        cdef Game game = self.game(self.checked(index))
        return self.referee.state_at(&game.at)

    cdef tuple saved(self, size_t index):
        cdef Game game
        cdef uint64_t rngs[MAX_PLAYERS]
        cdef size_t opponent, opponents = len(self.opponents)
        with self.lock:
            game = game_at(&self.batch, index)[0]
            memcpy(rngs, rngs_of(&self.batch, index), opponents * sizeof(uint64_t))
        position = self.referee.state_at(&game.at)
        streams = [rngs[opponent] for opponent in range(opponents)]
        return position, game.seed, game.dice.rolls, game.steps, game.ended, streams

    cdef int restore(self, size_t index, saved) except -1:
        cdef Game game
        cdef uint64_t rngs[MAX_PLAYERS]
        cdef size_t opponent, opponents = len(self.opponents)
        position, game.seed, game.dice.rolls, game.steps, ended, streams = saved
        cdef State state = checked_state(position)
        if state.shared.rules != self.rules:
            raise ValueError("a saved game has other rules")
        self.load(&game.at, state)
        if not game.at.compiled:
            raise ValueError("a saved game is one that compiled variants cannot reach")
        game.ended = bool(ended)
        for opponent in range(opponents):
            rngs[opponent] = streams[opponent]
        cdef Game* kept = game_at(&self.batch, index)
        with self.lock:
            seed_game(&self.batch, index, game.seed)
            memcpy(rngs_of(&self.batch, index), rngs, opponents * sizeof(uint64_t))
            kept.at, kept.dice.rolls = game.at, game.dice.rolls
            kept.steps, kept.ended = game.steps, game.ended
            refresh(&self.batch, index)
        return 0

    def __reduce__(self):
        cdef Games* batch = &self.batch
        seat = None if batch.seat == DRAWN_SEAT else batch.seat
        arguments = self.rules, self.opponents, seat, batch.count, batch.step_limit
        return Batch, arguments, [self.saved(index) for index in range(batch.count)]

    def __setstate__(self, games):
        for index, saved in enumerate(games):
            self.restore(self.checked(index), saved)
