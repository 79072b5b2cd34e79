# State: one position, and the checked calls that lead to the next.

cdef extern from "Python.h":
    int PyArg_ParseTupleAndKeywords(PyObject*, PyObject*, const char*, char**, ...) except 0

# In the engine's order.
cdef tuple PHASES = (
    Phase.ROLL, Phase.MOVE, Phase.DECIDE, Phase.CHOOSE, Phase.CHOOSE, Phase.CHOOSE, Phase.CHANCE
)


@cython.final
@cython.no_gc_clear
@cython.freelist(16)
cdef class SharedBoard:
    pass


@cython.final
@cython.no_gc_clear
@cython.freelist(64)
cdef class State:
    """State(rules=None)\n--\n
    A position. ``State(rules)`` is the opening one, and the standard rules are the default.

    A State is immutable, is compared and hashed by value, and holds no randomness: the caller
    supplies the dice. An action that is not allowed is an :class:`IllegalActionError`.

    >>> State().roll((3, 4, 2, 6)).advance((7, 8)).stop()
    <State '7:1,8:1/- p1 - roll'>
    """

    @property
    def rules(self):
        """The :class:`Rules` being played."""
        return self.shared.rules

    @property
    def player(self):
        """Who must act, counting from 0: the :attr:`mover`, unless another player is asked."""
        note(self, PLAYER)
        return actor(&self.turn)

    @property
    def mover(self):
        """Whose turn it is. After a winning stop, who would have been next."""
        note(self, PLAYER)
        return self.turn.player

    @property
    def question(self):
        """The :class:`Question` that a player or chance must answer now, or ``None``."""
        if not is_asked(self):
            return None
        return named_tuple(public_types().Question, open_question(self)[<int>TOPIC:])

    @property
    def phase(self):
        """The :class:`Phase`: what the game is waiting for."""
        note(self, PHASE)
        return Phase.OVER if self.turn.outcome else PHASES[self.turn.phase]

    @property
    def dice(self):
        """The dice that wait for a move, a choice or an answer, sorted; otherwise ``None``."""
        note(self, DICE)
        return waiting_dice(self)

    @property
    def markers(self):
        """The markers in play, as a read-only mapping of column to height."""
        note(self, MARKERS)
        return heights_on(self.turn.reach, self.turn.held)

    @property
    def banked(self):
        """For each player, a read-only mapping of column to the height of their token.

        Columns without a token are left out, and a claimed column shows its full height.
        """
        note(self, BANKED)
        return view_of(self.shared, BANKED_VIEW)

    @property
    def claims(self):
        """The claimed columns, as a read-only mapping of column to player."""
        note(self, CLAIMS)
        return view_of(self.shared, CLAIMS_VIEW)

    @property
    def data(self):
        """What variants remember, as a read-only mapping with string keys."""
        note(self, DATA)
        return view_of(self.shared, DATA_VIEW)

    @property
    def resigned(self):
        """The players who have left the game, in ascending order."""
        return players_in(self.shared.resigned)

    @property
    def scores(self):
        """Each player's points: the columns claimed, unless a variant keeps its own."""
        note(self, EVERYTHING if is_hooked(self.shared.rules, SCORES) else CLAIMS)
        return scores_of(self)

    @property
    def labels(self):
        """The variants' texts for the board, by ``column`` or ``(column, height)``."""
        note(self, EVERYTHING)
        return labels_of(self)

    @property
    def winners(self):
        """The winning players in ascending order: empty during play and in a draw."""
        note(self, PHASE)
        return players_in(self.turn.outcome)

    @property
    def winner(self):
        """The first of the :attr:`winners`, or ``None``."""
        note(self, PHASE)
        return players_in(self.turn.outcome)[0] if self.turn.outcome > OVER else None

    @property
    def is_over(self):
        """Whether the game has ended."""
        note(self, PHASE)
        return self.turn.outcome != 0

    @property
    def can_roll(self):
        """Whether :meth:`roll` is allowed."""
        note(self, PHASE)
        return may_roll(self)

    @property
    def can_stop(self):
        """Whether :meth:`stop` is allowed."""
        note(self, EVERYTHING)
        return stop_allowed(self)

    def legal_moves(self, dice=None):
        """The legal moves, sorted; empty outside ``MOVE``.

        With ``dice``, where a roll is allowed: what that roll would offer. Empty is a bust.

        >>> State().legal_moves((3, 4, 2, 6))
        ((5, 10), (6, 9), (7, 8))
        """
        if dice is None and self.shared.plain and awaits_move(self):
            return kernel_moves(self, self.turn.roll)
        note(self, EVERYTHING)
        if dice is not None:
            return moves_after(self, allowed_roll(self, dice))
        return moves_for(self, self.turn.roll) if awaits_move(self) else ()

    def pairings(self, dice=None):
        """The :class:`Pairing` objects of the waiting dice, or of ``dice``: three, with four dice.

        >>> State().pairings((3, 4, 2, 6))[0]
        Pairing(dice=((2, 3), (4, 6)), sums=(5, 10), moves=((5, 10),))
        """
        note(self, EVERYTHING)
        cdef State state = self if dice is None else thrown(self, allowed_roll(self, dice))
        return pairings_for(state) if awaits_move(state) else ()

    def why_not(self, move, dice=None):
        """``None`` if a move is legal; else the :class:`IllegalActionError` that it would raise.

        With ``dice``, the move is tried on that roll, even if the roll busts.

        >>> State().why_not((7,), (3, 4, 2, 6)).cause
        'more_is_playable'
        """
        note(self, EVERYTHING)
        return refusal_of_move(self, move, dice)

    def branches(self):
        """The outcomes of the next roll, or of the open draw, as :class:`Branch` objects.

        Outcomes with the same moves and States make one branch. It is an error where neither a
        roll nor a draw can come next.

        >>> branch = State().branches()[0]
        >>> round(1 / branch.probability), branch.moves, branch.states
        (1296, ((2, 2),), (<State '-/- p0 2:2 decide'>,))
        """
        note(self, EVERYTHING)
        return branches_of(self)

    def key(self):
        """A 64-bit hash. Within a release it is the same in every process and on every platform."""
        note(self, EVERYTHING)
        return stable_key(self)

    def token(self, player, column):
        """The height of a player's token on a column, or 0."""
        note(self, BANKED)
        cdef Rules rules = self.shared.rules
        cdef int seat = bounded(player, "player", 0, rules.book.players - 1, InvalidStateError)
        return self.shared.board.banked[seat][read_column(rules, column, InvalidStateError)]

    def choices(self):
        """The options of the open :attr:`question`, in its order. Without one, the names of the
        extra actions that variants offer the player here, sorted."""
        note(self, EVERYTHING)
        return choices_of(self)

    def bust_probability(self):
        """The chance that the next roll busts. It is an error where no roll is allowed.

        >>> round(State().replace(markers={6: 1, 7: 1, 8: 1}).bust_probability(), 4)
        0.0802
        """
        note(self, EVERYTHING)
        if not may_roll(self):
            raise out_of_turn(self, "roll")
        return bust_throws(self) / self.shared.rules.book.throw_count

    def roll(self, dice):
        """The position after these dice. After a bust, it has no :attr:`dice`.

        >>> State().roll((3, 4, 2, 6)).dice
        (2, 3, 4, 6)
        """
        note(self, EVERYTHING)
        return rolled(self, allowed_roll(self, dice))

    def advance(self, move):
        """The position after one of the :meth:`legal_moves`.

        >>> State().roll((3, 4, 2, 6)).advance((7, 8)).markers
        {7: 1, 8: 1}
        """
        if self.shared.plain and awaits_move(self) and is_plain_legal_move(self, move):
            return stepped(self, <tuple>move)
        note(self, EVERYTHING)
        if not awaits_move(self):
            raise out_of_turn(self, "advance")
        cdef tuple steps = read_move(move)
        cdef tuple legal = moves_for(self, self.turn.roll)
        if steps not in legal:
            raise illegal_move(self, steps, legal)
        return advanced(self, steps)

    def stop(self):
        """The position after banking the markers and claiming the columns they have climbed."""
        note(self, EVERYTHING)
        if not stop_allowed(self):
            raise may_not_stop(self)
        return stopped(self)

    def choose(self, name):
        """The position after one of the :meth:`choices`. This answers a draw too."""
        note(self, EVERYTHING)
        if not isinstance(name, str):
            raise TypeError(f"a choice is a string, not {show(name)}")
        cdef str plain = str.__str__(name)
        cdef tuple choices = choices_of(self)
        if plain not in choices:
            raise illegal_choice(self, plain, choices)
        return chosen(self, plain)

    def forfeit_turn(self):
        """The position after the player loses the markers and the turn, as for a time-out.

        It is allowed in any phase but ``OVER``, and is no bust: ``after_bust`` does not run.
        With a :attr:`question` open, it only answers that with the default.

        >>> State().roll((3, 4, 2, 6)).forfeit_turn()
        <State '-/- p1 - roll'>
        """
        note(self, EVERYTHING)
        if self.turn.outcome:
            raise out_of_turn(self, "forfeit the turn")
        return forfeited(self)

    def resign(self, player):
        """The position after a player leaves the game, in anyone's turn.

        Their claims stand, their other tokens leave, and turns skip them. The last player left
        wins. The turn under way is forfeited if it is theirs, or if their leaving takes away
        every move or compulsory choice, which only a variant can bring about. Questions put to
        them take their defaults.

        >>> State(Rules(players=3)).resign(1).forfeit_turn()
        <State '-/-/- p2 - roll resigned:1'>
        """
        note(self, EVERYTHING)
        player = integer(player, "player")
        if self.turn.outcome:
            raise out_of_turn(self, "resign")
        if not 0 <= player < self.shared.rules.book.players or has(self.shared.resigned, player):
            raise IllegalActionError(
                f"cannot resign: there is no player {show(player)} in the game", "not_your_turn",
                cause="not_playing",
            )
        return left_by(self, player)

    def ask(self, variant, topic, options, player=None, default=None):
        """The position with a variant's question to a player, by default the :attr:`mover`.

        The options are strings, and the first is the default unless another is named. The answer
        goes to the variant's ``after_answer``. Questions wait in line, and end no turn; a finished
        game takes none. An impossible question is a :class:`VariantError`.
        """
        note(self, EVERYTHING)
        cdef int asker = asker_of(self.shared.rules, variant)
        cdef unsigned gone = 0 if self.turn.outcome else self.shared.resigned
        player = self.turn.player if player is None else player
        question = checked_question(self, asker, topic, options, player, default, None, gone)
        return with_question(self, question)

    def draw(self, variant, topic, weights):
        """As :meth:`ask`, for a question to chance. ``weights`` maps names to whole weights."""
        note(self, EVERYTHING)
        return with_draw(self, variant, topic, weights)

    def reroll(self):
        """The position with any waiting dice thrown away: the mover must roll, and may not stop.

        >>> State().replace(markers={7: 1}).roll((3, 4, 2, 6)).reroll().can_stop
        False
        """
        note(self, EVERYTHING)
        return rerolled(self)

    def with_token(self, player, column, height):
        """The position with one token moved. At 0 or less it comes off; at the top or more it
        claims the column. A marker that it overtakes comes off, and the phase stays.

        >>> State().with_token(1, 2, 9).claims
        {2: 1}
        """
        note_edit(self)
        return moved_token(self, player, column, height)

    def with_marker(self, column, height):
        """The position with one marker moved, or a free one placed, at most on the top. At or
        below the mover's token it comes off, and the turn goes on.

        >>> State().with_marker(7, 3).markers
        {7: 3}
        """
        note_edit(self)
        return moved_marker(self, column, height)

    def with_data(self, data):
        """The position with some keys of :attr:`data` set. The others stay.

        >>> State().with_data({"a": 1, "b": 2}).without_data("a").data
        {'b': 2}
        """
        note_edit(self)
        return changed_data(self, read_data(data) if type(data) is not dict else data, ())

    def without_data(self, *keys):
        """The position without some keys of :attr:`data`, which need not be there."""
        note_edit(self)
        return changed_data(self, (), keys)

    def replace(
        self, *, player=..., banked=..., markers=..., dice=..., data=..., phase=..., resigned=...
    ):
        """Any other position under these rules; an impossible one is an InvalidStateError.

        Omitted parts are kept, height 0 removes a token or marker, and claims and winners are
        worked out afresh. Unless it is named, the phase is kept if ``player``, ``markers`` and
        ``dice`` are all omitted; otherwise it is ``MOVE`` with dice, ``DECIDE`` with markers,
        and else ``ROLL``. A finished game is ``OVER`` whatever is named. Going from ``CHOOSE`` to
        ``ROLL`` or ``DECIDE`` drops the dice. Players who have resigned get no tokens, and a turn
        that is handed to one of them passes on. Questions stay, and the parts are those of the
        play that they interrupt: ``player`` is the mover.

        >>> State().replace(banked=[{7: 12}, {}], markers={7: 13}).stop().claims
        {7: 0}
        """
        note_edit(self)
        return replaced(self, player, banked, markers, dice, data, phase, resigned, is_asked(self))

    def notation(self):
        """The position, without its rules, as one line of :doc:`notation </formats/notation>`."""
        return notation_of(self)

    @classmethod
    def parse(cls, text, rules=None):
        """Read a :meth:`notation`, under the standard rules unless others are given.

        >>> State.parse("7:3/6:1 p0 7:5 decide").markers
        {7: 5}
        """
        rules = rules_or_standard(rules)
        state = read_as_written(text, rules)
        return _notation_module().read(text, rules) if state is None else state

    def to_dict(self):
        """The position and its rules, as a versioned dict that is ready for JSON."""
        return _dicts_module().state_to_dict(self)

    @classmethod
    def from_dict(cls, d, variant_types=()):
        """Read what :meth:`to_dict` wrote.

        It builds only the shipped variants and the classes in ``variant_types``.
        """
        return _dicts_module().state_from_dict(d, variant_types)

    __get_pydantic_core_schema__ = classmethod(_pydantic_core_schema)
    __get_pydantic_json_schema__ = classmethod(_pydantic_json_schema)

    def __eq__(self, other):
        if not isinstance(other, State):
            return NotImplemented
        note(self, EVERYTHING)
        note(other, EVERYTHING)
        cdef SharedBoard mine = self.shared, theirs = (<State>other).shared
        if memcmp(&self.turn, &(<State>other).turn, sizeof(Turn)):
            return False
        return mine is theirs or (
            not memcmp(&mine.board, &theirs.board, sizeof(Board))
            and mine.resigned == theirs.resigned
            and mine.data == theirs.data
            and mine.rules == theirs.rules
        )

    def __hash__(self):
        note(self, EVERYTHING)
        cdef SharedBoard shared = self.shared
        cdef uint64_t mixed = shared.rules.hash ^ (hash(shared.data) if shared.data else 0)
        mixed += shared.resigned
        mixed = mix(mixed, <const uint8_t*>&self.turn, sizeof(Turn))
        mixed = mix(mixed, <const uint8_t*>&shared.board, sizeof(Board))
        return <Py_hash_t>(mixed >> 1)

    def __repr__(self):
        return f"<State {self.notation()!r}>"

    def __str__(self):
        from ..render import text
        return text(self)

    def _repr_svg_(self):
        from ..render import svg
        return svg(self)

    def __reduce__(self):
        text, rules = notation_of(self), self.shared.rules
        return State.parse, (text,) if rules == STANDARD else (text, rules)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef inline bint awaits_move(State state) noexcept:
    return state.turn.phase == MOVE and not state.turn.outcome


