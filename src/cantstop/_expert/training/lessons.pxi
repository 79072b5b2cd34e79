# Playing one turn, and the examples that it gives.

cdef int teach_start(Stage* stage, const Position* at, const Worth* target) except -1 nogil:
    """Learn what the start of a turn was worth, and let the turns before it share the surprise.

    Without that, news would travel back by one turn at a time, which is slow in long games.
    """
    cdef Game* game = stage.game
    cdef Lesson* lesson
    cdef Worth surprise = target[0], expected
    cdef int each
    if not stage.carry or at != stage.start:
        return add_start(stage, at, target)
    value_start(&stage.judge, at, &at.board, at.turn.player, at.turn.phase, &expected)
    add_worth(&surprise, &expected, -1)
    for each in range(game.waiting_count):
        lesson = &game.waiting[(game.oldest + each) % HORIZON]
        lesson.weight *= stage.carry
        add_worth(&lesson.target, &surprise, lesson.weight)
    hand_in(stage, game, HORIZON - 1)
    lesson = &game.waiting[(game.oldest + game.waiting_count) % HORIZON]
    lesson.at, lesson.target, lesson.weight = at[0], target[0], 1
    game.waiting_count += 1
    return 0


cdef int hand_in(Stage* stage, Game* game, int keep) except -1 nogil:
    """Make examples of a game's waiting lessons, but for the last few."""
    while game.waiting_count > keep:
        add_start(stage, &game.waiting[game.oldest].at, &game.waiting[game.oldest].target)
        game.oldest, game.waiting_count = (game.oldest + 1) % HORIZON, game.waiting_count - 1
    return 0


cdef int add_start(Stage* stage, const Position* at, const Worth* target) except -1 nogil:
    cdef Inputs inputs
    cdef Worth prior
    cdef int view = describe_start(&stage.judge, at, &inputs, &prior)
    return add_example(stage.batch, BOARD, view, &inputs, &prior, target)


cdef int teach_roll(Stage* stage, const Step* step, const Worth* success) except -1 nogil:
    """Learn from what a roll that does not bust turned out to be worth."""
    cdef float risk = step.prospect.risk
    cdef Worth target = success[0]
    cdef Inputs inputs
    if step.at.turn.phase == ROLL:
        blend(&target, &step.bust, risk)
        return teach_start(stage, &step.at, &target)
    # The turn network also makes up for how far the typical bust is from the mean of them.
    cdef float odds = min(risk / (1 - risk), <float>8)
    if stage.judge.odds_vary:
        add_worth(&target, &step.bust, odds)
        add_worth(&target, &step.prospect.bust, -odds)
    cdef int view = describe_turn(&stage.judge, &step.at, &step.prospect, &inputs)
    return add_example(stage.batch, TURN, view, &inputs, &step.prospect.base, &target)


cdef int teach_question(Stage* stage, const Position* at, const Worth* worth) except -1 with gil:
    """Only the questions that a search has had to guess at have rows, and are worth learning."""
    cdef Prospect prospect
    cdef Inputs inputs
    if not knows_question(&stage.judge, at):
        return 0
    frame_question(&stage.judge, at, &prospect)
    cdef int view = describe_turn(&stage.judge, at, &prospect, &inputs)
    return add_example(stage.batch, TURN, view, &inputs, &prospect.base, worth)


cdef int value_roll(Stage* stage, const Position* at, unsigned roll, Worth* worth) except -1 nogil:
    cdef Position after = at[0]
    cdef bint ended = switch.play_roll(stage.judge.referee, &after, roll)
    cdef Rated rated
    follow(&stage.judge, at, &after, ended, Scope(0, 0, False, 0), &rated)
    worth[0] = rated.worth
    return 0


