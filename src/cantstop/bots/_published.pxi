# Two published strategies. They are one formula with different weights.

cdef enum:
    WEIGHTS = 6  # for columns 2 to 7
    MAX_PARAMETER = 100_000
    PUBLISHED_SIDES = 6
    WINNING_HOOKS = 1 << <int>AFTER_STOP | 1 << <int>AFTER_TURN | 1 << <int>OUTCOME
    OFFERING_HOOKS = 1 << <int>MOVES | 1 << <int>MAY_CLIMB | 1 << <int>AFTER_ROLL


cdef struct Scale:  # a Formula for the rules in play
    Formula* formula
    unsigned twice_middle  # the lowest sum plus the highest
    Formula own  # where the bot has none ready


static_assert(KINDS == 1 << TERMS)
static_assert(<int>MAX_PARAMETER <= INT_MAX // (kernel.MAX_MARKERS * (kernel.MAX_HEIGHT + 1)))


cdef class WeightedBot(CompiledBot):
    """WeightedBot(threshold=None, *, stop_weights=None, move_weights=None, marker_cost=None, \
difficulty=None)\n--\n
    The formula. A subclass gives its published parameters.
    """

    def __cinit__(self):
        self.published, self.changes = {}, {}

    def __init__(
        self, threshold=None, *, stop_weights=None, move_weights=None, marker_cost=None,
        difficulty=None
    ):
        given = {
            "threshold": read_number(threshold, "threshold"),
            "stop_weights": read_numbers(stop_weights, "stop_weights", WEIGHTS),
            "move_weights": read_numbers(move_weights, "move_weights", WEIGHTS),
            "marker_cost": read_number(marker_cost, "marker_cost"),
            "difficulty": read_numbers(difficulty, "difficulty", TERMS),
        }
        self.changes = {
            name: value
            for name, value in given.items()
            if value is not None and value != self.published[name]
        }
        tabulate(self)

    def __repr__(self):
        arguments = ", ".join([f"{name}={value}" for name, value in self.changes.items()])
        return f"{type(self).__name__}({arguments})"

    def __reduce__(self):
        if self.changes:
            return type(self)._resume, (dict(self.changes),), self.__getstate__()
        return __newobj__, (type(self),), self.__getstate__()

    @classmethod
    def _resume(cls, changes):
        bot = cls.__new__(cls)
        WeightedBot.__init__(bot, **changes)
        return bot

    cdef int choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) except -1 nogil:
        cdef const Formula* formula = &self.formulas[book.sides]
        cdef int candidate, score, best = 0, best_score = INT_MIN
        cdef unsigned first, second
        while offered:
            candidate = kernel.lowest(offered)
            offered &= offered - 1
            first, second = roll.steps[candidate][0], roll.steps[candidate][1]
            score = step_score(formula, turn.held, first)
            score += step_score(formula, turn.held | bit(first), second)
            best = candidate if score > best_score else best
            best_score = max(score, best_score)
        return best

    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil:
        cdef Scale scale
        fit(&scale, self, referee)
        cdef const Formula* formula = scale.formula
        cdef int each, score, best = 0, best_score = INT_MIN
        cdef unsigned step
        cdef uint32_t held
        # Passing would outscore most new markers, and so for ever. It sorts first.
        for each in range(length(moves[0]) == 0, count):
            score, held = 0, at.turn.held
            for step in range(length(moves[each])):
                score += step_score(formula, held, moves[each].steps[step])
                held |= bit(moves[each].steps[step])
            if score > best_score:
                best, best_score = each, score
        return best

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) except -1 nogil:
        if stopping_wins(book, board, turn):
            return True
        if turn.playable & ~turn.held:  # a marker can still be placed
            return False
        return not turn.playable or reaches_threshold(
            &self.formulas[book.sides], 2 * book.sides + 2, board, turn
        )

    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil:
        cdef Position after
        if has_enough(self, referee, at):
            return True
        if not kernel.topped(&at.turn) and not may_win_without_claims(referee, at):
            return False
        after = at[0]
        referee.stop(&after)
        return has(after.turn.outcome, at.turn.player)


cdef object read_number(value, str name):
    return None if value is None else bounded(value, name, -MAX_PARAMETER, MAX_PARAMETER)


cdef tuple read_numbers(values, str name, int count):
    if values is None:
        return None
    cdef tuple items = sequence(values, name, count)
    if len(items) != count:
        raise CantStopError(f"{name} must be {count} numbers, not {show(values)}")
    return tuple(
        [bounded(item, f"each of {name}", -MAX_PARAMETER, MAX_PARAMETER) for item in items]
    )


cdef int tabulate(WeightedBot bot) except -1:
    cdef dict parameters = bot.published | bot.changes
    cdef int[WEIGHTS] stop_weights = parameters["stop_weights"]
    cdef int[WEIGHTS] move_weights = parameters["move_weights"]
    cdef int[TERMS] difficulty = parameters["difficulty"]
    cdef int threshold = parameters["threshold"], marker_cost = parameters["marker_cost"]
    cdef int sides, column, nearest, kinds, term
    cdef Formula* formula
    for sides in range(MIN_SIDES, MAX_SIDES + 1):
        formula = &bot.formulas[sides]
        formula.marker_cost = marker_cost
        for column in range(2, 2 * sides + 1):
            nearest = nearest_weight(column, 2, 2 * sides)
            formula.stop_weights[column] = stop_weights[nearest]
            formula.move_weights[column] = move_weights[nearest]
        for kinds in range(KINDS):
            formula.needed[kinds] = threshold
            for term in range(TERMS):
                formula.needed[kinds] -= difficulty[term] * has(kinds, term)
    return 0


