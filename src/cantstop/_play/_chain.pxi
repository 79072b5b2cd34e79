# The chain of compiled hooks: _core/_transitions.pxi again, without States or the GIL.

cdef enum:  # any other hook is played through States
    TWINNED = (
        1 << <int>MOVES | 1 << <int>MAY_STOP | 1 << <int>AFTER_ADVANCE | 1 << <int>AFTER_STOP
        | 1 << <int>AFTER_BUST | 1 << <int>AFTER_TURN | 1 << <int>OUTCOME
    )
    NEED_NO_TWIN = (
        1 << <int>SETUP | 1 << <int>PAIRINGS | 1 << <int>SCORES | 1 << <int>FEATURES
        | 1 << <int>LABELS | 1 << <int>CHOICE_NAMES | 1 << <int>AFTER_CHOICE
    )

cdef dict grouped_rolls = {}  # by RollTable; like those, never freed


@cython.final
cdef class Chain:
    pass


cdef Chain chain_of(Rules rules):
    with cython.critical_section(rules):
        chain = rules.chain
    if chain is None:
        chain = linked(rules) or False
        with cython.critical_section(rules):
            rules.chain = chain
    return chain or None


cdef Chain linked(Rules rules):
    """The chain of some rules, or None if any of their hooks needs Python."""
    cdef Chain chain = Chain.__new__(Chain)
    cdef list twins = [], keys = []
    cdef Hooks twin
    cdef Links* links
    if rules.hooked & ~(TWINNED | NEED_NO_TWIN):
        return None
    if is_hooked(rules, MOVES) or is_hooked(rules, AFTER_ADVANCE):
        if pairings_of(rules).longest > 2:  # these hooks see moves of at most two steps
            return None
    chain.is_sparse = True
    for variant in rules.variants:
        methods = methods_of(rules, variant)
        twinned = [hook for hook in methods if TWINNED >> <int>hook & 1]
        if not twinned:
            continue
        twin = adopted(variant, compiled_twin(variant, methods, rules))
        if twin is None:
            return None
        twins.append(twin)
        for hook in twinned:
            links = links_of(chain, hook)
            links.hooks[links.count] = <PyObject*>twin
            links.count += 1
        chain.is_sparse &= twin._reacts != interface._ANYTHING
        keys += [key for key in twin._keys if key not in keys]
        if len(keys) > MAX_MEMORY:
            return None
        for number, key in enumerate(twin._keys):
            twin._slots[number] = keys.index(key)
    chain.hooks, chain.keys, chain.book = tuple(twins), tuple(keys), rules.book
    chain.has_twins = bool(twins)
    chain.partners, chain.book.rolls = rules.partners, NULL
    if rules.table.count == STANDARD_DICE and not rules.overrides[<int>PAIRINGS]:
        chain.book.rolls = kernel_rolls(rules.table)
        chain.is_bare = not twins
    return chain


cdef dict methods_of(Rules rules, variant):
    """By Hook, the methods of a variant that some rules call."""
    cdef Override override
    return {
        <int>override.hook: override.method
        for overrides in rules.overrides for override in overrides if override.variant is variant
    }


cdef Links* links_of(Chain chain, Hook hook) noexcept:
    return (
        &chain.moves if hook == MOVES
        else &chain.may_stop if hook == MAY_STOP
        else &chain.after_advance if hook == AFTER_ADVANCE
        else &chain.after_stop if hook == AFTER_STOP
        else &chain.after_bust if hook == AFTER_BUST
        else &chain.after_turn if hook == AFTER_TURN
        else &chain.outcome
    )


cdef const Roll* kernel_rolls(RollTable table) except NULL:
    """The kernel's view of each roll of four dice, in which groups make no difference."""
    cdef Roll* rolls
    cdef int number
    if table.rolls:
        return table.rolls
    if table not in grouped_rolls:
        memory = bytearray(table.roll_count * sizeof(Roll))
        rolls = <Roll*><char*>memory
        for number, (dice, ways) in enumerate(table.weighted):
            rolls[number].dice, rolls[number].ways = sorted(dice), ways
            kernel.pair_up(&rolls[number])
        grouped_rolls.setdefault(table, memory)
    return <const Roll*><char*>grouped_rolls[table]