cdef inline bint may_roll(State state) noexcept:
    return (state.turn.phase == ROLL or state.turn.phase == DECIDE) and not state.turn.outcome


cdef inline bint must_choose(State state) noexcept:
    return state.turn.phase >= CHOOSE and not state.turn.outcome


cdef inline bint has_dice(State state) except -1:
    cdef int phase = phase_of_play(state)
    return phase == MOVE or phase == CHOOSE_WITH_DICE


cdef inline tuple waiting_dice(State state):
    if state.turn.outcome or not has_dice(state):
        return None
    return state.shared.rules.table.dice[state.turn.roll]


cdef inline int allowed_roll(State state, dice) except -1:
    if not may_roll(state):
        raise out_of_turn(state, "roll")
    return read_roll(state.shared.rules, dice)


cdef inline int read_roll(Rules rules, dice) except -1:
    """The number of the roll that a caller's dice show."""
    cdef size_t a, b, c, d, throw = 0, sides = rules.book.sides
    if PyTuple_CheckExact(dice) and PyTuple_GET_SIZE(dice) == STANDARD_DICE and rules.book.rolls:
        a = small_int(PyTuple_GET_ITEM(dice, 0)) - 1
        b = small_int(PyTuple_GET_ITEM(dice, 1)) - 1
        c = small_int(PyTuple_GET_ITEM(dice, 2)) - 1
        d = small_int(PyTuple_GET_ITEM(dice, 3)) - 1
        if a < sides and b < sides and c < sides and d < sides:
            return rules.book.roll_of_throw[((a * sides + b) * sides + c) * sides + d]
    for face in checked_dice(dice, sides, rules.table.count):
        throw = throw * sides + <size_t>face - 1
    return rules.book.roll_of_throw[throw]


