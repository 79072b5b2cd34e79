# Reading the board and the dice of some Rules.

cdef enum:
    MAX_ROLLS = 5000  # distinct ones


cdef tuple read_heights(given, bint alone):
    """`alone` says that the heights must decide both the columns and the dice's sides."""
    cdef int fewest = 2 * MIN_SIDES - 1, most = ROW - 2
    cdef tuple heights = integers(given, "heights", most)
    count = len(heights) if len(heights) <= most else "more"
    if alone and (not fewest <= len(heights) <= most or len(heights) % 2 == 0):
        raise InvalidRulesError(
            f"heights must list an odd number of columns, from {fewest} to {most} (dice with n "
            f"sides make 2n - 1), not {count}; for another board, give columns too"
        )
    if not 1 <= len(heights) <= most:
        raise InvalidRulesError(f"heights must list 1 to {most} columns, not {count}")
    for height in heights:
        if not 1 <= small_int(<PyObject*>height) <= MAX_HEIGHT:
            bounded(height, "each height", 1, MAX_HEIGHT, InvalidRulesError)
    return heights


cdef object read_columns(given, Py_ssize_t count):
    """A range, or a tuple if there are gaps."""
    if given is None:
        return range(2, 2 + count)
    cdef tuple columns = integers(given, "columns", ROW)
    for column in columns:
        bounded(column, "each column", 2, ROW - 1, InvalidRulesError)
    if list(columns) != sorted(set(columns)):
        raise InvalidRulesError(f"columns must ascend, with each given once, unlike {show(given)}")
    if len(columns) != count:
        raise InvalidRulesError(
            f"heights must give one height for each of the {len(columns)} columns, not {count}"
        )
    whole = range(columns[0], columns[count - 1] + 1)
    return whole if len(whole) == count else columns


cdef inline uint32_t sums_of_pairs(int sides) noexcept:
    return (2u << 2 * sides) - 4


cdef tuple read_dice(dice, int sides):
    """How many dice are alike in each group."""
    cdef tuple groups
    cdef int alike, die, throws = 1, rolls = 1
    if small_int(<PyObject*>dice) == STANDARD_DICE:
        return (dice,)
    if PyIndex_Check(dice) and not hasattr(dice, "__len__") or not PySequence_Check(dice):
        groups = (bounded(dice, "dice", MIN_DICE, MAX_DICE, InvalidRulesError),)
    else:
        groups = integers(dice, "dice", MAX_DICE)
    if min(groups, default=0) < 1 or not MIN_DICE <= sum(groups) <= MAX_DICE:
        raise InvalidRulesError(
            f"dice must be {<int>MIN_DICE} to {<int>MAX_DICE} in all, in groups of 1 or more such "
            f"as (3, 1), not {show(dice)}"
        )
    for alike in groups:
        for die in range(alike):
            throws, rolls = throws * sides, rolls * (sides + die) // (die + 1)
    if throws > MAX_THROWS:
        raise InvalidRulesError(
            f"{sum(groups)} dice of {sides} sides fall in {throws:,} ways, and the limit is "
            f"{<int>MAX_THROWS:,}"
        )
    if rolls > MAX_ROLLS:
        raise InvalidRulesError(
            f"the dice {groups} of {sides} sides show {rolls:,} different rolls, and the limit is "
            f"{<int>MAX_ROLLS:,}"
        )
    return groups


cdef inline bint is_column(const Rulebook* book, column) except -1:
    return 2 <= column < ROW and has(book.columns, column)


cdef str show_columns(const Rulebook* book):
    cdef int column
    columns = [column for column in range(2, ROW) if has(book.columns, column)]
    if 1 < len(columns) == book.last + 1 - columns[0]:
        return f"{columns[0]} to {book.last}"
    return ", ".join(map(str, columns))


def dice_groups(Rules rules not None):
    """How many dice are alike in each group."""
    return rules.table.groups


def sorted_dice(Rules rules not None, dice):
    """A throw as hooks see it: each group in ascending order."""
    return rules.table.dice[read_roll(rules, dice)]
