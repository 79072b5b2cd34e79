# A stand-in for the networks, on a board that none was trained for.
#
# A column's score falls by a fixed share for each roll that its climb would still take, and the
# scores take the place of the board network's outputs. The constants suit the standard board.

cdef float CLAIM = 1.15  # the score of a claimed column; one at the top scores 1
cdef float RACE = 0.9  # what a point of score adds to the logarithm of the odds of winning
cdef float SOLITAIRE = -0.45  # and to the logarithm of the turns to go
cdef float STEPS = 1.42  # in a move, on average


cdef void fit_formula(Judge* judge) noexcept nogil:
    cdef const Rulebook* book = judge.book
    cdef Formula* formula = &judge.formula
    cdef float decay, pace = 0
    cdef int column, roll, height, throws, columns = count_columns(book.columns)
    for column in range(2, book.last + 1):
        if not has(book.columns, column):
            continue
        throws = 0
        for roll in range(book.roll_count):
            throws += has(sums_of(judge, roll), column) * ways_of(judge, roll)
        formula.rates[column] = max(<float>throws / book.throw_count, <float>1e-4)
        pace += formula.rates[column] / book.top[column] / columns
    for column in range(2, book.last + 1):
        if not has(book.columns, column):
            continue
        # The cap keeps a step worth something at the foot of a column far taller than the rest.
        decay = min(<float>1.7 * pace / formula.rates[column], <float>4 / book.top[column])
        for height in range(book.top[column]):
            formula.scores[column][height] = exponential((height - book.top[column]) * decay)
        formula.scores[column][book.top[column]] = CLAIM
        formula.opening += formula.scores[column][0]


cdef void guess_outputs(
    const Judge* judge, const Board* board, int view, float* outputs
) noexcept nogil:
    cdef const Rulebook* book = judge.book
    cdef float score
    cdef int seat, column, height
    memset(outputs, 0, OUTPUTS * sizeof(float))
    for seat in range(book.players):
        score = -judge.formula.opening
        for column in range(2, book.last + 1):
            height = board.banked[seated(book, view, seat)][column]
            if height or not has(board.claimed, column):
                score += judge.formula.scores[column][height]
        outputs[seat] = RACE * score
        if book.players == 1:
            outputs[0] = <float>1.75 + SOLITAIRE * score * 3 / book.columns_to_win
    outputs[1] += <float>0.2  # it helps to play next


cdef float mean_step(const Judge* judge, const Turn* turn) noexcept nogil:
    """What a step on a playable column adds to the score, weighted by the odds."""
    cdef const float* scores
    cdef float total = 0, rates = 1e-9
    cdef int column
    for column in range(2, judge.book.last + 1):
        if has(turn.playable, column):
            scores = &judge.formula.scores[column][turn.reach[column]]
            rates += judge.formula.rates[column]
            total += judge.formula.rates[column] * (min(scores[1], <float>1) - scores[0])
    return total / rates


cdef void guess_success(Judge* judge, const Position* at, Prospect* prospect) noexcept nogil:
    """Suppose that each roll gains the same, and go on while that is more than it risks."""
    cdef const Head* head = judge.head
    cdef float outputs[OUTPUTS]
    cdef float bust = merit(head, &prospect.bust, prospect.aim)
    cdef float later_risk = prospect.risk, kept = 1
    cdef Position placed = at[0]
    cdef Worth further
    cdef int column, _, free = 0
    for column in range(2, ROW):
        free += has(at.turn.playable & ~at.turn.held, column)
    free = min(free, at.turn.free)  # a marker with no column to go to is no help
    if free:
        placed.turn.playable &= at.turn.held
        later_risk = odds_of(judge, &placed).risk
        for _ in range(free):
            later_risk *= <float>0.6
        later_risk = max(later_risk, prospect.risk)
    memset(outputs, 0, sizeof(outputs))
    outputs[0] = STEPS * mean_step(judge, &at.turn)
    outputs[0] *= RACE if head.goal == WIN else SOLITAIRE * 3 / judge.book.columns_to_win
    # Each free marker is good for some safe steps.
    apply_outputs(head, judge.book, outputs, at.turn.player, 1 + free, &prospect.roll)
    for _ in range(30):
        further = prospect.roll
        apply_outputs(head, judge.book, outputs, at.turn.player, 1, &further)
        if (1 - later_risk) * (merit(head, &further, prospect.aim) - bust) <= (
            merit(head, &prospect.roll, prospect.aim) - bust
        ):
            break
        prospect.roll, kept = further, kept * (1 - later_risk)
    blend(&prospect.roll, &prospect.bust, 1 - kept)


cdef bint is_near_win(const Rulebook* book, const Position* at) noexcept nogil:
    """Whether one move could complete the columns that win, which the formula does not see."""
    cdef int column, need = book.columns_to_win - at.board.claim_count[at.turn.player]
    cdef int near = 0
    for column in range(2, book.last + 1):
        need -= has(kernel.topped(&at.turn), column)
        near += has(at.turn.playable, column) and book.top[column] - at.turn.reach[column] <= 2
    return 1 <= need <= min(near, 2)
