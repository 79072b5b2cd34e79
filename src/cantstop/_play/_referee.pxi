# Follows any Rules on C structs: in C where every hook is compiled, and else through States.


def is_compiled(state):
    """Whether a game from this position needs no Python, if its bots need none."""
    cdef Position at
    cdef State start = checked_state(state)
    Referee(start.shared.rules).borrow(&at, start)
    return at.compiled


@cython.final
cdef class Referee:
    """It is cheap to make. Threads may share one only for compiled Positions."""

    def __cinit__(self, Rules rules not None):
        cdef int roll
        self.rules, self.chain = rules, chain_of(rules)
        self.keys = () if self.chain is None else self.chain.keys
        self.entries = pairings_of(rules).entries
        for roll in range(rules.book.roll_count):
            self.sums |= self.entries[roll].sums

    def follow(self, state, action):
        """What the compiled hooks make of a legal action from a State, in order to check them:
        the next State, its legal moves, and whether it allows a stop."""
        cdef Position at
        cdef Move moves[MAX_CANDIDATES]
        cdef int each, count = 0
        cdef State start = checked_state(state)
        if start.shared.rules != self.rules:
            raise ValueError("this State has other rules")
        name, *arguments = action
        getattr(start, name)(*arguments)  # refuses what is not legal
        self.borrow(&at, start)
        if name == "roll":
            self.roll(&at, self.rules.table.dice.index(sorted_dice(self.rules, arguments[0])))
        elif name == "advance":
            legal = start.legal_moves()
            self.advance(&at, packed(legal[legal.index(tuple(sorted(arguments[0])))]))
        elif name == "stop":
            self.stop(&at)
        else:
            raise ValueError(f"compiled hooks know nothing of {show(name)}")
        if at.turn.phase == kernel.MOVE and not at.turn.outcome:
            count = self.moves(&at, at.turn.roll, moves)
        legal = tuple([unpacked(moves[each]) for each in range(count)])
        return self.state_at(&at), legal, bool(self.may_stop(&at))

    cdef int borrow(self, Position* at, State state) except -1:
        cdef Py_ssize_t slot
        at.turn, at.board = state.turn, state.shared.board
        at.book, at.origin = &self.rules.book, <void*>state.shared
        at.compiled = self.chain is not None and not (
            state.shared.resigned or state.shared.has_agenda
        )
        for slot in range(MAX_MEMORY):
            at.memory[slot] = NOTHING
        for key, value in state.shared.data if self.keys and at.compiled else ():
            if key in self.keys:
                if type(value) is int and 0 <= value <= INT32_MAX:
                    at.memory[<Py_ssize_t>self.keys.index(key)] = value
                else:  # the variant's own Python knows what to make of that
                    at.compiled = False
        for slot in range(0 if at.compiled else <int>MAX_MEMORY):
            at.memory[slot] = NOTHING
        return 0

    cdef int load(self, Position* at, State state) except -1:
        cdef tuple data = state.shared.data
        self.borrow(at, state)
        if at.compiled and self.keys:
            data = tuple([pair for pair in data if pair[0] not in self.keys])
        if self.origins is None:
            self.origins = {}
        # The types keep True apart from 1.
        key = data, state.shared.resigned, tuple([type_of(pair[1]) for pair in data])
        origin = self.origins.get(key)
        if origin is None:
            origin = share(self.rules, &at.board, data, state.shared.resigned)
            origin = self.origins.setdefault(key, origin)
        at.origin = <void*>origin
        return 0

    cdef State state_at(self, const Position* at):
        cdef SharedBoard origin = <SharedBoard>at.origin
        cdef tuple data = origin.data
        cdef Py_ssize_t slot
        if at.compiled and self.keys:
            pairs = [pair for pair in data if pair[0] not in self.keys]
            for slot in range(len(self.keys)):
                if at.memory[slot] >= 0:
                    pairs.append((self.keys[slot], at.memory[slot]))
            data = tuple(sorted(pairs))
        return state_of(share(self.rules, &at.board, data, origin.resigned), &at.turn)

    cdef int forget(self) except -1:
        self.origins = None
        return 0

    cdef int moves(self, const Position* at, unsigned roll, Move* moves) except -1 nogil:
        if at.compiled:
            return compiled_moves(self, at, roll, moves)
        with gil:
            return moves_by_python(self, at, roll, moves)

    cdef int may_stop(self, const Position* at) except -1 nogil:
        if at.compiled:
            return compiled_may_stop(self.chain, at)
        with gil:
            return stop_allowed(self.state_at(at))

    cdef int roll(self, Position* at, unsigned roll) except -1 nogil:
        if at.compiled:
            return compiled_roll(self, at, roll)
        with gil:
            return roll_by_python(self, at, roll)

    cdef int advance(self, Position* at, Move move) except -1 nogil:
        if at.compiled:
            return compiled_advance(self.chain, at, move)
        with gil:
            return advance_by_python(self, at, move)

    cdef int stop(self, Position* at) except -1 nogil:
        if at.compiled:
            return compiled_stop(self.chain, at)
        with gil:
            return stop_by_python(self, at)

    cdef tuple choices(self, const Position* at):
        return () if at.compiled else choices_of(self.state_at(at))

    cdef int choose(self, Position* at, str name) except -1:
        before = self.state_at(at)
        return arrive(self, at, before, chosen(before, name), False)

    cdef tuple weights(self, const Position* at):
        return weights_of(self.state_at(at)) if at.turn.phase == DRAW else None

    cdef int draw(self, Position* at, SeededDice* dice) except -1:
        before = self.state_at(at)
        return arrive(self, at, before, chosen(before, drawn_answer(before, dice)), False)

    cdef int bust(self, Position* at, unsigned roll) except -1 nogil:
        return compiled_bust(self.chain, at, roll)

    cdef int after_advance(self, const Position* before, Move move, Position* at) except -1 nogil:
        return run_after_advance(self.chain, before, move, at)

    cdef int judge(self, Position* at) except -1 nogil:
        return run_outcome(self.chain, at)


