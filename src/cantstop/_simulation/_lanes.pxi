# Games played on C structs, without the GIL.
#
# Dice defeat a processor's branch prediction. So games between Random bots run side by side, each
# in a lane, and a sweep takes all the lanes through one stage of a roll before the next. Each stage
# has hardly a branch that the dice decide, and its lanes overlap in the processor's pipeline.
# Bots that think have branches of their own, and play in a single lane, as do other numbers of
# dice and users' compiled variants.

cdef enum:
    MAX_LANES = 64  # a set of lanes is a 64-bit mask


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
    Ticket ticket


@cython.final
cdef class Lanes(Ledger):
    cdef PyObject* bot_at[MAX_PLAYERS]
    cdef BotState bot_states[MAX_PLAYERS]  # by bot, like the next
    cdef uint64_t stop_below[MAX_PLAYERS]
    cdef bint sweeps
    cdef int steps_between_clocks
    cdef Lane* lanes
    cdef size_t width  # the lanes in use, which are the first ones
    cdef uint64_t vacant  # a bit for each of those whose game has ended
    # Python puts the threads' Lanes side by side; this keeps them out of each other's cache lines.
    cdef uint8_t gap[4 * CACHE_LINE]

    def __cinit__(self, match, games):
        if not needs_no_python(match):
            raise ValueError("this match needs Python")
        rules = self.referee.rules
        self.sweeps = self.referee.chain.is_sparse and self.referee.chain.book.rolls != NULL
        self.steps_between_clocks = 16  # reading the clock costs as much as two rolls
        cdef size_t number
        for number, bot in enumerate(self.bots):
            self.bot_at[number] = <PyObject*>bot
            (<CompiledBot?>bot).check_rules(rules)
            init_bot_state(&self.bot_states[number], bot, &rules.book)
            if thinks(&self.bot_states[number]):
                self.steps_between_clocks = 1
            if isinstance(bot, Random):
                self.stop_below[number] = (<Random>bot).stop_below
            else:
                self.sweeps = False
        self.width = MAX_LANES if self.sweeps else 1
        self.lanes = <Lane*>allocate(self.width, sizeof(Lane))
        self.vacant = ~<uint64_t>0 >> 64 - self.width

    def __dealloc__(self):
        cdef int number
        for number in range(MAX_PLAYERS):
            free_bot_state(&self.bot_states[number])
        release(self.lanes)

    cdef int play_until(self, PyTime_t deadline) except -1 nogil:
        cdef int _
        while PyTime_MonotonicRaw() < deadline:
            for _ in range(self.steps_between_clocks):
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
        if self.next_game < self.end:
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
        cdef unsigned seat, bot
        lane.ticket = self.next_ticket()
        lane.dice = SeededDice(key_of(lane.ticket.seed), 0, 0)
        lane.at = self.start
        lane.turns = 0
        for seat in range(self.players):
            bot = lane.ticket.bots[seat]
            lane.seats[seat] = Seat(key_of(bot_seed(lane.ticket.seed, bot)), self.stop_below[bot])
        lane.mover = lane.seats[lane.at.turn.player]
        if lane.at.turn.outcome:
            self.end_game(lane)
        elif lane.at.turn.phase != ROLL:
            self.play_one_turn(lane)
        return 0

    cdef int end_game(self, Lane* lane) except -1 nogil:
        self.vacant |= lane_bit(lane - self.lanes)
        return self.count_game(
            &lane.ticket, lane.at.turn.outcome, lane.turns, lane.dice.rolls, lane.at.board.claimed,
            lane.at.board.claim_count,
        )

    cdef inline int end_turn(self, Lane* lane, unsigned player, int ending) except -1 nogil:
        """`ending` is as from `play_turn`."""
        lane.seats[player].rng = lane.mover.rng
        lane.turns += 1
        if self.takes_census:
            self.count_turn(player, ending)
        if lane.at.turn.outcome or lane.turns == self.max_turns or not ending:
            return self.end_game(lane)
        lane.mover = lane.seats[lane.at.turn.player]
        return 0

    cdef int play_one_turn(self, Lane* lane) except -1 nogil:
        cdef unsigned player = lane.at.turn.player, bot = lane.ticket.bots[player]
        cdef BotState* bot_state = &self.bot_states[bot]
        bot_state.rng = lane.mover.rng
        cdef int ending = play_turn(
            self.referee, &lane.at, <CompiledBot>self.bot_at[bot], bot_state, &lane.dice
        )
        lane.mover.rng = bot_state.rng
        return self.end_turn(lane, player, ending)

    cdef int sweep(self) except -1 nogil:
        """One roll in every lane, with Random's move and its stop."""
        cdef Rulebook book = self.referee.chain.book  # a copy, which no store can change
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
        if not self.referee.chain.is_bare:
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
                self.end_turn(lane, before.turn.player, ENDED)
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
        cdef void* referee = NULL if self.referee.chain.is_bare else <void*>self.referee
        cdef unsigned player
        cdef Lane* lane
        while busted:
            lane = &self.lanes[kernel.lowest(busted)]
            busted &= busted - 1
            player = lane.at.turn.player
            if play_bust(referee, &lane.at, lane.roll - book.rolls):
                self.end_turn(lane, player, BUSTED)
            else:
                self.decide(lane)  # forgiven
        while stopping:
            lane = &self.lanes[kernel.lowest(stopping)]
            stopping &= stopping - 1
            player = lane.at.turn.player
            play_stop(referee, &lane.at)
            self.end_turn(lane, player, ENDED)
        return 0

    cdef int decide(self, Lane* lane) except -1 nogil:
        cdef unsigned player = lane.at.turn.player
        if self.referee.may_stop(&lane.at) and random_stop(lane.mover.stop_below, &lane.mover.rng):
            self.referee.stop(&lane.at)
            self.end_turn(lane, player, ENDED)
        return 0


cdef inline bint thinks(const BotState* bot_state) noexcept nogil:
    """Whether a bot's turns take long, as do those of any that keeps a cache."""
    return bot_state.scratch != NULL
