# Building any position from its parts. An Ellipsis stands for a part that is kept.

cdef State replaced(State state, player, banked, markers, dice, data, phase):
    cdef Rules rules = state.shared.rules
    cdef const Rulebook* book = &rules.book
    cdef SharedBoard shared = state.shared
    cdef Turn turn
    cdef bint keeps_phase = phase is ... and player is ... and markers is ... and dice is ...
    if phase is not ... and not isinstance(phase, Phase):
        raise TypeError(f"phase must be a Phase, not {show(phase)}")

    if banked is not ... or data is not ...:
        shared = share(rules, &shared.board, shared.data if data is ... else read_data(data))
    if banked is not ...:
        read_board(book, &shared.board, banked)
    if player is ...:
        player = state.turn.player
    player = bounded(player, "player", 0, book.players - 1, InvalidStateError)
    kernel.begin_turn(book, &shared.board, &turn, player)
    read_markers(book, &shared.board, &turn, state.markers if markers is ... else markers)

    if dice is ...:
        dice = _pending(state)[1] if keeps_phase else state.dice
    if dice is not None:
        try:
            turn.roll = read_roll(book, dice)
        except IllegalActionError as error:
            raise InvalidStateError(str(error)) from None
    if keeps_phase:
        turn.phase = state.turn.phase
    elif phase is ... or phase is Phase.OVER:
        turn.phase = resting_phase(&turn) if dice is None else MOVE
    else:
        turn.phase = PHASES.index(phase)
    check_phase(&turn, dice is not None)
    return checked_position(judged(state_of(shared, &turn)), phase is Phase.OVER)


cdef int check_phase(const Turn* turn, bint has_dice) except -1:
    if turn.phase == MOVE and not has_dice:
        raise InvalidStateError("Phase.MOVE needs dice")
    if turn.phase != MOVE and has_dice:
        raise InvalidStateError(f"{PHASES[turn.phase]} cannot have dice: only Phase.MOVE does")
    if turn.phase == ROLL and turn.held:
        raise InvalidStateError("Phase.ROLL cannot have markers: it is the beginning of a turn")
    return 0


cdef State checked_position(State state, bint named_over):
    if named_over and not state.turn.outcome:
        raise InvalidStateError("the phase cannot be OVER: nobody has won, and columns are open")
    if len(winners_in(state.turn.outcome)) > 1 and not state.shared.rules.hooked:
        raise InvalidStateError(
            f"players {state.winners} each hold enough columns, but the first would have won"
        )
    if awaits_move(state) and busts(state, state.turn.roll):
        raise InvalidStateError(f"the dice {state.dice} cannot wait for a move: they bust")
    return state


def _assemble(Rules rules not None, *, player, banked, markers, dice, data, phase):
    """A stored position. Unlike ``State(rules).replace``, this runs no `setup` hook."""
    cdef Board board
    cdef Turn turn
    kernel.begin_game(&rules.book, &board, &turn)
    blank = state_of(share(rules, &board, ()), &turn)
    return replaced(blank, player, banked, markers, dice, data, phase)


def _pending(State state not None):
    """The phase and dice to store: the State's own, except where `judged` has kept others."""
    if state.turn.phase == MOVE:
        return Phase.MOVE, state.shared.rules.table.dice[state.turn.roll]
    if state.turn.outcome and state.turn.phase == resting_phase(&state.turn):
        return Phase.OVER, None
    return PHASES[state.turn.phase], None
