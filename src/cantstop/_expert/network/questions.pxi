# Questions and draws. A draw is worth its answers' mean, by their weights, and a question is worth
# the answer that is best for the player who is asked.
#
# Questions in a row multiply, so past some breadth the turn network values the open question.
# Training gives it rows for the questions where that happens. Without them, the search takes the
# default answers and the likeliest draws from there on.

cdef enum:
    BREADTH = 32  # lines of answers that are followed
    NESTED_BREADTH = 4  # after a stop or a bust that is itself two such steps away
    MAX_ASSUMED = 200  # answers in a row


cdef struct Inquiry:  # how far a line of answers has come
    Scope scope
    int spread  # about how many lines there are so far
    bint begun  # a turn has begun on the way


cdef int follow_question(
    Judge* judge, const Position* at, bint ended, Scope scope, Worth* worth
) except -1 with gil:
    value_answered(judge, at, ended, Inquiry(scope, 1, False), worth)
    return 0


cdef int weigh_answers(Judge* judge, const Position* at, Scope scope, Worth* worth) except -1:
    return weigh_question(judge, at, question_at(judge, at), Inquiry(scope, 1, False), worth)


cdef inline object question_at(const Judge* judge, const Position* at):
    return (<Referee>judge.referee).state_at(at).question


cdef int weigh_question(
    Judge* judge, const Position* at, question, Inquiry inquiry, Worth* worth
) except -1:
    cdef Rated rated
    cdef float highest = 0, total
    cdef int each, best = 0
    cdef tuple options = question.options, weights = question.weights
    judge.later_answers += len(options) * (inquiry.spread > 1)
    inquiry.spread *= max(len(options), 2)
    memset(worth, 0, sizeof(Worth))
    total = sum(weights or ())
    for each in range(len(options)):
        rate_answer(judge, at, options[each], inquiry, &rated, question.default)
        if weights is not None:
            add_worth(worth, &rated.worth, <float>weights[each] / total)
        elif not each or rated.appeal > highest:
            worth[0], highest, best = rated.worth, rated.appeal, each
    return best


cdef int rate_answer(
    Judge* judge, const Position* at, str name, Inquiry inquiry, Rated* rated, default
) except -1:
    cdef Position after = at[0]
    cdef bint ended = (<Referee>judge.referee).choose(&after, name)
    value_answered(judge, &after, ended, inquiry, &rated.worth)
    rated.appeal = merit(judge.head, &rated.worth, aim_of(judge, at))
    if is_won(judge, &after, actor(&at.turn)):
        rated.appeal = INFINITY
    if at.turn.phase == ASK and name != default:
        charge(judge, rated, price_of(judge, at, &after))
    return 0


cdef int value_answered(
    Judge* judge, const Position* at, bint ended, Inquiry inquiry, Worth* worth
) except -1:
    """The worth of where a line of answers stands. `ended` is what the last action returned."""
    cdef Rated rated
    if at.turn.outcome:
        return value_ending(judge, at, worth)
    if ended:
        inquiry.begun, inquiry.scope.depth = True, 0
    if at.turn.phase >= ASK:
        value_question(judge, at, inquiry, worth)
    elif inquiry.begun:
        value_new_turn(judge, at, inquiry.scope, &rated)
        worth[0] = rated.worth
    elif inquiry.scope.nested > deepest_nesting(judge):
        value_lost_turn(judge, at, worth)
    else:
        follow(judge, at, at, False, inquiry.scope, &rated)
        worth[0] = rated.worth
    worth.of[0] += ended and judge.head.goal == TURNS
    return 0


cdef int value_question(Judge* judge, const Position* at, Inquiry inquiry, Worth* worth) except -1:
    question = question_at(judge, at)
    cdef int nested = inquiry.scope.nested, lines = inquiry.spread * len(question.options)
    if nested <= MAX_NESTING and lines <= (BREADTH if nested < 2 else NESTED_BREADTH):
        return weigh_question(judge, at, question, inquiry, worth)
    if knows_question(judge, at):
        return guess_question(judge, at, worth)
    if judge.unmet:
        (<set>judge.unmet).update(zip(QUESTION_PLACES, parts_of_question(judge, at)))
    if inquiry.spread == 1 and nested < 2:
        return weigh_question(judge, at, question, inquiry, worth)
    return assume_answers(judge, at, inquiry, worth)


cdef int frame_question(Judge* judge, const Position* at, Prospect* prospect) except -1 nogil:
    """Fill in what the turn network needs in order to value an open question."""
    cdef Position banked = at[0]
    memset(prospect, 0, sizeof(Prospect))
    prospect.aim, prospect.risk = at.turn.player, odds_of(judge, at).risk
    if at.turn.held:
        kernel.stop(judge.book, &banked.board, &banked.turn)
        value_next_turn(judge, at, &banked.board, &prospect.base)
        value_lost_turn(judge, at, &prospect.bust)
        blend(&prospect.base, &prospect.bust, 0.5)  # the answers may lead to either
        prospect.stake = stake_of(judge, prospect, &prospect.bust)
    else:
        value_start(judge, at, &at.board, at.turn.player, ROLL, &prospect.base)
        prospect.bust = prospect.base
    return 0


cdef int guess_question(Judge* judge, const Position* at, Worth* worth) except -1:
    cdef Position banked = at[0]
    cdef Prospect prospect
    frame_question(judge, at, &prospect)
    kernel.stop(judge.book, &banked.board, &banked.turn)
    value_success(judge, at, &banked.board, &prospect)
    worth[0] = prospect.roll
    return 0


cdef int assume_answers(Judge* judge, const Position* at, Inquiry inquiry, Worth* worth) except -1:
    cdef Position after = at[0]
    cdef int _, turns = 0
    for _ in range(MAX_ASSUMED):
        question = question_at(judge, &after)
        name, weights = question.default, question.weights
        if weights is not None:
            name = question.options[weights.index(max(weights))]
        turns += (<Referee>judge.referee).choose(&after, name) and not after.turn.outcome
        if after.turn.outcome or after.turn.phase < ASK:
            inquiry.begun |= turns > 0
            value_answered(judge, &after, False, inquiry, worth)
            break
    else:
        value_lost_turn(judge, &after, worth)
    worth.of[0] += turns * (judge.head.goal == TURNS)
    return 0