cdef inline int nearest_weight(int column, int low, int high) noexcept nogil:
    """Stretch the weights of columns 2 to 7 from the dice's outermost sums to their middle."""
    cdef int from_edge = max(min(column - low, high - column), 0), span = high - low
    return (20 * from_edge + span) // (2 * span) if span else WEIGHTS - 1


cdef inline void fit(Scale* scale, WeightedBot bot, Referee referee) noexcept nogil:
    cdef const Formula* published = &bot.formulas[<int>PUBLISHED_SIDES]
    cdef unsigned sides = referee.rules.book.sides
    cdef int column, nearest, low = 2, high = 2 * sides
    scale.formula = &bot.formulas[sides]
    if referee.rules.book.columns != (2u << high) - 4 and referee.sums:
        low, high = kernel.lowest(referee.sums), kernel.ROW - 1
        while not has(referee.sums, high):
            high -= 1
        scale.formula, scale.own = &scale.own, published[0]
        for column in range(2, referee.rules.book.last + 1):
            nearest = 2 + nearest_weight(column, low, high)
            scale.own.stop_weights[column] = published.stop_weights[nearest]
            scale.own.move_weights[column] = published.move_weights[nearest]
    scale.twice_middle = low + high


cdef inline int step_score(const Formula* formula, uint32_t held, unsigned column) noexcept nogil:
    return formula.move_weights[column] - formula.marker_cost * ((bit(column) & ~held) != 0)


cdef inline bint stopping_wins(
    const Rulebook* book, const Board* board, const Turn* turn
) noexcept nogil:
    if not kernel.topped(turn):
        return False
    cdef Board banked = board[0]
    cdef Turn following = turn[0]
    kernel.stop(book, &banked, &following)
    return has(following.outcome, turn.player)


cdef inline bint may_win_without_claims(Referee referee, const Position* at) noexcept nogil:
    if at.compiled:
        return not referee.chain.is_sparse
    return referee.rules.interrupts or referee.rules.hooked & WINNING_HOOKS


cdef inline bint reaches_threshold(
    const Formula* formula, unsigned twice_middle, const Board* board, const Turn* turn
) noexcept nogil:
    cdef uint32_t rest = turn.held
    cdef unsigned column, kinds = kinds_of(turn.held, twice_middle // 2)
    cdef int gained, progress = 0
    if twice_middle % 2:  # the middle falls between two columns, and the lower one is not high
        kinds &= kinds_of(turn.held, twice_middle // 2 + 1) | ~4u
    while rest:
        column = kernel.lowest(rest)
        rest &= rest - 1
        gained = turn.reach[column] - board.banked[turn.player][column]
        progress += (gained + 1) * formula.stop_weights[column]
    return progress >= formula.needed[kinds]


cdef int has_enough(WeightedBot bot, Referee referee, const Position* at) except -1 nogil:
    """As in `stops`, where the rules may leave fewer moves than the playable columns suggest."""
    cdef uint32_t wanted = at.turn.playable
    cdef Scale scale
    fit(&scale, bot, referee)
    if reaches_threshold(scale.formula, scale.twice_middle, &at.board, &at.turn):
        wanted &= ~at.turn.held
    if wanted and referee.rules.hooked & OFFERING_HOOKS:
        return not can_step_on(referee, at, wanted)
    return not (wanted & referee.sums)


cdef int can_step_on(Referee referee, const Position* at, uint32_t columns) except -1 nogil:
    """Whether any roll offers a step on one of these playable columns."""
    cdef Move moves[MAX_CANDIDATES]
    cdef int roll, each, attempt
    cdef unsigned step
    cdef bint shows
    # The rolls that show such a column come first. Only an added move can make another serve.
    for attempt in range(1 + is_hooked(referee.rules, MOVES)):
        for roll in range(at.book.roll_count):
            shows = referee.entries[roll].sums & columns != 0
            if shows == attempt:
                continue
            for each in range(referee.moves(at, roll, moves)):
                for step in range(length(moves[each])):
                    if has(columns, moves[each].steps[step]):
                        return True
    return False


cdef class RuleOf28(WeightedBot):
    """RuleOf28(threshold=None, *, stop_weights=None, move_weights=None, marker_cost=None, \
difficulty=None)\n--\n
    Michael Keller's Rule of 28: score the turn's progress, and stop at 28 points.

    An argument replaces one of the :ref:`published parameters <published-parameters>`.

    >>> bots.RuleOf28().choose_move(State().roll((1, 6, 3, 4)))
    (7, 7)
    """

    def __cinit__(self):
        self.published = dict(
            threshold=28, stop_weights=(6, 5, 4, 3, 2, 1), move_weights=(1, 2, 3, 4, 5, 6),
            marker_cost=6, difficulty=(2, -2, 4, 4),
        )
        tabulate(self)


cdef class GlennAloi(WeightedBot):
    """GlennAloi(threshold=None, *, stop_weights=None, move_weights=None, marker_cost=None, \
difficulty=None)\n--\n
    The Rule of 28 with the constant weights that Glenn and Aloi tuned for solitaire.

    An argument replaces one of the :ref:`published parameters <published-parameters>`.

    >>> bots.GlennAloi().choose_move(State().roll((1, 1, 6, 6)))
    (2, 12)
    """

    def __cinit__(self):
        self.published = dict(
            threshold=29, stop_weights=(7, 7, 3, 2, 2, 1), move_weights=(7, 0, 2, 0, 4, 3),
            marker_cost=6, difficulty=(7, 1, 6, 5),
        )
        tabulate(self)


publish(RuleOf28, "cantstop.bots.RuleOf28")
publish(GlennAloi, "cantstop.bots.GlennAloi")
