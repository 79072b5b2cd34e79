# The mappings of a board. Hooks read them over and over, so under variants they are built once.

cdef enum View:
    BANKED_VIEW, CLAIMS_VIEW, DATA_VIEW
    # Not views, but kept with them since they are no part of the position: see _proceeding.pxi.
    SETTLED, STREAK
    VIEWS


cdef list views_of(SharedBoard shared):
    with cython.critical_section(shared):
        if shared.views is None:
            shared.views = [None] * <int>VIEWS
        return shared.views


cdef object view_of(SharedBoard shared, View view):
    if shared.plain:  # a Game keeps every State, and these would be most of its memory
        return built_view(shared, view)
    cdef list views = views_of(shared)
    built = views[<int>view]
    if built is None:
        built = views[<int>view] = built_view(shared, view)
    return built


cdef object built_view(SharedBoard shared, View view):
    cdef const Rulebook* book = &shared.rules.book
    cdef const Board* board = &shared.board
    cdef uint32_t rest = board.claimed
    cdef int seat
    if view == BANKED_VIEW:
        return tuple([heights_on(board.banked[seat], book.columns) for seat in range(book.players)])
    mapping = read_only()
    if view == DATA_VIEW:
        for key, value in data_in(shared):
            PyDict_SetItem(mapping, key, value)
        return mapping
    while rest:
        PyDict_SetItem(mapping, kernel.lowest(rest), claimant(book, board, kernel.lowest(rest)))
        rest &= rest - 1
    return mapping
