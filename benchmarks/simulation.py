"""Whole games between bots, against the C program playouts.c.

Run: python benchmarks/simulation.py
Set CANTSTOP_VECTOR_PATH to avx2 or portable to time another path.
"""

import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from timing import alternate

from cantstop import Dice, Move, Rules, State, Variant, bots, simulate, tournament, vector_path

RANDOM = bots.Random()
TABLES: dict[str, tuple[list[bots.Bot], Rules]] = {
    "Random v Random": ([RANDOM] * 2, Rules()),
    "GlennAloi v RuleOf28": ([bots.GlennAloi(), bots.RuleOf28()], Rules()),
    "Random v RuleOf28": ([RANDOM, bots.RuleOf28()], Rules()),
    "1 player": ([RANDOM], Rules(1)),
    "3 players": ([RANDOM] * 3, Rules(3)),
    "4 players": ([RANDOM] * 4, Rules(4)),
    "short columns": ([RANDOM] * 2, Rules(heights=(2, 3, 4, 5, 6, 7, 6, 5, 4, 3, 2))),
    "tall columns": ([RANDOM] * 2, Rules(heights=(3, 6, 9, 11, 14, 16, 14, 11, 9, 6, 3))),
    "jump": ([RANDOM] * 2, Rules(occupied="jump")),
    "no_stop": ([RANDOM] * 2, Rules(occupied="no_stop")),
    "a die apart": ([RANDOM] * 2, Rules(dice=(3, 1))),
    "columns 4 to 10": ([RANDOM] * 2, Rules(sides=6, columns=range(4, 11), heights=[9] * 7)),
    "five dice, one apart": ([RANDOM] * 2, Rules(dice=(4, 1))),
    "ten sides, 5 to 17": ([RANDOM] * 2, Rules(sides=10, columns=range(5, 18), heights=[7] * 13)),
}


@dataclass(frozen=True)
class Onlooker(Variant):
    """A hook that changes nothing, so that the games stay those of the yardstick."""

    def after_bust(self, before: State, dice: Dice, after: State) -> State:
        return after


class PythonRandom:
    def __init__(self) -> None:
        self.rng = random.Random(1).random

    def choose_move(self, state: State) -> Move:
        moves = state.legal_moves()
        return moves[int(self.rng() * len(moves))]

    def should_stop(self, state: State) -> bool:
        return self.rng() < 0.25


class Yardstick:
    """The C program. Its clock adds the CPU time that it reports, which leaves out its start."""

    def __init__(self, folder: Path) -> None:
        self.program = folder / "playouts"
        self.seconds = 0.0
        source = Path(__file__).with_name("playouts.c")
        compiler = os.environ.get("CC", "cc").split()
        subprocess.run([*compiler, "-O3", "-march=native", source, "-o", self.program], check=True)

    def figures(self, games: int) -> dict[str, float]:
        report = subprocess.check_output([self.program, str(games)], text=True)
        return {name: float(value) for name, value in (each.split("=") for each in report.split())}

    def play(self, games: int) -> int:
        began = time.process_time()
        self.seconds += games / self.figures(games)["games_per_s"]
        self.seconds -= time.process_time() - began
        return games

    def clock(self) -> float:
        return time.process_time() + self.seconds


def play(players: Sequence[bots.Bot], games: int, threads: int = 1, *variants: Variant) -> int:
    return simulate(players, games, rules=Rules(variants=variants), threads=threads).games


def compare_means(yardstick: Yardstick, games: int = 500_000) -> None:
    theirs, ours = yardstick.figures(games), simulate([RANDOM, RANDOM], games, seed=1)
    for name, value in [
        ("turns_per_game", ours.mean_turns),
        ("rolls_per_game", ours.mean_rolls),
        ("first_player_wins", ours.seat_wins[0] / games),
    ]:
        print(f"{name:24} {value:8.3f}   yardstick {theirs[name]:8.3f}")
        if abs(value / theirs[name] - 1) > 0.01:
            raise SystemExit("the two programs do not play the same game")


