"""``cantstop odds``: the probability calculator."""

import re
from argparse import Namespace
from fractions import Fraction
from typing import Any, TypeAlias

from rich.text import Text

from .. import CantStopError, Rules, State, odds
from ._output import Screen, bar, counted, percent, print_json, spaced, table
from ._reading import read_numbers, tidy
from ._rules import read_position, read_rules

_Where: TypeAlias = State | tuple[int, ...]


def calculate(arguments: Namespace, screen: Screen) -> None:
    text, rolls = " ".join(arguments.operands), arguments.rolls or 10
    if not arguments.operands:
        return _tabulate(arguments, screen)
    where: _Where
    if re.search(r"\bp[0-9]", tidy(text)):
        where = read_position(arguments)
        rules = where.rules
    else:
        rules = read_rules(arguments, 2)
        where = _read_markers(tidy(text), rules) if ":" in text else _read_columns(text, arguments)
    if arguments.json:
        print_json(_entry(where, odds.bust(where, rules=rules), rolls, rules), screen)
    else:
        _show_one(where, rolls, rules, screen)


def _read_columns(text: str, arguments: Namespace) -> tuple[int, ...]:
    columns = tuple(sorted(read_numbers(text, "columns", "6 7 8")))
    if arguments.markers not in (None, len(columns)):
        raise CantStopError(f"with --markers {arguments.markers}, give as many columns")
    return columns


def _read_markers(text: str, rules: Rules) -> State:
    """Markers with their heights, on an empty board."""
    spots = re.findall(r"[0-9]+\s*:\s*[0-9]+", text)
    numbers = read_numbers(text.replace(":", " "), "markers", "6:1 7:13")
    markers = dict(zip(numbers[::2], numbers[1::2], strict=False))
    if not len(numbers) == 2 * len(spots) == 2 * len(markers):
        raise CantStopError("give each marker once, and with its height, such as 6:1 7:13")
    return State(rules).replace(banked=[{}] * rules.players, markers=markers)


def _tabulate(arguments: Namespace, screen: Screen) -> None:
    rules = read_rules(arguments, 2)
    rolls = arguments.rolls or 3
    safest_first = sorted(odds.table(rules).items(), key=lambda row: row[1])
    if arguments.json:
        print_json({"table": [_entry(*row, rolls, rules) for row in safest_first]}, screen)
        return
    grid = table("Columns", ">Bust", ">Exactly", f">Survive {counted(rolls, 'roll')}", "")
    for columns, bust in safest_first:
        survival = (1 - bust) ** rolls
        figures = percent(bust), str(bust), percent(survival)
        grid.add_row(spaced(columns), *figures, bar(survival, "green", screen, 16))
    screen.print(grid)


def _entry(where: _Where, bust: Fraction, rolls: int, rules: Rules) -> dict[str, Any]:
    return {
        **({"position": where.notation()} if isinstance(where, State) else {}),
        "columns": tuple(where.markers) if isinstance(where, State) else where,
        "bust": float(bust),
        "bust_fraction": [bust.numerator, bust.denominator],
        "expected_steps": float(odds.expected_steps(where, rules=rules)),
        "survival": [float((1 - bust) ** number) for number in range(1, rolls + 1)],
    }


def _describe(where: _Where) -> str:
    if not isinstance(where, State):
        return f"Markers on {spaced(where)}, none free and none on the top"
    if not where.markers:
        return "No marker is out"
    rules, markers = where.rules, where.markers
    tops = [column for column, height in markers.items() if height == rules.height(column)]
    on_top = f"on the top of {spaced(tops)}" if tops else "none on the top"
    free = rules.markers - len(markers) or "none"
    return f"Markers on {spaced(list(markers))}, {free} free and {on_top}"


def _show_one(where: _Where, rolls: int, rules: Rules, screen: Screen) -> None:
    bust, steps = odds.bust(where, rules=rules), odds.expected_steps(where, rules=rules)
    screen.print(_describe(where))
    screen.print(Text.assemble("Bust chance     ", (percent(bust), "bold"), f"  ({bust})"))
    screen.print(Text.assemble("Steps per roll  ", (f"{float(steps):.2f}", "bold"), "\n"))
    grid = table(">Rolls", ">Survival", "")
    for number in range(1, rolls + 1):
        survival = (1 - bust) ** number
        grid.add_row(str(number), percent(survival), bar(survival, "green", screen, 40))
    screen.print(grid)
