# Close calls: looking ahead over every roll, with the networks' values at the leaves.

cdef enum:
    # The moves of up to two steps: on each column, on each pair of them, and the empty one.
    SHORT_MOVES = (ROW - 2) + (ROW - 2) * (ROW - 1) // 2 + 1


cdef struct Seen:  # the moves that one search has rated, since many rolls offer the same
    int count
    uint16_t slots[ROW][ROW]
    Rated rated[SHORT_MOVES + 1]


cdef inline bint is_close(
    const Judge* judge, const Position* at, float one, float other, int depth
) noexcept nogil:
    """Whether a search to this depth might change the order of two merits."""
    if not judge.evaluator:
        return depth == 1 and is_near_win(judge.book, at)
    cdef float margin = <float>(0.005 if judge.head.goal == TURNS else 0.008) / (depth * depth)
    return -margin < lead(judge.head, one, other) < margin


cdef int deepen(Judge* judge, const Position* at, int depth, Prospect* prospect) except -1 nogil:
    """Replace the guess at what rolling is worth with a search, where that can pay."""
    cdef float roll = merit(judge.head, &prospect.roll, prospect.aim), best = roll
    if prospect.wins or prospect.risk == 1:
        return 0
    if depth > 1 and at.turn.free:  # a free marker gives several times as many moves
        return 0
    if prefers_stop(judge, prospect):
        best = merit(judge.head, &prospect.stop, prospect.aim)
    if is_close(judge, at, best, roll, depth if not judge.evaluator else 1):
        look_ahead(judge, at, depth, &prospect.roll)
    return 0


cdef int look_ahead(Judge* judge, const Position* at, int depth, Worth* mean) except -1 nogil:
    """The worth of rolling: the mean over all rolls of the best option's, `depth` rolls deep."""
    cdef uint64_t key = key_for(judge, at, depth)
    cdef Remembered* known = &judge.searches[key % CACHE_SIZE]
    if known.key == key:
        mean[0] = known.worth
        return 0
    cdef Worth total
    cdef int each
    add_up_rolls(judge, at, depth, &total, NULL)
    for each in range(OUTPUTS):
        mean.of[each] = total.of[each] / judge.book.throw_count
    known.key, known.worth = key, mean[0]
    return 0


cdef int add_up_rolls(
    Judge* judge, const Position* at, int depth, Worth* total, Worth* busts
) except -1 nogil:
    """Sum the worth of every throw, and return how many moves were rated.

    If there is a place for `busts`, the throws on which the dice bust are summed there instead.
    """
    cdef Scope scope = Scope(depth - 1, 0, False, 0)
    cdef Seen seen
    cdef Rated rated
    cdef Worth bust
    cdef const Worth* worth
    cdef int roll
    seen.count = 0
    memset(seen.slots, 0, sizeof(seen.slots))
    memset(total, 0, sizeof(Worth))
    if busts:
        memset(busts, 0, sizeof(Worth))
    if not judge.referee:
        value_plain_bust(judge, at, &bust)
    for roll in range(judge.book.roll_count):
        if judge.referee:
            worth = value_roll(judge, at, roll, scope, &seen, &rated)
        elif dice_bust(judge, at, roll):
            worth = &bust
        else:
            worth = value_roll_in_kernel(judge, at, roll, scope, &seen)
        add_worth(
            busts if busts and dice_bust(judge, at, roll) else total, worth, ways_of(judge, roll)
        )
    return seen.count


cdef inline const Rated* rate_once(
    Judge* judge, const Position* at, unsigned first, unsigned second, Scope scope, Seen* seen
) except NULL nogil:
    if not seen.slots[first][second]:
        seen.count += 1
        seen.slots[first][second] = seen.count
        rate_move(judge, at, switch.two_steps(first, second), scope, &seen.rated[seen.count])
    return &seen.rated[seen.slots[first][second]]


cdef inline const Worth* value_roll_in_kernel(
    Judge* judge, const Position* at, unsigned number, Scope scope, Seen* seen
) except NULL nogil:
    cdef const Roll* roll = &judge.book.rolls[number]
    cdef const Rated* best = NULL
    cdef const Rated* rated
    cdef unsigned each, offered = kernel.offers(judge.book, &at.board, &at.turn, roll)
    while offered:
        each, offered = lowest(offered), offered & offered - 1
        rated = rate_once(judge, at, roll.steps[each][0], roll.steps[each][1], scope, seen)
        best = rated if not best or rated.appeal > best.appeal else best
    return &best.worth


