# Playing games out as the Expert, with the luck of each roll and draw taken off the result.

cdef enum:
    MAX_TURNS = 10_000  # after which the networks value the position
    ACTIONS_PER_PAUSE = 64  # in compiled code
    BY_CHANCE = 2  # beside whether an action has ended the turn


def play_out(Coach coach not None, state, action, detail, uint64_t seed, games):
    """For each of some games: the result of the player who takes an action, without its luck."""
    cdef State start = coach.checked(state), after = start
    cdef Position at
    cdef uint64_t key
    cdef bint rolls = action == "roll", ended = False
    cdef double result
    cdef int seat
    if not rolls:
        after = checked_state(start.stop() if action == "stop" else getattr(start, action)(detail))
        ended = turn_ended(start, after, False)
    results = []
    for game in games:
        check_wanted()
        key = word(key_of(seed), game)
        coach.load(&at, start)
        coach.place(&at, after)
        seat = coach.seats[actor(&start.turn)]
        if at.compiled:
            with nogil:
                result = play_game(coach.judge, &at, seat, ended, rolls, key)
        else:
            result = play_game(coach.judge, &at, seat, ended, rolls, key)
        results.append(result)
    return results


cdef double play_game(
    Judge* judge, Position* at, int player, uint64_t turns, bint must_roll, uint64_t key
) except? -1 nogil:
    # Each turn has dice of its own, so that the options keep in step however long their turns are.
    cdef SeededDice dice = SeededDice(word(key, turns), 0, 0)
    cdef double luck = 0
    cdef int actions = 0, unpaused = 0, ended
    cdef Position before
    cdef Worth last
    while not at.turn.outcome and turns < MAX_TURNS and actions < MAX_TURN_ACTIONS:
        ended = BY_CHANCE if must_roll else decide(judge, at)
        if ended == BY_CHANCE:
            before, must_roll = at[0], False
            if at.turn.phase == DRAW:
                with gil:
                    ended = (<Referee>judge.referee).draw(at, &dice)
            else:
                ended = switch.play_roll(judge.referee, at, next_roll(at.book, &dice))
            luck += luck_for(judge, &before, at, ended, player)
        actions, unpaused = actions + 1, unpaused + 1
        if unpaused >= ACTIONS_PER_PAUSE or not at.compiled:
            unpaused = 0
            with gil:
                check_wanted()
        if ended:
            turns, actions = turns + 1, 0
            dice = SeededDice(word(key, turns), 0, 0)
    value(judge, at, 0, &last)
    if judge.head.goal == TURNS:
        luck -= turns + (not at.turn.outcome)
    return last.of[player] - luck


cdef int decide(Judge* judge, Position* at) except -1 nogil:
    """Take the Expert's action and say whether it ended the turn, unless it is left BY_CHANCE."""
    cdef Move moves[MAX_CANDIDATES]
    cdef Prospect prospect
    cdef int count
    if at.turn.phase == DRAW:
        return BY_CHANCE
    if at.turn.phase == ASK or judge.hooked >> <int>CHOICES & 1:
        count = take_choice(judge, at)
        if count != BY_CHANCE:
            return count
    if at.turn.phase == MOVE:
        count = switch.list_moves(judge.referee, at, at.turn.roll, moves)
        if not count:
            with gil:
                raise VariantError("dice wait that offer no move; a hook must not change its mind")
        count = rate_moves(judge, at, moves, count, DEEPEST) if count > 1 else 0
        return switch.play_move(judge.referee, at, moves[count])
    if at.turn.phase == DECIDE:
        weigh_stop(judge, at, DEEPEST, &prospect)
        if prefers_stop(judge, &prospect):
            return switch.play_stop(judge.referee, at)
    return BY_CHANCE


cdef int take_choice(Judge* judge, Position* at) except -1 with gil:
    name = pick_choice(judge, at, 1)
    return BY_CHANCE if name is None else (<Referee>judge.referee).choose(at, name)
