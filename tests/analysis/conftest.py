from dataclasses import dataclass

import pytest

import cantstop
from cantstop import Phase, Rules, Variant


@dataclass(frozen=True)
class Mulligan(Variant):
    """Once a game, dice that wait may be put back."""

    def choices(self, state, choices):
        return ("<again>",) if state.phase is Phase.MOVE and not state.data else choices

    def after_choice(self, before, choice, after):
        return after.replace(dice=None, data={"spent": True})


@pytest.fixture(scope="session")
def choosing_model():
    """A poor model, for a tiny board with a choice."""
    rules = Rules(heights=(2, 3, 2), markers=2, columns_to_win=2, variants=[Mulligan()])
    return cantstop.train(rules, effort=0.001, seed=1)
