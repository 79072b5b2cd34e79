"""Random games under house rules, against the yardstick's standard ones.

Run: python benchmarks/variants.py [shipped] [mixes] [dice] [boards] [python] [questions]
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
COOKBOOK = Path(__file__).parents[1] / "examples/cookbook.py"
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


def boards(yardstick: Yardstick) -> None:
    """In rolls, since these games are of other lengths."""
    heights = Rules().heights
    rule_sets = {
        "A die apart": Rules(dice=(3, 1)),
        "Columns 4 to 10": Rules(columns=range(4, 11), heights=heights[2:-2], sides=6),
        "Even columns": Rules(columns=range(2, 13, 2), heights=heights[::2], sides=6),
        "Five dice, one apart": Rules(dice=(4, 1)),
        "Six dice, one apart": Rules(dice=(5, 1)),
        "Six dice, columns 4 to 10": Rules(
            dice=6, columns=range(4, 11), heights=heights[2:-2], sides=6
        ),
        "Two triples, columns 3 to 18": runpy.run_path(str(COOKBOOK), run_name=__name__)["TRIPLES"],
    }
    found = shares(yardstick, rule_sets, 4000)
    standard = rolls_in_a_game(Rules())
    report({name: found[name] * rolls_in_a_game(rule_sets[name]) / standard for name in found})


def rolls_in_a_game(rules: Rules) -> float:
    return simulate([bots.Random()] * rules.players, 2000, rules=rules, seed=1).mean_rolls


def questions(yardstick: Yardstick) -> None:
    """The recipes that ask or draw, and the rolls a second of one against its like without."""
    cookbook = runpy.run_path(str(COOKBOOK), run_name=__name__)
    names = "Weather", "Tiles", "RerollTokens", "KnockOneOff", "Veto", "SideBet", "Auction"
    rule_sets = {name: Rules(variants=[cookbook[name]()]) for name in names}
    like = runpy.run_path(str(HOUSE_RULES), run_name=__name__)
    rule_sets |= {name: Rules(variants=[like[name]()]) for name in ("Reroll", "KnockOff")}
    found = shares(yardstick, rule_sets, 200, 5)
    for asks, plain in ("RerollTokens", "Reroll"), ("KnockOneOff", "KnockOff"):
        lengths = rolls_in_a_game(rule_sets[asks]) / rolls_in_a_game(rule_sets[plain])
        found[f"{asks} against {plain}, in rolls"] = found[asks] / found[plain] * lengths
    report(found)


def python(yardstick: Yardstick) -> None:
    rule_sets = {
        name: Rules(1 if name == "Deadline" else 2, variants=[found()])
        for name, found in runpy.run_path(str(HOUSE_RULES), run_name=__name__).items()
        if isinstance(found, type) and issubclass(found, Variant) and found is not Variant
    }
    found = shares(yardstick, rule_sets, 500)
    report(found | {"Geometric mean": geometric_mean(found.values())})


if __name__ == "__main__":
    tables = {table.__name__: table for table in (shipped, mixes, dice, boards, python, questions)}
    with tempfile.TemporaryDirectory() as folder:
        yardstick = Yardstick(Path(folder))
        for name in sys.argv[1:] or tables:
            tables[name](yardstick)
