# The hooks that see no State, and the checks that the answers of all hooks share.

cdef enum:
    MAX_CHOICES = 1000
    MAX_NAME = 100  # characters, in the name of a choice
    MAX_PAIRINGS = 1_000_000  # over all rolls
    MAX_NUMBER = 99  # in a pairing, either side of zero
    KEPT_TABLES = 8
    KEPT_PAIRINGS = 50_000  # a table with more is not kept

# A server builds the same Rules for each request, and tabulating takes milliseconds.
cdef dict recent_tables = {}


@cython.final
cdef class Override:
    pass


cdef tuple overrides_of(tuple variants, list hooks):
    """By Hook, its Overrides. `hooks` has the methods of each variant, by name."""
    cdef Override override
    cdef list found = list(NO_OVERRIDES)
    cdef int hook
    for variant, methods in zip(variants, hooks):
        for name, method in methods.items():
            hook, override = HOOKS.index(name), Override.__new__(Override)
            override.variant, override.method, override.caches = variant, method, True
            override.hook, override.index, override.size = <Hook>hook, len(found[hook]), -1
            found[hook] += (override,)
    return tuple(found)


cdef object bad_answer(Override override, answer, problem):
    """The error for a hook that returned something impossible."""
    name = type(override.variant).__name__
    return VariantError(f"{name}.{HOOKS[<int>override.hook]} returned {show(answer)}: {problem}")


cdef object listed(answer, Py_ssize_t limit):
    """An iterable's items as a tuple, up to one over the limit. Anything else stays as it is."""
    if type(answer) is tuple or isinstance(answer, (str, bytes)) or not hasattr(answer, "__iter__"):
        return answer
    return tuple(first_few(answer, limit))


cdef tuple checked_names(Override override, answer):
    """The names of some choices, each once, in the order given."""
    answer = listed(answer, MAX_CHOICES)
    if type(answer) is not tuple:
        raise bad_answer(override, answer, "it must return an iterable of strings")
    if len(answer) > MAX_CHOICES:
        raise bad_answer(override, answer, f"that is more than {<int>MAX_CHOICES} choices")
    try:
        return tuple(dict.fromkeys([checked_name(name, "a choice") for name in answer]))
    except CantStopError as error:
        raise bad_answer(override, answer, error) from None


cdef str checked_name(name, str what, Py_ssize_t longest=MAX_NAME):
    if type(name) is not str and isinstance(name, str):
        name = str.__str__(name)  # a subclass could be mutable
    if type(name) is not str or not 1 <= len(<str>name) <= longest:
        raise CantStopError(f"{what} is a string of 1 to {longest} characters, not {show(name)}")
    return name


def choice_names(Rules rules not None):
    """Every choice that the variants say they may ever offer."""
    cdef Override override
    cdef tuple names = ()
    for override in rules.overrides[<int>CHOICE_NAMES]:
        names = checked_names(override, call_pure_hook(rules, override, (rules, names)))
    return names


cdef PairingTable tabulate_pairings(Rules rules):
    """Ask the `pairings` hooks about every roll."""
    cdef Override override
    cdef Py_ssize_t room = MAX_PAIRINGS
    cdef list by_roll = []
    table, watches = recent_tables.get(rules, (None, None))
    if table is not None and are_unchanged(watches):
        return table
    found = [outside_of(override.method) for override in rules.overrides[<int>PAIRINGS]]
    for dice, pairings in zip(rules.table.dice, standard_table(rules.table).pairings):
        for override in rules.overrides[<int>PAIRINGS]:
            given, pairings = pairings, pairings_by(override, rules, dice, pairings, room)
            if found[override.index].chancy:
                again = pairings_by(override, rules, dice, given, room)
                if again != pairings:
                    raise impure(override, pairings, again)
        room = max(room - len(pairings), 0)
        by_roll.append(pairings)
    try:
        table = pairing_table(rules.table, tuple(by_roll), rules.book.last)
    except CantStopError as error:
        raise VariantError(f"{type(override.variant).__name__}.pairings: {error}") from None
    if MAX_PAIRINGS - room <= KEPT_PAIRINGS and not any([each.opaque for each in found]):
        if len(recent_tables) >= KEPT_TABLES:
            recent_tables.clear()
        recent_tables[rules] = table, tuple([w for each in found for w in each.watches])
    return table


cdef tuple pairings_by(Override override, Rules rules, tuple dice, tuple given, Py_ssize_t room):
    answer = override.method(rules, dice, given)
    if answer is given:
        return given
    return checked_pairings(override, dice, listed(answer, room), room)


cdef tuple checked_pairings(Override override, tuple dice, answer, Py_ssize_t room):
    if type(answer) is not tuple:
        raise bad_answer(override, answer, "it must return an iterable of pairings")
    if len(answer) > room:
        problem = f"all rolls together may have {<int>MAX_PAIRINGS:,} pairings"
        raise bad_answer(override, answer, problem)
    cdef list checked = []
    for pairing in answer:
        try:
            checked.append(checked_pairing(pairing))
        except (TypeError, CantStopError) as error:
            problem = f"for {dice}, {error}; a pairing is like ((2, 3), (4, 6))"
            raise bad_answer(override, pairing, problem) from None
    return tuple(checked)


cdef tuple checked_pairing(pairing):
    cdef tuple groups = tuple([
        integers(group, "a group", MAX_DICE) for group in sequence(pairing, "a pairing", MAX_GROUPS)
    ])
    if not 1 <= len(groups) <= MAX_GROUPS:
        raise CantStopError(f"a pairing has 1 to {<int>MAX_GROUPS} groups")
    for group in groups:
        if not 1 <= len(group) <= MAX_DICE:
            raise CantStopError(f"a group has 1 to {<int>MAX_DICE} numbers")
        for number in group:
            bounded(number, "a number in a group", -MAX_NUMBER, MAX_NUMBER)
    return groups
