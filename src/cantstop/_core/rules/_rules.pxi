# Rules: which game is being played.

cdef tuple FIELDS = (
    "players", "heights", "markers", "columns_to_win", "occupied", "dice", "variants", "columns",
    "sides",
)
cdef tuple OCCUPIED = ("stack", "jump", "no_stop")  # in the kernel's order
cdef tuple NO_OVERRIDES = ((),) * len(HOOKS)

cdef enum:
    # The hooks that matter neither to an action nor to a bot's choice of one.
    BYSTANDERS = 1 << <int>SETUP | 1 << <int>FEATURES | 1 << <int>CHOICE_NAMES | 1 << <int>LABELS
    INTERRUPTING = (
        1 << <int>AFTER_ANSWER | 1 << <int>BEFORE_TURN | 1 << <int>AFTER_ROLL
        | 1 << <int>BEFORE_STOP
    )


@cython.final
@cython.no_gc_clear
cdef class Rules:
    """Rules(players=2, *, heights=(3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3), markers=3, \
columns_to_win=3, occupied='stack', dice=4, variants=(), columns=None, sides=None)\n--\n
    The game to be played. Immutable, and compared and hashed by value.

    A value outside the :doc:`limits </limits>` is an :class:`InvalidRulesError`.

    >>> Rules(players=3, columns_to_win=4)
    Rules(players=3, columns_to_win=4)
    """

    def __cinit__(
        self,
        players=2,
        *,
        heights=(3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3),
        markers=3,
        columns_to_win=3,
        occupied="stack",
        dice=4,
        variants=(),
        columns=None,
        sides=None,
    ):
        cdef int column, usual_sides
        cdef Py_ssize_t index
        players = bounded(players, "players", 1, MAX_PLAYERS, InvalidRulesError)
        cdef tuple tops = read_heights(heights, columns is None and sides is None)
        self.board_columns = read_columns(columns, len(tops))
        for index, column in enumerate(self.board_columns):
            self.book.top[column], self.book.last = tops[index], column
            self.book.columns |= bit(column)
        # The smallest dice of which a pair reaches the last column.
        self.book.sides = usual_sides = max(<int>MIN_SIDES, (self.book.last + 1) // 2)
        if sides is not None:
            self.book.sides = bounded(sides, "sides", MIN_SIDES, MAX_SIDES, InvalidRulesError)
        markers = bounded(markers, "markers", 1, MAX_MARKERS, InvalidRulesError)
        columns_to_win = bounded(columns_to_win, "columns_to_win", 1, len(tops), InvalidRulesError)
        self.book.players, self.book.markers = players, markers
        self.book.columns_to_win, self.book.occupied = columns_to_win, read_occupied(occupied)
        cdef tuple groups = read_dice(dice, self.book.sides)
        self.table = roll_table(self.book.sides, groups)
        self.book.roll_of_throw = self.table.roll_of_throw
        self.book.roll_count = self.table.roll_count
        self.book.throw_count = self.table.throw_count
        if self.book.columns == sums_of_pairs(self.book.sides):
            self.book.rolls = self.table.rolls

        variants = read_variants(variants)
        hooks = [checked_hooks(variant) for variant in variants]
        self.identities = tuple(list(map(identity_of, variants, hooks))) if variants else ()
        self.fields = (
            players, tops, markers, columns_to_win, OCCUPIED[self.book.occupied],
            groups if len(groups) > 1 else groups[0], variants,
            None if self.book.columns == sums_of_pairs(usual_sides) else self.board_columns,
            None if self.book.sides == usual_sides else self.book.sides,
        )
        self.hash = hash(self.fields)

        self.overrides = NO_OVERRIDES
        if variants:
            self.overrides = overrides_of(variants, hooks)
            for hook, chain in enumerate(self.overrides):
                self.hooked |= bool(chain) << hook
        self.hooked |= (self.book.rolls == NULL) << <int>PAIRINGS
        self.in_kernel = not self.hooked & ~BYSTANDERS
        self.interrupts = self.hooked & INTERRUPTING != 0
        # Last, since the variants are shown these rules.
        if self.overrides[<int>PAIRINGS]:
            self.own_pairings = tabulate_pairings(self)
        for variant in variants:
            if hasattr(variant, "_partners"):
                join_partners(self, variant._partners(self))

    @property
    def players(self):
        """How many play, from 1 to 6."""
        return self.fields[0]

    @property
    def heights(self):
        """The height of each of the :attr:`columns`."""
        return self.fields[1]

    @property
    def markers(self):
        """How many neutral markers a turn may use."""
        return self.fields[2]

    @property
    def columns_to_win(self):
        """How many claimed columns win."""
        return self.fields[3]

    @property
    def occupied(self):
        """What a rival's token does to a space: ``"stack"`` (nothing), ``"jump"`` (a step goes
        past it) or ``"no_stop"`` (no stopping while a marker is on it)."""
        return self.fields[4]

    @property
    def dice(self):
        """How many dice are rolled, from 2 to 6; or how many in each group, where some are told
        apart: ``(3, 1)`` is three alike and one more."""
        return self.fields[5]

    @property
    def variants(self):
        """The :class:`Variant` objects in force, in the order that their hooks run."""
        return self.fields[6]

    @property
    def sides(self):
        """The number of sides of each die. By default, a pair just reaches the last column."""
        return self.book.sides

    @property
    def columns(self):
        """The columns' numbers, as a range, or as a tuple if there are gaps. By default they
        count from 2, one for each height."""
        return self.board_columns

    @property
    def rolls(self):
        """Each distinct roll once, as ``(dice, ways)``, with each group of dice sorted. The ways
        count the equally likely throws that show it.

        >>> Rules().rolls[:2]
        (((1, 1, 1, 1), 1), ((1, 1, 1, 2), 4))
        """
        return self.table.weighted

    def height(self, column):
        """The height of a column's top space.

        >>> Rules().height(7)
        13
        """
        return self.book.top[read_column(self, column, CantStopError)]

    def replace(self, **changes):
        """These rules with some of the constructor's arguments changed.

        >>> Rules(players=4).replace(occupied="jump")
        Rules(players=4, occupied='jump')
        """
        for name in changes:
            if name not in FIELDS:
                raise TypeError(f"Rules has no field {show(name)}; it has {', '.join(FIELDS)}")
        if changes.get("columns") is not None:  # other columns do not ask for other dice
            changes.setdefault("sides", self.book.sides)
        return Rules(**dict(zip(FIELDS, self.fields), **changes))

    def to_dict(self):
        """These rules as a versioned dict that is ready for JSON."""
        return _dicts_module().rules_to_dict(self)

    @classmethod
    def from_dict(cls, d, variant_types=()):
        """Read what :meth:`to_dict` wrote.

        It builds only the shipped variants and the classes in ``variant_types``.
        """
        return _dicts_module().rules_from_dict(d, variant_types)

    __get_pydantic_core_schema__ = classmethod(_pydantic_core_schema)
    __get_pydantic_json_schema__ = classmethod(_pydantic_json_schema)

    def __eq__(self, other):
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or (
            self.fields == (<Rules>other).fields and self.identities == (<Rules>other).identities
        )

    def __hash__(self):
        return self.hash

    def __repr__(self):
        changed = [f"{name}={value!r}" for name, value in changes_in(self).items()]
        return f"Rules({', '.join(changed)})"

    def __reduce__(self):
        return copyreg.__newobj_ex__, (Rules, (), changes_in(self))

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef inline tuple variants_of(Rules rules):
    return <tuple>rules.fields[6]


cdef dict changes_in(Rules rules):
    """The constructor's arguments that are not the standard ones."""
    cdef dict changes = {}
    for name, value, standard in zip(FIELDS, rules.fields, STANDARD.fields):
        if value != standard:
            changes[name] = value
    return changes


cdef int read_occupied(occupied) except -1:
    if isinstance(occupied, str) and occupied in OCCUPIED:
        return OCCUPIED.index(occupied)
    error = InvalidRulesError if isinstance(occupied, str) else TypeError
    raise error(f"occupied must be 'stack', 'jump' or 'no_stop', not {show(occupied)}")


cdef tuple read_variants(given):
    cdef tuple variants = sequence(given, "variants", MAX_VARIANTS)
    if len(variants) > MAX_VARIANTS:
        raise InvalidRulesError(f"at most {<int>MAX_VARIANTS} variants can be combined")
    return variants


cdef dict checked_hooks(variant):
    if isinstance(variant, type) and issubclass(variant, Variant):
        raise TypeError(f"{variant.__name__} is a class: pass an instance, {variant.__name__}()")
    if not isinstance(variant, Variant):
        raise TypeError(f"a variant must derive from cantstop.Variant, unlike {show(variant)}")
    hooks = hooks_of(variant)
    check_instance(variant, hooks)
    return hooks


cdef int join_partners(Rules rules, sides) except -1:
    cdef unsigned side, player
    for players in sides:
        side = read_players(&rules.book, players, "partners", "a partner", InvalidRulesError)
        for player in range(rules.book.players):
            side |= rules.partners[player] if has(side, player) else 0
        for player in range(rules.book.players):
            rules.partners[player] |= side if has(side, player) else 0
    return 0


def check_is_rules(rules):
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, not {show(rules)}")


cpdef Rules rules_or_standard(rules):
    if rules is None:
        return STANDARD
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules or None, not {show(rules)}")
    return rules


cdef PairingTable pairings_of(Rules rules):
    return standard_table(rules.table) if rules.own_pairings is None else rules.own_pairings


def pairings_by_roll(Rules rules not None):
    """The groups of each pairing of each roll."""
    return pairings_of(rules).pairings


def uncached(Rules rules not None):
    """Equal rules that ask their hooks every time, in order to check them."""
    cdef Rules twin = rules.replace()
    cdef Override override
    for chain in twin.overrides:
        for override in chain:
            override.caches = False
    return twin


publish(Rules, "cantstop.Rules")
cdef Rules STANDARD = Rules()
