# The errors for actions that are not allowed. Each says what is wrong, and what is allowed.

cdef object out_of_turn(State state, str action):
    if state.turn.outcome:
        return IllegalActionError(f"cannot {action}: the game is over", "game_over")
    if state.turn.phase == MOVE:
        legal = show_moves(moves_for(state, state.turn.roll))
        allowed = f"the dice {state.dice} wait for a move; legal moves: {legal}"
    elif state.turn.phase == ROLL:
        allowed = "a turn begins with a roll"
    else:
        allowed = "no dice are waiting; " + ("roll or stop" if stop_allowed(state) else "roll")
    return IllegalActionError(f"cannot {action}: {allowed}", "wrong_phase")


cdef object may_not_stop(State state):
    if state.turn.phase != DECIDE or state.turn.outcome:
        return out_of_turn(state, "stop")
    if kernel.may_stop(&state.shared.rules.book, &state.shared.board, &state.turn):
        names = [type(pair[0]).__name__ for pair in state.shared.rules.overrides[<int>MAY_STOP]]
        why = f"not allowed here under {' and '.join(names)}"
    else:
        why = "a marker shares a space with another player's token"
    return IllegalActionError(f"cannot stop: {why}; roll again", "must_roll")


cdef object illegal_move(State state, tuple move, tuple legal):
    return IllegalActionError(
        f"cannot play {objection(state, move, legal)}; legal moves: {show_moves(legal)}",
        "illegal_move",
    )


cdef str objection(State state, tuple move, tuple legal):
    cdef const Rulebook* book = &state.shared.rules.book
    cdef str shown = show_move(move)
    if len(move) > MAX_STEPS:
        return "that move: it has too many steps"
    if move in standard_moves(state):
        return f"{shown}: a variant forbids it"
    if len(move) == 1:
        for low, high in [pair for pair in legal if len(pair) == 2 and move[0] in pair]:
            other = "a second step" if low == high else low + high - move[0]
            return f"{shown} alone: {other} is playable too"
    for column in move:
        if not 2 <= column <= 2 * book.sides:
            return f"{shown}: there is no column {show(column)}"
    if not [each for each in state.pairings() if move in (each.sums, each.sums[:1], each.sums[1:])]:
        return f"{shown}: no pairing of {state.dice} gives that"
    for column in move:
        if has(state.shared.board.claimed, column):
            return f"{shown}: column {column} is claimed"
        if has(kernel.topped(&state.turn), column):
            return f"{shown}: the marker on column {column} is at the top"
        if not has(state.turn.playable, column):
            return f"{shown}: no marker is free for column {column}"
    if len(move) == 1:
        return f"{shown} alone: the rest of its pairing is playable too"
    return f"{shown}: only one {'step is left' if move[0] == move[1] else 'marker is free'}"


cdef str show_moves(tuple moves):
    return ", ".join([show_move(move) for move in moves])
