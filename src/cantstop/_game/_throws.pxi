# A throw is the dice as they fell, each less one, read as a number in base `sides`.

cdef tuple dice_of(Rules rules, unsigned throw):
    cdef unsigned sides = rules.table.sides, place = rules.table.throw_count
    cdef list dice = []
    while place > 1:
        place //= sides
        dice.append(throw // place % sides + 1)
    return tuple(dice)


cdef unsigned throw_in(Rules rules, tuple dice) except? 0:
    cdef unsigned throw = 0, die
    for die in dice:
        throw = throw * rules.table.sides + die - 1
    return throw


def seeded_dice(Rules rules not None, uint64_t seed, uint64_t n):
    """Roll number `n` of a seed, counting from 0."""
    return dice_of(rules, throw_of(key_of(seed), n, rules.table.throw_count))


def random_dice(Rules rules not None, randrange):
    return dice_of(rules, randrange(rules.table.throw_count))
