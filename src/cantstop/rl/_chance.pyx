"""An episode's seeded choices, for the environments that are written in Python."""

from libc.stdint cimport uint64_t

from .._engine._random cimport key_of, throw_of
from .._core._core cimport Rules
from ._seeds cimport seat_from, seed_after, seed_for


def dice(Rules rules not None, uint64_t seed, uint64_t rolls):
    """The dice that come after a number of rolls, sorted."""
    cdef unsigned throw = throw_of(key_of(seed), rolls, rules.book.throw_count)
    return rules.table.dice[rules.book.roll_of_throw[throw]]


def next_seed(uint64_t seed):
    """The seed of the following episode."""
    return seed_after(seed)


def drawn_seat(Rules rules not None, uint64_t seed):
    """Where the learner sits, if the caller has not chosen."""
    return seat_from(seed, rules.book.players)


def opponent_seed(uint64_t seed, unsigned opponent):
    """What to pass to an opponent's ``for_game``."""
    return seed_for(seed, opponent)
