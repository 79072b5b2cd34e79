"""Calls from Python, beside OpenSpiel's C++ game pig; memory per State; import time; hooks.

python benchmarks/engine.py
"""

import random
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pyspiel
from timing import alternate

from cantstop import Dice, Move, Phase, Rules, State, Variant

POSITIONS = 2_000
REPEATS = 10
ROUNDS = 101

Work = Callable[[], float]


def play(rules: Rules, seed: int) -> Iterator[tuple[State, Dice | Move | None]]:
    """Each position of a random game, with the dice or move played from it; None for a stop."""
    rng = random.Random(seed)
    state = State(rules)
    while not state.is_over:
        if state.phase is Phase.MOVE:
            move = rng.choice(state.legal_moves())
            yield state, move
            state = state.advance(move)
        elif state.can_stop and rng.random() < 0.25:
            yield state, None
            state = state.stop()
        else:
            dice = tuple(rng.choices(range(1, 7), k=4))
            yield state, dice
            state = state.roll(dice)


def pig_positions() -> list[tuple[Any, int]]:
    """Positions of random pig games, each with the action played from it."""
    rng = random.Random(1)
    game = pyspiel.load_game("pig")
    positions: list[tuple[Any, int]] = []
    while len(positions) < 2 * POSITIONS:
        state = game.new_initial_state()
        while not state.is_terminal():
            action = rng.choice(state.legal_actions())
            positions.append((state, action))
            state = state.child(action)
    return positions[: 2 * POSITIONS]


def our_calls(rules: Rules) -> tuple[Work, Work]:
    """Loops over legal_moves, and over roll and advance in equal numbers."""
    played = [step for seed in range(40) for step in play(rules, seed) if step[1] is not None]
    moves = [step for step in played if step[0].phase is Phase.MOVE][:POSITIONS] * REPEATS
    rolls = [step for step in played if step[0].phase is not Phase.MOVE][:POSITIONS] * REPEATS
    waiting = [state for state, _ in moves]

    def legal_moves() -> float:
        for state in waiting:
            state.legal_moves()
        return len(waiting)

    def transitions() -> float:
        for state, dice in rolls:
            state.roll(dice)
        for state, move in moves:
            state.advance(move)
        return len(rolls) + len(moves)

    return legal_moves, transitions


def pig_calls() -> tuple[Work, Work]:
    played = pig_positions()
    deciding = [state for state, _ in played if not state.is_chance_node()][:POSITIONS] * REPEATS

    def legal_actions() -> float:
        for state in deciding:
            state.legal_actions()
        return len(deciding)

    def children() -> float:
        for state, action in played:
            state.child(action)
        return len(played)

    return legal_actions, children


def report_calls() -> None:
    names = ["legal_moves", "roll and advance", "legal_actions", "child"]
    timings = alternate(dict(zip(names, our_calls(Rules()) + pig_calls(), strict=True)), ROUNDS)
    for ours, theirs in zip(names[:2], names[2:], strict=True):
        print(
            f"{ours}: {timings.seconds(ours) * 1e9:.0f} ns; pig's {theirs}: "
            f"{timings.seconds(theirs) * 1e9:.0f} ns; {timings.ratio(theirs, ours):.1f}x"
        )


def report_memory() -> None:
    rules = Rules()
    count = sum(1 for seed in range(200) for _ in play(rules, seed))  # this fills the caches too
    kept: list[State | None] = [None] * count
    tracemalloc.start()
    for index, (state, _) in enumerate(step for seed in range(200) for step in play(rules, seed)):
        kept[index] = state
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"memory: {size / count:.0f} bytes per kept State, over {count} States")


def report_import() -> None:
    imported = 0.0

    def importing(module: str) -> Work:
        code = (
            f"import time; t = time.process_time(); import {module}; print(time.process_time() - t)"
        )

        def work() -> float:
            nonlocal imported
            imported += float(subprocess.check_output([sys.executable, "-c", code]))
            return 1

        return work

    modules = {module: importing(module) for module in ("cantstop", "pyspiel")}
    timings = alternate(modules, 21, clock=lambda: imported)
    print(
        f"import: {timings.seconds('cantstop') * 1e3:.1f} ms; pyspiel: "
        f"{timings.seconds('pyspiel') * 1e3:.1f} ms; {timings.ratio('pyspiel', 'cantstop'):.1f}x"
    )


def report_hooks() -> None:
    """What each hook costs when it is overridden to change nothing."""
    bodies: dict[str, Callable[..., object]] = {
        "after_bust": lambda self, before, dice, after: after,
        "after_advance": lambda self, before, move, after: after,
        "moves": lambda self, state, moves: moves,
        "landing": lambda self, state, column, height: height,
        "outcome": lambda self, state, winners: winners,
    }
    contenders = {"no hook": our_calls(Rules())[1]}
    for hook, body in bodies.items():
        variant: Any = dataclass(frozen=True)(type("Idle", (Variant,), {hook: body}))
        contenders[hook] = our_calls(Rules(variants=[variant()]))[1]
    timings = alternate(contenders, 21, clock=time.process_time)
    for hook in bodies:
        print(
            f"roll and advance with {hook}: {timings.seconds(hook) * 1e9:.0f} ns; "
            f"{timings.ratio(hook, 'no hook'):.1f}x the time with no hook"
        )


if __name__ == "__main__":
    report_calls()
    report_memory()
    report_import()
    report_hooks()
