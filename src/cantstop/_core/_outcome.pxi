# Whether a position ends the game, under the `outcome` hook.

cdef State judged(State state):
    """A State that is not yet marked as over, marked if it is."""
    cdef unsigned outcome = verdict(state)
    if not outcome:
        return state
    # A finished game waits for nothing, so States that differ only in that should be equal.
    # What it waited for is kept only where the verdict rests on it, or it could not be reloaded.
    cdef State settled = state_of(state.shared, &state.turn)
    settled.turn.roll = 0
    settled.turn.phase = resting_phase(&state.turn)
    if settled.turn.phase == state.turn.phase or verdict(settled) == outcome:
        state = settled
    state = state_of(state.shared, &state.turn)  # hooks may have kept the one they saw
    state.turn.outcome = outcome
    return state


cdef inline int resting_phase(const Turn* turn) noexcept:
    return DECIDE if turn.held else ROLL


cdef int verdict(State state) except -1:
    cdef Rules rules = state.shared.rules
    cdef unsigned outcome = kernel.outcome(&rules.book, &state.shared.board)
    cdef Py_ssize_t index
    for index in range(in_force(rules, OUTCOME)):
        answer = call_hook(rules, OUTCOME, index, (state, winners_in(outcome) if outcome else None))
        outcome = 0 if answer is None else checked_outcome(rules, index, answer)
    if state.shared.board.claimed == rules.book.columns:
        outcome |= OVER
    return outcome


cdef int checked_outcome(Rules rules, Py_ssize_t index, answer) except -1:
    cdef unsigned outcome = OVER
    try:
        winners = integers(answer, "winners", rules.book.players)
        for player in winners:
            outcome |= 1u << <int>bounded(player, "a winner", 0, rules.book.players - 1)
    except (TypeError, CantStopError) as error:
        raise bad_answer(rules, OUTCOME, index, answer, error) from None
    if len(set(winners)) != len(winners):
        raise bad_answer(rules, OUTCOME, index, answer, "it names a winner twice")
    return outcome


cdef tuple winners_in(unsigned outcome):
    cdef int player
    if outcome <= OVER:
        return ()
    return tuple([player for player in range(kernel.MAX_PLAYERS) if outcome >> player & 1])
