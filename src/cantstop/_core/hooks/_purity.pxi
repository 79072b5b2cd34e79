# Catching a hook that answers the same question in two ways, by asking it again: at first, now and
# then, and always once there is reason to doubt it.

cdef enum:
    PROBATION = 4  # asks for which no filed answer is trusted
    SPOT_CHECK = 512  # one ask in so many is made twice
    FIRST_REPEATS = 8  # on probation, for a hook that seems to use chance or to keep count
    KEPT_OUTSIDES = 256

cdef object CHANCY = object()  # in `Override.outside`, in place of the watches
cdef tuple NO_WATCHES = ()
cdef dict recent_outsides = {}  # a server builds Rules for each request


cdef object outside_of(method):
    """What a hook can read besides its arguments."""
    from .hooks._outside import Outside, likeness_of

    key = likeness_of(method)
    found = recent_outsides.get(key)
    if found is None or not are_unchanged(found.watches):
        found = Outside(method)
        if len(recent_outsides) >= KEPT_OUTSIDES:
            recent_outsides.clear()
        if key is not None:
            recent_outsides[key] = found
    return found


cdef int begin_watching(Override override, bint filed) except -1:
    found = outside_of(override.method)
    watches = CHANCY if found.chancy else found.watches
    if not (filed or found.chancy):  # no answer can go stale, so only what a hook writes matters
        watches = tuple([watch for watch in watches if not callable(watch[2])])
    override.suspect = found.chancy or found.opaque
    with cython.critical_section(override):
        override.outside = watches
    return 0


cdef inline object watches_of(Override override):
    with cython.critical_section(override):
        return override.outside


cdef inline int repeats_due(Override override, bint filed) except -1:
    """Count an ask, and say how many more times a hook should be called to check its answer."""
    if not override.caches:
        return 0
    if override.outside is None:
        begin_watching(override, filed)
    override.asks += 1
    if override.outside is CHANCY:
        return FIRST_REPEATS if override.asks <= PROBATION else 1
    return override.asks % SPOT_CHECK == 0


cdef inline bint on_probation(Override override) noexcept:
    return override.asks <= PROBATION or not override.asks & override.asks - 1  # 8, 16, 32...


cdef inline bint is_trusted(Override override) except -1:
    """Whether nothing that a hook may read has changed behind its back."""
    return not override.suspect if override.outside is NO_WATCHES else passes_watches(override)


cdef bint passes_watches(Override override) except -1:
    watches = watches_of(override)
    if type(watches) is not tuple or override.suspect:
        return False
    if not are_unchanged(<tuple>watches):
        override.suspect = True
    return not override.suspect


cdef inline int excuse_own_changes(Override override) except -1:
    """After a call: stop watching what the hook itself writes to, and say how many more times it
    should be called to check its answer. A log or a memo only grows, unlike a deck or a count."""
    cdef tuple watches = watches_of(override)
    return excused(override, watches) if len(watches) and not are_unchanged(watches) else 0


cdef int excused(Override override, tuple watches) except -1:
    cdef list kept = []
    cdef int repeats = 0
    for watch in watches:
        if are_unchanged((watch,)):
            kept.append(watch)
        elif watch[0] is not None or len(watch[2]) <= len(watch[3]):
            repeats = FIRST_REPEATS
    watches = tuple(kept)
    with cython.critical_section(override):
        override.outside = watches
    return repeats


cdef bint are_unchanged(tuple watches) except -1:
    cdef tuple watch
    for watch in watches:
        holder, key = watch[0], watch[1]
        if type(holder) is dict:
            if (<dict>holder).get(key) is not watch[2]:
                return False
        elif holder is None:
            try:
                if watch[2] != watch[3]:
                    return False
            except (TypeError, ValueError):  # an array has been put in
                return False
        elif (holder.cell_contents if key is None else holder.get(key)) is not watch[2]:
            return False
    return True


cdef object impure(Override override, first, second):
    if override.hook == OUTCOME:
        first, second = [players_in(each) if each else None for each in (first, second)]
    return VariantError(
        f"{type(override.variant).__name__}.{HOOKS[<int>override.hook]} returned {show(first)}, "
        f"and then {show(second)} for the same arguments. A hook must be pure: take chance from "
        "state.draw, keep memory in state.data, and make settings fields of the variant"
    )


cdef object call_pure_hook(Rules rules, Override override, tuple arguments):
    """The answer of a hook whose answers are not filed."""
    cdef int repeats = repeats_due(override, False)
    answer = call_hook(rules, override, arguments)
    if override.caches and not repeats:
        repeats = excuse_own_changes(override) or override.suspect and on_probation(override)
    for _ in range(repeats if isinstance(answer, (State, dict, tuple)) else 0):
        again = call_hook(rules, override, arguments)
        if again != answer:
            raise impure(override, answer, again)
    return answer
