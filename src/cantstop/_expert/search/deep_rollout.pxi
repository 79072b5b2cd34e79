# Playing games out as the Expert, with the luck of each roll taken off the result.
#
# A roll's luck is the networks' value after it, less the mean of that over all rolls. Whatever the
# networks' errors, its expectation is 0, so taking it off adds no bias.

cdef enum:
    MAX_TURNS = 10_000  # after which the networks value the position


def play_out(Coach coach not None, state, action, detail, uint64_t seed, games, bint luck=True):
    """For each of some games: the mover's result after an action, without its luck or with it."""
    cdef State start = checked_state(state)
    cdef Position at
    cdef uint64_t key
    cdef bint forced = action == "roll", ended = False
    cdef double result
    cdef int player = start.turn.player
    cdef State after = start
    if not forced:
        after = checked_state(start.stop() if action == "stop" else getattr(start, action)(detail))
        ended = ends_turn(&start.turn, &after.turn, False)
    results = []
    for game in games:
        key = word(key_of(seed), game)
        coach.load(&at, after)
        if at.compiled:
            with nogil:
                result = play_game(coach.judge, &at, player, ended, forced, key, luck)
        else:
            result = play_game(coach.judge, &at, player, ended, forced, key, luck)
        results.append(result)
        PyErr_CheckSignals()
    return results


def luck_of(Coach coach not None, before, after, player):
    """What a roll did for a player. Benchmarks take this off a match's results."""
    cdef State start = checked_state(before), end = checked_state(after)
    cdef Position rolling, rolled
    if end.shared.rules != start.shared.rules or not start.can_roll:
        raise CantStopError("these are not the positions before and after a roll")
    coach.load(&rolling, start)
    coach.referee.load(&rolled, end)
    ended = ends_turn(&start.turn, &end.turn, True)
    player = bounded(player, "player", 0, rolling.book.players - 1)
    return luck_for(coach.judge, &rolling, &rolled, ended, player)


cdef float luck_for(
    Judge* judge, const Position* before, const Position* after, bint ended, int player
) except? -1 nogil:
    cdef Worth mean
    cdef Rated rated
    look_ahead(judge, before, 1, &mean)
    follow(judge, before, after, ended, Scope(0, 0, False, False), &rated)
    return rated.worth.of[player] - mean.of[player]


cdef double play_game(
    Judge* judge, Position* at, int player, uint64_t turns, bint must_roll, uint64_t key, bint luck
) except? -1 nogil:
    # Each turn has dice of its own, so that the options keep in step however long their turns are.
    cdef SeededDice dice = SeededDice(word(key, turns), 0, 0)
    cdef double lucky = 0
    cdef int actions = 0, ended
    cdef Position before
    cdef Worth mean
    while not at.turn.outcome and turns < MAX_TURNS and actions < MAX_TURN_ACTIONS:
        ended = ROLLS if must_roll else decide(judge, at)
        if ended == ROLLS:
            before, must_roll = at[0], False
            ended = play_roll(judge, at, next_roll(at.book, &dice))
            if luck:
                lucky += luck_for(judge, &before, at, ended, player)
        actions += 1
        if ended:
            turns, actions = turns + 1, 0
            dice = SeededDice(word(key, turns), 0, 0)
    value(judge, at, 0, &mean)
    if judge.head.goal == TURNS:
        lucky -= turns + (not at.turn.outcome)
    return mean.of[player] - lucky


cdef enum:
    ROLLS = 2


cdef int decide(Judge* judge, Position* at) except -1 nogil:
    """Take the Expert's action and say whether it ended the turn, unless it is to roll: ROLLS."""
    cdef Move moves[MAX_CANDIDATES]
    cdef Prospect prospect
    cdef int count
    if judge.hooked >> <int>CHOICES & 1:
        with gil:
            if (name := pick_choice(judge, at, 1)) is not None:
                return (<Referee>judge.referee).choose(at, name)
    if at.turn.phase == MOVE:
        count = list_moves(judge, at, moves)
        if not count:
            with gil:
                raise VariantError("dice wait that offer no move; a hook must not change its mind")
        count = rate_moves(judge, at, moves, count, DEEPEST) if count > 1 else 0
        return play_move(judge, at, moves[count])
    if at.turn.phase == DECIDE:
        weigh_stop(judge, at, DEEPEST, &prospect)
        if prefers_stop(judge, &prospect):
            return play_stop(judge, at)
    return ROLLS
