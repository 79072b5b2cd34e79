# Games played from State to State, for Python bots and Python hooks, and for those who watch.

cdef enum:
    TURNS_BETWEEN_YIELDS = 128


@cython.final
@cython.internal
cdef class Guest:  # a bot, ready to play
    cdef Player player
    cdef BotState bot_state  # for the turns that it plays in C
    cdef bint in_c

    def __cinit__(self, bot, Rules rules not None, bint compiled):
        self.player = Player(bot)
        self.in_c = compiled and self.player.compiled
        if self.in_c:
            (<CompiledBot>bot).check_rules(rules)
            init_bot_state(&self.bot_state, bot, &rules.book)
            self.bot_state.rng = (<CompiledBot>bot).bot_state.rng

    def __dealloc__(self):
        free_bot_state(&self.bot_state)


@cython.final
cdef class Host(Ledger):
    cdef list regulars  # by bot: its Guest, or None if it gives a new bot for each game
    cdef object run
    cdef uint64_t pauses, games_in_a_trail
    # Of the game under way, for a watcher; or None.
    cdef list turn_ends, actions, states

    def play(self):
        return self.play_all(None)

    def watch_turns(self, look):
        """Play, and show `look` each game as its start and the State after each turn."""
        self.turn_ends = []
        return self.play_all(lambda: look([self.opening, *self.turn_ends]))

    def watch_actions(self, look):
        """Play, and show `look` each game as its actions and draws, each with the State after."""
        self.actions, self.states = [], []
        return self.play_all(lambda: look(list(zip(self.actions, self.states))))

    cdef object play_all(self, after_each):
        cdef Ticket ticket
        self.run, self.games_in_a_trail = current_run.get(), self.match.games_in_a_trail
        self.regulars = [self.regular(bot) for bot in self.bots]
        while self.next_game < self.end:
            ticket = self.next_ticket()
            try:
                self.play_game(&ticket)
            except Exception as error:
                error.add_note(
                    f"in game {ticket.number} of a simulation with seed={self.match.seed}"
                )
                raise
            if after_each is not None:
                after_each()
                for seen in filter(None, [self.turn_ends, self.actions, self.states]):
                    seen.clear()
        return self.batch()

    cdef Guest regular(self, bot):
        if type(bot) is Random:  # one copy will do, seeded anew for each game
            return self.guest(bot.for_game(0))
        return self.guest(bot) if getattr(bot, "for_game", None) is None else None

    cdef Guest guest(self, bot):
        # The loop in C keeps no record.
        return Guest(bot, self.referee.rules, self.start.compiled and self.actions is None)

    cdef int play_game(self, const Ticket* ticket) except -1:
        cdef State state = self.opening
        cdef SeededDice dice = SeededDice(key_of(ticket.seed), 0, 0)
        cdef uint64_t turns = 0, course = 0
        cdef int ending = ENDED
        cdef unsigned seat, bot, outcome, column
        cdef bint is_new, stands_in = False
        cdef Guest guest
        cdef list guests = [], players = []
        for seat in range(self.players):
            bot = ticket.bots[seat]
            guest = self.regulars[bot]
            is_new = guest is None
            if is_new:
                guest = self.guest(bot_for_game(self.bots[bot], bot_seed(ticket.seed, bot)))
            elif type(guest.player.bot) is Random:
                guest.bot_state.rng = key_of(bot_seed(ticket.seed, bot))
                (<Random>guest.player.bot).bot_state.rng = guest.bot_state.rng
            guest.player.trail = 0
            # A shipped bot leaves no trail. Where it plays for one in Python, its generator and
            # the tokens after each turn tell its games apart.
            if is_new and guest.player.compiled and not is_compiled_bot(self.bots[bot]):
                guest.player.trail, stands_in = (<CompiledBot>guest.player.bot).bot_state.rng, True
            guests.append(guest)
            players.append(guest.player)
        self.pause()
        while ending and not state.turn.outcome and turns < self.max_turns:
            turns += 1
            seat = state.turn.player
            guest = <Guest>guests[seat]
            if guest.in_c:
                state = self.play_in_c(guest, state, &dice, &ending)
            else:
                state = self.play_in_python(players, state, &dice, &ending)
            for column in range(ROW if stands_in else 0):
                course = word(course, state.shared.board.banked[seat][column])
            if self.turn_ends is not None:
                self.turn_ends.append(state)
            self.pause()
        # A lone player who has left has neither won nor drawn.
        outcome = 0 if self.players == 1 and state.shared.resigned else state.turn.outcome
        self.count_game(ticket, outcome, turns, dice.rolls, state.shared.board.claimed, NULL)
        for seat, score in enumerate(scores_of(state)):
            self.counts.scores[ticket.bots[seat]] += <int64_t>score
        if self.games_in_a_trail:
            course ^= (dice.rolls << 8 | outcome) ^ scramble(turns)
            self.add_trail(ticket.number, players, course)
        return 0

    cdef State play_in_c(self, Guest guest, State state, SeededDice* dice, int* ending):
        cdef CompiledBot bot = <CompiledBot>guest.player.bot
        cdef Position at
        self.referee.borrow(&at, state)
        if thinks(&guest.bot_state):
            with nogil:
                ending[0] = play_turn(self.referee, &at, bot, &guest.bot_state, dice)
        else:
            ending[0] = play_turn(self.referee, &at, bot, &guest.bot_state, dice)
        self.count_turn(state.turn.player, ending[0])
        return self.referee.state_at(&at)

    cdef State play_in_python(self, list players, State state, SeededDice* dice, int* ending):
        cdef unsigned mover = state.turn.player
        cdef Player player = <Player>players[mover]
        cdef list states = self.states
        if states is None and self.takes_census and self.referee.rules.interrupts:
            states = []
        cdef Py_ssize_t earlier = len(states) if states else 0
        state = player.play_turn(state, dice, self.actions, players, states)
        if states is not None and len(states) > earlier + 1:  # an answer may have chosen the mover
            mover = (<State>states[len(states) - 2]).turn.player
        ending[0] = GAVE_UP if player.gave_up else BUSTED if player.busted else ENDED
        self.count_turn(mover, ending[0])
        return state

    cdef int add_trail(self, uint64_t game, list players, uint64_t trail) except -1:
        """Stored Results hold these sums, so they must stay as they are."""
        cdef uint64_t group = game // self.games_in_a_trail
        cdef Player player
        for player in players:
            trail = word(trail ^ player.trail, game)
        self.trails[group] = <uint32_t>(<uint64_t>self.trails.get(group, 0) + trail)
        return 0

    cdef inline int pause(self) except -1:
        self.pauses += 1
        if self.pauses % TURNS_BETWEEN_YIELDS == 0:
            pause()  # compiled bots and cached hooks would never let another thread run
        if self.run.abandoned:
            check_wanted()
        return PyErr_CheckSignals()
