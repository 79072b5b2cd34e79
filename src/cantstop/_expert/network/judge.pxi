# What stopping and rolling are worth, without search. _network.pxd has the outline.

cdef extern from "Python.h":
    Py_ssize_t tuple_size "PyTuple_GET_SIZE" (PyObject* items) noexcept nogil  # it never changes

cdef enum:
    MAX_NESTING = 3  # forgiven busts in a row that are looked into, where no choice branches
    LOST_SOLITAIRE = 100  # the turns that a lost game counts as, without training
    SEEING_DICE = (
        1 << <int>AFTER_ADVANCE | 1 << <int>LANDING | 1 << <int>CHOICES | 1 << <int>AFTER_ROLL
        | 1 << <int>AFTER_TURN
    )


cdef int init_judge(
    Judge* judge, const Rulebook* book, Referee referee, const Evaluator* evaluator, bint trained,
    unsigned resigned=0
) except -1:
    judge.book, judge.trained = book, trained
    if referee is not None:
        judge.hooked, judge.entries = referee.rules.hooked, referee.entries
        judge.odds_vary = alters_busts(judge) or uses(judge, AFTER_BUST)
        judge.by_dice = judge.hooked & SEEING_DICE and not (
            referee.chain is not None and referee.chain.is_sparse
        )
        if evaluator:
            match_slots(judge, referee.keys, <dict>evaluator.places)
    init_head(&judge.formula_head, WIN if book.players > 1 else TURNS, book.players)
    use_evaluator(judge, evaluator, resigned)
    begin(judge, referee)
    return 0


cdef void begin(Judge* judge, Referee referee) noexcept nogil:
    judge.referee = NULL if referee is None else <void*>referee
    judge.salt += 1


cdef void use_evaluator(
    Judge* judge, const Evaluator* evaluator, unsigned resigned=0
) noexcept nogil:
    cdef int players = judge.book.players
    cdef unsigned absent = resigned if evaluator and evaluator.head.players < players else 0
    if judge.head and (judge.evaluator != evaluator or judge.absent != absent):
        clear_caches(judge)
    if not evaluator and not judge.formula.opening:
        fit_formula(judge)
    judge.evaluator, judge.absent = evaluator, absent
    judge.head = &evaluator.head if evaluator else &judge.formula_head
    if absent:
        judge.table_head, judge.head = evaluator.head, &judge.table_head
        judge.table_head.outcomes += players - evaluator.head.players
        judge.table_head.players = players


cdef void clear_caches(Judge* judge) noexcept nogil:
    cdef int each
    for each in range(MAX_PLAYERS):
        judge.accumulators[BOARD][each].ready = judge.accumulators[TURN][each].ready = False
    for each in range(CACHE_SIZE):
        judge.appraisals[each].key = judge.searches[each].key = 0
    judge.last_bust.key = judge.plain_bust.key = 0
    memset(judge.standings, 0, sizeof(judge.standings))
    memset(judge.claims, 0, sizeof(judge.claims))


cdef int aim_of(Judge* judge, const Position* at) noexcept nogil:
    cdef int player = actor(&at.turn)
    if judge.head.rules_out and not can_win(judge.book, &at.board, player):
        return judge.book.players
    if judge.evaluator != NULL and judge.head.goal == WIN and judge.evaluator.routes.count > 0:
        # The variants may allow some other way to win, so this player does not give that up.
        return player + <int>OR_DRAW * is_shut_out(
            &judge.evaluator.routes, judge.book, &at.board, judge.head.sides[player],
            &judge.claims[player],
        )
    return player


cdef int value_ending(Judge* judge, const Position* at, Worth* worth) except -1 nogil:
    cdef unsigned winners = at.turn.outcome & ~OVER
    cdef int player
    memset(worth, 0, sizeof(Worth))
    judge.met_loss |= not winners
    if judge.head.goal == SCORE:
        read_scores(judge, at, &at.board, worth)
    elif judge.head.goal == TURNS:
        worth.of[0] = 0 if winners else LOST_SOLITAIRE
    else:
        for player in range(judge.book.players):
            worth.of[player] = winners >> player & 1
        worth.of[judge.book.players] = not winners
    return 0


cdef inline bint is_won(const Judge* judge, const Position* at, int player) noexcept nogil:
    """Whether the game has ended in the best way that it could for a player."""
    return at.turn.outcome >> player & 1 and judge.head.goal != SCORE


cdef int value_next_turn(
    Judge* judge, const Position* at, const Board* board, Worth* worth
) except -1 nogil:
    """The worth of passing the dice on with some board, if no variant had a say in it."""
    cdef int player = seated(judge.book, at.turn.player, 1)
    while resigned_in(at) >> player & 1:
        player = seated(judge.book, player, 1)
    value_start(judge, at, board, player, ROLL, worth)
    worth.of[0] += judge.head.goal == TURNS
    return player


cdef int value_lost_turn(Judge* judge, const Position* at, Worth* worth) except -1 nogil:
    return value_next_turn(judge, at, &at.board, worth)


cdef inline int deepest_nesting(const Judge* judge) noexcept nogil:
    return 1 if uses(judge, CHOICES) else MAX_NESTING


cdef int value_result(
    Judge* judge, const Position* before, const Position* after, bint ended, int nested,
    Worth* worth
) except -1 nogil:
    """The worth of where a stop or a bust leads, which may be a turn that goes on."""
    cdef Rated rated
    if not ended and after.turn.phase < ASK and nested >= deepest_nesting(judge):
        return value_lost_turn(judge, after, worth)
    follow(judge, before, after, ended, Scope(0, 0, nested > 0, nested + 1), &rated)
    worth[0] = rated.worth
    return 0


