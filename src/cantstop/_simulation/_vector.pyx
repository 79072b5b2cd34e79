# cython: boundscheck=False, wraparound=False, cdivision=True
"""Games between Random and published bots, side by side in the byte lanes of vectors.

_sweep.h plays the rolls. This module puts each game into a lane, and counts it when it ends.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.time cimport PyTime_MonotonicRaw, PyTime_t
from libc.stdint cimport UINT8_MAX, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from .._base._memory cimport allocate, release
from .._core._core cimport PAIRINGS, Rules, is_hooked
from .._core._core cimport PORTABLE, chosen_path
from .._engine cimport _kernel as kernel
from .._engine._compiler cimport static_assert
from .._engine._kernel cimport MAX_PLAYERS, ROLL, Rulebook
from .._engine._position cimport Position
from .._engine._random cimport key_of
from .._play._play cimport BotState, CompiledBot
from .._play._c_turn cimport SeededDice, play_turn
from .._play._play cimport Referee
from ..bots._bots cimport KINDS
from ..bots._bots cimport Random
from ._lane_setup cimport add_strategy, board_fits, read_strategy, set_rules
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed
from ._sweep cimport (
    LANE_SEATS, LANES, SPLITMIX_STEP, Games, LaneVariants, Strategy, following, get_claims,
    lanes_of, set_position, set_word, sweep,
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
    cdef LaneVariants variants
    cdef const Rulebook* book = &match.start.shared.rules.book
    return (
        chosen_path != PORTABLE
        and match.is_compiled
        and not match.start.turn.outcome
        and board_fits(book)
        and all([read_strategy(&strategy, bot, book) for bot in match.bots])
        and read_variants(&variants, match)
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


cdef int read_variants(LaneVariants* variants, Match match) except -1:
    """Return whether the lanes can follow the variants, with these bots and from this start."""
    cdef Rules rules = match.start.shared.rules
    memset(variants, 0, sizeof(LaneVariants))
    if rules.in_kernel:
        return True
    if is_hooked(rules, PAIRINGS) or match.start.turn.phase != ROLL or match.start.shared.data:
        return False

    from ..variants import _compiled as shipped

    cdef tuple listed = Referee(rules).chain.hooks
    cdef dict twins = {type(twin): twin for twin in listed}
    if len(twins) < len(listed) or len(set(map(id, rules.variants))) < len(rules.variants):
        return False
    for kind, twin in twins.items():
        if kind is shipped.ClaimOnArrival:
            variants.claim_on_arrival = True
        elif kind is shipped.ExtraTurn:
            variants.extra_turn = True
        elif kind is shipped.UseAllMarkers:
            variants.use_all_markers = True
        elif kind is shipped.SecondChance:
            variants.second_chances = twin.busts
        elif kind is shipped.BustPenalty and rules.book.occupied == kernel.STACK:
            variants.penalty = twin.steps
        elif kind is shipped.AdjacentColumns or kind is shipped.Teams:
            variants.judges_claims = True
        else:
            return False
    # These change a turn's progress, or whether stopping wins.
    if variants.claim_on_arrival or variants.judges_claims:
        return all([isinstance(bot, Random) for bot in match.bots])
    return True


@cython.final
@cython.internal
cdef class VectorLanes:
    cdef Match match
    cdef Referee referee
    cdef Position start, scratch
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
        self.book, self.scratch = self.start.book, self.start
        self.next_game, self.games_left = first, count
        self.memory = allocate(sizeof(Games) + 2 * CACHE_LINE, 1)
        self.games = <Games*>((<size_t>self.memory | CACHE_LINE - 1) + 1)
        set_rules(self.games, self.book)
        read_variants(&self.games.variants, match)
        cdef unsigned number
        for number, bot in enumerate(match.bots):
            self.bots[number] = <PyObject*>bot
            self.strategy_of[number] = add_strategy(self.games, bot, self.book)
        for number in range(LANES):
            self.fill(number)

    def __dealloc__(self):
        release(self.memory)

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
        cdef Games* games = self.games
        cdef Position* at = &self.scratch
        cdef uint64_t turns = self.lanes[lane].turns - lanes_of(&games.turns_left)[lane]
        cdef uint64_t rolls = self.sweeps - self.lanes[lane].first_sweep
        get_claims(&games.at, lane, self.book, &at.board, games.variants.judges_claims)
        if games.variants.judges_claims:
            self.referee.judge(at)
        else:
            at.turn.outcome = kernel.outcome(self.book, &at.board)
        if at.turn.outcome and not lanes_of(&games.ended)[lane]:
            turns += 1  # won in the middle of this one
        if self.count_if_over(self.lanes[lane].game, at, turns, rolls):
            return self.fill(lane)
        self.allow_turns(lane, turns)
        return 0

    cdef inline bint count_if_over(
        self, uint64_t game, const Position* at, uint64_t turns, uint64_t rolls
    ) noexcept nogil:
        if not at.turn.outcome and turns < self.match.max_turns:
            return False
        count_game(
            &self.counts, self.match, game, at.turn.outcome, turns, rolls, at.board.claim_count
        )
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
        cdef Position* at = &self.start
        cdef uint64_t seed = game_seed(self.match, game)
        cdef SeededDice dice = SeededDice(key_of(seed), 0, 0)
        cdef BotState bot_states[MAX_PLAYERS]
        cdef unsigned seat, bot, players = self.book.players
        cdef bint under_way = at.turn.phase != ROLL
        for bot in range(players):
            bot_states[bot] = BotState(key_of(bot_seed(seed, bot)) if games.any_random else 0, NULL)
        bot = bot_in_seat(self.match, game, at.turn.player)
        if under_way:
            self.scratch = self.start
            at = &self.scratch
            play_turn(self.referee, at, <CompiledBot>self.bots[bot], &bot_states[bot], &dice)
            if self.count_if_over(game, at, 1, dice.rolls):
                return False
            bot = following(bot, players)

        self.lanes[lane].game = game
        self.lanes[lane].first_sweep = self.sweeps - dice.rolls
        self.allow_turns(lane, under_way)
        set_word(games.dice.counters, lane, dice.key + dice.rolls * SPLITMIX_STEP)
        set_position(&games.at, lane, self.book, &at.board, &at.turn)
        for seat in range(players):
            lanes_of(&games.strategy[seat])[lane] = self.strategy_of[bot]
            lanes_of(&games.second_chances[seat])[lane] = games.variants.second_chances
            set_word(games.rng[seat], lane, bot_states[bot].rng)
            bot = following(bot, players)
        lanes_of(&games.progress)[lane] = lanes_of(&games.has_claimed)[lane] = 0
        lanes_of(&games.kinds)[lane] = KINDS - 1
        return True
