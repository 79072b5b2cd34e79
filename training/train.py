"""Train the Expert by self-play. With no option but --seed 1, this rebuilds the shipped weights."""

import argparse
import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

from compiling import load_selfplay

from cantstop import CantStopError, Rules
from cantstop._expert.model import Model, packed_size
from cantstop._expert.weights import MOST_MODELS, write_weights

SHIPPED = Path(__file__).resolve().parents[1] / "src/cantstop/_expert/standard.weights"

# Millions of turns, by players: for the first number of columns to win, and for each later one.
TURNS = {1: (18, 1.5), 2: (22, 2), 3: (3.5, 1.6), 4: (3, 5), 5: (3, 5), 6: (3, 5)}
RATE = 8e-4
STAGES = 200


def train_series(
    selfplay: ModuleType, series: list[Rules], seed: int, effort: float, cancelled: threading.Event
) -> list[Model]:
    """Train one model for each of some rules, each starting from the weights of the one before."""
    models: list[Model] = []
    for rules in series:
        began = time.thread_time()
        model = Model(rules, models[-1].pack() if models else bytes(packed_size(rules)))
        stream = random.Random(f"{seed} {rules.players} {rules.columns_to_win}")
        trainer = selfplay.Trainer(model, stream.getrandbits(64))
        if not models:
            trainer.randomize()
        turns = TURNS[rules.players][bool(models)] * 1e6 * effort
        for stage in range(STAGES):
            if cancelled.is_set():
                return models
            # The rate rises briefly, then falls to nothing, which averages the noise away.
            share = min((stage + 1) / 4, 1 - stage / STAGES)
            trainer.train(max(1, round(turns / STAGES / selfplay.BATCH)), RATE * share)
        models.append(model)
        print(f"{rules}: {time.thread_time() - began:.0f} s", file=sys.stderr)
    return models


def read_options() -> tuple[argparse.Namespace, list[list[Rules]]]:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, required=True)
    add("--output", type=Path, help="the file to write; by default, the shipped weights")
    add("--effort", type=float, default=1.0, help="scales the number of turns played")
    add("--threads", type=int, default=2, help="does not change the result")
    add("--players", type=int, nargs="+", default=[2, 1, 4, 3])
    add("--columns-to-win", type=int, nargs="+", default=[3, 4, 5])
    add("--heights", type=int, nargs="+", default=Rules().heights)
    add("--markers", type=int, default=Rules().markers)
    options = parser.parse_args()
    if not 0 < options.effort <= 1000 or options.threads < 1:
        parser.error("--effort must be above 0 and at most 1000, and --threads at least 1")
    try:
        board = Rules(heights=options.heights, markers=options.markers, columns_to_win=1)
        packed_size(board)
        plan = [
            [board.replace(players=p, columns_to_win=c) for c in sorted({*options.columns_to_win})]
            for p in dict.fromkeys(options.players)
        ]
    except CantStopError as error:
        parser.error(str(error))
    if sum(map(len, plan)) > MOST_MODELS:
        parser.error(f"one file holds at most {MOST_MODELS} sets of rules")
    if options.output is None:
        shaping = ("effort", "players", "columns_to_win", "heights", "markers")
        if any(getattr(options, name) != parser.get_default(name) for name in shaping):
            parser.error("give --output: only the full run may replace the shipped weights")
        options.output = SHIPPED
    if options.output.is_dir() or not options.output.parent.is_dir():
        parser.error(f"cannot write a file at {options.output}")
    return options, plan


def main() -> None:
    options, plan = read_options()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        selfplay = load_selfplay(folder)
    cancelled = threading.Event()
    with ThreadPoolExecutor(options.threads) as pool:
        try:
            jobs = [
                pool.submit(train_series, selfplay, series, options.seed, options.effort, cancelled)
                for series in plan
            ]
            models = [model for job in jobs for model in job.result()]
        finally:
            cancelled.set()
    options.output.write_bytes(write_weights(models))


if __name__ == "__main__":
    main()
