# cython: boundscheck=False, wraparound=False, cdivision=True
"""Plans: what the next roll can offer, with the rolls that offer the same moves put together."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memset

from .._engine._kernel cimport CANDIDATES, ROW, Roll, Rulebook, Turn, offers_given


cdef extern from "cantstop/_exact/plans.h":
    enum:
        MOST_MOVES  # three pairings, each split by the last marker

    ctypedef struct Offer:  # the rolls that offer the same moves
        double chance
        uint16_t count
        uint16_t moves[MOST_MOVES]  # by `move_number`; the first also fills any unused places

    ctypedef struct Plan:  # what the next roll can bring
        double bust
        # Its offers begin at starts[0] with one move, at starts[1] with two, at starts[2] with
        # three and at starts[3] with more. They end at starts[4].
        uint32_t starts[5]
        uint32_t note  # for the caller; 0 in a new plan


cdef enum:
    SLOT_BITS = 13
    SLOTS = 1 << 13
    OFFERS = 1 << 17


cdef struct Slot:
    uint64_t key  # 0 if empty
    Plan plan


cdef struct Plans:  # a cache, which is empty when zeroed
    uint32_t plan_count
    uint32_t offer_count
    Slot slots[SLOTS]
    Offer offers[OFFERS]


cdef inline unsigned move_number(unsigned first, unsigned second) noexcept nogil:
    return first * ROW + second


cdef inline void clear_plans(Plans* plans) noexcept nogil:
    memset(plans.slots, 0, sizeof(plans.slots))
    plans.plan_count = plans.offer_count = 0


cdef inline Plan* plan_for(Plans* plans, const Rulebook* book, const Turn* turn) noexcept nogil:
    """The plan, good until the next call. It lists a double even where one step is left."""
    cdef uint32_t takes_last_marker = turn.playable & ~turn.held if turn.free == 1 else 0
    cdef uint64_t key = <uint64_t>takes_last_marker << 32 | turn.playable | 1
    cdef unsigned home = key * 0x9E3779B97F4A7C15ULL >> (64 - SLOT_BITS), slot = home
    while plans.slots[slot].key:
        if plans.slots[slot].key == key:
            return &plans.slots[slot].plan
        slot = (slot + 1) % SLOTS
    if plans.plan_count == SLOTS // 2 or plans.offer_count + book.roll_count > OFFERS:
        clear_plans(plans)
        slot = home
    plans.slots[slot].key = key
    draw_up(plans, &plans.slots[slot].plan, book, turn)
    return &plans.slots[slot].plan


cdef inline void draw_up(
    Plans* plans, Plan* plan, const Rulebook* book, const Turn* turn
) noexcept nogil:
    cdef Offer* offers = &plans.offers[plans.offer_count]
    cdef int roll, kept = 0, size
    for roll in range(book.roll_count):
        list_offer(&offers[roll], turn, &book.rolls[roll])
    qsort(offers, book.roll_count, sizeof(Offer), compare_offers)
    plan.bust = 0
    for roll in range(book.roll_count):
        if not offers[roll].count:
            plan.bust += offers[roll].chance
        elif kept and not compare_offers(&offers[kept - 1], &offers[roll]):
            offers[kept - 1].chance += offers[roll].chance
        else:
            offers[kept] = offers[roll]
            kept += 1
    plan.bust /= book.throw_count
    for size in range(5):
        plan.starts[size] = plans.offer_count
    for roll in range(kept):
        offers[roll].chance /= book.throw_count
        for size in range(min(offers[roll].count, 4), 5):
            plan.starts[size] += 1
    plans.plan_count += 1
    plans.offer_count += kept


cdef inline void list_offer(Offer* offer, const Turn* turn, const Roll* roll) noexcept nogil:
    cdef unsigned each, offered = offers_given(turn, roll, False)
    offer.chance = roll.ways  # whole numbers add up exactly; the division comes last
    offer.count = offer.moves[0] = 0
    for each in range(CANDIDATES):
        if offered >> each & 1:
            offer.moves[offer.count] = move_number(roll.steps[each][0], roll.steps[each][1])
            offer.count += 1
    for each in range(offer.count, MOST_MOVES):
        offer.moves[each] = offer.moves[0]


cdef inline int compare_offers(const void* left, const void* right) noexcept nogil:
    cdef const Offer* a = <const Offer*>left
    cdef const Offer* b = <const Offer*>right
    return a.count - b.count or memcmp(a.moves, b.moves, sizeof(a.moves))
