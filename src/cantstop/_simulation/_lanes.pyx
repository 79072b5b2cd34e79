# cython: boundscheck=False, wraparound=False, cdivision=True
"""Games played in the kernel, without the GIL.

Dice defeat a processor's branch prediction. So games between Random bots run side by side, each
in a lane, and a sweep takes all the lanes through one stage of a roll before the next. Each stage
has hardly a branch that the dice decide, and its lanes overlap in the processor's pipeline.
Bots that think have branches of their own, and play in a single lane.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from cpython.time cimport PyTime_MonotonicRaw, PyTime_t
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .._engine cimport _kernel as kernel
from .._game._bot cimport CompiledBot, BotState, free_bot_state, init_bot_state
from .._engine._kernel cimport DECIDE, MAX_PLAYERS, MOVE, Board, Roll, Rulebook, Turn
from .._engine._random cimport key_of
from ..bots._random_bot cimport Random, random_choice, random_stop
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed, next_roll

cdef enum:
    LANES = 64  # a set of lanes is a 64-bit mask
    NANOSECONDS_BETWEEN_CHECKS = 25_000_000


cdef struct Seat:
    uint64_t rng
    uint64_t stop_below  # of a Random


cdef struct Lane:
    Turn turn
    uint64_t key, rolls
    # What one stage of a sweep leaves for the next.
    const Roll* roll
    uint64_t rng_before
    uint32_t offered
    uint8_t move[2]
    Seat mover  # a copy of the player's seat, at an address that is known early
    uint64_t turns
    Board board
    Seat seats[MAX_PLAYERS]
    uint64_t game
    uint8_t bots[MAX_PLAYERS]


def play(Match match not None, uint64_t first, uint64_t count):
    """The Tally of `count` games, from number `first` on."""
    cdef Lanes lanes = Lanes(match, first, count)
    cdef bint finished = False
    while not finished:
        match.check_wanted()
        with nogil:
            finished = lanes.play_for_a_while()
    return match.tally(&lanes.counts)


@cython.final
@cython.internal
cdef class Lanes:
    cdef Match match
    cdef const Rulebook* book
    cdef PyObject* bots[MAX_PLAYERS]
    cdef BotState bot_states[MAX_PLAYERS]  # by bot, like the next
    cdef uint64_t stop_below[MAX_PLAYERS]
    cdef bint all_random
    cdef uint64_t next_game, games_left
    cdef Counts counts
    cdef Lane* lanes
    cdef size_t width  # the lanes in use, which are the first ones
    cdef uint64_t vacant  # a bit for each of those whose game has ended
    # Python puts the threads' Lanes side by side; this keeps them out of each other's cache lines.
    cdef uint8_t gap[256]

    def __cinit__(self, Match match not None, uint64_t first, uint64_t count):
        if not match.in_kernel:
            raise ValueError("this match needs Python")
        self.match = match
        self.book = &match.start.shared.rules.book
        self.next_game, self.games_left = first, count
        self.all_random = True
        cdef size_t number
        for number, bot in enumerate(match.bots):
            self.bots[number] = <PyObject*>bot
            (<CompiledBot?>bot).check_rules(match.start.shared.rules)
            init_bot_state(&self.bot_states[number], bot, self.book)
            if isinstance(bot, Random):
                self.stop_below[number] = (<Random>bot).stop_below
            else:
                self.all_random = False
        self.width = LANES if self.all_random else 1
        self.lanes = <Lane*>PyMem_Calloc(self.width, sizeof(Lane))
        if not self.lanes:
            raise MemoryError
        self.vacant = ~<uint64_t>0 >> 64 - self.width

    def __dealloc__(self):
        cdef int number
        for number in range(MAX_PLAYERS):
            free_bot_state(&self.bot_states[number])
        PyMem_Free(self.lanes)

    cdef bint play_for_a_while(self) noexcept nogil:
        """Return whether every game has been played."""
        cdef PyTime_t deadline = PyTime_MonotonicRaw() + NANOSECONDS_BETWEEN_CHECKS
        cdef int _
        while PyTime_MonotonicRaw() < deadline:
            for _ in range(32):  # reading the clock costs as much as two rolls
                while self.vacant:
                    self.fill(kernel.lowest(self.vacant))
                if not self.width:
                    return True
                if self.all_random:
                    self.sweep()
                else:
                    self.play_roll(self.lanes)
        return False

    cdef void fill(self, size_t at) noexcept nogil:
        """Give a vacant lane the next game, or else take the last lane out of use."""
        cdef size_t last = self.width - 1
        if self.games_left:
            self.vacant ^= lane_bit(at)
            self.begin_game(&self.lanes[at])
            return
        if self.vacant & lane_bit(last):
            at = last
        self.lanes[at] = self.lanes[last]
        self.vacant ^= lane_bit(at)
        self.width = last

    cdef void begin_game(self, Lane* lane) noexcept nogil:
        """Seat the bots, and play up to the first roll."""
        cdef uint64_t seed = game_seed(self.match, self.next_game)
        cdef unsigned seat, bot
        lane.game = self.next_game
        self.next_game += 1
        self.games_left -= 1
        lane.key = key_of(seed)
        lane.board = self.match.start.shared.board
        lane.turn = self.match.start.turn
        lane.rolls = 0
        lane.turns = not lane.turn.outcome
        for seat in range(self.book.players):
            bot = lane.bots[seat] = bot_in_seat(self.match, lane.game, seat)
            lane.seats[seat] = Seat(key_of(bot_seed(seed, bot)), self.stop_below[bot])
        lane.mover = lane.seats[lane.turn.player]
        if lane.turn.outcome:
            self.end_game(lane)
        else:
            self.ask_bot(lane)

    cdef void end_game(self, Lane* lane) noexcept nogil:
        count_game(&self.counts, self.match, lane.game, lane.turn.outcome, lane.turns, lane.rolls)
        self.vacant |= lane_bit(lane - self.lanes)

    cdef inline void count_turn(self, Lane* lane) noexcept nogil:
        if lane.turn.outcome or lane.turns == self.match.max_turns:
            self.end_game(lane)
        else:
            lane.turns += 1
            lane.mover = lane.seats[lane.turn.player]

    cdef inline void bust(self, const Rulebook* book, Lane* lane, uint64_t rng) noexcept nogil:
        lane.seats[lane.turn.player].rng = rng
        kernel.pass_turn(book, &lane.board, &lane.turn)
        self.count_turn(lane)

    cdef inline void stop(self, const Rulebook* book, Lane* lane) noexcept nogil:
        lane.seats[lane.turn.player].rng = lane.mover.rng
        kernel.stop(book, &lane.board, &lane.turn)
        self.count_turn(lane)

    cdef void play_roll(self, Lane* lane) noexcept nogil:
        cdef size_t roll = next_roll(self.book, lane.key, &lane.rolls)
        if kernel.busts(&lane.turn, &self.book.rolls[roll]):
            self.bust(self.book, lane, lane.mover.rng)
        else:
            kernel.await_move(&lane.turn, roll)
            self.ask_bot(lane)

    cdef void ask_bot(self, Lane* lane) noexcept nogil:
        """Let the player move if dice wait, and then stop if it will."""
        cdef const Rulebook* book = self.book
        cdef Board* board = &lane.board
        cdef Turn* turn = &lane.turn
        cdef const Roll* roll = &book.rolls[turn.roll]
        cdef PyObject* bot = self.bots[lane.bots[turn.player]]
        cdef BotState* bot_state = &self.bot_states[lane.bots[turn.player]]
        cdef unsigned chosen
        cdef bint stops = False
        bot_state.rng = lane.mover.rng
        if turn.phase == MOVE:
            chosen = (<CompiledBot>bot).choose(
                book, board, turn, roll, kernel.offers(book, board, turn, roll), bot_state
            )
            kernel.advance(book, board, turn, roll.steps[chosen][0], roll.steps[chosen][1])
        if turn.phase == DECIDE and kernel.may_stop(book, board, turn):
            stops = (<CompiledBot>bot).stops(book, board, turn, bot_state)
        lane.mover.rng = bot_state.rng
        if stops:
            self.stop(book, lane)

    cdef void sweep(self) noexcept nogil:
        """`play_roll` in every lane, with Random's two methods compiled in."""
        cdef Rulebook book = self.book[0]  # a copy, which no store through a lane can change
        cdef Lane* lanes = self.lanes
        cdef Lane* lane
        cdef uint64_t busted = 0, stopping = 0
        cdef Py_ssize_t at, width = self.width

        for at in range(width):
            lane = &lanes[at]
            lane.roll = &book.rolls[next_roll(&book, lane.key, &lane.rolls)]
        # A double with one step left keeps its place among the moves, and `advance` halts it.
        for at in range(width):
            lane = &lanes[at]
            lane.offered = kernel.offers_given(&lane.turn, lane.roll, one_step_left=False)
        # A lane that has bust goes through the motions too, which is cheaper than leaving it out.
        # Passing the turn then wipes out its move, and its rng is put back.
        for at in reversed(range(width)):
            lane = &lanes[at]
            busted += busted + (lane.offered == 0)
            lane.rng_before = lane.mover.rng
            memcpy(lane.move, lane.roll.steps[random_choice(lane.offered, &lane.mover.rng)], 2)
        for at in reversed(range(width)):
            lane = &lanes[at]
            kernel.advance(&book, &lane.board, &lane.turn, lane.move[0], lane.move[1])
            stopping += stopping
            if kernel.may_stop(&book, &lane.board, &lane.turn):
                stopping += random_stop(lane.mover.stop_below, &lane.mover.rng)
        stopping &= ~busted
        while busted:
            at = kernel.lowest(busted)
            busted &= busted - 1
            self.bust(&book, &lanes[at], lanes[at].rng_before)
        while stopping:
            at = kernel.lowest(stopping)
            stopping &= stopping - 1
            self.stop(&book, &lanes[at])


cdef inline uint64_t lane_bit(size_t at) noexcept nogil:
    return <uint64_t>1 << at