cdef int average_rolls(Stage* stage, Step* step) except -1 nogil:
    cdef float throws = step.at.book.throw_count, risk = step.prospect.risk
    cdef int each
    stage.work += add_up_rolls(&stage.judge, &step.at, 1, &step.success, &step.bust)
    if stage.judge.referee:
        stage.work += step.at.book.roll_count // (1 if stage.judge.by_dice else 8)
    for each in range(OUTPUTS):
        step.success.of[each] /= throws * (1 - risk)
        step.bust.of[each] /= throws * risk if risk else 1
    return 0


cdef int weigh_roll(Stage* stage, Step* step, unsigned* busting) except -1 nogil:
    """Find the risk of a roll and a sample of a bust, and say whether there is more to learn."""
    cdef Judge* judge = &stage.judge
    cdef Prospect* prospect = &step.prospect
    if step.at.turn.phase == DECIDE:
        appraise(judge, &step.at, 0, prospect)
    else:
        memset(prospect, 0, sizeof(Prospect))
        prospect.risk = odds_of(judge, &step.at).risk
    step.bust, busting[0] = prospect.bust, odds_of(judge, &step.at).roll
    cdef bint open_ended = prospect.risk < 1 and not prospect.wins
    cdef bint averages = open_ended and stage.averages
    if prospect.risk and not prospect.wins and (judge.odds_vary or step.at.turn.phase == ROLL):
        busting[0] = draw_roll(stage, &step.at, True)
        if not averages:
            value_roll(stage, &step.at, busting[0], &step.bust)
    if averages:
        average_rolls(stage, step)
    return open_ended


cdef int try_roll(Stage* stage, const Step* step) except -1 nogil:
    """Learn from one roll that the game does not go on with."""
    cdef Worth worth = step.success
    if not stage.averages:
        value_roll(stage, &step.at, draw_roll(stage, &step.at, False), &worth)
    return teach_roll(stage, step, &worth)


cdef int take_choice(
    Stage* stage, Step* step, Position* at, Rated* best, float slip, bint* ended
) except -1 with gil:
    """Weigh the choices against `best`, and say whether one has been taken."""
    cdef Referee referee = <Referee>stage.judge.referee
    name = taken = best_choice(&stage.judge, at, Scope(0, 0, False, 0), best)
    if stage.game.thrifty[at.turn.player] and at.turn.phase < CHOOSE and happens(stage, 0.8):
        taken = None
    elif happens(stage, slip):
        names = referee.choices(at) + ((None,) if at.turn.phase < CHOOSE else ())
        taken = names[below(stage, len(names))] if names else None
    step.on_course = taken == name
    if taken is not None:
        ended[0] = referee.choose(at, taken)
    return taken is not None or at.turn.phase >= CHOOSE


cdef int answer(Stage* stage, Step* step, Position* at, float slip) except -1 with gil:
    """Answer a question or a draw, and return whether that has ended the turn."""
    cdef Referee referee = <Referee>stage.judge.referee
    cdef Rated drawn
    cdef long long left
    _, options, _, _, weights = referee.state_at(at).question
    cdef int best = weigh_answers(&stage.judge, at, Scope(0, 0, False, 0), &step.best), taken = best
    stage.work += len(options)
    if happens(stage, slip):  # for a draw too, so that its rare outcomes are learnt
        taken = below(stage, len(options))
        step.on_course = taken == best and weights is None
    elif weights is not None:
        left, taken = below(stage, sum(weights)), 0
        while left >= weights[taken]:
            left, taken = left - weights[taken], taken + 1
        rate_choice(&stage.judge, at, options[taken], Scope(0, 0, False, 0), &drawn)
        step.success = drawn.worth
    return referee.choose(at, options[taken])


