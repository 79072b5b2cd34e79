# cython: boundscheck=False, wraparound=False, cdivision=True
"""The Expert as a bot: its levels, and what it does under rules that it was not trained for."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from cantstop._core._arguments cimport bounded
from cantstop._game._bot cimport CompiledBot, BotState
from cantstop._expert.formula cimport Formula, begin_guessing, fit_formula, guess
from cantstop._expert.judge cimport (
    Evaluator,
    Judge,
    Prospect,
    appraise,
    begin_judging,
    best_of,
    can_win,
    merit,
    prefers_stop,
    take_risk,
)
from cantstop._expert.model cimport ModelSet
from cantstop._expert.search cimport list_turns, weigh_moves, weigh_stop
from cantstop._engine._kernel cimport CANDIDATES, DECIDE, Board, Roll, Rulebook, Turn
from cantstop._core._public cimport publish
from cantstop._engine._random cimport word
from cantstop._core._rolls cimport unpacked
from cantstop._core._rules cimport Rules
from cantstop._engine._dice cimport Move
from cantstop._engine._position cimport Position
from cantstop._game._referee cimport Referee
from cantstop._core._state cimport State, advanced, moves_for, rolled, stop_allowed, stopped

from cantstop._core._errors import CantStopError, show
from cantstop._expert.weights import read_weights, shipped_weights

# By level: the most by which it misjudges an option, in units of what that gains over a bust.
cdef dict BLURS = {"beginner": 4.0, "casual": 1.5, "skilled": 0.8, "strong": 0.4, "expert": 0}


cdef struct View:  # of one turn: by the networks if `judge.evaluator` is set, else by the formula
    Judge judge
    Formula formula


cdef class Expert(CompiledBot):
    """Expert(level='expert', *, weights=None)\n--\n
    The strongest bot: a learned evaluation with exact odds and search. See :doc:`/expert`.

    ``level`` is one of ``Expert.LEVELS``, or its number from 1 (``"beginner"``) to 5
    (``"expert"``). ``weights`` is the content of a :doc:`weights file </formats/weights>`, to
    play by in place of the shipped one. At every level, a position always gets the same answer.

    >>> bots.Expert().should_stop(State().replace(markers={2: 2, 3: 2, 12: 1}))
    True
    >>> bots.Expert(2)
    Expert('casual')
    """

    LEVELS = tuple(BLURS)

    cdef str name
    cdef float blur
    cdef bytes weights
    cdef ModelSet model_set
    cdef list model_sets  # every one it has had: a second __init__ must not free one that is in use

    def __cinit__(self):
        self.name, self.model_set, self.model_sets = "expert", <ModelSet?>shipped_weights(), []
        self.model_sets.append(self.model_set)

    def __init__(self, level="expert", *, weights=None):
        cdef str name = name_of(level)
        if weights is not None and not isinstance(weights, bytes):
            raise TypeError(f"weights must be the bytes of a weights file, not {show(weights)}")
        cdef bytes data = None if weights is None else bytes(memoryview(weights))
        model_set = <ModelSet?>(shipped_weights() if data is None else read_weights(data))
        with cython.critical_section(self):
            self.model_sets.append(model_set)
            self.name, self.blur, self.weights, self.model_set = name, BLURS[name], data, model_set

    @property
    def level(self):
        """The name of the bot's level."""
        with cython.critical_section(self):
            return self.name

    def __repr__(self):
        name, weights = settings_of(self)
        own = "" if weights is None else f", weights=<{len(weights)} bytes>"
        return f"{type(self).__name__}({name!r}{own})"

    def __reduce__(self):
        return type(self)._resume, settings_of(self), self.__getstate__()

    @classmethod
    def _resume(cls, level, weights):
        bot = Expert.__new__(cls)
        Expert.__init__(bot, level, weights=weights)
        return bot

    cdef unsigned choose(
        self, const Rulebook* book, const Board* board, const Turn* turn, const Roll* roll,
        unsigned offered, BotState* bot_state
    ) noexcept nogil:
        cdef View view
        cdef Turn turns[CANDIDATES]
        cdef Prospect prospects[CANDIDATES]
        cdef unsigned candidates[CANDIDATES]
        cdef float appeal, highest = -INFINITY
        cdef int each, best = 0, count = list_turns(book, board, turn, offered, turns, candidates)
        if count == 1:
            return candidates[0]
        look_at(self, book, board, turn.player, &view)
        if searches(self, &view):
            weigh_moves(&view.judge, turns, count, prospects)
        else:
            for each in range(count):
                glance(&view, &turns[each], &prospects[each])
        for each in range(count):
            if prospects[each].final and prospects[each].may_stop:
                return candidates[each]
            appeal = appeal_of(self, &view, &turns[each], &prospects[each])
            if appeal > highest:
                best, highest = each, appeal
        return candidates[best]

    cdef bint stops(
        self, const Rulebook* book, const Board* board, const Turn* turn, BotState* bot_state
    ) noexcept nogil:
        cdef View view
        cdef Prospect prospect
        look_at(self, book, board, turn.player, &view)
        if searches(self, &view):
            weigh_stop(&view.judge, turn, &prospect)
        else:
            glance(&view, turn, &prospect)
        return feels_like_stopping(self, &view, turn, &prospect)

    cdef int check_rules(self, Rules rules) except -1:
        if not rules.book.rolls:
            raise CantStopError(f"the Expert cannot play with {rules.dice} dice")
        return 0

    cdef int pick_move(
        self, Referee referee, const Position* at, const Move* moves, int count,
        BotState* bot_state
    ) except -1 nogil:
        cdef float appeal, highest = -INFINITY
        cdef int each, best = 0
        with gil:
            state = referee.state_at(at)
            for each in range(count if count > 1 else 0):
                after = advanced(state, unpacked(moves[each]))
                appeal = appeal_under_hooks(self, after, at.turn.player)
                if appeal > highest:
                    best, highest = each, appeal
        return best

    cdef int wants_stop(
        self, Referee referee, const Position* at, BotState* bot_state
    ) except -1 nogil:
        with gil:
            return self.stops_under_hooks(referee.state_at(at))

    cdef bint stops_under_hooks(self, State state) except -1:
        cdef const Rulebook* book = &state.shared.rules.book
        cdef const Turn* turn = &state.turn
        cdef View view, after_bust
        cdef Prospect prospect
        cdef State after = stopped(state)
        if after.winners:
            return turn.player in after.winners
        look_at(self, book, &state.shared.board, turn.player, &view)
        cdef float risk = state.bust_probability()
        if risk == 0 or risk == 1:
            return risk == 1 or turn.playable == 0
        after = after_a_bust(state)
        if not after.turn.outcome:
            if after.turn.player == turn.player and after.turn.phase == DECIDE:
                return False  # a bust would be forgiven
            look_at(self, book, &after.shared.board, turn.player, &after_bust)
            if same_scale(&view, &after_bust):
                view.judge.bust = after_bust.judge.bust
        glance(&view, turn, &prospect)
        if risk != prospect.risk and prospect.risk < 1:  # a variant adds moves or drops them
            take_risk(&view.judge, (risk - prospect.risk) / (1 - prospect.risk), &prospect.roll)
            prospect.risk = risk
        prospect.may_stop = True
        return feels_like_stopping(self, &view, turn, &prospect)


