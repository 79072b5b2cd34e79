# Which moves a roll offers and where their steps land, under other dice and hooks.

cdef enum:
    MAX_OUTCOMES = 10_000  # of the questions and draws that follow one roll
    OFFERING = 1 << <int>MOVES | 1 << <int>MAY_CLIMB  # the hooks that decide whether a roll busts


cdef inline bint moves_are_hooked(State state) noexcept:
    return state.shared.rules.hooked & (OFFERING | 1 << <int>LANDING | 1 << <int>PAIRINGS)


cdef State thrown(State state, unsigned roll):
    """The position with a roll waiting, even if it busts, as the `after_roll` hooks leave it."""
    state = cleared(state)
    if is_hooked(state.shared.rules, AFTER_ROLL):
        return landed(state, roll, line_for(state.shared.rules))
    return waiting(state, roll)


cdef tuple moves_after(State state, unsigned roll):
    """What a roll would offer."""
    if state.shared.has_agenda or is_hooked(state.shared.rules, AFTER_ROLL):
        state = thrown(state, roll)
        return moves_for(state, state.turn.roll) if awaits_move(state) else ()
    return moves_for(state, roll)


cdef tuple moves_for(State state, unsigned roll):
    if not moves_are_hooked(state):
        return kernel_moves(state, roll)
    if state.turn.phase != MOVE or state.turn.roll != roll:
        state = waiting(cleared(state), roll)
    return variant_moves(state)


cdef inline tuple kernel_moves(State state, unsigned roll):
    cdef const Rulebook* book = &state.shared.rules.book
    cdef unsigned offered = kernel.offers(book, &state.shared.board, &state.turn, &book.rolls[roll])
    return moves_of(state.shared.rules.table, roll, offered)


cdef inline bint busts(State state, unsigned roll) except -1:
    if not moves_are_hooked(state):
        return kernel.busts(&state.turn, &state.shared.rules.book.rolls[roll])
    if state.shared.rules.hooked & OFFERING:
        return not moves_for(state, roll)
    return table.busts(&state.turn, &pairings_of(state.shared.rules).entries[roll])


cdef double bust_throws(State state) except -1:
    cdef const Rulebook* book = &state.shared.rules.book
    cdef int roll
    cdef double throws = 0
    cdef bint amends = is_hooked(state.shared.rules, AFTER_ROLL)
    if not (amends or moves_are_hooked(state)):
        return kernel.bust_throws(book, &state.turn)
    cdef const Entry* entries = pairings_of(state.shared.rules).entries
    for roll in range(book.roll_count):
        throws += entries[roll].ways * (
            bust_share(rolled(state, roll)) if amends else <double>busts(state, roll)
        )
    return throws


cdef double bust_share(State state) except -1:
    """The chance that a roll comes to a bust, with draws weighed and players taking defaults."""
    cdef double chance, share = 0
    cdef list left = [(1.0, state)]
    for _ in range(MAX_OUTCOMES):
        chance, state = left.pop()
        settled = settled_by(state)
        if settled and settled[0][0] == "bust":
            share += chance
        elif state.turn.phase == ASK and not state.shared.ended:
            left.append((chance, forfeited(state)))
        elif state.turn.phase == DRAW and not state.shared.ended:
            chance /= sum(weights_of(state))
            for answer, weight in zip(choices_of(state), weights_of(state)):
                left.append((chance * weight, chosen(state, answer)))
        if not left:
            return share
    raise VariantError(
        f"a roll leads to more than {<int>MAX_OUTCOMES:,} answers under "
        f"{names_of(state.shared.rules, 1u << <int>AFTER_ANSWER)}"
    )


cdef tuple standard_moves(State state):
    """What the waiting dice offer before any `moves` hook."""
    if state.shared.rules.hooked & (1 << <int>PAIRINGS | 1 << <int>MAY_CLIMB):
        return tabled_moves(state)
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Roll* roll = &book.rolls[state.turn.roll]
    cdef unsigned column = kernel.double_of(roll)
    # Where a double's first step lands decides whether it has a second.
    cdef bint one_step_left = (
        has(state.turn.playable, column) and landing(state, column) == book.top[column]
    )
    cdef unsigned offered = kernel.offers_given(&state.turn, roll, one_step_left)
    return moves_of(state.shared.rules.table, state.turn.roll, offered)


