"""``cantstop review``: how a game was won, and what each player's decisions cost."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from .. import State, analysis, events
from ._adviser import Adviser, Option
from ._chart import chart
from ._output import PLAYER_COLORS, Screen, counted, notation, percent, print_json, spaced, table
from ._rules import load_game
from ._seats import Seat, colored, recall

_GRADES = {
    "best": "Best",
    "good": "Good",
    "inaccuracy": "Inaccurate",
    "mistake": "Mistakes",
    "blunder": "Blunders",
}

_Listed = Sequence[tuple[int, analysis.Decision]]  # each with its turn


def review(arguments: Namespace, screen: Screen) -> None:
    game = load_game(arguments.file, arguments)
    seats, _ = recall(game)
    adviser = Adviser(game.state.rules, arguments.model)
    report = analysis.report(game, model=adviser.model, deep=arguments.deep)
    mistakes = [decision for each in report for decision in each.decisions if decision.cost > 0]
    history = game.history
    listed = [
        (sum(isinstance(event, events.TurnStarted) for event in history[: d.index]) or 1, d)
        for d in sorted(mistakes, key=lambda d: (-d.cost, d.index))[: arguments.top]
    ]
    if arguments.json:
        return print_json(_document(report, listed, seats, adviser), screen)
    for part in (
        _totals(report, game.state, seats, adviser),
        _grades(report, seats),
        *_course(report, seats, adviser, screen),
    ):
        screen.print(Group(part, ""))
    _show_mistakes(listed, seats, adviser, screen)


def _document(
    report: analysis.Report, listed: _Listed, seats: Sequence[Seat], adviser: Adviser
) -> dict[str, Any]:
    return {
        "measure": adviser.measure.key,
        "players": [
            {
                "name": seat.name,
                "decisions": len(each.decisions),
                "cost": each.cost,
                "start": each.start,
                "result": each.result,
                "luck": each.luck,
                "grades": _counts(each),
            }
            for seat, each in zip(seats, report, strict=True)
        ],
        "values": report.values,
        "turning_points": [point.to_dict() for point in report.turning_points],
        "costliest": [{"turn": turn, **decision.to_dict()} for turn, decision in listed],
    }


def _counts(player: analysis.PlayerReport) -> dict[str, int]:
    return {grade: sum(each.grade == grade for each in player.decisions) for grade in _GRADES}


def _totals(
    report: analysis.Report, state: State, seats: Sequence[Seat], adviser: Adviser
) -> Table:
    grid = table("Player", ">Start", ">Luck", ">Total cost", ">Result", "")
    for each in report:
        luck = f"{each.luck:+z.1%}" if adviser.goal == "win" else f"{each.luck:+z.2f}"
        start, cost, result = map(adviser.amount, (each.start, each.cost, each.result))
        end = "won" * (each.player in state.winners) or "resigned" * (each.player in state.resigned)
        grid.add_row(colored(seats, each.player), start, luck, cost, result, end)
    return grid


def _grades(report: analysis.Report, seats: Sequence[Seat]) -> Table:
    grid = table("Decisions", *(f">{heading}" for heading in _GRADES.values()))
    for each in report:
        grid.add_row(colored(seats, each.player), *map(str, _counts(each).values()))
    return grid


def _course(
    report: analysis.Report, seats: Sequence[Seat], adviser: Adviser, screen: Screen
) -> Iterator[RenderableType]:
    """The charts, and the turning points."""
    if not report.turning_points:
        return
    every = [value for values in report.values for value in values]
    span = (0.0, 1.0) if adviser.goal == "win" else (min(every), max(every))
    heading = "Turns in all" if adviser.goal == "turns" else adviser.measure.heading
    mirrored = len(seats) == 2 and all(abs(sum(values) - 1) < 0.01 for values in report.values)
    shown = range(1 if mirrored else len(seats))
    for player in shown:
        line, rows = [values[player] for values in report.values], max(6 // len(shown), 3)
        drawn = chart(line, span, adviser.amount, rows, PLAYER_COLORS[player], screen)
        yield Group(Text.assemble(f"{heading}: ", colored(seats, player)), drawn)
    points = [
        Text.assemble(
            f"  Turn {point.turn}: ",
            colored(seats, point.player),
            f" {'bust, and ' * point.busted}went from {adviser.amount(point.before)} to ",
            (adviser.amount(point.after), "bold"),
        )
        for point in report.turning_points
    ]
    yield Group("Turning points:", *points)


def _show_mistakes(
    listed: _Listed, seats: Sequence[Seat], adviser: Adviser, screen: Screen
) -> None:
    if not listed:
        screen.print("No decision cost anything.")
        return
    screen.print(f"The {counted(len(listed), 'costliest decision')}, in {adviser.measure.unit}:")
    for turn, decision in listed:
        state, chosen, best = decision.state, Option.of(decision.chosen), Option.of(decision.best)
        facing = f" with {spaced(state.dice)}" if state.dice else ""
        if state.can_roll:
            facing = f" at bust chance {percent(state.bust_probability())}"
        screen.print(f"\n  {adviser.amount(decision.cost)}, {decision.grade}", style="bold")
        screen.print(
            Text.assemble(
                f"  Turn {turn}: ",
                colored(seats, decision.player),
                f" chose {chosen.name}{facing}; ",
                (best.name, "bold green"),
                " was best",
            )
        )
        screen.print(notation(state, screen, indent=2))
