cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from .._engine._kernel cimport MAX_PLAYERS, OVER
from .._engine._random cimport word
from .._core._core cimport State


cdef struct Counts:
    uint64_t games, draws, unfinished, shared_wins, turns, rolls
    uint64_t wins[MAX_PLAYERS]
    uint64_t seat_wins[MAX_PLAYERS]
    int64_t scores[MAX_PLAYERS]  # by bot


@cython.final
cdef class Match:
    cdef readonly tuple bots
    cdef readonly State start
    cdef readonly uint64_t seed
    cdef readonly uint64_t max_turns
    cdef readonly bint rotates
    cdef readonly bint gathers  # distributions
    cdef bint abandoned
    cdef unsigned players
    cdef uint64_t key

    cdef int check_wanted(self) except -1
    cdef object tally(self, const Counts* counts)


cdef inline uint64_t game_seed(Match match, uint64_t game) noexcept nogil:
    return word(match.key, game)


cdef inline uint64_t bot_seed(uint64_t game_seed, unsigned bot) noexcept nogil:
    return word(game_seed, bot + 1)  # word 0 is the key of the game's dice


@cython.cdivision(True)
cdef inline unsigned bot_in_seat(Match match, uint64_t game, unsigned seat) noexcept nogil:
    return (game + seat) % match.players if match.rotates else seat


cdef inline void count_game(
    Counts* counts, Match match, uint64_t game, unsigned outcome, uint64_t turns, uint64_t rolls,
    const uint8_t* scores
) noexcept nogil:
    """Add a game that has ended with the kernel's `outcome`, or with 0 if it was cut off.

    `scores` are by seat; with NULL, the caller adds them.
    """
    cdef unsigned seat, bot, won, winners = outcome & ~OVER
    counts.games += 1
    counts.turns += turns
    counts.rolls += rolls
    counts.unfinished += outcome == 0
    counts.draws += outcome == OVER
    counts.shared_wins += winners & winners - 1 != 0
    for seat in range(match.players):
        bot, won = bot_in_seat(match, game, seat), outcome >> seat & 1
        counts.seat_wins[seat] += won
        counts.wins[bot] += won
        counts.scores[bot] += scores[seat] if scores else 0
