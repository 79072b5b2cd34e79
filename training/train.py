"""Train the shipped weights, with the code behind `cantstop.train`.

Each file is named for its `occupied` rule. The standard one starts from nothing, and the others
from it, so rebuild it first.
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
COLUMNS_TO_WIN = (3, 4, 5)
# Efforts by players, for each number of columns to win.
STANDARD = {2: (4, 1, 1), 1: (2, 0.25, 0.25), 4: (1, 1, 1), 3: (1, 0.5, 0.5)}
OTHERS = {2: (0.5, 0.25, 0.25), 3: (0.25, 0.25, 0.25), 4: (0.25, 0.25, 0.25)}


def timed(rules: Rules, effort: float, parent: Networks | None, threads: int | None) -> Networks:
    began = time.process_time()
    networks = learn(rules, effort, SEED, default_goal(rules), parent, threads)
    print(f"{rules}: {time.process_time() - began:.0f} s", file=sys.stderr)
    return networks


def train_standard(threads: int | None) -> list[Networks]:
    models = []
    for players, efforts in STANDARD.items():
        parent = None
        for to_win, effort in zip(COLUMNS_TO_WIN, efforts, strict=True):
            parent = timed(Rules(players, columns_to_win=to_win), effort, parent, threads)
            models.append(parent)
    return models


def train_other(occupied: str, threads: int | None) -> list[Networks]:
    parents = {
        each.rules: each for each in read_weights((FOLDER / "standard.weights").read_bytes())
    }
    models = []
    for players, efforts in OTHERS.items():
        for to_win, effort in zip(COLUMNS_TO_WIN, efforts, strict=True):
            rules = Rules(players, columns_to_win=to_win)
            models.append(timed(rules.replace(occupied=occupied), effort, parents[rules], threads))
    return models


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", choices=["standard", "jump", "no_stop"])
    parser.add_argument("--threads", type=int, help="does not change the result")
    options = parser.parse_args()
    for name in options.files:
        threads = options.threads
        models = train_standard(threads) if name == "standard" else train_other(name, threads)
        (FOLDER / f"{name}.weights").write_bytes(write_weights(models))


if __name__ == "__main__":
    main()
