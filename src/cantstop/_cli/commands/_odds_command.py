"""``cantstop odds``: the probability calculator."""

import re
from argparse import Namespace
from fractions import Fraction
from typing import Any, TypeAlias

from rich.text import Text

from ... import CantStopError, Rules, State, odds
from .._output import Screen, bar, counted, percent, position, print_json, quote, spaced, table
from .._reading import read_numbers, tidy
from .._rule_flags import read_position, read_rules

_Where: TypeAlias = State | tuple[int, ...]


def calculate(arguments: Namespace, screen: Screen) -> None:
    text = " ".join(arguments.operands)
    if not arguments.operands:
        return _tabulate(arguments, screen)
    where: _Where
    if re.search(r"\bp[0-9]", tidy(text)):
        where = read_position(text, arguments)
        rules = where.rules
    else:
        rules = read_rules(arguments)
        where = _read_markers(tidy(text), rules) if ":" in text else _read_columns(text, arguments)
    # Each free marker multiplies the positions that the rolls can lead to, and hooks slow each.
    is_slow = isinstance(where, State) and (rules.variants or len(where.markers) < rules.markers)
    rolls = arguments.rolls or (3 if is_slow else 10)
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
    if (opening := State(rules)).question:
        raise CantStopError(
            f"these rules open with {quote(opening.question.topic)}, so heights are not enough: "
            "give a whole position, or only columns"
        )
    return opening.replace(banked=[{}] * rules.players, markers=markers)


def _tabulate(arguments: Namespace, screen: Screen) -> None:
    rules = read_rules(arguments)
    rolls = arguments.rolls or 3
    safest_first = sorted(odds.table(rules).items(), key=lambda row: row[1])
    if arguments.json:
        print_json({"table": [_entry(*row, rolls, rules) for row in safest_first]}, screen)
        return
    grid = table("Columns", ">Bust", ">Exactly", f">Survive {counted(rolls, 'roll')}", "")
    for columns, bust in safest_first:
        survival = odds.survival(columns, rolls, rules=rules)
        figures = percent(bust), str(bust), percent(survival)
        grid.add_row(spaced(columns), *figures, bar(survival, "green", screen, 16))
    screen.print(grid)


def _entry(where: _Where, bust: Fraction, rolls: int, rules: Rules) -> dict[str, Any]:
    return {
        **({"position": position(where)} if isinstance(where, State) else {}),
        "columns": tuple(where.markers) if isinstance(where, State) else where,
        "bust": float(bust),
        "bust_fraction": [bust.numerator, bust.denominator],
        "expected_steps": float(odds.expected_steps(where, rules=rules)),
        "survival": list(map(float, _survivals(where, rolls, rules))),
    }


def _survivals(where: _Where, rolls: int, rules: Rules) -> list[Fraction]:
    """For 1, 2, ... rolls. The longest is worked out first, in case it is past the limit."""
    return [odds.survival(where, number, rules=rules) for number in range(rolls, 0, -1)][::-1]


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
    survivals = _survivals(where, rolls, rules)
    screen.print(_describe(where))
    screen.print(Text.assemble("Bust chance     ", (percent(bust), "bold"), f"  ({bust})"))
    screen.print(Text.assemble("Steps per roll  ", (f"{float(steps):.2f}", "bold"), "\n"))
    grid = table(">Rolls", ">Survival", "")
    for number, survival in enumerate(survivals, 1):
        grid.add_row(str(number), percent(survival), bar(survival, "green", screen, 40))
    screen.print(grid)