cdef object type_of(value):
    return tuple([type_of(member) for member in value]) if type(value) is tuple else type(value)


cdef int arrive(Referee referee, Position* at, State before, State after, bint passed) except -1:
    cdef SharedBoard origin = <SharedBoard>at.origin
    if after.shared.data is origin.data and after.shared.resigned == origin.resigned:
        at.turn, at.board = after.turn, after.shared.board
    else:
        referee.load(at, after)
    return turn_ended(before, after, passed)


# These stand apart, since a Python variable would make the methods above take the GIL.

cdef int roll_by_python(Referee referee, Position* at, unsigned roll) except -1:
    before = referee.state_at(at)
    return arrive(referee, at, before, rolled(before, roll), True)


cdef int advance_by_python(Referee referee, Position* at, Move move) except -1:
    before = referee.state_at(at)
    return arrive(referee, at, before, advanced(before, unpacked(move)), False)


cdef int stop_by_python(Referee referee, Position* at) except -1:
    before = referee.state_at(at)
    return arrive(referee, at, before, stopped(before), False)


cdef int moves_by_python(Referee referee, const Position* at, unsigned roll, Move* moves) except -1:
    cdef State state = referee.state_at(at)
    cdef tuple legal
    cdef Py_ssize_t each
    if at.turn.phase != MOVE and is_hooked(referee.rules, AFTER_ROLL):  # which may change the dice
        legal = state.legal_moves(referee.rules.table.dice[roll])
    else:
        legal = moves_for(state, roll)
    if len(legal) > MAX_CANDIDATES:
        raise VariantError(
            f"{show(referee.rules.variants)} offer {len(legal):,} moves for one roll, and looking "
            f"ahead takes at most {<int>MAX_CANDIDATES:,}"
        )
    for each in range(len(legal)):
        moves[each] = packed(legal[each])
    return len(legal)
