# Showing the variants' data and an open question to the networks, and noticing what has no rows.
#
# A value's place is its key, or within a tuple the key and the indices that lead to it. The parts
# of a question have places with negative indices, which no data has.

cdef enum:  # how well a value is seen, as bits
    SEEN = 0
    BEYOND = 1  # a count past those that training met, which is shown as the nearest of them
    UNMET = 2

cdef enum:
    FEWEST_OF_A_COUNT = 3  # numbers; fewer may be mere codes

cdef float MOST_BLIND = 0.01  # of a value that is given out
cdef tuple QUESTION_PLACES = (("", -1), ("", -2), ("", -3))


cdef inline bint is_shown_data(const Judge* judge) noexcept nogil:
    return judge.evaluator != NULL and judge.evaluator.hooked


cdef int check_data(Judge* judge, const Position* at) except -1 nogil:
    cdef Inputs inputs
    inputs.count = 0
    if is_shown_data(judge) and show_data(judge, at, 0, &inputs) & UNMET:
        with gil:
            raise unmet_error(judge)
    return 0


cdef int check_worth(const Judge* judge, const Worth* worth) except -1:
    if worth.of[<int>BLIND] > MOST_BLIND:
        raise unmet_error(judge)
    return 0


cdef object unmet_error(const Judge* judge):
    unmet = (<char*>judge.last_unmet).decode("utf-8", "ignore")
    return CantStopError(
        f"the model cannot judge this position: its training never met "
        f"{unmet}. If play can lead there, train on with "
        "cantstop.train(rules, effort, start=model)"
    )


cdef int note_unmet(Judge* judge, place, item) except -1:
    if judge.unmet:
        (<set>judge.unmet).add((place, item))
    if judge.unmet != NULL or place in QUESTION_PLACES:
        return 0
    key, *path = place if type(place) is tuple else (place,)
    indices = "".join([f"[{index}]" for index in path])
    cdef bytes text = f"data[{quoted(key)}]{indices} = {quoted(item)}".encode("utf-8", "replace")
    strncpy(judge.last_unmet, text, sizeof(judge.last_unmet) - 1)
    return 0


cdef tuple data_at(const Position* at):
    """The pairs in a Position's origin, without the agenda."""
    cdef SharedBoard origin = <SharedBoard>at.origin
    return origin.data[:len(origin.data) - origin.has_agenda]


cdef int match_slots(Judge* judge, tuple keys, dict places) except -1:
    cdef int slot
    judge.slot_count = len(keys)
    for slot in range(judge.slot_count):
        judge.slots[slot] = places.get(keys[slot], -1)
    return 0


cdef inline bint is_within(const Feature* feature, float number) noexcept nogil:
    return feature.count and feature.numbers[0] <= number <= feature.numbers[feature.count - 1]


cdef inline int show_data(
    Judge* judge, const Position* at, int row, Inputs* inputs
) except -1 nogil:
    cdef const Feature* feature
    cdef int slot, before = inputs.count
    if has_data(at):
        return show_pairs(judge, at, row, inputs)
    for slot in range(judge.slot_count):
        if at.memory[slot] >= 0:
            feature = &judge.evaluator.features[max(judge.slots[slot], 0)]
            if judge.slots[slot] < 0 or not is_within(feature, at.memory[slot]):
                inputs.count = before
                return show_pairs(judge, at, row, inputs)  # which can say what is amiss
            show_number(inputs, row, feature, at.memory[slot])
    return SEEN


cdef int show_pairs(Judge* judge, const Position* at, int row, Inputs* inputs) except -1 with gil:
    cdef SharedBoard shared = <SharedBoard>at.origin
    cdef int sight = SEEN
    if judge.slot_count:
        shared = (<Referee>judge.referee).state_at(at).shared
    for key, item in shared.data:
        if key is not None:
            sight |= show_item(judge, key, item, row, inputs)
    return sight


cdef int show_item(Judge* judge, place, item, int row, Inputs* inputs) except -1:
    cdef const Evaluator* evaluator = judge.evaluator
    cdef const Feature* feature
    cdef int sight = SEEN
    if type(item) is tuple and item:
        for index, member in enumerate(<tuple>item):
            within = (*place, index) if type(place) is tuple else (place, index)
            sight |= show_item(judge, within, member, row, inputs)
        return sight
    number = (<dict>evaluator.places).get(place)
    if number is None:
        sight = SEEN if evaluator.shipped else UNMET
    elif isinstance(item, int):
        feature = &evaluator.features[<int>number]
        show_number(inputs, row, feature, within_reason(item))
        if not is_within(feature, within_reason(item)):
            sight = BEYOND if feature.count >= FEWEST_OF_A_COUNT else UNMET
    elif (level := (<dict>evaluator.labels).get((number, item or None))) is not None:
        show(inputs, row + <int>level, 1, True)
    else:
        sight = UNMET
    if sight != SEEN:
        note_unmet(judge, place, item)
    return sight


cdef tuple parts_of_question(const Judge* judge, const Position* at):
    """What is asked of whom, and what waits for it; its options; and the questions in line."""
    questions, then, _ = agenda_of((<Referee>judge.referee).state_at(at))
    asker, topic, options, player, _, _ = questions[0]
    return f"{asker} {player} {then} {topic}", len(options), len(questions)


cdef bint knows_question(Judge* judge, const Position* at) except -1:
    cdef const Evaluator* evaluator = judge.evaluator
    if not is_shown_data(judge):
        return False
    number = (<dict>evaluator.places).get(QUESTION_PLACES[0])
    return (
        number is not None and (number, parts_of_question(judge, at)[0]) in <dict>evaluator.labels
    )


cdef int show_question(
    Judge* judge, const Position* at, int row, Inputs* inputs
) except -1 with gil:
    for place, part in zip(QUESTION_PLACES, parts_of_question(judge, at)):
        show_item(judge, place, part, row, inputs)
    return 0
