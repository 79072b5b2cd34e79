# The luck of a roll or a draw: the networks' value after it, less the mean of that over all that
# could have come. Whatever the networks' errors, its expectation is 0.

def luck_of(Coach coach not None, before, after, player):
    """What a roll or a draw did for a player. `after` may itself wait on a draw."""
    cdef State start = coach.checked(before), end = coach.checked(after)
    cdef Position earlier, later
    cdef bint draws = start.turn.phase == DRAW and not start.turn.outcome
    cdef float luck
    if not (draws or start.can_roll):
        raise CantStopError("these are not the positions before and after a roll or a draw")
    player = bounded(player, "player", 0, coach.rules.book.players - 1)
    coach.load(&earlier, start)
    coach.place(&later, end)
    cdef bint ended = turn_ended(start, end, not draws)
    cdef int seat = coach.seats[<int>player]
    if seat < 0:
        return 0.0
    if not earlier.compiled:
        return luck_for(coach.judge, &earlier, &later, ended, seat)
    with nogil:
        luck = luck_for(coach.judge, &earlier, &later, ended, seat)
    return luck


cdef float luck_for(
    Judge* judge, const Position* before, const Position* after, bint ended, int player
) except? -1 nogil:
    cdef Worth mean
    cdef Rated rated
    if before.turn.phase == DRAW:
        average_draw(judge, before, &mean)
    else:
        look_ahead(judge, before, 1, &mean)
    follow(judge, before, after, ended, Scope(0, 0, False, 0), &rated)
    return rated.worth.of[player] - mean.of[player]


cdef int average_draw(Judge* judge, const Position* at, Worth* mean) except -1 with gil:
    """The Judge's own mean looks less far ahead from each answer than `follow` does."""
    cdef Referee referee = <Referee>judge.referee
    cdef Position after
    cdef Rated rated
    cdef bint ended
    weights = referee.weights(at)
    total = sum(weights)
    memset(mean, 0, sizeof(Worth))
    for name, weight in zip(referee.choices(at), weights):
        after = at[0]
        ended = referee.choose(&after, name)
        follow(judge, at, &after, ended, Scope(0, 0, False, 0), &rated)
        add_worth(mean, &rated.worth, weight / total)
    return 0
