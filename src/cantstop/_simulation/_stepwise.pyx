"""Games played from State to State, for Python bots and Python hooks."""

cimport cython
from libc.stdint cimport uint64_t

from .._core._core cimport State, scores_of
from .._engine._position cimport Position
from .._engine._random cimport key_of
from .._play._play cimport BotState, CompiledBot, free_bot_state, init_bot_state
from .._play._c_turn cimport SeededDice, play_turn
from .._play._play cimport Referee
from .._play._play cimport Player
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed

from .._play._bot_protocol import bot_for_game

cdef enum:
    TURNS_BETWEEN_YIELDS = 128


def play(Match match not None, uint64_t first, uint64_t count, watch=None):
    """The Tally of `count` games, from number `first` on.

    After each, `watch` is given its start and its turns, as `Census.add_game` takes them.
    """
    cdef Host host = Host(match, watch is not None)
    cdef uint64_t game
    for game in range(first, first + count):
        if watch is None:
            host.play(game, None)
        else:
            host.watched = []
            host.play(game, [])
            watch(match.start, host.watched)
    return match.tally(&host.counts)


def actions_of(Match match not None, uint64_t game):
    """One game's actions, each the name of a method of Game and its arguments."""
    cdef list actions = []
    Host(match, True).play(game, actions)
    return actions


@cython.final
@cython.internal
cdef class Seat:
    cdef Player player
    cdef BotState bot_state  # for the turns that it plays in C
    cdef bint in_c

    def __cinit__(self, bot, Referee referee not None, bint compiled):
        self.player = Player(bot)
        self.in_c = compiled and self.player.compiled
        if self.in_c:
            (<CompiledBot>bot).check_rules(referee.rules)
            init_bot_state(&self.bot_state, bot, &referee.rules.book)
            self.bot_state.rng = (<CompiledBot>bot).bot_state.rng

    def __dealloc__(self):
        free_bot_state(&self.bot_state)


@cython.final
@cython.internal
cdef class Host:
    cdef Match match
    cdef Referee referee
    cdef Counts counts
    cdef list regulars  # by bot: its Seat, or None if it gives a new bot for each game
    cdef bint compiled  # whether compiled bots may play their turns in C
    cdef uint64_t turns
    cdef list watched  # the turns of this game, or None

    def __cinit__(self, Match match not None, bint records):
        cdef Position start
        self.match, self.referee = match, Referee(match.start.shared.rules)
        self.referee.borrow(&start, match.start)
        self.compiled = start.compiled and not records  # the loop in C keeps no record
        self.regulars = [
            Seat(bot, self.referee, self.compiled) if getattr(bot, "for_game", None) is None
            else None
            for bot in match.bots
        ]

    cdef Seat seat(self, uint64_t game, unsigned seat):
        cdef unsigned number = bot_in_seat(self.match, game, seat)
        if self.regulars[number] is not None:
            return self.regulars[number]
        bot = bot_for_game(self.match.bots[number], bot_seed(game_seed(self.match, game), number))
        return Seat(bot, self.referee, self.compiled)

    cdef int play(self, uint64_t game, list record) except -1:
        try:
            return self.play_to_the_end(game, record)
        except Exception as error:
            error.add_note(f"in game {game} of a simulation with seed={self.match.seed}")
            raise

    cdef int play_to_the_end(self, uint64_t game, list record) except -1:
        cdef State state = self.match.start
        cdef SeededDice dice = SeededDice(key_of(game_seed(self.match, game)), 0, 0)
        cdef uint64_t turns = 0
        cdef bint ended = True
        cdef unsigned number
        cdef Position at
        cdef Seat seat
        cdef list seats = [self.seat(game, number) for number in range(self.match.players)]
        self.pause()
        while ended and not state.turn.outcome and turns < self.match.max_turns:
            turns += 1
            seat = <Seat>seats[state.turn.player]
            if seat.in_c:
                self.referee.borrow(&at, state)
                ended = play_turn(
                    self.referee, &at, <CompiledBot>seat.player.bot, &seat.bot_state, &dice
                )
                state = self.referee.state_at(&at)
            else:
                number = state.turn.player
                state = seat.player.play_turn(state, &dice, record)
                ended = not seat.player.gave_up
                if self.watched is not None:
                    self.watched.append((number, ended and record[-1] == ("roll",), state))
                    record.clear()
            self.pause()
        count_game(&self.counts, self.match, game, state.turn.outcome, turns, dice.rolls, NULL)
        for number, score in enumerate(scores_of(state)):
            self.counts.scores[bot_in_seat(self.match, game, number)] += <long long>score
        return 0

    cdef inline int pause(self) except -1:
        self.turns += 1
        self.match.check_wanted()
        if self.turns % TURNS_BETWEEN_YIELDS == 0:
            with nogil:  # compiled bots and cached hooks would never let another thread run
                pass
        return 0
