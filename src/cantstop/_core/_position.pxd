from libc.stdint cimport uint8_t, uint32_t

from .._engine._kernel cimport Board, Rulebook, Turn


cdef object read_only()
cdef object heights_on(const uint8_t* row, uint32_t columns)
cdef object markers_on(const uint8_t* row, uint32_t columns, rules)
cdef int read_board(const Rulebook* book, Board* board, banked) except -1
cdef int read_markers(const Rulebook* book, const Board* board, Turn* turn, markers) except -1
cdef tuple read_data(data)
