# Works out the events of an action from the positions around it.

cdef object Change = events.Change, new_tuple = tuple.__new__
cdef object Rolled = events.Rolled, Advanced = events.Advanced
cdef dict WITHOUT_DETAILS = {
    STOP: events.Stopped, FORFEIT: events.Forfeited, RESIGN: events.Resigned
}


def opening_events(tuple contest not None, tuple opening not None):
    """The history of a game in which nobody has acted."""
    state = opening[<int>STATE]
    told = [(events.RolledForFirst, player, {"dice": dice}) for player, dice in contest]
    for asked, answer, _ in opening[<int>DRAWS]:
        told.append((events.Drew, asked.mover, {"topic": asked.question.topic, "answer": answer}))
    if state.is_over:
        told.append((events.GameOver, state.mover, {"winners": state.winners}))
    elif is_between_turns(checked_state(state)):
        told.append((events.SetUp, state.player, {}))
    else:
        told.append((events.TurnStarted, state.mover, {}))
    told[0][2]["changes"] = changes_between(None, checked_state(state))
    return tuple([
        cls(player=player, before=state, state=state, **details) for cls, player, details in told
    ])


def action_events(origin, tuple step not None):
    cdef State before = checked_state(origin), state = checked_state(step[<int>STATE])
    cdef Rules rules = state.shared.rules
    cdef list told
    cdef bint busts = False
    kind, value = step[<int>KIND], step[<int>VALUE]
    player, changes = actor_of(before, step), changes_between(before, state)
    if kind is ADVANCE:
        own = Advanced(player=player, before=before, state=state, changes=changes, move=value)
    elif kind is ROLL or kind is TYPED_ROLL:
        moves = before.legal_moves(value)
        if rules.interrupts and len(step[<int>DRAWS]) and not ends_turn(before, step):
            moves = state.legal_moves()  # the draws have had their say
        busts = not moves
        own = Rolled(
            player=player, before=before, state=state, changes=changes, dice=value, moves=moves,
            typed=kind is TYPED_ROLL,
        )
    elif kind is CHOOSE:
        own = events.Chose(player=player, before=before, state=state, changes=changes, choice=value)
    else:
        own = WITHOUT_DETAILS[kind](player=player, before=before, state=state, changes=changes)
    told, starter = [own], None
    if rules.interrupts:
        starter = tell_interruptions(told, before, step)
    else:
        if busts:
            told.append(events.Busted(player=player, before=before, state=state))
        if state.turn.phase == TURN_BEGINS and turn_ended(before, state, passes(kind)):
            starter = state.turn.player
    if state.shared is not before.shared:
        tell_claims(told, before, state)
    if state.turn.outcome:
        winners = state.winners
        told.append(events.GameOver(player=player, before=before, state=state, winners=winners))
    elif starter is not None:
        told.append(events.TurnStarted(player=starter, before=before, state=state))
    return tuple(told)


cdef object tell_interruptions(list told, State before, tuple step):
    """Add the busts and draws as they happened, and return whose turn has begun, or None."""
    cdef State earlier = before, later
    cdef tuple draws = step[<int>DRAWS]
    cdef dict around = {"before": before, "state": step[<int>STATE]}
    starter = None
    for later, answer, _ in (*draws, (step[<int>STATE], None, None)):
        for settled, play, _ in settled_by(later):
            if settled == "bust":
                told.append(events.Busted(player=play.mover, **around))
        if turn_ended(earlier, later, False) or is_between_turns(earlier):
            if starter is not None:  # a draw has ended that turn as it began
                told.append(events.TurnStarted(player=starter, **around))
            starter = None if is_between_turns(later) else later.turn.player
        if answer is not None:
            topic = later.question.topic
            told.append(events.Drew(player=later.mover, topic=topic, answer=answer, **around))
        earlier = later
    return starter


cdef bint is_between_turns(State state) except -1:
    return state.shared.has_agenda and agenda_of(state)[1] == "turn"


cdef int tell_claims(list told, State before, State state) except -1:
    cdef SharedBoard old = before.shared, new = state.shared
    cdef uint32_t rest = new.board.claimed
    cdef unsigned column
    cdef int player
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        player = claimant(&new.rules.book, &new.board, column)
        if has(old.board.claimed, column):
            if claimant(&old.rules.book, &old.board, column) == player:
                continue
        told.append(events.ColumnClaimed(player=player, before=before, state=state, column=column))
    return 0


def undo_event(origin, tuple step not None):
    cdef State restored = checked_state(origin), undone = checked_state(step[<int>STATE])
    return events.Undone(
        player=actor_of(restored, step), before=undone, state=restored,
        changes=changes_between(undone, restored),
    )


cdef object actor_of(State before, tuple step):
    return step[<int>VALUE] if step[<int>KIND] is RESIGN else before.player


cdef inline bint passes(kind) noexcept:
    return kind is ROLL or kind is TYPED_ROLL or kind is FORFEIT


cpdef bint ends_turn(before, tuple step) except -1:
    """Whether a turn ended in a step, or in one of its draws."""
    cdef State earlier = checked_state(before)
    for asked, _, _ in step[<int>DRAWS]:
        if turn_ended(earlier, checked_state(asked), False):
            return True
    return turn_ended(earlier, checked_state(step[<int>STATE]), passes(step[<int>KIND]))


cdef tuple changes_between(State before, State after):
    """The pieces that stand elsewhere than they did; no `before` is an empty board."""
    cdef list changes = []
    cdef uint32_t held = 0 if before is None else before.turn.held, rest = held | after.turn.held
    cdef unsigned column, player, old, new
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        old = before.turn.reach[column] if has(held, column) else 0
        new = after.turn.reach[column] if has(after.turn.held, column) else 0
        if old != new:
            changes.append(new_tuple(Change, ("marker", None, column, old, new)))
    if before is None or before.shared is not after.shared:
        for player in range(after.shared.rules.book.players):
            for column in range(ROW):
                old = 0 if before is None else before.shared.board.banked[player][column]
                new = after.shared.board.banked[player][column]
                if old != new:
                    changes.append(new_tuple(Change, ("token", player, column, old, new)))
    return tuple(changes)
