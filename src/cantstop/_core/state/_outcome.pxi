# Whether a position ends the game, under the `outcome` hook and once players have resigned.

cdef State judged(State state):
    """A State that is not yet marked as over, marked if it is."""
    if state.shared.goes_on and are_trusted(state.shared.rules):
        if not in_a_hook(state.shared.rules, 1u << <int>OUTCOME):
            return state
    return judged_by(state, in_force(state.shared.rules, OUTCOME))


cdef inline bint are_trusted(Rules rules) except -1:
    """Whether the `outcome` hooks would surely say again what they have said."""
    cdef PyObject* chain = PyTuple_GET_ITEM(rules.overrides, <int>OUTCOME)
    cdef Py_ssize_t index
    for index in range(PyTuple_GET_SIZE(<object>chain)):
        if not is_trusted(<Override>PyTuple_GET_ITEM(<object>chain, index)):
            return False
    return True


cdef State judged_by(State state, Py_ssize_t hooks):
    cdef unsigned outcome = verdict(state, hooks)
    if not outcome:
        if not state.shared.plain and rests_on_the_board(state.shared.rules, hooks):
            state.shared.goes_on = True
        return state
    # A finished game waits for nothing, so States that differ only in that should be equal.
    # What it waited for is kept only where the verdict rests on it, or it could not be reloaded.
    cdef State settled = state_of(state.shared, &state.turn)
    settled.turn.roll = 0
    settled.turn.phase = resting_phase(&state.turn)
    if settled.turn.phase == state.turn.phase or verdict(settled, hooks) == outcome:
        state = settled
    state = state_of(state.shared, &state.turn)  # hooks may have kept the one they saw
    state.turn.outcome = outcome
    return cleared(state)


cdef bint rests_on_the_board(Rules rules, Py_ssize_t hooks) except -1:
    """Whether so many `outcome` hooks are all of them, and none has ever looked at the turn."""
    cdef Override override
    for override in <tuple>rules.overrides[<int>OUTCOME]:
        if override.reads & ~(BANKED | CLAIMS | DATA) or override.outside is None:
            return False
        hooks -= 1
    return hooks == 0


cdef State judged_if_asked(State state):
    """As `judged`, but inside an `outcome` hook not before the verdict is needed.

    There, judging asks every earlier hook again. If each of them edits the position too, the
    calls double with every variant.
    """
    cdef Rules rules = state.shared.rules
    cdef Py_ssize_t hooks = in_force(rules, OUTCOME)
    if not 0 < hooks < len(<tuple>rules.overrides[<int>OUTCOME]):
        return judged(state)
    state = watched_copy(state)
    state.shared.unasked = hooks
    return state


cdef int judge_late(State state) except -1:
    cdef Py_ssize_t hooks
    cdef State twin
    with cython.critical_section(state):
        hooks, twin = state.shared.unasked, state_of(copy_of(state.shared), &state.turn)
    if hooks:  # unless another thread was quicker
        twin = judged_by(twin, hooks)
        with cython.critical_section(state):
            state.turn, state.shared.unasked = twin.turn, 0
    return 0


cdef int verdict(State state, Py_ssize_t hooks) except -1:
    """The kernel's outcome, as so many of the `outcome` hooks amend it."""
    cdef Rules rules = state.shared.rules
    cdef unsigned outcome = kernel.outcome(&rules.book, &state.shared.board)
    cdef unsigned resigned = state.shared.resigned
    cdef unsigned playing = ((1u << rules.book.players) - 1) & ~resigned
    cdef Py_ssize_t index
    if resigned and not playing & playing - 1:
        return OVER | playing
    for index in range(hooks):
        winners = players_in(outcome) if outcome else None
        outcome = ask(override_of(rules, OUTCOME, index), state, (winners,))
    if outcome & resigned and not outcome & playing:
        outcome = 0
    for index in range(rules.book.players if outcome else 0):
        outcome |= rules.partners[index] if has(outcome & playing, index) else 0
    outcome &= ~resigned
    if state.shared.board.claimed == rules.book.columns:
        outcome |= OVER
    return outcome


cdef int checked_outcome(const Rulebook* book, answer) except -1:
    return OVER | read_players(book, answer, "winners", "a winner", CantStopError)


cdef int read_players(const Rulebook* book, given, name, each, error) except -1:
    cdef tuple players = integers(given, name, book.players)
    cdef unsigned mask = 0
    for player in players:
        mask |= 1u << <int>bounded(player, each, 0, book.players - 1, error)
    if len(set(players)) != len(players):
        raise error(f"it names {each} twice")
    return mask


cdef tuple players_in(unsigned mask):
    cdef int player
    if not mask & ~OVER:
        return ()
    return tuple([player for player in range(kernel.MAX_PLAYERS) if mask >> player & 1])
