# Self-play, which makes the examples that the networks learn from, by temporal differences.
#
# A turn is played out on rolls drawn from those that do not bust. Busts enter the targets by their
# exact odds, so the largest luck in the game adds no noise. The game itself goes on from the first
# bust that a fair roll would have given.
#
# Once the networks are roughly right, the luck of the other rolls is what holds them back. An actor
# then averages over every roll, which takes eight times as long and leaves a far calmer target.

cdef enum:
    GAMES = 32  # that one actor has in progress; a batch is one turn of each
    MAX_PATH = 64  # actions in a row that are learnt from; a longer turn is taken in parts
    MOST_ROLLS_AVERAGED = 126  # as of four six-sided dice
    MOST_ROLLS_APART = 35  # where each must be played by itself; as of four four-sided ones
    HORIZON = 16  # turns for which the lesson of a turn's start waits for what follows

# The share of a target that comes from what followed, not from a guess: with luck, and without.
cdef float TRACE = 0.5
cdef float CALM_TRACE = 0.9
# How often the last turns of a game are played again, if they began undecided and otherwise.
cdef float CLOSE_REPLAYS = 0.85
cdef float OTHER_REPLAYS = 0.3


cdef struct Lesson:  # for the board network
    Position at
    Worth target
    float weight  # of the next surprise


cdef struct Game:
    Lesson waiting[HORIZON]  # a ring
    int oldest, waiting_count
    Position at
    Position earlier  # a turn from not long ago, to play the ending again from
    float slips[MAX_PLAYERS]  # by player: how often an option is taken at random
    bint thrifty[MAX_PLAYERS]  # whether they hold on to what variants let them spend
    int turns
    bint was_close  # at `earlier`
    bint fresh  # a turn begins here
    bint settled  # the result is all but known, and a variant may let the game drag on


cdef struct Step:  # one action of a turn
    Position at
    Prospect prospect  # for a roll in ROLL, only its `risk` and `bust` are set
    Worth best  # of the options, as the networks rate them
    Worth bust  # a sample of what a bust leads to, or the mean; `prospect.bust` is only typical
    Worth success  # the mean over the other rolls, if the stage `averages`; or what was drawn
    bint rolled  # with dice that do not bust
    bint on_course  # the action was the best


cdef struct Stage:  # what an actor works with
    Judge judge
    Batch* batch
    Game* game  # whose turn is being played
    const Position* start  # its first in the path, questions aside; NULL until that is reached
    float carry  # the share of a turn's surprise that is passed to the turn before
    float roaming  # from 0 to 1: how much more it goes where good play would not
    uint64_t key, draws
    int max_turns
    int work  # about how many options have been rated in this batch
    bint averages  # over every roll, which takes the luck out of the targets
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
        for column in range(2, book.last + 1):
            if happens(stage, crowding) and book.top[column]:
                board.banked[player][column] = below(stage, book.top[column])
    for player in range(book.players):
        for _ in range(below(stage, book.columns_to_win)):
            column = 2 + below(stage, book.last - 1)
            if not board.claimed >> column & 1 and board.claimed | 1u << column != book.columns:
                kernel.claim(book, board, player, column)


cdef void new_game(Stage* stage, Game* game) noexcept nogil:
    cdef int player
    cdef float replays = CLOSE_REPLAYS if game.was_close else OTHER_REPLAYS
    # Endings are where values change fastest, so they get more than their share of play.
    if not (game.turns and game.turns < stage.max_turns and happens(stage, replays)):
        game.earlier, game.turns = stage.opening, 0
        if not stage.judge.referee and happens(stage, 0.1):  # hooks are spared such boards
            scatter(stage, game.earlier.book, &game.earlier.board)
            kernel.begin_turn(game.earlier.book, &game.earlier.board, &game.earlier.turn, 0)
    game.at, game.fresh, game.settled = game.earlier, True, False
    for player in range(MAX_PLAYERS):
        game.slips[player] = 0.25 if happens(stage, 0.15 + 0.6 * stage.roaming) else 0.03
        # A player who always spent at once would never learn what saving is worth.
        game.thrifty[player] = stage.judge.referee and happens(stage, 0.3)


cdef bint is_settled(const Head* head, const Worth* worth) noexcept nogil:
    cdef int each
    for each in range(head.outcomes):
        if 0.03 < worth.of[each] < 0.97:
            return False
    return head.goal == WIN


