"""Throwaway variants for tests."""

from dataclasses import dataclass

from cantstop import Variant

HOOKS = [name for name, value in vars(Variant).items() if name[0] != "_" and callable(value)]


def variant(name="Custom", **hooks):
    """An instance of a new variant class. Its hooks are these functions, which take no self."""
    methods = {hook: staticmethod(function) for hook, function in hooks.items()}
    return dataclass(frozen=True)(type(name, (Variant,), methods))()


def remember(state, **changes):
    return state.replace(data={**state.data, **changes})
