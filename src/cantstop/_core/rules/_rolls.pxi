# The table of rolls for each set of dice, built once and shared by all Rules.

# Tables are never freed, since every Rulebook points into one. Their number is bounded.
cdef dict tables = {}
cdef list moves = [None] * (ROW * ROW)  # of one or two steps, so that equal ones are shared


@cython.final
cdef class RollTable:
    pass


cdef RollTable roll_table(int sides, tuple groups):
    key = sides, groups
    with cython.critical_section(tables):
        if key not in tables:
            tables.setdefault(key, tabulate(sides, groups))
        return tables[key]


cdef RollTable tabulate(int sides, tuple groups):
    cdef RollTable table = RollTable.__new__(RollTable)
    cdef int throw, in_order, k, count = sum(groups)
    cdef int firsts[MAX_DICE]  # by die: the first of its group
    cdef int faces[MAX_DICE]
    cdef list dice = [], ways = []
    for k, first in enumerate([
        sum(groups[:group]) for group in range(len(groups)) for _ in range(groups[group])
    ]):
        firsts[k] = first
    table.groups = groups
    table.sides, table.count, table.throw_count = sides, count, int(<object>sides ** count)
    table.roll_of_throw = <uint16_t*>allocate(table.throw_count, sizeof(uint16_t))
    for throw in range(table.throw_count):
        in_order = sort_throw(throw, sides, count, firsts, faces)
        # Of the throws that show the same dice, the ascending one comes first.
        if throw == in_order:
            table.roll_of_throw[throw] = len(dice)
            dice.append(tuple([faces[k] + 1 for k in range(count)]))
            ways.append(0)
        table.roll_of_throw[throw] = table.roll_of_throw[in_order]
        ways[table.roll_of_throw[throw]] += 1
    table.roll_count = len(dice)
    table.dice, table.weighted = tuple(dice), tuple(zip(dice, ways))
    if groups == (STANDARD_DICE,):
        table.rolls = <Roll*>allocate(table.roll_count, sizeof(Roll))
        table.move_lists = <PyObject**>allocate(table.roll_count << CANDIDATES, sizeof(PyObject*))
        for k in range(table.roll_count):
            table.rolls[k].dice = list(dice[k])
            table.rolls[k].ways = ways[k]
            pair_up(&table.rolls[k])
    return table


@cython.cdivision(True)
cdef int sort_throw(int throw, int sides, int count, const int* firsts, int* faces) noexcept:
    """Put each group of a throw's faces in ascending order, and give the throw that they make."""
    cdef int k, at, face, in_order = 0
    for k in range(count - 1, -1, -1):
        faces[k] = throw % sides
        throw //= sides
    for k in range(count):
        at, face = k, faces[k]
        while at > firsts[k] and faces[at - 1] > face:
            faces[at] = faces[at - 1]
            at -= 1
        faces[at] = face
    for k in range(count):
        in_order = in_order * sides + faces[k]
    return in_order


cdef tuple move_of(unsigned first, unsigned second):
    move = moves[first * ROW + second]
    if move is None:
        move = moves[first * ROW + second] = (first, second)[:(first != 0) + (second != 0)]
    return move


cdef tuple unpacked(Move move):
    cdef unsigned step
    if not move.steps[2]:
        return move_of(move.steps[0], move.steps[1])
    return tuple([move.steps[step] for step in range(length(move))])


cdef Move packed(tuple move) except *:
    """A move that has been checked."""
    cdef Move steps
    cdef Py_ssize_t step
    for step in range(MAX_STEPS):
        steps.steps[step] = small_int(PyTuple_GET_ITEM(move, step)) if step < len(move) else 0
    return steps


cdef tuple list_moves(RollTable table, unsigned roll, unsigned offered):
    cdef const Roll* dice = &table.rolls[roll]
    cdef PyObject** slot = &table.move_lists[roll << CANDIDATES | offered]
    cdef int k
    cdef tuple listed = tuple(
        [move_of(dice.steps[k][0], dice.steps[k][1]) for k in range(CANDIDATES) if offered >> k & 1]
    )
    with cython.critical_section(table):
        if not slot[0]:
            Py_INCREF(listed)
            slot[0] = <PyObject*>listed
    return listed
