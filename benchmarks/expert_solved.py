"""Train the Expert's method on a board that can be solved, and measure its loss to perfect play.

The loss of a game is the sum of what each decision costs by the solver's values. Its mean is the
difference in results, without the rng of the dice.
"""

import argparse
import secrets
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from cantstop import Game, Rules, State, bots, events, solver

TRAIN = Path(__file__).parents[1] / "training" / "train.py"


def train(rules: Rules, effort: float) -> bots.Expert:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "solved.weights")
        options = f"--seed 1 --effort {effort} --players 1 --columns-to-win 3 --heights".split()
        heights = map(str, rules.heights)
        subprocess.run([sys.executable, TRAIN, *options, *heights, "--output", output], check=True)
        return bots.Expert(weights=output.read_bytes())


def loss_of_game(rules: Rules, bot: bots.Bot, perfect: solver.Solution, seed: int) -> float:
    def turns_after(after: State) -> float:
        turn_ended = not after.markers and not after.dice
        return perfect.value(after) + turn_ended

    game, loss = Game(rules, seed=seed), 0.0
    while not game.state.is_over:
        game.play_turn(bot)
    for event in game.history:
        before = event.before
        if isinstance(event, events.Advanced | events.Stopped):
            loss += turns_after(event.state) - perfect.value(before)
        elif isinstance(event, events.Rolled) and before.can_stop and perfect.should_stop(before):
            rolled = sum(ways * turns_after(before.roll(d)) for d, ways in rules.rolls)
            loss += rolled / rules.sides**4 - perfect.value(before)
    return loss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heights", type=int, nargs="+", default=[3, 5, 7, 5, 3])
    parser.add_argument("--effort", type=float, default=0.02, help="as in training/train.py")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="fresh by default")
    options = parser.parse_args()
    rules = Rules(1, heights=options.heights)
    perfect = solver.solve(rules)
    best = perfect.value(State(rules))
    print(f"seed {options.seed}; perfect play takes {best:.5f} turns")
    for name, bot in {"trained": train(rules, options.effort), "formula": bots.Expert()}.items():
        losses = [loss_of_game(rules, bot, perfect, options.seed + n) for n in range(options.games)]
        error = 1.96 * statistics.stdev(losses) / options.games**0.5
        print(f"{name}: {statistics.mean(losses) / best:.3%} +- {error / best:.3%} more turns")


if __name__ == "__main__":
    main()
