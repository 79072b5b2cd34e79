"""How long the solver takes on the research boards, and how it compares with value iteration.

python benchmarks/solver.py [--threads N]
"""

import argparse
import runpy
import time
from pathlib import Path

from timing import alternate

from cantstop import Rules, State, simulate, solver, variants

SUPPORT = Path(__file__).parents[1] / "tests" / "support"
BOARDS = [(1, 3, 3), (1, 4, 1), (1, 4, 3), (2, 2, 3), (2, 3, 1), (2, 3, 3)]


def research_rules(players: int, sides: int, shortest: int) -> Rules:
    rising = [shortest + 2 * step for step in range(sides)]
    return Rules(players, heights=rising + rising[-2::-1])


def time_boards(threads: int | None) -> None:
    print("players  board        value  wall s   CPU s  games per CPU s")
    for players, sides, shortest in BOARDS:
        rules = research_rules(players, sides, shortest)
        began, cpu_began = time.perf_counter(), time.process_time()
        solution = solver.solve(rules, threads=threads)
        wall, cpu = time.perf_counter() - began, time.process_time() - cpu_began
        cpu_began = time.process_time()
        games = simulate([solution] * players, games=5000, rules=rules, seed=1, threads=1).games
        rate = games / (time.process_time() - cpu_began)
        print(
            f"{players:7}  ({sides}, {shortest})  {solution.value(State(rules)):10.8f}"
            f"  {wall:6.2f}  {cpu:6.2f}  {rate:15,.0f}"
        )


def time_variants() -> None:
    house_rules = runpy.run_path(str(SUPPORT / "house_rules.py"))
    duel = Rules(2, heights=(3, 5, 3), columns_to_win=2)
    print("explored                                         value  positions   CPU s")
    for rules in (
        duel.replace(variants=[variants.SecondChance()]),
        duel.replace(variants=[variants.BustPenalty()]),
        duel.replace(variants=[house_rules["KnockOff"]()]),
        research_rules(1, 3, 3).replace(variants=[variants.UseAllMarkers()]),
    ):
        began = time.process_time()
        solution = solver.solve(rules)
        name = f"{rules.players} {rules.heights} {type(rules.variants[0]).__name__}"
        print(
            f"{name:44}{solution.value(State(rules)):10.8f} {len(vars(solution)['_graph']):10,}"
            f"  {time.process_time() - began:6.2f}"
        )


def compare_with_value_iteration() -> None:
    iterate = runpy.run_path(str(SUPPORT / "value_iteration.py"))["iterate"]
    rules = Rules(2, heights=(2, 3, 2), columns_to_win=2)

    def plain() -> int:
        iterate(State(rules))
        return 1

    def compiled() -> int:
        solver.solve(rules, threads=1)
        return 1

    ratio = alternate({"plain": plain, "solver": compiled}, rounds=3).ratio("plain", "solver")
    print(f"two players, heights {rules.heights}: {ratio:.0f}x value iteration over State")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, help="default: one for each core")
    time_boards(parser.parse_args().threads)
    time_variants()
    compare_with_value_iteration()
