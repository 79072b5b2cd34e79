# Rules: which game is being played.

cdef tuple FIELDS = (
    "players", "heights", "markers", "columns_to_win", "occupied", "dice", "variants"
)
cdef tuple OCCUPIED = ("stack", "jump", "no_stop")  # in the kernel's order
cdef tuple NO_OVERRIDES = ((),) * len(HOOKS)

cdef enum:  # the hooks that matter neither to an action nor to a bot's choice of one
    BYSTANDERS = 1 << <int>SETUP | 1 << <int>FEATURES | 1 << <int>CHOICE_NAMES


@cython.final
@cython.no_gc_clear
cdef class Rules:
    """Rules(players=2, *, heights=(3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3), markers=3, \
columns_to_win=3, occupied='stack', dice=4, variants=())\n--\n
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
    ):
        players = bounded(players, "players", 1, MAX_PLAYERS, InvalidRulesError)
        heights = read_heights(heights)
        markers = bounded(markers, "markers", 1, MAX_MARKERS, InvalidRulesError)
        columns_to_win = bounded(
            columns_to_win, "columns_to_win", 1, len(heights), InvalidRulesError
        )
        self.book.occupied = read_occupied(occupied)
        occupied = OCCUPIED[self.book.occupied]
        dice = read_dice(dice, (len(heights) + 1) // 2)
        variants = read_variants(variants)
        self.fields = (players, heights, markers, columns_to_win, occupied, dice, variants)
        self.hash = hash(self.fields)

        self.book.players = players
        self.book.markers = markers
        self.book.columns_to_win = columns_to_win
        self.book.sides = (len(heights) + 1) // 2
        for column, height in enumerate(heights, 2):
            self.book.top[column] = height
            self.book.columns |= bit(column)
            self.book.last = column
        self.table = roll_table(self.book.sides, dice)
        self.book.rolls = self.table.rolls
        self.book.roll_of_throw = self.table.roll_of_throw
        self.book.roll_count = self.table.roll_count
        self.book.throw_count = self.table.throw_count

        self.overrides = NO_OVERRIDES
        if variants:
            self.overrides = tuple([overrides_of(variants, name) for name in HOOKS])
            for hook, chain in enumerate(self.overrides):
                self.hooked |= bool(chain) << hook
        self.hooked |= (dice != STANDARD_DICE) << <int>PAIRINGS
        self.in_kernel = not self.hooked & ~BYSTANDERS
        if self.overrides[<int>PAIRINGS]:  # last, since the hook is shown these rules
            self.own_pairings = tabulate_pairings(self)

    @property
    def players(self):
        """How many play, from 1 to 6."""
        return self.fields[0]

    @property
    def heights(self):
        """The height of each column, from column 2 up. Their number decides the dice's sides."""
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
        """How many dice are rolled, from 2 to 6."""
        return self.fields[5]

    @property
    def variants(self):
        """The :class:`Variant` objects in force, in the order that their hooks run."""
        return self.fields[6]

    @property
    def sides(self):
        """The number of sides of each die."""
        return self.book.sides

    @property
    def columns(self):
        """The range of the columns' numbers."""
        return range(2, 2 * self.book.sides + 1)

    @property
    def rolls(self):
        """Each distinct sorted roll once, as ``(dice, ways)``; the ways add up to
        ``sides ** dice``.

        >>> Rules().rolls[:2]
        (((1, 1, 1, 1), 1), ((1, 1, 1, 2), 4))
        """
        return self.table.weighted

    def height(self, column):
        """The height of a column's top space.

        >>> Rules().height(7)
        13
        """
        return self.book.top[<int>bounded(column, "column", 2, 2 * self.book.sides)]

    def replace(self, **changes):
        """These rules with some of the constructor's arguments changed.

        >>> Rules(players=4).replace(occupied="jump")
        Rules(players=4, occupied='jump')
        """
        for name in changes:
            if name not in FIELDS:
                raise TypeError(f"Rules has no field {show(name)}; it has {', '.join(FIELDS)}")
        return Rules(**dict(zip(FIELDS, self.fields), **changes))

    def to_dict(self):
        """These rules as a versioned dict that is ready for JSON."""
        from .._formats._dicts import rules_to_dict
        return rules_to_dict(self)

    @classmethod
    def from_dict(cls, d, variant_types=()):
        """Read what :meth:`to_dict` wrote.

        It builds only the shipped variants and the classes in ``variant_types``.
        """
        from .._formats._dicts import rules_from_dict
        return rules_from_dict(d, variant_types)

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        from .._formats._pydantic import core_schema
        return core_schema(cls)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema, handler):
        from .._formats._pydantic import json_schema
        return json_schema(cls, handler)

    def __eq__(self, other):
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or self.fields == (<Rules>other).fields

    def __hash__(self):
        return self.hash

    def __repr__(self):
        changed = [
            f"{name}={value!r}"
            for name, value, standard in zip(FIELDS, self.fields, STANDARD.fields)
            if value != standard
        ]
        return f"Rules({', '.join(changed)})"

    def __reduce__(self):
        from copyreg import __newobj_ex__
        fields = dict(zip(FIELDS, self.fields))
        if self.dice == STANDARD_DICE:  # so that the first release can read it too
            del fields["dice"]
        return __newobj_ex__, (Rules, (), fields)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


cdef tuple read_heights(given):
    cdef int fewest = 2 * MIN_SIDES - 1, most = 2 * MAX_SIDES - 1
    cdef tuple heights = integers(given, "heights", most)
    if not fewest <= len(heights) <= most or len(heights) % 2 == 0:
        raise InvalidRulesError(
            f"heights must list an odd number of columns, from {fewest} to {most} (dice with n "
            f"sides make 2n - 1), not {len(heights) if len(heights) <= most else 'more'}"
        )
    for height in heights:
        bounded(height, "each height", 1, MAX_HEIGHT, InvalidRulesError)
    return heights


cdef int read_dice(dice, sides) except -1:
    dice = bounded(dice, "dice", MIN_DICE, MAX_DICE, InvalidRulesError)
    if sides**dice > MAX_THROWS:
        raise InvalidRulesError(
            f"{dice} dice of {sides} sides fall in {sides**dice:,} ways, and the limit is "
            f"{<int>MAX_THROWS:,}"
        )
    return dice


cdef int read_occupied(occupied) except -1:
    if isinstance(occupied, str) and occupied in OCCUPIED:
        return OCCUPIED.index(occupied)
    error = InvalidRulesError if isinstance(occupied, str) else TypeError
    raise error(f"occupied must be 'stack', 'jump' or 'no_stop', not {show(occupied)}")


cdef tuple read_variants(given):
    cdef tuple variants = sequence(given, "variants", MAX_VARIANTS)
    if len(variants) > MAX_VARIANTS:
        raise InvalidRulesError(f"at most {<int>MAX_VARIANTS} variants can be combined")
    for variant in variants:
        check_variant(variant)
    return variants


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
