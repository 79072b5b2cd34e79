# The Expert as a bot: its levels, and which networks it plays by.

# By level: the most by which it misjudges an option, in units of what that gains over a bust.
cdef dict BLURS = {
    "beginner": 4.0, "casual": 1.5, "skilled": 0.8, "strong": 0.4, "expert": 0, "master": 0
}


@cython.final
@cython.internal
cdef class Settings:  # immutable, so that threads need no lock to read them
    cdef str name
    cdef float blur
    cdef bytes weights  # a file of models, which only a stored Expert can hold
    cdef object model, library


cdef struct Player:  # the scratch space of one thread
    Judge judge
    void* settings  # those that the judge was set up for
    const Evaluator* evaluator  # NULL if there are no networks for this board
    void* deep_networks  # those that a master searches with; otherwise NULL
    unsigned resigned  # as the judge was set up
    float blur


cdef class Expert(CompiledBot):
    """Expert(level='expert', *, model=None)\n--\n
    The strongest bot: a learned evaluation with exact odds and search. See :doc:`/expert`.

    ``level`` is one of ``Expert.LEVELS``, or its number from 1 (``"beginner"``) to 5
    (``"expert"``) and 6 (``"master"``, which plays by the :ref:`deep search <deep>`, slowly).
    With a ``model`` from :func:`~cantstop.train` it plays that model's rules, and
    refuses others. At every level, a position always gets the same answer.

    >>> bots.Expert().should_stop(State().replace(markers={2: 2, 3: 2, 12: 1}))
    True
    >>> bots.Expert(2)
    Expert('casual')
    """

    LEVELS = tuple(BLURS)

    cdef Settings settings
    cdef list history  # every one it has had: a second __init__ must not free one that is in use

    def __cinit__(self):
        self.settings = settings_of("expert", None)
        self.history = [self.settings]

    def __init__(self, level="expert", *, model=None):
        adopt(self, settings_of(level, model))

    @property
    def level(self):
        """The name of the bot's level."""
        return current(self).name

    def knows(self, rules):
        """Whether it was trained for these rules. It can play others too, but less well.

        >>> bots.Expert().knows(Rules(occupied="jump")), bots.Expert().knows(Rules(markers=2))
        (True, False)
        """
        check_is_rules(rules)
        return current(self).library.trained_for(rules) is not None

    def make_choice(self, state):
        """The answer or the choice to take in ``state``, or None to play on."""
        cdef State checked = checked_state(state)
        cdef Position at
        cdef Player* player
        if checked.turn.phase == DRAW or not choices_of(checked):
            return None
        cdef Referee referee = Referee(checked.shared.rules)
        referee.borrow(&at, checked)
        player = <Player*>allocate(1, sizeof(Player))
        try:
            face(self, player, referee, &at)
            if not searches_deeply(player):
                return pick_choice(&player.judge, &at, player.blur == 0)
            action, name, _, _ = deep_options(player, referee, &at)[0]
            return name if action == "choose" else None
        finally:
            release(player)

    def __repr__(self):
        cdef Settings settings = current(self)
        own = "" if settings.weights is None else ", <stored weights>"
        own += "" if settings.model is None else f", model={settings.model!r}"
        return f"{type(self).__name__}({settings.name!r}{own})"

    def __reduce__(self):
        cdef Settings settings = current(self)
        model = () if settings.model is None else (settings.model,)
        return type(self)._resume, (settings.name, settings.weights, *model), self.__getstate__()

    @classmethod
    def _resume(cls, level, weights, model=None):
        cdef Settings settings = settings_of(level, model)
        if weights is not None:
            settings.weights, settings.library = weights, Library(read_weights(weights))
        bot = Expert.__new__(cls)
        adopt(bot, settings)
        return bot

    cdef int check_rules(self, Rules rules) except -1:
        cdef Networks networks = networks_of(current(self), &rules.book, rules, 0)[0]
        if networks is not None:
            networks.unpack()  # here, where an error can be raised
        return 0

    cdef size_t scratch_size(self, const Rulebook* book) noexcept nogil:
        return sizeof(Player)

    cdef int choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) except -1 nogil:
        cdef Move moves[CANDIDATES]
        cdef Position at
        cdef int _, count
        if not offered & offered - 1:
            return lowest(offered)
        count = switch.list_offers(roll, offered, moves)
        at.turn, at.board, at.book, at.origin = turn[0], board[0], book, NULL
        for _ in range(self.pick_move(None, &at, moves, count, bot_state)):
            offered &= offered - 1
        return lowest(offered)

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) except -1 nogil:
        cdef Position at
        at.turn, at.board, at.book, at.origin = turn[0], board[0], book, NULL
        return self.wants_stop(None, &at, bot_state)

    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil:
        cdef Player* player = <Player*>bot_state.scratch
        cdef Rated rated
        if count == 1:
            return 0
        cdef Judge* judge = face(self, player, referee, at)
        if searches_deeply(player) and count <= MAX_CANDIDATES:
            return deep_move(player, referee, at, moves, count)
        if count > MAX_CANDIDATES:
            return best_move(judge, at, moves, count, Scope(0, 0, False, 0), &rated)
        if player.blur == 0:
            return rate_moves(judge, at, moves, count, DEEPEST)
        rate_moves(judge, at, moves, count, 0)
        return misjudged_move(player, at, moves, count)

    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil:
        cdef Player* player = <Player*>bot_state.scratch
        cdef Judge* judge = face(self, player, referee, at)
        cdef Prospect prospect
        if searches_deeply(player):
            return deep_stop(player, referee, at)
        weigh_stop(judge, at, DEEPEST if player.blur == 0 else 0, &prospect)
        if player.blur == 0 or prospect.fatal or prospect.risk == 1 or prospect.risk == 0:
            return prefers_stop(judge, &prospect)
        cdef float stop = merit(judge.head, &prospect.stop, prospect.aim)
        stop += error_in(player, at, 2) * (stop - merit(judge.head, &prospect.bust, prospect.aim))
        return stop >= merit(judge.head, &prospect.roll, prospect.aim)