def compare_tables(yardstick: Yardstick, games: int = 50_000) -> None:
    """Games differ in length, so the rolls a second are compared too."""

    def play_table(name: str) -> int:
        players, rules = TABLES[name]
        results = simulate(players, games, rules=rules, threads=1)
        rolls[name] = results.mean_rolls
        return games

    rolls: dict[str, float] = {}
    contenders: dict[str, Callable[[], int]] = {"yardstick": partial(yardstick.play, 20_000)}
    contenders |= {name: partial(play_table, name) for name in TABLES}
    timings = alternate(contenders, rounds=11, clock=yardstick.clock)
    for name in TABLES:
        ratio = timings.ratio("yardstick", name)
        print(
            f"{name:24} {1 / timings.seconds(name):10,.0f} games/s   {ratio:.2f}x the yardstick, "
            f"and {ratio * rolls[name] / rolls['Random v Random']:.2f}x in rolls"
        )


def compare_python(yardstick: Yardstick) -> None:
    contenders: dict[str, Callable[[], int]] = {
        "yardstick": partial(yardstick.play, 20_000),
        "after_bust hook": partial(play, [RANDOM, RANDOM], 4000, 1, Onlooker()),
        "one Python bot": partial(play, [PythonRandom(), RANDOM], 2000),
        "two Python bots": partial(play, [PythonRandom(), PythonRandom()], 2000),
    }
    timings = alternate(contenders, rounds=15, clock=yardstick.clock)
    for name in contenders:
        ratio = timings.ratio("yardstick", name)
        share = f"{ratio:.2f}x" if ratio > 0.5 else f"1/{1 / ratio:.1f}"
        print(f"{name:24} {1 / timings.seconds(name):10,.0f} games/s   {share} the yardstick")


def compare_extras() -> None:
    def gather(distributions: bool = False, per_game: bool = False) -> int:
        simulate([RANDOM] * 2, 200_000, threads=1, distributions=distributions, per_game=per_game)
        return 200_000

    results = simulate([RANDOM, RANDOM], 50, seed=1)
    contenders: dict[str, Callable[[], int]] = {
        "plain": gather,
        "distributions": partial(gather, distributions=True),
        "per_game": partial(gather, per_game=True),
        "replay": lambda: len([results.replay(game) for game in range(50)]),
    }
    timings = alternate(contenders, rounds=9)
    for name in "distributions", "per_game":
        speed, ratio = 1 / timings.seconds(name), timings.ratio("plain", name)
        print(f"{name:24} {speed:10,.0f} games/s   {ratio:.2f}x plain")
    print(f"{'Results.replay':24} {timings.seconds('replay') * 1e6:10,.0f} microseconds")


def compare_luck(games: int = 2000) -> None:
    for pair in [bots.GlennAloi(), bots.RuleOf28()], [bots.Expert(), bots.GlennAloi()]:
        plain = tournament(pair, games, seed=1)
        began = time.process_time()
        sharp = tournament(pair, games, seed=1, remove_luck=True, threads=1)
        speed = games / (time.process_time() - began)
        ratio = sharp.error(0, 1) / plain.error(0, 1)
        print(f"{'remove_luck':24} {speed:10,.0f} games/s   {ratio:.2f} of the error, for {pair}")


def compare_threads() -> None:
    contenders: dict[str, Callable[[], int]] = {
        f"{count}": partial(play, [RANDOM, RANDOM], 500_000, count) for count in (1, 2)
    }
    with ProcessPoolExecutor(2) as pool:
        # Processes share nothing, so they show what these two cores can give.
        contenders["apart"] = lambda: sum(pool.map(play, [[RANDOM, RANDOM]] * 2, [250_000] * 2))
        timings = alternate(contenders, rounds=41, clock=time.perf_counter)
    speed, ratio = 1 / timings.seconds("2"), timings.ratio("1", "2")
    print(f"{'two threads':24} {speed:10,.0f} games/s   {ratio:.2f}x one thread, by the wall clock")
    speed, ratio = 1 / timings.seconds("apart"), timings.ratio("1", "apart")
    print(f"{'two processes':24} {speed:10,.0f} games/s   {ratio:.2f}x one thread")
    # Well under 2 means that something else took a core, and that the ratio above says little.
    cpu, wall = time.process_time(), time.perf_counter()
    contenders["2"]()
    busy = (time.process_time() - cpu) / (time.perf_counter() - wall)
    print(f"{'cores kept busy':24} {busy:10.2f}")


if __name__ == "__main__":
    print(f"{'vector path':24} {vector_path()}")
    with tempfile.TemporaryDirectory() as folder:
        yardstick = Yardstick(Path(folder))
        compare_means(yardstick)
        compare_tables(yardstick)
        compare_python(yardstick)
    compare_extras()
    compare_luck()
    compare_threads()
