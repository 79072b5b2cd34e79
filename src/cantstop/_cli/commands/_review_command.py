"""``cantstop review``: how games were won, and what each player's decisions cost."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import fsum
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ... import CantStopError, Game, State, analysis, events
from .._adviser import Adviser, Option
from .._chart import chart
from .._output import (
    PLAYER_COLORS,
    Screen,
    counted,
    notation,
    percent,
    plain,
    position,
    print_json,
    progress_bar,
    roll_text,
    table,
)
from .._reading import tidy
from .._rule_flags import load_games
from .._seats import Seat, colored, recall

_GRADES = {
    "best": "Best",
    "good": "Good",
    "inaccuracy": "Inaccurate",
    "mistake": "Mistakes",
    "blunder": "Blunders",
}
_ACTIONS = (
    events.Rolled,
    events.Advanced,
    events.Stopped,
    events.Chose,
    events.Forfeited,
    events.Resigned,
)


class _Reviewed(NamedTuple):
    path: Path
    game: Game
    seats: list[Seat]
    report: analysis.Report


class _Mistake(NamedTuple):
    source: _Reviewed
    turn: int
    decision: analysis.Decision


def review(arguments: Namespace, screen: Screen) -> None:
    paths = {path.resolve(): path for path in arguments.files}  # a file counts once
    games = load_games(list(paths.values()), arguments)
    adviser = _one_adviser(games, arguments)
    reviewed = _reviewed(games, adviser, arguments)
    mistakes = _costliest(reviewed, arguments.top)
    several = len(arguments.files) > 1
    if arguments.json and several:
        return print_json(_summary(reviewed, adviser, arguments.top), screen)
    if arguments.json:
        return print_json(_document(reviewed[0], adviser, arguments.top), screen)
    _, game, seats, report = reviewed[0]
    if several:
        players = _summed(reviewed)
        parts = [_standings(players, adviser), _grades([(p["name"], p["grades"]) for p in players])]
    else:
        grades = [(colored(seats, each.player), _counts(each.decisions)) for each in report]
        parts = [_totals(report, game.state, seats, adviser), _grades(grades)]
    for part in (*parts, *(() if several else _course(report, seats, adviser, screen))):
        screen.print(Group(part, ""))
    _show_mistakes(mistakes, adviser, screen, with_files=several)


def _one_adviser(games: dict[Path, Game], arguments: Namespace) -> Adviser:
    advisers = {path: Adviser(game.state.rules, arguments.model) for path, game in games.items()}
    (first, adviser), *others = advisers.items()
    for path, other in others:
        if other.goal != adviser.goal:
            raise CantStopError(
                f"{first} is measured in {adviser.measure.unit} and {path} in "
                f"{other.measure.unit}, which do not add up: review them apart"
            )
    return adviser


def _reviewed(games: dict[Path, Game], adviser: Adviser, arguments: Namespace) -> list[_Reviewed]:
    seated = {}
    for path, game in games.items():  # every refusal comes before the work
        try:
            seated[path] = recall(game)[0]
            analysis.hint(game.state_at(0), model=adviser.model, deep=False)
        except CantStopError as error:
            raise CantStopError(f"{path}: {error}") from error
    reviewed, done, total = [], 0, sum(game.action_count for game in games.values())
    with progress_bar("Reviewing") as progress:
        for path, game in games.items():
            report = analysis.report(
                game,
                model=adviser.model,
                deep=arguments.deep,
                threads=arguments.threads,
                progress=partial(_tell, progress, done, game.action_count, total),
            )
            reviewed.append(_Reviewed(path, game, seated[path], report))
            done += game.action_count
    return reviewed


def _tell(
    progress: Callable[[int, int], None], before: int, size: int, total: int, part: int, whole: int
) -> None:
    progress(before + size * part // max(whole, 1), total)


def _costliest(reviewed: Sequence[_Reviewed], most: int) -> list[_Mistake]:
    mistakes = []
    for each in reviewed:
        turns = _turns(each.game)
        decisions = sorted((d for own in each.report for d in own.decisions), key=lambda d: d.index)
        mistakes += [_Mistake(each, turns[d.index], d) for d in decisions if d.cost > 0]
    return sorted(mistakes, key=lambda mistake: -mistake.decision.cost)[:most]


def _turns(game: Game) -> list[int]:
    """The turn of each action, from 1."""
    turns: list[int] = []
    turn = 0
    for event in game.history:
        if isinstance(event, _ACTIONS):
            turns.append(max(turn, 1))  # a question may come before the first turn
        elif isinstance(event, events.TurnStarted):
            turn += 1
    return turns


def _document(reviewed: _Reviewed, adviser: Adviser, top: int) -> dict[str, Any]:
    report = reviewed.report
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
                "grades": _counts(each.decisions),
            }
            for seat, each in zip(reviewed.seats, report, strict=True)
        ],
        "values": report.values,
        "turning_points": [point.to_dict() for point in report.turning_points],
        "costliest": list(map(_entry, _costliest([reviewed], top))),
    }


def _summary(reviewed: Sequence[_Reviewed], adviser: Adviser, top: int) -> dict[str, Any]:
    return {
        "measure": adviser.measure.key,
        "players": _summed(reviewed),
        "costliest": [
            {"file": str(each.source.path), "name": each.source.seats[each.decision.player].name}
            | _entry(each)
            for each in _costliest(reviewed, top)
        ],
        "games": [{"file": str(each.path)} | _document(each, adviser, top) for each in reviewed],
    }


def _entry(mistake: _Mistake) -> dict[str, Any]:
    _, turn, decision = mistake
    return {"turn": turn, **decision.to_dict(), "position": position(decision.state)}


def _summed(reviewed: Sequence[_Reviewed]) -> list[dict[str, Any]]:
    """Each name's figures over all its games. Its first spelling stands for any other case."""
    played: dict[str, list[tuple[str, bool, analysis.PlayerReport]]] = {}
    for _, game, seats, report in reviewed:
        for seat, each in zip(seats, report, strict=True):
            won = each.player in game.state.winners
            played.setdefault(tidy(seat.name), []).append((seat.name, won, each))
    return [
        {
            "name": own[0][0],
            "games": len(own),
            "wins": sum(won for _, won, _ in own),
            "decisions": sum(len(each.decisions) for *_, each in own),
            "cost": fsum(each.cost for *_, each in own),
            "luck": fsum(each.luck for *_, each in own),
            "grades": _counts([decision for *_, each in own for decision in each.decisions]),
        }
        for own in played.values()
    ]


