# Showing a position to the networks, and running them.

cdef inline bint has_flags(const Judge* judge) noexcept nogil:
    cdef const Evaluator* evaluator = judge.evaluator
    return evaluator and evaluator.networks[TURN].row_count > evaluator.networks[TURN].extra


cdef int match_slots(Judge* judge, tuple keys, dict places) except -1:
    cdef int slot
    judge.slot_count = len(keys)
    for slot in range(judge.slot_count):
        judge.slots[slot] = places.get(keys[slot], -1)
    return 0


cdef int show_extras(
    Judge* judge, int network, const Position* at, const Board* board, int view, unsigned flags,
    Inputs* inputs
) except -1 nogil:
    """Add what only some rules need: the flags, the routes, the seat, and the variants' data."""
    cdef const Evaluator* evaluator = judge.evaluator
    cdef int slot, row = evaluator.networks[network].extra
    if has_flags(judge):
        show_flags(inputs, row, flags)
    if not evaluator.hooked:
        return 0
    if evaluator.routes.count:
        show_routes(
            &evaluator.routes, judge.book, judge.head, board, view,
            at.turn.held if network == TURN else 0, judge.standings, row + FLAG_ROWS, inputs,
        )
    row += route_rows(&evaluator.routes, judge.book.players)
    row += FLAG_ROWS + view * evaluator.view_rows
    show(inputs, row, 1, True)
    if has_data(at):
        return show_data(judge, at, row, inputs)
    for slot in range(judge.slot_count):
        if at.memory[slot] >= 0 and judge.slots[slot] >= 0:
            show_number(inputs, row, &evaluator.features[judge.slots[slot]], at.memory[slot])
    return 0


cdef int show_data(
    const Judge* judge, const Position* at, int row, Inputs* inputs
) except -1 with gil:
    cdef SharedBoard shared = <SharedBoard>at.origin
    if judge.slot_count:
        shared = (<Referee>judge.referee).state_at(at).shared
    for key, item in shared.data:
        show_item(judge.evaluator, key, item, row, inputs)
    return 0


cdef int show_item(const Evaluator* evaluator, place, item, int row, Inputs* inputs) except -1:
    if type(item) is tuple and item:
        for index, member in enumerate(<tuple>item):
            within = (*place, index) if type(place) is tuple else (place, index)
            show_item(evaluator, within, member, row, inputs)
        return 0
    number = (<dict>evaluator.places).get(place)
    if number is None:
        return 0
    if isinstance(item, int):
        show_number(inputs, row, &evaluator.features[<int>number], within_reason(item))
    elif (level := (<dict>evaluator.labels).get((number, item or None))) is not None:
        show(inputs, row + <int>level, 1, True)
    return 0


cdef void run(
    Judge* judge, int which, const Board* board, int view, Inputs* inputs, Activity* activity
) noexcept nogil:
    """Run a network on a board and some other inputs. Only what has changed is summed again."""
    cdef const Evaluator* evaluator = judge.evaluator
    cdef const Network* network = &evaluator.networks[which]
    cdef Accumulator* last = &judge.accumulators[which][view]
    cdef int others = inputs.count
    if last.ready:
        show_change(&evaluator.layout, judge.book, &last.board, board, view, inputs)
    else:
        show_board(&evaluator.layout, judge.book, board, view, inputs)
        memset(last.sums, 0, sizeof(last.sums))
    add_inputs(
        chosen_path, last.sums, last.sums, network.rows, inputs.each + others, inputs.count - others
    )
    last.board, last.ready = board[0], True
    add_inputs(chosen_path, activity.first, last.sums, network.rows, inputs.each, others)
    forward(chosen_path, network.dense, activity)


cdef inline int view_before(const Judge* judge, int player) noexcept nogil:
    """The start of a turn is seen from the seat before."""
    return seated(judge.book, player, judge.book.players - 1)


cdef inline unsigned phase_flag(unsigned phase) noexcept nogil:
    return 1u << min(phase, <unsigned>CHOOSE) >> 1


cdef inline int read_prior(
    const Judge* judge, const Position* at, const Board* board, Worth* prior
) except -1 nogil:
    if judge.head.goal == SCORE:
        return read_scores(judge, at, board, prior)
    set_prior(judge.head, judge.book, board, resigned_in(at), prior)
    return 0


cdef int value_start(
    Judge* judge, const Position* at, const Board* board, int player, unsigned phase, Worth* worth
) except -1 nogil:
    """The worth of a player's turn as it begins on some board, with the data of `at`."""
    cdef int view = view_before(judge, player)
    cdef Activity activity
    cdef Inputs inputs
    inputs.count = 0
    if judge.evaluator:
        show_extras(judge, BOARD, at, board, view, phase_flag(phase), &inputs)
        run(judge, BOARD, board, view, &inputs, &activity)
    else:
        guess_outputs(judge, board, view, activity.outputs)
    read_prior(judge, at, board, worth)
    apply_outputs(judge.head, judge.book, activity.outputs, view, strength_of(BOARD), worth)
    return 0


cdef int value_success(
    Judge* judge, const Position* at, const Board* banked, Prospect* prospect
) except -1 nogil:
    """Set `roll` to the worth of rolling again, given that the roll does not bust."""
    cdef const Head* head = judge.head
    cdef float base = merit(head, &prospect.base, prospect.aim)
    cdef Activity activity
    cdef Inputs inputs
    cdef Worth lost = prospect.bust
    if prospect.forgiven:  # the markers are still at stake, only later
        value_plain_bust(judge, at, &lost)
    prospect.stake = max(lead(head, base, merit(head, &lost, prospect.aim)), <float>0)
    prospect.roll = prospect.base
    if not judge.evaluator:
        guess_success(judge, at, prospect)
        return 0
    inputs.count = 0
    show_markers(judge, at, banked, prospect, &inputs)
    run(judge, TURN, banked, at.turn.player, &inputs, &activity)
    apply_outputs(
        head, judge.book, activity.outputs, at.turn.player, strength_of(TURN), &prospect.roll
    )
    return 0


cdef inline int show_markers(
    Judge* judge, const Position* at, const Board* banked, const Prospect* prospect, Inputs* inputs
) except -1 nogil:
    show_turn(&judge.evaluator.layout, &at.turn, prospect.stake, prospect.risk, inputs)
    return show_extras(judge, TURN, at, banked, at.turn.player, prospect.flags, inputs)


cdef int describe_start(
    Judge* judge, const Position* at, Inputs* inputs, Worth* prior
) except -1 nogil:
    """All that the board network sees of a turn's first position. It returns the view."""
    cdef int view = view_before(judge, at.turn.player)
    inputs.count = 0
    show_board(&judge.evaluator.layout, judge.book, &at.board, view, inputs)
    show_extras(judge, BOARD, at, &at.board, view, phase_flag(at.turn.phase), inputs)
    read_prior(judge, at, &at.board, prior)
    return view


cdef int describe_turn(
    Judge* judge, const Position* at, const Prospect* prospect, Inputs* inputs
) except -1 nogil:
    cdef Position banked = at[0]
    kernel.stop(judge.book, &banked.board, &banked.turn)
    inputs.count = 0
    show_board(&judge.evaluator.layout, judge.book, &banked.board, at.turn.player, inputs)
    show_markers(judge, at, &banked.board, prospect, inputs)
    return at.turn.player