cdef Hooks adopted(variant, twin):
    if twin is None:
        return None
    if not isinstance(twin, Hooks) or (<Hooks>twin)._linked:
        raise VariantError(
            f"{type(variant).__name__}.__compiled__ returned {show(twin)}: "
            "it must return a new cantstop.kernel.Hooks, or None"
        )
    (<Hooks>twin)._linked = True
    return twin


cdef int compiled_moves(
    Referee referee, const Position* at, unsigned roll, Move* moves
) except -1 nogil:
    cdef const Roll* rolls = referee.chain.book.rolls
    cdef unsigned offered
    cdef int count
    if rolls:
        offered = kernel.offers(at.book, &at.board, &at.turn, &rolls[roll])
        count = list_offers(&rolls[roll], offered, moves)
    else:
        count = table.list_moves(at.book, &at.board, &at.turn, &referee.entries[roll], moves)
    return run_moves(referee.chain, at, roll, moves, count) if referee.chain.moves.count else count


cdef int run_moves(
    Chain chain, const Position* at, unsigned roll, Move* moves, int count
) except -1 nogil:
    cdef interface.Move given[MAX_CANDIDATES]
    cdef Position waiting = at[0]
    cdef int hook, each
    kernel.await_move(&waiting.turn, roll)
    for hook in range(chain.moves.count):
        for each in range(count):
            given[each].first, given[each].second = moves[each].steps[0], moves[each].steps[1]
        count = (<Hooks>chain.moves.hooks[hook]).moves(&waiting, given, count)
        count = take_moves(<Hooks>chain.moves.hooks[hook], at, given, count, moves)
    return count


cdef int take_moves(
    Hooks hooks, const Position* at, const interface.Move* given, int count, Move* moves
) except -1 nogil:
    """Check a hook's moves, and write each once, in sorted order."""
    cdef Move move
    cdef unsigned low, high
    cdef int each, place, later, kept = 0
    if not 0 <= count <= MAX_CANDIDATES:
        with gil:
            raise VariantError(f"{type(hooks).__name__}.moves counted {count} moves")
    for each in range(count):
        low = min(given[each].first, given[each].second)
        high = max(given[each].first, given[each].second)
        move = two_steps(low, high) if low else two_steps(high, 0)
        if high >= kernel.ROW or not is_playable(at, move):
            with gil:
                raise VariantError(f"{type(hooks).__name__}.moves gave the unplayable {low}+{high}")
        place = kept
        while place and memcmp(&moves[place - 1], &move, sizeof(Move)) > 0:
            place -= 1
        if not place or memcmp(&moves[place - 1], &move, sizeof(Move)):
            for later in range(kept, place, -1):
                moves[later] = moves[later - 1]
            moves[place] = move
            kept += 1
    return kept


cdef bint is_playable(const Position* at, Move move) noexcept nogil:
    cdef Turn turn = at.turn
    cdef unsigned step
    for step in range(table.length(move)):
        if not kernel.has(turn.playable, move.steps[step]):
            return False
        kernel.advance(at.book, &at.board, &turn, move.steps[step], 0)
    return True


cdef inline int compiled_may_stop(Chain chain, const Position* at) except -1 nogil:
    if at.turn.phase != DECIDE or at.turn.outcome:
        return False
    cdef int hook, allowed = kernel.may_stop(at.book, &at.board, &at.turn)
    for hook in range(chain.may_stop.count):
        allowed = (<Hooks>chain.may_stop.hooks[hook]).may_stop(at, allowed) != 0
    return allowed


cdef inline int compiled_roll(Referee referee, Position* at, unsigned roll) except -1 nogil:
    if referee.chain.moves.count:
        if not offers_any(referee, at, roll):
            return compiled_bust(referee.chain, at, roll)
    elif table.busts(&at.turn, &referee.entries[roll]):
        return compiled_bust(referee.chain, at, roll)
    kernel.await_move(&at.turn, roll)
    judge(referee.chain, at, at.board.claimed)
    return at.turn.outcome != 0


cdef int offers_any(Referee referee, const Position* at, unsigned roll) except -1 nogil:
    cdef Move moves[MAX_CANDIDATES]
    return compiled_moves(referee, at, roll, moves)


