# cython: boundscheck=False, wraparound=False, cdivision=True
"""Solving the cycles that busts make.

A position's worth is a piecewise linear function of its partner's, so the secant method finds
the pair's fixed point in a few rounds. Bisection takes over where it does not.
"""

from libc.math cimport fabs
from libc.stdint cimport uint16_t
from libc.stdlib cimport qsort

from .._kernel cimport ROW
from ._table cimport Column, Layout, Spot, read_spots
from ._turn cimport climb, set_lane

cdef enum:
    ROUNDS = 12

TOLERANCE = 1e-10

cdef double tolerance = TOLERANCE
cdef double STEEPEST = 1 - 1e-6
cdef double NOISE = 1e-13
cdef uint64_t INDEX = (1 << TASK_BITS) - 1


cdef int settle(Climber* climber, Task* tasks, size_t count, uint64_t* order) except -1 nogil:
    cdef size_t pairing = climber.layout.book.players - 1  # a task's partner is its index ^ this
    cdef size_t index, each, waiting = count
    cdef int rounds
    for index in range(count):
        guess(climber.layout, &tasks[index])
        order[index] = tasks[index].shape << TASK_BITS | index if pairing else index
    if pairing:
        qsort(order, count, sizeof(uint64_t), compare_numbers)
    for rounds in range(ROUNDS):
        evaluate_all(climber, tasks, order, waiting)
        count, waiting = waiting, 0
        for each in range(count):
            index = order[each] & INDEX
            if not agree(&tasks[index], &tasks[index ^ pairing]):
                order[waiting] = order[each]
                waiting += 1
        for each in range(waiting):
            index = order[each] & INDEX
            if not index & pairing:
                improve(climber.layout, &tasks[index], &tasks[index ^ pairing])
    for each in range(waiting):
        index = order[each] & INDEX
        if not index & pairing:
            bisect(climber, &tasks[index], &tasks[index ^ pairing])
    return 0


cdef int compare_numbers(const void* left, const void* right) noexcept nogil:
    cdef uint64_t a = (<const uint64_t*>left)[0], b = (<const uint64_t*>right)[0]
    return (a > b) - (a < b)


cdef void guess(const Layout* layout, Task* task) noexcept nogil:
    """Extrapolate the worth of a bust from those of stopping one step up the longest columns."""
    cdef uint16_t spots[ROW]
    cdef const Column* column
    cdef const Spot* spot
    cdef uint64_t passed = 0, gain, first = 0, second = 0
    cdef unsigned number, most = 0, next_most = 0
    cdef const double* worth = layout.worth
    read_spots(layout, task.position, spots)
    for number in range(2, layout.end):
        column = &layout.columns[number]
        spot = &column.spots[spots[number]]
        passed += spot.passed
        gain = column.spots[spot.above].passed - spot.passed
        if spot.steps_left > most:
            next_most, second = most, first
            most, first = spot.steps_left, gain
        elif spot.steps_left > next_most:
            next_most, second = spot.steps_left, gain
    task.bust = worth[passed + first]
    if next_most:
        task.bust += worth[passed + second] - worth[passed + first + second]
    task.bust = task.former_bust = possible(layout, task.bust)
    task.slope = -0.15 if layout.book.players == 2 else 0.3


cdef inline double possible(const Layout* layout, double worth) noexcept nogil:
    return max(0.0, min(worth, 1.0)) if layout.book.players == 2 else min(worth, -1.0)


cdef int evaluate_all(
    Climber* climber, Task* tasks, const uint64_t* order, size_t count
) except -1 nogil:
    cdef size_t done = 0
    cdef unsigned lanes
    while done < count:
        lanes = 1
        while (
            lanes < climber.width
            and done + lanes < count
            and order[done + lanes] >> TASK_BITS == order[done] >> TASK_BITS
        ):
            lanes += 1
        evaluate(climber, tasks, order + done, lanes)
        done += lanes
    return 0


cdef int evaluate(
    Climber* climber, Task* tasks, const uint64_t* order, unsigned lanes
) except -1 nogil:
    """Play out the turns of some tasks of one shape."""
    cdef uint16_t spots[ROW]
    cdef Task* task
    cdef unsigned lane
    cdef double worth
    for lane in range(lanes):
        task = &tasks[order[lane] & INDEX]
        read_spots(climber.layout, task.position, spots)
        set_lane(climber, lane, spots, 0)
        climber.bust[lane] = task.bust
    climb(climber, lanes, 0)
    for lane in range(lanes):
        task = &tasks[order[lane] & INDEX]
        worth = climber.cells[lane] - 1
        worth = -worth if climber.layout.book.players == 2 else worth
        if fabs(task.bust - task.former_bust) > NOISE:
            task.slope = (worth - task.worth) / (task.bust - task.former_bust)
            task.slope = max(-STEEPEST, min(task.slope, STEEPEST))
        task.worth = worth
        task.former_bust = task.bust
    return 0


cdef inline bint agree(const Task* task, const Task* partner) noexcept nogil:
    return max(fabs(task.worth - partner.bust), fabs(partner.worth - task.bust)) <= tolerance


cdef void improve(const Layout* layout, Task* task, Task* partner) noexcept nogil:
    """Move both guesses to where the two secants cross."""
    cdef double miss = task.worth - partner.bust, partner_miss = partner.worth - task.bust
    cdef double gain = 1 / (1 - task.slope * partner.slope)
    cdef double worth = partner.bust + gain * (miss + task.slope * partner_miss)
    task.bust = possible(layout, task.bust + gain * (partner_miss + partner.slope * miss))
    partner.bust = possible(layout, worth)


cdef double excess(Climber* climber, Task* task, Task* partner, double bust) except? -9 nogil:
    """By how much the worth of a bust exceeds a guess at it, after once round the cycle."""
    cdef uint64_t only = 0
    task.bust = bust
    evaluate(climber, task, &only, 1)
    if partner != task:
        partner.bust = task.worth
        evaluate(climber, partner, &only, 1)
    return partner.worth - bust


cdef int bisect(Climber* climber, Task* task, Task* partner) except -1 nogil:
    cdef double low = 0, high = 1, middle, miss
    if partner == task:
        low, high = -2, -1
        while excess(climber, task, partner, low) < 0:
            low *= 2
    while True:
        middle = (low + high) / 2
        miss = excess(climber, task, partner, middle)
        if fabs(miss) <= tolerance or not low < middle < high:
            return 0
        if miss > 0:
            low = middle
        else:
            high = middle
