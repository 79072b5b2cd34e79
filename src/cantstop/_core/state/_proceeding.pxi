# What follows an action under rules that interrupt: the end of a turn, questions, the beginning of
# the next turn, and a bust or a stop that has waited.

cdef enum:
    ACTING_HOOKS = AFTER_HOOKS | INTERRUPTING


@cython.final
@cython.internal
@cython.freelist(4)
cdef class Line:  # the agenda while hooks run, since they do not see it
    cdef tuple questions
    cdef object then
    cdef Py_ssize_t earlier  # how many of the questions were waiting before the last step
    cdef bint passed  # the last step was a bust or a forfeit, which can lead from ROLL to ROLL
    cdef tuple settled  # for `settled_by`


cdef inline Line line_for(Rules rules):
    """An empty Line; None for rules that need none."""
    if not rules.interrupts:
        return None
    cdef Line line = Line.__new__(Line)
    line.questions = line.settled = ()
    return line


cdef Line line_of(State state):
    cdef Line line = line_for(state.shared.rules)
    if is_asked(state):
        line.questions, line.then = agenda_in(state.shared)[:<int>MUST_ROLL]
    return line


cdef State taken_off(State state, Line line):
    """A hook's answer, with its questions put in line."""
    cdef tuple agenda = agenda_in(state.shared)
    if line is None or agenda[<int>THEN] is None and not is_asked(state):
        return state
    line.questions += <tuple>agenda[<int>QUESTIONS]
    check_line(state.shared.rules, line.questions)
    if agenda[<int>THEN] is THEN_TURN:  # the hook has ended the turn by an action
        line.passed = True
    elif agenda[<int>THEN] is THEN_STOP and line.then is None:
        line.then = THEN_STOP
    return resumed(state)


cdef State answered(State state, Line line, str answer):
    """Give the first question in line its answer."""
    cdef Rules rules = state.shared.rules
    cdef tuple question = line.questions[0]
    cdef Override override = answerer_of(rules, question)
    line.questions = line.questions[1:]
    line.earlier = len(line.questions)
    return amended_by(rules, override, (question[<int>TOPIC], answer, state), line)


cdef State proceeded(State before, State state, Line line):
    """Go on from what one step has made of `before`, until a player or chance must act."""
    cdef Rules rules = state.shared.rules
    # An action inside a hook leaves the turn's hooks to the action that called that hook.
    cdef bint inner = in_a_hook(rules, ACTING_HOOKS), ended = False
    for _ in range(MAX_IN_A_ROW):
        if line.then is not THEN_TURN and ends_turn(&before.turn, &state.turn, line.passed):
            line.questions, line.then = line.questions[line.earlier:], None  # they lapse with it
            if not (inner or state.turn.outcome):
                state = amended(rules, AFTER_TURN, (before,), state, line)
            if ends_turn(&before.turn, &state.turn, line.passed):
                ended, line.then = True, THEN_TURN
        before, line.passed, line.earlier = state, False, len(line.questions)
        if state.turn.outcome:
            break
        if line.questions:
            asked = (<tuple>line.questions[0])[<int>ASKED]
            if asked is None or not has(state.shared.resigned, asked):
                break
            state = answered(state, line, (<tuple>line.questions[0])[<int>DEFAULT])
        elif line.then is THEN_TURN:
            if inner or in_a_hook(rules, 1u << <int>SETUP):
                break
            line.then = None
            state = amended(rules, BEFORE_TURN, (), state, line)
        elif awaits_move(state) and busts(state, state.turn.roll):
            before = without_dice(state)
            state = busted(before, state.turn.roll, line)
        elif line.then is THEN_STOP:
            line.then = None
            if stop_allowed(state):
                state = banked(state, line)
        else:
            break
    else:
        raise VariantError(
            f"play does not go on under {names_of(rules, ACTING_HOOKS)}: after "
            f"{<int>MAX_IN_A_ROW:,} steps, still nobody can act in {state!r}"
        )
    if line.questions or line.then or line.settled or ended or bears_notes(state.shared):
        state = with_agenda(state, line.questions, line.then, must_roll(state))
        state.shared.ended = ended
        if line.settled:
            views_of(state.shared)[<int>SETTLED] = line.settled
    return playable(state)


cdef inline bint bears_notes(SharedBoard shared) except -1:
    """Whether a board tells of the action that made it, which the next State must not repeat."""
    return shared.ended or shared.views is not None and shared.views[<int>SETTLED] is not None


cdef inline State unnoted(State state):
    return with_agenda(state, (), None, False) if bears_notes(state.shared) else state


cdef int record(Line line, str kind, State before, dice) except -1:
    if line is not None:  # on a board of its own, or each State would keep all the earlier ones
        line.settled += ((kind, state_of(copy_of(before.shared), &before.turn), dice),)
    return 0


cdef State without_dice(State state):
    state = state_of(state.shared, &state.turn)
    state.turn.roll, state.turn.phase = 0, resting_phase(&state.turn)
    return state


cdef State after_answer(State state, str answer):
    cdef Line line = line_of(state)
    cdef State before = resumed(state)
    cdef State after = proceeded(before, answered(before, line, answer), line)
    if is_asked(after):
        streak = (views_of(state.shared)[<int>STREAK] or 1) + 1
        if streak > MAX_IN_A_ROW:
            problem = f"that would be more than {<int>MAX_IN_A_ROW:,} questions in a row"
            raise bad_question(after.shared.rules, open_question(after), problem)
        views_of(after.shared)[<int>STREAK] = streak
    return after


cdef str names_of(Rules rules, unsigned hooks):
    """The variants that override any of some hooks."""
    cdef Override override
    names = [
        type(override.variant).__name__
        for chain in rules.overrides for override in chain if hooks >> <int>override.hook & 1
    ]
    return " and ".join(dict.fromkeys(names))


cdef bint turn_ended(State before, State after, bint passed) noexcept:
    if after.shared.rules.interrupts:
        return after.shared.ended or after.turn.outcome
    return ends_turn(&before.turn, &after.turn, passed)


def turn_has_ended(before, after, bint passed):
    """Whether an action ended a turn. `passed` says that it was a roll or a forfeit."""
    return turn_ended(checked_state(before), checked_state(after), passed)


def settled_by(after):
    """Under rules that interrupt, the busts and stops that the action which made a State settled:
    each as "bust" or "stop", the play that it was settled from, and the dice of a bust."""
    cdef SharedBoard shared = checked_state(after).shared
    return shared.views and shared.views[<int>SETTLED] or ()
