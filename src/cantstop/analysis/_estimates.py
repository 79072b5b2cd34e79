"""A pair's share and its error from sums over their games, and ratings from the shares."""

from collections import Counter
from collections.abc import Mapping
from itertools import product
from math import exp, fsum, log, sqrt
from typing import TypeAlias

FOLDS = 8
UNIT = 2**30  # of luck, so that sums are whole numbers and do not depend on their order
ELO = 400 / log(10)

# By what is summed, which seating it is of, and a fold of that seating's games.
Sums: TypeAlias = Counter[tuple[str, int, int]]
Pairs: TypeAlias = Mapping[tuple[int, int], tuple[float, float]]  # a share and its error


def add_game(sums: Sums, half: int, fold: int, points: int, luck: int, times: int = 1) -> None:
    """`points` are 0 for a loss, 1 for a draw and 2 for a win."""
    result = points * UNIT // 2
    terms = {"n": 1, "r": result, "l": luck, "rr": result**2, "rl": result * luck, "ll": luck**2}
    for name, term in terms.items():
        sums[name, half, fold] += term * times


def estimate(sums: Sums) -> tuple[float, float]:
    """The two seatings count equally, and the edge of a seat is no part of the error."""
    weights = [_weight_of_luck(sums, fold) for fold in range(FOLDS)]
    means, variances = [], []
    for half in range(2):
        games = sum(sums["n", half, fold] for fold in range(FOLDS))
        if not games:
            continue
        total = squares = 0.0
        for fold, weight in enumerate(weights):
            r, lucks, rr, rl, ll = (sums[name, half, fold] for name in ("r", "l", "rr", "rl", "ll"))
            total += (r - weight * lucks) / UNIT
            squares += (rr - 2 * weight * rl + weight**2 * ll) / UNIT**2
        means.append(total / games)
        if games > 1 and any(sums["ll", half, fold] for fold in range(FOLDS)):
            # A few games may agree by chance, so add the spread of one that is a toss of a coin.
            variance = (max(squares - total**2 / games, 0.0) + 0.25) / (games - 1)
        else:  # one more win and one more loss keep a clean sweep from seeming certain
            variance = (squares + 1) / (games + 2) - ((total + 1) / (games + 2)) ** 2
        variances.append(variance / games)
    return min(max(fsum(means) / len(means), 0.0), 1.0), sqrt(fsum(variances)) / len(means)


def _weight_of_luck(sums: Sums, fold: int) -> float:
    """How much of their luck these bots turn into results: weak ones waste some, and an untrained
    judge misrates it. It is fitted on the other folds, so that it adds no bias to this one."""
    together = alone = 0.0
    for half in range(2):
        n, r, lucks, rl, ll = (
            sum(sums[name, half, other] for other in range(FOLDS) if other != fold)
            for name in ("n", "r", "l", "rl", "ll")
        )
        if n:
            together += (rl * n - r * lucks) / n / UNIT**2
            alone += (ll * n - lucks**2) / n / UNIT**2
    return (together + 1) / (alone + 1)  # near 1 until a few games have spoken


def ratings(bots: int, games: int, pairs: Pairs) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The likeliest Elo ratings with a mean of 0, by Newton's method, and their errors."""
    least = 0.5 / (games + 1)  # a bot that never loses has no finite rating
    rated = [0.0] * bots
    for _ in range(100):
        surplus = [0.0] * bots
        slopes = [[1 / bots] * bots for _ in range(bots)]  # the constant holds the mean at 0
        for (a, b), (share, _) in pairs.items():
            expected = 1 / (1 + exp(rated[b] - rated[a]))
            signs = ((a, 1), (b, -1))
            for bot, sign in signs:
                surplus[bot] += sign * (min(max(share, least), 1 - least) - expected)
            for (row, sign), (column, other) in product(signs, signs):
                slopes[row][column] += sign * other * expected * (1 - expected)
        inverse = _inverse(slopes)
        steps = [fsum(a * b for a, b in zip(row, surplus, strict=True)) for row in inverse]
        longest = max(map(abs, steps))
        rated = [each + step / max(longest, 1) for each, step in zip(rated, steps, strict=True)]
        if longest < 1e-7:
            break
    mean = fsum(rated) / bots
    errors = (
        sqrt(fsum(((row[a] - row[b]) * error) ** 2 for (a, b), (_, error) in pairs.items()))
        for row in inverse
    )
    return tuple(ELO * (each - mean) for each in rated), tuple(ELO * each for each in errors)


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Of a positive definite matrix, which needs no exchange of rows."""
    size = len(matrix)
    rows = [[*row, *(float(n == m) for m in range(size))] for n, row in enumerate(matrix)]
    for n in range(size):
        pivot = [each / rows[n][n] for each in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[size:] for row in rows]
