"""The command line of the benchmarks that train a model for each of some cases."""

import argparse
import secrets
from collections.abc import Callable, Collection


def run(
    description: str | None, cases: Collection[str], measure: Callable[[str, float, int, int], None]
) -> None:
    """Call ``measure(case, effort, games, seed)`` for each case that is asked for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", nargs="*", help=f"by default all of {', '.join(cases)}")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="fresh by default")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(cases):
        parser.error(f"there is no case {min(unknown)}")
    print(f"seed {options.seed}")
    for name in options.cases or cases:
        measure(name, options.effort, options.games, options.seed)
