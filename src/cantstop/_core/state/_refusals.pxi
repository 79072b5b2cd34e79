# The errors for actions that are not allowed. Each says what is wrong, and what is allowed.

cdef object refusal(State state, str message, str reason, str cause, column=None):
    legal = moves_for(state, state.turn.roll) if awaits_move(state) else ()
    return IllegalActionError(
        message, reason, cause=cause, column=column, legal_moves=legal,
        legal_choices=offered_choices(state),
    )


cdef object out_of_turn(State state, str action):
    if state.turn.outcome:
        return IllegalActionError(f"cannot {action}: the game is over", "game_over")
    if is_asked(state):
        who = "chance" if state.turn.phase == DRAW else f"player {state.turn.asked}"
        topic, options = show(open_question(state)[<int>TOPIC]), show(choices_of(state))
        cause, allowed = "must_choose", f"{who} must first answer {topic}: {options}"
    elif state.turn.phase == MOVE:
        legal = show_moves(moves_for(state, state.turn.roll))
        cause, allowed = "must_move", f"the dice {state.dice} wait for a move; legal moves: {legal}"
    elif must_choose(state):
        cause, allowed = "must_choose", f"a choice comes first: {show(choices_of(state))}"
    elif state.turn.phase == ROLL:
        cause, allowed = "not_rolled", "a turn begins with a roll"
    else:
        cause, allowed = "no_dice", "no dice are waiting; roll" + " or stop" * stop_allowed(state)
    return refusal(state, f"cannot {action}: {allowed}", "wrong_phase", cause)


cdef object may_not_stop(State state):
    cdef Rules rules = state.shared.rules
    if state.turn.phase != DECIDE or state.turn.outcome:
        return out_of_turn(state, "stop")
    if must_roll(state):
        cause, column, why = "variant", None, "another roll comes first"
    elif kernel.may_stop(&rules.book, &state.shared.board, &state.turn):
        names = names_of(rules, 1u << <int>MAY_STOP)
        cause, column, why = "variant", None, f"not allowed here under {names}"
    else:
        column = min([
            column for column, height in state.markers.items()
            if kernel.rival_at(&rules.book, &state.shared.board, &state.turn, column, height)
        ])
        cause, why = "shared_space", "a marker shares a space with another player's token"
    return refusal(state, f"cannot stop: {why}; roll again", "must_roll", cause, column)


cdef object illegal_choice(State state, str name, tuple choices):
    if state.turn.outcome:
        return out_of_turn(state, "choose")
    offered = f"the choices are {show(choices)}" if choices else "there are no choices here"
    return refusal(state, f"cannot choose {show(name)}: {offered}", "illegal_choice", None)


cdef object illegal_move(State state, tuple move, tuple legal):
    cause, column, why = objection(state, move, legal)
    allowed = f"legal moves: {show_moves(legal)}" if legal else "these dice bust"
    return refusal(state, f"cannot play {why}; {allowed}", "illegal_move", cause, column)


cdef object refusal_of_move(State state, move, dice):
    """The error that a move would raise, with the waiting dice or with others; or None."""
    cdef tuple steps = read_move(move)
    if dice is not None:
        try:
            if awaits_move(state):
                state = without_dice(state)
            state = thrown(state, allowed_roll(state, dice))
        except IllegalActionError as error:
            return error.with_traceback(None)
    if not awaits_move(state):
        return out_of_turn(state, "advance")
    cdef tuple legal = moves_for(state, state.turn.roll)
    return None if steps in legal else illegal_move(state, steps, legal)


cdef tuple objection(State state, tuple move, tuple legal):
    """The cause, the column that it concerns, and the words for it."""
    cdef const Rulebook* book = &state.shared.rules.book
    if len(move) > MAX_STEPS:
        return "too_many_steps", None, "that move: it has too many steps"
    cdef str shown = show_move(move)
    if move in standard_moves(state):
        return "variant", None, f"{shown}: a variant forbids it"
    for longer in legal:
        if len(longer) > len(move) and move in parts_of(longer):
            column = [each for each in longer if longer.count(each) > move.count(each)][0]
            more = column if column not in move else "a second step"
            return "more_is_playable", column, f"{shown} alone: {more} is playable too"
    for column in move:
        if not is_column(book, column):
            return "no_such_column", column, f"{shown}: there is no column {show(column)}"
    if not [each for each in state.pairings() if move in parts_of(each.sums)]:
        return "no_such_pairing", None, f"{shown}: no pairing of {state.dice} gives that"
    for column in move:
        if has(state.shared.board.claimed, column):
            return "column_claimed", column, f"{shown}: column {column} is claimed"
        if has(kernel.topped(&state.turn), column):
            return "marker_at_top", column, f"{shown}: the marker on column {column} is at the top"
        if not has(state.turn.playable, column):
            return "no_free_marker", column, f"{shown}: no marker is free for column {column}"
    if walked(state, move) is not None:
        column = closed_step(state, packed(move))
        if column:
            names = names_of(state.shared.rules, 1u << <int>MAY_CLIMB)
            return "variant", column, f"{shown}: no step is allowed on {column} under {names}"
        return "more_is_playable", None, f"{shown} alone: the rest of its pairing is playable too"
    if len({*move} - state.markers.keys()) > state.turn.free:
        few = "one marker is" if state.turn.free == 1 else f"{state.turn.free} markers are"
        return "too_few_markers", None, f"{shown}: only {few} free"
    column = max(move, key=move.count)
    few = "only one step is" if move.count(column) == 2 else "too few steps are"
    return "too_few_steps", column, f"{shown}: {few} left"


cdef str show_moves(tuple moves):
    return ", ".join([show_move(move) for move in moves])
