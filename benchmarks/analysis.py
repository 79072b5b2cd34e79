"""The error of the analysis by phase of the game, its speed, and the strength of the top levels.

python benchmarks/analysis.py errors [--positions N] [--games N]
python benchmarks/analysis.py {expert,master} [--games N] [--seed N] [--rival WEIGHTS_FILE]
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from math import prod, sqrt
from pathlib import Path
from statistics import fmean, median, stdev

from cantstop import Game, Phase, Rules, State, analysis, bots, events
from cantstop._expert.model import networks_for
from cantstop._expert.search._search import Coach, luck_of, search

FIVE_COLUMNS = Rules(columns_to_win=5)


def most_claims(state: State) -> int:
    return max(list(state.claims.values()).count(player) for player in (0, 1))


def is_small(state: State) -> bool:
    """Whether the tokens on the open columns have at most 20,000 ways left to stand."""
    rules = state.rules
    return (
        prod(
            rules.height(column) - tokens.get(column, 0)
            for column in rules.columns
            if column not in state.claims
            for tokens in state.banked
        )
        <= 20_000
    )


PHASES: dict[str, tuple[Rules, Callable[[State], bool]]] = {
    "no column claimed": (Rules(), lambda state: most_claims(state) == 0 and any(state.banked)),
    "the leader has one": (Rules(), lambda state: most_claims(state) == 1),
    "the leader has two": (Rules(), lambda state: most_claims(state) == 2),
    "five-column endgames": (FIVE_COLUMNS, is_small),
}


def positions(rules: Rules, fits: Callable[[State], bool]) -> Iterator[State]:
    """The start of one fitting turn from each game between Experts that has any."""
    rng, expert = random.Random(1), bots.Expert()
    for seed in count():
        game, found = Game(rules, seed=seed), []
        while not game.state.is_over:
            found += [game.state] * fits(game.state)
            game.play_turn(expert)
        if found:
            yield rng.choice(found)


def rms(values: Sequence[float]) -> float:
    return sqrt(fmean(value**2 for value in values))


def errors(number: int, games: int) -> None:
    print("In points, root mean square and worst; deep times are the median and the worst.")
    for name, (rules, fits) in PHASES.items():
        plain, deep, noise, seconds = [], [], [], []
        for seed, state in enumerate(islice(positions(rules, fits), number)):
            began = time.process_time()
            searched = analysis.evaluate(state, deep=True)[state.player]
            seconds.append(time.process_time() - began)
            truth, error = searched, 0.0
            if rules != FIVE_COLUMNS:
                (option,) = analysis.rollout(state, games, seed=seed, threads=1)
                truth, error = option.value, option.error or 0.0
            plain.append(100 * abs(analysis.evaluate(state)[state.player] - truth))
            deep.append(100 * abs(searched - truth))
            noise.append(100 * error)
        print(
            f"{name:21} plain {rms(plain):.2f} {max(plain):.2f} (mean {fmean(plain):.2f})"
            f"  deep {rms(deep):.2f} {max(deep):.2f}"
            f"  rollout of {games} {rms(noise):.2f}, of 500 {rms(noise) * sqrt(games / 500):.2f}"
            f"  deep time {median(seconds):.3f} s {max(seconds):.3f} s",
            flush=True,
        )


def deep_luck(roll: events.Rolled) -> float:
    """What a roll did for its player by the master's values. Over all rolls its mean is 0."""
    before, networks = roll.before, networks_for(roll.before.rules, None)

    def options(state: State) -> list[tuple[str, float]]:
        return [(name, values[roll.player]) for name, _, values in search(state, networks, True)]

    mean = dict(options(before))["roll"]
    if roll.moves:
        return options(roll.state)[0][1] - mean
    empty_handed = before.replace(markers={}, phase=Phase.DECIDE)  # a stop here is a bust
    return next(o.value for o in analysis.hint(empty_handed) if o.action == "stop") - mean


def match(level: str, games: int, seed: int, weights: Path | None) -> None:
    players = bots.Expert(level), bots.Expert(weights=weights.read_bytes() if weights else None)
    coach = Coach(Rules())

    def luck(roll: events.Rolled) -> float:
        if level == "master":  # its values leave less noise, and it has half of them already
            return deep_luck(roll)
        return luck_of(coach, roll.before, roll.state, roll.player)

    pairs = []  # of games, one from each seat
    for pair in range(games // 2):
        total = 0.0
        for seat in 0, 1:
            game = Game(seed=seed + 2 * pair + seat)
            while not game.state.is_over:
                event = game.play_action(players[game.state.player != seat])[0]
                if isinstance(event, events.Rolled):
                    total -= luck(event) if event.player == seat else -luck(event)
            total += game.state.winner == seat
        pairs.append(total / 2)
    error = stdev(pairs) / sqrt(len(pairs))
    print(f"the {level} wins {fmean(pairs):.3%}, standard error {error:.3%}, with luck removed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["errors", "expert", "master"])
    parser.add_argument("--positions", type=int, default=30, help="for each phase")
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0, help="of a match's first game")
    parser.add_argument("--rival", type=Path, help="default: the shipped weights")
    arguments = parser.parse_args()
    if arguments.measure == "errors":
        errors(arguments.positions, arguments.games)
    else:
        match(arguments.measure, arguments.games, arguments.seed, arguments.rival)
