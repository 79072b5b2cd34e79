"""``cantstop play``: sets the table, and says how to come back to it."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ... import CantStopError, Game, analysis
from .._adviser import Adviser
from .._bot_names import UNTRAINED, is_untrained, make_bot
from .._keeping import Keeper, fingerprint
from .._output import Screen, command_line, counted, file_word
from .._rule_flags import load_game, own_flags, read_position, read_rules, usual_players
from .._seats import Seat, read_seats, recall, remember
from .._session import Quit, Session


def play(arguments: Namespace, screen: Screen) -> None:
    seen = arguments.resume and fingerprint(arguments.resume)
    if arguments.resume:
        game, seats, real_dice = _resume(arguments)
    else:
        (game, seats), real_dice = _begin(arguments), False
    players = [make_bot(seat.bot, arguments.model) if seat.bot else None for seat in seats]

    real_dice = real_dice or arguments.real_dice
    remember(game, seats, real_dice)
    keeper = Keeper(game, arguments.resume, seen)
    if arguments.save:
        keeper.save_as(arguments.save)
    delay = 0.6 * screen.is_terminal if arguments.delay is None else arguments.delay
    if any(is_untrained(bot, game.state.rules) for bot in players):
        screen.print(UNTRAINED, style="yellow")
    adviser = Adviser(game.state.rules, arguments.model)
    with keeper.guard(partial(_farewell, arguments, game, seats)), suppress(Quit):
        Session(keeper, seats, players, adviser, screen, real_dice=real_dice, delay=delay).run()


def _begin(arguments: Namespace) -> tuple[Game, list[Seat]]:
    start = None if arguments.start is None else read_position(arguments.start, arguments)
    players = start.rules.players if start else usual_players(arguments)
    seats = read_seats(arguments.operands or ["You", *["expert"] * (players - 1)])
    if start and len(seats) != players:
        raise CantStopError(f"the position has {counted(players, 'seat')}: name them all, or none")
    return Game(start or read_rules(arguments, len(seats)), seed=arguments.seed), seats


def _resume(arguments: Namespace) -> tuple[Game, list[Seat], bool]:
    if arguments.seed is not None:
        raise CantStopError("a saved game has its own rules and seed: give none with --resume")
    game = load_game(arguments.resume, arguments)
    seats, real_dice = recall(game)
    if len(arguments.operands) not in (0, len(seats)):
        raise CantStopError(f"the saved game has {len(seats)} seats: name them all, or none")
    if not arguments.operands and (words := _seat_words(seats)):
        raise CantStopError(
            "a saved game imports no bot by itself. If you trust these, give them as the seats: "
            + command_line(words)
        )
    return game, read_seats(arguments.operands) or seats, real_dice


def _farewell(arguments: Namespace, game: Game, seats: Sequence[Seat], path: Path) -> str:
    name, flags = file_word(path), own_flags(arguments, game.state.rules)
    if arguments.model:
        flags += ["--model", file_word(arguments.model_file)]
    if not game.state.is_over:
        words = [*_seat_words(seats), "--resume", name, *flags]
        return f"Saved. To go on: cantstop play {command_line(words)}"
    try:
        analysis.hint(game.state, model=arguments.model, deep=False)
    except CantStopError:  # rules that cannot be reviewed
        return f"Saved in {name}"
    return f"Saved. To review it: cantstop review {command_line([name, *flags])}"


def _seat_words(seats: Sequence[Seat]) -> list[str]:
    """The seats as arguments, where a saved game alone could not fill them."""
    return [seat.bot or seat.name for seat in seats] * any(seat.is_own_bot for seat in seats)
