# cython: cdivision=True
"""Two published strategies. They are one formula with different weights."""

from libc.limits cimport INT_MIN
from libc.stdint cimport uint32_t

from .._engine cimport _kernel as kernel
from .._game._bot cimport CompiledBot, BotState
from .._engine._kernel cimport MAX_SIDES, MIN_SIDES, ROW, Board, Roll, Rulebook, Turn, bit, has
from .._core._public cimport publish
from .._core._rules cimport AFTER_STOP, AFTER_TURN, OUTCOME
from .._engine._dice cimport Move, length
from .._engine._position cimport Position
from .._game._referee cimport Referee

from copyreg import __newobj__

cdef enum:
    NEW_MARKER = 6  # what placing a marker costs a move
    WINNING_HOOKS = 1 << <int>AFTER_STOP | 1 << <int>AFTER_TURN | 1 << <int>OUTCOME
    EVEN_COLUMNS = 0x55555555


cdef struct Difficulty:  # added to the turn's score if all its columns are of one kind
    int odd, even, high, low


cdef class WeightedBot(CompiledBot):
    """WeightedBot()\n--\n
    The formula. A subclass sets the weights.
    """

    cdef int stop_weights[MAX_SIDES + 1][ROW]  # by the dice's sides, then by column
    cdef int move_weights[MAX_SIDES + 1][ROW]
    cdef Difficulty difficulty
    cdef int threshold

    def __init__(self):
        pass  # refuses arguments, which __cinit__ alone would ignore

    def __repr__(self):
        return f"{type(self).__name__}()"

    def __reduce__(self):
        return __newobj__, (type(self),), self.__getstate__()

    cdef unsigned choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) noexcept nogil:
        cdef const int* weights = self.move_weights[book.sides]
        cdef int candidate, score, best = 0, best_score = INT_MIN
        cdef unsigned first, second
        while offered:
            candidate = kernel.lowest(offered)
            offered &= offered - 1
            first, second = roll.steps[candidate][0], roll.steps[candidate][1]
            score = step_score(weights, turn.held, first)
            score += step_score(weights, turn.held | bit(first), second)
            best = candidate if score > best_score else best
            best_score = max(score, best_score)
        return best

    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil:
        cdef const int* weights = self.move_weights[at.book.sides]
        cdef int each, score, best = 0, best_score = INT_MIN
        cdef unsigned step
        cdef uint32_t held
        for each in range(count):
            score, held = 0, at.turn.held
            for step in range(length(moves[each])):
                score += step_score(weights, held, moves[each].steps[step])
                held |= bit(moves[each].steps[step])
            if score > best_score:
                best, best_score = each, score
        return best

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) noexcept nogil:
        return stopping_wins(book, board, turn) or has_enough(self, book, board, turn)

    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil:
        cdef Position after
        if has_enough(self, at.book, &at.board, &at.turn):
            return True
        if not kernel.topped(&at.turn):  # then only a variant can make stopping win
            if referee.chain.shipped if at.compiled else not referee.rules.hooked & WINNING_HOOKS:
                return False
        after = at[0]
        referee.stop(&after)
        return has(after.turn.outcome, at.turn.player)


cdef int set_weights(WeightedBot bot, tuple stop_weights, tuple move_weights) except -1:
    """Stretch the weights of columns 2 to 7 from each board's edge to its middle."""
    cdef int sides, column, from_edge, nearest
    for sides in range(MIN_SIDES, MAX_SIDES + 1):
        for column in range(2, 2 * sides + 1):
            from_edge = min(column - 2, 2 * sides - column)
            nearest = (10 * from_edge + sides - 1) // (2 * (sides - 1))
            bot.stop_weights[sides][column] = stop_weights[nearest]
            bot.move_weights[sides][column] = move_weights[nearest]
    return 0


cdef inline int step_score(const int* weights, uint32_t held, unsigned column) noexcept nogil:
    return weights[column] - NEW_MARKER * ((bit(column) & ~held) != 0)


cdef inline bint stopping_wins(
    const Rulebook* book, const Board* board, const Turn* turn
) noexcept nogil:
    if not kernel.topped(turn):
        return False
    cdef Board banked = board[0]
    cdef Turn following = turn[0]
    kernel.stop(book, &banked, &following)
    return has(following.outcome, turn.player)


cdef inline bint has_enough(
    WeightedBot bot, const Rulebook* book, const Board* board, const Turn* turn
) noexcept nogil:
    if turn.playable & ~turn.held:  # a marker can still be placed
        return False
    if not turn.playable:  # the next roll must bust
        return True
    cdef uint32_t held = turn.held, rest = turn.held
    cdef unsigned column, middle = book.sides + 1
    cdef int gained, score = 0
    while rest:
        column = kernel.lowest(rest)
        rest &= rest - 1
        gained = turn.reach[column] - board.banked[turn.player][column]
        score += (gained + 1) * bot.stop_weights[book.sides][column]
    score += bot.difficulty.odd * (held & EVEN_COLUMNS == 0)
    score += bot.difficulty.even * (held & EVEN_COLUMNS == held)
    score += bot.difficulty.high * (held >> middle << middle == held)
    score += bot.difficulty.low * (held >> middle + 1 == 0)
    return score >= bot.threshold


cdef class RuleOf28(WeightedBot):
    """RuleOf28()\n--\n
    Michael Keller's Rule of 28: score the turn's progress, and stop at 28 points.

    >>> bots.RuleOf28().choose_move(State().roll((1, 6, 3, 4)))
    (7, 7)
    """

    def __cinit__(self):
        set_weights(self, stop_weights=(6, 5, 4, 3, 2, 1), move_weights=(1, 2, 3, 4, 5, 6))
        self.difficulty = Difficulty(odd=2, even=-2, high=4, low=4)
        self.threshold = 28


cdef class GlennAloi(WeightedBot):
    """GlennAloi()\n--\n
    The Rule of 28 with the constant weights that Glenn and Aloi tuned for solitaire.

    >>> bots.GlennAloi().choose_move(State().roll((1, 1, 6, 6)))
    (2, 12)
    """

    def __cinit__(self):
        set_weights(self, stop_weights=(7, 7, 3, 2, 2, 1), move_weights=(7, 0, 2, 0, 4, 3))
        self.difficulty = Difficulty(odd=7, even=1, high=6, low=5)
        self.threshold = 29


publish(RuleOf28, "cantstop.bots.RuleOf28")
publish(GlennAloi, "cantstop.bots.GlennAloi")
