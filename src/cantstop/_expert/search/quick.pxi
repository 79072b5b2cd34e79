# The quick values of options: those that the Expert plays by.

cdef int rate_plays(Judge* judge, const Position* at, Move* moves) except -1 nogil:
    """Rate the options that are no choices, in `judge.moves`, and count them.

    In MOVE they are the `moves`. Otherwise they are the roll, and then the stop if it is allowed.
    """
    cdef Rated* rated = judge.moves
    cdef Prospect prospect
    cdef int count
    if at.turn.phase == MOVE:
        count = switch.list_moves(judge.referee, at, at.turn.roll, moves)
        if count:
            rate_moves(judge, at, moves, count, DEEPEST)
        return count
    if at.turn.phase == ROLL:
        look_ahead(judge, at, 1, &rated.worth)
        rated.appeal = merit(judge.head, &rated.worth, aim_of(judge, at))
        return 1
    if at.turn.phase != DECIDE:
        return 0
    weigh_stop(judge, at, DEEPEST, &prospect)
    rated[0] = Rated(prospect.roll, merit(judge.head, &prospect.roll, prospect.aim))
    rated[1] = Rated(prospect.stop, merit(judge.head, &prospect.stop, prospect.aim))
    if prefers_stop(judge, &prospect) and rated[0].appeal > rated[1].appeal:
        rated[0] = rated[1]  # a certain bust, which the networks happen to rate higher
    if prospect.wins:
        rated[1].appeal = INFINITY
    return 1 + prospect.may_stop


cdef list rated_plays(Judge* judge, const Position* at):
    """The same as options, best first, each after its appeal."""
    cdef Move moves[MAX_CANDIDATES]
    cdef Position after
    cdef int each
    options = []
    for each in range(rate_plays(judge, at, moves)):
        after, action, move = at[0], "roll", None
        if at.turn.phase == MOVE:
            switch.play_move(judge.referee, &after, moves[each])
            action, move = "advance", unpacked(moves[each])
        elif each:
            switch.play_stop(judge.referee, &after)
            action = "stop"
        option = quick_option(judge, action, move, &judge.moves[each], after.turn.outcome)
        options.insert(0 if action == "stop" else each, option)  # a tie goes to the stop
    return sorted(options, key=itemgetter(0), reverse=True)


cdef list rated_choices(Judge* judge, const Position* at):
    cdef Position after
    cdef Rated rated
    options = []
    for name in (<Referee>judge.referee).choices(at):
        after = at[0]
        (<Referee>judge.referee).choose(&after, name)
        rate_choice(judge, at, name, Scope(1, 0, False, 0), &rated)
        options.append(quick_option(judge, "choose", name, &rated, after.turn.outcome))
    return options


cdef tuple quick_option(const Judge* judge, str action, detail, const Rated* rated, bint ends_game):
    cdef int player
    check_worth(judge, &rated.worth)
    values = tuple([shown(judge, &rated.worth, player) for player in range(judge.book.players)])
    return rated.appeal, action, detail, values, ends_game or rated.appeal == INFINITY


cdef inline double shown(const Judge* judge, const Worth* worth, int player) noexcept nogil:
    """A player's value in the units that users see."""
    cdef double own = worth.of[player]
    if judge.head.goal == WIN:
        return min(max(own, 0.0), 1.0)
    return own + (judge.head.goal == TURNS)


cdef bytearray tabulate(Coach coach, list states, dict numbers, Py_ssize_t width):
    cdef Py_ssize_t each, count = len(states)
    cdef bytearray table = bytearray(count * width * sizeof(double))
    cdef double* rows = <double*><char*>table
    cdef int places[ROW][ROW]  # of the kernel's moves
    cdef State state, last = None
    for each in range(count * width):
        rows[each] = NAN
    for (action, move), place in numbers.items() if coach.rules.in_kernel else ():
        if action == "advance":
            places[<int>move[0]][<int>sum(move[1:])] = place
    places[0][0], places[0][1] = numbers["roll", None], numbers["stop", None]
    cdef Position* plain = <Position*>allocate(count + 1, sizeof(Position))
    try:
        # Those that the kernel alone plays are put by, to be valued together without the GIL.
        for each in range(count):
            state = coach.checked(states[each])
            if coach.rules.in_kernel and not (state.shared.resigned or state.shared.has_agenda):
                coach.load(&plain[each], state)
                last = state
                continue
            for action, detail, values, _ in coach.options(state, False):
                if action != "draw":
                    place = numbers[action, detail]
                    rows[each * width + <Py_ssize_t>place] = values[actor(&state.turn)]
            check_wanted()
        if last is not None:
            coach.load(&plain[count], last)
            with nogil:
                fill_rows(coach.judge, plain, count, places, rows, width)
    finally:
        release(plain)
    return table


cdef int fill_rows(
    Judge* judge, const Position* positions, Py_ssize_t count, int (*places)[ROW], double* rows,
    Py_ssize_t width
) except -1 nogil:
    cdef Move moves[CANDIDATES]
    cdef const Position* at
    cdef Py_ssize_t row
    cdef int each, place
    for row in range(count):
        at = positions + row
        for each in range(rate_plays(judge, at, moves) if at.book and not at.turn.outcome else 0):
            if at.turn.phase == MOVE:
                place = places[moves[each].steps[0]][moves[each].steps[1]]
            else:
                place = places[0][each]
            rows[row * width + place] = shown(judge, &judge.moves[each].worth, at.turn.player)
    return 0