cdef inline int compiled_bust(Chain chain, Position* at, unsigned roll) except -1 nogil:
    cdef Position before
    cdef uint32_t claimed
    cdef int hook
    if chain.after_bust.count or chain.after_turn.count:
        before = at[0]
    kernel.pass_turn(at.book, &at.board, &at.turn)
    judge(chain, at, at.board.claimed)
    if not (chain.after_bust.count or chain.after_turn.count):
        return True
    for hook in range(chain.after_bust.count):
        claimed = at.board.claimed
        if (<Hooks>chain.after_bust.hooks[hook]).after_bust(&before, roll, at):
            judge(chain, at, claimed)
    return conclude(chain, &before, at, True)


cdef inline int compiled_advance(Chain chain, Position* at, Move move) except -1 nogil:
    cdef Position before
    cdef Turn turn = at.turn
    table.advance(at.book, &at.board, &at.turn, move)
    judge(chain, at, at.board.claimed)
    if not chain.after_advance.count or (chain.is_sparse and not kernel.topped(&at.turn)):
        return at.turn.outcome != 0
    before = at[0]
    before.turn = turn
    return run_after_advance(chain, &before, move, at)


cdef int run_after_advance(
    Chain chain, const Position* before, Move move, Position* at
) except -1 nogil:
    cdef interface.Move played = interface.Move(move.steps[0], move.steps[1])
    cdef uint32_t claimed
    cdef int hook
    for hook in range(chain.after_advance.count):
        claimed = at.board.claimed
        if (<Hooks>chain.after_advance.hooks[hook]).after_advance(before, played, at):
            judge(chain, at, claimed)
    return conclude(chain, before, at, False)


cdef inline int compiled_stop(Chain chain, Position* at) except -1 nogil:
    cdef Position before
    cdef uint32_t claimed = at.board.claimed
    cdef int hook
    if chain.after_stop.count or chain.after_turn.count:
        before = at[0]
    kernel.stop(at.book, &at.board, &at.turn)
    judge(chain, at, claimed)
    if not (chain.after_stop.count or chain.after_turn.count):
        return True
    for hook in range(chain.after_stop.count):
        claimed = at.board.claimed
        if (<Hooks>chain.after_stop.hooks[hook]).after_stop(&before, at):
            judge(chain, at, claimed)
    return conclude(chain, &before, at, False)


cdef inline int conclude(
    Chain chain, const Position* before, Position* at, bint passed
) except -1 nogil:
    """Run `after_turn` if the action has ended the turn, and say whether it still has."""
    cdef uint32_t claimed
    cdef int hook
    if chain.after_turn.count and not at.turn.outcome and ends_turn(&before.turn, &at.turn, passed):
        for hook in range(chain.after_turn.count):
            claimed = at.board.claimed
            if (<Hooks>chain.after_turn.hooks[hook]).after_turn(before, at):
                judge(chain, at, claimed)
    return ends_turn(&before.turn, &at.turn, passed)


cdef inline int judge(Chain chain, Position* at, uint32_t claimed) except -1 nogil:
    """Judge a Position afresh, given the columns that were claimed when it last was."""
    return 0 if chain.is_sparse and at.board.claimed == claimed else run_outcome(chain, at)


cdef int run_outcome(Chain chain, Position* at) except -1 nogil:
    cdef int hook, player, outcome = kernel.outcome(at.book, &at.board)
    at.turn.outcome = 0
    for hook in range(chain.outcome.count):
        outcome = (<Hooks>chain.outcome.hooks[hook]).outcome(at, outcome)
        if outcome and <unsigned>(outcome ^ OVER) >> at.book.players:
            return no_outcome(<Hooks>chain.outcome.hooks[hook], outcome)
    for player in range(at.book.players if outcome else 0):
        outcome |= chain.partners[player] if kernel.has(outcome, player) else 0
    if at.board.claimed == at.book.columns:
        outcome |= OVER
    at.turn.outcome = outcome
    if outcome:
        at.turn.roll, at.turn.phase = 0, resting_phase(&at.turn)
    return 0


cdef int no_outcome(Hooks hooks, int outcome) except -1 with gil:
    raise VariantError(f"{type(hooks).__name__}.outcome returned {outcome}, which is no outcome")
