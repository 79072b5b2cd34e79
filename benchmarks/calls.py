"""The calls around move generation, and house rules in Python, beside another install.

python benchmarks/calls.py PYTHON

PYTHON is an interpreter that has another release. Each side runs in a process of its own.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from cantstop import Phase, Rules, State, Variant, bots, simulate

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
import house_rules

ROUNDS = 15

Work = Callable[[], int]


def positions(games: int) -> Iterator[State]:
    rng = random.Random(1)
    for _ in range(games):
        state = State()
        while not state.is_over:
            yield state
            if state.phase is Phase.MOVE:
                state = state.advance(rng.choice(state.legal_moves()))
            elif state.can_stop and rng.random() < 0.25:
                state = state.stop()
            else:
                state = state.roll(rng.choices(range(1, 7), k=4))


def every_roll(state: State) -> object:
    """What `branches` replaces."""
    found = []
    for dice, ways in state.rules.rolls:
        after = state.roll(dice)
        found.append((ways, [after.advance(move) for move in after.legal_moves()] or [after]))
    return found


def each(call: Callable[[State], object], states: list[State]) -> int:
    for state in states:
        call(state)
    return len(states)


def play(variant: Variant, players: int) -> int:
    rules = Rules(players, variants=[variant])
    simulate([bots.Random()] * players, rules=rules, games=100, seed=1, threads=1)
    return 100


def works() -> dict[str, Work]:
    states = list(positions(10))
    moving = [state for state in states if state.phase is Phase.MOVE]
    rolling = [state for state in states if state.can_roll]
    found: dict[str, Work] = {
        "branches": partial(each, getattr(State, "branches", every_roll), rolling[:300]),
        "pairings": partial(each, State.pairings, moving),
        "legal_moves": partial(each, State.legal_moves, moving * 50),
        "roll": partial(each, lambda state: state.roll((1, 2, 3, 4)), rolling * 30),
        "Rules": partial(each, lambda state: Rules(3), moving),
    }
    for name, rule in vars(house_rules).items():
        if Variant in getattr(rule, "__bases__", ()):
            found[name] = partial(play, rule(), 1 if name == "Deadline" else 2)
    return found


def serve() -> None:
    """Time the work that each line of input names."""
    found = works()
    print(json.dumps(list(found)), flush=True)
    for line in sys.stdin:
        began = time.process_time()
        units = found[line.strip()]()
        print((time.process_time() - began) / units, flush=True)


def compare(other: str) -> None:
    sides = [
        subprocess.Popen([python, *flags, __file__], stdin=-1, stdout=-1, text=True, bufsize=1)
        for python, flags in ((sys.executable, []), (other, ["-E"]))
    ]

    def ask(side: "subprocess.Popen[str]", name: str | None) -> str:
        assert side.stdin is not None
        assert side.stdout is not None
        if name:
            print(name, file=side.stdin)
        return side.stdout.readline()

    names, _ = (json.loads(ask(side, None)) for side in sides)
    for name in names:
        rounds = [[float(ask(side, name)) for side in sides] for _ in range(ROUNDS)]
        ours, theirs = (statistics.median(times) * 1e6 for times in zip(*rounds, strict=True))
        ratio = statistics.median(old / new for new, old in rounds)
        print(f"{name}: {ours:.3g} us; the other: {theirs:.3g} us; {ratio:.2f}x")
    for side in sides:
        side.communicate()


if __name__ == "__main__":
    compare(sys.argv[1]) if sys.argv[1:] else serve()
