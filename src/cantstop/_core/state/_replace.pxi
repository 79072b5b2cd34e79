# Building any position from its parts. An Ellipsis stands for a part that is kept.

cdef State replaced(
    State old, player, banked, markers, dice, data, phase, resigned, bint interrupted
):
    cdef State state = cleared(old)
    cdef SharedBoard shared = state.shared
    cdef Turn turn = state.turn
    if phase is not ...:
        phase = read_phase(phase)
        if is_asked(old) and phase is PHASES[old.turn.phase]:
            phase = ...
        elif phase is Phase.CHANCE:
            raise InvalidStateError("the phase cannot be CHANCE: only State.draw opens a draw")
    cdef bint keeps_phase = phase is ... and player is ... and markers is ... and dice is ...

    if banked is not ... or data is not ... or resigned is not ... or shared.watched:
        shared = replaced_board(shared, banked, data, resigned)
    turn.outcome = 0
    if not keeps_phase or banked is not ... or resigned is not ...:
        if player is ...:
            player = turn.player
        player = bounded(player, "player", 0, shared.rules.book.players - 1, InvalidStateError)
        kernel.begin_turn(&shared.rules.book, &shared.board, &turn, player)
        if markers is not ... or state.turn.held:
            markers = state.markers if markers is ... else markers
            read_markers(&shared.rules.book, &shared.board, &turn, markers)
        if keeps_phase:
            turn.phase, turn.roll = state.turn.phase, state.turn.roll
        else:
            set_phase(&turn, state, dice, phase)
        skip_resigned(shared, &turn)
    return checked_edit(old, state_of(shared, &turn), phase is Phase.OVER, interrupted)


cdef object read_phase(phase):
    if isinstance(phase, Phase):
        return phase
    if not isinstance(phase, str):
        raise TypeError(f"phase must be a Phase, not {show(phase)}")
    if phase not in list(Phase):
        raise InvalidStateError(f"phase must be one of {', '.join(Phase)}, not {show(phase)}")
    return Phase(phase)


cdef State checked_edit(State old, State state, bint named_over, bint interrupted):
    """An edited position, judged and checked, with the agenda of the one that it came from."""
    cdef tuple questions
    if not old.shared.has_agenda:
        state = judged(state) if named_over else judged_if_asked(state)
        return checked_position(state, named_over, interrupted)
    state = checked_position(judged(state), named_over, interrupted)
    questions, then, must, _ = agenda_in(old.shared)
    if state.turn.player != old.turn.player:  # these were the other player's
        then, must = None if then is THEN_STOP else then, False
    if old.turn.phase == ASK and has(state.shared.resigned, old.turn.asked):
        if not state.turn.outcome:
            raise InvalidStateError(f"player {old.turn.asked} must answer: use resign")
    return with_agenda(state, questions, then, must)


cdef SharedBoard replaced_board(SharedBoard old, banked, data, resigned):
    cdef const Rulebook* book = &old.rules.book
    cdef unsigned gone = old.resigned
    if resigned is not ...:
        gone = read_players(book, resigned, "resigned", "a player", InvalidStateError)
        if book.players > 1 and gone == (1u << book.players) - 1:
            raise InvalidStateError("not everyone can have resigned: the last player left wins")
    cdef SharedBoard shared = share(
        old.rules, &old.board, old.data if data is ... else read_data(data), gone
    )
    if banked is not ...:
        read_board(book, &shared.board, banked)
    if gone:
        clear_resigned(shared)
    return shared


cdef int set_phase(Turn* turn, State old, dice, phase) except -1:
    if dice is ...:
        leaves_dice = must_choose(old) and (phase is Phase.ROLL or phase is Phase.DECIDE)
        dice = None if leaves_dice else waiting_dice(old)
    if dice is not None:
        try:
            turn.roll = read_roll(old.shared.rules, dice)
        except IllegalActionError as error:
            raise InvalidStateError(str(error)) from None
    if phase is ... or phase is Phase.OVER:
        turn.phase = resting_phase(turn) if dice is None else MOVE
    elif phase is Phase.CHOOSE:
        turn.phase = CHOOSE if dice is None else CHOOSE_WITH_DICE
    else:
        turn.phase = PHASES.index(phase)
        if turn.phase == MOVE and dice is None:
            raise InvalidStateError("Phase.MOVE needs dice")
        if turn.phase != MOVE and dice is not None:
            raise InvalidStateError(f"{phase!r} cannot have dice: only Phase.MOVE and CHOOSE do")
        if turn.phase == ROLL and turn.held:
            raise InvalidStateError("Phase.ROLL cannot have markers: it is the beginning of a turn")
    return 0


cdef inline bint may_hold_a_bust(Rules rules) except -1:
    """Whether a hook is running after which the engine settles dice that bust."""
    return rules.interrupts and in_a_hook(rules, INTERRUPTING)


cdef State checked_position(State state, bint named_over, bint interrupted):
    cdef unsigned winners = state.turn.outcome & ~OVER
    if named_over and not state.turn.outcome:
        raise InvalidStateError("the phase cannot be OVER: nobody has won, and columns are open")
    if winners & winners - 1 and not state.shared.rules.hooked & ~(1u << <int>PAIRINGS):
        raise InvalidStateError(
            f"players {state.winners} each hold enough columns, but the first would have won"
        )
    if interrupted:  # what waits is settled after the questions
        return state
    if awaits_move(state) and not may_hold_a_bust(state.shared.rules):
        if busts(state, state.turn.roll) and not state.is_over:
            raise InvalidStateError(f"the dice {state.dice} cannot wait for a move: they bust")
    return playable(state)


def _assemble(
    Rules rules not None, *, player, banked, markers, dice, data, phase, resigned=(), agenda=None
):
    """A stored position. Unlike ``State(rules).replace``, this runs no `setup` hook."""
    return assembled(rules, player, banked, markers, dice, data, phase, resigned, agenda)


cdef State assembled(Rules rules, player, banked, markers, dice, data, phase, resigned, agenda):
    cdef Board board
    cdef Turn turn
    kernel.begin_game(&rules.book, &board, &turn)
    blank = state_of(share(rules, &board, ()), &turn)
    cdef bint asks = agenda is not None and len(agenda) > 0 and bool(agenda[0])
    cdef State state = replaced(blank, player, banked, markers, dice, data, phase, resigned, asks)
    # What `replace` mends for a variant would here be a silent loss.
    for seat in players_in(state.shared.resigned):
        if state.turn.player != player:
            raise InvalidStateError(f"it cannot be player {player}'s turn: they have resigned")
        if sum(banked[seat].values()) != sum(state.banked[seat].values()):
            raise InvalidStateError(f"player {seat} has resigned, and so has no tokens but claims")
    return state if agenda is None else with_stored_agenda(state, agenda)


def _pending(state):
    """The phase and dice to store: those of play, even where `judged` has kept them."""
    cdef State at = resumed(checked_state(state))
    if at.turn.outcome and at.turn.phase == resting_phase(&at.turn):
        return Phase.OVER, None
    return PHASES[at.turn.phase], at.shared.rules.table.dice[at.turn.roll] if has_dice(at) else None
