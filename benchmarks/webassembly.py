"""The Pyodide wheel's speed in Node, beside the native build's.

tools/wasm/wheel.sh && python benchmarks/webassembly.py
"""

import json
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from cantstop import State, bots, simulate

ROUNDS = 3
REPEATS = 15


def rate(work, count):
    """Pyodide has no clock of CPU time, so both sides take the best of many short runs."""
    seconds = []
    for _ in range(REPEATS):
        start = perf_counter()
        work(count)
        seconds.append(perf_counter() - start)
    return count / min(seconds)


def legal_moves(count):
    state = State().roll((3, 4, 2, 6))
    for _ in range(count):
        state.legal_moves()


def games_of(bot):
    return lambda count: simulate([bot, bot], count, seed=1, threads=1)


def measure():
    return {
        "legal_moves(), calls": rate(legal_moves, 20_000),
        "simulate, random players, games": rate(games_of(bots.Random()), 5000),
        "simulate, two Experts, games": rate(games_of(bots.Expert()), 5),
    }


def main():
    pythons = {"native": sys.executable, "Pyodide": "tools/wasm/python.sh"}
    runs = {name: [] for name in pythons}
    for _ in range(ROUNDS):
        for name, python in pythons.items():
            command = [python, "benchmarks/webassembly.py", "--measure"]
            output = subprocess.check_output(command, cwd=Path(__file__).parents[1])
            runs[name].append(json.loads(output))
    for task in runs["native"][0]:
        native, wasm = (max(run[task] for run in each) for each in runs.values())
        print(f"{task} a second: {wasm:,.0f}, and natively {native:,.0f} ({wasm / native:.0%})")


if __name__ == "__main__":
    if "--measure" in sys.argv:
        print(json.dumps(measure()))
    else:
        main()
