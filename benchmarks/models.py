"""The models: those shipped for variants, what a start saves, and the networks' vector paths."""

import argparse
from dataclasses import dataclass
from functools import partial
from math import sqrt

from timing import alternate

from cantstop import Rules, State, Variant, bots, simulate, train, variants
from cantstop._core._core import PATHS, use_path
from cantstop._expert.model import model_of, networks_for
from cantstop._expert.network._network import Networks

SHIPPED = [
    Rules(4 if name == "Teams" else 2, variants=[getattr(variants, name)()])
    for name in variants.__all__
    if name != "HeadStart"
]


@dataclass(frozen=True)
class Disguise(Variant):
    """It changes nothing, but no shipped model is found for rules that have it."""

    def setup(self, state: State) -> State:
        return state


def lead(rules: Rules, bot: bots.Expert, rival: bots.Expert, games: int, seed: int) -> str:
    """A bot's share of the games, with a draw as half. Partners are of one kind."""
    points = 0.0
    for seat, pair in enumerate([(bot, rival), (rival, bot)]):
        seats = [*pair] * (rules.players // 2)
        results = simulate(seats, games // 2, start=State(rules), seed=seed + seat, threads=1)
        points += results.wins[seat] + results.draws / 2
    return f"{points / games:.1%} ± {100 * 0.98 / sqrt(games):.1f}"


def shipped(games: int, seed: int, level: str) -> None:
    for rules in SHIPPED:
        own, twin = networks_for(rules, None), rules.replace(variants=[Disguise(), *rules.variants])
        bot = bots.Expert(level, model=model_of(Networks(twin, own.architecture).load(own.pack())))
        print(
            f"{rules.variants[0]}: {lead(twin, bot, bots.Expert(level), games, seed)}", flush=True
        )


def start(games: int, seed: int, level: str) -> None:
    """A rule is edited, on a board for which no model is shipped."""
    old = Rules(heights=(3, 4, 6, 7, 6, 4, 3), variants=[variants.BustPenalty(1)])
    new = old.replace(variants=[variants.BustPenalty(2)])
    near = train(old, 0.05, seed, threads=1)
    rival = bots.Expert(level, model=train(new, 0.05, seed + 1, threads=1))
    for effort in (0.001, 0.005, 0.02):
        for name, model in ("afresh", None), ("from the old rule", near):
            bot = bots.Expert(level, model=train(new, effort, seed, threads=1, start=model))
            print(f"effort {effort} {name}, against 0.05: {lead(new, bot, rival, games, seed)}")


def paths(games: int, seed: int, level: str) -> None:
    def play(path: str) -> int:
        use_path(path)
        simulate([bots.Expert(level)] * 2, games // 20, seed=seed, threads=1)
        return games // 20

    timings = alternate({path: partial(play, path) for path in PATHS}, 9)
    for path in PATHS:
        print(f"{path}: {1 / timings.seconds(path):,.0f} games a second")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    measures = {measure.__name__: measure for measure in (shipped, start, paths)}
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--level", choices=bots.Expert.LEVELS, default="expert")
    options = parser.parse_args()
    measures[options.measure](options.games, options.seed, options.level)
