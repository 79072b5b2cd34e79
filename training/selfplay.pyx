# cython: boundscheck=False, wraparound=False, cdivision=True
"""Learning by self-play, from temporal differences.

A turn is played out on rolls drawn from those that do not bust. Busts enter the targets by their
exact odds, so the largest luck in the game adds no noise.
"""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint64_t

from cantstop._expert.inputs cimport seated
from cantstop._expert.judge cimport (
    Evaluator,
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
from learning cimport Learner, backprop, descend, transpose

cdef enum:
    GAMES = 32  # games in progress; a batch is one turn of each

cdef float TRACE = 0.5  # the share of a target that comes from what followed, not from a guess

BATCH = GAMES


cdef struct Game:
    Board board
    Turn turn
    float slips[OUTPUTS]  # by player: how often a choice is made at random
    float survival  # the chance that none of this turn's rolls would have been a bust


cdef struct SelfPlay:
    const Rulebook* book
    const Evaluator* evaluator
    uint64_t key
    uint64_t draws
    Learner of_boards
    Learner of_turns
    Game games[GAMES]


cdef inline unsigned below(SelfPlay* play, unsigned limit) noexcept nogil:
    play.draws += 1
    return <unsigned>((word(play.key, play.draws) >> 32) * limit >> 32)


cdef inline float uniform(SelfPlay* play) noexcept nogil:
    return <float>below(play, 1 << 24) / <float>(1 << 24)


cdef inline bint happens(SelfPlay* play, float chance) noexcept nogil:
    return uniform(play) < chance


cdef bint goes_on(const Rulebook* book, const Game* game) noexcept nogil:
    cdef int player
    cdef bint contested = False
    for player in range(book.players):
        contested |= can_win(book, &game.board, player)
    return contested and not game.turn.outcome


cdef void scatter(SelfPlay* play, Board* board) noexcept nogil:
    """Make up a board that good play might never reach, since analysis is asked about any."""
    cdef const Rulebook* book = play.book
    cdef float crowding
    cdef int player, column
    cdef unsigned _
    for player in range(book.players):
        crowding = uniform(play)
        for column in range(2, 2 * book.sides + 1):
            if happens(play, crowding):
                board.banked[player][column] = below(play, book.top[column])
    for player in range(book.players):
        for _ in range(below(play, book.columns_to_win)):
            column = 2 + below(play, 2 * book.sides - 1)
            if not board.claimed >> column & 1 and board.claimed | 1u << column != book.columns:
                claim(book, board, player, column)


cdef void new_game(SelfPlay* play, Game* game) noexcept nogil:
    cdef int player
    begin_game(play.book, &game.board, &game.turn)
    if happens(play, 0.1):
        scatter(play, &game.board)
        begin_turn(play.book, &game.board, &game.turn, 0)
    for player in range(play.book.players):
        game.slips[player] = 0.25 if happens(play, 0.15) else 0.03


cdef bint try_roll(
    SelfPlay* play, const Judge* judge, Turn* turn, float slip, Prospect* prospect, Worth* best
) noexcept nogil:
    """Play a roll that does not bust. Says whether the move was the best, and gives the best."""
    cdef const Rulebook* book = play.book
    cdef const Roll* roll
    cdef Turn turns[CANDIDATES]
    cdef Prospect prospects[CANDIDATES]
    cdef const Worth* worth
    cdef int candidate, chosen, count = 0, finest = 0
    while True:
        roll = &book.rolls[book.roll_of_throw[below(play, book.throw_count)]]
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
    chosen = below(play, count) if happens(play, slip) else finest
    turn[0], prospect[0] = turns[chosen], prospects[chosen]
    return chosen == finest


cdef void correct(
    Learner* learner, const Inputs* inputs, const Activity* activity, Worth guess, Worth target
) noexcept nogil:
    # For outputs that are logarithms, the plain difference is the gradient of the log loss.
    cdef int each
    for each in range(OUTPUTS):
        guess.of[each] -= target.of[each]
    backprop(learner, inputs, activity, guess.of)


cdef Worth press_on(SelfPlay* play, const Judge* judge, Game* game) noexcept nogil:
    """Play the rest of a turn as if no roll busts, and teach the turn network on the way back.

    Gives the worth of the best move after the first of those rolls.
    """
    cdef float slip = game.slips[game.turn.player]
    cdef Prospect prospect, unplayed
    cdef Activity activity
    cdef Worth best, guess, target
    cdef bint on_course = try_roll(play, judge, &game.turn, slip, &prospect, &best)
    cdef Turn aside = game.turn
    cdef int each
    if prospect.final or prospect.risk == 1:
        return best
    cdef bint should_roll = not prefers_stop(judge, &prospect)
    cdef bint rolls = should_roll != (prospect.risk > 0 and happens(play, slip))
    if rolls:
        game.survival *= 1 - prospect.risk
        target = press_on(play, judge, game)
    else:
        try_roll(play, judge, &aside, 0, &unplayed, &target)
    value_success(play.evaluator, &prospect, &activity, &guess)
    correct(&play.of_turns, &prospect.inputs, &activity, guess, target)
    if on_course and should_roll and rolls:
        take_risk(judge, prospect.risk, &target)
        for each in range(OUTPUTS):
            best.of[each] += TRACE * (target.of[each] - best.of[each])
    return best


cdef void play_turn(SelfPlay* play, Game* game) noexcept nogil:
    """Play a turn, and teach the board network what the board before it was worth."""
    cdef const Rulebook* book = play.book
    cdef Turn start = game.turn
    cdef float risk = play.evaluator.risks[start.playable >> 2]
    cdef Judge judge
    cdef Inputs inputs
    cdef Activity activity
    cdef Worth played, guess, target
    cdef int seat
    begin_judging(&judge, play.evaluator, book, &game.board, start.player)
    game.survival = 1 - risk
    played = press_on(play, &judge, game)
    take_risk(&judge, risk, &played)
    target = played
    for seat in range(book.players):  # a board is seen from the seat of the player before
        target.of[seated(book, seat, 1)] = played.of[seat] + (book.players == 1)
    seat = seated(book, start.player, book.players - 1)
    value_board(play.evaluator, book, &game.board, seat, &inputs, &activity, &guess)
    correct(&play.of_boards, &inputs, &activity, guess, target)
    if happens(play, game.survival):
        stop(book, &game.board, &game.turn)
    else:
        pass_turn(book, &game.board, &game.turn)


cdef class Trainer:
    """Improves a model in place. The result depends on the seed and the calls alone."""

    cdef Model model
    cdef SelfPlay play

    def __cinit__(self, Model model not None, uint64_t seed):
        cdef int game
        self.model = model
        self.play.book, self.play.evaluator = &model.rules.book, &model.evaluator
        self.play.key = key_of(seed)
        init_learner(&self.play.of_boards, model.evaluator.board_network)
        init_learner(&self.play.of_turns, model.evaluator.turn_network)
        for game in range(GAMES):
            new_game(&self.play, &self.play.games[game])

    def __dealloc__(self):
        PyMem_Free(self.play.of_boards.gradient)
        PyMem_Free(self.play.of_turns.gradient)

    def randomize(self):
        """Start from small random weights."""
        randomize(&self.play, &self.play.of_boards)
        randomize(&self.play, &self.play.of_turns)

    def train(self, int batches, float rate):
        """Play one turn at every game and then adjust the weights, so many times."""
        cdef SelfPlay* play = &self.play
        cdef Game* game
        cdef int each, _
        with nogil:
            for _ in range(batches):
                for each in range(GAMES):
                    game = &play.games[each]
                    while not goes_on(play.book, game):
                        new_game(play, game)
                    play_turn(play, game)
                descend(&play.of_boards, rate)
                descend(&play.of_turns, rate)


cdef int init_learner(Learner* learner, Network network) except -1:
    learner.network = network
    learner.size = <float*>(network.dense + 1) - network.rows
    learner.gradient = <float*>PyMem_Calloc(3 * learner.size, sizeof(float))
    if not learner.gradient:
        raise MemoryError
    learner.momentum = learner.gradient + learner.size
    learner.variance = learner.momentum + learner.size
    transpose(learner)
    return 0


cdef void randomize(SelfPlay* play, Learner* learner) noexcept:
    cdef float* weights = learner.network.rows
    cdef Py_ssize_t each, first_layer = learner.size - sizeof(Dense) // sizeof(float)
    for each in range(learner.size):
        weights[each] = (uniform(play) - <float>0.5) * <float>(0.1 if each < first_layer else 0.3)
    transpose(learner)
