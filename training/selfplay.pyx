# cython: boundscheck=False, wraparound=False, cdivision=True
"""Learning by self-play, from temporal differences.

A turn is played out on rolls drawn from those that do not bust. Busts enter the targets by their
exact odds, so the largest luck in the game adds no noise.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from cantstop._expert.inputs cimport seated
from cantstop._expert.judge cimport (
    Brain,
    Judge,
    Prospect,
    Worth,
    appraise,
    begin_judging,
    best_of,
    can_win,
    merit,
    prefers_stop,
    take_risk,
    value_board,
    value_success,
)
from cantstop._expert.model cimport Model
from cantstop._expert.network cimport OUTPUTS, Activity, Dense, Inputs, Network
from cantstop._kernel cimport (
    CANDIDATES,
    Board,
    Roll,
    Rulebook,
    Turn,
    advance,
    begin_game,
    begin_turn,
    busts,
    claim,
    offers,
    pass_turn,
    stop,
)
from cantstop._random cimport key_of, word
from learning cimport Learner, blame, descend, transpose

cdef enum:
    TABLES = 32  # games in progress; a batch is one turn of each

cdef float TRACE = 0.5  # the share of a target that comes from what followed, not from a guess

BATCH = TABLES


cdef struct Table:
    Board board
    Turn turn
    float slips[OUTPUTS]  # by player: how often a choice is made at random
    float survival  # the chance that none of this turn's rolls would have been a bust


cdef struct School:
    const Rulebook* book
    const Brain* brain
    uint64_t key
    uint64_t draws
    Learner of_boards
    Learner of_turns
    Table tables[TABLES]


cdef inline unsigned below(School* school, unsigned limit) noexcept nogil:
    school.draws += 1
    return <unsigned>((word(school.key, school.draws) >> 32) * limit >> 32)


cdef inline float uniform(School* school) noexcept nogil:
    return <float>below(school, 1 << 24) / <float>(1 << 24)


cdef inline bint happens(School* school, float chance) noexcept nogil:
    return uniform(school) < chance


cdef bint goes_on(const Rulebook* book, const Table* table) noexcept nogil:
    cdef int player
    cdef bint contested = False
    for player in range(book.players):
        contested |= can_win(book, &table.board, player)
    return contested and not table.turn.outcome


cdef void scatter(School* school, Board* board) noexcept nogil:
    """Make up a board that good play might never reach, since analysis is asked about any."""
    cdef const Rulebook* book = school.book
    cdef float crowding
    cdef int player, column
    cdef unsigned _
    for player in range(book.players):
        crowding = uniform(school)
        for column in range(2, 2 * book.sides + 1):
            if happens(school, crowding):
                board.banked[player][column] = below(school, book.top[column])
    for player in range(book.players):
        for _ in range(below(school, book.columns_to_win)):
            column = 2 + below(school, 2 * book.sides - 1)
            if not board.claimed >> column & 1 and board.claimed | 1u << column != book.columns:
                claim(book, board, player, column)


cdef void new_game(School* school, Table* table) noexcept nogil:
    cdef int player
    begin_game(school.book, &table.board, &table.turn)
    if happens(school, 0.1):
        scatter(school, &table.board)
        begin_turn(school.book, &table.board, &table.turn, 0)
    for player in range(school.book.players):
        table.slips[player] = 0.25 if happens(school, 0.15) else 0.03


cdef bint try_roll(
    School* school, const Judge* judge, Turn* turn, float slip, Prospect* prospect, Worth* best
) noexcept nogil:
    """Play a roll that does not bust. Says whether the move was the best, and gives the best."""
    cdef const Rulebook* book = school.book
    cdef const Roll* roll
    cdef Turn turns[CANDIDATES]
    cdef Prospect prospects[CANDIDATES]
    cdef const Worth* worth
    cdef int candidate, chosen, count = 0, finest = 0
    while True:
        roll = &book.rolls[book.roll_of_throw[below(school, book.throw_count)]]
        if not busts(turn, roll):
            break
    cdef unsigned offered = offers(book, judge.board, turn, roll)
    for candidate in range(CANDIDATES):
        if offered >> candidate & 1:
            turns[count] = turn[0]
            advance(
                book, judge.board, &turns[count], roll.steps[candidate][0], roll.steps[candidate][1]
            )
            appraise(judge, &turns[count], &prospects[count])
            worth = best_of(judge, &prospects[count])
            if not count or merit(judge, worth) > merit(judge, best):
                best[0], finest = worth[0], count
            count += 1
    chosen = below(school, count) if happens(school, slip) else finest
    turn[0], prospect[0] = turns[chosen], prospects[chosen]
    return chosen == finest


cdef void correct(
    Learner* learner, const Inputs* inputs, const Activity* activity, Worth guess, Worth target
) noexcept nogil:
    # For outputs that are logarithms, the plain difference is the gradient of the log loss.
    cdef int each
    for each in range(OUTPUTS):
        guess.of[each] -= target.of[each]
    blame(learner, inputs, activity, guess.of)


cdef Worth press_on(School* school, const Judge* judge, Table* table) noexcept nogil:
    """Play the rest of a turn as if no roll busts, and teach the turn network on the way back.

    Gives the worth of the best move after the first of those rolls.
    """
    cdef float slip = table.slips[table.turn.player]
    cdef Prospect prospect, unplayed
    cdef Activity activity
    cdef Worth best, guess, target
    cdef bint on_course = try_roll(school, judge, &table.turn, slip, &prospect, &best)
    cdef Turn aside = table.turn
    cdef int each
    if prospect.final or prospect.risk == 1:
        return best
    cdef bint should_roll = not prefers_stop(judge, &prospect)
    cdef bint rolls = should_roll != (prospect.risk > 0 and happens(school, slip))
    if rolls:
        table.survival *= 1 - prospect.risk
        target = press_on(school, judge, table)
    else:
        try_roll(school, judge, &aside, 0, &unplayed, &target)
    value_success(school.brain, &prospect, &activity, &guess)
    correct(&school.of_turns, &prospect.inputs, &activity, guess, target)
    if on_course and should_roll and rolls:
        take_risk(judge, prospect.risk, &target)
        for each in range(OUTPUTS):
            best.of[each] += TRACE * (target.of[each] - best.of[each])
    return best


cdef void play_turn(School* school, Table* table) noexcept nogil:
    """Play a turn, and teach the board network what the board before it was worth."""
    cdef const Rulebook* book = school.book
    cdef Turn start = table.turn
    cdef float risk = school.brain.risks[start.playable >> 2]
    cdef Judge judge
    cdef Inputs inputs
    cdef Activity activity
    cdef Worth played, guess, target
    cdef int seat
    begin_judging(&judge, school.brain, book, &table.board, start.player)
    table.survival = 1 - risk
    played = press_on(school, &judge, table)
    take_risk(&judge, risk, &played)
    target = played
    for seat in range(book.players):  # a board is seen from the seat of the player before
        target.of[seated(book, seat, 1)] = played.of[seat] + (book.players == 1)
    seat = seated(book, start.player, book.players - 1)
    value_board(school.brain, book, &table.board, seat, &inputs, &activity, &guess)
    correct(&school.of_boards, &inputs, &activity, guess, target)
    if happens(school, table.survival):
        stop(book, &table.board, &table.turn)
    else:
        pass_turn(book, &table.board, &table.turn)


cdef class Trainer:
    """Improves a model in place. The result depends on the seed and the calls alone."""

    cdef Model model
    cdef School school

    def __cinit__(self, Model model not None, uint64_t seed):
        cdef int table
        self.model = model
        self.school.book, self.school.brain = &model.rules.book, &model.brain
        self.school.key = key_of(seed)
        enrol(&self.school.of_boards, model.brain.board_network)
        enrol(&self.school.of_turns, model.brain.turn_network)
        for table in range(TABLES):
            new_game(&self.school, &self.school.tables[table])

    def __dealloc__(self):
        PyMem_Free(self.school.of_boards.gradient)
        PyMem_Free(self.school.of_turns.gradient)

    def randomize(self):
        """Start from small random weights."""
        randomize(&self.school, &self.school.of_boards)
        randomize(&self.school, &self.school.of_turns)

    def train(self, int batches, float rate):
        """Play one turn at every table and then adjust the weights, so many times."""
        cdef School* school = &self.school
        cdef Table* table
        cdef int each, _
        with nogil:
            for _ in range(batches):
                for each in range(TABLES):
                    table = &school.tables[each]
                    while not goes_on(school.book, table):
                        new_game(school, table)
                    play_turn(school, table)
                descend(&school.of_boards, rate)
                descend(&school.of_turns, rate)


cdef int enrol(Learner* learner, Network network) except -1:
    learner.network = network
    learner.size = <float*>(network.dense + 1) - network.rows
    learner.gradient = <float*>PyMem_Calloc(3 * learner.size, sizeof(float))
    if not learner.gradient:
        raise MemoryError
    learner.momentum = learner.gradient + learner.size
    learner.variance = learner.momentum + learner.size
    transpose(learner)
    return 0


cdef void randomize(School* school, Learner* learner) noexcept:
    cdef float* weights = learner.network.rows
    cdef Py_ssize_t each, first_layer = learner.size - sizeof(Dense) // sizeof(float)
    for each in range(learner.size):
        weights[each] = (uniform(school) - <float>0.5) * <float>(0.1 if each < first_layer else 0.3)
    transpose(learner)
