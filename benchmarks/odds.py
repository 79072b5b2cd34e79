"""The time of a call to `odds`, on positions from real games.

Run: python benchmarks/odds.py
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from timing import alternate

from cantstop import Game, State, bots, odds


def positions() -> list[State]:
    found = []
    for seed in range(5):
        game = Game(seed=seed)
        while not game.state.is_over:
            found += [game.state] * game.state.can_stop
            game.play_action(bots.RuleOf28())
    return found


def call_each(function: Callable[[Any], object], arguments: Sequence[object]) -> int:
    for argument in arguments:
        function(argument)
    return len(arguments)


if __name__ == "__main__":
    states = positions()
    contenders = {
        "odds.bust(state)": partial(call_each, odds.bust, states),
        "odds.bust(columns)": partial(call_each, odds.bust, [(*each.markers,) for each in states]),
        "odds.expected_steps(state)": partial(call_each, odds.expected_steps, states),
        "odds.survival(state, 3)": partial(
            call_each, partial(odds.survival, rolls=3), states[::10]
        ),
    }
    timings = alternate(contenders, 7)
    for name in contenders:
        print(f"{name:28} {timings.seconds(name) * 1e6:8.2f} µs")
