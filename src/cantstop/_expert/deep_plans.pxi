# Plans: the distinct moves that the next roll can offer, and the rolls that offer the same ones.

cdef enum:
    MOST_MOVES = ROW * (ROW + 1) // 2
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
    kept += (<char*>moves)[:2 * plan.move_count]
    (<list>owners).append(kept)
    plan.offers = <const Offer*><char*>kept
    plan.moves = <const uint8_t*>(plan.offers + plan.offer_count)
    return 0
