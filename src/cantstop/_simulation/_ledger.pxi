# What every way of playing shares: a batch's games, their seeds and seats, and their counts.

cdef enum:
    LENGTHS = 512  # in turns; longer games are rare enough to be counted in Python


cdef struct Counts:
    uint64_t draws, unfinished, shared_wins, turns, rolls
    uint64_t wins[MAX_PLAYERS]
    uint64_t seat_wins[MAX_PLAYERS]
    int64_t scores[MAX_PLAYERS]  # by bot
    uint64_t seat_turns[MAX_PLAYERS]
    uint64_t busts[MAX_PLAYERS]
    uint64_t claims[ROW]
    uint64_t lengths[LENGTHS]


cdef struct Ticket:  # one game
    uint64_t number, seed
    const uint8_t* bots  # by seat


cdef class Ledger:
    cdef object match, games
    cdef tuple bots
    cdef State opening
    cdef Referee referee
    cdef Position start
    cdef unsigned players
    cdef uint64_t key, max_turns, first, next_game, end
    cdef bytes seatings
    cdef const uint8_t* first_seating
    cdef size_t seating, seatings_size  # in bytes
    cdef bint takes_census
    cdef dict long_games, trails
    cdef bytearray records  # if they are wanted: each game's rolls, then turns, then winners
    cdef char* record_at
    cdef Counts counts

    def __cinit__(self, match, games):
        self.match, self.games, self.bots = match, games, tuple(match.bots)
        self.opening = checked_state(match.start)
        self.referee = Referee(self.opening.shared.rules)
        self.referee.borrow(&self.start, self.opening)
        self.players = self.start.book.players
        self.key, self.max_turns = key_of(match.seed), match.max_turns
        self.first = self.next_game = games.start
        self.end = self.first + len(games)
        self.seatings = bytes(match.seatings)
        self.first_seating, self.seatings_size = self.seatings, len(self.seatings)
        if (
            len(self.bots) != self.players or not self.seatings
            or self.seatings_size % self.players or max(self.seatings) >= self.players
        ):
            raise ValueError("the seatings do not fit the bots and the rules")
        self.seating = self.first % (self.seatings_size // self.players) * self.players
        self.takes_census, self.long_games, self.trails = match.distributions, {}, {}
        if match.per_game:
            self.records = bytearray(13 * len(games))
            self.record_at = self.records

    def play(self):
        cdef bint finished = False
        while not finished:
            check_wanted()
            PyErr_CheckSignals()
            with nogil:
                finished = self.play_until(PyTime_MonotonicRaw() + NANOSECONDS_BETWEEN_CHECKS)
        return self.batch()

    cdef int play_until(self, PyTime_t deadline) except -1 nogil:
        """Return whether every game has been played."""
        return True

    @cython.final
    cdef inline Ticket next_ticket(self) noexcept nogil:
        cdef Ticket ticket = Ticket(
            self.next_game, word(self.key, self.next_game), self.first_seating + self.seating
        )
        self.next_game += 1
        self.seating += self.players
        self.seating &= -<size_t>(self.seating < self.seatings_size)
        return ticket

    @cython.final
    cdef inline void count_turn(self, unsigned seat, int ending) noexcept nogil:
        self.counts.seat_turns[seat] += 1
        self.counts.busts[seat] += ending == BUSTED

    @cython.final
    cdef inline int count_game(
        self, const Ticket* ticket, unsigned outcome, uint64_t turns, uint64_t rolls,
        uint32_t claimed, const uint8_t* scores
    ) except -1 nogil:
        """Add a game that has ended with the kernel's `outcome`, or with 0 if it has no result.

        `scores` are by seat; with NULL, the caller adds them.
        """
        cdef Counts* counts = &self.counts
        cdef unsigned seat, bot, won, winning_bots = 0, winners = outcome & ~OVER
        cdef size_t place = ticket.number - self.first, games = self.end - self.first
        counts.turns += turns
        counts.rolls += rolls
        counts.unfinished += outcome == 0
        counts.draws += outcome == OVER
        counts.shared_wins += winners & winners - 1 != 0
        for seat in range(self.players):
            bot, won = ticket.bots[seat], outcome >> seat & 1
            winning_bots |= won << bot
            counts.seat_wins[seat] += won
            counts.wins[bot] += won
            counts.scores[bot] += scores[seat] if scores else 0
        if self.record_at:
            (<int64_t*>self.record_at)[place] = rolls
            (<int32_t*>(self.record_at + 8 * games))[place] = <int32_t>turns
            self.record_at[12 * games + place] = winning_bots
        return self.take_census(turns, claimed) if self.takes_census else 0

    @cython.final
    cdef int take_census(self, uint64_t turns, uint32_t claimed) except -1 nogil:
        cdef unsigned column
        for column in range(ROW):
            self.counts.claims[column] += claimed >> column & 1
        if turns < LENGTHS:
            self.counts.lengths[turns] += 1
            return 0
        with gil:
            self.long_games["turns", turns] = self.long_games.get(("turns", turns), 0) + 1
        return 0

    @cython.final
    cdef object batch(self):
        cdef const Counts* counts = &self.counts
        cdef size_t games = self.end - self.first, players = self.players
        census, records = self.long_games, None
        if self.takes_census:
            add_counts(census, "turns", counts.lengths, LENGTHS)
            add_counts(census, "claims", counts.claims, ROW)
            add_counts(census, "seat_turns", counts.seat_turns, players)
            add_counts(census, "busts", counts.busts, players)
        if self.record_at:
            records = (
                array("B", self.records[12 * games:]),
                array("i", self.records[8 * games:12 * games]),
                array("q", self.records[:8 * games]),
            )
        tally = Tally(
            tuple([counts.wins[each] for each in range(players)]),
            tuple([counts.seat_wins[each] for each in range(players)]),
            games, counts.draws, counts.unfinished, counts.turns, counts.rolls, counts.shared_wins,
            tuple([counts.scores[each] for each in range(players)]),
            tuple(sorted(census.items())),
        )
        return Batch(tally, records, self.trails)


cdef int add_counts(dict census, str name, const uint64_t* counts, size_t size) except -1:
    cdef size_t each
    for each in range(size):
        if counts[each]:
            census[name, each] = counts[each]
    return 0


cdef inline uint64_t bot_seed(uint64_t game_seed, unsigned bot) noexcept nogil:
    return word(game_seed, bot + 1)  # word 0 is the key of the game's dice


cdef inline uint64_t lane_bit(size_t at) noexcept nogil:
    return <uint64_t>1 << at
