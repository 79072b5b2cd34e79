# Menus: a Plan's distinct moves, and the chance that each is the best one on offer.

cdef enum:
    MOST_ON_MENU = ROW * (ROW + 1) // 2
    FEW_MOVES = 9  # all that three columns can offer
    MENU_WORDS = 1 << 19


cdef struct Menu:
    double risk
    const double* covers  # with few moves, by a set of them: the chance that a roll offers any
    int count
    uint8_t steps[MOST_ON_MENU][2]  # a double is listed even where one step is left


cdef struct Menus:  # a cache, which is empty when zeroed
    Plans plans  # a plan's note is one more than the place of its menu
    size_t era  # how often it has been emptied; no menu outlasts that
    size_t used
    uint16_t places[ROW * ROW]  # scratch, by move number
    double words[MENU_WORDS]


cdef inline const Menu* menu_for(
    Menus* menus, const Rulebook* book, const Turn* turn
) noexcept nogil:
    cdef const Plan* plan = plan_for(&menus.plans, book, turn)
    return <Menu*>&menus.words[plan.note - 1] if plan.note else write_menu(menus, book, turn)


cdef Menu* write_menu(Menus* menus, const Rulebook* book, const Turn* turn) noexcept nogil:
    cdef size_t words = sizeof(Menu) // sizeof(double) + 1
    cdef unsigned each, place, move
    if menus.used + words + (1 << FEW_MOVES) > MENU_WORDS:
        clear_plans(&menus.plans)
        menus.era, menus.used = menus.era + 1, 0
    cdef Plan* plan = plan_for(&menus.plans, book, turn)
    cdef Menu* menu = <Menu*>&menus.words[menus.used]
    plan.note, menus.used = menus.used + 1, menus.used + words
    menu.risk, menu.count = plan.bust, 0
    memset(menus.places, 0xFF, sizeof(menus.places))
    for each in range(plan.starts[0], plan.starts[4]):
        for place in range(menus.plans.offers[each].count):
            move = menus.plans.offers[each].moves[place]
            if menus.places[move] == 0xFFFF:
                menus.places[move] = menu.count
                menu.steps[menu.count][0] = move // <unsigned>ROW
                menu.steps[menu.count][1] = move % <unsigned>ROW
                menu.count += 1
    if menu.count <= FEW_MOVES:
        menu.covers = list_covers(menus, plan, menu.count)
    return menu


cdef const double* list_covers(Menus* menus, const Plan* plan, size_t move_count) noexcept nogil:
    """A set's cover is what the offers within the other moves leave."""
    cdef double* covers = &menus.words[menus.used]
    cdef size_t each, moves, place, sets = <size_t>1 << move_count
    menus.used += sets
    memset(covers, 0, sets * sizeof(double))
    # First, by set: the chance of an offer that has none of it.
    for each in range(plan.starts[0], plan.starts[4]):
        moves = sets - 1
        for place in range(menus.plans.offers[each].count):
            moves &= ~(<size_t>1 << menus.places[menus.plans.offers[each].moves[place]])
        covers[moves] += menus.plans.offers[each].chance
    for place in range(move_count):
        for moves in range(sets):
            if moves >> place & 1:
                covers[moves ^ <size_t>1 << place] += covers[moves]
    cdef double any_offer = covers[0]
    for moves in range(sets):
        covers[moves] = any_offer - covers[moves]
    return covers


cdef inline void share_out(
    Menus* menus, const Rulebook* book, const Turn* turn, const Menu* menu, const double* merits,
    double* chances
) noexcept nogil:
    """The chance that each move is the best on offer."""
    cdef unsigned better[FEW_MOVES]
    cdef unsigned beats, own
    cdef int each, other
    if menu.count > FEW_MOVES:
        share_out_many(menus, plan_for(&menus.plans, book, turn), menu, merits, chances)
        return
    for each in range(menu.count):  # with no branch to mispredict
        own = 0
        for other in range(each):
            beats = merits[each] > merits[other]
            better[other] |= beats << each
            own |= (beats ^ 1) << other
        better[each] = own
    for each in range(menu.count):
        chances[each] = menu.covers[better[each] | 1u << each] - menu.covers[better[each]]


cdef void share_out_many(
    Menus* menus, const Plan* plan, const Menu* menu, const double* merits, double* chances
) noexcept nogil:
    cdef const Offer* offer
    cdef unsigned each, other, place, best
    for each in range(<unsigned>menu.count):
        menus.places[move_number(menu.steps[each][0], menu.steps[each][1])] = each
        chances[each] = 0
    for each in range(plan.starts[0], plan.starts[4]):
        offer = &menus.plans.offers[each]
        best = menus.places[offer.moves[0]]
        for other in range(1, offer.count):
            place = menus.places[offer.moves[other]]
            best = place if merits[place] > merits[best] else best
        chances[best] += offer.chance