cdef int play_turns(Stage* stage) except -1 nogil:
    cdef const Head* head = stage.judge.head
    cdef Worth unfinished
    cdef float chance
    cdef bint marks
    cdef Game* game
    cdef int each
    memset(&unfinished, 0, sizeof(Worth))
    unfinished.of[head.players] = 1
    for each in range(GAMES):
        game = stage.game = &stage.games[each]
        if game.turns >= stage.max_turns and not game.at.turn.outcome and can_draw(head):
            stage.start = &game.at
            teach_start(stage, stage.start, &unfinished)
        while (
            game.at.turn.outcome
            or game.turns >= stage.max_turns
            or (head.rules_out and not is_contested(game.at.book, &game.at.board))
            or (game.settled and happens(stage, 0.3))
        ):
            hand_in(stage, game, 0)
            new_game(stage, game)
        marks = game.fresh and happens(stage, 0.25)
        game.turns += 1
        play_turn(stage, game)
        game.settled = stage.judge.referee and is_settled(head, &stage.path[0].best)
        if marks:
            game.earlier = stage.path[0].at
            chance = stage.path[0].best.of[game.earlier.turn.player]
            game.was_close = head.goal == WIN and 0.1 < chance < 0.9
    return 0


@cython.final
cdef class Actor:
    """Plays some games by a model's weights. What it does depends on the seed and those alone."""

    cdef Networks networks
    cdef Referee referee
    cdef Stage* stage
    cdef readonly set unmet  # the places and values in the data for which the networks have no rows

    def __cinit__(
        self, Networks networks not None, uint64_t seed, uint64_t number, int max_turns,
        float roaming
    ):
        cdef const Evaluator* evaluator = networks.unpack()
        cdef int each
        rules = networks.rules
        self.referee, self.unmet = Referee(rules), set()
        cdef Stage* stage = <Stage*>allocate(1, sizeof(Stage))
        self.stage, stage.max_turns = stage, max(max_turns, 1)
        stage.key, stage.roaming = word(key_of(seed), number), roaming
        self.referee.load(&stage.opening, opening(rules))
        if stage.opening.turn.outcome or not is_contested(&rules.book, &stage.opening.board) and (
            evaluator.head.rules_out
        ):
            raise CantStopError("there is nothing to learn: the game is decided as it begins")
        self.use(networks)
        for each in range(GAMES):
            new_game(stage, &stage.games[each])

    def __dealloc__(self):
        release(self.stage)

    def use(self, Networks networks not None):
        """Go on with its games by other networks for the same rules."""
        cdef const Evaluator* evaluator = networks.unpack()
        if networks.rules is not self.referee.rules:
            raise CantStopError("these networks are for other rules")
        referee = self.referee if evaluator.hooked else None
        init_judge(&self.stage.judge, evaluator.book, referee, evaluator, True)
        self.networks, self.stage.judge.unmet = networks, <PyObject*>self.unmet

    @property
    def needs_python(self):
        return self.stage.judge.referee != NULL and (
            not self.stage.opening.compiled or is_hooked(self.referee.rules, SCORES)
        )

    @property
    def busy_hooks(self):
        """How many hooks run at almost every action."""
        hooks = (
            MOVES, LANDING, AFTER_ADVANCE, AFTER_STOP, AFTER_BUST, AFTER_TURN, CHOICES, MAY_CLIMB,
            AFTER_ROLL, BEFORE_STOP, BEFORE_TURN,
        )
        return sum([is_hooked(self.referee.rules, <Hook>hook) for hook in hooks])

    @property
    def can_average(self):
        """Whether the rolls are few enough to weigh them all."""
        cdef int most = MOST_ROLLS_APART if self.stage.judge.by_dice else MOST_ROLLS_AVERAGED
        return self.referee.rules.book.roll_count <= most

    @property
    def met_loss(self):
        """Whether it has seen a way for the game to end with no winner."""
        return self.stage.judge.met_loss

    def play(self, Examples examples not None, float carry, bint averages):
        """Play a turn of each game, and return the work that this took."""
        cdef Stage* stage = self.stage
        examples.clear(self.networks)
        stage.batch, stage.carry, stage.work = &examples.batch, carry, 0
        stage.averages, stage.judge.later_answers = averages, 0
        clear_caches(&stage.judge)
        if self.needs_python:
            self.forget_origins()
            play_turns(stage)
        else:
            with nogil:
                play_turns(stage)
        return stage.work + stage.judge.later_answers // 8

    cdef int forget_origins(self) except -1:
        """Drop the data of past positions, which could otherwise fill the memory."""
        cdef Position* kept[2 * GAMES + 1]
        cdef int each
        if len(self.referee.origins) < 1000:
            return 0
        kept[2 * GAMES] = &self.stage.opening
        for each in range(GAMES):
            hand_in(self.stage, &self.stage.games[each], 0)
            kept[each] = &self.stage.games[each].at
            kept[GAMES + each] = &self.stage.games[each].earlier
        states = [self.referee.state_at(kept[each]) for each in range(2 * GAMES + 1)]
        self.referee.forget()
        for each in range(2 * GAMES + 1):
            self.referee.load(kept[each], states[each])
        begin(&self.stage.judge, self.referee)
        return 0