cdef str name_of(level):
    names = Expert.LEVELS
    if not isinstance(level, str):
        return names[bounded(level, "level", 1, len(names)) - 1]
    if level not in names:
        raise CantStopError(f"there is no level {show(level)}; the levels are {', '.join(names)}")
    return names[names.index(level)]


cdef tuple settings_of(Expert bot):
    with cython.critical_section(bot):
        return bot.name, bot.weights


cdef void look_at(
    Expert bot, const Rulebook* book, const Board* board, int player, View* view
) noexcept nogil:
    cdef const Evaluator* evaluator = bot.model_set.find(book)
    cdef bint contested = False, decided = False
    cdef int each
    for each in range(book.players):
        contested |= can_win(book, board, each)
        decided |= board.claim_count[each] >= book.columns_to_win  # a variant may play on
    if evaluator and contested and not decided:
        begin_judging(&view.judge, evaluator, book, board, player)
    else:
        fit_formula(book, &view.formula)
        begin_guessing(&view.judge, &view.formula, book, board, player)


cdef inline bint searches(Expert bot, const View* view) noexcept nogil:
    return view.judge.evaluator != NULL and bot.blur == 0


cdef inline bint same_scale(const View* one, const View* other) noexcept nogil:
    return one.judge.evaluator == other.judge.evaluator and one.judge.goal == other.judge.goal


cdef void glance(const View* view, const Turn* turn, Prospect* prospect) noexcept nogil:
    if view.judge.evaluator:
        appraise(&view.judge, turn, prospect)
    else:
        guess(&view.judge, &view.formula, turn, prospect)


cdef float error_in(
    Expert bot, const View* view, const Turn* turn, float value, uint64_t key
) noexcept nogil:
    """How far a level misjudges a merit. It is drawn from the position, so it needs no memory."""
    cdef int column
    if bot.blur == 0:
        return 0
    for column in range(2, 2 * view.judge.book.sides + 1):
        key = word(key, turn.reach[column] << 8 | view.judge.board.banked[turn.player][column])
    cdef float share = <float>((key & 0xFFFF) + (key >> 48)) / 0xFFFF - 1
    return bot.blur * share * (value - merit(&view.judge, &view.judge.bust))


cdef float appeal_of(
    Expert bot, const View* view, const Turn* turn, const Prospect* prospect
) noexcept nogil:
    cdef float value = merit(&view.judge, best_of(&view.judge, prospect))
    return value + error_in(bot, view, turn, value, 1)


cdef bint feels_like_stopping(
    Expert bot, const View* view, const Turn* turn, const Prospect* prospect
) noexcept nogil:
    cdef float value = merit(&view.judge, &prospect.stop)
    if prospect.final or prospect.risk == 1 or prospect.risk == 0:
        return prefers_stop(&view.judge, prospect)
    return value + error_in(bot, view, turn, value, 2) >= merit(&view.judge, &prospect.roll)


cdef float appeal_under_hooks(Expert bot, State after, int player) except? -1:
    """Judge the position that a move really leads to."""
    cdef View view
    cdef Prospect prospect
    if after.turn.outcome:
        return INFINITY if player in after.winners else -INFINITY
    look_at(bot, &after.shared.rules.book, &after.shared.board, player, &view)
    if after.turn.player != player or after.turn.phase != DECIDE:
        return merit(&view.judge, &view.judge.bust)
    glance(&view, &after.turn, &prospect)
    prospect.may_stop = stop_allowed(after)
    if prospect.may_stop and player in stopped(after).winners:
        return INFINITY
    return appeal_of(bot, &view, &after.turn, &prospect)


cdef State after_a_bust(State state):
    """Where a bust would lead."""
    cdef const Rulebook* book = &state.shared.rules.book
    cdef int roll
    for roll in range(book.roll_count):
        if not moves_for(state, roll):
            return rolled(state, roll)
    return state  # only a hook that is not a pure function gets here


publish(Expert, "cantstop.bots.Expert")
