"""Random games under house rules, against the yardstick's standard ones.

Run: python benchmarks/variants.py [shipped] [mixes] [dice] [python]
"""

import runpy
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import geometric_mean, median

from simulation import Yardstick
from timing import alternate

from cantstop import Rules, Variant, bots, simulate, variants

HOUSE_RULES = Path(__file__).parents[1] / "tests/support/house_rules.py"
SHIPPED = {name: getattr(variants, name)() for name in variants.__all__}


def play(rules: Rules, games: int) -> int:
    return simulate([bots.Random()] * rules.players, games, rules=rules, threads=1).games


def shares(
    yardstick: Yardstick, rule_sets: Mapping[str, Rules], games: int, rounds: int = 11
) -> dict[str, float]:
    """The games a second under each set of rules, as a share of the yardstick's."""
    contenders: dict[str, Callable[[], int]] = {"yardstick": partial(yardstick.play, 10_000)}
    contenders |= {name: partial(play, rules, games) for name, rules in rule_sets.items()}
    timings = alternate(contenders, rounds, clock=yardstick.clock)
    return {name: timings.ratio("yardstick", name) for name in rule_sets}


def report(found: Mapping[str, float]) -> None:
    for name, share in found.items():
        print(f"{name:64} {f'{share:.2f}' if share > 0.95 else f'1/{1 / share:.1f}'}")


def shipped(yardstick: Yardstick) -> None:
    rule_sets = {name: Rules(variants=[variant]) for name, variant in SHIPPED.items()}
    rule_sets["Teams, of four players"] = Rules(4, variants=[variants.Teams()])
    report(shares(yardstick, rule_sets, 8000))


def mixes(yardstick: Yardstick) -> None:
    """Every mix of two to four once, and then the slowest with more care."""
    rule_sets = {
        " + ".join(names): Rules(variants=[SHIPPED[name] for name in names])
        for size in (2, 3, 4)
        for names in combinations(SHIPPED, size)
    }
    rough: dict[str, float] = {}
    for first in range(0, len(rule_sets), 8):
        rough |= shares(yardstick, dict(list(rule_sets.items())[first : first + 8]), 2000, 1)
    slowest = {name: rule_sets[name] for name in sorted(rough, key=rough.__getitem__)[:5]}
    report({f"The median of {len(rough)} mixes": median(rough.values())})
    report(shares(yardstick, slowest, 4000))


def dice(yardstick: Yardstick) -> None:
    report(shares(yardstick, {f"{count} dice": Rules(dice=count) for count in (2, 3, 5, 6)}, 3000))


def python(yardstick: Yardstick) -> None:
    rule_sets = {
        name: Rules(1 if name == "Deadline" else 2, variants=[found()])
        for name, found in runpy.run_path(str(HOUSE_RULES), run_name=__name__).items()
        if isinstance(found, type) and issubclass(found, Variant) and found is not Variant
    }
    found = shares(yardstick, rule_sets, 500)
    report(found | {"Geometric mean": geometric_mean(found.values())})


if __name__ == "__main__":
    tables = {table.__name__: table for table in (shipped, mixes, dice, python)}
    with tempfile.TemporaryDirectory() as folder:
        yardstick = Yardstick(Path(folder))
        for name in sys.argv[1:] or tables:
            tables[name](yardstick)
