"""The error of the analysis by phase of the game, its speed, and the strength of the top levels.

python benchmarks/analysis.py speed
python benchmarks/analysis.py errors [--positions N] [--games N]
python benchmarks/analysis.py {expert,master} [--games N] [--seed N] [--rival WEIGHTS_FILE]
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice, zip_longest
from math import prod, sqrt
from pathlib import Path
from statistics import fmean, stdev

from cantstop import Game, Model, Phase, Rules, State, analysis, bots, events
from cantstop._expert.search._search import Coach, luck_of
from cantstop._expert.search.shelf import SHELF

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


def states_of(rules: Rules, seed: int) -> list[State]:
    """Every position of a game between Experts, but the last."""
    game, expert = Game(rules, seed=seed), bots.Expert()
    while not game.state.is_over:
        game.play_turn(expert)
    return [game.state_at(index) for index in range(game.action_count)]


def positions(rules: Rules, fits: Callable[[State], bool], phase: Phase) -> Iterator[State]:
    """One fitting position from each game that has any."""
    rng = random.Random(1)
    for seed in count():
        if found := [each for each in states_of(rules, seed) if each.phase is phase and fits(each)]:
            yield rng.choice(found)


def rms(values: Sequence[float]) -> float:
    return sqrt(fmean(value**2 for value in values))


def errors(number: int, games: int) -> None:
    print("Of each option, in points: root mean square, and the worst.")
    for name, (rules, fits) in PHASES.items():
        for phase in Phase.ROLL, Phase.DECIDE:
            off: dict[bool, list[float]] = {False: [], True: []}
            noise = []
            for seed, state in enumerate(islice(positions(rules, fits, phase), number)):
                truth = analysis.hint(state)
                if not all(option.exact for option in truth):
                    truth = analysis.rollout(state, games, seed=seed, threads=1)
                values = {option.action: option.value for option in truth}
                noise += [100 * (option.error or 0) for option in truth]
                for deep, found in off.items():
                    options = analysis.hint(state, deep=deep)
                    found += [100 * abs(each.value - values[each.action]) for each in options]
            print(
                f"{name:21} {phase:7}quick {rms(off[False]):.2f} {max(off[False]):.2f}"
                f"  deep {rms(off[True]):.2f} {max(off[True]):.2f}"
                f"  rollout of {games} {rms(noise):.2f}",
                flush=True,
            )


def speed() -> None:
    def cost(name: str, work: Callable[[], object], items: int) -> float:
        SHELF._entries.clear()
        began = time.process_time()
        work()
        millis = 1000 * (time.process_time() - began) / items
        print(f"{name:46} {millis:8.3f} ms")
        return millis

    def hints(name: str, states: list[State], deep: bool = True) -> float:
        return cost(
            name, lambda: [analysis.hint(state, deep=deep) for state in states], len(states)
        )

    games = [states_of(Rules(), seed) for seed in range(40)]
    every, rng = list(chain(*games)), random.Random(1)
    hints("a quick hint", every, False)
    analysis.action_values([])  # loads NumPy
    cost("a row of action_values", lambda: analysis.action_values(every, threads=1), len(every))
    hints("a deep hint, about a new turn", rng.sample(every, 300))
    alone = hints("a deep hint, game by game", list(chain(*games[:8])))
    mixed = [state for states in zip_longest(*games[:8]) for state in states if state]
    print(f"    {hints('a deep hint, eight games in turn', mixed) / alone:.2f} times as long")
    game = Game(seed=1)
    while not game.state.is_over:
        game.play_turn(bots.Expert())
    cost("a deep review of a game, on one thread", lambda: analysis.review(game, threads=1), 1)
    gaps = [
        abs(option.value - analysis.evaluate(after(state, option))[state.player])
        for state in rng.sample(every, 300)
        for option in analysis.hint(state)
        if option.action != "roll"
    ]
    print(f"{len(gaps)} options and the evaluations after them: {100 * max(gaps):.1g} points apart")


def after(state: State, option: analysis.Option) -> State:
    return state.stop() if option.move is None else state.advance(option.move)


def match(level: str, games: int, seed: int, weights: Path | None) -> None:
    rival = Model.load(weights, rules=Rules()) if weights else None
    players, coach = (bots.Expert(level), bots.Expert(model=rival)), Coach(Rules())

    def luck(roll: events.Rolled) -> float:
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
    parser.add_argument("measure", choices=["speed", "errors", "expert", "master"])
    parser.add_argument("--positions", type=int, default=8, help="for each phase")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of a match's first game")
    parser.add_argument("--rival", type=Path, help="default: the shipped weights")
    arguments = parser.parse_args()
    if arguments.measure == "speed":
        speed()
    elif arguments.measure == "errors":
        errors(arguments.positions, arguments.games)
    else:
        match(arguments.measure, arguments.games, arguments.seed, arguments.rival)
