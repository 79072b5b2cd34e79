# Games between Random and published bots, side by side in the byte lanes of vectors.
#
# _sweep.h plays the rolls. This part puts each game into a lane, and counts it when it ends.

cdef extern from "cantstop/_simulation/_any_width.h" nogil:
    ctypedef struct LaneStart:
        uint64_t dice
        uint64_t rngs[LANE_SEATS]
        uint8_t strategies[LANE_SEATS]

    ctypedef struct LaneReport:
        uint32_t open
        uint8_t player, ended, turns_left
        uint8_t claim_count[LANE_SEATS]
        uint8_t turns[LANE_SEATS]
        uint8_t busts[LANE_SEATS]

    int lanes_on(int path) noexcept
    size_t size_on(int path) noexcept
    void copy_settings_on(int path, void* games, const Games* pattern) noexcept
    void begin_lane_on(
        int path, void* games, size_t lane, const Games* pattern, const LaneStart* start
    ) noexcept
    void allow_turns_on(int path, void* games, size_t lane, uint8_t turns) noexcept
    void read_lane_on(int path, void* games, size_t lane, LaneReport* report) noexcept
    uint8_t read_token_on(int path, void* games, size_t lane, size_t seat, size_t column) noexcept
    void sweep_on(int path, void* groups, int count, uint64_t* due) noexcept

cdef enum:
    SWEEPS_BETWEEN_CLOCKS = 256
    GROUPS = 2  # of lanes; a lane's number is its group's times MAX_LANES, plus its place there

static_assert(<int>MAX_PLAYERS <= <int>LANE_SEATS)
static_assert(kernel.MAX_HEIGHT + 2 * MAX_PLAYERS <= UINT8_MAX)


cdef struct VectorLane:
    Ticket ticket
    uint64_t first_sweep  # as if every roll had been a sweep
    uint64_t turns  # those that will have ended when the lane has no `turns_left`


def fits_vectors(match):
    """Whether VectorLanes takes this match."""
    cdef Strategy strategy
    cdef LaneVariants variants
    cdef State start = checked_state(match.start)
    cdef const Rulebook* book = &start.shared.rules.book
    return (
        chosen_path != PORTABLE
        and needs_no_python(match)
        and not start.turn.outcome
        and board_fits(book)
        and all([read_strategy(&strategy, bot, book) for bot in match.bots])
        and read_variants(&variants, start, match.bots)
    )


cdef int read_variants(LaneVariants* variants, State start, bots) except -1:
    """Return whether the lanes can follow the rules, with these bots and from this start."""
    cdef Rules rules = start.shared.rules
    cdef uint32_t every_sum = (2u << 2 * rules.book.sides) - 4
    cdef bint all_random = all([isinstance(bot, Random) for bot in bots])
    memset(variants, 0, sizeof(LaneVariants))
    if rules.in_kernel:
        return True
    cdef Chain chain = Referee(rules).chain
    if not chain.book.rolls or start.turn.phase != ROLL or start.shared.data:
        return False
    if rules.book.columns != every_sum and not all_random:  # the weights are placed by the board
        return False

    cdef Hooks twin
    cdef set kinds = set()
    for twin in chain.hooks:
        if twin._kind == "judges_claims":
            variants.judges_claims = True
        elif twin._kind in kinds:
            return False
        elif twin._kind == "claim_on_arrival":
            variants.claim_on_arrival = True
        elif twin._kind == "extra_turn":
            variants.extra_turn = True
        elif twin._kind == "use_all_markers":
            variants.use_all_markers = True
        elif twin._kind == "second_chance" and twin._amount <= UINT8_MAX:
            variants.second_chances = twin._amount
        elif twin._kind == "bust_penalty" and rules.book.occupied == kernel.STACK:
            variants.penalty = min(twin._amount, kernel.MAX_HEIGHT)
        else:
            return False
        kinds.add(twin._kind)
    # These change a turn's progress, or whether stopping wins.
    return all_random or not (variants.claim_on_arrival or variants.judges_claims)


