"""``cantstop simulate``: bots against each other."""

from argparse import Namespace
from collections.abc import Sequence

from rich.text import Text

from ... import Results, Rules, simulate
from ..._core.hooks._variant import overrides
from .._bot_names import UNTRAINED, is_untrained, make_bot
from .._cluster import executor_at
from .._output import (
    PLAYER_COLORS,
    Screen,
    bar,
    counted,
    percent,
    plain,
    print_json,
    progress_bar,
    table,
)
from .._rule_flags import read_rules
from .._seats import numbered


def compare(arguments: Namespace, screen: Screen) -> None:
    names = [word.strip() for word in arguments.operands]
    rules = read_rules(arguments, len(names))
    players = [make_bot(name, arguments.model) for name in names]
    untrained = [is_untrained(bot, rules) for bot in players]
    if arguments.json:
        rules.to_dict()  # what cannot be written fails before the work, not after it
    with executor_at(arguments.dask) as executor, progress_bar(unit="games") as progress:
        results = simulate(
            players,
            games=arguments.games,
            rules=rules,
            seed=arguments.seed,
            threads=arguments.threads,
            executor=executor,
            max_turns=arguments.max_turns,
            progress=progress,
        )
    if arguments.json:
        print_json(_document(results, names, untrained, rules), screen)
    else:
        _show(results, numbered(names), rules, screen)
        if any(untrained):
            screen.print(UNTRAINED, style="yellow")


def _document(
    results: Results, names: Sequence[str], untrained: Sequence[bool], rules: Rules
) -> dict[str, object]:
    return {
        "games": results.games,
        "seed": str(results.seed),  # many JSON readers would round it
        "rules": rules.to_dict(),
        "bots": [
            {
                "name": name,
                "wins": wins,
                "win_rate": wins / results.games,
                "interval": results.interval(bot),
                "mean_score": results.mean_scores[bot],
                "untrained": untrained[bot],
            }
            for bot, (name, wins) in enumerate(zip(names, results.wins, strict=True))
        ],
        "seat_wins": results.seat_wins,
        "shared_wins": results.shared_wins,
        "draws": results.draws,
        "unfinished": results.unfinished,
        "mean_turns": results.mean_turns,
        "mean_rolls": results.mean_rolls,
    }


def _show(results: Results, names: Sequence[str], rules: Rules, screen: Screen) -> None:
    digits = 1 if results.games < 100_000 else 2
    points = bool(overrides(rules.variants, "scores"))
    grid = table("Bot", ">Wins", ">Rate", ">95% interval", ">Mean points" * points)
    for bot, (name, wins) in enumerate(zip(names, results.wins, strict=True)):
        rate, color = wins / results.games, PLAYER_COLORS[bot]
        grid.add_row(
            Text(plain(name), f"bold {color}"),
            f"{wins:,}",
            Text(percent(rate, digits), "bold"),
            " to ".join(percent(end, digits) for end in results.interval(bot)),
            f"{results.mean_scores[bot]:.2f}" if points else bar(rate, color, screen, 16),
        )
    screen.print(grid)
    screen.print()
    by_seat = (percent(wins / results.games, digits) for wins in results.seat_wins)
    screen.print(f"{counted(results.games, 'game')} with seed {results.seed}")
    if results.shared_wins:
        screen.print(f"{counted(results.shared_wins, 'win')} shared, and counted for each winner")
    if results.draws or results.unfinished:
        screen.print(f"{results.draws:,} drawn, {results.unfinished:,} unfinished")
    screen.print(f"Wins by seat: {', '.join(by_seat)}")
    screen.print(f"Mean length: {results.mean_turns:.2f} turns, {results.mean_rolls:.1f} rolls")
