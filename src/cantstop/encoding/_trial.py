"""A short seeded game that finds what some variants do, since hooks are arbitrary code.

The encoding follows from what it finds, so its draws must never change.
"""

import random
from collections.abc import Iterator

from .._core._core import Rules, State
from .._core._phase import Phase
from .._core.hooks._variant import overrides

_ACTIONS = 2000
_ROLLS_BETWEEN_SURVEYS = 50
_CHANCE_TO_STOP = _CHANCE_TO_CHOOSE = 0.2


def trial_positions(rules: Rules) -> list[State]:
    """The positions of the trial, and what every roll would make of a few, if moves are hooked."""
    if not rules.variants:
        return []
    positions = list(_played(rules))
    if overrides(rules.variants, "moves"):
        rolling = [state for state in positions if state.can_roll]
        for state in rolling[::_ROLLS_BETWEEN_SURVEYS]:
            positions += [state.roll(dice) for dice, _ in rules.rolls]
    return positions


def _played(rules: Rules) -> Iterator[State]:
    rng = random.Random(0)
    state = opening = State(rules)
    for _ in range(_ACTIONS):
        yield state
        choices = state.choices()
        if state.is_over:
            state = opening
        elif choices and (state.phase is Phase.CHOOSE or rng.random() < _CHANCE_TO_CHOOSE):
            state = state.choose(rng.choice(choices))
        elif state.can_stop and rng.random() < _CHANCE_TO_STOP:
            state = state.stop()
        elif state.can_roll:
            state = state.roll([rng.randint(1, rules.sides) for _ in range(rules.dice)])
        else:
            state = state.advance(rng.choice(sorted(state.legal_moves(), key=len)))
