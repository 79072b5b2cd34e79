# What follows from an episode's seed. Seeded runs rely on it never changing.

cpdef inline uint64_t next_seed(uint64_t seed) noexcept nogil:
    """The seed of the following episode."""
    return word(seed, 1)  # word 0 is the key of the dice


cpdef inline unsigned drawn_seat(uint64_t seed, uint8_t players) noexcept nogil:
    """Where the learner sits, if the caller has not chosen."""
    return throw_of(word(seed, 2), 0, players)


cpdef inline uint64_t opponent_seed(uint64_t seed, unsigned opponent) noexcept nogil:
    """What to pass to an opponent's ``for_game``."""
    return word(seed, 3 + <uint64_t>opponent)


def seeded_dice(Rules rules not None, uint64_t seed, uint64_t rolls):
    """The dice that come after a number of rolls, sorted."""
    cdef SeededDice dice = SeededDice(key_of(seed), rolls, 0)
    return rules.table.dice[next_roll(&rules.book, &dice)]
