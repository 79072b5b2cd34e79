"""``cantstop hint`` and ``cantstop review``."""

from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from .. import CantStopError, Move, State, analysis, events
from ._output import (
    Screen,
    board,
    counted,
    explain,
    move_text,
    notation,
    percent,
    plain,
    print_json,
    spaced,
    table,
)
from ._rules import load_game, read_position
from ._seats import Seat, colored, recall


class _Option(NamedTuple):
    action: str
    move: Move | None
    value: float | None
    choice: str | None = None


def hint(arguments: Namespace, screen: Screen) -> None:
    state = read_position(arguments)
    if not arguments.json:
        screen.print(board(state, None, screen))
        if not state.is_over:
            screen.print(Group("", ranking(state)))
        return
    options, why_unranked = _options(state)
    print_json(
        {
            "position": state.notation(),
            "player": state.player,
            "measure": _measure(state),
            "unranked": why_unranked,
            "options": [option._asdict() | {"bust": _risk(state, option)} for option in options],
        },
        screen,
    )


def ranking(state: State) -> RenderableType:
    """The options, best first; under rules that the expert does not know, only their risks."""
    options, why_unranked = _options(state)
    solitaire = state.rules.players == 1
    worth = () if why_unranked else (">Turns to go" if solitaire else ">Chance to win", ">Cost")
    grid = table("Option", ">Bust chance", *worth)
    best = options[0].value
    for rank, option in enumerate(options):
        risk = _risk(state, option)
        cells = [_name(option), "" if risk is None else percent(risk)]
        if option.value is not None and best is not None:
            value = f"{option.value:.2f}" if solitaire else percent(option.value)
            cells += [value, _cost(abs(best - option.value), state) if rank else "best"]
        grid.add_row(*cells, style="" if rank or why_unranked else "bold green")
    return Group(grid, Text(f"Not ranked: {why_unranked}", "dim")) if why_unranked else grid


def review(arguments: Namespace, screen: Screen) -> None:
    game = load_game(arguments.file, arguments)
    seats, _ = recall(game)
    decisions = analysis.review(game)
    mistakes = sorted((d for d in decisions if d.cost > 0), key=lambda d: -d.cost)
    costs = [[d.cost for d in decisions if d.player == player] for player in range(len(seats))]
    history = game.history
    listed = [
        (sum(isinstance(event, events.TurnStarted) for event in history[: d.index]) or 1, d)
        for d in mistakes[: arguments.top]
    ]
    if arguments.json:
        print_json(
            {
                "measure": _measure(game.state),
                "players": [
                    {"name": seat.name, "decisions": len(own), "cost": sum(own)}
                    for seat, own in zip(seats, costs, strict=True)
                ],
                "costliest": [
                    {
                        "turn": turn,
                        "player": decision.player,
                        "position": decision.state.notation(),
                        "chosen": _copy(decision.chosen)._asdict(),
                        "best": _copy(decision.best)._asdict(),
                        "cost": decision.cost,
                    }
                    for turn, decision in listed
                ],
            },
            screen,
        )
        return

    totals = table("Player", ">Decisions", ">Best", ">Total cost", "")
    for player, own in enumerate(costs):
        figures = str(len(own)), str(own.count(0)), _cost(sum(own), game.state)
        end = "won" * (player in game.state.winners) or "resigned" * (player in game.state.resigned)
        totals.add_row(colored(seats, player), *figures, end)
    screen.print(Group(totals, ""))
    _show_mistakes(listed, seats, screen)


def _show_mistakes(
    listed: Sequence[tuple[int, analysis.Decision]], seats: Sequence[Seat], screen: Screen
) -> None:
    if not listed:
        screen.print("No decision cost anything.")
        return
    unit = "turns" if len(seats) == 1 else "chance to win"
    screen.print(f"The {counted(len(listed), 'costliest decision')}, in {unit}:")
    for turn, decision in listed:
        state, chosen, best = decision.state, _copy(decision.chosen), _copy(decision.best)
        if state.dice:
            facing = f"with {spaced(state.dice)}"
        else:
            facing = f"at bust chance {percent(state.bust_probability())}"
        screen.print()
        screen.print(
            Text.assemble(
                (f"{_cost(decision.cost, state):>6}", "bold"),
                f"  Turn {turn}: ",
                colored(seats, decision.player),
                f" chose {_name(chosen)} {facing}; ",
                (_name(best), "bold green"),
                " was best",
            )
        )
        screen.print(notation(state, screen, indent=8))


def _options(state: State) -> tuple[list[_Option], str | None]:
    """The options, and the reason if they have no values."""
    try:
        return [_copy(option) for option in analysis.hint(state)], None
    except CantStopError as error:
        options = [_Option("advance", move, None) for move in state.legal_moves()]
        options += [_Option("roll", None, None)] * state.can_roll
        options += [_Option("stop", None, None)] * state.can_stop
        options += [_Option("choose", None, None, name) for name in state.choices()]
        return options, explain(error)


def _copy(option: analysis.Option) -> _Option:
    return _Option(option.action, option.move, option.value)


def _risk(state: State, option: _Option) -> float | None:
    """The chance that the player's next roll busts, if the option leads to one."""
    after = state if option.move is None else state.advance(option.move)
    after = after if option.choice is None else state.choose(option.choice)
    rolls_next = after.can_roll and after.player == state.player and option.action != "stop"
    return after.bust_probability() if rolls_next else None


def _name(option: _Option) -> str:
    if option.choice is not None:
        return plain(option.choice)
    return option.action if option.move is None else move_text(option.move)


def _measure(state: State) -> str:
    return "turns" if state.rules.players == 1 else "win_chance"


def _cost(cost: float, state: State) -> str:
    return f"{cost:.2f}" if state.rules.players == 1 else percent(cost)
