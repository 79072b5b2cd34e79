"""``cantstop hint``: the options in a position, best first."""

import os
from argparse import Namespace

from rich.console import Group

from ... import CantStopError, State, analysis
from .._adviser import Adviser, Option, options_table, risk_of, weigh
from .._output import Screen, board, position, print_json, progress_bar
from .._reading import read_path
from .._rule_flags import load_game, read_position
from .._seats import recall


def hint(arguments: Namespace, screen: Screen) -> None:
    state, names = _subject(arguments)
    adviser = Adviser(state.rules, arguments.model)
    options, why_unranked = _weigh(state, adviser, arguments)
    if not arguments.json:
        screen.print(board(state, names, screen))
        if not state.is_over:
            screen.print(Group("", options_table(state, adviser, options, why_unranked)))
        return
    document = {
        "position": position(state),
        "player": state.player,
        "question": state.question and state.question._asdict(),
        "measure": adviser.measure.key,
        "unranked": why_unranked,
        "options": [option._asdict() | {"bust": risk_of(state, option)} for option in options],
    }
    print_json(document, screen)


def _subject(arguments: Namespace) -> tuple[State, list[str] | None]:
    """The position that was typed, or where a saved game stands and who plays it."""
    word, *others = arguments.operands
    if others or not (word.lower().endswith(".json") or os.path.lexists(word)):
        return read_position(" ".join(arguments.operands), arguments), None
    game = load_game(read_path(word), arguments)
    return game.state, [seat.name for seat in recall(game)[0]]


def _weigh(state: State, adviser: Adviser, arguments: Namespace) -> tuple[list[Option], str | None]:
    """As `weigh`, by the method that the flags ask for."""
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
        return list(map(Option.of, found)), None
    if arguments.seed is not None or arguments.threads:
        raise CantStopError("--seed and --threads are for --rollout")
    return weigh(state, adviser, arguments.deep)