@cython.final
cdef class VectorLanes(Ledger):
    cdef int path
    cdef Position scratch
    cdef PyObject* bot_at[MAX_PLAYERS]
    cdef uint8_t strategy_of[MAX_PLAYERS]  # by bot
    cdef uint64_t sweeps
    cdef uint64_t in_use[GROUPS]
    cdef void* memory
    cdef Games* pattern  # in that memory and aligned, like the next
    cdef void* groups[GROUPS]
    cdef VectorLane lanes[GROUPS * MAX_LANES]
    cdef uint8_t gap[4 * CACHE_LINE]  # from another thread's object

    def __cinit__(self, match, games):
        cdef const Rulebook* book = self.start.book
        cdef unsigned group, number
        self.path, self.scratch = chosen_path, self.start
        if self.path == PORTABLE or not fits_vectors(match):
            raise ValueError("this match cannot be played in vectors")
        cdef size_t size = size_on(self.path)
        self.memory = allocate(GROUPS * size + sizeof(Games) + 2 * CACHE_LINE, 1)
        cdef char* aligned = <char*>((<size_t>self.memory | CACHE_LINE - 1) + 1)
        self.pattern = <Games*>(aligned + GROUPS * size)
        set_rules(self.pattern, book)
        set_position(&self.pattern.at, 0, book, &self.start.board, &self.start.turn)
        read_variants(&self.pattern.variants, self.opening, self.bots)
        self.pattern.takes_census = self.takes_census
        for number, bot in enumerate(self.bots):
            self.bot_at[number] = <PyObject*><CompiledBot?>bot
            self.strategy_of[number] = add_strategy(self.pattern, bot, book)
        for group in range(GROUPS):
            self.groups[group] = aligned + group * size
            copy_settings_on(self.path, self.groups[group], self.pattern)
            for number in range(lanes_on(self.path)):
                self.fill(group * MAX_LANES + number)

    def __dealloc__(self):
        release(self.memory)

    cdef int play_until(self, PyTime_t deadline) except -1 nogil:
        cdef uint64_t due[GROUPS]
        cdef size_t group
        while self.in_use[0] or self.in_use[1]:
            sweep_on(self.path, self.groups[0], 1 + (self.in_use[1] != 0), due)
            self.sweeps += 1
            for group in range(GROUPS):
                due[group] &= self.in_use[group]
                while due[group]:
                    self.attend(group * MAX_LANES + kernel.lowest(due[group]))
                    due[group] &= due[group] - 1
            if self.sweeps % SWEEPS_BETWEEN_CLOCKS == 0 and PyTime_MonotonicRaw() > deadline:
                return False
        return True

    cdef int attend(self, size_t lane) except -1 nogil:
        """Count a lane's game if it has ended, or else allow it more turns."""
        cdef Position* at = &self.scratch
        cdef LaneReport report
        cdef unsigned player
        memset(report.claim_count, 0, MAX_PLAYERS)
        read_lane_on(self.path, self.groups[lane // MAX_LANES], lane % MAX_LANES, &report)
        cdef uint64_t turns = self.lanes[lane].turns - report.turns_left
        at.board.claimed = at.book.columns & ~report.open
        memcpy(at.board.claim_count, report.claim_count, MAX_PLAYERS)
        for player in range(self.players if self.takes_census else 0):
            self.counts.seat_turns[player] += report.turns[player]
            self.counts.busts[player] += report.busts[player]
        if self.pattern.variants.judges_claims:
            self.show_claims(lane, report.player)
            self.referee.judge(at)
        else:
            at.turn.outcome = kernel.outcome(at.book, &at.board)
        if at.turn.outcome and not report.ended:  # won in the middle of this turn
            turns += 1
            self.count_turn(report.player, ENDED)
        if self.count_if_over(lane, at, turns, self.sweeps - self.lanes[lane].first_sweep):
            return self.fill(lane)
        self.allow_turns(lane, turns)
        return 0

    cdef inline void show_claims(self, size_t lane, unsigned player) noexcept nogil:
        """Leave on the scratch board only the tokens that hold its claimed columns."""
        cdef Position* at = &self.scratch
        cdef void* games = self.groups[lane // MAX_LANES]
        cdef uint32_t rest = at.board.claimed
        cdef unsigned seat, column, top, players = self.players
        cdef int path = self.path
        memset(at.board.banked, 0, sizeof(at.board.banked))
        while rest:
            column, rest = kernel.lowest(rest), rest & rest - 1
            top = at.book.top[column]
            for seat in range(players):
                at.board.banked[player][column] = top * (
                    read_token_on(path, games, lane % MAX_LANES, seat, column - 2) == top
                )
                player = following(player, players)

    cdef inline int count_if_over(
        self, size_t lane, const Position* at, uint64_t turns, uint64_t rolls
    ) except -1 nogil:
        if not at.turn.outcome and turns < self.max_turns:
            return False
        self.count_game(
            &self.lanes[lane].ticket, at.turn.outcome, turns, rolls, at.board.claimed,
            at.board.claim_count,
        )
        return True

    cdef inline void allow_turns(self, size_t lane, uint64_t ended) noexcept nogil:
        cdef uint8_t more = min(self.max_turns - ended, <uint64_t>UINT8_MAX)
        allow_turns_on(self.path, self.groups[lane // MAX_LANES], lane % MAX_LANES, more)
        self.lanes[lane].turns = ended + more

    cdef int fill(self, size_t lane) except -1 nogil:
        """Give a lane the next game that needs a roll, or else take it out of use."""
        while self.next_game < self.end:
            if self.begin_game(lane):
                self.in_use[lane // MAX_LANES] |= lane_bit(lane % MAX_LANES)
                return 0
        self.in_use[lane // MAX_LANES] &= ~lane_bit(lane % MAX_LANES)
        return 0

    cdef inline int begin_game(self, size_t lane) except -1 nogil:
        """Finish a turn that is under way, and return whether the game goes on in the lane."""
        cdef Ticket ticket = self.next_ticket()
        cdef SeededDice dice = SeededDice(key_of(ticket.seed), 0, 0)
        cdef BotState bot_states[MAX_PLAYERS]
        cdef LaneStart start
        cdef Position* at = &self.scratch
        cdef unsigned seat, bot, player = self.start.turn.player
        cdef bint under_way = self.start.turn.phase != ROLL
        self.lanes[lane].ticket = ticket
        for bot in range(self.players):
            bot_states[bot] = BotState(
                key_of(bot_seed(ticket.seed, bot)) if self.pattern.any_random else 0, NULL
            )
        if under_way:
            at[0], bot = self.start, ticket.bots[player]
            self.count_turn(
                player,
                play_turn(self.referee, at, <CompiledBot>self.bot_at[bot], &bot_states[bot], &dice),
            )
            if self.count_if_over(lane, at, 1, dice.rolls):
                return False
            set_position(&self.pattern.at, 0, at.book, &at.board, &at.turn)
            player = at.turn.player

        start.dice = dice.key + dice.rolls * SPLITMIX_STEP
        for seat in range(self.players):
            bot = ticket.bots[player]
            start.strategies[seat], start.rngs[seat] = self.strategy_of[bot], bot_states[bot].rng
            player = following(player, self.players)
        begin_lane_on(
            self.path, self.groups[lane // MAX_LANES], lane % MAX_LANES, self.pattern, &start
        )
        self.lanes[lane].first_sweep = self.sweeps - dice.rolls
        self.allow_turns(lane, under_way)
        return True
