# cython: boundscheck=False, wraparound=False, cdivision=True
"""Looking ahead over every roll, with the networks' values at the leaves."""

from libc.string cimport memset

from cantstop._expert.judge cimport Judge, Prospect, Worth, appraise, best_of, lead, merit
from cantstop._expert.network cimport OUTPUTS
from cantstop._engine._kernel cimport CANDIDATES, ROW, Board, Roll, Rulebook, Turn, advance, offers

cdef enum:
    DEEPEST = 2  # rolls


cdef inline bint is_close(
    const Judge* judge, const Worth* one, const Worth* other, int depth
) noexcept nogil:
    """Whether a search to this depth might change the order of two options."""
    cdef float gap = lead(judge, merit(judge, one), merit(judge, other))
    cdef float margin = <float>(0.008 if judge.book.players > 1 else 0.005) / (depth * depth)
    return -margin < gap < margin


cdef inline void deepen(
    const Judge* judge, const Turn* turn, int depth, Prospect* prospect
) noexcept nogil:
    """Replace the guess at what rolling is worth with a search, where that can pay."""
    if prospect.final or prospect.risk == 1:
        return
    if depth > 1 and turn.free:  # a free marker gives several times as many moves
        return
    if is_close(judge, best_of(judge, prospect), &prospect.roll, 1):
        look_ahead(judge, turn, depth, &prospect.roll)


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
                if depth > 1:
                    deepen(judge, &after, depth - 1, &prospect)
                worths[count] = best_of(judge, &prospect)[0]
            worth = &worths[slots[first][second]]
            if best == &judge.bust or merit(judge, worth) > merit(judge, best):
                best = worth
        for each in range(OUTPUTS):
            mean.of[each] += roll.ways * best.of[each]
    for each in range(OUTPUTS):
        mean.of[each] /= judge.book.throw_count


cdef inline void weigh_stop(
    const Judge* judge, const Turn* turn, Prospect* prospect
) noexcept nogil:
    """Value stopping and rolling, and search deeper for as long as it is a close call."""
    cdef int depth
    appraise(judge, turn, prospect)
    for depth in range(1, <int>DEEPEST + 1):
        if prospect.risk > 0 and is_close(judge, &prospect.stop, &prospect.roll, depth):
            deepen(judge, turn, depth, prospect)


cdef inline void weigh_moves(
    const Judge* judge, const Turn* turns, int count, Prospect* prospects
) noexcept nogil:
    """Value the positions that some moves lead to, and search those that vie for the lead."""
    cdef const Worth* best
    cdef unsigned rivals
    cdef int each, depth
    for each in range(count):
        appraise(judge, &turns[each], &prospects[each])
    for depth in range(1, <int>DEEPEST + 1):
        best, rivals = best_of(judge, &prospects[0]), 0
        for each in range(1, count):
            if merit(judge, best_of(judge, &prospects[each])) > merit(judge, best):
                best = best_of(judge, &prospects[each])
        for each in range(count):
            rivals |= is_close(judge, best, best_of(judge, &prospects[each]), depth) << each
        if not rivals & (rivals - 1):
            return
        for each in range(count):
            if rivals >> each & 1:
                deepen(judge, &turns[each], depth, &prospects[each])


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
