"""Train on boards that can be solved, and measure the loss to perfect play.

The loss of a game is the sum of what each decision costs by the solver's values. Its mean is the
difference in results, without the luck of the dice. With two players, the solver is the rival.
"""

import random
import statistics
import sys
import time
from pathlib import Path

from training_cases import run

import cantstop
from cantstop import Phase, Rules, State, bots, solver, variants

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from house_rules import Deadline, KnockOff, Reroll, Strikes, TwoMarkers

ALONE = Rules(1, heights=(2, 3, 4, 3, 2), markers=2)
DUEL = Rules(2, heights=(3, 5, 3), markers=2, columns_to_win=2)
CASES: dict[str, tuple[Rules, str]] = {
    "solitaire": (Rules(1, heights=(3, 5, 7, 5, 3)), "turns"),
    "BustPenalty": (ALONE.replace(variants=[variants.BustPenalty()]), "turns"),
    "Reroll": (ALONE.replace(variants=[Reroll()]), "turns"),
    "Deadline": (ALONE.replace(variants=[Deadline()], columns_to_win=4), "win"),
    "Strikes": (DUEL.replace(variants=[Strikes()]), "win"),
    "KnockOff": (DUEL.replace(variants=[KnockOff()]), "win"),
    "TwoMarkers": (DUEL.replace(variants=[TwoMarkers()], markers=3), "win"),
    "SecondChance": (DUEL.replace(variants=[variants.SecondChance()]), "win"),
}


def loss_of_game(
    rules: Rules, bot: bots.Bot, seat: int, perfect: solver.Solution, rng: random.Random
) -> float:
    def merit(state: State, after_action: bool = True) -> float:
        value = perfect.value(state)
        if perfect.goal == "turns":
            return -value - (after_action and state.phase in (Phase.ROLL, Phase.OVER))
        return value if state.player == seat else 1 - value

    state, loss, throws = State(rules), 0.0, rules.sides**rules.dice
    while not state.is_over:
        player = bot if state.player == seat else perfect
        if state.phase is Phase.MOVE or player.should_stop(state):
            after = state.advance(player.choose_move(state)) if state.dice else state.stop()
            loss += (merit(state, False) - merit(after)) * (player is bot)
        else:
            after = state.roll(rng.choices(range(1, rules.sides + 1), k=rules.dice))
            if player is bot and perfect.should_stop(state):
                rolled = sum(ways * merit(state.roll(dice)) for dice, ways in rules.rolls)
                loss += merit(state, False) - rolled / throws
        state = after
    return loss


def measure(name: str, effort: float, games: int, seed: int) -> None:
    rules, goal = CASES[name]
    perfect = solver.solve(rules, goal=goal)
    best = perfect.value(State(rules))
    began = time.process_time()
    model = cantstop.train(rules, effort, seed, goal)
    print(f"{name}: {goal} {best:.5f}; trained in {time.process_time() - began:.0f} s", end="")
    unit, scale = ("% more turns", 100 / best) if goal == "turns" else (" points", 100)
    for kind, bot in {"trained": bots.Expert(model=model), "untrained": bots.Expert()}.items():
        rng = random.Random(seed)
        losses = [loss_of_game(rules, bot, n % rules.players, perfect, rng) for n in range(games)]
        mean, error = statistics.mean(losses), 1.96 * statistics.stdev(losses) / games**0.5
        print(f"; {kind} {mean * scale:.2f} +- {error * scale:.2f}{unit}", end="")
    print(flush=True)


if __name__ == "__main__":
    run(__doc__, CASES, measure)
