"""Train for house rules on the standard board, and play the model against the untrained Expert."""

import sys
import time
from pathlib import Path

from training_cases import run

import cantstop
from cantstop import Rules, bots, simulate, variants

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from house_rules import Points, Reroll, Strikes, Together

CASES = {
    "standard": Rules(),
    "2-markers": Rules(markers=2),
    **{
        type(variant).__name__: Rules(variants=[variant])
        for variant in (variants.AdjacentColumns(), Points(), Strikes(), Reroll(), Together())
    },
}


def measure(name: str, effort: float, games: int, seed: int) -> None:
    rules, began = CASES[name], time.process_time()
    bot = bots.Expert(model=cantstop.train(rules, effort, seed))
    print(f"{name}: trained in {time.process_time() - began:.0f} s", end="; ")
    rival = bot if name == "Together" else bots.Expert()  # partners there, so both are trained
    results = simulate([bot, rival], games, rules=rules, seed=seed)
    low, high = results.interval(0)
    print(
        f"wins {results.wins[0] / games:.1%} ({low:.1%} to {high:.1%}), "
        f"with {results.draws / games:.1%} won by nobody",
        flush=True,
    )


if __name__ == "__main__":
    run(__doc__, CASES, measure)
