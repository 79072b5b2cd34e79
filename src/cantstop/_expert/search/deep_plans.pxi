# Plans: the distinct moves that the next roll can offer, and the rolls that offer the same ones.

cdef enum:
    MOST_MOVES = ROW * (ROW + 1) // 2
    FEW_MOVES = 9  # all that three columns can offer
    PLAN_BITS = 12
    PLAN_SLOTS = 1 << 12


cdef struct Offer:
    double chance
    int count
    uint16_t moves[CANDIDATES]  # places in the Plan's list


cdef struct Plan:
    uint64_t key  # 0 in an empty slot
    double risk
    int move_count, offer_count
    const uint8_t* moves  # two columns each; a double is listed even where one step is left
    const Offer* offers
    const double* covers  # with few moves, by a set of them: the chance that a roll offers any


cdef struct Plans:
    int count
    void* owners  # a list of the bytes that the plans point into
    Plan slots[PLAN_SLOTS]


cdef inline int find_plan(
    Plans* plans, const Rulebook* book, const Turn* turn, Plan* plan
) except -1 nogil:
    cdef uint64_t key = turn.playable | 1
    if turn.free == 1:
        key |= <uint64_t>(turn.playable & ~turn.held) << 32
    cdef size_t slot = scramble(key) >> 64 - <int>PLAN_BITS
    while plans.slots[slot].key and plans.slots[slot].key != key:
        slot = (slot + 1) % <size_t>PLAN_SLOTS
    if plans.slots[slot].key:
        plan[0] = plans.slots[slot]
        return 0
    draw_up(plan, book, turn, plans.owners)
    plan.key = key
    plans.slots[slot], plans.count = plan[0], plans.count + 1
    if plans.count == PLAN_SLOTS // 2:  # the owners stay, since some plans are in use
        memset(plans.slots, 0, sizeof(plans.slots))
        plans.count = 0
    return 0


cdef int draw_up(
    Plan* plan, const Rulebook* book, const Turn* turn, void* owners
) except -1 with gil:
    cdef uint8_t moves[MOST_MOVES][2]
    cdef uint16_t places[ROW][ROW]
    cdef const uint8_t* steps
    cdef unsigned offered
    cdef int roll, same, busts = 0
    cdef Offer* offer
    cdef Offer* offers = <Offer*>allocate(book.roll_count + 1, sizeof(Offer))
    memset(places, 0, sizeof(places))
    plan.move_count = plan.offer_count = 0
    for roll in range(book.roll_count):
        offered = kernel.offers_given(turn, &book.rolls[roll], False)
        if not offered:
            busts += book.rolls[roll].ways
            continue
        offer = offers + plan.offer_count
        memset(offer, 0, sizeof(Offer))
        while offered:
            steps = book.rolls[roll].steps[lowest(offered)]
            offered &= offered - 1
            if not places[steps[0]][steps[1]]:
                memcpy(moves[plan.move_count], steps, 2)
                plan.move_count += 1
                places[steps[0]][steps[1]] = plan.move_count
            offer.moves[offer.count] = places[steps[0]][steps[1]] - 1
            offer.count += 1
        same = 0
        while offers[same].count != offer.count or memcmp(
            offers[same].moves, offer.moves, sizeof(offer.moves)
        ):
            same += 1
        offers[same].chance += book.rolls[roll].ways
        plan.offer_count += same == plan.offer_count
    for same in range(plan.offer_count):
        offers[same].chance /= book.throw_count
    plan.risk = <double>busts / book.throw_count
    try:
        kept = bytearray((<char*>offers)[:plan.offer_count * sizeof(Offer)])
    finally:
        release(offers)
    cdef size_t covers = 1 << plan.move_count if plan.move_count <= FEW_MOVES else 0
    kept += bytes(covers * sizeof(double))
    kept += (<char*>moves)[:2 * plan.move_count]
    (<list>owners).append(kept)
    plan.offers = <const Offer*><char*>kept
    plan.covers = <const double*>(plan.offers + plan.offer_count)
    plan.moves = <const uint8_t*>(plan.covers + covers)
    if covers:
        list_covers(plan, <double*>plan.covers, covers)
    return 0


cdef void list_covers(const Plan* plan, double* covers, size_t count) noexcept:
    """A set's cover is what the offers within the other moves leave."""
    cdef double within[1 << FEW_MOVES]
    cdef size_t each, moves, place
    memset(within, 0, sizeof(within))
    for each in range(<size_t>plan.offer_count):
        moves = 0
        for place in range(<size_t>plan.offers[each].count):
            moves |= <size_t>1 << plan.offers[each].moves[place]
        within[moves] += plan.offers[each].chance
    for place in range(<size_t>plan.move_count):
        for moves in range(count):
            if moves >> place & 1:
                within[moves] += within[moves ^ <size_t>1 << place]
    for moves in range(count):
        covers[moves] = within[count - 1] - within[count - 1 - moves]


cdef inline void share_out(const Plan* plan, const double* merits, double* chances) noexcept nogil:
    """The chance that each move is the best on offer."""
    cdef const Offer* offer
    cdef unsigned better[FEW_MOVES]
    cdef unsigned beats, own
    cdef int each, other, best
    if plan.move_count <= FEW_MOVES:  # most of the time, and with no branch to mispredict
        for each in range(plan.move_count):
            own = 0
            for other in range(each):
                beats = merits[each] > merits[other]
                better[other] |= beats << each
                own |= (beats ^ 1) << other
            better[each] = own
        for each in range(plan.move_count):
            chances[each] = plan.covers[better[each] | 1u << each] - plan.covers[better[each]]
        return
    memset(chances, 0, plan.move_count * sizeof(double))
    for each in range(plan.offer_count):
        offer = plan.offers + each
        best = offer.moves[0]
        for other in range(1, offer.count):
            best = offer.moves[other] if merits[offer.moves[other]] > merits[best] else best
        chances[best] += offer.chance
