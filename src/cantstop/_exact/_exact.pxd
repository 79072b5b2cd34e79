from libc.stdint cimport uint32_t, uint8_t

from .._engine._kernel cimport MAX_PLAYERS, ROW
from .._engine._position cimport Position
from .._play._play cimport Referee

# The positions that play can reach under any rules, and their values when everyone plays best.
#
# The solver follows a Graph to the end of the game. The deep search expands a part of one, and
# guesses at the rest.

cdef struct Array:  # one that grows
    char* items
    size_t count, room, item_size


cdef struct Link:  # an action, to the position that it leads to
    uint32_t target
    # 0 for an option of the node itself. Otherwise this is an option after the next roll, and so
    # many throws offer the same run of links; or an answer to a draw, with its weight.
    uint32_t ways
    uint8_t ends_turn
    uint8_t ends_run


cdef struct Node:
    size_t first  # link
    uint32_t count  # of links; 0 until it is expanded
    uint32_t mark  # 0 at first, then one more than its place on the stack, and at last SOLVED


cdef struct Values:
    # What each player wants to be high, so turns count as negative. After the last player comes
    # the length of the game, much scaled down, which breaks ties so that no bot goes in circles.
    double of[MAX_PLAYERS + 1]


cdef class Graph:
    cdef Referee referee
    cdef readonly object goal
    cdef int players, columns
    cdef bint counts_turns
    cdef bint expands_all  # otherwise `value_leaf` is asked about any node not yet expanded
    cdef bint splits_turns  # whether what a turn ends in is a node apart, which `is_beyond`
    cdef bint moves_see_dice  # whether a move can lead elsewhere after each roll
    cdef size_t position_limit, memory_limit, memory, work, solved
    cdef object report
    cdef size_t kept_nodes, kept_origins  # what there was before the question under way

    cdef Array keys, values, nodes, slots, links  # the first three are by node
    cdef Array stack, frames, order, visits, frozen  # for `settle`
    cdef dict origin_numbers  # by the text of an origin's data
    cdef dict known_origins  # the same by address
    cdef dict origins  # by number: the origin, and whether its Positions are compiled
    cdef void* last_origin
    cdef uint32_t last_number
    cdef Link short_moves[ROW][ROW]  # of the node being expanded, where `ends_run` is set

    # A node's number. It is added if it is new.
    cdef Py_ssize_t find(self, const Position* at, bint beyond=*) except -1
    cdef bint is_beyond(self, size_t node) noexcept
    cdef int read(self, size_t node, Position* at) except -1
    cdef int expand(self, size_t node) except -1
    cdef int value_leaf(self, const Position* at, Values* values) except -1
    # Each option as (action, move or choice, values by player), best first for the player who
    # must act. An open draw has the one option "draw".
    cdef list rank(self, const Position* at)


cdef inline Node* node_at(Graph graph, size_t node) noexcept:
    return <Node*>graph.nodes.items + node


cdef inline Link* link_at(Graph graph, size_t link) noexcept:
    return <Link*>graph.links.items + link