cdef const Worth* value_roll(
    Judge* judge, const Position* at, unsigned roll, Scope scope, Seen* seen, Rated* best
) except NULL nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef Position after = at[0]
    cdef Rated rated
    cdef const uint8_t* steps
    cdef bint ended = switch.play_roll(judge.referee, &after, roll)
    cdef int each, count = 0
    if not (ended or judge.by_dice) and after.turn.phase == MOVE:
        count = switch.list_moves(judge.referee, at, roll, moves)
    if not count:
        follow(judge, at, &after, ended, scope, best)
    for each in range(count):
        if moves[each].steps[2]:
            rate_move(judge, &after, moves[each], scope, &rated)
        else:
            steps = moves[each].steps
            rated = rate_once(judge, &after, steps[0], steps[1], scope, seen)[0]
        if not each or rated.appeal > best.appeal:
            best[0] = rated
    return &best.worth


cdef int really_busts(const Judge* judge, const Position* at, unsigned roll) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    cdef Position after = at[0]
    if uses(judge, AFTER_ROLL):
        if switch.play_roll(judge.referee, &after, roll):
            return True
        if after.turn.phase == MOVE:
            return False
    if alters_busts(judge):
        return not switch.list_moves(judge.referee, at, roll, moves)
    return dice_bust(judge, at, roll)


cdef int recount(Judge* judge, const Position* at, Prospect* prospect) except -1 nogil:
    """Appraise by every roll that really busts, if that makes a difference, and say whether.

    Networks that were trained for the variants have learnt the difference, and the others are
    only told of it at the top of a search, since it takes a call of the hooks for each roll.
    """
    cdef Prospect exact
    cdef Worth total
    cdef int roll, throws = 0
    cdef bint uneven = False
    if judge.trained or not judge.odds_vary:
        return False
    memset(&total, 0, sizeof(total))
    memset(&exact, 0, sizeof(exact))
    for roll in range(judge.book.roll_count):
        if not really_busts(judge, at, roll):
            continue
        value_bust(judge, at, roll, 0, &exact)
        uneven |= memcmp(&exact.bust, &prospect.bust, sizeof(Worth)) != 0
        add_worth(&total, &exact.bust, ways_of(judge, roll))
        throws += ways_of(judge, roll)
    exact.risk = <float>throws / judge.book.throw_count
    if not throws or not (uneven or exact.risk != prospect.risk):
        return False
    memset(&exact.bust, 0, sizeof(Worth))
    add_worth(&exact.bust, &total, <float>1 / throws)
    prospect[0] = exact
    complete(judge, at, 0, prospect)
    return True


cdef int weigh_stop(
    Judge* judge, const Position* at, int depth, Prospect* prospect
) except -1 nogil:
    """Value stopping and rolling, and search deeper for as long as it is a close call."""
    cdef int each
    appraise(judge, at, 0, prospect)
    if recount(judge, at, prospect) or prospect.wins:
        return 0
    if depth and judge.trained and alters_busts(judge):  # the odds that it went by may be far out
        look_ahead(judge, at, 1, &prospect.roll)
    for each in range(1, depth + 1):
        if prospect.risk > 0 and is_close(
            judge, at, merit(judge.head, &prospect.stop, prospect.aim),
            merit(judge.head, &prospect.roll, prospect.aim), each,
        ):
            deepen(judge, at, each, prospect)
    return 0


cdef int recount_move(Judge* judge, const Position* at, Move move, Rated* rated) except -1 nogil:
    cdef Position after = at[0]
    cdef Prospect prospect
    if judge.trained or not judge.odds_vary or not move.steps[0]:
        return False
    if switch.play_move(judge.referee, &after, move) or after.turn.phase != DECIDE:
        return False
    appraise(judge, &after, 0, &prospect)
    if not recount(judge, &after, &prospect):
        return False
    rate_prospect(judge, &prospect, rated)
    return True


cdef int rate_moves(
    Judge* judge, const Position* at, const Move* moves, int count, int depth
) except -1 nogil:
    """Rate from 1 to MAX_CANDIDATES moves, and search those that vie for the lead."""
    cdef Rated* rated = judge.moves
    cdef float highest
    cdef int each, deeper, rivals
    for each in range(count):
        rate_move(judge, at, moves[each], Scope(0, 0, False, 0), &rated[each])
        if recount_move(judge, at, moves[each], &rated[each]):
            depth = 0
    for deeper in range(1, depth + 1):
        highest, rivals = rated[first_best(rated, count)].appeal, 0
        for each in range(count if highest != INFINITY else 0):
            rivals += is_close(judge, at, highest, rated[each].appeal, deeper)
        if rivals < 2:
            break
        for each in range(count):
            if is_close(judge, at, highest, rated[each].appeal, deeper):
                rate_move(judge, at, moves[each], Scope(deeper, 0, False, 0), &rated[each])
    return first_best(rated, count)


cdef inline int first_best(const Rated* rated, int count) noexcept nogil:
    cdef int each, best = 0
    for each in range(1, count):
        if rated[each].appeal > rated[best].appeal:
            best = each
    return best
