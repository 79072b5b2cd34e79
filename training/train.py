"""Train the shipped weights from random ones, with the code behind `cantstop.train`.

The result is the same, byte for byte, on any machine. `standard` takes about 70 minutes of
processor time. `jump` and `no_stop` start from its file, and take about 6 minutes each.
`variants` starts from it too, and takes about 8.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from cantstop import Rules, variants
from cantstop._expert.network._network import Networks
from cantstop._expert.network.architecture import default_goal
from cantstop._expert.training.rounds import learn
from cantstop._expert.weights.file import read_weights, write_weights

FOLDER = Path(__file__).resolve().parents[1] / "src/cantstop/_expert/weights"
STANDARD_FILE = FOLDER / "standard.weights"
SEED = 1
# By players and columns to win: the effort, and the millions of options before averaging begins.
# A longer game starts from the one before it.
STANDARD = {
    (2, 3): (16, 100),
    (2, 4): (1.5, 30),
    (2, 5): (6, 200),
    (1, 3): (1.3, 100),
    (1, 4): (0.5, 30),
    (1, 5): (0.5, 30),
    (3, 3): (2.2, 100),
    (3, 4): (1, 30),
    (3, 5): (1.2, 90),
    (4, 3): (2.2, 100),
    (4, 4): (1.2, 90),
    (4, 5): (1.2, 90),
}
VARIANT_EFFORT, MAIN_VARIANT_EFFORT = 0.25, 1  # the latter for two players and three columns
# The effort, and the millions of options before averaging begins.
HOUSE_RULES = {
    Rules(variants=[variants.AdjacentColumns()]): (0.6, 30),
    Rules(variants=[variants.BustPenalty()]): (1.8, 0),
    Rules(variants=[variants.ClaimOnArrival()]): (0.45, 10),
    Rules(variants=[variants.ExtraTurn()]): (0.4, 5),
    Rules(variants=[variants.SecondChance()]): (0.45, 10),
    Rules(variants=[variants.UseAllMarkers()]): (0.3, 0),
    Rules(4, variants=[variants.Teams()]): (0.6, 25),
}


def trained(
    rules: Rules, effort: float, rough: int, parent: Networks | None, threads: int | None
) -> Networks:
    began, goal = time.process_time(), default_goal(rules)
    networks = learn(rules, effort, SEED, goal, parent, threads, rough=rough * 10**6)
    print(f"{rules}: {time.process_time() - began:.0f} s", file=sys.stderr)
    return networks


def standard(threads: int | None) -> list[Networks]:
    models: list[Networks] = []
    for (players, to_win), (effort, rough) in STANDARD.items():
        rules, parent = Rules(players, columns_to_win=to_win), models[-1] if to_win > 3 else None
        models.append(trained(rules, effort, rough, parent, threads))
    return models


def printed_variant(occupied: Literal["jump", "no_stop"], threads: int | None) -> list[Networks]:
    """The standard game's networks are roughly right for these already."""
    models = []
    for parent in read_weights(STANDARD_FILE.read_bytes()):
        effort = MAIN_VARIANT_EFFORT if parent.rules == Rules() else VARIANT_EFFORT
        if parent.rules.players > 1:
            rules = parent.rules.replace(occupied=occupied)
            models.append(trained(rules, effort, 0, parent, threads))
    return models


def house_rules(threads: int | None) -> list[Networks]:
    parents = {model.rules: model for model in read_weights(STANDARD_FILE.read_bytes())}
    return [
        trained(rules, effort, rough, parents[rules.replace(variants=[])], threads)
        for rules, (effort, rough) in HOUSE_RULES.items()
    ]


def main() -> None:
    recipes: dict[str, Callable[[int | None], list[Networks]]] = {
        "standard": standard,
        "jump": partial(printed_variant, "jump"),
        "no_stop": partial(printed_variant, "no_stop"),
        "variants": house_rules,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", choices=recipes)
    parser.add_argument("--threads", type=int, help="does not change the result")
    options = parser.parse_args()
    for name in options.files:
        (FOLDER / f"{name}.weights").write_bytes(write_weights(recipes[name](options.threads)))


if __name__ == "__main__":
    main()
