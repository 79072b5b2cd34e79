"""The base class of house rules."""

from ._declaring import check_class

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import ClassVar

    from .._core import Rules, State
    from .._types import Dice, Labels, Move


class Variant:
    """A house rule: a frozen dataclass that derives from this and overrides some hooks.

    Hooks are pure functions. The variants of a :class:`Rules` run in order, each seeing the answer
    of the one before as its last argument. Returning that changes nothing.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class NoSevens(Variant):
    ...     def may_climb(self, state, column, allowed):
    ...         return allowed and column != 7
    >>> State(Rules(variants=[NoSevens()])).legal_moves((2, 2, 2, 5))
    ((4,),)
    """

    __module__ = "cantstop"
    __slots__ = ()

    if TYPE_CHECKING:  # at run time, get_type_hints could not resolve this for any subclass
        variant_id: ClassVar[str]
    variant_id = "Variant"
    """The name under which the variant is saved: the class's name, unless the class sets it."""

    def __init_subclass__(cls, **kwargs: object) -> None:
        super().__init_subclass__(**kwargs)
        if "variant_id" not in vars(cls):
            cls.variant_id = cls.__name__
        check_class(cls, _DEFAULTS)
        if "__compiled__" in vars(cls):  # what the twin restates, should the class be patched
            written = {base: dict(vars(base)) for base in cls.__mro__[:-1]}
            cls._as_written = written  # type: ignore[attr-defined]

    # The hooks stand in the order of `Hook` in _core.pxd.

    def setup(self, state: "State") -> "State":
        """Return the opening position. ``state.player`` plays first."""
        return state

    def moves(self, state: "State", moves: "tuple[Move, ...]") -> "Iterable[Move]":
        """Return the legal moves for ``state.dice``; none means a bust.

        It is asked even when ``moves`` is empty. An added move has 0 to 4 steps, each playable
        in ascending order; ``()`` steps nowhere, and leads to ``DECIDE``.
        """
        return moves

    def landing(self, state: "State", column: int, height: int) -> int:
        """Return where a step lands that would land on ``height``.

        That is above the player's token, and at most the top. ``state`` shows the move's
        earlier steps.
        """
        return height

    def may_stop(self, state: "State", allowed: bool) -> bool:
        """Return whether the player may stop. It is asked only in ``DECIDE``."""
        return allowed

    def after_advance(self, before: "State", move: "Move", after: "State") -> "State":
        """Return the position to go on from after a move."""
        return after

    def after_stop(self, before: "State", after: "State") -> "State":
        """Return the position to go on from after a stop; ``after`` is the next player's."""
        return after

    def after_bust(self, before: "State", dice: "Dice", after: "State") -> "State":
        """Return the position to go on from after a bust; ``before`` still has its markers."""
        return after

    def outcome(
        self, state: "State", winners: "tuple[int, ...] | None"
    ) -> "tuple[int, ...] | None":
        """Return ``None`` while play goes on, else the winners, or ``()`` for a draw.

        ``state`` is not yet marked as over. ``None`` overrides a standard win, but with every
        column claimed it means a draw.
        """
        return winners

    def pairings(
        self, rules: "Rules", dice: "Dice", pairings: "tuple[tuple[Dice, ...], ...]"
    ) -> "Iterable[Iterable[Iterable[int]]]":
        """Return the ways to read the sorted dice, each as 1 to 3 groups of numbers."""
        return pairings

    def choices(self, state: "State", choices: "tuple[str, ...]") -> "Iterable[str]":
        """Return the names of the extra actions that the mover may take unasked."""
        return choices

    def after_choice(self, before: "State", choice: str, after: "State") -> "State":
        """Return the position to go on from after one of the ``choices``, of any variant."""
        return after

    def after_turn(self, before: "State", after: "State") -> "State":
        """Return the position to go on from when a turn has ended, but not the game."""
        return after

    def scores(self, state: "State", scores: "tuple[int, ...]") -> "Iterable[int]":
        """Return each player's points: at first, the columns claimed. ``outcome`` says who wins."""
        return scores

    def features(self, state: "State", player: int, features: "tuple[int, ...]") -> "Iterable[int]":
        """Return ``features`` and then this variant's memory, as ``player`` should see it.

        They extend the RL observation: ints from 0 to 127, always equally many.
        """
        return features

    def choice_names(self, rules: "Rules", names: "tuple[str, ...]") -> "Iterable[str]":
        """Return every choice and answer that a player may ever have, in RL's order."""
        return names

    def after_answer(self, topic: str, answer: str, state: "State") -> "State":
        """Return the position to go on from when this variant's question or draw is answered.

        ``state`` is play as it was interrupted.
        """
        return state

    def before_turn(self, state: "State") -> "State":
        """Return the position to go on from as a turn begins, the first included."""
        return state

    def after_roll(self, before: "State", after: "State") -> "State":
        """Return the position to go on from after a roll.

        ``after`` has the dice waiting, even if they bust, unless an earlier variant has seen to
        them. A bust is settled once no question is left.
        """
        return after

    def before_stop(self, state: "State") -> "State":
        """Return the position to stop from.

        The stop goes ahead once no question is left, if it is still allowed. Otherwise the mover
        plays on.
        """
        return state

    def may_climb(self, state: "State", column: int, allowed: bool) -> bool:
        """Return whether a step may be taken on a column.

        ``state`` shows the move's earlier steps. As much of each pairing as can be played must
        be, as beside a claimed column.
        """
        return allowed

    def labels(self, state: "State", labels: "Labels") -> "Mapping[int, str] | Labels":
        """Return short texts for pictures and clients, by ``column`` or ``(column, height)``."""
        return labels


_DEFAULTS = {
    name: member for name, member in vars(Variant).items() if name[0] != "_" and callable(member)
}
HOOKS = tuple(_DEFAULTS)


def hooks_of(variant: Variant) -> dict[str, object]:
    """The hooks that a variant overrides, as bound methods."""
    fields = getattr(variant, "__dataclass_fields__", ())
    found = {}
    for hook, default in _DEFAULTS.items():
        method = _beneath_field(variant, hook) if hook in fields else getattr(variant, hook)
        if getattr(method, "__func__", None) is not default:
            found[hook] = method
    return found


def _beneath_field(variant: Variant, hook: str) -> object:
    """A field is never a hook, and does not hide that of a base class."""
    for base in type(variant).__mro__:
        fields = getattr(base, "__dataclass_fields__", {})
        # A ClassVar is listed with the fields, and is not one.
        is_field = hook in fields and fields[hook]._field_type.name == "_FIELD"
        if hook in vars(base) and not is_field:
            member = vars(base)[hook]
            return member.__get__(variant, base) if hasattr(member, "__get__") else member
    raise AssertionError("Variant has every hook")


def overrides(variants: tuple[Variant, ...], hook: str) -> tuple[tuple[Variant, object], ...]:
    """The variants that override a hook, each with its bound method."""
    methods = [(variant, hooks_of(variant).get(hook)) for variant in variants]
    return tuple(pair for pair in methods if pair[1] is not None)
