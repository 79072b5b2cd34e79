# The table of positions at which a turn begins.
#
# A position is seen from the mover's side, and numbered with one digit, a spot, for each column.
# The table holds its *worth* to the player who has just passed the turn, which that player
# maximises: their score with two players, and minus the turns to go in solitaire.

cdef extern from "cantstop/solver/_cells.h":
    # The most by which a position's worth may differ from that of playing one turn from it.
    const double TOLERANCE


cdef struct Spot:  # the two heights on one column; the mover's may be a token or a marker
    uint64_t passed  # its part of the position's number once the turn has passed
    uint16_t passed_spot  # the same, before scaling by the stride
    uint16_t above  # the spot after one step
    uint16_t backdrop  # the spot without the mover's token, unless that shares a space
    uint8_t mine
    uint8_t theirs
    uint8_t steps_left
    uint8_t must_roll  # whether a marker here forbids stopping


cdef struct Column:
    Spot* spots
    uint64_t stride  # in the table
    size_t cell_stride  # in a turn's cells, which count the steps taken on each column
    unsigned spot_count
    unsigned top
    unsigned rival_heights  # how many the rival can have while the column is open
    unsigned steps_below  # the sum of the heights of the columns before it


cdef struct Numbering:
    const Rulebook* book
    Column columns[ROW]
    # The columns by rising stride, tallest first: a turn then reads the table in long runs.
    uint8_t order[ROW]
    unsigned end  # one past the last column
    unsigned steps  # the sum of all heights
    uint64_t size
    size_t cells
    double* worth  # `size` positions, then minus infinity for a stop that is not allowed


cdef inline unsigned spot_of(const Column* column, unsigned mine, unsigned theirs) noexcept nogil:
    """Open spots come first, then the mover's claim, then the rival's."""
    if mine == column.top or theirs == column.top:
        return column.top * column.rival_heights + (theirs == column.top)
    return mine * column.rival_heights + theirs


cdef inline unsigned rival_height(
    const Rulebook* book, const Board* board, unsigned player, unsigned column
) noexcept nogil:
    return board.banked[1 - player][column] if book.players == 2 else 0


cdef inline void find_spots(
    const Numbering* numbering, const Board* board, unsigned player, const uint8_t* reach,
    uint16_t* spots
) noexcept nogil:
    cdef unsigned column, theirs
    for column in range(2, numbering.end):
        theirs = rival_height(numbering.book, board, player, column)
        spots[column] = spot_of(&numbering.columns[column], reach[column], theirs)


cdef inline void read_spots(
    const Numbering* numbering, uint64_t position, uint16_t* spots
) noexcept nogil:
    cdef unsigned index, column
    for index in range(numbering.end - 2):
        column = numbering.order[index]
        spots[column] = position % numbering.columns[column].spot_count
        position //= numbering.columns[column].spot_count


cdef inline uint64_t backdrop_at(const Numbering* numbering, const uint16_t* spots) noexcept nogil:
    """Turns with one backdrop stop in the same position whenever the same steps are left."""
    cdef uint64_t position = 0
    cdef const Column* column
    cdef unsigned number
    for number in range(2, numbering.end):
        column = &numbering.columns[number]
        position += column.spots[spots[number]].backdrop * column.stride
    return position


cdef inline double worth_of(
    const Numbering* numbering, const Board* board, unsigned mover
) noexcept nogil:
    cdef uint16_t spots[ROW]
    cdef uint64_t position = 0
    cdef unsigned column
    find_spots(numbering, board, mover, board.banked[mover], spots)
    for column in range(2, numbering.end):
        position += spots[column] * numbering.columns[column].stride
    return numbering.worth[position]
