"""Throwaway variants for tests."""

from dataclasses import dataclass

from cantstop import Variant

# Those that any game runs, whatever else the rules hold.
HOOKS = "setup moves landing may_stop after_advance after_stop after_bust outcome".split()  # noqa: SIM905


def variant(name="Custom", **hooks):
    """An instance of a new variant class. Its hooks are these functions, which take no self."""
    methods = {hook: staticmethod(function) for hook, function in hooks.items()}
    return dataclass(frozen=True)(type(name, (Variant,), methods))()


def remember(state, **changes):
    return state.replace(data={**state.data, **changes})
