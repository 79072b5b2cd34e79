"""Notation, pickles and dicts, on positions from real games, beside another install.

Run: python benchmarks/formats.py [the other install's python]
"""

import json
import pickle
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from cantstop import Rules, State, variants

ROUNDS = 9
CASES = {
    "standard": Rules(),
    "four players": Rules(4),
    "SecondChance": Rules(variants=[variants.SecondChance()]),
}


def positions(rules: Rules, count: int = 1000) -> list[State]:
    rng, states = random.Random(1), [State(rules)]
    while len(states) < count:
        if (state := states[-1]).is_over:
            states.append(State(rules))
        elif moves := state.legal_moves():
            states.append(state.advance(rng.choice(moves)))
        elif state.can_stop and rng.random() < 0.3:
            states.append(state.stop())
        else:
            states.append(state.roll([rng.randint(1, 6) for _ in range(4)]))
    return states


def work_on(rules: Rules) -> dict[str, tuple[Callable[[Any], object], Sequence[object]]]:
    states = positions(rules)
    return {
        "pickle, there and back": (lambda state: pickle.loads(pickle.dumps(state)), states),
        "State.parse": (lambda text: State.parse(text, rules), [s.notation() for s in states]),
        "notation": (State.notation, states),
        "to_dict": (State.to_dict, states),
        "from_dict": (State.from_dict, [state.to_dict() for state in states]),
    }


def serve() -> None:
    """For each line of input, time one round."""
    work = {f"{what} ({case})": job for case in CASES for what, job in work_on(CASES[case]).items()}
    for _ in sys.stdin:
        seconds = {}
        for name, (call, inputs) in work.items():
            began = time.process_time()
            for each in inputs:
                call(each)
            seconds[name] = (time.process_time() - began) / len(inputs)
        print(json.dumps(seconds), flush=True)


def main(others: list[str]) -> None:
    pipe = subprocess.PIPE
    installs = [
        subprocess.Popen([python, *flags, __file__, "--serve"], stdin=pipe, stdout=pipe, text=True)
        # Isolated, the other Python cannot be led to this install by PYTHONPATH.
        for python, flags in [(sys.executable, []), *((other, ["-I"]) for other in others)]
    ]
    rounds: list[list[dict[str, float]]] = [[] for _ in installs]
    for _ in range(ROUNDS):
        for install, timed in zip(installs, rounds, strict=True):
            assert install.stdin is not None
            assert install.stdout is not None
            print(file=install.stdin, flush=True)
            timed.append(json.loads(install.stdout.readline()))
    for install in installs:
        install.communicate()
    for name in rounds[0][0]:
        line = f"{name:<40}{statistics.median(each[name] for each in rounds[0]) * 1e6:7.2f} us"
        for timed in rounds[1:]:
            theirs = statistics.median(each[name] for each in timed) * 1e6
            ratios = [other[name] / own[name] for own, other in zip(rounds[0], timed, strict=True)]
            line += f"   against {theirs:6.2f} us: {statistics.median(ratios):5.1f}x"
        print(line)


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main(sys.argv[1:])