cdef inline bint is_plain_legal_move(State state, move) noexcept:
    """Whether this is a tuple of ints just as the kernel offers it."""
    if not PyTuple_CheckExact(move) or not 1 <= PyTuple_GET_SIZE(move) <= 2:
        return False
    cdef size_t first = small_int(PyTuple_GET_ITEM(move, 0)), second = 0
    if PyTuple_GET_SIZE(move) == 2:
        second = small_int(PyTuple_GET_ITEM(move, 1))
        if not second:
            return False
    cdef const Rulebook* book = &state.shared.rules.book
    cdef const Roll* roll = &book.rolls[state.turn.roll]
    cdef unsigned k, matches = 0
    for k in range(CANDIDATES):
        matches |= ((roll.steps[k][0] == first) & (roll.steps[k][1] == second)) << k
    return matches & kernel.offers(book, &state.shared.board, &state.turn, roll)


cdef inline uint64_t mix(uint64_t mixed, const uint8_t* data, size_t size) noexcept:
    cdef uint64_t word
    cdef size_t at
    for at in range(size // 8):
        memcpy(&word, data + 8 * at, 8)
        mixed = (mixed ^ word) * 0x9E3779B97F4A7C15ULL
        mixed ^= mixed >> 32
    return mixed


cdef object construct(PyTypeObject* cls, PyObject* args, PyObject* kwargs):
    cdef PyObject* rules = <PyObject*>None
    cdef const char* names[2]
    names[0], names[1] = "rules", NULL
    PyArg_ParseTupleAndKeywords(args, kwargs, "|O:State", <char**>names, &rules)
    return opening(rules_or_standard(<object>rules))


# Python's State(...) and State.__new__ go to `construct`, while this module allocates directly.
# So no State is ever half made, and there is no __init__ that could change one.
replace_constructor(State, construct)
publish(State, "cantstop.State")