def _counts(decisions: Sequence[analysis.Decision]) -> dict[str, int]:
    counts: Counter[str | None] = Counter(decision.grade for decision in decisions)
    return {grade: counts[grade] for grade in _GRADES}


def _signed(value: float, adviser: Adviser) -> str:
    return f"{value:+z.1%}" if adviser.goal == "win" else f"{value:+z.2f}"


def _standings(players: Sequence[dict[str, Any]], adviser: Adviser) -> Table:
    grid = table("Player", ">Games", ">Won", ">Luck a game", ">Cost a game", ">Total cost")
    for each in players:
        games, cost = each["games"], each["cost"]
        luck = _signed(each["luck"] / games, adviser)
        costs = adviser.amount(cost / games), adviser.amount(cost)
        grid.add_row(Text(each["name"], "bold"), f"{games:,}", f"{each['wins']:,}", luck, *costs)
    return grid


def _totals(
    report: analysis.Report, state: State, seats: Sequence[Seat], adviser: Adviser
) -> Table:
    grid = table("Player", ">Start", ">Luck", ">Total cost", ">Result", "")
    for each in report:
        luck = _signed(each.luck, adviser)
        start, cost = map(adviser.amount, (each.start, each.cost))
        result = "none" if each.result is None else adviser.amount(each.result)
        end = "won" * (each.player in state.winners) or "resigned" * (each.player in state.resigned)
        grid.add_row(colored(seats, each.player), start, luck, cost, result, end)
    return grid


def _grades(players: Sequence[tuple[Text | str, dict[str, int]]]) -> Table:
    grid = table("Decisions", *(f">{heading}" for heading in _GRADES.values()))
    for name, counts in players:
        grid.add_row(name, *map(str, counts.values()))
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
    listed: Sequence[_Mistake], adviser: Adviser, screen: Screen, *, with_files: bool
) -> None:
    if not listed:
        screen.print("No decision cost anything.")
        return
    screen.print(f"The {counted(len(listed), 'costliest decision')}, in {adviser.measure.unit}:")
    for source, turn, decision in listed:
        state, chosen, best = decision.state, Option.of(decision.chosen), Option.of(decision.best)
        facing = f" with {roll_text(state.dice, state.rules)}" if state.dice else ""
        if state.can_roll:
            facing = f" at bust chance {percent(state.bust_probability())}"
        where = plain(f", in {source.path}") * with_files
        screen.print(f"\n  {adviser.amount(decision.cost)}, {decision.grade}{where}", style="bold")
        screen.print(
            Text.assemble(
                f"  Turn {turn}: ",
                colored(source.seats, decision.player),
                f" chose {chosen.name}{facing}; ",
                (best.name, "bold green"),
                " was best",
            )
        )
        screen.print(notation(state, screen, indent=2))
