# cython: boundscheck=False, wraparound=False, cdivision=True
"""Games between Random and published bots, side by side in the byte lanes of vectors.

_sweep.h plays the rolls. This module puts each game into a lane, and counts it when it ends.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.time cimport PyTime_MonotonicRaw, PyTime_t
from libc.stdint cimport INT8_MAX, UINT8_MAX, UINT16_MAX, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memset

from .._core._memory cimport allocate, release
from .._core._vector_path cimport PORTABLE, chosen_path
from .._engine cimport _kernel as kernel
from .._engine._compiler cimport static_assert
from .._engine._kernel cimport MAX_PLAYERS, Board, Rulebook
from .._engine._position cimport Position
from .._engine._random cimport key_of, throw_of
from .._game._bot cimport BotState, CompiledBot
from .._game._c_turn cimport SeededDice, play_turn
from .._game._referee cimport Referee
from ..bots._published cimport KINDS, Formula, WeightedBot, kinds_of
from ..bots._random_bot cimport Random
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed
from ._sweep cimport (
    LANE_COLUMNS, LANE_SEATS, LANES, NO_COLUMN, SPLITMIX_STEP, Games, LaneRules, Strategy, Vec,
    following, get_claims, lanes_of, set_position, set_word, sweep,
)

cdef enum:
    MAX_LANES = 32  # a set of lanes is a 32-bit mask
    CACHE_LINE = 64
    NANOSECONDS_BETWEEN_CHECKS = 25_000_000
    SWEEPS_BETWEEN_CLOCKS = 256

static_assert(<int>LANES <= <int>MAX_LANES)
static_assert(<int>MAX_PLAYERS <= <int>LANE_SEATS)
static_assert(kernel.MAX_HEIGHT + 2 * MAX_PLAYERS <= UINT8_MAX)


cdef struct Lane:
    uint64_t game
    uint64_t first_sweep  # as if every roll had been a sweep
    uint64_t turns  # those that will have ended when the lane has no `turns_left`


def covers(Match match not None):
    """Whether `play` takes this match."""
    cdef Strategy strategy
    rules = match.start.shared.rules
    return (
        chosen_path != PORTABLE
        and rules.in_kernel
        and match.is_compiled
        and not match.start.turn.outcome
        and 2 * rules.book.sides - 1 <= LANE_COLUMNS
        and all([read_strategy(&strategy, bot, &rules.book) for bot in match.bots])
    )


def play(Match match not None, uint64_t first, uint64_t count):
    """The Tally of `count` games, from number `first` on."""
    cdef VectorLanes lanes = VectorLanes(match, first, count)
    cdef bint finished = False
    while not finished:
        match.check_wanted()
        with nogil:
            finished = lanes.play_for_a_while()
    return match.tally(&lanes.counts)


cdef bint read_strategy(Strategy* strategy, bot, const Rulebook* book) noexcept:
    """Return whether the bot is one that plays in lanes, with numbers that fit in bytes."""
    memset(strategy, 0, sizeof(Strategy))
    if isinstance(bot, Random):
        strategy.is_random = True
        strategy.stop_below = (<Random>bot).stop_below
        return True
    if not isinstance(bot, WeightedBot):
        return False
    cdef const Formula* formula = &(<WeightedBot>bot).formulas[book.sides]
    cdef int column, kinds, weight
    for column in range(2, 2 * book.sides + 1):
        weight = formula.move_weights[column]
        if 2 * max(abs(weight), abs(weight - formula.marker_cost)) > INT8_MAX:
            return False
        if formula.stop_weights[column] < 0:
            return False
        strategy.move_weights[column - 2] = <uint8_t>weight
        strategy.stop_weights[column - 2] = min(formula.stop_weights[column], UINT8_MAX)
    for kinds in range(KINDS):
        if formula.needed[kinds] > UINT8_MAX:
            return False
        strategy.needed[kinds] = max(formula.needed[kinds], 0)
    strategy.marker_cost = <uint8_t>formula.marker_cost
    return True


@cython.final
@cython.internal
cdef class VectorLanes:
    cdef Match match
    cdef Referee referee
    cdef Position start
    cdef const Rulebook* book
    cdef PyObject* bots[MAX_PLAYERS]
    cdef uint8_t strategy_of[MAX_PLAYERS]  # by bot
    cdef uint64_t next_game, games_left, sweeps
    cdef Counts counts
    cdef void* memory
    cdef Games* games  # in that memory, aligned
    cdef Lane lanes[MAX_LANES]
    cdef uint32_t in_use
    cdef uint8_t gap[4 * CACHE_LINE]  # from another thread's object

    def __cinit__(self, Match match not None, uint64_t first, uint64_t count):
        if not covers(match):
            raise ValueError("this match cannot be played in vectors")
        self.match, self.referee = match, Referee(match.start.shared.rules)
        self.referee.borrow(&self.start, match.start)
        self.book = self.start.book
        self.next_game, self.games_left = first, count
        self.memory = allocate(sizeof(Games) + 2 * CACHE_LINE, 1)
        self.games = <Games*>((<size_t>self.memory | CACHE_LINE - 1) + 1)
        self.set_rules()
        cdef unsigned number
        for number, bot in enumerate(match.bots):
            self.add_bot(number, bot)
        for number in range(LANES):
            self.fill(number)

    def __dealloc__(self):
        release(self.memory)

    cdef void set_rules(self) noexcept:
        cdef const Rulebook* book = self.book
        cdef LaneRules* rules = &self.games.rules
        cdef int column
        self.games.dice.sides = book.sides
        self.games.dice.inverse = UINT16_MAX // book.sides + 1
        self.games.dice.throw_count = book.throw_count
        self.games.dice.throw_of = throw_of
        rules.columns = 2 * book.sides - 1
        rules.players = book.players
        rules.markers = book.markers
        rules.columns_to_win = book.columns_to_win
        rules.jump = book.occupied == kernel.JUMP
        rules.no_stop = book.occupied == kernel.NO_STOP
        for column in range(16):
            memset(&rules.numbers[column], column, sizeof(Vec))
        for column in range(rules.columns):
            rules.top[column] = book.top[column + 2]
            memset(&rules.tops[column], rules.top[column], sizeof(Vec))
            self.games.kinds_of_column[column] = kinds_of(kernel.bit(column + 2), book.sides + 1)
        self.games.kinds_of_column[<int>NO_COLUMN] = kinds_of(0, book.sides + 1)

    cdef void add_bot(self, unsigned number, bot) noexcept:
        cdef Games* games = self.games
        cdef Strategy* strategy = &games.strategies[games.strategy_count]
        cdef int alike = 0
        read_strategy(strategy, bot, self.book)
        while memcmp(&games.strategies[alike], strategy, sizeof(Strategy)):
            alike += 1
        games.strategy_count += alike == games.strategy_count
        games.any_random |= strategy.is_random
        games.any_published |= not strategy.is_random
        self.strategy_of[number] = alike
        self.bots[number] = <PyObject*>bot

    cdef int play_for_a_while(self) except -1 nogil:
        """Return whether every game has been played."""
        cdef PyTime_t deadline = PyTime_MonotonicRaw() + NANOSECONDS_BETWEEN_CHECKS
        cdef uint32_t due
        while self.in_use:
            due = sweep(self.games) & self.in_use
            self.sweeps += 1
            while due:
                self.attend(kernel.lowest(due))
                due &= due - 1
            if self.sweeps % SWEEPS_BETWEEN_CLOCKS == 0 and PyTime_MonotonicRaw() > deadline:
                break
        return not self.in_use

    cdef int attend(self, size_t lane) except -1 nogil:
        """Count a lane's game if it has ended, or else allow it more turns."""
        cdef uint64_t turns = self.lanes[lane].turns - lanes_of(&self.games.turns_left)[lane]
        cdef uint64_t rolls = self.sweeps - self.lanes[lane].first_sweep
        cdef unsigned player = <unsigned>(self.start.turn.player + turns) % self.book.players
        cdef Board board
        get_claims(&self.games.at, lane, self.book, player, &board)
        if self.count_if_over(self.lanes[lane].game, &board, turns, rolls):
            return self.fill(lane)
        self.allow_turns(lane, turns)
        return 0

    cdef inline bint count_if_over(
        self, uint64_t game, const Board* board, uint64_t turns, uint64_t rolls
    ) noexcept nogil:
        cdef unsigned outcome = kernel.outcome(self.book, board)
        if not outcome and turns < self.match.max_turns:
            return False
        count_game(&self.counts, self.match, game, outcome, turns, rolls, board.claim_count)
        return True

    cdef inline void allow_turns(self, size_t lane, uint64_t ended) noexcept nogil:
        cdef uint8_t more = min(self.match.max_turns - ended, <uint64_t>UINT8_MAX)
        lanes_of(&self.games.turns_left)[lane] = more
        self.lanes[lane].turns = ended + more

    cdef int fill(self, size_t lane) except -1 nogil:
        """Give a lane the next game that needs a roll, or else take it out of use."""
        self.in_use &= ~(<uint32_t>1 << lane)
        while self.games_left:
            self.games_left -= 1
            self.next_game += 1
            if self.begin_game(lane, self.next_game - 1):
                self.in_use |= <uint32_t>1 << lane
                break
        return 0

    cdef inline int begin_game(self, size_t lane, uint64_t game) except -1 nogil:
        """Finish a turn that is under way, and return whether the game goes on in the lane."""
        cdef Games* games = self.games
        cdef Position at = self.start
        cdef uint64_t seed = game_seed(self.match, game)
        cdef SeededDice dice = SeededDice(key_of(seed), 0)
        cdef BotState bot_states[MAX_PLAYERS]
        cdef unsigned seat, bot, players = self.book.players
        cdef bint under_way = at.turn.phase != kernel.ROLL
        for bot in range(players):
            bot_states[bot] = BotState(key_of(bot_seed(seed, bot)) if games.any_random else 0, NULL)
        bot = bot_in_seat(self.match, game, at.turn.player)
        if under_way:
            play_turn(self.referee, &at, <CompiledBot>self.bots[bot], &bot_states[bot], &dice)
            if self.count_if_over(game, &at.board, 1, dice.rolls):
                return False
            bot = following(bot, players)

        self.lanes[lane].game = game
        self.lanes[lane].first_sweep = self.sweeps - dice.rolls
        self.allow_turns(lane, under_way)
        set_word(games.dice.counters, lane, dice.key + dice.rolls * SPLITMIX_STEP)
        set_position(&games.at, lane, self.book, &at.board, &at.turn)
        for seat in range(players):
            lanes_of(&games.strategy[seat])[lane] = self.strategy_of[bot]
            set_word(games.rng[seat], lane, bot_states[bot].rng)
            bot = following(bot, players)
        lanes_of(&games.progress)[lane] = 0
        lanes_of(&games.kinds)[lane] = KINDS - 1
        return True
