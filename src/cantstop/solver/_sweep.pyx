# cython: boundscheck=False, wraparound=False, cdivision=True
"""Filling the table, from the end of the game back to its opening.

A position's level is the sum of its tokens' heights, with a claim counting for more than an open
column can. A stop raises the level and a bust keeps it, so the levels are solved from the top
down, and those of one level in any order.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_RawCalloc, PyMem_RawFree
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from .._kernel cimport OVER, ROW, Board, claim, outcome
from .._rules cimport Rules
from ._cycles cimport TASK_BITS, Task, settle
from ._table cimport Column, Layout, Spot, Table, read_spots, spot_of
from ._turn cimport LANES, Climber, climber_size, prepare

from ._table import count_cells, count_positions

cdef enum:
    SOLITAIRE_TASKS = 64  # these share no work, so a short queue will do
    POSITIONS_PER_PAUSE = 1 << 18


def memory_needed(Rules rules not None):
    """The bytes that it takes to solve rules for one or two players."""
    positions = count_positions(rules)
    cells = count_cells(rules) + sum(rules.heights)
    return (
        (positions + cells * width_for(rules)) * sizeof(double)
        + queue_for(rules) * (sizeof(Task) + 2 * sizeof(uint64_t))
        + sizeof(Climber)
    )


cdef unsigned width_for(Rules rules) noexcept:
    return LANES if rules.book.players == 2 else 1


cdef size_t queue_for(Rules rules) except 0:
    if rules.book.players == 1:
        return SOLITAIRE_TASKS
    return min(2 * count_positions(rules), 1 << TASK_BITS)


def solve_table(Rules rules not None, report):
    """The full table. Every few milliseconds, ``report`` is told how many positions are done."""
    cdef Sweep sweep = Sweep(Table(rules), report)
    with nogil:
        sweep.run()
    return sweep.table


@cython.final
@cython.internal
cdef class Sweep:
    cdef Table table
    cdef object report
    cdef Layout* layout
    cdef Climber* climber
    cdef Task* tasks
    cdef uint64_t* order
    cdef size_t task_count, task_limit
    cdef bint mirrored  # whether a position is worth the same as its mirror image
    cdef unsigned top_level[ROW + 1]  # of the columns below each one
    cdef uint16_t spots[ROW]
    cdef uint64_t seen, done

    def __cinit__(self, Table table not None, report):
        cdef unsigned column, width = width_for(table.rules)
        self.table = table
        self.report = report
        self.layout = &table.layout
        self.mirrored = table.rules.heights == tuple(reversed(table.rules.heights))
        for column in range(2, self.layout.end):
            self.top_level[column + 1] = (
                self.top_level[column] + claim_level(&self.layout.columns[column])
            )
        self.task_limit = queue_for(table.rules)
        self.tasks = <Task*>PyMem_RawCalloc(self.task_limit, sizeof(Task))
        self.order = <uint64_t*>PyMem_RawCalloc(self.task_limit, sizeof(uint64_t))
        self.climber = <Climber*>PyMem_RawCalloc(climber_size(self.layout, width), 1)
        if not (self.tasks and self.order and self.climber):
            raise MemoryError
        prepare(self.climber, self.layout, width)
        self.climber.pause = pause
        self.climber.owner = <void*>self

    def __dealloc__(self):
        PyMem_RawFree(self.tasks)
        PyMem_RawFree(self.order)
        PyMem_RawFree(self.climber)

    cdef int run(self) except -1 nogil:
        cdef int level
        for level in range(<int>self.top_level[self.layout.end], -1, -1):
            self.list_level(self.layout.end - 1, level)
            self.flush()
        return 0

    cdef int list_level(self, unsigned number, int level) except -1 nogil:
        """Take every choice of spots on the columns up to this one that has the given level."""
        if number < 2:
            return self.take()
        cdef const Column* column = &self.layout.columns[number]
        cdef int top = column.top, rival_top = column.rival_heights - 1, here, mine
        cdef int highest = claim_level(column)
        cdef unsigned spot
        for here in range(max(0, level - <int>self.top_level[number]), min(level, highest) + 1):
            if here == highest:
                for spot in range(spot_of(column, top, 0), column.spot_count):
                    self.spots[number] = spot
                    self.list_level(number - 1, level - here)
            for mine in range(max(0, here - rival_top), min(here + 1, top)):
                self.spots[number] = spot_of(column, mine, here - mine)
                self.list_level(number - 1, level - here)
        return 0

    cdef int take(self) except -1 nogil:
        """Score the position at `spots` if the game is over there, or else queue it."""
        cdef const Layout* layout = self.layout
        cdef Sides task, partner
        cdef uint16_t passed[ROW]
        cdef unsigned column, ending = ending_at(layout, self.spots)
        self.seen += 1
        if not self.seen % POSITIONS_PER_PAUSE:
            pause(<void*>self)
        task = self.sides_of(self.spots)
        if ending:
            layout.worth[task.position] = final_worth(layout, ending)
            self.done += 1
            return 0
        for column in range(2, layout.end):
            passed[column] = layout.columns[column].spots[self.spots[column]].passed_spot
        partner = self.sides_of(passed)
        # Of a position, its partner and their mirror images, the lowest stands for all.
        if task.position <= min(task.mirror, partner.position, partner.mirror):
            self.enqueue(&task)
            if layout.book.players == 2:
                self.enqueue(&partner)
            if self.task_count == self.task_limit:
                self.flush()
        return 0

    cdef Sides sides_of(self, const uint16_t* spots) noexcept nogil:
        cdef Sides sides = Sides(position=0, mirror=0, shape=0, mirror_shape=0)
        cdef const Column* column
        cdef const Column* image
        cdef unsigned number
        for number in range(2, self.layout.end):
            column = &self.layout.columns[number]
            image = &self.layout.columns[self.layout.end + 1 - number] if self.mirrored else column
            sides.position += spots[number] * column.stride
            sides.mirror += spots[number] * image.stride
            sides.shape += column.spots[spots[number]].steps_left * column.cell_stride
            sides.mirror_shape += column.spots[spots[number]].steps_left * image.cell_stride
        return sides

    cdef void enqueue(self, const Sides* sides) noexcept nogil:
        cdef Task* task = &self.tasks[self.task_count]
        # Turning all tasks the same way lets more of them share a shape.
        task.position = sides.position if sides.shape <= sides.mirror_shape else sides.mirror
        task.shape = min(sides.shape, sides.mirror_shape)
        self.task_count += 1

    cdef int flush(self) except -1 nogil:
        cdef uint16_t spots[ROW]
        cdef uint64_t mirror
        cdef Task* task
        cdef size_t index
        settle(self.climber, self.tasks, self.task_count, self.order)
        for index in range(self.task_count):
            task = &self.tasks[index]
            read_spots(self.layout, task.position, spots)
            mirror = self.sides_of(spots).mirror
            self.layout.worth[task.position] = self.layout.worth[mirror] = task.worth
            self.done += 1 + (mirror != task.position)
        self.task_count = 0
        return 0


cdef struct Sides:  # a position and its mirror image, which is itself on a lopsided board
    uint64_t position, mirror
    uint64_t shape, mirror_shape


cdef int pause(void* sweep) except -1 nogil:
    with gil:
        PyErr_CheckSignals()
        (<Sweep>sweep).report((<Sweep>sweep).done)
    return 0


cdef inline unsigned claim_level(const Column* column) noexcept nogil:
    return column.top + column.rival_heights - 1


cdef unsigned ending_at(const Layout* layout, const uint16_t* spots) noexcept nogil:
    """The kernel's outcome, with the mover as player 0."""
    cdef Board board
    cdef const Spot* spot
    cdef unsigned column
    memset(&board, 0, sizeof(Board))
    for column in range(2, layout.end):
        spot = &layout.columns[column].spots[spots[column]]
        if not spot.steps_left:
            claim(layout.book, &board, spot.theirs != 0, column)
    return outcome(layout.book, &board)


cdef inline double final_worth(const Layout* layout, unsigned ending) noexcept nogil:
    if layout.book.players == 1:
        return 0
    return 0 if ending == OVER | 1 else 1 if ending == OVER | 2 else 0.5
