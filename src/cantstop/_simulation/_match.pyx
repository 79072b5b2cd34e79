"""A match: all that decides the games of a simulation, whichever worker plays them."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals

from .._base._arguments cimport bounded
from .._play._play cimport CompiledBot, is_compiled_bot
from .._core._core cimport SCORES, is_hooked
from .._core._core cimport checked_state
from .._engine._random cimport key_of

from concurrent.futures import CancelledError

from .._play._bot_protocol import check_bot
from .._base._errors import CantStopError
from .._core._limits import MAX_SEED
from .._play._play import is_compiled
from ._tally import Tally

MAX_TURNS = 10**9


@cython.final
@cython.no_gc_clear
cdef class Match:
    def __cinit__(
        self, tuple bots not None, State start not None, seed, max_turns, bint rotates,
        bint gathers=False,
    ):
        self.players = start.shared.rules.book.players
        if len(bots) != self.players:
            raise CantStopError(
                f"the rules seat {self.players}, so give one bot for each seat, not {len(bots)}"
            )
        for bot in bots:
            check_bot(bot)
            if is_compiled_bot(bot):
                (<CompiledBot>bot).check_rules(start.shared.rules)
        self.bots = bots
        self.start = checked_state(start)
        self.seed = bounded(seed, "seed", 0, MAX_SEED)
        self.max_turns = bounded(max_turns, "max_turns", 1, MAX_TURNS)
        self.rotates, self.gathers = rotates, gathers
        self.key = key_of(self.seed)

    def __reduce__(self):
        return Match, (self.bots, self.start, self.seed, self.max_turns, self.rotates, self.gathers)

    @property
    def is_compiled(self):
        """Whether the games need no Python."""
        return (
            not self.gathers
            and all([is_compiled_bot(bot) for bot in self.bots])
            and not is_hooked(self.start.shared.rules, SCORES)
            and is_compiled(self.start)
        )

    def seating(self, uint64_t game):
        """The number of the bot in each seat."""
        cdef unsigned seat
        return tuple([bot_in_seat(self, game, seat) for seat in range(self.players)])

    def dice_seed(self, uint64_t game):
        return game_seed(self, game)

    def abandon(self):
        """Make every thread that is playing this match give up."""
        self.abandoned = True

    cdef int check_wanted(self) except -1:
        if self.abandoned:
            raise CancelledError
        return PyErr_CheckSignals()

    cdef object tally(self, const Counts* counts):
        cdef unsigned each
        return Tally(
            games=counts.games,
            draws=counts.draws,
            unfinished=counts.unfinished,
            shared_wins=counts.shared_wins,
            scores=tuple([counts.scores[each] for each in range(self.players)]),
            turns=counts.turns,
            rolls=counts.rolls,
            wins=tuple([counts.wins[each] for each in range(self.players)]),
            seat_wins=tuple([counts.seat_wins[each] for each in range(self.players)]),
        )
