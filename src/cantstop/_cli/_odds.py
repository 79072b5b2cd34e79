"""``cantstop odds``: the probability calculator."""

from argparse import Namespace
from fractions import Fraction
from typing import Any

from rich.text import Text

from .. import CantStopError, Rules, odds
from ._output import Screen, bar, counted, percent, print_json, spaced, table
from ._reading import read_numbers, read_rules


def calculate(arguments: Namespace, screen: Screen) -> None:
    rules = read_rules(arguments, 1)
    if arguments.operands:
        columns = tuple(sorted(read_numbers(" ".join(arguments.operands), "columns", "6 7 8")))
        if arguments.markers not in (None, len(columns)):
            raise CantStopError(f"with --markers {arguments.markers}, give as many columns")
        rolls = arguments.rolls or 10
        if arguments.json:
            print_json(_entry(columns, odds.bust(columns, rules=rules), rolls, rules))
        else:
            _show_one(columns, rolls, rules, screen)
        return

    rolls = arguments.rolls or 3
    safest_first = sorted(odds.table(rules).items(), key=lambda row: row[1])
    if arguments.json:
        print_json({"table": [_entry(*row, rolls, rules) for row in safest_first]})
        return
    grid = table("Columns", ">Bust", ">Exactly", f">Survive {counted(rolls, 'roll')}", "")
    for columns, bust in safest_first:
        survival = odds.survival(columns, rolls, rules=rules)
        figures = percent(bust), str(bust), percent(survival)
        grid.add_row(spaced(columns), *figures, bar(survival, "green", screen, 16))
    screen.print(grid)


def _entry(columns: tuple[int, ...], bust: Fraction, rolls: int, rules: Rules) -> dict[str, Any]:
    return {
        "columns": columns,
        "bust": float(bust),
        "bust_fraction": [bust.numerator, bust.denominator],
        "expected_steps": float(odds.expected_steps(columns, rules=rules)),
        "survival": [float((1 - bust) ** number) for number in range(1, rolls + 1)],
    }


def _show_one(columns: tuple[int, ...], rolls: int, rules: Rules, screen: Screen) -> None:
    bust, steps = odds.bust(columns, rules=rules), odds.expected_steps(columns, rules=rules)
    screen.print(f"Markers on {spaced(columns)}, none free and none on the top")
    screen.print(Text.assemble("Bust chance     ", (percent(bust), "bold"), f"  ({bust})"))
    screen.print(Text.assemble("Steps per roll  ", (f"{float(steps):.2f}", "bold"), "\n"))
    grid = table(">Rolls", ">Survival", "")
    for number in range(1, rolls + 1):
        survival = odds.survival(columns, number, rules=rules)
        grid.add_row(str(number), percent(survival), bar(survival, "green", screen, 40))
    screen.print(grid)
