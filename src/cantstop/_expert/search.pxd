# cython: boundscheck=False, wraparound=False, cdivision=True
"""Looking ahead over every roll, with the networks' values at the leaves."""

from libc.string cimport memset

from cantstop._expert.judge cimport Judge, Prospect, Worth, appraise, best_of, lead, merit
from cantstop._expert.network cimport OUTPUTS
from cantstop._kernel cimport CANDIDATES, ROW, Board, Roll, Rulebook, Turn, advance, offers


cdef inline void look_ahead(
    const Judge* judge, const Turn* turn, int depth, Worth* mean
) noexcept nogil:
    """The worth of rolling: the mean over all rolls of the best move's, `depth` rolls deep."""
    cdef Worth worths[160]  # many rolls offer the same move, and there are at most 135 moves
    cdef unsigned char slots[ROW][ROW]
    cdef const Roll* roll
    cdef const Worth* best
    cdef const Worth* worth
    cdef Turn after
    cdef Prospect prospect
    cdef unsigned offered, candidate, first, second, count = 0
    cdef int number, each
    memset(slots, 0, sizeof(slots))
    memset(mean, 0, sizeof(Worth))
    for number in range(judge.book.roll_count):
        roll, best = &judge.book.rolls[number], &judge.bust
        offered = offers(judge.book, judge.board, turn, roll)
        for candidate in range(CANDIDATES):
            if not offered >> candidate & 1:
                continue
            first, second = roll.steps[candidate][0], roll.steps[candidate][1]
            if not slots[first][second]:
                count += 1
                slots[first][second] = count
                after = turn[0]
                advance(judge.book, judge.board, &after, first, second)
                appraise(judge, &after, &prospect)
                if depth > 1 and not prospect.final:
                    look_ahead(judge, &after, depth - 1, &prospect.roll)
                worths[count] = best_of(judge, &prospect)[0]
            worth = &worths[slots[first][second]]
            if best == &judge.bust or merit(judge, worth) > merit(judge, best):
                best = worth
        for each in range(OUTPUTS):
            mean.of[each] += roll.ways * best.of[each]
    for each in range(OUTPUTS):
        mean.of[each] /= judge.book.throw_count


cdef inline bint is_close(
    const Judge* judge, const Worth* one, const Worth* other, const Turn* turn
) noexcept nogil:
    """Whether a search might change the order of two options."""
    cdef float gap = lead(judge, merit(judge, one), merit(judge, other))
    cdef float margin = 0.004
    return -margin < gap < margin


cdef inline void deepen(const Judge* judge, const Turn* turn, Prospect* prospect) noexcept nogil:
    if not prospect.final and prospect.risk < 1:
        look_ahead(judge, turn, 1, &prospect.roll)


cdef inline void weigh_stop(
    const Judge* judge, const Turn* turn, Prospect* prospect
) noexcept nogil:
    """Value stopping and rolling, and search if it is a close call."""
    appraise(judge, turn, prospect)
    if prospect.risk > 0 and is_close(judge, &prospect.stop, &prospect.roll, turn):
        deepen(judge, turn, prospect)


cdef inline void weigh_moves(
    const Judge* judge, const Turn* turns, int count, Prospect* prospects
) noexcept nogil:
    """Value the positions that some moves lead to, and search those that vie for the lead."""
    cdef Worth best
    cdef unsigned rivals = 0
    cdef int each
    for each in range(count):
        appraise(judge, &turns[each], &prospects[each])
        if not each or merit(judge, best_of(judge, &prospects[each])) > merit(judge, &best):
            best = best_of(judge, &prospects[each])[0]
    for each in range(count):
        rivals |= is_close(judge, &best, best_of(judge, &prospects[each]), &turns[each]) << each
    if rivals & (rivals - 1):
        for each in range(count):
            # No search changes the worth of a position in which stopping is clearly best.
            if rivals >> each & 1 and is_close(
                judge, best_of(judge, &prospects[each]), &prospects[each].roll, &turns[each]
            ):
                deepen(judge, &turns[each], &prospects[each])


cdef inline int list_turns(
    const Rulebook* book,
    const Board* board,
    const Turn* turn,
    unsigned offered,
    Turn* turns,
    unsigned* candidates,
) noexcept nogil:
    """Play each offered move of the roll that waits, and count them."""
    cdef const Roll* roll = &book.rolls[turn.roll]
    cdef unsigned each, count = 0
    for each in range(CANDIDATES):
        if offered >> each & 1:
            turns[count], candidates[count] = turn[0], each
            advance(book, board, &turns[count], roll.steps[each][0], roll.steps[each][1])
            count += 1
    return count
