# The Expert's values of a position's options, for `cantstop.analysis`.

@cython.final
cdef class Coach:
    """It refuses rules that the model, or else the shipped weights, were not trained for."""

    def __cinit__(self, Rules rules not None, model=None):
        self.networks, self.referee = <Networks?>networks_for(rules, model), Referee(rules)
        self.judge = <Judge*>allocate(1, sizeof(Judge))
        init_judge(self.judge, &rules.book, self.referee, self.networks.unpack(), True)

    def __dealloc__(self):
        release(self.judge)

    @property
    def goal(self):
        return self.networks.architecture.goal

    def values(self, state):
        """Each player's value of a position, under the best option."""
        cdef State checked = checked_state(state)
        cdef Position at
        cdef Worth worth
        if not checked.turn.outcome:
            return self.weigh(checked)[0][2]
        self.load(&at, checked)
        value(self.judge, &at, 0, &worth)
        return (0.0,) if self.judge.head.goal == TURNS else self.values_of(&worth)

    def weigh(self, state):
        """Each option as (action, its move or choice, values), best first."""
        cdef Position at
        self.load(&at, checked_state(state))
        if at.turn.outcome:
            return []
        options = rated_plays(self, &at)
        choices = rated_choices(self, &at)
        if choices:
            # What the Expert takes comes first, though another may be rated a shade higher.
            name = pick_choice(self.judge, &at, 1)
            first = options[0] if name is None else {each[2]: each for each in choices}[name]
            rest = sorted(options + choices, key=itemgetter(0), reverse=True)
            options = [first] + [each for each in rest if each is not first]
        return [each[1:] for each in options]

    cdef int load(self, Position* at, State state) except -1:
        if state.shared.rules != self.referee.rules:
            raise CantStopError("this position has other rules than the analysis")
        self.referee.forget()
        self.referee.load(at, state)
        plain = state.shared.plain and not self.judge.evaluator.hooked
        begin(self.judge, None if plain else self.referee)
        return 0

    cdef tuple values_of(self, const Worth* worth):
        cdef int player, goal = self.judge.head.goal
        if goal == TURNS:
            return (1.0 + worth.of[0],)
        values = [worth.of[player] for player in range(self.judge.book.players)]
        return tuple(values if goal == SCORE else [min(max(each, 0.0), 1.0) for each in values])


cdef list rated_plays(Coach coach, const Position* at):
    """The options that are no choices, best first, each after its appeal."""
    cdef Judge* judge = coach.judge
    cdef Move moves[MAX_CANDIDATES]
    cdef Prospect prospect
    cdef Worth worth, unsearched
    cdef int each, count
    if at.turn.phase == ROLL:
        look_ahead(judge, at, 1, &worth)
        # In a plain duel the two networks are about as good and err in different ways, so their
        # mean is nearer. But only the search sees a win that is all but certain.
        if is_plain_duel(judge) and worth.of[at.turn.player] < 0.99:
            value_start(judge, at, &at.board, at.turn.player, ROLL, &unsearched)
            blend(&worth, &unsearched, 0.5)
        return [option(coach, at, "roll", &worth)]
    if at.turn.phase == MOVE:
        count = list_moves(judge, at, moves)
        if count:
            rate_moves(judge, at, moves, count, DEEPEST)
        options = [
            (judge.moves[each].appeal, "advance", unpacked(moves[each]),
             coach.values_of(&judge.moves[each].worth))
            for each in range(count)
        ]
        return sorted(options, key=itemgetter(0), reverse=True)
    if at.turn.phase != DECIDE:
        return []
    weigh_stop(judge, at, DEEPEST, &prospect)
    roll = option(coach, at, "roll", &prospect.roll)
    stop = option(coach, at, "stop", &prospect.stop)
    if not prefers_stop(judge, &prospect):
        return [roll, stop] if prospect.may_stop else [roll]
    if roll[0] > stop[0]:  # a certain bust, which the networks happen to rate higher
        roll = option(coach, at, "roll", &prospect.stop)
    return [(INFINITY, *stop[1:]) if prospect.wins else stop, roll]


cdef inline bint is_plain_duel(const Judge* judge) noexcept:
    return not judge.referee and judge.book.players == 2 and judge.head.goal == WIN


cdef tuple option(Coach coach, const Position* at, str action, const Worth* worth):
    cdef float appeal = merit(coach.judge.head, worth, aim_of(coach.judge, at))
    return appeal, action, None, coach.values_of(worth)


cdef list rated_choices(Coach coach, const Position* at):
    cdef Rated rated
    options = []
    for name in coach.referee.choices(at):
        rate_choice(coach.judge, at, name, Scope(1, 0, False, 0), &rated)
        options.append((rated.appeal, "choose", name, coach.values_of(&rated.worth)))
    return options
