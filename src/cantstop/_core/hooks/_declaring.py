"""The checks that catch a malformed variant: at its `class` statement, and in a Rules."""

import sys

from ..._base._errors import show

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping
    from typing import Any

    _Hooks = Mapping[str, Callable[..., object]]

# Names that people reach for, which spelling alone would not link to the hook they mean.
_MISNOMERS = {
    "can_stop": "may_stop",
    "can_climb": "may_climb",
    "legal_moves": "moves",
    "after_move": "after_advance",
    "after_draw": "after_answer",
    "on_move": "after_advance",
    "on_advance": "after_advance",
    "on_answer": "after_answer",
    "on_roll": "after_roll",
    "on_stop": "after_stop",
    "on_bust": "after_bust",
}


def check_class(cls: type, hooks: "_Hooks") -> None:
    """Refuse a method that would never be called as a hook, or would fail when it was."""
    from dataclasses import field

    declared = _annotated(cls)
    seen = {*declared, *getattr(cls, "__dataclass_fields__", ())}
    for base in cls.__mro__:
        for name, member in vars(base).items():
            if name in seen or name.startswith("_") or member is hooks.get(name):
                continue
            seen.add(name)
            if isinstance(member, type) or not (callable(member) or type(member) is classmethod):
                continue
            if name in hooks:
                _check_parameters(cls, name, member, hooks[name])
            elif meant := _hook_meant_by(name, hooks):
                raise TypeError(
                    f"{cls.__name__}.{name} is not a hook: did you mean {meant}? The hooks are "
                    f"{', '.join(hooks)}. Begin a helper's name with an underscore."
                )
    for name in declared:
        if name in hooks and name not in vars(cls) and callable(getattr(cls, name)):
            setattr(cls, name, field())  # or the inherited hook would be the field's default


def _annotated(cls: type) -> "Collection[str]":
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        return get_annotations(cls, format=Format.FORWARDREF)
    names: dict[str, object] = vars(cls).get("__annotations__", {})
    return names


def _hook_meant_by(name: str, hooks: "_Hooks") -> str | None:
    from difflib import get_close_matches

    claims_to_be_hook = name.startswith(("after_", "before_", "on_"))
    close = get_close_matches(name.lower(), hooks, n=1, cutoff=0.0 if claims_to_be_hook else 0.8)
    return _MISNOMERS.get(name, close[0] if close else None)


def _check_parameters(cls: type, name: str, member: "Any", hook: "Callable[..., object]") -> None:
    from inspect import iscoroutinefunction, isfunction, signature

    names = list(signature(hook).parameters)
    function = getattr(member, "__func__", member)
    if not isfunction(function):
        return
    if iscoroutinefunction(function):
        raise TypeError(f"{cls.__name__}.{name} cannot be async: the engine does not await hooks")
    try:
        signature(function, follow_wrapped=False).bind(*names[type(member) is staticmethod :])
    except TypeError:
        raise TypeError(
            f"{cls.__name__}.{name} must take ({', '.join(names)}), since that is the name of a "
            "hook. Begin a helper's name with an underscore."
        ) from None


def check_instance(variant: "Any", hooks: "Mapping[str, object]") -> None:
    """Refuse a variant that could not serve as part of an immutable, hashable Rules."""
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
    for hook, method in hooks.items():
        if not callable(method):
            raise TypeError(f"{name}.{hook} must be a method, since that is the name of a hook")


def _has_stray_fields(cls: type) -> bool:
    """Whether an undecorated subclass adds state that equality and saving would miss."""
    if "__dataclass_params__" in vars(cls):
        return False
    return "__init__" in vars(cls) or bool({*_annotated(cls)} - {"variant_id"})