cdef int value_bust(
    Judge* judge, const Position* at, unsigned roll, int nested, Prospect* prospect
) except -1 nogil:
    """Set `bust` to the worth of a roll that is expected to bust, and note what that ends."""
    cdef Worth* worth = &prospect.bust
    cdef Position after = at[0]
    cdef bint ended = switch.play_roll(judge.referee, &after, roll)
    if after.turn.outcome or not ended:
        prospect.fatal |= ended
        prospect.forgiven |= not ended
        return value_result(judge, at, &after, ended, nested, worth)
    cdef uint64_t key = key_for(judge, &after, nested)  # most busts in a turn lead to one place
    if judge.last_bust.key != key:
        value_result(judge, at, &after, ended, nested, worth)
        judge.last_bust.key, judge.last_bust.worth = key, worth[0]
    worth[0] = judge.last_bust.worth
    return 0


cdef int appraise(
    Judge* judge, const Position* at, int nested, Prospect* prospect
) except -1 nogil:
    """Value both options of a position in DECIDE, by the odds of the dice alone."""
    cdef uint64_t key = key_for(judge, at, nested)
    cdef Appraisal* known = &judge.appraisals[key % CACHE_SIZE]
    if known.key == key:
        prospect[0] = known.prospect
        return 0
    cdef Odds odds = odds_of(judge, at)[0]
    prospect.risk, prospect.fatal, prospect.forgiven = odds.risk, False, False
    if odds.risk and judge.referee:
        value_bust(judge, at, odds.roll, nested, prospect)
    else:
        value_plain_bust(judge, at, &prospect.bust)
    complete(judge, at, nested, prospect)
    known.key, known.prospect = key, prospect[0]
    return 0


cdef int value_plain_bust(Judge* judge, const Position* at, Worth* worth) except -1 nogil:
    """The same as `value_lost_turn`, remembered."""
    cdef Position after = at[0]
    kernel.pass_turn(judge.book, &after.board, &after.turn)
    cdef uint64_t key = key_for(judge, &after, at.turn.player)
    if judge.plain_bust.key != key:
        value_lost_turn(judge, at, worth)
        judge.plain_bust.key, judge.plain_bust.worth = key, worth[0]
    worth[0] = judge.plain_bust.worth
    return 0


cdef int complete(
    Judge* judge, const Position* at, int nested, Prospect* prospect
) except -1 nogil:
    """Fill in a Prospect that has its `risk` and its `bust`."""
    cdef Position banked = at[0], stopped
    cdef const Position* after = &banked
    cdef bint ended = True, usual = False
    kernel.stop(judge.book, &banked.board, &banked.turn)
    prospect.aim, prospect.stake = aim_of(judge, at), 0
    prospect.may_stop = switch.may_stop(judge.referee, at)
    prospect.wins = prospect.must_stop = False
    if prospect.may_stop:
        if judge.referee:
            stopped, after = at[0], &stopped
            ended = switch.play_stop(judge.referee, &stopped)
        value_result(judge, at, after, ended, nested, &prospect.stop)
        usual = ended and not after.turn.outcome
        prospect.wins = is_won(judge, after, at.turn.player)
        prospect.fatal |= after.turn.outcome != 0
        prospect.must_stop = prospect.risk == 1 and not dodges_stop(judge, after, prospect)
    prospect.flags = (
        (STOP_BARRED if not prospect.may_stop else 0 if usual else STOP_UNUSUAL)
        | ENOUGH_COLUMNS * (banked.turn.outcome >> at.turn.player & 1)
    )
    if prospect.wins or prospect.risk == 1:
        prospect.roll = prospect.stop if prospect.wins else prospect.bust
    elif prospect.flags == STOP_BARRED | ENOUGH_COLUMNS and not has_flags(judge):
        value_ending(judge, &banked, &prospect.roll)  # these networks have never seen the like
    else:
        # Networks that do not know the variants expect the plain game's stop.
        if usual and (judge.trained or after == &banked or is_alike(after, &banked)):
            prospect.base = prospect.stop
        else:
            value_next_turn(judge, at, &banked.board, &prospect.base)
        value_success(judge, at, &banked.board, prospect)
    blend(&prospect.roll, &prospect.bust, prospect.risk)
    if not prospect.may_stop:
        prospect.stop = prospect.bust
    return 0


cdef inline bint is_alike(const Position* one, const Position* other) noexcept nogil:
    cdef bint same_board = not memcmp(&one.board, &other.board, sizeof(Board))
    return same_board and one.turn.player == other.turn.player


cdef bint dodges_stop(
    const Judge* judge, const Position* stopped, const Prospect* prospect
) noexcept nogil:
    """Whether a certain bust is clearly better. To take it on a doubt could stall the game."""
    cdef float gain = (
        merit(judge.head, &prospect.bust, prospect.aim)
        - merit(judge.head, &prospect.stop, prospect.aim)
    )
    if stopped.turn.outcome:
        return gain > 0 and (
            stopped.turn.outcome != OVER or stopped.board.claimed != judge.book.columns
        )
    return judge.trained and judge.evaluator and judge.evaluator.hooked and (
        gain > <float>0.02 * judge.head.scale
    )


cdef bint prefers_stop(const Judge* judge, const Prospect* prospect) noexcept nogil:
    return prospect.may_stop and (
        prospect.wins
        or prospect.must_stop
        or merit(judge.head, &prospect.stop, prospect.aim)
        >= merit(judge.head, &prospect.roll, prospect.aim)
    )
