"""Games played from State to State, for Python bots and variants with hooks."""

cimport cython
from libc.stdint cimport uint64_t

from .._engine cimport _kernel as kernel
from .._game._bot cimport (
    CompiledBot,
    BotState,
    ask_move_under_hooks,
    ask_stop_under_hooks,
    free_bot_state,
    init_bot_state,
    plays_in_kernel,
)
from .._engine._kernel cimport MOVE, ROLL, Board, Roll, Rulebook, Turn
from .._engine._random cimport key_of
from .._core._rules cimport Rules
from .._core._state cimport State, advanced, moves_for, rolled, share, state_of, stop_allowed, stopped
from ._match cimport Counts, Match, bot_in_seat, bot_seed, count_game, game_seed, next_roll

from .._game._bot_protocol import bot_for_game, checked_move, checked_stop

cdef enum:
    # A variant can make a turn endless, and then max_turns would never be reached.
    MAX_ACTIONS_IN_A_TURN = 100_000
    ACTIONS_BETWEEN_CHECKS = 16
    ACTIONS_BETWEEN_YIELDS = 1024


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
    cdef bint stateless  # whether it can play a whole turn with no State
    cdef BotState bot_state  # for such turns

    def __cinit__(self, bot, Rules rules not None):
        self.bot = bot
        self.choose_move = bot.choose_move
        self.should_stop = bot.should_stop
        if plays_in_kernel(bot):
            self.direct = rules.hooked != 0
            self.stateless = not self.direct
        if self.stateless:
            (<CompiledBot>bot).check_rules(rules)
            init_bot_state(&self.bot_state, bot, &rules.book)
            self.bot_state.rng = (<CompiledBot>bot).bot_state.rng

    def __dealloc__(self):
        free_bot_state(&self.bot_state)

    cdef State whole_turn(self, State state, uint64_t key, uint64_t* rolls):
        cdef CompiledBot bot = <CompiledBot>self.bot
        cdef const Rulebook* book = &state.shared.rules.book
        cdef Board board = state.shared.board
        cdef Turn turn = state.turn
        cdef const Roll* roll
        cdef unsigned chosen, offered
        while True:
            if turn.phase != MOVE:
                if turn.phase != ROLL and kernel.may_stop(book, &board, &turn):
                    if bot.stops(book, &board, &turn, &self.bot_state):
                        kernel.stop(book, &board, &turn)
                        return state_of(share(state.shared.rules, &board, state.shared.data), &turn)
                kernel.await_move(&turn, next_roll(book, key, rolls))
            roll = &book.rolls[turn.roll]
            if kernel.busts(&turn, roll):
                kernel.pass_turn(book, &board, &turn)
                return state_of(state.shared, &turn)
            offered = kernel.offers(book, &board, &turn, roll)
            chosen = bot.choose(book, &board, &turn, roll, offered, &self.bot_state)
            kernel.advance(book, &board, &turn, roll.steps[chosen][0], roll.steps[chosen][1])

    cdef tuple move(self, State state):
        cdef tuple legal = moves_for(state, state.turn.roll)
        if self.direct:
            return ask_move_under_hooks(<CompiledBot>self.bot, state, legal)
        answer = self.choose_move(state)
        for move in legal:
            if move is answer:
                return move
        return checked_move(self.bot, state, answer, legal)

    cdef bint stops(self, State state) except -1:
        if self.direct:
            return ask_stop_under_hooks(<CompiledBot>self.bot, state)
        answer = self.should_stop(state)
        return answer if type(answer) is bool else checked_stop(self.bot, answer)


@cython.final
@cython.internal
cdef class Table:
    cdef Match match
    cdef Counts counts
    cdef list regulars  # by bot: its Player, or None if it gives a new bot for each game
    cdef uint64_t actions

    def __cinit__(self, Match match not None):
        self.match = match
        rules = match.start.shared.rules
        self.regulars = [
            Player(bot, rules) if getattr(bot, "for_game", None) is None else None
            for bot in match.bots
        ]

    cdef Player player(self, uint64_t game, unsigned seat):
        cdef unsigned number = bot_in_seat(self.match, game, seat)
        if self.regulars[number] is not None:
            return self.regulars[number]
        bot = bot_for_game(self.match.bots[number], bot_seed(game_seed(self.match, game), number))
        return Player(bot, self.match.start.shared.rules)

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
        action = None
        self.count_action()
        while not state.turn.outcome and self.actions - turn_began <= MAX_ACTIONS_IN_A_TURN:
            if state.turn.phase == ROLL:
                if turns == self.match.max_turns:
                    break
                turns += 1
                turn_began = self.actions
            player = <Player>players[state.turn.player]
            if player.stateless and record is None:
                state = player.whole_turn(state, key, &rolls)
            elif state.turn.phase == MOVE:
                action = player.move(state)
                state = advanced(state, <tuple>action)
            elif stop_allowed(state) and player.stops(state):
                action = "stop"
                state = stopped(state)
            else:
                action = "roll"
                state = rolled(state, next_roll(book, key, &rolls))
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
