# A State's agenda: the questions that wait, what follows them, and whether the mover must roll.
#
# It stands in `SharedBoard.data` as a last pair (None, (questions, then, must_roll, phase)), so it
# costs other States nothing, and whatever compares or keeps the data does the same for it. While a
# question is open, the Turn's phase is ASK or DRAW, and the agenda has the one that it interrupted.

cdef enum:
    MAX_WAITING = 100  # questions in line
    MAX_IN_A_ROW = 1000  # questions, or steps of the engine, with no other action between them
    MAX_WEIGHT = 1_000_000_000  # of a draw's options together

cdef enum:  # the parts of an agenda
    QUESTIONS, THEN, MUST_ROLL, INTERRUPTED

cdef enum:  # the parts of a question; ASKER is an index into the Rules' variants
    ASKER, TOPIC, OPTIONS, ASKED, DEFAULT, WEIGHTS

cdef str THEN_TURN = "turn"  # a turn is to begin
cdef str THEN_STOP = "stop"  # the mover has asked to stop
cdef tuple NO_AGENDA = ((), None, False, None)


cdef inline bint is_asked(State state) noexcept:
    return state.turn.phase >= ASK


cdef inline tuple agenda_in(SharedBoard shared):
    return <tuple>(<tuple>shared.data[len(shared.data) - 1])[1] if shared.has_agenda else NO_AGENDA


cdef inline tuple data_in(SharedBoard shared):
    return shared.data[:len(shared.data) - 1] if shared.has_agenda else shared.data


cdef inline tuple open_question(State state):
    return <tuple>(<tuple>agenda_in(state.shared)[<int>QUESTIONS])[0]


cdef inline bint must_roll(State state) except -1:
    return state.shared.has_agenda and agenda_in(state.shared)[<int>MUST_ROLL] is True


cdef inline int phase_of_play(State state) except -1:
    return agenda_in(state.shared)[<int>INTERRUPTED] if is_asked(state) else state.turn.phase


cdef State with_agenda(State state, tuple questions, then, bint must):
    """A State on a board of its own, with another agenda. A finished game has none."""
    cdef SharedBoard old = state.shared
    cdef tuple data = data_in(old)
    cdef int phase = phase_of_play(state)
    must = must and (phase == DECIDE or phase == CHOOSE)
    if state.turn.outcome:
        questions = ()
    elif questions or must or then is not None:
        data += ((None, (questions, then, must, phase if questions else None)),)
    state = state_of(share(old.rules, &old.board, data, old.resigned), &state.turn)
    state.shared.goes_on = old.goes_on
    state.turn.phase, state.turn.asked = phase, 0
    if questions:
        asked = (<tuple>questions[0])[<int>ASKED]
        state.turn.phase = DRAW if asked is None else ASK
        state.turn.asked = asked or 0
    return state


cdef inline State resumed(State state):
    """Play as it was interrupted, which is all that hooks see."""
    return with_agenda(state, (), None, must_roll(state)) if state.shared.has_agenda else state


cdef inline State cleared(State state):
    return with_agenda(state, (), None, False) if state.shared.has_agenda else state


cdef State with_question(State state, tuple question):
    cdef tuple agenda = agenda_in(state.shared)
    cdef tuple questions = <tuple>agenda[<int>QUESTIONS] + (question,)
    if state.turn.outcome:
        return state
    check_line(state.shared.rules, questions)
    return with_agenda(state, questions, agenda[<int>THEN], agenda[<int>MUST_ROLL])


cdef int check_line(Rules rules, questions) except -1:
    if len(questions) > MAX_WAITING:
        raise bad_question(rules, questions[-1], f"at most {<int>MAX_WAITING} questions may wait")
    return 0


cdef object bad_question(Rules rules, tuple question, problem):
    name = type(rules.variants[question[<int>ASKER]]).__name__
    return VariantError(f"{name} cannot ask {show(question[<int>TOPIC])}: {problem}")


cdef int asker_of(Rules rules, variant) except -1:
    """A variant's place in the rules. Equal variants give equal answers, so the first serves."""
    cdef tuple variants = variants_of(rules), identities = rules.identities
    cdef Py_ssize_t index
    for index in range(len(variants)):
        if variants[index] is variant:
            return identities.index(identities[index]) if index else 0
    if not isinstance(variant, Variant):
        raise TypeError(f"a question begins with the variant that asks it, not {show(variant)}")
    identity = identity_of(variant, hooks_of(variant))
    if identity not in identities:
        raise VariantError(f"{show(variant)} cannot ask: it is not among the rules' variants")
    return identities.index(identity)


cdef Override answerer_of(Rules rules, tuple question):
    cdef Override override
    variant = variants_of(rules)[question[<int>ASKER]]
    for override in <tuple>rules.overrides[<int>AFTER_ANSWER]:
        if override.variant is variant:
            return override
    raise bad_question(rules, question, "it has no after_answer hook to take the answer")