cdef tuple tabled_moves(State state):
    cdef Rules rules = state.shared.rules
    cdef const Entry* entry = &pairings_of(rules).entries[state.turn.roll]
    cdef uint8_t playable[MAX_CANDIDATES + 1]
    cdef Move moves[MAX_CANDIDATES]
    cdef int each
    table.mark_playable(&rules.book, &state.shared.board, &state.turn, entry, playable)
    for each in range(entry.candidate_count if is_hooked(rules, LANDING) else 0):
        if entry.candidates[each].repeated:
            playable[each] = walked(state, unpacked(entry.candidates[each].move)) is not None
    if is_hooked(rules, MAY_CLIMB):
        strike_closed(state, entry, playable)
    cdef int count = table.largest_parts(entry, playable, moves)
    return tuple([unpacked(moves[each]) for each in range(count)])


cdef int strike_closed(State state, const Entry* entry, uint8_t* playable) except -1:
    """Strike out the candidates with a step that `may_climb` forbids."""
    cdef uint32_t tried = 0, allowed = 0
    cdef const Move* move
    cdef int each
    for each in range(entry.candidate_count):
        move = &entry.candidates[each].move
        if playable[each] and not has(tried, move.steps[0]):
            tried |= bit(move.steps[0])
            allowed |= bit(move.steps[0]) if may_climb(state, move.steps[0]) else 0
        playable[each] &= has(allowed, move.steps[0])
        if playable[each] and move.steps[1]:
            playable[each] = closed_step(state, move[0], 1) == 0
    return 0


cdef bint may_climb(State state, unsigned column) except -1:
    cdef Rules rules = state.shared.rules
    cdef Py_ssize_t index
    allowed = True
    for index in range(in_force(rules, MAY_CLIMB)):
        allowed = ask(override_of(rules, MAY_CLIMB, index), state, (column, allowed))
    return allowed is True


cdef int closed_step(State state, Move move, unsigned known=0) except -1:
    """The first column of a playable move that `may_climb` forbids, or 0. The first `known` steps
    are allowed."""
    cdef unsigned step, height, steps = length(move)
    for step in range(steps):
        if step >= known and not may_climb(state, move.steps[step]):
            return move.steps[step]
        if step + 1 < steps:
            height = landing(state, move.steps[step])
            state = state_of(state.shared, &state.turn)
            kernel.place(&state.shared.rules.book, &state.turn, move.steps[step], height)
    return 0


cdef tuple variant_moves(State state):
    cdef Rules rules = state.shared.rules
    cdef tuple answer, moves = standard_moves(state)
    cdef Override override
    cdef Py_ssize_t index
    for index in range(in_force(rules, MOVES)):
        override = override_of(rules, MOVES, index)
        answer = ask(override, state, (moves,))
        for move in answer if answer is not moves else ():
            if move and move not in moves and walked(state, move) is None:
                raise bad_answer(override, move, f"not every step is playable in {state!r}")
        if answer is not moves and is_hooked(rules, MAY_CLIMB):
            # A rule that adds moves need not know which columns another rule closes.
            answer = tuple([m for m in answer if m in moves or not closed_step(state, packed(m))])
        moves = answer
    return moves


cdef tuple checked_moves(answer):
    """Each move once, in sorted order, with its steps ascending."""
    if type(answer) is not tuple:
        raise TypeError("it must return an iterable of moves")
    if len(<tuple>answer) > MAX_MOVES:
        raise CantStopError(f"that is more than {<int>MAX_MOVES} moves")
    cdef list moves = list({read_move(given) for given in <tuple>answer})
    moves.sort()
    for move in moves:
        if len(<tuple>move) > MAX_STEPS:
            raise CantStopError(f"a move has at most {<int>MAX_STEPS} steps, unlike {show(move)}")
    return tuple(moves)


