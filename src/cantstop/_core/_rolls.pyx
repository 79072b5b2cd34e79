"""The table of rolls for each kind of die, built once and shared by all Rules."""

cimport cython
from cpython.ref cimport Py_INCREF
from libc.stdlib cimport calloc

from .._engine._kernel cimport CANDIDATES, pair_up

# Tables are never freed, since every Rulebook points into one. There are at most eleven.
cdef dict tables = {}
cdef dict moves = {}


@cython.final
cdef class RollTable:
    pass


cdef RollTable roll_table(int sides):
    with cython.critical_section(tables):
        if sides not in tables:
            tables.setdefault(sides, tabulate(sides))
        return tables[sides]


cdef RollTable tabulate(int sides):
    cdef RollTable table = RollTable.__new__(RollTable)
    cdef int throw_count = sides * sides * sides * sides
    cdef int roll_count = sides * (sides + 1) * (sides + 2) * (sides + 3) // 24
    table.rolls = <Roll*>calloc(roll_count, sizeof(Roll))
    table.roll_of_throw = <uint16_t*>calloc(throw_count, sizeof(uint16_t))
    table.move_lists = <PyObject**>calloc(roll_count << CANDIDATES, sizeof(PyObject*))
    if not (table.rolls and table.roll_of_throw and table.move_lists):
        raise MemoryError

    cdef int throw, in_order, k
    cdef int faces[4]
    for throw in range(throw_count):
        in_order = sort_throw(throw, sides, faces)
        # Of the throws that show the same dice, the ascending one comes first.
        if throw == in_order:
            for k in range(4):
                table.rolls[table.roll_count].dice[k] = faces[k] + 1
            pair_up(&table.rolls[table.roll_count])
            table.roll_of_throw[throw] = table.roll_count
            table.roll_count += 1
        table.roll_of_throw[throw] = table.roll_of_throw[in_order]
        table.rolls[table.roll_of_throw[throw]].ways += 1

    table.dice = tuple([dice_of(&table.rolls[k]) for k in range(roll_count)])
    table.weighted = tuple([(table.dice[k], table.rolls[k].ways) for k in range(roll_count)])
    return table


@cython.cdivision(True)
cdef int sort_throw(int throw, int sides, int* faces) noexcept:
    """Put a throw's faces in ascending order, and give the throw that they then make."""
    cdef int k, at
    for k in range(4):
        at = k
        while at and faces[at - 1] > throw % sides:
            faces[at] = faces[at - 1]
            at -= 1
        faces[at] = throw % sides
        throw //= sides
    return ((faces[0] * sides + faces[1]) * sides + faces[2]) * sides + faces[3]


cdef tuple dice_of(const Roll* roll):
    return roll.dice[0], roll.dice[1], roll.dice[2], roll.dice[3]


cdef tuple move_of(unsigned first, unsigned second):
    cdef tuple move = (first, second)
    move = move if second else move[:1]
    return moves.setdefault(move, move)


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
