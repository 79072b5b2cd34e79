# cython: boundscheck=False, wraparound=False, cdivision=True
"""Self-play, which makes the examples that the networks learn from, by temporal differences.

A turn is played out on rolls drawn from those that do not bust. Busts enter the targets by their
exact odds, so the largest luck in the game adds no noise. The game itself goes on from the first
bust that a fair roll would have given.
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from .._core._memory cimport allocate, release
from .._core._rules cimport AFTER_BUST, CHOICES, MOVES, SCORES, is_hooked
from .._core._state cimport opening
from .._core._vector_path cimport chosen_path
from .._engine cimport _kernel as kernel
from .._engine._dice cimport MAX_CANDIDATES, Move
from .._engine._kernel cimport DECIDE, MAX_PLAYERS, MOVE, ROLL, Board, Rulebook
from .._engine._position cimport CHOOSE, Position
from .._engine._random cimport key_of, word
from .._game._referee cimport Referee
from .inputs cimport MAX_INPUTS, Inputs
from .judge cimport (
    Judge,
    Prospect,
    Rated,
    Scope,
    appraise,
    begin,
    best_choice,
    best_move,
    clear_caches,
    describe_start,
    describe_turn,
    dice_bust,
    follow,
    init_judge,
    list_moves,
    odds_of,
    play_move,
    play_on,
    play_roll,
    play_stop,
    prefers_stop,
    value_bust,
)
from .layers cimport (
    BOTH,
    OUTPUTS,
    WIDE,
    Activity,
    Dense,
    Input,
    Network,
    adam,
    add_inputs,
    backprop,
    forward,
    round_weights,
)
from .networks cimport BOARD, TURN, UNIT, Evaluator, Networks, strength_of
from .worth cimport WIN, Head, Worth, add_worth, apply_outputs, blend, is_contested, list_errors

from .._core._errors import CantStopError

cdef enum:
    GAMES = 32  # that one actor has in progress; a batch is one turn of each
    MAX_PATH = 64  # actions in a row that are learnt from; a longer turn is taken in parts

cdef float TRACE = 0.5  # the share of a target that comes from what followed, not from a guess
cdef float REPLAYS = 0.5  # how often the last turns of a game are played again

include "learner.pxi"


cdef struct Game:
    Position at
    Position earlier  # a turn from not long ago, to play the ending again from
    float slips[MAX_PLAYERS]  # by player: how often an option is taken at random
    int turns
    bint fresh  # a turn begins here


cdef struct Step:  # one action of a turn
    Position at
    Prospect prospect  # for a roll in ROLL, only its `risk` and `bust` are set
    Worth best  # of the options, as the networks rate them
    Worth bust  # a sample of what a bust leads to, where `prospect.bust` is only typical
    bint rolled  # with dice that do not bust
    bint on_course  # the action was the best


cdef struct Stage:  # what an actor works with
    Judge judge
    Batch* batch
    uint64_t key, draws
    int max_turns
    bint busts_vary
    Position opening
    Game games[GAMES]
    Step path[MAX_PATH]


cdef inline unsigned below(Stage* stage, unsigned limit) noexcept nogil:
    stage.draws += 1
    return <unsigned>((word(stage.key, stage.draws) >> 32) * limit >> 32)


cdef inline float uniform(Stage* stage) noexcept nogil:
    return <float>below(stage, 1 << 24) / <float>(1 << 24)


cdef inline bint happens(Stage* stage, float chance) noexcept nogil:
    return uniform(stage) < chance


cdef unsigned draw_roll(Stage* stage, const Position* at, bint busting) noexcept nogil:
    """A roll from those that bust, or from the others. There must be one."""
    cdef unsigned roll
    while True:
        roll = at.book.roll_of_throw[below(stage, at.book.throw_count)]
        if dice_bust(&stage.judge, at, roll) == busting:
            return roll


cdef void scatter(Stage* stage, const Rulebook* book, Board* board) noexcept nogil:
    """Make up a board that good play might never reach, since analysis is asked about any."""
    cdef float crowding
    cdef int player, column
    cdef unsigned _
    memset(board, 0, sizeof(Board))
    for player in range(book.players):
        crowding = uniform(stage)
        for column in range(2, 2 * book.sides + 1):
            if happens(stage, crowding):
                board.banked[player][column] = below(stage, book.top[column])
    for player in range(book.players):
        for _ in range(below(stage, book.columns_to_win)):
            column = 2 + below(stage, 2 * book.sides - 1)
            if not board.claimed >> column & 1 and board.claimed | 1u << column != book.columns:
                kernel.claim(book, board, player, column)


cdef void new_game(Stage* stage, Game* game) noexcept nogil:
    cdef int player
    # Endings are where values change fastest, so they get more than their share of play.
    if not (game.turns and game.turns < stage.max_turns and happens(stage, REPLAYS)):
        game.earlier, game.turns = stage.opening, 0
        if not stage.judge.referee and happens(stage, 0.1):  # hooks are spared such boards
            scatter(stage, game.earlier.book, &game.earlier.board)
            kernel.begin_turn(game.earlier.book, &game.earlier.board, &game.earlier.turn, 0)
    game.at, game.fresh = game.earlier, True
    for player in range(MAX_PLAYERS):
        game.slips[player] = 0.25 if happens(stage, 0.15) else 0.03


cdef int teach_start(Stage* stage, const Position* at, const Worth* target) except -1 nogil:
    cdef Inputs inputs
    cdef Worth prior
    cdef int view = describe_start(&stage.judge, at, &inputs, &prior)
    return add_example(stage.batch, BOARD, view, &inputs, &prior, target)


cdef int teach_roll(Stage* stage, const Step* step, const Worth* success) except -1 nogil:
    """Learn from what a roll that does not bust turned out to be worth."""
    cdef float risk = step.prospect.risk
    cdef Worth target = success[0]
    cdef Inputs inputs
    if step.at.turn.phase == ROLL:
        blend(&target, &step.bust, risk)
        return teach_start(stage, &step.at, &target)
    # The turn network also makes up for how far the typical bust is from the mean of them.
    cdef float odds = min(risk / (1 - risk), <float>8)
    if stage.busts_vary:
        add_worth(&target, &step.bust, odds)
        add_worth(&target, &step.prospect.bust, -odds)
    cdef int view = describe_turn(&stage.judge, &step.at, &step.prospect, &inputs)
    return add_example(stage.batch, TURN, view, &inputs, &step.prospect.base, &target)


cdef int weigh_roll(Stage* stage, Step* step, unsigned* busting) except -1 nogil:
    """Find the risk of a roll and a sample of a bust, and say whether there is more to learn."""
    cdef Judge* judge = &stage.judge
    cdef Prospect* prospect = &step.prospect
    if step.at.turn.phase == DECIDE:
        appraise(judge, &step.at, False, prospect)
    else:
        memset(prospect, 0, sizeof(Prospect))
        prospect.risk = odds_of(judge, &step.at).risk
    step.bust, busting[0] = prospect.bust, odds_of(judge, &step.at).roll
    if prospect.risk and not prospect.wins and (stage.busts_vary or step.at.turn.phase == ROLL):
        busting[0] = draw_roll(stage, &step.at, True)
        value_bust(judge, &step.at, busting[0], False, &step.bust)
    return prospect.risk < 1 and not prospect.wins


cdef int try_roll(Stage* stage, const Step* step) except -1 nogil:
    """Learn from one roll that the game does not go on with."""
    cdef Position after = step.at
    cdef bint ended = play_roll(&stage.judge, &after, draw_roll(stage, &after, False))
    cdef Rated rated
    follow(&stage.judge, &step.at, &after, ended, Scope(0, 0, False, False), &rated)
    return teach_roll(stage, step, &rated.worth)


cdef int take_choice(
    Stage* stage, Step* step, Position* at, Rated* best, float slip, bint* ended
) except -1 with gil:
    """Weigh the choices against `best`, and say whether one has been taken."""
    cdef Referee referee = <Referee>stage.judge.referee
    name = taken = best_choice(&stage.judge, at, Scope(0, 0, False, False), best)
    if happens(stage, slip):
        names = referee.choices(at) + ((None,) if at.turn.phase < CHOOSE else ())
        taken = names[below(stage, len(names))] if names else None
    step.on_course = taken == name
    if taken is not None:
        ended[0] = referee.choose(at, taken)
    return taken is not None or at.turn.phase >= CHOOSE


cdef int act(Stage* stage, Game* game, Step* step, Position* at, bint* busted) except -1 nogil:
    """Take one action, and return whether it has ended the turn."""
    cdef Judge* judge = &stage.judge
    cdef Move moves[MAX_CANDIDATES]
    cdef float slip = game.slips[at.turn.player]
    cdef Rated best
    cdef unsigned busting = 0
    cdef int phase = at.turn.phase, count = 0, finest = 0, chosen
    cdef bint ended = False, open_ended = False, chose = False, rolls
    step.at, step.rolled, step.on_course = at[0], False, True
    if phase == MOVE:
        count = list_moves(judge, at, moves)
        finest = best_move(judge, at, moves, count, Scope(0, 0, False, False), &best)
    elif phase < CHOOSE:
        play_on(judge, at, Scope(0, 0, False, False), &best)
        open_ended = weigh_roll(stage, step, &busting)
    if phase >= CHOOSE or judge.hooked >> <int>CHOICES & 1:
        chose = take_choice(stage, step, at, &best, slip, &ended)
    step.best = best.worth
    if phase == MOVE and count and not chose:
        chosen = below(stage, count) if happens(stage, slip) else finest
        step.on_course &= chosen == finest
        return play_move(judge, at, moves[chosen])
    rolls = not chose and phase != MOVE and not prefers_stop(judge, &step.prospect)
    if not chose and open_ended and step.prospect.may_stop and step.prospect.risk > 0:
        if happens(stage, slip):
            rolls, step.on_course = not rolls, False
    if not rolls:
        if open_ended:
            try_roll(stage, step)
        return ended if chose or phase == MOVE else play_stop(judge, at)
    if step.prospect.risk == 1:
        if phase == ROLL:
            teach_start(stage, at, &step.bust)
        return play_roll(judge, at, busting)
    if not busted[0] and happens(stage, step.prospect.risk):
        busted[0], game.at = True, at[0]
        game.fresh = play_roll(judge, &game.at, busting)
    step.rolled = True
    return play_roll(judge, at, draw_roll(stage, at, False))


cdef int play_turn(Stage* stage, Game* game) except -1 nogil:
    """Play a turn, and teach the networks on the way back through it."""
    cdef Position at = game.at
    cdef Step* step
    cdef Rated last
    cdef bint fresh = game.fresh, busted = False, ended = False
    cdef int each, length = 0
    while not ended and length < MAX_PATH:
        ended = act(stage, game, &stage.path[length], &at, &busted)
        length += 1
    if not busted:
        game.at, game.fresh = at, ended
    follow(&stage.judge, &stage.path[length - 1].at, &at, ended, Scope(0, 0, False, False), &last)
    cdef Worth worth = last.worth
    for each in range(length - 1, -1, -1):
        step = &stage.path[each]
        if step.rolled:
            teach_roll(stage, step, &worth)
            blend(&worth, &step.bust, step.prospect.risk)
        if not step.on_course:
            worth = step.best
        elif step.rolled:
            blend(&worth, &step.best, 1 - TRACE)
    if fresh and stage.path[0].at.turn.phase != ROLL:
        teach_start(stage, &stage.path[0].at, &worth)
    return 0


cdef int play_turns(Stage* stage) except -1 nogil:
    cdef const Head* head = stage.judge.head
    cdef Worth unfinished
    cdef Game* game
    cdef int each
    memset(&unfinished, 0, sizeof(Worth))
    unfinished.of[head.players] = 1
    for each in range(GAMES):
        game = &stage.games[each]
        if game.turns >= stage.max_turns and head.goal == WIN and head.outcomes > head.players:
            teach_start(stage, &game.at, &unfinished)
        while (
            game.at.turn.outcome
            or game.turns >= stage.max_turns
            or (head.rules_out and not is_contested(game.at.book, &game.at.board))
        ):
            new_game(stage, game)
        if game.fresh and happens(stage, 0.25):
            game.earlier = game.at
        game.turns += 1
        play_turn(stage, game)
    return 0


@cython.final
cdef class Actor:
    """Plays some games by a model's weights. What it does depends on the seed and those alone."""

    cdef Networks networks
    cdef Referee referee
    cdef Stage* stage

    def __cinit__(self, Networks networks not None, uint64_t seed, int max_turns):
        cdef const Evaluator* evaluator = networks.unpack()
        cdef int each
        rules = networks.rules
        self.networks, self.referee = networks, Referee(rules)
        cdef Stage* stage = <Stage*>allocate(1, sizeof(Stage))
        self.stage, stage.key, stage.max_turns = stage, key_of(seed), max(max_turns, 1)
        stage.busts_vary = is_hooked(rules, MOVES) or is_hooked(rules, AFTER_BUST)
        self.referee.load(&stage.opening, opening(rules))
        if stage.opening.turn.outcome or not is_contested(&rules.book, &stage.opening.board) and (
            evaluator.head.rules_out
        ):
            raise CantStopError("there is nothing to learn: the game is decided as it begins")
        referee = self.referee if evaluator.hooked else None
        init_judge(&stage.judge, &rules.book, referee, evaluator, True)
        for each in range(GAMES):
            new_game(stage, &stage.games[each])

    def __dealloc__(self):
        release(self.stage)

    @property
    def needs_python(self):
        return self.stage.judge.referee != NULL and (
            not self.stage.opening.compiled or is_hooked(self.referee.rules, SCORES)
        )

    @property
    def met_loss(self):
        """Whether it has seen a way for the game to end with no winner."""
        return self.stage.judge.met_loss

    def play(self, Examples examples not None):
        """Play a turn of each game, and return the work that this took."""
        cdef Stage* stage = self.stage
        cdef uint64_t before = stage.judge.runs
        examples.clear(self.networks)
        stage.batch = &examples.batch
        clear_caches(&stage.judge)
        if self.needs_python:
            self.forget_origins()
            play_turns(stage)
        else:
            with nogil:
                play_turns(stage)
        return stage.judge.runs - before + stage.batch.count + GAMES

    cdef int forget_origins(self) except -1:
        """Drop the data of past positions, which could otherwise fill the memory."""
        cdef Position* kept[2 * GAMES + 1]
        cdef int each
        if len(self.referee.origins) < 1000:
            return 0
        kept[2 * GAMES] = &self.stage.opening
        for each in range(GAMES):
            kept[each] = &self.stage.games[each].at
            kept[GAMES + each] = &self.stage.games[each].earlier
        states = [self.referee.state_at(kept[each]) for each in range(2 * GAMES + 1)]
        self.referee.forget()
        for each in range(2 * GAMES + 1):
            self.referee.load(kept[each], states[each])
        begin(&self.stage.judge, self.referee)
        return 0
