"""Train the shipped weights from random ones, with the code behind `cantstop.train`.

The result is the same, byte for byte, on any machine. `standard` takes about 80 minutes of
processor time. `jump` and `no_stop` start from its file, and take about 7 minutes each.
"""

import argparse
import sys
import time
from pathlib import Path

from cantstop import Rules
from cantstop._expert.architecture import default_goal
from cantstop._expert.networks import Networks
from cantstop._expert.training import learn
from cantstop._expert.weights import read_weights, write_weights

FOLDER = Path(__file__).resolve().parents[1] / "src/cantstop/_expert"
SEED = 1
# By players, the efforts for 3, 4 and 5 columns to win. Each game starts from the one before.
EFFORTS = {2: (16, 1.5, 6), 1: (1.3, 0.5, 0.5), 3: (2.2, 1, 1), 4: (2.2, 1, 1)}
VARIANT_EFFORT, MAIN_VARIANT_EFFORT = 0.25, 1  # the latter for two players and three columns


def trained(rules: Rules, effort: float, parent: Networks | None, threads: int | None) -> Networks:
    began = time.process_time()
    # The standard game's networks are roughly right for the printed variants already.
    rough = None if rules.occupied == Rules().occupied else 0
    networks = learn(rules, effort, SEED, default_goal(rules), parent, threads, rough=rough)
    print(f"{rules}: {time.process_time() - began:.0f} s", file=sys.stderr)
    return networks


def standard(threads: int | None) -> list[Networks]:
    models: list[Networks] = []
    for players, efforts in EFFORTS.items():
        for to_win, effort in enumerate(efforts, 3):
            parent = models[-1] if to_win > 3 else None
            models.append(trained(Rules(players, columns_to_win=to_win), effort, parent, threads))
    return models


def printed_variant(occupied: str, threads: int | None) -> list[Networks]:
    return [
        trained(
            parent.rules.replace(occupied=occupied),
            MAIN_VARIANT_EFFORT if parent.rules == Rules() else VARIANT_EFFORT,
            parent,
            threads,
        )
        for parent in read_weights((FOLDER / "standard.weights").read_bytes())
        if parent.rules.players > 1
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", choices=["standard", "jump", "no_stop"])
    parser.add_argument("--threads", type=int, help="does not change the result")
    options = parser.parse_args()
    for name in options.files:
        threads = options.threads
        models = standard(threads) if name == "standard" else printed_variant(name, threads)
        (FOLDER / f"{name}.weights").write_bytes(write_weights(models))


if __name__ == "__main__":
    main()
