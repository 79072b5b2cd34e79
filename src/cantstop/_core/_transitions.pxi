# From one State to the next: the kernel's answer, and then each variant's, checked.

cdef enum:
    MAX_STEPS = 4  # in a move that a variant adds


cdef SharedBoard share(Rules rules, const Board* board, tuple data):
    cdef SharedBoard shared = SharedBoard.__new__(SharedBoard)
    shared.rules = rules
    shared.data = data
    shared.board = board[0]
    return shared


cdef State state_of(SharedBoard shared, const Turn* turn):
    cdef State state = State.__new__(State)
    state.shared = shared
    state.turn = turn[0]
    return state


cdef State opening(Rules rules):
    cdef Board board
    cdef Turn turn
    kernel.begin_game(&rules.book, &board, &turn)
    return amended(rules, SETUP, (), judged(state_of(share(rules, &board, ()), &turn)))


cdef inline State waiting(State state, unsigned roll):
    cdef State after = state_of(state.shared, &state.turn)
    kernel.await_move(&after.turn, roll)
    return after


cdef State rolled(State state, unsigned roll):
    cdef const Rulebook* book = &state.shared.rules.book
    cdef State after
    if not busts(state, roll):
        after = waiting(state, roll)
        return judged(after) if is_hooked(state.shared.rules, OUTCOME) else after
    after = state_of(state.shared, &state.turn)
    kernel.pass_turn(book, &state.shared.board, &after.turn)
    if not state.shared.rules.hooked:
        return after
    cdef Rules rules = state.shared.rules
    return amended(rules, AFTER_BUST, (state, rules.table.dice[roll]), judged(after))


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
    if not rules.hooked:
        return after
    return amended(rules, AFTER_ADVANCE, (state, move), judged(after))


cdef State stopped(State state):
    cdef Rules rules = state.shared.rules
    cdef State after = state_of(share(rules, &state.shared.board, state.shared.data), &state.turn)
    kernel.stop(&rules.book, &after.shared.board, &after.turn)
    if not rules.hooked:
        return after
    after.turn.outcome = 0
    return amended(rules, AFTER_STOP, (state,), judged(after))


cdef State amended(Rules rules, Hook hook, tuple context, State state):
    """Pass a State through the overrides of a hook that returns one."""
    cdef Py_ssize_t index
    for index in range(in_force(rules, hook)):
        answer = call_hook(rules, hook, index, context + (state,))
        if not isinstance(answer, State):
            raise bad_answer(rules, hook, index, answer, "it must return a State")
        state = answer
        if state.shared.rules is not rules and state.shared.rules != rules:
            raise bad_answer(rules, hook, index, answer, "that State has other rules")
    return state


cdef bint stop_allowed(State state) except -1:
    cdef Py_ssize_t index
    if state.turn.phase != DECIDE or state.turn.outcome:
        return False
    cdef Rules rules = state.shared.rules
    allowed = kernel.may_stop(&rules.book, &state.shared.board, &state.turn)
    if not is_hooked(rules, MAY_STOP):
        return allowed
    for index in range(in_force(rules, MAY_STOP)):
        answer = call_hook(rules, MAY_STOP, index, (state, allowed))
        if not isinstance(answer, bool):
            raise bad_answer(rules, MAY_STOP, index, answer, "it must return True or False")
        allowed = answer is True
    return allowed
