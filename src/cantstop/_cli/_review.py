"""``cantstop review``: what each player's decisions cost."""

from argparse import Namespace
from collections.abc import Sequence

from rich.console import Group
from rich.text import Text

from .. import analysis, events
from ._adviser import Adviser, Option
from ._output import Screen, counted, notation, percent, print_json, spaced, table
from ._rules import load_game
from ._seats import Seat, colored, recall


def review(arguments: Namespace, screen: Screen) -> None:
    game = load_game(arguments.file, arguments)
    seats, _ = recall(game)
    adviser = Adviser(game.state.rules, arguments.model)
    decisions = analysis.review(game, model=adviser.model)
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
                "measure": adviser.measure.key,
                "players": [
                    {"name": seat.name, "decisions": len(own), "cost": sum(own)}
                    for seat, own in zip(seats, costs, strict=True)
                ],
                "costliest": [
                    {
                        "turn": turn,
                        "player": decision.player,
                        "position": decision.state.notation(),
                        "chosen": Option.of(decision.chosen)._asdict(),
                        "best": Option.of(decision.best)._asdict(),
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
        figures = str(len(own)), str(own.count(0)), adviser.amount(sum(own))
        end = "won" * (player in game.state.winners) or "resigned" * (player in game.state.resigned)
        totals.add_row(colored(seats, player), *figures, end)
    screen.print(Group(totals, ""))
    _show_mistakes(listed, seats, adviser, screen)


def _show_mistakes(
    listed: Sequence[tuple[int, analysis.Decision]],
    seats: Sequence[Seat],
    adviser: Adviser,
    screen: Screen,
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
        screen.print()
        screen.print(
            Text.assemble(
                (f"{adviser.amount(decision.cost):>6}", "bold"),
                f"  Turn {turn}: ",
                colored(seats, decision.player),
                f" chose {chosen.name}{facing}; ",
                (best.name, "bold green"),
                " was best",
            )
        )
        screen.print(notation(state, screen, indent=8))
