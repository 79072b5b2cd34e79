# The turn loop over States, for any bot and any rules. `_c_turn` has the one in C.

cdef enum:
    ACTIONS_BETWEEN_YIELDS = 256
    SHAPING_MOVES = 1 << <int>MOVES | 1 << <int>LANDING | 1 << <int>PAIRINGS | 1 << <int>MAY_CLIMB

MAX_TURN_ACTIONS = _c_turn.MAX_TURN_ACTIONS

cdef tuple ROLL = ("roll",), STOP = ("stop",)


@cython.final
cdef class Player:
    """A bot at the table. Every part of the package asks bots through this."""

    def __cinit__(self, bot):
        self.compiled = is_compiled_bot(bot)
        if not self.compiled:
            check_bot(bot)
        self.bot, self.choose_move, self.should_stop = bot, bot.choose_move, bot.should_stop
        self.make_choice = getattr(bot, "make_choice", None)
        if not callable(self.make_choice):
            self.make_choice = None

    def decide(self, state):
        """The bot's next action, checked: ("roll",), ("stop",), ("advance", move) or
        ("choose", name)."""
        cdef State at = unfinished(state)
        if at.turn.phase == DRAW:
            raise IllegalActionError(
                f"cannot play: chance must answer {show(at.question.topic)} first", "wrong_phase"
            )
        return spelt(self.action_in(at))

    def play_seeded(self, state, uint64_t seed, uint64_t rolls, uint64_t draws):
        """Play on a seed's dice and draws, of which so many are spent, until the turn ends or
        another seat must act.

        Gives the State, the rolls and draws spent, and whether MAX_TURN_ACTIONS were enough.
        """
        cdef SeededDice dice = SeededDice(key_of(seed), rolls, draws)
        after = self.play_turn(unfinished(state), &dice, None)
        return after, dice.rolls, dice.draws, not self.gave_up

    cdef object action_in(self, State state):
        """ROLL, STOP, a move, or the name of a choice or an answer. No draw is open."""
        cdef tuple legal
        cdef Py_ssize_t index
        if is_hooked(state.shared.rules, CHOICES) or state.turn.phase >= CHOOSE:
            legal = choices_of(state)
            if legal and self.make_choice is not None:
                answer = self.make_choice(state)
                if answer is not None:
                    answer = checked_choice(self.bot, state, answer, legal)
                    leave_trail(self, legal.index(answer))
                    return answer
                leave_trail(self, len(legal))
            if state.turn.phase >= CHOOSE:
                return state.question.default if state.turn.phase == ASK else legal[0]
        if state.turn.phase == MOVE:
            if self.compiled and not state.shared.rules.hooked & SHAPING_MOVES:
                if (<CompiledBot>self.bot).is_blind():
                    return blind_move(<CompiledBot>self.bot, state)
            legal = moves_for(state, state.turn.roll)
            if self.compiled:
                return ask_move(<CompiledBot>self.bot, state, legal)
            answer = self.choose_move(state)
            for index in range(len(legal)):
                if legal[index] is answer:
                    break
            else:
                index = legal.index(checked_move(self.bot, state, answer, legal))
            leave_trail(self, index)
            return legal[index]
        if not stop_allowed(state):
            return ROLL
        if self.compiled:
            return STOP if ask_stop(<CompiledBot>self.bot, state) else ROLL
        answer = self.should_stop(state)
        if type(answer) is not bool:
            answer = checked_stop(self.bot, answer)
        leave_trail(self, answer is True)
        return STOP if answer is True else ROLL

    cdef State play_turn(
        self, State state, SeededDice* dice, list record, list seats=None, list states=None
    ):
        cdef State before
        cdef int actions
        cdef unsigned seat = actor(&state.turn)
        cdef bint drawn
        self.ended = self.busted = self.gave_up = False
        for actions in range(1, _c_turn.MAX_TURN_ACTIONS + 1):
            before, drawn = state, state.turn.phase == DRAW
            if drawn:
                action = drawn_answer(state, dice)
            elif seats is not None:
                action = (<Player?>seats[actor(&state.turn)]).action_in(state)
            elif actor(&state.turn) == seat:
                action = self.action_in(state)
            else:
                return state
            if action is ROLL:
                state = rolled(state, next_roll(&state.shared.rules.book, dice))
            elif action is STOP:
                state = stopped(state)
            elif type(action) is str:
                state = chosen(state, <str>action)
            else:
                state = advanced(state, <tuple>action)
            if record is not None:
                record.append(("draw", action) if drawn else spelt(action))
            if states is not None:
                states.append(state)
            if turn_ended(before, state, action is ROLL):
                self.ended, self.busted = True, has_busted(state, action is ROLL)
                return state
            if actions % ACTIONS_BETWEEN_YIELDS == 0:
                pause()  # compiled bots and cached hooks would never let another thread run
        self.gave_up = True
        return state


cdef inline tuple blind_move(CompiledBot bot, State state):
    """Where the kernel gives the moves. Looking up their list would be a fifth of a game's time."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Board* board = &state.shared.board
    cdef const Roll* roll = &book.rolls[state.turn.roll]
    cdef unsigned chosen, offered = offers(book, board, &state.turn, roll)
    with cython.critical_section(bot):
        chosen = bot.choose(book, board, &state.turn, roll, offered, &bot.bot_state)
    return move_of(roll.steps[chosen][0], roll.steps[chosen][1])


cdef State unfinished(state):
    cdef State at = checked_state(state)
    if at.turn.outcome:
        raise IllegalActionError("cannot play: the game is over", "game_over")
    return at


cdef inline void leave_trail(Player player, uint64_t answer) noexcept:
    player.trail = player.trail * 0x9E3779B97F4A7C15ULL + answer + 1


cdef bint has_busted(State after, bint by_roll) except -1:
    """Whether it was a bust that ended a turn."""
    if not after.shared.rules.interrupts:
        return by_roll
    settled = settled_by(after)
    return bool(settled) and settled[0][0] == "bust"


cdef tuple spelt(action):
    """An action as the name of a method of Game, and its argument if it has one."""
    if action is ROLL or action is STOP:
        return action
    return "choose" if type(action) is str else "advance", action
