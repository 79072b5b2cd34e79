"""The 95% intervals of what games have measured."""

from math import sqrt

Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations


def wilson(count: float, total: int) -> tuple[float, float]:
    """The Wilson interval of the share ``count / total``."""
    middle = count + Z**2 / 2
    margin = Z * sqrt(count * (total - count) / total + Z**2 / 4)
    low, high = (middle - margin) / (total + Z**2), (middle + margin) / (total + Z**2)
    return low if count else 0.0, high if count < total else 1.0
