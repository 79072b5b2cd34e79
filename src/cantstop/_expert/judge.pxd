# cython: boundscheck=False, wraparound=False, cdivision=True
"""What stopping and rolling are worth, by two networks and the exact odds of a bust.

The board network values the board that a turn leaves. The turn network says by what factor one
more successful roll, and the best play after it, changes the value of stopping now.
"""

from cantstop._expert.inputs cimport InputRows, seated, show_board, show_turn
from cantstop._expert.network cimport OUTPUTS, Activity, Inputs, Network, exponential, run
from cantstop._engine._kernel cimport Board, Rulebook, Turn, bust_throws, may_stop, stop


cdef struct Evaluator:  # all that is known about one set of rules
    InputRows layout
    Network board_network
    Network turn_network
    float* risks  # the chance of a bust, by the mask of playable columns shifted down by 2
    int outcomes  # one for each player, and one more if the game can be drawn


cdef struct Worth:
    # The chance of each seat to win, then of a draw. In solitaire: the turns after this one.
    float of[OUTPUTS]


cdef struct Judge:  # for the positions of one turn
    const Evaluator* evaluator
    const Rulebook* book
    const Board* board
    int goal  # the outcome to play for: a win, or a draw once a win is out of reach
    Worth bust


cdef struct Prospect:  # of a position in DECIDE
    Worth stop
    Worth roll
    float risk
    bint may_stop
    bint final  # stopping ends the game
    Inputs inputs


cdef inline int count_outcomes(const Rulebook* book) noexcept nogil:
    return book.players + (book.players * (book.columns_to_win - 1) >= 2 * book.sides - 1)


cdef inline void list_risks(const Rulebook* book, float* risks) noexcept nogil:
    cdef Turn turn
    cdef unsigned mask
    for mask in range((book.columns >> 2) + 1):
        turn.playable = mask << 2
        risks[mask] = <float>bust_throws(book, &turn) / book.throw_count


cdef inline bint can_win(const Rulebook* book, const Board* board, int player) noexcept nogil:
    cdef int rival, left = 2 * book.sides - 1
    for rival in range(book.players):
        left -= board.claim_count[rival] * (rival != player)
    return left >= book.columns_to_win


cdef inline void rescale(
    const Evaluator* evaluator, const float* outputs, float strength, Worth* worth
) noexcept nogil:
    """Apply a network's outputs, which are logarithms of factors."""
    cdef float total = 0
    cdef int each
    for each in range(evaluator.outcomes):
        worth.of[each] *= exponential(outputs[each] * strength)
        total += worth.of[each]
    if evaluator.outcomes > 1:
        for each in range(evaluator.outcomes):
            worth.of[each] /= total


cdef inline void value_board(
    const Evaluator* evaluator,
    const Rulebook* book,
    const Board* board,
    int player,
    Inputs* inputs,
    Activity* activity,
    Worth* worth,
) noexcept nogil:
    """The worth of an unfinished board once a player's turn is over."""
    cdef int each
    show_board(&evaluator.layout, book, board, player, inputs)
    run(&evaluator.board_network, inputs, activity)
    for each in range(OUTPUTS):
        worth.of[each] = each < evaluator.outcomes
    if evaluator.outcomes > book.players:
        for each in range(book.players):
            worth.of[each] = can_win(book, board, seated(book, player, each))
    rescale(evaluator, activity.outputs, 1, worth)
    worth.of[0] += book.players == 1


cdef inline void value_success(
    const Evaluator* evaluator, const Prospect* prospect, Activity* activity, Worth* worth
) noexcept nogil:
    """The worth of rolling again, given that the roll does not bust."""
    run(&evaluator.turn_network, &prospect.inputs, activity)
    worth[0] = prospect.stop
    rescale(evaluator, activity.outputs, 0.25, worth)


cdef inline void value_ending(
    const Rulebook* book, unsigned outcome, int player, Worth* worth
) noexcept nogil:
    cdef int each
    for each in range(OUTPUTS):
        worth.of[each] = 0
    if book.players > 1:
        worth.of[book.players] = 1
        for each in range(book.players):
            if outcome >> seated(book, player, each) & 1:
                worth.of[each], worth.of[book.players] = 1, 0


cdef inline void begin_judging(
    Judge* judge, const Evaluator* evaluator, const Rulebook* book, const Board* board, int player
) noexcept nogil:
    cdef Inputs inputs
    cdef Activity activity
    judge.evaluator, judge.book, judge.board = evaluator, book, board
    judge.goal = 0 if can_win(book, board, player) else book.players
    value_board(evaluator, book, board, player, &inputs, &activity, &judge.bust)


cdef inline float merit(const Judge* judge, const Worth* worth) noexcept nogil:
    """The number that the player wants to be high."""
    return worth.of[judge.goal] if judge.book.players > 1 else -worth.of[0]


cdef inline float lead(const Judge* judge, float better, float worse) noexcept nogil:
    """How far one merit is above another, from -1 to 1, weighing more as the game is decided."""
    cdef float total = better + worse
    cdef float room = total * (2 - total) if judge.book.players > 1 else -total
    return (better - worse) / max(room, <float>1e-6)


cdef inline void take_risk(const Judge* judge, float risk, Worth* worth) noexcept nogil:
    cdef int each
    for each in range(OUTPUTS):
        worth.of[each] += risk * (judge.bust.of[each] - worth.of[each])


cdef inline void appraise(const Judge* judge, const Turn* turn, Prospect* prospect) noexcept nogil:
    """Value both choices of a position in DECIDE, without search."""
    cdef const Evaluator* evaluator = judge.evaluator
    cdef Board board = judge.board[0]
    cdef Turn after = turn[0]
    cdef Activity activity
    cdef float stake
    stop(judge.book, &board, &after)
    prospect.risk = evaluator.risks[turn.playable >> 2]
    prospect.may_stop = may_stop(judge.book, judge.board, turn)
    prospect.final = after.outcome != 0
    if prospect.final:
        value_ending(judge.book, after.outcome, turn.player, &prospect.stop)
        prospect.roll = prospect.stop
    else:
        value_board(
            evaluator, judge.book, &board, turn.player, &prospect.inputs, &activity, &prospect.stop
        )
        stake = lead(judge, merit(judge, &prospect.stop), merit(judge, &judge.bust))
        stake = max(stake, <float>0)
        show_turn(&evaluator.layout, judge.book, turn, stake, prospect.risk, &prospect.inputs)
        value_success(evaluator, prospect, &activity, &prospect.roll)
    take_risk(judge, prospect.risk, &prospect.roll)


cdef inline bint prefers_stop(const Judge* judge, const Prospect* prospect) noexcept nogil:
    # A certain bust only throws the markers away, so it is never played for.
    return prospect.may_stop and (
        prospect.final
        or prospect.risk == 1
        or merit(judge, &prospect.stop) >= merit(judge, &prospect.roll)
    )


cdef inline const Worth* best_of(const Judge* judge, const Prospect* prospect) noexcept nogil:
    return &prospect.stop if prefers_stop(judge, prospect) else &prospect.roll
