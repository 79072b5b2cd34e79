"""The base class of house rules, and the checks that catch a malformed one early."""

from ._errors import show

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import ClassVar

    from ._state import State
    from ._types import Dice, Move

HOOKS = (
    "setup",
    "moves",
    "landing",
    "may_stop",
    "after_advance",
    "after_stop",
    "after_bust",
    "outcome",
)
MAX_VARIANTS = 32

# Names that people reach for, which spelling alone would not link to the hook they mean.
_MISNOMERS = {
    "can_stop": "may_stop",
    "legal_moves": "moves",
    "after_move": "after_advance",
    "on_move": "after_advance",
    "on_advance": "after_advance",
    "on_stop": "after_stop",
    "on_bust": "after_bust",
}


class Variant:
    """A house rule: a frozen dataclass that derives from this and overrides some hooks.

    Hooks are pure functions, and edit positions with :meth:`State.replace`. The variants of a
    :class:`Rules` run in order, each seeing the answer of the one before. A field with
    ``compare=False`` must make no difference to play.

    >>> from dataclasses import dataclass
    >>> @dataclass(frozen=True)
    ... class NoSevens(Variant):
    ...     def moves(self, state, moves):
    ...         return [move for move in moves if 7 not in move]
    >>> State(Rules(variants=[NoSevens()])).legal_moves((3, 4, 2, 6))
    ((5, 10), (6, 9))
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
        _check_spelling(cls)
        _check_parameters(cls)

    def setup(self, state: "State") -> "State":
        """Return the opening position."""
        return state

    def moves(self, state: "State", moves: "tuple[Move, ...]") -> "Iterable[Move]":
        """Return the legal moves for ``state.dice``; none means a bust.

        It is asked even when ``moves`` is empty. An added move has 0 to 4 steps, each playable
        in ascending order.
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

        ``winners`` is the answer so far, in the same form. ``state`` is not yet marked as over.
        """
        return winners


def _check_spelling(cls: type[Variant]) -> None:
    """Refuse a method that looks like a hook but would never be called."""
    for base in cls.__mro__:
        for name, member in vars(base).items():
            is_method = callable(member) or isinstance(member, classmethod)
            if name in HOOKS or name.startswith("_") or not is_method:
                continue
            if meant := _hook_meant_by(name):
                raise TypeError(
                    f"{cls.__name__}.{name} is not a hook: did you mean {meant}? The hooks are "
                    f"{', '.join(HOOKS)}. Begin a helper's name with an underscore."
                )


def _hook_meant_by(name: str) -> str | None:
    from difflib import get_close_matches

    claims_to_be_hook = name.startswith(("after_", "before_", "on_"))
    close = get_close_matches(name.lower(), HOOKS, n=1, cutoff=0 if claims_to_be_hook else 0.8)
    return _MISNOMERS.get(name, close[0] if close else None)


def _check_parameters(cls: type[Variant]) -> None:
    """Refuse a hook that would fail only when the game first came to it."""
    from inspect import isfunction, signature

    for hook in HOOKS:
        if isfunction(method := vars(cls).get(hook)):
            names = list(signature(getattr(Variant, hook)).parameters)
            try:
                signature(method, follow_wrapped=False).bind(*names)
            except TypeError:
                raise TypeError(f"{cls.__name__}.{hook} must take ({', '.join(names)})") from None


def check_variant(variant: object) -> None:
    """Refuse anything that could not serve as part of an immutable, hashable Rules."""
    if isinstance(variant, type) and issubclass(variant, Variant):
        raise TypeError(f"{variant.__name__} is a class: pass an instance, {variant.__name__}()")
    if not isinstance(variant, Variant):
        raise TypeError(f"a variant must derive from cantstop.Variant, unlike {show(variant)}")
    cls = type(variant)
    name = cls.__name__
    options = getattr(cls, "__dataclass_params__", None)
    if options is None or not options.frozen or not options.eq or _has_stray_fields(cls):
        raise TypeError(
            f"{name} must be immutable and compared by value: "
            "decorate it with @dataclass(frozen=True)"
        )
    try:
        hash(variant)
    except TypeError as error:
        raise TypeError(
            f"{name} must be hashable, but has a field of {error}; use tuples, not lists or dicts"
        ) from None
    if not isinstance(cls.variant_id, str) or not cls.variant_id:
        raise TypeError(f"{name}.variant_id must be a string, not {show(cls.variant_id)}")
    for hook in HOOKS:
        if not callable(getattr(variant, hook)):
            raise TypeError(f"{name}.{hook} must be a method, since that is the name of a hook")


def _has_stray_fields(cls: type[Variant]) -> bool:
    """Whether an undecorated subclass adds state that equality and saving would miss."""
    from inspect import get_annotations

    if "__dataclass_params__" in vars(cls):
        return False
    return "__init__" in vars(cls) or bool(get_annotations(cls).keys() - {"variant_id"})


def overrides(variants: tuple[Variant, ...], hook: str) -> tuple[tuple[Variant, object], ...]:
    """The variants that override a hook, each with its bound method."""
    default = getattr(Variant, hook)
    methods = [(variant, getattr(variant, hook)) for variant in variants]
    return tuple(pair for pair in methods if getattr(pair[1], "__func__", None) is not default)
