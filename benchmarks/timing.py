"""Timing in alternating rounds, so that a noisy machine disturbs both sides of a ratio alike."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Timings:
    """The seconds that each contender took per unit of work, round by round."""

    rounds: Mapping[str, list[float]]

    def seconds(self, name: str) -> float:
        return statistics.median(self.rounds[name])

    def ratio(self, numerator: str, denominator: str) -> float:
        """The median over the rounds of one contender's time divided by another's."""
        pairs = zip(self.rounds[numerator], self.rounds[denominator], strict=True)
        return statistics.median(above / below for above, below in pairs)


def alternate(
    contenders: Mapping[str, Callable[[], float]],
    rounds: int,
    clock: Callable[[], float] = time.process_time,
) -> Timings:
    """Time each contender once per round. Each returns the units of work that it did."""
    timings: dict[str, list[float]] = {name: [] for name in contenders}
    for work in contenders.values():
        work()  # warm the caches
    for number in range(rounds):
        for name in reversed(timings) if number % 2 else timings:
            began = clock()
            units = contenders[name]()
            timings[name].append((clock() - began) / units)
    return Timings(timings)
