# cython: boundscheck=False, wraparound=False, cdivision=True
"""Moves from a table of pairings, for any number of dice and any way of reading them.

The kernel does this faster for the standard four dice, and the tests hold the two together.
Within each pairing, the moves are the playable parts that no larger playable part contains.
"""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from . cimport _kernel as kernel
from ._kernel cimport Board, Rulebook, Turn

cdef enum:
    MIN_DICE = 2
    MAX_DICE = 6
    MAX_THROWS = 50_000
    MAX_GROUPS = 3  # in a pairing
    MAX_STEPS = 4  # in a move that a variant adds
    MAX_CANDIDATES = 1024  # the moves that the pairings of one roll could ever offer
    NEVER = 63  # in a mask of candidates: a bit that stands for none


cdef struct Move:
    uint8_t steps[MAX_STEPS]  # the columns in ascending order, then zeros


cdef struct Candidate:  # a part of some pairing's sums
    Move move
    uint32_t columns
    uint8_t repeated  # the column that it steps on more than once, or 0
    uint8_t repeats


cdef struct Reading:  # a candidate as a part of one pairing
    uint16_t part
    # The parts of that pairing with one more step; `candidate_count` stands for none.
    uint16_t larger[MAX_GROUPS - 1]


cdef struct Steps:  # which of a roll's candidates step on one column, as masks
    uint64_t any  # with NEVER too, if the column is all of some pairing
    uint64_t alone
    uint64_t twice


cdef struct Entry:  # one distinct roll
    const Steps* steps  # by column, if the candidates are few and have at most two steps; or NULL
    const Candidate* candidates  # in sorted order
    const Reading* readings
    uint32_t reading_count
    uint32_t sums
    uint16_t candidate_count
    uint16_t ways  # how many throws show these dice
    uint8_t dice[MAX_DICE]  # each group ascending, then zeros


cdef inline unsigned length(Move move) noexcept nogil:
    cdef unsigned each, steps = 0
    for each in range(MAX_STEPS):
        steps += move.steps[each] != 0
    return steps


cdef inline bint has_room(
    const Rulebook* book, const Board* board, const Turn* turn, unsigned column, unsigned steps
) noexcept nogil:
    """Whether a playable column takes so many steps before its marker is on the top."""
    cdef Turn climbed
    if book.occupied != kernel.JUMP:
        return turn.reach[column] + steps <= book.top[column]
    climbed = turn[0]
    while steps > 1:
        if kernel.climb(book, board, &climbed, column):
            return False
        steps -= 1
    return True


cdef inline void mark_playable(
    const Rulebook* book, const Board* board, const Turn* turn, const Entry* entry,
    uint8_t* playable
) noexcept nogil:
    """Say of each candidate whether all its steps can be taken."""
    cdef const Candidate* candidate
    cdef uint32_t unplayable = ~turn.playable, unheld = ~turn.held, entered, two, three
    cdef unsigned each, free = turn.free
    for each in range(entry.candidate_count):
        candidate = &entry.candidates[each]
        entered = candidate.columns & unheld
        two = entered & entered - 1
        three = two & two - 1
        playable[each] = (
            (candidate.columns & unplayable == 0)
            & (<unsigned>((entered != 0) + (two != 0) + (three != 0)) <= free)
        )
        if candidate.repeated:
            playable[each] &= has_room(book, board, turn, candidate.repeated, candidate.repeats)


cdef inline int largest_parts(const Entry* entry, uint8_t* playable, Move* moves) noexcept nogil:
    """Write the legal moves in sorted order, and count them. `playable` has one byte to spare."""
    cdef uint8_t legal[MAX_CANDIDATES]
    cdef const Reading* reading
    cdef unsigned each, count = 0, candidates = entry.candidate_count
    playable[candidates] = False
    for each in range(candidates):
        legal[each] = False
    for each in range(entry.reading_count):
        reading = &entry.readings[each]
        legal[reading.part] |= 1 ^ (playable[reading.larger[0]] | playable[reading.larger[1]])
    for each in range(candidates):
        moves[count] = entry.candidates[each].move
        count += legal[each] & playable[each]
    return count


cdef inline uint64_t all_if(bint condition) noexcept nogil:
    return -<uint64_t>condition


cdef inline uint64_t offers_on_markers(
    const Rulebook* book, const Board* board, const Turn* turn, const Steps* steps
) noexcept nogil:
    """`offers` once no marker is free, when few columns are playable."""
    cdef uint64_t allowed = 0, earlier = 0, absorbed = 0
    cdef uint32_t rest = turn.playable
    cdef unsigned column
    while rest:
        column, rest = kernel.lowest(rest), rest & rest - 1
        allowed |= steps[column].alone | steps[column].any & earlier
        allowed |= steps[column].twice & all_if(has_room(book, board, turn, column, 2))
        earlier |= steps[column].any
    allowed &= ~(<uint64_t>1 << NEVER)
    rest = turn.playable
    while rest:
        column, rest = kernel.lowest(rest), rest & rest - 1
        absorbed |= steps[column].alone & all_if(steps[column].any & ~allowed == 0)
    return allowed & ~absorbed


cdef inline uint64_t offers(
    const Rulebook* book, const Board* board, const Turn* turn, const Entry* entry
) noexcept nogil:
    """The two functions above on masks, with no branch that the dice decide."""
    cdef uint64_t barred = <uint64_t>1 << NEVER, one = 0, two = 0, entering, absorbed = 0
    cdef unsigned column, end = max(2 * book.sides, book.last) + 1
    cdef const Steps* steps = entry.steps
    if not turn.free:
        return offers_on_markers(book, board, turn, steps)
    for column in range(2, end):
        barred |= steps[column].any & all_if(not kernel.has(turn.playable, column))
        barred |= steps[column].twice & all_if(not has_room(book, board, turn, column, 2))
        entering = steps[column].any & all_if(not kernel.has(turn.held, column))
        two |= one & entering
        one |= entering
    barred |= two & all_if(turn.free < 2)
    # A sum stands alone only if a pairing of it cannot be played whole.
    for column in range(2, end):
        absorbed |= steps[column].alone & all_if(steps[column].any & barred == 0)
    return (<uint64_t>1 << entry.candidate_count) - 1 & ~(barred | absorbed)


cdef inline int list_moves(
    const Rulebook* book, const Board* board, const Turn* turn, const Entry* entry, Move* moves
) noexcept nogil:
    """Write a roll's legal moves to an array of MAX_CANDIDATES, and count them. None is a bust."""
    cdef uint8_t playable[MAX_CANDIDATES + 1]
    cdef uint64_t offered
    cdef int count = 0
    if not entry.steps:
        mark_playable(book, board, turn, entry, playable)
        return largest_parts(entry, playable, moves)
    offered = offers(book, board, turn, entry)
    while offered:
        moves[count] = entry.candidates[kernel.lowest(offered)].move
        offered &= offered - 1
        count += 1
    return count


cdef inline bint busts(const Turn* turn, const Entry* entry) noexcept nogil:
    return not (turn.playable & entry.sums)


cdef inline void advance(
    const Rulebook* book, const Board* board, Turn* turn, Move move
) noexcept nogil:
    """Play a legal move of any length."""
    kernel.advance(book, board, turn, move.steps[0], move.steps[1])
    if move.steps[2]:
        kernel.advance(book, board, turn, move.steps[2], move.steps[3])
