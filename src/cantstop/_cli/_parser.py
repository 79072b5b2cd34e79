"""Every command and flag."""

import re
import textwrap
from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

from .. import CantStopError, __version__, vector_path
from ._bots import BOT_NAMES
from ._hint import hint
from ._odds import calculate
from ._output import Screen, quote
from ._play import play
from ._reading import read_numbers, read_path, squeeze, tidy
from ._review import review
from ._simulate import compare
from ._train import make_model
from ._variants import VARIANTS, read_variant

T = TypeVar("T")

_OCCUPIED = ("stack", "jump", "no_stop")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CantStopError(message if len(message) <= 400 else message[:397] + "...")


class _Help(HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return textwrap.wrap(text, width, break_on_hyphens=False)  # variants' names stay whole


def build_parser() -> ArgumentParser:
    """The whole command line. Each command's positional arguments are its ``operands``."""
    parser = _Parser(
        prog="cantstop",
        description="Play and study Can't Stop, Sid Sackson's dice game.",
        epilog="Try: cantstop play",
        allow_abbrev=False,
    )
    version = f"cantstop {__version__} (vector path: {vector_path()})"
    parser.add_argument("--version", action="version", version=version)
    parser.set_defaults(
        run=lambda arguments, screen: parser.print_help(screen.file),
        operands=None,
        variants=[],
        model_file=None,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(
        name: str, run: Callable[[Namespace, Screen], None], summary: str, example: str
    ) -> ArgumentParser:
        made = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"Example: cantstop {name} {example}",
            formatter_class=_Help,
            allow_abbrev=False,
        )
        made.set_defaults(run=run)
        if run is not play:
            made.add_argument("--json", action="store_true", help="write JSON, for programs")
        return made

    seed: dict[str, Any] = {"type": _whole(0, 2**64 - 1), "metavar": "N"}
    file: dict[str, Any] = {"type": _checked(read_path), "metavar": "FILE"}
    trained = "a model from cantstop train, which brings its rules"
    model: dict[str, Any] = {**file, "dest": "model_file", "help": trained}
    threads: dict[str, Any] = {"type": _whole(1, 256), "metavar": "N"}

    sub = command("play", play, "play a game, with people or bots", "Ann Bo expert")
    add = sub.add_argument
    seats = f"a person's name, or a bot: {BOT_NAMES} (default: you against the expert)"
    add("operands", nargs="*", metavar="SEAT", help=seats)
    add("--seed", **seed, help="the same seed gives the same dice")
    add("--real-dice", action="store_true", help="type in every roll, for the bots too")
    add("--save", **file, help="keep the game in this new file as it goes")
    add("--resume", **file, help="go on with a saved game")
    pause = "the pause after a bot's roll (default: 0.6 on a terminal, else 0)"
    add("--delay", type=_decimal(60), metavar="SECONDS", help=pause)
    add("--model", **model)
    _add_rules(sub)

    sub = command("odds", calculate, "work out the chance of a bust", "6 7 8")
    add = sub.add_argument
    where = "where the markers are, as 6 7 8 or 6:1 7:13; or a position (default: every set)"
    add("operands", nargs="*", metavar="COLUMN", help=where)
    rolls = "how many rolls to look ahead (default: 10 for given columns, 3 in the whole table)"
    add("--rolls", type=_whole(1, 100), metavar="N", help=rolls)
    _add_rules(sub)

    sub = command("simulate", compare, "measure bots against each other", "rule28 random --seed 1")
    add = sub.add_argument
    add("operands", nargs="+", metavar="BOT", help=BOT_NAMES)
    games = "how many to play (default: 10,000)"
    add("--games", type=_whole(1, 10**12), default=10_000, metavar="N", help=games)
    add("--seed", **seed, help="the same seed gives the same results")
    add("--threads", **threads, help="default: one for each processor")
    turns = "give up on a game after this many turns (default: 10,000)"
    add("--max-turns", type=_whole(1, 10**6), default=10_000, metavar="N", help=turns)
    add("--model", **model)
    _add_rules(sub)

    sub = command("hint", hint, "rank the options in a position", "-/- p0 - 2,3,4,6")
    add = sub.add_argument
    add(
        "operands",
        nargs="+",
        metavar="POSITION",
        help="in notation, quoted or not; or a saved game",
    )
    add("--model", **model)
    _add_rules(sub)

    sub = command("review", review, "list the costliest decisions of a saved game", "game.json")
    add = sub.add_argument
    add("file", **file, help="a saved game, which holds its own rules")
    top = "how many decisions to list (default: 5)"
    add("--top", type=_whole(1, 10**6), default=5, metavar="N", help=top)
    add("--model", **model)
    _add_variants(sub.add_argument, "a variant of your own that the game uses, as module:Name")

    example = "--variant adjacent-columns --save adjacent.weights"
    sub = command("train", make_model, "train the expert for any rules", example)
    add = sub.add_argument
    add("--save", **file, help="a new file for the model (default: cantstop-model-1.weights)")
    effort = "scales the work; 1, the default, takes a few minutes of one processor"
    add("--effort", type=_decimal(1000), default=1.0, metavar="X", help=effort)
    goal = "to win, the highest score, or the fewest turns (default: win; in solitaire, turns)"
    add("--goal", type=tidy, choices=("win", "score", "turns"), metavar="GOAL", help=goal)
    add("--seed", **seed, help="the same seed gives the same model")
    add("--threads", **threads, help="default: as many as help")
    _add_rules(sub, players=True)
    return parser


def parse(argv: Sequence[str]) -> Namespace:
    parser = build_parser()
    # A position may begin with "-". With a space before it, argparse does not take it for a flag.
    shielded = [f" {word}" if re.match(r"-[/\s]", word) else word for word in argv]
    arguments, strays = parser.parse_known_args(shielded)
    # What argparse leaves over is unknown flags, and operands that come after a flag.
    for word in strays:
        if re.match("--?[^0-9]", word) or arguments.operands is None:
            parser.error(f"unknown argument {quote(word)}: see --help")
        arguments.operands.append(word)
    return arguments


def _add_rules(parser: ArgumentParser, *, players: bool = False) -> None:
    group = parser.add_argument_group("rules")
    board = group.add_mutually_exclusive_group()
    sides = "dice of N sides, on columns of heights 3, 5, 7 and so on (default: 6)"
    board.add_argument("--sides", type=_whole(2, 12), metavar="N", help=sides)
    heights = _checked(lambda text: read_numbers(text, "heights", "3,5,7,5,3"))
    board.add_argument("--heights", type=heights, metavar="H,H,...", help="of columns 2 and up")
    add = group.add_argument
    if players:
        add("--players", type=_whole(1, 6), metavar="N", help="default: 2")
    add("--dice", type=_whole(2, 6), metavar="N", help="how many are rolled (default: 4)")
    add("--markers", type=_whole(1, 8), metavar="N", help="default: 3")
    add("--columns-to-win", type=_whole(1, 23), metavar="N", help="default: 3")
    shared = "on another's token: stack (the default), jump over it, or no_stop there"
    add("--occupied", type=_occupied, choices=_OCCUPIED, metavar="RULE", help=shared)
    _add_variants(
        add,
        f"a house rule; repeat the flag for more: {', '.join(VARIANTS)}, or your own as "
        "module:Name. Settings follow colons, as in head-start:steps=2:columns=6,7,8",
    )


def _add_variants(add: Callable[..., object], summary: str) -> None:
    read = _checked(read_variant)
    add(
        "--variant",
        dest="variants",
        action="append",
        default=[],
        type=read,
        metavar="NAME",
        help=summary,
    )


def _checked(read: Callable[[str], T]) -> Callable[[str], T]:
    """A reader whose messages argparse passes on."""

    def checked(text: str) -> T:
        try:
            return read(text)
        except CantStopError as error:
            raise ArgumentTypeError(str(error)) from error

    return checked


def _whole(low: int, high: int) -> Callable[[str], int]:
    def whole(text: str) -> int:
        """Read ``1000000``, ``1,000,000``, ``1_000_000`` or ``1e6``."""
        form = r"([0-9]{1,30}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,9})(?:e([0-9]{1,2}))?"
        if match := re.fullmatch(form, tidy(text)):
            number: int = int(re.sub("[,_ ]", "", match[1])) * 10 ** int(match[2] or 0)
            if low <= number <= high:
                return number
        raise ArgumentTypeError(f"expected a whole number, {low} to {high:,}, not {quote(text)}")

    return whole


def _decimal(high: int) -> Callable[[str], float]:
    def decimal(text: str) -> float:
        number = tidy(text).replace(",", ".")
        if not re.fullmatch(r"[0-9]*\.?[0-9]+(e-?[0-9])?", number) or float(number) > high:
            raise ArgumentTypeError(f"expected a number, 0 to {high:,}, not {quote(text)}")
        return float(number)

    return decimal


def _occupied(text: str) -> str:
    return next((rule for rule in _OCCUPIED if squeeze(rule) == squeeze(text)), text)
