# Rating the options of a position in any phase: moves, choices, and the stop or the roll.

cdef enum:
    MAX_ACTIONS = 4  # moves and choices in a row that are looked into

# Without training, nothing says what a variant's data is worth. A move that takes no step, or a
# choice that changes the data, probably spends something, so it must gain this much to be taken.
cdef float PRICE_OF_PASS = 0.15
cdef float PRICE_OF_CHOICE = 0.03
cdef float PRICE_OF_DELAY = 1e-6  # of any choice, so that choosing never goes round in circles


cdef int value(Judge* judge, const Position* at, int depth, Worth* worth) except -1 nogil:
    cdef Rated rated
    if at.turn.phase >= ASK:
        with gil:
            weigh_answers(judge, at, Scope(depth, 0, False, 0), worth)
        return 0
    follow(judge, at, at, False, Scope(depth, 0, False, 0), &rated)
    worth[0] = rated.worth
    return 0


cdef int follow(
    Judge* judge, const Position* before, const Position* after, bint ended, Scope scope,
    Rated* rated
) except -1 nogil:
    if after.turn.outcome:
        value_ending(judge, after, &rated.worth)
    elif after.turn.phase >= ASK:
        follow_question(judge, after, ended, scope, &rated.worth)
    elif ended:
        value_new_turn(judge, after, scope, rated)
        rated.worth.of[0] += judge.head.goal == TURNS
    elif scope.actions > MAX_ACTIONS:
        value_lost_turn(judge, after, &rated.worth)
    else:
        if after.turn.phase < CHOOSE:
            play_on(judge, after, scope, rated)
        if after.turn.phase >= CHOOSE or uses(judge, CHOICES) and not scope.chose:
            weigh_choices(judge, after, scope, rated)
        return 0
    rated.appeal = merit(judge.head, &rated.worth, aim_of(judge, before))
    if is_won(judge, after, actor(&before.turn)):
        rated.appeal = INFINITY
    return 0


cdef inline int value_new_turn(
    Judge* judge, const Position* at, Scope scope, Rated* rated
) except -1 nogil:
    value_start(judge, at, &at.board, at.turn.player, at.turn.phase, &rated.worth)
    if uses(judge, CHOICES) and at.turn.phase == ROLL and not scope.chose:
        rated.appeal = merit(judge.head, &rated.worth, aim_of(judge, at))
        weigh_choices(judge, at, Scope(0, scope.actions, True, max(scope.nested, 1)), rated)
    return 0


cdef int play_on(Judge* judge, const Position* at, Scope scope, Rated* rated) except -1 nogil:
    """Rate the best option of a position that is not a choice."""
    cdef Prospect prospect
    cdef int depth
    if at.turn.phase == MOVE:
        return play_dice(judge, at, scope, rated)
    if at.turn.phase == ROLL:
        if scope.depth:
            look_ahead(judge, at, 1, &rated.worth)
        else:
            value_start(judge, at, &at.board, at.turn.player, ROLL, &rated.worth)
        rated.appeal = merit(judge.head, &rated.worth, aim_of(judge, at))
        return 0
    appraise(judge, at, scope.nested, &prospect)
    for depth in range(1, scope.depth + 1):
        deepen(judge, at, depth, &prospect)
    rate_prospect(judge, &prospect, rated)
    return 0


cdef inline void rate_prospect(
    const Judge* judge, const Prospect* prospect, Rated* rated
) noexcept nogil:
    rated.worth = prospect.stop if prefers_stop(judge, prospect) else prospect.roll
    rated.appeal = INFINITY if prospect.wins else merit(judge.head, &rated.worth, prospect.aim)


cdef int play_dice(Judge* judge, const Position* at, Scope scope, Rated* rated) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef int count = switch.list_moves(judge.referee, at, at.turn.roll, moves)
    return best_move(judge, at, moves, count, scope, rated)


cdef int best_move(
    Judge* judge, const Position* at, const Move* moves, int count, Scope scope, Rated* best
) except -1 nogil:
    cdef Rated rated
    cdef int each, found = 0
    if not count:  # only a hook that is not a pure function gets here
        return follow(judge, at, at, False, Scope(0, MAX_ACTIONS + 1, True, 1), best)
    for each in range(count):
        rate_move(judge, at, moves[each], scope, &rated)
        if not each or rated.appeal > best.appeal:
            best[0], found = rated, each
    return found


cdef int rate_move(
    Judge* judge, const Position* at, Move move, Scope scope, Rated* rated
) except -1 nogil:
    cdef Position after = at[0]
    cdef bint ended = switch.play_move(judge.referee, &after, move)
    follow(
        judge, at, &after, ended, Scope(scope.depth, scope.actions + 1, False, scope.nested), rated
    )
    if not move.steps[0] and not judge.trained:
        charge(judge, rated, PRICE_OF_PASS)
    return 0


cdef inline void charge(const Judge* judge, Rated* rated, float price) noexcept nogil:
    if rated.appeal != INFINITY:
        rated.appeal -= max(price * room(judge.head, rated.appeal, rated.appeal), PRICE_OF_DELAY)


cdef int rate_choice(
    Judge* judge, const Position* at, str name, Scope scope, Rated* rated
) except -1:
    if at.turn.phase >= ASK:
        question = question_at(judge, at)
        return rate_answer(judge, at, name, Inquiry(scope, 1, False), rated, question.default)
    cdef Position after = at[0]
    cdef bint ended = (<Referee>judge.referee).choose(&after, name)
    follow(
        judge, at, &after, ended, Scope(scope.depth, scope.actions + 1, True, scope.nested), rated
    )
    charge(judge, rated, price_of(judge, at, &after))
    return 0


cdef float price_of(const Judge* judge, const Position* before, const Position* after) except -1:
    return PRICE_OF_DELAY if judge.trained or data_at(before) == data_at(after) else PRICE_OF_CHOICE


cdef object best_choice(Judge* judge, const Position* at, Scope scope, Rated* best):
    """The choice that beats playing on, or None. `best` holds the latter, unless in CHOOSE."""
    cdef Rated rated
    found = None
    for name in (<Referee>judge.referee).choices(at):
        rate_choice(judge, at, name, scope, &rated)
        if (at.turn.phase >= CHOOSE and found is None) or rated.appeal > best.appeal:
            best[0], found = rated, name
    if at.turn.phase >= CHOOSE and found is None:  # as above
        follow(judge, at, at, False, Scope(0, MAX_ACTIONS + 1, True, 1), best)
    return found


cdef int weigh_choices(
    Judge* judge, const Position* at, Scope scope, Rated* best
) except -1 with gil:
    best_choice(judge, at, scope, best)
    return 0


cdef object pick_choice(Judge* judge, const Position* at, int depth):
    cdef Rated best
    if at.turn.phase == DRAW:
        return None
    if at.turn.phase < CHOOSE:
        # Rated just as it would be if a choice had led here, so that none is taken back.
        play_on(judge, at, Scope(depth, 1, True, 0), &best)
    return best_choice(judge, at, Scope(depth, 0, False, 0), &best)
