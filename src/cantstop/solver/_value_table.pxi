# Laying out the table for some rules.

cdef extern from "cantstop/solver/_pages.h":
    # The table is read all over, and small pages would overflow the processor's cache of them.
    void want_huge_pages(void* memory, size_t size) noexcept


def fits_table(Rules rules not None, goal):
    """Whether a table has the values for a goal. It cannot tell a draw from half a win."""
    if not rules.in_kernel or goal == "score":
        return False
    return goal != "win" or (rules.players == 2 and rules.columns_to_win <= rules.sides)


def count_positions(Rules rules not None):
    """How many positions the table of one or two players has."""
    positions = 1
    for height in rules.heights:
        positions *= height**rules.players + rules.players
    return positions


def count_cells(Rules rules not None):
    """How many cells one turn is laid out in."""
    return cell_strides(rules).pop()


cdef list cell_strides(Rules rules):
    # Odd, so that the cells that are read together do not compete for one cache set.
    strides = [1]
    for height in sorted(rules.heights, reverse=True):
        strides.append(strides[len(strides) - 1] * (height + 1) | 1)
    return strides


@cython.final
cdef class ValueTable:
    """Room for the worth of every position, at first zero."""

    cdef readonly Rules rules
    cdef Numbering numbering

    def __cinit__(self, Rules rules not None):
        cdef Numbering* numbering = &self.numbering
        cdef Column* column
        cdef unsigned index, number
        if rules.book.players > 2 or not rules.in_kernel:
            raise CantStopError(f"no table describes {show(rules)}")
        # A turn's cells are fewer than the positions, but there is a row of them for each lane.
        size = max(count_positions(rules), 128 * count_cells(rules) * (rules.players - 1))
        if 2 * size * sizeof(double) > sys.maxsize:
            raise MemoryError(f"{count_positions(rules):,} positions are too many to address")
        self.rules = rules
        numbering.book = &rules.book
        numbering.end = 2 * rules.book.sides + 1
        numbering.size = 1
        strides = cell_strides(rules)
        numbering.cells = strides.pop()
        for index, number in enumerate(sorted(rules.columns, key=rules.height, reverse=True)):
            numbering.order[index] = number
            column = &numbering.columns[number]
            column.top = rules.book.top[number]
            column.rival_heights = column.top if rules.book.players == 2 else 1
            column.spot_count = column.top * column.rival_heights + rules.book.players
            column.stride = numbering.size
            column.cell_stride = strides[index]
            column.steps_below = numbering.steps
            column.spots = <Spot*>allocate(column.spot_count, sizeof(Spot))
            survey_column(numbering.book, column, number)
            numbering.size *= column.spot_count
            numbering.steps += column.top
        numbering.worth = <double*>allocate(numbering.size + 1, sizeof(double))
        want_huge_pages(numbering.worth, numbering.size * sizeof(double))
        numbering.worth[numbering.size] = -INFINITY

    def __dealloc__(self):
        cdef unsigned number
        for number in range(ROW):
            release(self.numbering.columns[number].spots)
        release(self.numbering.worth)

    def to_bytes(self):
        """The worths, as doubles in this machine's byte order."""
        return (<char*>self.numbering.worth)[:self.numbering.size * sizeof(double)]

    @staticmethod
    def from_bytes(Rules rules not None, bytes data not None):
        cdef ValueTable table
        if len(data) != count_positions(rules) * sizeof(double):
            raise FormatError("the saved solution has the wrong size for its rules")
        table = ValueTable(rules)
        memcpy(table.numbering.worth, <const char*>data, len(data))
        return table


cdef void survey_column(const Rulebook* book, Column* column, unsigned number) noexcept:
    """Ask the kernel what a step and a stop do from each spot."""
    cdef Spot* claims = &column.spots[spot_of(column, column.top, 0)]
    cdef unsigned mine, theirs, player, spot
    for player in range(book.players):
        claims[player].mine = 0 if player else column.top
        claims[player].theirs = column.top if player else 0
        claims[player].backdrop = claims - column.spots + player
        claims[player].passed_spot = column.spot_count - 1 - player
    for mine in reversed(range(column.top)):
        for theirs in range(column.rival_heights):
            survey_spot(book, column, number, mine, theirs)
    for spot in range(column.spot_count):
        column.spots[spot].passed = column.spots[spot].passed_spot * column.stride


cdef void survey_spot(
    const Rulebook* book, Column* column, unsigned number, unsigned mine, unsigned theirs
) noexcept:
    cdef Spot* spot = &column.spots[spot_of(column, mine, theirs)]
    cdef bint in_the_way = book.occupied != STACK and mine == theirs
    cdef Board board
    cdef Turn turn
    begin_game(book, &board, &turn)
    board.banked[1][number] = theirs
    place(book, &turn, number, mine)
    spot.mine = mine
    spot.theirs = theirs
    spot.above = spot_of(column, landing(book, &board, &turn, number), theirs)
    spot.steps_left = column.spots[spot.above].steps_left + 1
    spot.backdrop = spot_of(column, mine if in_the_way else 0, theirs)
    spot.must_roll = not may_stop(book, &board, &turn)
    stop(book, &board, &turn)
    spot.passed_spot = spot_of(
        column, turn.reach[number], rival_height(book, &board, turn.player, number)
    )
