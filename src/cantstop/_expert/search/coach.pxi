# The values of a position and of its options, for `cantstop.analysis`.

cdef tuple GOALS = ("win", "turns", "score")


cdef object library_of(model):
    return SHIPPED if model is None else checked_model(model)._library


cdef int players_left(const Rulebook* book, unsigned resigned) except -1:
    return book.players - (<object>resigned).bit_count()


@cython.final
cdef class Coach:
    """A Judge and all that it needs, for one thread.

    It refuses rules that the model, or else the shipped weights, were not trained for. With
    `untrained` it goes by what the Expert would play by. `resigned` is who has left to begin with.
    """

    cdef Rules rules
    cdef object model, library
    cdef bint untrained
    cdef Referee referee
    cdef Judge* judge
    # The rest follows from who has resigned.
    cdef readonly Networks networks
    cdef unsigned resigned
    # If the kernel alone plays for those who are left, the Judge sees them at a table of their own.
    cdef bint in_kernel, apart
    cdef int seats[MAX_PLAYERS]  # by player: the seat that the Judge sees, or -1

    def __cinit__(self, Rules rules not None, model=None, bint untrained=False, resigned=()):
        self.rules, self.model, self.library = rules, model, library_of(model)
        self.untrained, self.referee = untrained and model is None, Referee(rules)
        self.judge = <Judge*>allocate(1, sizeof(Judge))
        if not self.untrained:
            self.seat(sum([1 << player for player in resigned]), False)

    def __dealloc__(self):
        release(self.judge)

    @property
    def goal(self):
        if not self.judge.head:
            self.seat(0, False)
        return GOALS[self.judge.head.goal]

    def weigh(self, state, deep=False):
        """Each option as (action, its move or choice, values by player, whether they are exact),
        best first. An open draw has the one option "draw". No answer depends on earlier ones.

        A `deep` of None is true where the kernel alone plays.
        """
        return self.options(self.checked(state), deep)

    def values(self, state, deep=False):
        """Each player's value of a position, under the best option."""
        cdef State checked = self.checked(state)
        if not checked.turn.outcome:
            return self.options(checked, deep)[0][2]
        if self.goal == "score":
            return tuple(map(float, checked.scores))
        if self.goal == "win":
            winners = checked.winners
            return tuple([float(player in winners) for player in range(self.rules.book.players)])
        if not checked.winners:
            raise CantStopError("this game of solitaire ended unfinished, so it has no result")
        return (0.0,)

    def tabulate(self, list states not None, dict numbers not None, Py_ssize_t width):
        """The quick values of the players to act, as a row of doubles for each State.

        `numbers` gives the place in a row by the action and its move or choice.
        """
        return tabulate(self, states, numbers, width)

    cdef State checked(self, state):
        cdef State checked = checked_state(state)
        if checked.shared.rules is not self.rules and checked.shared.rules != self.rules:
            raise CantStopError("this position has other rules than the analysis")
        return checked

    cdef bint needs_referee(self, State state) noexcept:
        if not self.rules.in_kernel or state.shared.has_agenda:
            return True
        return state.shared.resigned and not self.apart

    cdef int seat(self, unsigned resigned, bint in_kernel) except -1:
        cdef const Rulebook* book = &self.rules.book
        cdef const Evaluator* evaluator = NULL
        cdef Networks networks
        cdef int player, left = players_left(book, resigned), taken = 0
        if self.untrained:
            networks, trained = self.library.best_for(self.rules, left)
        else:
            networks, trained = networks_for(self.rules, self.model, left), True
        if networks is not None:
            evaluator = networks.unpack()
        memset(self.judge, 0, sizeof(Judge) if self.judge.head else 0)
        self.networks, self.resigned = networks, resigned
        self.in_kernel = in_kernel
        self.apart = (
            in_kernel and trained and evaluator.head.players < book.players
            and evaluator.head.goal == WIN  # the absent would keep a score
        )
        for player in range(book.players):
            self.seats[player] = -1 if self.apart and resigned >> player & 1 else taken
            taken += self.seats[player] >= 0
        if self.apart:
            return init_judge(self.judge, &networks.rules.book, None, evaluator, True)
        return init_judge(self.judge, book, self.referee, evaluator, trained, resigned)

    cdef int load(self, Position* at, State state) except -1:
        """Get ready for a State and what follows from it. Earlier Positions may not be used."""
        cdef unsigned resigned = state.shared.resigned
        cdef bint in_kernel = resigned and self.rules.in_kernel and not state.shared.has_agenda
        if not self.judge.head or resigned != self.resigned or in_kernel != self.in_kernel:
            self.seat(resigned, in_kernel)
        self.referee.forget()
        begin(self.judge, self.referee if self.needs_referee(state) else None)
        self.place(at, state)
        return check_data(self.judge, at)

    cdef int place(self, Position* at, State state) except -1:
        """Read a State that follows from the one last loaded."""
        cdef const Board* board = &state.shared.board
        cdef int player, seat
        if self.judge.referee:
            return self.referee.load(at, state)
        at.turn, at.board, at.book = state.turn, board[0], self.judge.book
        at.origin, at.compiled = NULL, True
        if self.apart:  # a column that one of the absent has claimed stays shut, and is nobody's
            memset(&at.board, 0, sizeof(Board))
            at.board.claimed, at.turn.player = board.claimed, max(self.seats[at.turn.player], 0)
            at.turn.outcome &= OVER
            for player in range(self.rules.book.players):
                seat = self.seats[player]
                if seat >= 0:
                    memcpy(at.board.banked[seat], board.banked[player], ROW)
                    at.board.claim_count[seat] = board.claim_count[player]
                    at.turn.outcome |= (state.turn.outcome >> player & 1) << seat
        return 0

    cdef list options(self, State state, deep):
        cdef Position at
        if state.turn.outcome:
            return []
        self.load(&at, state)
        if not (deep or deep is None and not self.judge.referee) or not self.judge.trained:
            options = self.quick_options(&at)
        elif self.judge.referee:
            options = search_variants(self, state, &at)
        else:
            options = search_kernel(self.judge, self.networks, &at)
            if self.judge.head.goal == TURNS:
                return [(each[0], each[1], (1 - each[2][0],), each[3]) for each in options]
        return [(each[0], each[1], self.by_player(each[2]), each[3]) for each in options]

    cdef tuple by_player(self, tuple values):
        cdef int player
        if self.judge.head.goal == WIN:
            values = tuple([min(max(<double>each, 0.0), 1.0) for each in values])
        if not self.apart:
            return values
        return tuple([
            0.0 if self.seats[player] < 0 else values[self.seats[player]]
            for player in range(self.rules.book.players)
        ])

    cdef list quick_options(self, const Position* at):
        cdef Rated rated
        if at.turn.phase == DRAW:
            value(self.judge, at, DEEPEST, &rated.worth)
            return [quick_option(self.judge, "draw", None, &rated, False)[1:]]
        options = rated_plays(self.judge, at)
        choices = rated_choices(self.judge, at) if self.judge.referee else ()
        if choices:
            # What the Expert takes comes first, though another may be rated a shade higher.
            name = pick_choice(self.judge, at, 1)
            first = options[0] if name is None else {each[2]: each for each in choices}[name]
            rest = sorted(options + choices, key=itemgetter(0), reverse=True)
            options = [first] + [each for each in rest if each is not first]
        return [each[1:] for each in options]
