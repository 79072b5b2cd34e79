# From one State to the next: the kernel's answer, and then each variant's, checked.

cdef enum:
    ANY_HOOK = 0xFFFFFF
    AFTER_HOOKS = (
        1 << <int>AFTER_ADVANCE | 1 << <int>AFTER_STOP | 1 << <int>AFTER_BUST
        | 1 << <int>AFTER_CHOICE | 1 << <int>AFTER_TURN
    )
    BEFORE_HOOKS = 1 << <int>BEFORE_TURN | 1 << <int>BEFORE_STOP
    MID_TURN_HOOKS = (
        BEFORE_HOOKS | 1 << <int>AFTER_ROLL | 1 << <int>AFTER_ADVANCE | 1 << <int>AFTER_CHOICE
    )


cdef SharedBoard share(Rules rules, const Board* board, tuple data, unsigned resigned=0):
    cdef SharedBoard shared = SharedBoard.__new__(SharedBoard)
    shared.rules = rules
    shared.data = data
    shared.board = board[0]
    shared.resigned = resigned
    shared.has_agenda = len(data) and (<tuple>data[len(data) - 1])[0] is None
    shared.plain = rules.in_kernel and not resigned and not shared.has_agenda
    return shared


cdef inline SharedBoard copy_of(SharedBoard shared):
    return share(shared.rules, &shared.board, shared.data, shared.resigned)


cdef State state_of(SharedBoard shared, const Turn* turn):
    cdef State state = State.__new__(State)
    state.shared = shared
    state.turn = turn[0]
    return state


cdef State opening(Rules rules, unsigned first=0):
    cdef Board board
    cdef Turn turn
    kernel.begin_game(&rules.book, &board, &turn)
    turn.player = first
    cdef State state = judged(state_of(share(rules, &board, ()), &turn))
    cdef Line line = line_for(rules)
    state = amended(rules, SETUP, (), state, line)
    if line is None:
        return playable(state)
    line.then = THEN_TURN
    return proceeded(state, state, line)


def opening_for(Rules rules not None, first_player):
    """The opening position, with another player to begin."""
    return opening(rules, bounded(first_player, "first_player", 0, rules.book.players - 1))


cdef inline State waiting(State state, unsigned roll):
    cdef State after = state_of(state.shared, &state.turn)
    kernel.await_move(&after.turn, roll)
    return after


cdef inline State passed_on(SharedBoard shared, const Turn* turn):
    """The next player's turn, with the markers lost, not yet judged."""
    cdef State after = state_of(shared, turn)
    kernel.pass_turn(&shared.rules.book, &shared.board, &after.turn)
    skip_resigned(shared, &after.turn)
    return after


cdef inline void skip_resigned(SharedBoard shared, Turn* turn) noexcept:
    while has(shared.resigned, turn.player) and shared.rules.book.players > 1:
        kernel.pass_turn(&shared.rules.book, &shared.board, turn)


cdef State rolled(State state, unsigned roll):
    if state.shared.plain:
        if kernel.busts(&state.turn, &state.shared.rules.book.rolls[roll]):
            return passed_on(state.shared, &state.turn)
        return waiting(state, roll)
    cdef Rules rules = state.shared.rules
    cdef Line line = line_for(rules)
    cdef State after
    state = cleared(state)
    if is_hooked(rules, AFTER_ROLL):
        return proceeded(state, landed(state, roll, line), line)
    if busts(state, roll):
        return concluded(state, busted(state, roll, line), True, line)
    after = waiting(state, roll)
    if is_hooked(rules, OUTCOME):
        after = judged(after)
    return after if line is None else unnoted(after)


cdef State landed(State state, unsigned roll, Line line):
    """What the `after_roll` hooks make of a roll."""
    return amended(state.shared.rules, AFTER_ROLL, (state,), judged(waiting(state, roll)), line)


