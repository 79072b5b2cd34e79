# The turn loop over States, for any bot and any rules. `_c_turn` has the one in C.

cdef enum:
    ACTIONS_BETWEEN_YIELDS = 256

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
        cdef State at = checked_state(state)
        if at.turn.outcome:
            raise IllegalActionError("cannot play: the game is over", "game_over")
        return spelt(self.action_in(at))

    def play_seeded_turn(self, state, uint64_t seed, uint64_t rolls):
        """Play the rest of a turn on a seed's dice, of which `rolls` are spent.

        Gives the State, the rolls spent, and whether the turn ended within MAX_TURN_ACTIONS.
        """
        cdef SeededDice dice = SeededDice(key_of(seed), rolls, 0)
        cdef State at = checked_state(state)
        if at.turn.outcome:
            raise IllegalActionError("cannot play: the game is over", "game_over")
        at = self.play_turn(at, &dice, None)
        return at, dice.rolls, not self.gave_up

    cdef object action_in(self, State state):
        """ROLL, STOP, a move or the name of a choice."""
        cdef tuple legal
        if is_hooked(state.shared.rules, CHOICES) or state.turn.phase >= CHOOSE:
            legal = choices_of(state)
            answer = self.make_choice(state) if legal and self.make_choice is not None else None
            if answer is not None:
                return checked_choice(self.bot, state, answer, legal)
            if state.turn.phase >= CHOOSE:
                return legal[0]
        if state.turn.phase == MOVE:
            legal = moves_for(state, state.turn.roll)
            if self.compiled:
                return ask_move(<CompiledBot>self.bot, state, legal)
            answer = self.choose_move(state)
            for move in legal:
                if move is answer:
                    return move
            return checked_move(self.bot, state, answer, legal)
        if not stop_allowed(state):
            return ROLL
        if self.compiled:
            return STOP if ask_stop(<CompiledBot>self.bot, state) else ROLL
        answer = self.should_stop(state)
        if type(answer) is not bool:
            answer = checked_stop(self.bot, answer)
        return STOP if answer is True else ROLL

    cdef State play_turn(self, State state, SeededDice* dice, list record):
        cdef State before
        cdef int actions
        self.gave_up = False
        for actions in range(1, _c_turn.MAX_TURN_ACTIONS + 1):
            before, action = state, self.action_in(state)
            if action is ROLL:
                state = rolled(state, next_roll(&state.shared.rules.book, dice))
            elif action is STOP:
                state = stopped(state)
            elif type(action) is str:
                state = chosen(state, <str>action)
            else:
                state = advanced(state, <tuple>action)
            if record is not None:
                record.append(spelt(action))
            if ends_turn(&before.turn, &state.turn, action is ROLL):
                return state
            if actions % ACTIONS_BETWEEN_YIELDS == 0:
                with nogil:  # compiled bots and cached hooks would never let another thread run
                    pass
                PyErr_CheckSignals()
        self.gave_up = True
        return state


cdef tuple spelt(action):
    """An action as the name of a method of Game, and its argument if it has one."""
    if action is ROLL or action is STOP:
        return action
    return "choose" if type(action) is str else "advance", action
