"""Short seeded games that find what some variants do, since hooks are arbitrary code.

The encoding follows from what they find, so their draws must never change.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeVar

import numpy as np

from .._core._core import Rules, State, dice_groups
from .._core.hooks._variant import overrides

_ACTIONS = 2000
_ENDGAMES, _ENDGAME_ACTIONS = 12, 100
_ROLLS_BETWEEN_SURVEYS = 50
_CHANCE_TO_STOP = _CHANCE_TO_CHOOSE = 0.2

_Item = TypeVar("_Item")


def trial_positions(rules: Rules) -> list[State]:
    """Games from the opening, and what every roll would make of a few, if moves are hooked."""
    if not rules.variants:
        return []
    positions: list[State] = []
    stream, opening = _Stream(0), State(rules)
    while len(positions) < _ACTIONS:
        positions += islice(_game(opening, stream), _ACTIONS - len(positions))
    if overrides(rules.variants, "moves"):
        rolling = [state for state in positions if state.can_roll]
        for state in rolling[::_ROLLS_BETWEEN_SURVEYS]:
            positions += [state.roll(dice) for dice, _ in rules.rolls]
    return positions


def endgame_positions(rules: Rules) -> list[State]:
    """Games that begin near the tops, which on a tall board `trial_positions` never reaches."""
    positions = []
    stream, opening = _Stream(1), State(rules)
    for game in range(_ENDGAMES):
        banked = [
            {
                c: max(rules.height(c) - 1 - (seat + c + game) % rules.players, 0)
                for c in rules.columns
            }
            for seat in range(rules.players)
        ]
        with suppress(Exception):  # a hook need not cope with a position that play cannot reach
            for state in islice(_game(opening.replace(banked=banked), stream), _ENDGAME_ACTIONS):
                positions.append(state)
    return positions


def _game(state: State, stream: "_Stream") -> Iterator[State]:
    rules = state.rules
    dice = range(sum(dice_groups(rules)))
    yield state
    while not state.is_over:
        choices, moves = state.choices(), sorted(state.legal_moves(), key=len)
        if choices and (not (state.can_roll or moves) or stream.fraction() < _CHANCE_TO_CHOOSE):
            state = state.choose(stream.pick(choices))
        elif state.can_stop and stream.fraction() < _CHANCE_TO_STOP:
            state = state.stop()
        elif state.can_roll:
            state = state.roll([stream.pick(range(1, rules.sides + 1)) for _ in dice])
        else:
            state = state.advance(stream.pick(moves))
        yield state


class _Stream:
    """Draws from the words of the Mersenne Twister, which NumPy's RandomState keeps for good."""

    def __init__(self, seed: int) -> None:
        self._twister = np.random.RandomState([seed])
        self._words: list[int] = []

    def fraction(self) -> float:
        return (self._bits(27) << 26 | self._bits(26)) / 2**53

    def pick(self, items: Sequence[_Item]) -> _Item:
        while (index := self._bits(len(items).bit_length())) >= len(items):
            pass
        return items[index]

    def _bits(self, count: int) -> int:
        if not self._words:
            self._words = self._twister.randint(2**32, size=1024, dtype=np.uint32)[::-1].tolist()
        return self._words.pop() >> 32 - count
