# Editing one part of a position, and leaving the rest as it is.

cdef inline void note_edit(State state) noexcept:
    if state.shared.watched:  # as `note` does, but an edit needs no verdict
        state.shared.reads = EVERYTHING


cdef int read_column(Rules rules, column, error) except -1:
    column = integer(column, "column")
    if not is_column(&rules.book, column):
        columns = show_columns(&rules.book)
        raise error(f"there is no column {show(column)}; the columns are {columns}")
    return column


cdef int read_height(const Rulebook* book, int column, height) except -1:
    return max(0, min(integer(height, "height"), <object>book.top[column]))


cdef inline void load(Position* at, State state) noexcept:
    at.book, at.board, at.turn = &state.shared.rules.book, state.shared.board, state.turn


cdef State moved_token(State state, player, column, height):
    cdef Position at
    load(&at, cleared(state))
    cdef int seat = bounded(player, "player", 0, at.book.players - 1, InvalidStateError)
    cdef int place = read_column(state.shared.rules, column, InvalidStateError)
    cdef int level = read_height(at.book, place, height)
    cdef int owner = claimant(at.book, &at.board, place)
    if level and owner != NOTHING and owner != seat:
        raise InvalidStateError(
            f"player {seat} cannot have a token on column {place}: player {owner} has claimed it"
        )
    if not (level and has(state.shared.resigned, seat)):
        set_token(&at, seat, place, level)
    return edited(state, &at, data_in(state.shared))


cdef State moved_marker(State state, column, height):
    cdef Position at
    load(&at, cleared(state))
    cdef int place = read_column(state.shared.rules, column, InvalidStateError)
    cdef int level = read_height(at.book, place, height)
    if level and has(at.board.claimed, place):
        raise InvalidStateError(f"a marker cannot be on column {place}: it is claimed")
    if level > at.turn.reach[place] and not at.turn.free and not has(at.turn.held, place):
        raise InvalidStateError(f"no marker is free for column {place}")
    set_marker(&at, place, level)
    return edited(state, &at, data_in(state.shared))


cdef State changed_data(State state, changes, tuple removed):
    cdef Position at
    cdef dict data = dict(data_in(state.shared))
    data.update(changes)
    for key in removed:
        if not isinstance(key, str):
            raise TypeError(f"the keys of data must be strings, not {show(key)}")
        data.pop(key, None)
    load(&at, cleared(state))
    return edited(state, &at, read_data(data))


cdef State edited(State old, Position* at, tuple data):
    at.turn.outcome = 0
    cdef SharedBoard shared = share(old.shared.rules, &at.board, data, old.shared.resigned)
    return checked_edit(old, state_of(shared, &at.turn), False, is_asked(old))


cdef State rerolled(State state):
    cdef tuple agenda = agenda_in(state.shared)
    cdef int phase = phase_of_play(state)
    if state.turn.outcome:
        raise out_of_turn(state, "roll again")
    if phase == ROLL:
        # An earlier answer or hook may have seen to the dice already.
        if in_a_hook(state.shared.rules, ACTING_HOOKS):
            return state
        raise refusal(state, "cannot roll again: nothing is rolled", "wrong_phase", "not_rolled")
    state = with_agenda(state, (), None, False)
    kernel.await_decision(&state.turn)
    return with_agenda(judged(state), agenda[<int>QUESTIONS], agenda[<int>THEN], True)
