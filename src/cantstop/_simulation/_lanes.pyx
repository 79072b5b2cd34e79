# cython: boundscheck=False, wraparound=False, cdivision=True
"""Games played on C structs, without the GIL.

Dice defeat a processor's branch prediction. So games between Random bots run side by side, each
in a lane, and a sweep takes all the lanes through one stage of a roll before the next. Each stage
has hardly a branch that the dice decide, and its lanes overlap in the processor's pipeline.
Bots that think have branches of their own, and play in a single lane, as do other dice and users'
compiled variants.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.time cimport PyTime_MonotonicRaw, PyTime_t
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .._base._memory cimport allocate, release
from .._core._core cimport PAIRINGS, is_hooked
from .._engine cimport _kernel as kernel
from .._engine._dice cimport Move
from .._engine._kernel cimport MAX_PLAYERS, ROLL, Roll, Rulebook
from .._engine._position cimport Position
from .._engine._random cimport key_of
from .._play._play cimport BotState, CompiledBot, free_bot_state, init_bot_state
from .._play._c_turn cimport SeededDice, next_roll, play_turn
from .._play._play cimport Referee
from ..bots._bots cimport Random, random_choice, random_stop
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed

cdef enum:
    LANES = 64  # a set of lanes is a 64-bit mask
    NANOSECONDS_BETWEEN_CHECKS = 25_000_000


cdef struct Seat:
    uint64_t rng
    uint64_t stop_below  # of a Random


cdef struct Lane:
    SeededDice dice
    # What one stage of a sweep leaves for the next.
    const Roll* roll
    uint32_t offered
    Move move
    Seat mover  # a copy of the player's seat, at an address that is known early
    Position at
    uint64_t turns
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
    cdef Referee referee
    cdef Position start
    cdef PyObject* bots[MAX_PLAYERS]
    cdef BotState bot_states[MAX_PLAYERS]  # by bot, like the next
    cdef uint64_t stop_below[MAX_PLAYERS]
    cdef bint sweeps
    cdef uint64_t next_game, games_left
    cdef Counts counts
    cdef Lane* lanes
    cdef size_t width  # the lanes in use, which are the first ones
    cdef uint64_t vacant  # a bit for each of those whose game has ended
    # Python puts the threads' Lanes side by side; this keeps them out of each other's cache lines.
    cdef uint8_t gap[256]

    def __cinit__(self, Match match not None, uint64_t first, uint64_t count):
        if not match.is_compiled:
            raise ValueError("this match needs Python")
        rules = match.start.shared.rules
        self.match, self.referee = match, Referee(rules)
        self.referee.borrow(&self.start, match.start)
        self.next_game, self.games_left = first, count
        self.sweeps = self.referee.chain.shipped and not is_hooked(rules, PAIRINGS)
        cdef size_t number
        for number, bot in enumerate(match.bots):
            self.bots[number] = <PyObject*>bot
            (<CompiledBot?>bot).check_rules(rules)
            init_bot_state(&self.bot_states[number], bot, &rules.book)
            if isinstance(bot, Random):
                self.stop_below[number] = (<Random>bot).stop_below
            else:
                self.sweeps = False
        self.width = LANES if self.sweeps else 1
        self.lanes = <Lane*>allocate(self.width, sizeof(Lane))
        self.vacant = ~<uint64_t>0 >> 64 - self.width

    def __dealloc__(self):
        cdef int number
        for number in range(MAX_PLAYERS):
            free_bot_state(&self.bot_states[number])
        release(self.lanes)

    cdef int play_for_a_while(self) except -1 nogil:
        """Return whether every game has been played."""
        cdef PyTime_t deadline = PyTime_MonotonicRaw() + NANOSECONDS_BETWEEN_CHECKS
        cdef int _
        while PyTime_MonotonicRaw() < deadline:
            for _ in range(16):  # reading the clock costs as much as two rolls
                while self.vacant:
                    self.fill(kernel.lowest(self.vacant))
                if not self.width:
                    return True
                if self.sweeps:
                    self.sweep()
                else:
                    self.play_one_turn(self.lanes)
        return False

    cdef int fill(self, size_t at) except -1 nogil:
        """Give a vacant lane the next game, or else take the last lane out of use."""
        cdef size_t last = self.width - 1
        if self.games_left:
            self.vacant ^= lane_bit(at)
            return self.begin_game(&self.lanes[at])
        if self.vacant & lane_bit(last):
            at = last
        self.lanes[at] = self.lanes[last]
        self.vacant ^= lane_bit(at)
        self.width = last
        return 0

    cdef int begin_game(self, Lane* lane) except -1 nogil:
        """Seat the bots, and finish a turn that is under way: a sweep begins with a roll."""
        cdef uint64_t seed = game_seed(self.match, self.next_game)
        cdef unsigned seat, bot
        lane.game = self.next_game
        self.next_game += 1
        self.games_left -= 1
        lane.dice = SeededDice(key_of(seed), 0, 0)
        lane.at = self.start
        lane.turns = not lane.at.turn.outcome
        for seat in range(self.match.players):
            bot = lane.bots[seat] = bot_in_seat(self.match, lane.game, seat)
            lane.seats[seat] = Seat(key_of(bot_seed(seed, bot)), self.stop_below[bot])
        lane.mover = lane.seats[lane.at.turn.player]
        if lane.at.turn.outcome:
            self.end_game(lane)
        elif lane.at.turn.phase != ROLL:
            self.play_one_turn(lane)
        return 0

    cdef void end_game(self, Lane* lane) noexcept nogil:
        count_game(
            &self.counts, self.match, lane.game, lane.at.turn.outcome, lane.turns, lane.dice.rolls,
            lane.at.board.claim_count,
        )
        self.vacant |= lane_bit(lane - self.lanes)

    cdef inline void end_turn(self, Lane* lane, unsigned player) noexcept nogil:
        lane.seats[player].rng = lane.mover.rng
        if lane.at.turn.outcome or lane.turns == self.match.max_turns:
            self.end_game(lane)
        else:
            lane.turns += 1
            lane.mover = lane.seats[lane.at.turn.player]

    cdef int play_one_turn(self, Lane* lane) except -1 nogil:
        cdef unsigned player = lane.at.turn.player, bot = lane.bots[player]
        cdef BotState* bot_state = &self.bot_states[bot]
        bot_state.rng = lane.mover.rng
        if play_turn(self.referee, &lane.at, <CompiledBot>self.bots[bot], bot_state, &lane.dice):
            lane.mover.rng = bot_state.rng
            self.end_turn(lane, player)
        else:
            self.end_game(lane)
        return 0

    cdef int sweep(self) except -1 nogil:
        """One roll in every lane, with Random's move and its stop."""
        cdef Rulebook book = self.start.book[0]  # a copy, which no store through a lane can change
        cdef Lane* lanes = self.lanes
        cdef Lane* lane
        cdef uint64_t busted = 0, allowed = 0, stopping = 0, rng
        cdef Py_ssize_t at, width = self.width
        cdef uint16_t steps

        for at in range(width):
            lane = &lanes[at]
            lane.roll = &book.rolls[next_roll(&book, &lane.dice)]
        # A double with one step left keeps its place among the moves, and `advance` halts it.
        for at in range(width):
            lane = &lanes[at]
            lane.offered = kernel.offers_given(&lane.at.turn, lane.roll, one_step_left=False)
        # A lane that has bust goes through the motions too, which is cheaper than leaving it out.
        # It makes a move of no steps, and keeps its rng.
        for at in reversed(range(width)):
            lane = &lanes[at]
            busted += busted + (lane.offered == 0)
            rng = lane.mover.rng
            memcpy(&steps, lane.roll.steps[random_choice(lane.offered, &rng)], 2)
            steps &= -<unsigned>(lane.offered != 0)
            memcpy(lane.move.steps, &steps, 2)
            lane.mover.rng += rng - lane.mover.rng & -<uint64_t>(lane.offered != 0)
        for at in reversed(range(width)):
            lane = &lanes[at]
            kernel.advance(
                &book, &lane.at.board, &lane.at.turn, lane.move.steps[0], lane.move.steps[1]
            )
            allowed += allowed + kernel.may_stop(&book, &lane.at.board, &lane.at.turn)
        allowed &= ~busted
        if not self.referee.rules.in_kernel:
            self.ask_variants(busted, &allowed)
        for at in reversed(range(width)):
            lane = &lanes[at]
            rng = lane.mover.rng
            stopping += stopping + random_stop(lane.mover.stop_below, &rng)
            lane.mover.rng += rng - lane.mover.rng & -(allowed >> at & 1)
        return self.end_turns(&book, busted, stopping & allowed)

    cdef int ask_variants(self, uint64_t busted, uint64_t* allowed) except -1 nogil:
        """Run the shipped variants' hooks that follow a move, in the lanes where they matter."""
        cdef uint64_t arrived = 0, placing = 0
        cdef Position before
        cdef Py_ssize_t at
        cdef Lane* lane
        if self.referee.chain.after_advance.count:
            for at in reversed(range(<Py_ssize_t>self.width)):
                arrived += arrived + (kernel.topped(&self.lanes[at].at.turn) != 0)
            arrived &= ~busted
        while arrived:
            at = kernel.lowest(arrived)
            arrived &= arrived - 1
            lane = &self.lanes[at]
            before = lane.at  # they read only its player and claims, which no move changes
            if self.referee.after_advance(&before, lane.move, &lane.at):
                self.end_turn(lane, before.turn.player)
                allowed[0] &= ~lane_bit(at)
            else:
                allowed[0] &= ~lane_bit(at)
                allowed[0] |= <uint64_t>self.referee.may_stop(&lane.at) << at
        if self.referee.chain.may_stop.count:
            for at in reversed(range(<Py_ssize_t>self.width)):
                lane = &self.lanes[at]
                placing += placing + (lane.at.turn.playable & ~lane.at.turn.held != 0)
            placing &= allowed[0]
        while placing:
            at = kernel.lowest(placing)
            placing &= placing - 1
            allowed[0] ^= <uint64_t>(not self.referee.may_stop(&self.lanes[at].at)) << at
        return 0

    cdef inline int end_turns(
        self, const Rulebook* book, uint64_t busted, uint64_t stopping
    ) except -1 nogil:
        cdef bint in_kernel = self.referee.rules.in_kernel
        cdef unsigned player
        cdef Lane* lane
        while busted:
            lane = &self.lanes[kernel.lowest(busted)]
            busted &= busted - 1
            player = lane.at.turn.player
            if in_kernel:
                kernel.pass_turn(book, &lane.at.board, &lane.at.turn)
            elif not self.referee.bust(&lane.at, lane.roll - book.rolls):
                self.decide(lane)  # forgiven
                continue
            self.end_turn(lane, player)
        while stopping:
            lane = &self.lanes[kernel.lowest(stopping)]
            stopping &= stopping - 1
            player = lane.at.turn.player
            if in_kernel:
                kernel.stop(book, &lane.at.board, &lane.at.turn)
            else:
                self.referee.stop(&lane.at)
            self.end_turn(lane, player)
        return 0

    cdef int decide(self, Lane* lane) except -1 nogil:
        cdef unsigned player = lane.at.turn.player
        if self.referee.may_stop(&lane.at) and random_stop(lane.mover.stop_below, &lane.mover.rng):
            self.referee.stop(&lane.at)
            self.end_turn(lane, player)
        return 0


cdef inline uint64_t lane_bit(size_t at) noexcept nogil:
    return <uint64_t>1 << at
