"""Games played from State to State, for Python bots and variants with hooks."""

cimport cython
from libc.stdint cimport uint64_t

from .._arguments cimport integers
from .._bot cimport CompiledBot, ask_move_under_hooks, ask_stop_under_hooks, plays_in_kernel
from .._kernel cimport MOVE, ROLL, Rulebook
from .._random cimport key_of, throw_of
from .._state cimport State, advanced, moves_for, rolled, stop_allowed, stopped
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed

from .._errors import IllegalActionError, show, show_move

cdef enum:
    # A variant can make a turn endless, and then max_turns would never be reached.
    MAX_ACTIONS_IN_A_TURN = 100_000
    ACTIONS_BETWEEN_CHECKS = 16
    ACTIONS_BETWEEN_YIELDS = 1 << 17


def play(Match match not None, uint64_t first, uint64_t count):
    """The Tally of `count` games, from number `first` on."""
    cdef Table table = Table(match)
    cdef uint64_t game
    for game in range(first, first + count):
        table.play(game, None)
    return match.tally(&table.counts)


def actions_of(Match match not None, uint64_t game):
    """One game's actions: "roll", "stop" or a move."""
    cdef list actions = []
    Table(match).play(game, actions)
    return actions


@cython.final
@cython.internal
cdef class Player:
    cdef object bot, choose_move, should_stop
    cdef bint direct  # whether calling its C methods saves asking the hooks twice

    def __cinit__(self, bot, bint hooked):
        self.bot = bot
        self.choose_move = bot.choose_move
        self.should_stop = bot.should_stop
        self.direct = hooked and plays_in_kernel(bot)

    cdef tuple move(self, State state):
        cdef tuple legal = moves_for(state, state.turn.roll)
        if self.direct:
            return ask_move_under_hooks(<CompiledBot>self.bot, state, legal)
        answer = self.choose_move(state)
        for move in legal:
            if move is answer:
                return move
        try:
            move = tuple(sorted(integers(answer, "a move", 4)))
        except TypeError:
            move = None
        if move not in legal:
            raise IllegalActionError(
                f"{show(self.bot)} chose {show(answer)} in {state!r}; "
                f"legal moves: {', '.join(map(show_move, legal))}",
                "illegal_move",
            )
        return move

    cdef bint stops(self, State state) except -1:
        if self.direct:
            return ask_stop_under_hooks(<CompiledBot>self.bot, state)
        answer = self.should_stop(state)
        if answer is None:
            raise TypeError(f"should_stop of {show(self.bot)} must return True or False, not None")
        return answer


@cython.final
@cython.internal
cdef class Table:
    cdef Match match
    cdef Counts counts
    cdef list regulars  # by bot: its Player, or None if it gives a new bot for each game
    cdef uint64_t actions

    def __cinit__(self, Match match not None):
        self.match = match
        hooked = match.start.shared.rules.hooked != 0
        self.regulars = [
            None if hasattr(bot, "for_game") else Player(bot, hooked) for bot in match.bots
        ]

    cdef Player player(self, uint64_t game, unsigned seat):
        cdef unsigned number = bot_in_seat(self.match, game, seat)
        if self.regulars[number] is not None:
            return self.regulars[number]
        maker = self.match.bots[number]
        bot = maker.for_game(bot_seed(game_seed(self.match, game), number))
        if not hasattr(bot, "choose_move") or not hasattr(bot, "should_stop"):
            raise TypeError(f"for_game of {show(maker)} must return a bot, not {show(bot)}")
        return Player(bot, self.match.start.shared.rules.hooked != 0)

    cdef int play(self, uint64_t game, list record) except -1:
        try:
            return self.play_to_the_end(game, record)
        except Exception as error:
            error.add_note(f"in game {game} of a simulation with seed={self.match.seed}")
            raise

    cdef int play_to_the_end(self, uint64_t game, list record) except -1:
        cdef State state = self.match.start
        cdef const Rulebook* book = &self.match.start.shared.rules.book
        cdef uint64_t key = key_of(game_seed(self.match, game))
        cdef uint64_t rolls = 0, turn_began = self.actions
        cdef uint64_t turns = state.turn.phase != ROLL and not state.turn.outcome
        cdef unsigned seat
        cdef list players = [self.player(game, seat) for seat in range(book.players)]
        cdef Player player
        self.count_action()
        while not state.turn.outcome and self.actions - turn_began <= MAX_ACTIONS_IN_A_TURN:
            if state.turn.phase == ROLL:
                if turns == self.match.max_turns:
                    break
                turns += 1
                turn_began = self.actions
            player = <Player>players[state.turn.player]
            if state.turn.phase == MOVE:
                action = player.move(state)
                state = advanced(state, <tuple>action)
            elif stop_allowed(state) and player.stops(state):
                action = "stop"
                state = stopped(state)
            else:
                action = "roll"
                state = rolled(state, book.roll_of_throw[throw_of(key, rolls, book.throw_count)])
                rolls += 1
            if record is not None:
                record.append(action)
            self.count_action()
        count_game(&self.counts, self.match, game, state.turn.outcome, turns, rolls)
        return 0

    cdef inline int count_action(self) except -1:
        self.actions += 1
        if self.actions % ACTIONS_BETWEEN_CHECKS == 0 or self.match.abandoned:
            self.match.check_wanted()
            if self.actions % ACTIONS_BETWEEN_YIELDS == 0:
                with nogil:  # compiled bots and idle hooks would never let another thread run
                    pass
        return 0
