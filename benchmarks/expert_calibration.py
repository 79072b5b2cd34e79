"""Do the chances from `analysis.evaluate` come true? Checked on games between Experts."""

import argparse
import math
import random
import secrets
import statistics
from collections import defaultdict
from typing import NamedTuple

from cantstop import Game, Rules, analysis, bots

BINS = 10


class Bin(NamedTuple):
    rated: float
    won: float
    error: float  # of the share won, at 95%
    size: int


def calibrate(rules: Rules, games: int, seed: int) -> list[Bin]:
    """Rate every player in a random tenth of the positions.

    A fixed number from each game would favour short games, and so the player who is ahead.
    """
    expert, chooser = bots.Expert(), random.Random(seed)
    ratings: list[list[float]] = [[] for _ in range(BINS)]
    surprises: list[dict[int, float]] = [defaultdict(float) for _ in range(BINS)]  # by game
    for number in range(games):
        game = Game(rules, seed=chooser.getrandbits(64))
        while not game.state.is_over:
            game.play_turn(expert)
        for event in game.history:
            if chooser.random() < 0.1 and not event.state.is_over:
                for player, chance in enumerate(analysis.evaluate(event.state, deep=False)):
                    band = min(int(chance * BINS), BINS - 1)
                    ratings[band].append(chance)
                    surprises[band][number] += (player in game.state.winners) - chance
    bins = []
    for chances, by_game in zip(ratings, surprises, strict=True):
        if size := len(chances):
            rated = statistics.fmean(chances)
            # The positions of one game share a result, so the games are the samples.
            error = 1.96 * math.hypot(*by_game.values()) / size
            bins.append(Bin(rated, rated + sum(by_game.values()) / size, error, size))
    return bins


def plot(curves: dict[str, list[Bin]], path: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(2.9 * len(curves), 3.3), layout="constrained")
    panels = figure.subplots(1, len(curves), sharey=True)
    for panel, (name, bins) in zip(panels, curves.items(), strict=True):
        rated, won, errors, _ = zip(*bins, strict=True)
        panel.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        panel.errorbar(rated, won, errors, fmt="o", markersize=3.5, color="#b3261e")
        panel.set(title=name, xlabel="Rated", xlim=(0, 1), ylim=(0, 1), aspect="equal")
        panel.xaxis.set_major_formatter(PercentFormatter(1))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].set_ylabel("Won")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=800, help="for each set of rules")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="fresh by default")
    parser.add_argument("--plot", metavar="FILE.svg", help="needs matplotlib")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    curves = {}
    for players, columns in ((2, 3), (3, 4), (4, 5)):
        name = f"{players} players, {columns} columns"
        curves[name] = calibrate(
            Rules(players, columns_to_win=columns), options.games, options.seed
        )
        print(name)
        for rated, won, error, size in curves[name]:
            print(f"  rated {rated:6.1%}  won {won:6.1%} +- {error:.1%}  ({size} positions)")
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
