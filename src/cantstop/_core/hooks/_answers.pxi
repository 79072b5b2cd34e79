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


cdef tuple overrides_of(tuple variants, str name):
    cdef Override override
    cdef list found = []
    for variant, method in overrides(variants, name):
        override = Override.__new__(Override)
        override.variant, override.method = variant, method
        override.hook, override.index, override.size = HOOKS.index(name), len(found), -1
        override.caches = True
        found.append(override)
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
    for name in answer:
        if not isinstance(name, str) or not 1 <= len(str.__str__(name)) <= MAX_NAME:
            problem = f"a choice is a string of 1 to {<int>MAX_NAME} characters, not {show(name)}"
            raise bad_answer(override, answer, problem)
    return tuple(dict.fromkeys([str.__str__(name) for name in answer]))


def choice_names(Rules rules not None):
    """Every choice that the variants say they may ever offer."""
    cdef Override override
    cdef tuple names = ()
    for override in rules.overrides[<int>CHOICE_NAMES]:
        names = checked_names(override, override.method(rules, names))
    return names


cdef PairingTable tabulate_pairings(Rules rules):
    """Ask the `pairings` hooks about every roll."""
    cdef Override override
    cdef Py_ssize_t room = MAX_PAIRINGS
    cdef list by_roll = []
    cdef PairingTable table = recent_tables.get(rules.fields)
    if table is not None:
        return table
    for dice, pairings in zip(rules.table.dice, standard_table(rules.table).pairings):
        for override in rules.overrides[<int>PAIRINGS]:
            answer = override.method(rules, dice, pairings)
            if answer is not pairings:
                pairings = checked_pairings(override, dice, listed(answer, room), room)
        room = max(room - len(pairings), 0)
        by_roll.append(pairings)
    try:
        table = pairing_table(rules.table, tuple(by_roll))
    except CantStopError as error:
        raise VariantError(f"{type(override.variant).__name__}.pairings: {error}") from None
    if MAX_PAIRINGS - room <= KEPT_PAIRINGS:
        if len(recent_tables) >= KEPT_TABLES:
            recent_tables.clear()
        recent_tables[rules.fields] = table
    return table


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
