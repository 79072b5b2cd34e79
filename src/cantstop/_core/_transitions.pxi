# From one State to the next: the kernel's answer, and then each variant's, checked.

cdef enum:
    ANY_HOOK = 0xFFFF
    AFTER_HOOKS = (
        1 << <int>AFTER_ADVANCE | 1 << <int>AFTER_STOP | 1 << <int>AFTER_BUST
        | 1 << <int>AFTER_CHOICE | 1 << <int>AFTER_TURN
    )


cdef SharedBoard share(Rules rules, const Board* board, tuple data, unsigned resigned=0):
    cdef SharedBoard shared = SharedBoard.__new__(SharedBoard)
    shared.rules = rules
    shared.data = data
    shared.board = board[0]
    shared.resigned = resigned
    shared.plain = rules.in_kernel and not resigned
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
    return playable(amended(rules, SETUP, (), state))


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
    cdef State after
    if not busts(state, roll):
        after = waiting(state, roll)
        return judged(after) if is_hooked(state.shared.rules, OUTCOME) else after
    after = passed_on(state.shared, &state.turn)
    if state.shared.plain:
        return after
    cdef Rules rules = state.shared.rules
    after = amended(rules, AFTER_BUST, (state, rules.table.dice[roll]), judged(after))
    return concluded(state, after, True)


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
    if not is_hooked(rules, AFTER_ADVANCE):
        return after
    return concluded(state, amended(rules, AFTER_ADVANCE, (state, move), after), False)


cdef State stopped(State state):
    cdef Rules rules = state.shared.rules
    cdef State after = state_of(copy_of(state.shared), &state.turn)
    kernel.stop(&rules.book, &after.shared.board, &after.turn)
    if state.shared.plain:
        return after
    after.turn.outcome = 0
    skip_resigned(after.shared, &after.turn)
    return concluded(state, amended(rules, AFTER_STOP, (state,), judged(after)), False)


cdef State chosen(State state, str name):
    return concluded(state, amended(state.shared.rules, AFTER_CHOICE, (state, name), state), False)


cdef State forfeited(State state):
    return concluded(state, judged(passed_on(state.shared, &state.turn)), True)


cdef State left_by(State state, unsigned player):
    cdef SharedBoard old = state.shared
    cdef SharedBoard shared = share(old.rules, &old.board, old.data, old.resigned | 1u << player)
    clear_resigned(shared)
    cdef State after
    if player != state.turn.player:
        after = judged(state_of(shared, &state.turn))
        # Under a variant, the only move or choice may have needed the leaver's tokens.
        if not (
            must_choose(after) and not offered_choices(after)
            or awaits_move(after) and busts(after, after.turn.roll)
        ):
            return after
    after = concluded(state, judged(passed_on(shared, &state.turn)), True)
    if not has(after.shared.resigned, player):  # `after_turn` went on from its `before`
        return after.replace(resigned=players_in(after.shared.resigned | 1u << player))
    return after


cdef void clear_resigned(SharedBoard shared) noexcept:
    """Take the tokens of those who have resigned off a new board. Their claims stand."""
    cdef unsigned player, column
    for player in range(shared.rules.book.players):
        for column in range(2, kernel.ROW if has(shared.resigned, player) else 0):
            if not has(shared.board.claimed, column):
                shared.board.banked[player][column] = 0


cdef State concluded(State before, State after, bint passed):
    """What an action leads to, once its own hooks have made `after` of it."""
    cdef Rules rules = before.shared.rules
    if is_hooked(rules, AFTER_TURN) and not after.turn.outcome:
        if ends_turn(&before.turn, &after.turn, passed) and not in_a_hook(rules, AFTER_HOOKS):
            after = amended(rules, AFTER_TURN, (before,), after)
    return playable(after)


cdef inline State playable(State state):
    if must_choose(state):
        choices_of(state)  # raises if there are none
    return state


cdef State amended(Rules rules, Hook hook, tuple context, State state):
    """Pass a State through the overrides of a hook that returns one."""
    cdef Override override
    cdef Py_ssize_t index
    for index in range(in_force(rules, hook)):
        override = override_of(rules, hook, index)
        answer = call_hook(rules, override, context + (state,))
        if not isinstance(answer, State):
            raise bad_answer(override, answer, "it must return a State")
        state = checked_state(answer)
        if state.shared.rules is not rules and state.shared.rules != rules:
            raise bad_answer(override, answer, "that State has other rules")
    return state


cdef tuple weights_of(State state):
    return None


cdef str drawn_answer(State state, SeededDice* dice):
    return None


cdef bint turn_ended(State before, State after, bint passed) noexcept:
    return ends_turn(&before.turn, &after.turn, passed)