cdef tuple checked_question(
    State state, int asker, topic, options, player, default, weights, unsigned gone
):
    """A question in its plain form. A draw has `weights`; the players in `gone` cannot be asked."""
    cdef Rules rules = state.shared.rules
    answerer_of(rules, (asker, topic))
    try:
        topic, options = checked_name(topic, "a topic"), checked_options(options)
        default = options[0] if default is None else checked_name(default, "the default")
        if default not in options:
            raise CantStopError(f"the default {show(default)} is not among {show(options)}")
        if weights is None:
            player = bounded(player, "the player", 0, rules.book.players - 1)
            if has(gone, player):
                raise CantStopError(f"player {player} has left the game")
        else:
            weights = checked_weights(weights, len(options))
            if player is not None or default != options[0]:
                raise CantStopError("a draw has no player, and its default is the first option")
    except (TypeError, CantStopError) as error:
        raise bad_question(rules, (asker, topic), error) from None
    return asker, topic, options, player, default, weights


cdef tuple checked_options(given):
    options = given if isinstance(given, (set, frozenset)) else listed(given, MAX_CHOICES)
    if type(options) is not tuple:
        raise TypeError(f"the options must be strings in an order, as in a list, not {show(given)}")
    if not 1 <= len(options) <= MAX_CHOICES:
        raise CantStopError(f"it needs 1 to {<int>MAX_CHOICES} options")
    options = tuple([checked_name(option, "an option") for option in <tuple>options])
    if len(set(options)) < len(options):
        raise CantStopError(f"an option stands twice in {show(options)}")
    return options


cdef tuple checked_weights(given, Py_ssize_t count):
    cdef tuple weights = integers(given, "the weights", count)
    if len(weights) != count:
        raise CantStopError("each option needs one weight")
    if min(weights) < 1 or sum(weights) > MAX_WEIGHT:
        raise CantStopError(
            f"each weight is 1 or more, and together they are at most {<int>MAX_WEIGHT:,}, "
            f"unlike {show(weights)}"
        )
    return weights


cdef State with_draw(State state, variant, topic, weights):
    cdef Rules rules = state.shared.rules
    cdef int asker = asker_of(rules, variant)
    try:
        pairs = entries(weights, "the options of a draw", MAX_CHOICES)
    except TypeError as error:
        raise bad_question(rules, (asker, topic), error) from None
    options, weights = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    question = checked_question(state, asker, topic, options, None, None, weights, 0)
    return with_question(state, question)


cdef State with_stored_agenda(State state, stored):
    """A State with what `agenda_of` gave, which may have been edited since."""
    cdef Rules rules = state.shared.rules
    cdef list questions = []
    cdef unsigned gone
    try:
        given, then, must = sequence(stored, "an agenda", 3)
        for each in sequence(given, "the questions", MAX_WAITING):
            asker, topic, options, player, default, weights = sequence(each, "a question", 6)
            if not 0 <= integer(asker, "a question's variant") < len(rules.variants):
                raise CantStopError(f"the rules have no variant {show(asker)} to ask {show(topic)}")
            # One who has left keeps their place further back, until the default is taken.
            gone = 0 if questions else state.shared.resigned
            asker = asker_of(rules, rules.variants[asker])
            questions.append(
                checked_question(state, asker, topic, options, player, default, weights, gone)
            )
        check_line(rules, questions)
    except (TypeError, ValueError) as error:
        raise InvalidStateError(str(error)) from None
    if state.turn.outcome:
        raise InvalidStateError("a finished game waits for no question and no roll")
    if then not in (None, THEN_TURN, THEN_STOP) or then is not None and not questions:
        raise InvalidStateError(f"{show(then)} cannot follow here: a question must wait first")
    if type(must) is not bool or must and state.turn.phase != DECIDE and state.turn.phase != CHOOSE:
        raise InvalidStateError("only a player who has yet to roll or stop can be made to roll")
    then = THEN_TURN if then == THEN_TURN else THEN_STOP if then == THEN_STOP else None
    return with_agenda(state, tuple(questions), then, must)


cdef tuple weights_of(State state):
    return open_question(state)[<int>WEIGHTS] if is_asked(state) else None


cdef str drawn_answer(State state, SeededDice* dice):
    cdef tuple question = open_question(state), weights = question[<int>WEIGHTS]
    cdef int64_t left = next_draw(dice, sum(weights))
    cdef Py_ssize_t index = -1
    while left >= 0:
        index += 1
        left -= <int64_t>weights[index]
    return (<tuple>question[<int>OPTIONS])[index]


def seeded_answer(state, uint64_t seed, uint64_t n):
    """The answer to the open draw, if it is a seed's n-th, counting from 0."""
    cdef SeededDice dice = SeededDice(key_of(seed), 0, n)
    if checked_state(state).turn.phase != DRAW:
        raise IllegalActionError("cannot draw: no draw is open", "wrong_phase")
    return drawn_answer(state, &dice)


def agenda_of(state):
    """None, or (questions, then, must_roll) as plain values."""
    cdef SharedBoard shared = checked_state(state).shared
    return agenda_in(shared)[:<int>INTERRUPTED] if shared.has_agenda else None


def interrupted(state):
    """The State without its questions."""
    return resumed(checked_state(state))


def interrupts(Rules rules not None):
    """Whether a hook may put a question, or act between the engine's steps."""
    return rules.interrupts