cdef State busted(State state, unsigned roll, Line line):
    cdef Rules rules = state.shared.rules
    dice = rules.table.dice[roll]
    if line is not None:
        line.passed = True
        record(line, "bust", state, dice)
    after = judged(passed_on(state.shared, &state.turn))
    return amended(rules, AFTER_BUST, (state, dice), after, line)


cdef inline State stepped(State state, tuple move):
    """The position after one or two steps that no hook redirects, not yet judged."""
    cdef State after = state_of(state.shared, &state.turn)
    cdef size_t first = small_int(PyTuple_GET_ITEM(move, 0))
    cdef size_t second = small_int(PyTuple_GET_ITEM(move, 1)) if len(move) == 2 else 0
    kernel.advance(&state.shared.rules.book, &state.shared.board, &after.turn, first, second)
    return after


cdef State advanced(State state, tuple move):
    cdef Rules rules = state.shared.rules
    cdef State after
    if not is_hooked(rules, LANDING) and 1 <= len(move) <= 2:
        after = stepped(state, move)
    else:
        after = walked(state, move)
        if after is None:
            raise VariantError(
                f"the landing hook of {show(rules.variants)} allowed {show_move(move)} and then "
                "made it unplayable; a hook must give the same answer each time"
            )
        after = state_of(after.shared, &after.turn)  # hooks may have kept the one they saw
        kernel.await_decision(&after.turn)
    if is_hooked(rules, OUTCOME):
        after = judged(after)
    if not (is_hooked(rules, AFTER_ADVANCE) or rules.interrupts):
        return after
    line = line_for(rules)
    return concluded(state, amended(rules, AFTER_ADVANCE, (state, move), after, line), False, line)


cdef State stopped(State state):
    cdef Rules rules = state.shared.rules
    cdef State after
    if state.shared.plain:
        after = state_of(copy_of(state.shared), &state.turn)
        kernel.stop(&rules.book, &after.shared.board, &after.turn)
        return after
    cdef Line line = line_for(rules)
    state = cleared(state)
    if not in_force(rules, BEFORE_STOP):
        return concluded(state, banked(state, line), False, line)
    after = amended(rules, BEFORE_STOP, (), state, line)
    line.then = THEN_STOP
    return proceeded(state, after, line)


cdef State banked(State state, Line line):
    cdef Rules rules = state.shared.rules
    cdef State after = state_of(copy_of(state.shared), &state.turn)
    record(line, "stop", state, None)
    kernel.stop(&rules.book, &after.shared.board, &after.turn)
    after.turn.outcome = 0
    skip_resigned(after.shared, &after.turn)
    return amended(rules, AFTER_STOP, (state,), judged(after), line)


cdef State chosen(State state, str name):
    if is_asked(state):
        return after_answer(state, name)
    cdef Rules rules = state.shared.rules
    cdef Line line = line_for(rules)
    state = resumed(state)
    return concluded(state, amended(rules, AFTER_CHOICE, (state, name), state, line), False, line)


cdef State forfeited(State state):
    if is_asked(state):
        return after_answer(state, open_question(state)[<int>DEFAULT])
    state = cleared(state)
    after = judged(passed_on(state.shared, &state.turn))
    return concluded(state, after, True, line_for(state.shared.rules))


cdef State left_by(State state, unsigned player):
    cdef Line line = line_of(state)
    cdef bint is_mover = player == state.turn.player
    cdef State after
    state = resumed(state)
    if is_mover and line is not None and line.then is not THEN_TURN:
        state = defaults_taken(state, player, line)
    after = without_player(state, player)
    if line is not None and line.then is THEN_TURN:  # no turn is under way
        after = passed_on(after.shared, &after.turn) if is_mover else after
        return proceeded(state, judged(after), line)
    if player != state.turn.player:
        after = judged(after)
        # Under a variant, the only move or choice may have needed the leaver's tokens.
        if line is not None and line.questions or not is_stuck(after):
            return after if line is None else proceeded(state, after, line)
    after = judged(passed_on(cleared(after).shared, &state.turn))
    after = concluded(state, after, True, line)
    if not has(after.shared.resigned, player):  # `after_turn` went on from its `before`
        return after.replace(resigned=players_in(after.shared.resigned | 1u << player))
    return after