cdef int act(Stage* stage, Game* game, Step* step, Position* at, bint* busted) except -1 nogil:
    """Take one action, and return whether it has ended the turn."""
    cdef Judge* judge = &stage.judge
    cdef Move moves[MAX_CANDIDATES]
    cdef float slip = game.slips[actor(&at.turn)]
    cdef Rated best
    cdef unsigned busting = 0
    cdef int phase = at.turn.phase, count = 0, finest = 0, chosen
    cdef bint ended = False, open_ended = False, chose = False, rolls
    step.at, step.rolled, step.on_course = at[0], False, True
    if phase >= ASK:
        return answer(stage, step, at, slip)
    if not stage.start:
        stage.start = &step.at
    if phase == MOVE:
        count = switch.list_moves(judge.referee, at, at.turn.roll, moves)
        finest = best_move(judge, at, moves, count, Scope(0, 0, False, 0), &best)
    elif phase < CHOOSE:
        play_on(judge, at, Scope(0, 0, False, 0), &best)
        open_ended = weigh_roll(stage, step, &busting)
    if phase >= CHOOSE or judge.hooked >> <int>CHOICES & 1:
        chose = take_choice(stage, step, at, &best, slip, &ended)
    step.best = best.worth
    stage.work += 1 + count
    if phase == MOVE and count and not chose:
        chosen = below(stage, count) if happens(stage, slip) else finest
        if not moves[chosen].steps[0] and count > 1 and game.thrifty[at.turn.player]:
            chosen = 1 + best_move(judge, at, moves + 1, count - 1, Scope(0, 0, False, 0), &best)
        step.on_course &= chosen == finest
        return switch.play_move(judge.referee, at, moves[chosen])
    rolls = not chose and phase != MOVE and not prefers_stop(judge, &step.prospect)
    if not chose and open_ended and step.prospect.may_stop:
        slip *= 1 if step.prospect.risk else stage.roaming  # nobody stops while it is safe
        if slip and happens(stage, slip):
            rolls, step.on_course = not rolls, False
    if not rolls:
        if open_ended:
            try_roll(stage, step)
        return ended if chose or phase == MOVE else switch.play_stop(judge.referee, at)
    if step.prospect.risk == 1:
        if phase == ROLL:
            teach_start(stage, &step.at, &step.bust)
        return switch.play_roll(judge.referee, at, busting)
    if not busted[0] and happens(stage, step.prospect.risk):
        busted[0], game.at = True, at[0]
        game.fresh = switch.play_roll(judge.referee, &game.at, busting)
    step.rolled = True
    return switch.play_roll(judge.referee, at, draw_roll(stage, at, False))


cdef int play_turn(Stage* stage, Game* game) except -1 nogil:
    """Play a turn, and teach the networks on the way back through it."""
    cdef Position at = game.at
    cdef Step* step
    cdef const Worth* rolled
    cdef Rated last
    cdef bint fresh = game.fresh, busted = False, ended = False
    cdef int each, length = 0
    stage.start = NULL
    while not ended and length < MAX_PATH:
        ended = act(stage, game, &stage.path[length], &at, &busted)
        length += 1
    if not busted:
        game.at, game.fresh = at, ended
    follow(&stage.judge, &stage.path[length - 1].at, &at, ended, Scope(0, 0, False, 0), &last)
    cdef Worth worth = last.worth
    for each in range(length - 1, -1, -1):
        step = &stage.path[each]
        if step.rolled:
            if stage.averages:  # what the roll was rated above the mean is luck
                rolled = &stage.path[each + 1].best if each + 1 < length else &last.worth
                add_worth(&worth, rolled, -1)
                add_worth(&worth, &step.success, 1)
            teach_roll(stage, step, &worth)
            blend(&worth, &step.bust, step.prospect.risk)
        if not step.on_course:
            worth = step.best
        elif step.rolled:
            blend(&worth, &step.best, 1 - (CALM_TRACE if stage.averages else TRACE))
        elif step.at.turn.phase == DRAW:  # take its luck off
            add_worth(&worth, &step.success, -1)
            add_worth(&worth, &step.best, 1)
        if step.at.turn.phase >= ASK:
            teach_question(stage, &step.at, &worth)
        elif fresh and &step.at == stage.start and step.at.turn.phase != ROLL:
            teach_start(stage, stage.start, &worth)
    return 0
