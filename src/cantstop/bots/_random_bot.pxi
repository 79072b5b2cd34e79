# The bot that does not think.

cdef object unseeded = WeakValueDictionary()  # by id, since a subclass may not be hashable


cdef class Random(CompiledBot):
    """Random(stop=0.25, seed=None)\n--\n
    Picks a legal move, choice or answer at random, and stops with probability ``stop``.

    ``seed``, from 0 to 2**64 - 1, fixes the bot's choices. :func:`~cantstop.simulate` gives the
    bot a new seed for each game, derived from its own. Without one, each forked process gets other
    choices.

    >>> bots.Random(stop=1).should_stop(State().roll((3, 4, 2, 6)).advance((7, 8)))
    True
    """

    def __cinit__(self):
        set_chance(self, 0.25)

    def __init__(self, stop=0.25, seed=None):
        if isinstance(stop, bool) or not isinstance(stop, Real):
            raise TypeError(f"stop must be a number, not {show(stop)}")
        if not 0 <= stop <= 1:
            raise CantStopError(f"stop must be a probability from 0 to 1, not {show(stop)}")
        cdef double chance = stop
        self.bot_state.rng = rng_of(fresh_seed() if seed is None else seed)
        note_unseeded(self, seed is None)
        set_chance(self, chance)

    @property
    def stop(self):
        """The chance of stopping after each move."""
        return self.chance

    def for_game(self, seed):
        """A copy of this bot that starts from ``seed``."""
        cdef Random twin = Random.__new__(Random) if type(self) is Random else copy(self)
        if twin is None:
            raise TypeError(f"copying {show(self)} gave None")
        set_chance(twin, self.chance)
        twin.bot_state.rng = rng_of(seed)
        if type(self) is not Random:
            note_unseeded(twin, False)
        return twin

    def make_choice(self, state):
        """One of ``state.choices()``, or ``None`` where it may play on: each equally likely."""
        cdef State at = checked_state(state)
        if at.turn.phase == DRAW:
            return None
        options = choices_of(at) + (None,) * (at.turn.phase < CHOOSE or at.turn.outcome != 0)
        if len(options) < 2:
            return options[0] if options else None
        with cython.critical_section(self):
            return options[draw_below(&self.bot_state.rng, len(options))]

    def __repr__(self):
        return f"{type(self).__name__}(stop={self.chance})"

    def __reduce__(self):
        arguments = self.chance, self.bot_state.rng, id(self) in unseeded
        return type(self)._resume, arguments, self.__getstate__()

    @classmethod
    def _resume(cls, stop, rng, is_unseeded=False):
        cdef Random bot = Random.__new__(cls)
        Random.__init__(bot, stop, 0)
        bot.bot_state.rng = rng
        note_unseeded(bot, is_unseeded)
        return bot

    cdef int choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) except -1 nogil:
        return random_choice(offered, &bot_state.rng)

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) except -1 nogil:
        return random_stop(self.stop_below, &bot_state.rng)

    cdef bint is_blind(self) noexcept nogil:
        return True

    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil:
        return draw_below(&bot_state.rng, count)

    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil:
        return random_stop(self.stop_below, &bot_state.rng)


cdef void set_chance(Random bot, double chance) noexcept:
    bot.chance = chance
    bot.stop_below = <uint64_t>(chance * 4294967296.0)


cdef uint64_t rng_of(seed) except? 0:
    return key_of(bounded(seed, "seed", 0, MAX_SEED))


cdef object fresh_seed():
    return int.from_bytes(os.urandom(8))


cdef int note_unseeded(Random bot, bint is_unseeded) except -1:
    if is_unseeded:
        unseeded[id(bot)] = bot
    else:
        unseeded.pop(id(bot), None)
    return 0


def reseed_after_fork():
    for bot in list(unseeded.values()):
        (<Random>bot).bot_state.rng = rng_of(fresh_seed())


cdef void write_menus() noexcept:
    cdef int offered, candidate
    cdef Menu* menu
    for offered in range(1 << CANDIDATES):
        menu = &MENUS[offered]
        menu.count = 0
        for candidate in range(CANDIDATES):
            if offered >> candidate & 1 and menu.count < sizeof(menu.candidates):
                menu.candidates[menu.count] = candidate
                menu.count += 1


write_menus()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=reseed_after_fork)
publish(Random, "cantstop.bots.Random")
