# Showing a position to the networks, and running them.

cdef inline bint has_flags(const Judge* judge) noexcept nogil:
    cdef const Evaluator* evaluator = judge.evaluator
    return evaluator and evaluator.networks[TURN].row_count > evaluator.networks[TURN].extra


cdef int show_extras(
    Judge* judge, int network, const Position* at, const Board* board, int view, unsigned flags,
    Inputs* inputs
) except -1 nogil:
    """Add what only some rules need: the flags, the routes, the seat, and the variants' data.

    It returns whether the data holds anything that has no rows.
    """
    cdef const Evaluator* evaluator = judge.evaluator
    cdef int row = evaluator.networks[network].extra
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
    if network == TURN and at.turn.phase >= ASK:
        show_question(judge, at, row, inputs)
    return show_data(judge, at, row, inputs) != SEEN


cdef inline void run(
    Judge* judge, int which, const Board* board, int view, Inputs* inputs, Activity* activity
) noexcept nogil:
    """Run a network on a board and some other inputs."""
    if judge.absent:
        run_for_the_rest(judge, which, board, view, inputs, activity)
    else:
        run_as_seated(judge, which, board, view, inputs, activity)


cdef void run_for_the_rest(
    Judge* judge, int which, const Board* board, int view, Inputs* inputs, Activity* activity
) noexcept nogil:
    """Seat those who are left at a smaller table, and give the outputs by their real seats.

    A column that one of the absent has claimed shows as one on which nobody has a token.
    """
    cdef const Rulebook* book = judge.book
    cdef float outputs[OUTPUTS]
    cdef Board smaller
    cdef int player, seat, left = 0, own = 0
    memset(&smaller, 0, sizeof(Board))
    for player in range(book.players):
        if not judge.absent >> player & 1:
            memcpy(smaller.banked[left], board.banked[player], ROW)
            smaller.claim_count[left] = board.claim_count[player]
            own = left if player == view else own
            left += 1
    run_as_seated(judge, which, &smaller, own, inputs, activity)
    memcpy(outputs, activity.outputs, sizeof(outputs))
    left = 0
    for seat in range(book.players):
        activity.outputs[seat] = 0
        if not judge.absent >> seated(book, view, seat) & 1:
            activity.outputs[seat] = outputs[left]
            left += 1
    activity.outputs[book.players] = outputs[left]  # a draw


cdef void run_as_seated(
    Judge* judge, int which, const Board* board, int view, Inputs* inputs, Activity* activity
) noexcept nogil:
    """Only what has changed on the board is summed again."""
    cdef const Evaluator* evaluator = judge.evaluator
    cdef const Network* network = &evaluator.networks[which]
    cdef Accumulator* last = &judge.accumulators[which][view]
    cdef int others = inputs.count
    if last.ready:
        show_change(&evaluator.layout, evaluator.book, &last.board, board, view, inputs)
    else:
        show_board(&evaluator.layout, evaluator.book, board, view, inputs)
        memset(last.sums, 0, sizeof(last.sums))
    add_inputs(
        chosen_path, last.sums, last.sums, network.rows, inputs.each + others, inputs.count - others
    )
    last.board, last.ready = board[0], True
    add_inputs(chosen_path, activity.first, last.sums, network.rows, inputs.each, others)
    forward(chosen_path, network.dense, activity)


cdef inline int view_before(const Judge* judge, int player) noexcept nogil:
    """The start of a turn is seen from the seat before."""
    player = seated(judge.book, player, judge.book.players - 1)
    while judge.absent >> player & 1:
        player = seated(judge.book, player, judge.book.players - 1)
    return player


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
    cdef bint blind = False
    inputs.count = 0
    if judge.evaluator:
        blind = show_extras(judge, BOARD, at, board, view, phase_flag(phase), &inputs)
        run(judge, BOARD, board, view, &inputs, &activity)
    else:
        guess_outputs(judge, board, view, activity.outputs)
    read_prior(judge, at, board, worth)
    apply_outputs(judge.head, judge.book, activity.outputs, view, strength_of(BOARD), worth)
    if blind:
        worth.of[<int>BLIND] = 1
    return 0


cdef inline float stake_of(
    const Judge* judge, const Prospect* prospect, const Worth* lost
) noexcept nogil:
    cdef float base = merit(judge.head, &prospect.base, prospect.aim)
    return max(lead(judge.head, base, merit(judge.head, lost, prospect.aim)), <float>0)


cdef int value_success(
    Judge* judge, const Position* at, const Board* banked, Prospect* prospect
) except -1 nogil:
    """Set `roll` to the worth of rolling again, given that the roll does not bust."""
    cdef const Head* head = judge.head
    cdef Activity activity
    cdef Inputs inputs
    cdef Worth lost = prospect.bust
    if prospect.forgiven:  # the markers are still at stake, only later
        value_plain_bust(judge, at, &lost)
    prospect.stake = stake_of(judge, prospect, &lost)
    prospect.roll = prospect.base
    if not judge.evaluator:
        guess_success(judge, at, prospect)
        return 0
    inputs.count = 0
    if show_markers(judge, at, banked, prospect, &inputs):
        prospect.roll.of[<int>BLIND] = 1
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
