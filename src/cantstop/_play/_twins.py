"""Finding a variant's compiled twin, where the twin still speaks for it."""

from collections.abc import Mapping
from typing import Any

from .._base._errors import VariantError, show
from .._core._core import Rules
from .._core.hooks._variant import HOOKS, Variant

_SMALL = range(128)  # what any C integer holds


def compiled_twin(variant: Any, hooks: Mapping[int, object], rules: Rules) -> object:
    """What a variant's `__compiled__` gives. None without one, or if the variant may behave
    otherwise than the class that defines it. `hooks` has the Rules' methods, by number."""
    cls = type(variant)
    author: Any = next((base for base in cls.__mro__ if "__compiled__" in vars(base)), None)
    if author is None or _is_patched(variant, author, hooks):
        return None
    for base in {*cls.__mro__} - {*author.__mro__}:  # subclasses, and whatever they mix in
        if _code_in(vars(base)):
            return None
    try:
        return vars(author)["__compiled__"](variant, rules)
    except OverflowError as error:
        raise VariantError(
            f"the compiled twin of {cls.__name__} cannot hold {_large_fields(variant)}: {error}. "
            "Use a smaller value, or let __compiled__ return None for this one"
        ) from error


def _code_in(members: Mapping[str, object]) -> dict[str, object]:
    return {
        name: member
        for name, member in members.items()
        if (name == "__post_init__" or not name.startswith("__"))
        and (callable(member) or hasattr(member, "__get__"))
    }


def _is_patched(variant: Any, author: Any, hooks: Mapping[int, object]) -> bool:
    """Whether a method differs from the class as it was written, or did when the Rules took it."""
    written: dict[str, object] = {}
    # A twin that was attached to the class later is taken to restate it as it is now.
    as_written = vars(author).get("_as_written") or {b: vars(b) for b in author.__mro__[:-1]}
    for base, members in reversed(as_written.items()):
        code = _code_in(members)
        if code != _code_in(vars(base)):
            return True
        written |= code
    if not getattr(variant, "__dict__", {}).keys().isdisjoint(written):
        return True
    called = {hook: hooks.get(n, getattr(Variant, hook)) for n, hook in enumerate(HOOKS)}
    return any(_function(called[hook]) is not _function(written[hook]) for hook in HOOKS)


def _function(method: object) -> object:
    return getattr(method, "__func__", method)


def _large_fields(variant: Any) -> str:
    values = {name: getattr(variant, name, None) for name in variant.__dataclass_fields__}
    large = [name for name, value in values.items() if _is_large(value)] or values
    return " or ".join(f"{name}={show(values[name])}" for name in large) or "these rules"


def _is_large(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_large, value))
    return isinstance(value, int) and value not in _SMALL
