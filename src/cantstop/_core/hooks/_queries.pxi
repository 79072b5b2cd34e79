# The hooks that answer a question about a State, and what each may answer.

cdef enum:
    MAX_SCORE = 1_000_000_000  # either side of zero
    MAX_FEATURES = 1000
    MAX_FEATURE = 127
    MAX_LABEL = 40  # characters


cdef object checked_answer(Override override, State state, tuple arguments, answer):
    """An answer as a plain value. This depends on nothing that the cache's key might lack."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef Hook hook = override.hook
    if answer is arguments[len(arguments) - 1] and hook != OUTCOME:
        return answer
    if hook == CHOICES:
        return tuple(sorted(checked_names(override, answer)))
    try:
        if hook == OUTCOME:
            return 0 if answer is None else checked_outcome(book, answer)
        if hook == MOVES:
            return checked_moves(answer)
        if hook == LANDING:
            return integer(answer, "the height")
        if hook == MAY_STOP or hook == MAY_CLIMB:
            if not is_bool(answer):
                raise TypeError("it must return True or False")
            return bool(answer)
        if hook == SCORES:
            return checked_scores(book, answer)
        return checked_features(answer)
    except (TypeError, CantStopError) as error:
        raise bad_answer(override, answer, error) from None


cdef object asked_of_all(State state, Hook hook, answer):
    """Pass an answer through the overrides of a hook that takes nothing else."""
    cdef Rules rules = state.shared.rules
    cdef Py_ssize_t index
    for index in range(in_force(rules, hook)):
        answer = ask(override_of(rules, hook, index), state, (answer,))
    return answer


cdef bint stop_allowed(State state) except -1:
    if state.turn.phase != DECIDE or state.turn.outcome or must_roll(state):
        return False
    cdef bint allowed = kernel.may_stop(&state.shared.rules.book, &state.shared.board, &state.turn)
    if not is_hooked(state.shared.rules, MAY_STOP):
        return allowed
    return asked_of_all(state, MAY_STOP, allowed)


cdef tuple offered_choices(State state):
    if is_asked(state):
        return open_question(state)[<int>OPTIONS]
    if state.turn.outcome or not is_hooked(state.shared.rules, CHOICES):
        return ()
    return asked_of_all(state, CHOICES, ())


cdef tuple choices_of(State state):
    cdef tuple choices = offered_choices(state)
    if not choices and must_choose(state) and not in_a_hook(state.shared.rules, ANY_HOOK):
        names = ", ".join([type(variant).__name__ for variant in state.shared.rules.variants])
        raise VariantError(
            f"a choice is compulsory in {state!r}, but no choices hook offers one "
            f"(the variants: {names or 'none'})"
        )
    return choices


cdef tuple scores_of(State state):
    cdef int player, players = state.shared.rules.book.players
    claims = tuple([state.shared.board.claim_count[player] for player in range(players)])
    return asked_of_all(resumed(state), SCORES, claims)


cdef tuple checked_scores(const Rulebook* book, answer):
    cdef tuple scores = integers(answer, "scores", book.players)
    if len(scores) != book.players:
        raise CantStopError(f"it must give one score for each of the {book.players} players")
    for score in scores:
        bounded(score, "a score", -MAX_SCORE, MAX_SCORE)
    return scores


def features_of(state, player):
    """What the variants' `features` hooks show a player of their memory."""
    cdef State at = resumed(checked_state(state))
    cdef Rules rules = at.shared.rules
    cdef Override override
    cdef tuple features = ()
    player = bounded(player, "player", 0, rules.book.players - 1)
    for index in range(in_force(rules, FEATURES)):
        override = override_of(rules, FEATURES, index)
        features = ask(override, at, (player, features))
        if override.size < 0:
            override.size = len(features)
        if len(features) != override.size:
            problem = f"it must always give equally many, and has given {override.size}"
            raise bad_answer(override, features, problem)
    return features


cdef tuple checked_features(answer):
    cdef tuple features = sequence(answer, "features", MAX_FEATURES)
    if len(features) > MAX_FEATURES:
        raise CantStopError(f"that is more than {<int>MAX_FEATURES} features")
    return tuple([
        int(each) if is_bool(each) else bounded(each, "a feature", 0, MAX_FEATURE)
        for each in features
    ])


cdef object labels_of(State state):
    cdef Rules rules = state.shared.rules
    cdef Override override
    labels = read_only()
    for index in range(in_force(rules, LABELS)):
        override = override_of(rules, LABELS, index)
        answer = call_pure_hook(rules, override, (resumed(state), labels))
        try:
            labels = checked_labels(rules, answer)
        except (TypeError, CantStopError) as error:
            raise bad_answer(override, answer, error) from None
    return labels


cdef object checked_labels(Rules rules, answer):
    """In the order of the board, with a column's name before its spaces."""
    cdef dict found = {}
    for place, text in entries(answer, "labels", <int>ROW * (MAX_HEIGHT + 1)):
        if isinstance(place, tuple) and len(place) == 2:
            column = read_column(rules, place[0], CantStopError)
            place = column, bounded(place[1], "a height", 1, rules.book.top[column])
        else:
            place = (read_column(rules, place, CantStopError),)
        found[place] = checked_name(text, "a label", MAX_LABEL)
    labels = read_only()
    for place in sorted(found):
        PyDict_SetItem(labels, place if len(place) == 2 else place[0], found[place])
    return labels
