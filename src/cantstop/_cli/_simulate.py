"""``cantstop simulate``: bots against each other."""

import sys
import traceback
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from importlib import import_module
from operator import attrgetter
from pathlib import Path

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.text import Text

from .. import CantStopError, Results, Rules, bots, simulate
from ._output import PLAYER_COLORS, Screen, bar, counted, percent, plain, print_json, quote, table
from ._reading import read_rules, tidy
from ._seats import BOTS, numbered

_PACKAGE = Path(__file__).parents[1]


def compare(arguments: Namespace, screen: Screen) -> None:
    names = [word.strip() for word in arguments.operands]
    rules = read_rules(arguments, len(names))
    errors = Screen(stderr=True)
    progress = Progress(
        BarColumn(bar_width=30),
        TextColumn("{task.completed:,} of {task.total:,} games"),
        TimeRemainingColumn(),
        console=errors,
        transient=True,
    )
    with redirect_stdout(sys.stderr):  # what a bot prints must not spoil the results
        players = [_find_bot(name) for name in names]
        task = progress.add_task("", total=arguments.games)
        with progress if errors.is_terminal else nullcontext(), _reporting("a bot failed"):
            results = simulate(
                players,
                games=arguments.games,
                rules=rules,
                seed=arguments.seed,
                threads=arguments.threads,
                max_turns=arguments.max_turns,
                progress=lambda done, total: progress.update(task, completed=done),
            )
    if arguments.json:
        print_json(_document(results, names, rules))
    else:
        _show(results, numbered(names), screen)


def _find_bot(name: str) -> bots.Bot:
    if tidy(name) in BOTS:
        return BOTS[tidy(name)]()
    module, _, attribute = (part.strip() for part in name.partition(":"))
    module = module.removesuffix(".py")
    if not all(word.isidentifier() for word in f"{module}.{attribute}".split(".")):
        raise CantStopError(f"no bot {quote(name)}: choose from {', '.join(BOTS)}, or module:Name")
    if "" not in sys.path:  # an installed script does not look in the current folder
        sys.path.insert(0, "")
    with _reporting(f"cannot load {quote(name)}"):
        found = attrgetter(attribute)(import_module(module))
        if isinstance(found, type) or (callable(found) and not isinstance(found, bots.Bot)):
            found = found()
    if not isinstance(found, bots.Bot):
        raise CantStopError(f"{quote(name)} is not a bot: it needs choose_move and should_stop")
    return found


@contextmanager
def _reporting(context: str) -> Iterator[None]:
    """Turn a failure in the user's own code into one line that says where it happened."""
    try:
        yield
    except CantStopError:
        raise
    except (Exception, SystemExit) as error:
        places = [
            f" ({Path(frame.filename).name}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if _is_users(Path(frame.filename))
        ]
        cause = f"{type(error).__name__}: {error}"[:300]
        raise CantStopError(f"{context}: {cause}{''.join(places[-1:])}") from error


def _is_users(path: Path) -> bool:
    standard = Path(traceback.__file__).parent
    is_standard = path.is_relative_to(standard) and "site-packages" not in path.parts
    return path.suffix == ".py" and not is_standard and not path.is_relative_to(_PACKAGE)


def _document(results: Results, names: Sequence[str], rules: Rules) -> dict[str, object]:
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
            }
            for bot, (name, wins) in enumerate(zip(names, results.wins, strict=True))
        ],
        "seat_wins": results.seat_wins,
        "draws": results.draws,
        "unfinished": results.unfinished,
        "mean_turns": results.mean_turns,
        "mean_rolls": results.mean_rolls,
    }


def _show(results: Results, names: Sequence[str], screen: Screen) -> None:
    digits = 1 if results.games < 100_000 else 2
    grid = table("Bot", ">Wins", ">Rate", ">95% interval", "")
    for bot, (name, wins) in enumerate(zip(names, results.wins, strict=True)):
        rate, color = wins / results.games, PLAYER_COLORS[bot]
        grid.add_row(
            Text(plain(name), f"bold {color}"),
            f"{wins:,}",
            Text(percent(rate, digits), "bold"),
            " to ".join(percent(end, digits) for end in results.interval(bot)),
            bar(rate, color, screen, 16),
        )
    screen.print(grid)
    screen.print()
    by_seat = (percent(wins / results.games, digits) for wins in results.seat_wins)
    screen.print(f"{counted(results.games, 'game')} with seed {results.seed}")
    if results.draws or results.unfinished:
        screen.print(f"{results.draws:,} drawn, {results.unfinished:,} unfinished")
    screen.print(f"Wins by seat: {', '.join(by_seat)}")
    screen.print(f"Mean length: {results.mean_turns:.2f} turns, {results.mean_rolls:.1f} rolls")
