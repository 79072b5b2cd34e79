# cython: boundscheck=False, wraparound=False, cdivision=True
"""Numbering the boards that are left in a game that the kernel alone plays.

A board has a digit for each open column: the players' tokens, and after those the claims. So every
stop leads to a higher number.
"""

from libc.stdint cimport uint32_t

from .._engine cimport _kernel as kernel
from .._engine._kernel cimport ROW, Board, Rulebook, has, lowest
from .._engine._position cimport claimant


cdef struct Endgame:
    const Rulebook* book
    Board first
    size_t size  # boards
    size_t strides[ROW]
    size_t open_digits[ROW]  # how many of a column's digits leave it open
    double* values  # by board, by whose turn begins, and by player; NULL until all are solved


cdef inline double count_boards(const Rulebook* book, const Board* board) noexcept nogil:
    cdef uint32_t rest = book.columns & ~board.claimed
    cdef double boards = 1
    while rest:
        boards *= count_open(book, board, lowest(rest)) + book.players
        rest &= rest - 1
    return boards


cdef inline double count_open(
    const Rulebook* book, const Board* board, unsigned column
) noexcept nogil:
    cdef double ways = 1
    cdef int player
    for player in range(book.players):
        ways *= book.top[column] - board.banked[player][column]
    return ways


cdef inline void number_boards(
    Endgame* endgame, const Rulebook* book, const Board* first
) noexcept nogil:
    cdef uint32_t rest = book.columns & ~first.claimed
    cdef unsigned column
    endgame.book, endgame.first, endgame.size = book, first[0], 1
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        endgame.strides[column] = endgame.size
        endgame.open_digits[column] = <size_t>count_open(book, first, column)
        endgame.size *= endgame.open_digits[column] + book.players


cdef inline bint includes(const Endgame* endgame, const Board* board) noexcept nogil:
    cdef int player, column
    if endgame.first.claimed & ~board.claimed:
        return False
    for column in range(2, endgame.book.last + 1):
        if has(endgame.first.claimed, column) or not has(board.claimed, column):
            for player in range(endgame.book.players):
                if board.banked[player][column] < endgame.first.banked[player][column]:
                    return False
    return True


cdef inline size_t part_of(
    const Endgame* endgame, const Board* board, int column, int mover, int height
) noexcept nogil:
    """What an open column adds to a board's number, with the mover's token at some height."""
    cdef int player, lowest_token, top = endgame.book.top[column]
    cdef size_t digit = 0
    if height == top:
        return (endgame.open_digits[column] + mover) * endgame.strides[column]
    for player in range(endgame.book.players):
        lowest_token = endgame.first.banked[player][column]
        digit *= top - lowest_token
        digit += (height if player == mover else board.banked[player][column]) - lowest_token
    return digit * endgame.strides[column]


cdef inline size_t number_of(const Endgame* endgame, const Board* board) noexcept nogil:
    cdef uint32_t rest = endgame.book.columns & ~endgame.first.claimed
    cdef size_t number = 0
    cdef int player, column
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        player = max(claimant(endgame.book, board, column), 0)
        number += part_of(endgame, board, column, player, board.banked[player][column])
    return number


cdef inline double* values_at(const Endgame* endgame, size_t number, int mover) noexcept nogil:
    return endgame.values + (number * endgame.book.players + mover) * endgame.book.players


cdef inline void read_board(const Endgame* endgame, size_t number, Board* board) noexcept nogil:
    cdef const Rulebook* book = endgame.book
    cdef uint32_t rest = book.columns & ~endgame.first.claimed
    cdef size_t digit
    cdef int player, column, left
    board[0] = endgame.first
    while rest:
        column, rest = lowest(rest), rest & rest - 1
        digit = number // endgame.strides[column] % (endgame.open_digits[column] + book.players)
        if digit >= endgame.open_digits[column]:
            kernel.claim(book, board, digit - endgame.open_digits[column], column)
            continue
        for player in reversed(range(book.players)):
            left = book.top[column] - endgame.first.banked[player][column]
            board.banked[player][column] += digit % left
            digit //= left