cdef State defaults_taken(State state, unsigned player, Line line):
    """Answer the questions that wait for a mover who is leaving. The others lapse with the turn."""
    cdef State before = state
    cdef list own = [question for question in line.questions if question[<int>ASKED] == player]
    cdef Line each = line_for(state.shared.rules)
    for question in own:
        each.questions = (question,)
        state = answered(state, each, question[<int>DEFAULT])
        if ends_turn(&before.turn, &state.turn, each.passed):
            state = state_of(state.shared, &state.turn)
            kernel.begin_turn(&state.shared.rules.book, &state.shared.board, &state.turn, player)
            break
    line.questions, line.then = (), None
    return state


cdef State without_player(State state, unsigned player):
    cdef SharedBoard old = state.shared
    cdef SharedBoard shared = share(old.rules, &old.board, old.data, old.resigned | 1u << player)
    clear_resigned(shared)
    return state_of(shared, &state.turn)


cdef bint is_stuck(State state) except -1:
    return (
        must_choose(state) and not offered_choices(state)
        or awaits_move(state) and busts(state, state.turn.roll)
    )


cdef void clear_resigned(SharedBoard shared) noexcept:
    """Take the tokens of those who have resigned off a new board. Their claims stand."""
    cdef unsigned player, column
    for player in range(shared.rules.book.players):
        for column in range(2, kernel.ROW if has(shared.resigned, player) else 0):
            if not has(shared.board.claimed, column):
                shared.board.banked[player][column] = 0


cdef State concluded(State before, State after, bint passed, Line line):
    """What an action leads to, once its own hooks have made `after` of it."""
    cdef Rules rules = before.shared.rules
    if line is not None:
        line.passed |= passed
        return proceeded(before, after, line)
    if is_hooked(rules, AFTER_TURN) and not after.turn.outcome:
        if ends_turn(&before.turn, &after.turn, passed) and not in_a_hook(rules, AFTER_HOOKS):
            after = amended(rules, AFTER_TURN, (before,), after, None)
    return playable(after)


cdef inline State playable(State state):
    if must_choose(state):
        choices_of(state)  # raises if there are none
    return state


cdef State amended(Rules rules, Hook hook, tuple context, State state, Line line):
    """Pass a State through the overrides of a hook that returns one. Where one of them ends the
    turn, or takes back a bust or a stop, the questions of those before it lapse."""
    cdef Py_ssize_t index, asked
    cdef State given, start = state
    cdef bint mid_turn = MID_TURN_HOOKS >> <int>hook & 1
    for index in range(in_force(rules, hook)):
        given, asked = state, 0 if line is None else len(line.questions)
        state = amended_by(rules, override_of(rules, hook, index), context + (given,), line)
        if line is None or state.turn.outcome:
            continue
        if mid_turn and ends_turn(&start.turn, &state.turn, line.passed):
            mid_turn, line.questions = False, line.questions[asked:]
            if BEFORE_HOOKS >> <int>hook & 1:  # the later ones would take the next turn for this
                break
        elif asked and (hook == AFTER_BUST or hook == AFTER_STOP):
            if is_back_at(state, context[0]) and not is_back_at(given, context[0]):
                line.questions = line.questions[asked:]
    return state


cdef inline bint is_back_at(State state, State before) noexcept:
    return state.turn.phase == DECIDE and not memcmp(&state.turn, &before.turn, sizeof(Turn))


cdef State amended_by(Rules rules, Override override, tuple arguments, Line line):
    answer = call_pure_hook(rules, override, arguments)
    if not isinstance(answer, State):
        raise bad_answer(override, answer, "it must return a State")
    cdef State state = checked_state(answer)
    if state.shared.rules is not rules:
        if state.shared.rules != rules:
            raise bad_answer(override, answer, "that State has other rules")
    return taken_off(state, line) if state.shared.has_agenda else state
