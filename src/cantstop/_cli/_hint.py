"""``cantstop hint``: the options in a position, best first."""

import os
from argparse import Namespace

from rich.console import Group, RenderableType
from rich.text import Text

from .. import CantStopError, State, VariantError, analysis
from ._adviser import Adviser, Option
from ._output import Screen, board, explain, percent, print_json, progress_bar, table
from ._reading import read_path
from ._rules import load_game, read_position
from ._seats import recall


def hint(arguments: Namespace, screen: Screen) -> None:
    state, names = _subject(arguments)
    adviser = Adviser(state.rules, arguments.model)
    options, why_unranked = _weigh(state, adviser, arguments)
    if not arguments.json:
        screen.print(board(state, names, screen))
        if not state.is_over:
            screen.print(Group("", _table(state, adviser, options, why_unranked)))
        return
    document = {
        "position": state.notation(),
        "player": state.player,
        "measure": adviser.measure.key,
        "unranked": why_unranked,
        "options": [option._asdict() | {"bust": _risk(state, option)} for option in options],
    }
    print_json(document, screen)


def _subject(arguments: Namespace) -> tuple[State, list[str] | None]:
    """The position that was typed, or where a saved game stands and who plays it."""
    word, *others = arguments.operands
    if others or not (word.lower().endswith(".json") or os.path.lexists(word)):
        return read_position(arguments), None
    game = load_game(read_path(word), arguments)
    return game.state, [seat.name for seat in recall(game)[0]]


def _weigh(state: State, adviser: Adviser, arguments: Namespace) -> tuple[list[Option], str | None]:
    """As `_options`, by the method that the flags ask for. Only the default can go unranked."""
    if arguments.rollout:
        with progress_bar(unit="games") as progress:
            found = analysis.rollout(
                state,
                arguments.rollout,
                seed=arguments.seed,
                model=adviser.model,
                threads=arguments.threads,
                progress=progress,
            )
    elif arguments.seed is not None or arguments.threads:
        raise CantStopError("--seed and --threads are for --rollout")
    elif arguments.deep:
        found = analysis.hint(state, model=adviser.model, deep=True)
    else:
        return _options(state, adviser)
    return list(map(Option.of, found)), None


def ranking(state: State, adviser: Adviser) -> RenderableType:
    """The options, best first; under rules that no model knows, only their risks."""
    return _table(state, adviser, *_options(state, adviser))


def _table(
    state: State, adviser: Adviser, options: list[Option], why_unranked: str | None
) -> RenderableType:
    worth = () if why_unranked else (f">{adviser.measure.heading}", ">Cost")
    errors = [">Standard error"] * any(option.error is not None for option in options)
    grid = table("Option", ">Bust chance", *worth, *errors)
    best = options[0].value
    for rank, option in enumerate(options):
        risk = _risk(state, option)
        cells = [option.name, "" if risk is None else percent(risk)]
        if option.value is not None and best is not None:
            cost = adviser.amount(abs(best - option.value)) if rank else "best"
            cells += [adviser.amount(option.value), cost]
        if option.error is not None:
            cells.append(
                percent(option.error, 2) if adviser.goal == "win" else f"{option.error:.3f}"
            )
        grid.add_row(*cells, style="" if rank or why_unranked else "bold green")
    return Group(grid, Text(f"Not ranked: {why_unranked}", "dim")) if why_unranked else grid


def _options(state: State, adviser: Adviser) -> tuple[list[Option], str | None]:
    """The options, and the reason if they have no values."""
    try:
        return list(map(Option.of, analysis.hint(state, model=adviser.model))), None
    except VariantError:
        raise
    except CantStopError as error:
        options = [Option("advance", move) for move in state.legal_moves()]
        options += [Option("roll")] * state.can_roll + [Option("stop")] * state.can_stop
        return options + [Option("choose", choice=name) for name in state.choices()], explain(error)


def _risk(state: State, option: Option) -> float | None:
    """The chance that the player's next roll busts, if the option leads to one."""
    after = state if option.move is None else state.advance(option.move)
    after = after if option.choice is None else state.choose(option.choice)
    rolls_next = after.can_roll and after.player == state.player and option.action != "stop"
    return after.bust_probability() if rolls_next else None
