cimport cython
from libc.stdint cimport uint64_t

from .._engine._kernel cimport MAX_PLAYERS, OVER, Rulebook
from .._engine._random cimport throw_of, word
from .._core._state cimport State


cdef struct Counts:
    uint64_t games, draws, unfinished, turns, rolls
    uint64_t wins[MAX_PLAYERS]
    uint64_t seat_wins[MAX_PLAYERS]


@cython.final
cdef class Match:
    cdef readonly tuple bots
    cdef readonly State start
    cdef readonly uint64_t seed
    cdef readonly uint64_t max_turns
    cdef readonly bint rotates
    cdef bint abandoned
    cdef unsigned players
    cdef uint64_t key

    cdef int check_wanted(self) except -1
    cdef object tally(self, const Counts* counts)


cdef inline uint64_t game_seed(Match match, uint64_t game) noexcept nogil:
    return word(match.key, game)


cdef inline uint64_t bot_seed(uint64_t game_seed, unsigned bot) noexcept nogil:
    return word(game_seed, bot + 1)  # word 0 is the key of the game's dice


cdef inline size_t next_roll(const Rulebook* book, uint64_t key, uint64_t* rolls) noexcept nogil:
    """Roll the dice of a game that has had `rolls` rolls so far, and count one more."""
    rolls[0] += 1
    return book.roll_of_throw[throw_of(key, rolls[0] - 1, book.throw_count)]


@cython.cdivision(True)
cdef inline unsigned bot_in_seat(Match match, uint64_t game, unsigned seat) noexcept nogil:
    return (game + seat) % match.players if match.rotates else seat


cdef inline void count_game(
    Counts* counts, Match match, uint64_t game, unsigned outcome, uint64_t turns, uint64_t rolls
) noexcept nogil:
    """Add a game that has ended with the kernel's `outcome`, or with 0 if it was cut off."""
    cdef unsigned seat, won
    counts.games += 1
    counts.turns += turns
    counts.rolls += rolls
    counts.unfinished += outcome == 0
    counts.draws += outcome == OVER
    for seat in range(match.players):
        won = outcome >> seat & 1
        counts.seat_wins[seat] += won
        counts.wins[bot_in_seat(match, game, seat)] += won
