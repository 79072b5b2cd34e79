"""Train the shipped weights, with the code behind `cantstop.train`.

`jump` and `no_stop` start from the standard weights, and are rebuilt byte for byte. `standard`
trains those further, in place. They began as the first release's file, which 65 million turns of
the same kind of self-play had made from random weights; with that file in place, this command
gives the present one.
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
# Efforts by players and columns to win.
STANDARD = {(2, 5): 0.6}
OTHERS = {(players, to_win): 0.05 for players in (2, 3, 4) for to_win in (3, 4, 5)} | {(2, 3): 0.25}


def trained(parent: Networks, occupied: str, effort: float, threads: int | None) -> Networks:
    rules, began = parent.rules.replace(occupied=occupied), time.process_time()
    # These runs are short, and at full pace their noise would cost more than they learn.
    pace = 1 if rules == parent.rules else 0.2
    networks = learn(rules, effort, SEED, default_goal(rules), parent, threads, pace=pace)
    print(f"{rules}: {time.process_time() - began:.0f} s", file=sys.stderr)
    return networks


def build(name: str, threads: int | None) -> list[Networks]:
    standard = read_weights((FOLDER / "standard.weights").read_bytes())
    models = {(each.rules.players, each.rules.columns_to_win): each for each in standard}
    if name != "standard":
        return [trained(models[key], name, effort, threads) for key, effort in OTHERS.items()]
    for key, effort in STANDARD.items():
        models[key] = trained(models[key], Rules().occupied, effort, threads)
    return list(models.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", choices=["standard", "jump", "no_stop"])
    parser.add_argument("--threads", type=int, help="does not change the result")
    options = parser.parse_args()
    for name in options.files:
        (FOLDER / f"{name}.weights").write_bytes(write_weights(build(name, options.threads)))


if __name__ == "__main__":
    main()