cdef Settings settings_of(level, model):
    cdef Settings settings = Settings()
    names = tuple(BLURS)
    if not isinstance(level, str):
        level = names[bounded(level, "level", 1, len(names)) - 1]
    elif level not in names:
        raise CantStopError(f"there is no level {show(level)}; the levels are {', '.join(names)}")
    settings.name = names[names.index(level)]
    settings.blur, settings.model, settings.library = BLURS[settings.name], model, library_of(model)
    return settings


cdef int adopt(Expert bot, Settings settings) except -1:
    with cython.critical_section(bot):
        bot.history.append(settings)
        bot.settings, bot.prepared_rules = settings, None
    return 0


cdef Settings current(Expert bot):
    with cython.critical_section(bot):
        return bot.settings


cdef tuple networks_of(Settings settings, const Rulebook* book, Rules rules, unsigned resigned):
    """The networks to play by, or None, and whether they were trained for these very rules.

    The rules may be None if the kernel alone plays them.
    """
    if rules is None:
        networks = settings.library.for_game(game := key_of_game(book))
        return networks or settings.library.stand_in(game), networks is not None
    left = players_left(book, resigned)
    if settings.model is not None:
        return networks_for(rules, settings.model, left), True
    return settings.library.best_for(rules, left)


cdef int set_up(
    Expert bot, Player* player, Referee referee, const Rulebook* book, unsigned resigned
) except -1 with gil:
    cdef Settings settings = current(bot)
    rules = None if referee is None else referee.rules
    networks, trained = networks_of(settings, book, rules, resigned)
    cdef const Evaluator* evaluator = NULL
    if networks is not None:
        evaluator = (<Networks?>networks).unpack()
    if player.settings:
        memset(player, 0, sizeof(Player))
    init_judge(&player.judge, book, referee, evaluator, trained, resigned)
    player.resigned = resigned
    player.settings, player.evaluator, player.blur = <void*>settings, evaluator, settings.blur
    player.deep_networks = <void*>networks if trained and settings.name == "master" else NULL
    return 0


cdef Judge* face(Expert bot, Player* player, Referee referee, const Position* at) except NULL nogil:
    """Get the judge ready for a decision."""
    cdef Judge* judge = &player.judge
    cdef int each
    cdef unsigned resigned = (<SharedBoard>at.origin).resigned if at.origin else 0
    if player.settings != <void*>bot.settings or player.resigned != resigned:
        set_up(bot, player, referee, at.book, resigned)
    judge.book = at.book
    begin(judge, referee)
    # Networks have nothing to go by where nobody can win, or a variant plays on past their end.
    cdef const Evaluator* evaluator = player.evaluator
    if evaluator and evaluator.head.rules_out and not is_contested(at.book, &at.board):
        evaluator = NULL
    for each in range(0 if judge.trained else at.book.players):
        if at.board.claim_count[each] >= at.book.columns_to_win:
            evaluator = NULL
    use_evaluator(judge, evaluator, resigned)
    if evaluator and evaluator.hooked:
        check_data(judge, at)
    return judge


cdef inline bint searches_deeply(const Player* player) noexcept nogil:
    return player.deep_networks and player.judge.evaluator


cdef list deep_options(const Player* player, Referee referee, const Position* at):
    cdef State state
    if referee is None:
        state = state_of(share((<Networks>player.deep_networks).rules, &at.board, ()), &at.turn)
    else:
        state = referee.state_at(at)
    cdef Coach coach = Coach(state.shared.rules, untrained=True)
    coach.library = (<Settings>player.settings).library
    return coach.options(state, True)


cdef int deep_move(
    const Player* player, Referee referee, const Position* at, const Move* moves, int count
) except -1 with gil:
    cdef int each
    offered = {unpacked(moves[each]): each for each in range(count)}
    for _, move, _, _ in deep_options(player, referee, at):
        if move in offered:
            return offered[move]
    return 0


cdef int deep_stop(const Player* player, Referee referee, const Position* at) except -1 with gil:
    for action, _, _, _ in deep_options(player, referee, at):
        if action != "choose":
            return action == "stop"
    return False


cdef float error_in(const Player* player, const Position* at, uint64_t key) noexcept nogil:
    """By what share a level misjudges a gain. It is drawn from the position, so needs no memory."""
    cdef int column
    for column in range(2, at.book.last + 1):
        key = word(key, at.turn.reach[column] << 8 | at.board.banked[at.turn.player][column])
    return player.blur * (<float>((key & 0xFFFF) + (key >> 48)) / 0xFFFF - 1)


cdef int misjudged_move(
    Player* player, const Position* at, const Move* moves, int count
) except -1 nogil:
    cdef Judge* judge = &player.judge
    cdef Position after
    cdef Worth bust
    cdef float appeal, highest = -INFINITY
    cdef int each, best = 0
    value_lost_turn(judge, at, &bust)
    for each in range(count):
        appeal = judge.moves[each].appeal
        if appeal == INFINITY:
            return each
        after = at[0]
        switch.play_move(judge.referee, &after, moves[each])
        if not after.turn.outcome and moves[each].steps[0]:
            appeal += error_in(player, &after, 1) * (
                appeal - merit(judge.head, &bust, aim_of(judge, at))
            )
        if appeal > highest:
            best, highest = each, appeal
    return best


publish(Expert, "cantstop.bots.Expert")
