# cython: boundscheck=False, wraparound=False, cdivision=True
"""A stand-in for the networks, under rules that none was trained for.

A column's score falls by a fixed share for each roll that its climb would still take. Only
differences between scores mean anything. The constants were tuned on the standard board.
"""

from libc.string cimport memset

from cantstop._expert.judge cimport Judge, Prospect, Worth, merit
from cantstop._expert.network cimport exponential
from cantstop._engine._kernel cimport ROW, Board, Rulebook, Turn, bust_throws, has, may_stop, topped


cdef struct Formula:
    float rates[ROW]  # about how many steps a roll offers on each column
    float decays[ROW]  # a step multiplies a column's score by e to this power


cdef inline void fit_formula(const Rulebook* book, Formula* formula) noexcept nogil:
    cdef float miss, pace = 0
    cdef int column, sides = book.sides
    for column in range(2, 2 * sides + 1):
        miss = 1 - <float>min(column - 1, 2 * sides + 1 - column) / (sides * sides)
        miss = miss * miss * miss
        formula.rates[column] = 1 - miss * miss  # four dice make six pairs
        pace += formula.rates[column] / book.top[column] / (2 * sides - 1)
    for column in range(2, 2 * sides + 1):
        # The cap keeps a step worth something at the foot of a column far taller than the rest.
        formula.decays[column] = min(
            <float>1.7 * pace / formula.rates[column], <float>4 / book.top[column]
        )


cdef inline float column_score(
    const Rulebook* book, const Formula* formula, int column, int height
) noexcept nogil:
    return exponential((height - book.top[column]) * formula.decays[column])


cdef inline float score(
    const Rulebook* book,
    const Formula* formula,
    const Board* board,
    int player,
    const unsigned char* heights,
) noexcept nogil:
    """The player's score at these heights, less the mean of the rivals'."""
    cdef float total = 0
    cdef int column, rival
    for column in range(2, 2 * book.sides + 1):
        if heights[column] == book.top[column]:
            total += <float>1.15
        elif has(board.claimed, column):
            total -= <float>1.15 / (book.players - 1)
        else:
            total += column_score(book, formula, column, heights[column])
            for rival in range(book.players):
                if rival != player:
                    total -= column_score(
                        book, formula, column, board.banked[rival][column]
                    ) / (book.players - 1)
    return total


cdef inline void set_merit(const Judge* judge, Worth* worth, float value) noexcept nogil:
    memset(worth, 0, sizeof(Worth))
    worth.of[0] = value if judge.book.players > 1 else -value


cdef inline void begin_guessing(
    Judge* judge, const Formula* formula, const Rulebook* book, const Board* board, int player
) noexcept nogil:
    judge.evaluator, judge.book, judge.board, judge.goal = NULL, book, board, 0
    set_merit(judge, &judge.bust, score(book, formula, board, player, board.banked[player]))


cdef inline float mean_step(
    const Rulebook* book, const Formula* formula, const Turn* turn, unsigned columns
) noexcept nogil:
    """What a step on one of these columns adds to the score, weighted by their odds."""
    cdef float total = 0, rates = 1e-9
    cdef int column
    for column in range(2, 2 * book.sides + 1):
        if has(columns, column):
            rates += formula.rates[column]
            total += formula.rates[column] * (
                column_score(book, formula, column, turn.reach[column] + 1)
                - column_score(book, formula, column, turn.reach[column])
            )
    return total / rates


cdef inline void guess(
    const Judge* judge, const Formula* formula, const Turn* turn, Prospect* prospect
) noexcept nogil:
    """Fill in a prospect as `appraise` does, with scores in place of chances."""
    cdef const Rulebook* book = judge.book
    cdef const Board* board = judge.board
    cdef float bust = merit(judge, &judge.bust)
    cdef float now = score(book, formula, board, turn.player, turn.reach)
    cdef float step = <float>1.42 * mean_step(book, formula, turn, turn.playable)
    cdef float ahead, kept, later_risk
    cdef Turn placed = turn[0]
    cdef int column, _, free = 0, claims = board.claim_count[turn.player]
    for column in range(2, ROW):
        claims += has(topped(turn), column)
        free += has(turn.playable & ~turn.held, column)
    free = min(free, turn.free)  # a marker with no column to go to is no help
    prospect.final = claims >= book.columns_to_win and topped(turn)
    prospect.may_stop = may_stop(book, board, turn)
    prospect.risk = later_risk = <float>bust_throws(book, turn) / book.throw_count
    # What is at stake after the next roll. Each free marker is good for some safe steps.
    ahead = now - bust + step * (1 + free)
    if free:
        placed.playable &= turn.held
        kept = <float>bust_throws(book, &placed) / book.throw_count
        for _ in range(free):
            kept *= <float>0.6
        later_risk = max(later_risk, kept)
    # Go on while a roll gains more than it risks.
    kept = 1 - prospect.risk
    for _ in range(30):
        if (1 - later_risk) * (ahead + step) <= ahead:
            break
        kept, ahead = kept * (1 - later_risk), ahead + step
    set_merit(judge, &prospect.stop, now)
    set_merit(judge, &prospect.roll, bust + kept * ahead)