cdef tuple read_move(move):
    """A caller's move, with its steps ascending."""
    cdef size_t step, previous = 1
    if not PyTuple_CheckExact(move):
        return tuple(sorted(integers(move, "a move", MAX_STEPS)))
    for column in <tuple>move:
        step = small_int(<PyObject*>column)
        if not previous <= step < kernel.ROW:
            return tuple(sorted(integers(move, "a move", MAX_STEPS)))
        previous = step
    return move


cdef State walked(State state, tuple move):
    """The position after each step of a move, its dice still waiting; None if one is unplayable."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef unsigned height
    for column in move:
        if not 2 <= column < kernel.ROW or not has(state.turn.playable, column):
            return None
        height = landing(state, column)
        state = state_of(state.shared, &state.turn)
        kernel.place(book, &state.turn, column, height)
    return state


cdef int landing(State state, unsigned column) except -1:
    cdef Rules rules = state.shared.rules
    cdef int height = kernel.landing(&rules.book, &state.shared.board, &state.turn, column)
    cdef int lowest = state.shared.board.banked[state.turn.player][column] + 1
    cdef Override override
    cdef Py_ssize_t index
    for index in range(in_force(rules, LANDING)):
        override = override_of(rules, LANDING, index)
        answer = ask(override, state, (column, height))
        try:
            height = bounded(answer, "the height", lowest, rules.book.top[column])
        except CantStopError as error:
            raise bad_answer(override, answer, f"on column {column} {error}") from None
    return height


cdef tuple pairings_for(State state):
    """The pairings of the waiting dice."""
    cdef tuple groups, sums, own, legal = moves_for(state, state.turn.roll)
    cdef dict moves = {} if moves_are_hooked(state) else None  # by sums
    cdef list pairings = []
    pairing = public_types().Pairing
    for groups, sums in sorted_pairings(state.shared.rules, state.turn.roll):
        if moves is None:
            own = moves_within(legal, sums)
        elif sums in moves:
            own = moves[sums]
        else:
            own = moves[sums] = tuple([m for m in largest_parts(state, sums) if m in legal])
        pairings.append(named_tuple(pairing, (groups, sums, own)))
    return tuple(pairings)


cdef dict kernel_pairings = {}  # by roll and sides: what `sorted_pairings` gives for four dice


cdef list sorted_pairings(Rules rules, unsigned roll):
    """Each pairing of a roll as its groups, the lowest sum first, and their sums."""
    key = None if is_hooked(rules, PAIRINGS) else roll << 8 | rules.book.sides
    found = kernel_pairings.get(key)
    if found is None:
        pairings = [tuple(sorted(each, key=sum)) for each in pairings_of(rules).pairings[roll]]
        found = [(groups, tuple(map(sum, groups))) for groups in pairings]
        if key is not None:
            kernel_pairings[key] = found
    return found


cdef tuple moves_within(tuple legal, tuple sums):
    """One pairing's moves. With four dice a sum decides the other, so the first step tells."""
    cdef size_t first
    cdef tuple found = ()
    for move in legal:
        first = small_int(PyTuple_GET_ITEM(move, 0))
        if first == small_int(<PyObject*>sums[0]) or first == small_int(<PyObject*>sums[1]):
            found += (move,)
    return found


cdef list parts_of(tuple sums):
    return sorted({part for size in range(len(sums)) for part in combinations(sums, size + 1)})


cdef list largest_parts(State state, tuple sums):
    """The moves of one pairing."""
    cdef list parts = [part for part in parts_of(sums) if is_playable(state, part)]
    if is_hooked(state.shared.rules, MAY_CLIMB):
        parts = [part for part in parts if not closed_step(state, packed(part))]
    cdef set contained = {less for part in parts for less in parts_of(part) if less != part}
    return [part for part in parts if part not in contained]


cdef bint is_playable(State state, tuple part) except -1:
    cdef set columns = set(part)
    cdef int entered = 0
    if len(columns) < len(part):  # only then does it matter where the steps land
        return walked(state, part) is not None
    for column in columns:
        if not 2 <= column < kernel.ROW or not has(state.turn.playable, column):
            return False
        entered += not has(state.turn.held, column)
    return entered <= state.turn.free
