# cython: cdivision=True
"""Giving games in byte lanes their rules and their bots. `Games` begins as zeros."""

from libc.stdint cimport INT8_MAX, UINT8_MAX, UINT16_MAX, uint8_t
from libc.string cimport memcmp, memset

from .._engine cimport _kernel as kernel
from .._engine._kernel cimport Rulebook
from .._engine._random cimport throw_of
from ..bots._bots cimport KINDS, Formula, WeightedBot, kinds_of
from ..bots._bots cimport Random
from ._sweep cimport LANE_COLUMNS, NO_COLUMN, Games, LaneRules, Strategy, Vec


cdef inline bint board_fits(const Rulebook* book) noexcept:
    return 2 * book.sides - 1 <= LANE_COLUMNS and book.last <= 2 * book.sides


cdef inline void set_rules(Games* games, const Rulebook* book) noexcept:
    cdef LaneRules* rules = &games.rules
    cdef int column
    games.dice.sides = book.sides
    games.dice.inverse = UINT16_MAX // book.sides + 1
    games.dice.throw_count = book.throw_count
    games.dice.throw_of = throw_of
    rules.columns = 2 * book.sides - 1
    rules.players = book.players
    rules.markers = book.markers
    rules.columns_to_win = book.columns_to_win
    rules.jump = book.occupied == kernel.JUMP
    rules.no_stop = book.occupied == kernel.NO_STOP
    for column in range(16):
        memset(&rules.numbers[column], column, sizeof(Vec))
    for column in range(rules.columns):
        rules.top[column] = book.top[column + 2] or UINT8_MAX  # which no marker reaches in a gap
        memset(&rules.tops[column], rules.top[column], sizeof(Vec))
        games.kinds_of_column[column] = kinds_of(kernel.bit(column + 2), book.sides + 1)
    games.kinds_of_column[<int>NO_COLUMN] = kinds_of(0, book.sides + 1)


cdef inline bint read_strategy(Strategy* strategy, bot, const Rulebook* book) noexcept:
    """Return whether the bot is one that plays in lanes, with numbers that fit in bytes."""
    memset(strategy, 0, sizeof(Strategy))
    if isinstance(bot, Random):
        strategy.is_random = True
        strategy.stop_below = (<Random>bot).stop_below
        return True
    if not isinstance(bot, WeightedBot):
        return False
    cdef const Formula* formula = &(<WeightedBot>bot).formulas[book.sides]
    cdef int column, kinds, weight
    for column in range(2, 2 * book.sides + 1):
        weight = formula.move_weights[column]
        if 2 * max(abs(weight), abs(weight - formula.marker_cost)) > INT8_MAX:
            return False
        if formula.stop_weights[column] < 0:
            return False
        strategy.move_weights[column - 2] = <uint8_t>weight
        strategy.stop_weights[column - 2] = min(formula.stop_weights[column], UINT8_MAX)
    for kinds in range(KINDS):
        if formula.needed[kinds] > UINT8_MAX:
            return False
        strategy.needed[kinds] = max(formula.needed[kinds], 0)
    strategy.marker_cost = <uint8_t>formula.marker_cost
    return True


cdef inline int add_strategy(Games* games, bot, const Rulebook* book) noexcept:
    """The number of the strategy of a seat's bot, which `read_strategy` takes."""
    cdef Strategy* strategy = &games.strategies[games.strategy_count]
    cdef int alike = 0
    read_strategy(strategy, bot, book)
    while memcmp(&games.strategies[alike], strategy, sizeof(Strategy)):
        alike += 1
    games.strategy_count += alike == games.strategy_count
    games.any_random |= strategy.is_random
    games.any_published |= not strategy.is_random
    return alike
