"""The base class of house rules, and the checks that catch a malformed one early."""

from ..._base._errors import show

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar

    from .._core import Rules, State
    from .._types import Dice, Move

    _Pairing = tuple[tuple[int, ...], ...]

_BASE_HOOKS = (
    "setup",
    "moves",
    "landing",
    "may_stop",
    "after_advance",
    "after_stop",
    "after_bust",
    "outcome",
)
# A variant may have a field or a helper under one of these names. So they are no attributes of
# Variant, where they would become a field's default, and a method needs exactly these parameters.
_NAMED_HOOKS = {
    "pairings": ("rules", "dice", "pairings"),
    "choices": ("state", "choices"),
    "after_choice": ("before", "choice", "after"),
    "after_turn": ("before", "after"),
    "scores": ("state", "scores"),
    "features": ("state", "player", "features"),
    "choice_names": ("rules", "names"),
    "after_answer": ("topic", "answer", "state"),
    "before_turn": ("state",),
    "after_roll": ("before", "after"),
    "before_stop": ("state",),
    "may_climb": ("state", "column", "allowed"),
    "labels": ("state", "labels"),
}
HOOKS = (*_BASE_HOOKS, *_NAMED_HOOKS)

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

    if TYPE_CHECKING:

        def pairings(
            self, rules: Rules, dice: Dice, pairings: tuple[_Pairing, ...]
        ) -> Iterable[Iterable[Iterable[int]]]:
            """Return the ways to read the sorted dice, each as 1 to 3 groups of numbers."""

        def choices(self, state: State, choices: tuple[str, ...]) -> Iterable[str]:
            """Return the names of the extra actions that the player may take."""

        def after_choice(self, before: State, choice: str, after: State) -> State:
            """Return the position to go on from after a choice."""

        def after_turn(self, before: State, after: State) -> State:
            """Return the position to go on from when an action has ended a turn."""

        def scores(self, state: State, scores: tuple[int, ...]) -> Iterable[int]:
            """Return each player's points."""

        def features(self, state: State, player: int, features: tuple[int, ...]) -> Iterable[int]:
            """Return ``features`` and, after them, this variant's memory as ints up to 127."""

        def choice_names(self, rules: Rules, names: tuple[str, ...]) -> Iterable[str]:
            """Return every choice that may ever be offered."""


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
    hooks, cutoff = (HOOKS, 0.0) if claims_to_be_hook else (_BASE_HOOKS, 0.8)
    close = get_close_matches(name.lower(), hooks, n=1, cutoff=cutoff)
    return _MISNOMERS.get(name, close[0] if close else None)


def _check_parameters(cls: type[Variant]) -> None:
    """Refuse a hook that would fail only when the game first came to it."""
    from inspect import isfunction, signature

    for hook in ("after_choice", "after_turn"):  # no helper can be named so
        if callable(method := getattr(cls, hook, None)):
            wanted = ("self", *_NAMED_HOOKS[hook])
            if wanted[1:] not in (_parameters(method), _parameters(method)[1:]):
                raise TypeError(f"{cls.__name__}.{hook} must take ({', '.join(wanted)})")
    for hook in _BASE_HOOKS:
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
    for hook in _BASE_HOOKS:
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
    if hook in _NAMED_HOOKS:
        methods = [(variant, _method(variant, hook)) for variant in variants]
        return tuple(p for p in methods if p[1] and _parameters(p[1]) == _NAMED_HOOKS[hook])
    default = getattr(Variant, hook)
    methods = [(variant, getattr(variant, hook)) for variant in variants]
    return tuple(pair for pair in methods if getattr(pair[1], "__func__", None) is not default)


def compiled_twin(variant: Variant, rules: "Rules") -> object:
    """What a variant's `__compiled__` gives. None without one, or if the variant may behave
    otherwise than the class that defines it."""
    cls = type(variant)
    author = next((base for base in cls.__mro__ if "__compiled__" in vars(base)), None)
    if author is None or not getattr(variant, "__dict__", {}).keys().isdisjoint(HOOKS):
        return None
    for base in {*cls.__mro__} - {*author.__mro__}:  # subclasses, and whatever they mix in
        for name, member in vars(base).items():
            is_code = callable(member) or hasattr(member, "__get__")
            if is_code and (name == "__post_init__" or not name.startswith("__")):
                return None
    return vars(author)["__compiled__"](variant, rules)


class InstanceOnly:
    """A hook that its class does not show, where it would be the default of a subclass's field."""

    def __init__(self, function: "Any") -> None:
        self._function = function

    def __get__(self, instance: object, owner: type) -> object:
        if instance is None:
            raise AttributeError(f"only instances of {owner.__name__} have this hook")
        return self._function.__get__(instance, owner)


def near_misses(variant: Variant) -> list[str]:
    """A sentence for each method that was perhaps meant as a hook, and is not called as one."""
    from difflib import get_close_matches

    found = []
    for name in dir(type(variant)):
        if name.startswith("_") or name in _BASE_HOOKS or not (method := _method(variant, name)):
            continue
        for hook in get_close_matches(name.lower(), _NAMED_HOOKS, n=1, cutoff=0.8):
            if (name, _parameters(method)) != (hook, _NAMED_HOOKS[hook]):
                found.append(
                    f"{type(variant).__name__}.{name} is not a hook: that would be "
                    f"{hook}({', '.join(('self', *_NAMED_HOOKS[hook]))}), with exactly those names"
                )
    return found


def _method(variant: Variant, name: str) -> object:
    """A variant's bound method of some name; None for a field, a property or nothing."""
    member = next((vars(cls)[name] for cls in type(variant).__mro__ if name in vars(cls)), None)
    if not isinstance(member, InstanceOnly) and not callable(getattr(type(variant), name, None)):
        return None
    return None if name in getattr(variant, "__dataclass_fields__", ()) else getattr(variant, name)


def _parameters(method: object) -> tuple[str, ...]:
    """The names by which a method takes its arguments in order; none if it takes any others."""
    from inspect import CO_VARARGS, CO_VARKEYWORDS, isfunction, signature

    # `signature` is slow, and a server builds Rules for every request.
    function = getattr(method, "__func__", None)
    if isfunction(function) and not vars(function):
        code = function.__code__
        takes_others = code.co_kwonlyargcount or code.co_flags & (CO_VARARGS | CO_VARKEYWORDS)
        return () if takes_others else code.co_varnames[1 : code.co_argcount]
    try:
        parameters = signature(method).parameters.values()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return ()
    in_order = all(each.kind <= each.POSITIONAL_OR_KEYWORD for each in parameters)
    return tuple(each.name for each in parameters) if in_order else ()
