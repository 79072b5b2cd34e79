"""Every command and flag."""

import re
import textwrap
from argparse import ArgumentParser, HelpFormatter, Namespace
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NoReturn

from .. import CantStopError, __version__, vector_path
from ._balance import balance
from ._bots import BOT_NAMES
from ._hint import hint
from ._odds import calculate
from ._output import Screen, quote
from ._play import play
from ._reading import read_numbers, tidy
from ._review import review
from ._simulate import compare
from ._train import make_model
from ._values import FILE, MODEL, OCCUPIED, SEED, THREADS, checked, decimal, occupied, whole
from ._variants import VARIANTS, read_variant

_ROLLOUT_GAMES = 500
_DEEP = "search each turn to its end, and solve small endgames"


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

    sub = command("play", play, "play a game, with people or bots", "Ann Bo expert")
    add = sub.add_argument
    seats = f"a person's name, or a bot: {BOT_NAMES} (default: you against the expert)"
    add("operands", nargs="*", metavar="SEAT", help=seats)
    add("--seed", **SEED, help="the same seed gives the same dice")
    add("--real-dice", action="store_true", help="type in every roll, for the bots too")
    add("--save", **FILE, help="keep the game in this new file as it goes")
    add("--resume", **FILE, help="go on with a saved game")
    pause = "the pause after a bot's roll (default: 0.6 on a terminal, else 0)"
    add("--delay", type=decimal(60), metavar="SECONDS", help=pause)
    add("--model", **MODEL)
    _add_rules(sub)

    sub = command("odds", calculate, "work out the chance of a bust", "6 7 8")
    add = sub.add_argument
    where = "where the markers are, as 6 7 8 or 6:1 7:13; or a position (default: every set)"
    add("operands", nargs="*", metavar="COLUMN", help=where)
    rolls = "how many rolls to look ahead (default: 10 for given columns, 3 in the whole table)"
    add("--rolls", type=whole(1, 100), metavar="N", help=rolls)
    _add_rules(sub)

    sub = command("simulate", compare, "measure bots against each other", "rule28 random --seed 1")
    add = sub.add_argument
    add("operands", nargs="+", metavar="BOT", help=BOT_NAMES)
    games = "how many to play (default: 10,000)"
    add("--games", type=whole(1, 10**12), default=10_000, metavar="N", help=games)
    add("--seed", **SEED, help="the same seed gives the same results")
    add("--threads", **THREADS, help="default: one for each processor")
    turns = "give up on a game after this many turns (default: 10,000)"
    add("--max-turns", type=whole(1, 10**6), default=10_000, metavar="N", help=turns)
    add("--model", **MODEL)
    _add_rules(sub)

    sub = command("hint", hint, "rank the options in a position", "-/- p0 - 2,3,4,6")
    add = sub.add_argument
    position = "in notation, quoted or not; or a saved game"
    add("operands", nargs="+", metavar="POSITION", help=position)
    method = sub.add_mutually_exclusive_group().add_argument
    method("--deep", action="store_true", help=_DEEP)
    rollout = f"play each option out, so many times (default: {_ROLLOUT_GAMES})"
    method("--rollout", nargs="?", type=whole(1, 10**7), metavar="GAMES", help=rollout)
    add("--seed", **SEED, help="the same seed gives the same rollout")
    add("--threads", **THREADS, help="for a rollout (default: as many as help)")
    add("--model", **MODEL)
    _add_rules(sub)

    sub = command("review", review, "show the luck and the mistakes in a saved game", "game.json")
    add = sub.add_argument
    add("file", **FILE, help="a saved game, which holds its own rules")
    top = "how many decisions to list (default: 5)"
    add("--top", type=whole(1, 10**6), default=5, metavar="N", help=top)
    add("--deep", action="store_true", help=_DEEP)
    add("--model", **MODEL)
    _add_variants(sub.add_argument, "a variant of your own that the game uses, as module:Name")

    example = "--variant adjacent-columns --save adjacent.weights"
    sub = command("train", make_model, "train the expert for any rules", example)
    add = sub.add_argument
    add("--save", **FILE, help="a new file for the model (default: cantstop-model-1.weights)")
    add("--seed", **SEED, help="the same seed gives the same model")
    _add_training(sub)

    summary = "measure how fair and interesting some rules are, training for them if need be"
    sub = command("balance", balance, summary, "--variant extra-turn --html report.html")
    add = sub.add_argument
    add("--html", **FILE, help="also write a page with charts to this new file")
    games = "how many to play (default: 5,000, or 500 under a variant in Python)"
    add("--games", type=whole(1, 10**7), metavar="N", help=games)
    add("--seed", **SEED, help="the same seed gives the same figures")
    add("--model", **MODEL)
    add("--save", **FILE, help="keep the model that is trained in this new file")
    _add_training(sub)
    return parser


def parse(argv: Sequence[str]) -> Namespace:
    parser = build_parser()
    # A position may begin with "-". With a space before it, argparse does not take it for a flag.
    shielded = [f" {word}" if re.match(r"-[/\s]", word) else word for word in argv]
    # Nor may an operand be taken for the number of games, which --rollout can do without.
    for place, (word, following) in enumerate(pairwise([*shielded, ""])):
        if word == "--rollout" and not re.fullmatch("[0-9][0-9,_e]*", tidy(following)):
            shielded[place] = f"--rollout={_ROLLOUT_GAMES}"
    arguments, strays = parser.parse_known_args(shielded)
    # What argparse leaves over is unknown flags, and operands that come after a flag.
    for word in strays:
        if re.match("--?[^0-9]", word) or arguments.operands is None:
            parser.error(f"unknown argument {quote(word)}: see --help")
        arguments.operands.append(word)
    return arguments


def _add_training(parser: ArgumentParser) -> None:
    add = parser.add_argument
    effort = "scales the training; 1, the default, takes a few minutes of one processor"
    add("--effort", type=decimal(1000), default=1.0, metavar="X", help=effort)
    goal = "win, the highest score, or the fewest turns (default: win; in solitaire, turns)"
    add("--goal", type=tidy, choices=("win", "score", "turns"), metavar="GOAL", help=goal)
    add("--threads", **THREADS, help="default: as many as help")
    _add_rules(parser, players=True)


def _add_rules(parser: ArgumentParser, *, players: bool = False) -> None:
    group = parser.add_argument_group("rules")
    board = group.add_mutually_exclusive_group()
    sides = "dice of N sides, on columns of heights 3, 5, 7 and so on (default: 6)"
    board.add_argument("--sides", type=whole(2, 12), metavar="N", help=sides)
    heights = checked(lambda text: read_numbers(text, "heights", "3,5,7,5,3"))
    board.add_argument("--heights", type=heights, metavar="H,H,...", help="of columns 2 and up")
    add = group.add_argument
    if players:
        add("--players", type=whole(1, 6), metavar="N", help="default: 2")
    add("--dice", type=whole(2, 6), metavar="N", help="how many are rolled (default: 4)")
    add("--markers", type=whole(1, 8), metavar="N", help="default: 3")
    add("--columns-to-win", type=whole(1, 23), metavar="N", help="default: 3")
    shared = "on another's token: stack (the default), jump over it, or no_stop there"
    add("--occupied", type=occupied, choices=OCCUPIED, metavar="RULE", help=shared)
    _add_variants(
        add,
        f"a house rule; repeat the flag for more: {', '.join(VARIANTS)}, or your own as "
        "module:Name. Settings follow colons, as in head-start:steps=2:columns=6,7,8",
    )


def _add_variants(add: Callable[..., object], summary: str) -> None:
    read = checked(read_variant)
    add(
        "--variant",
        dest="variants",
        action="append",
        default=[],
        type=read,
        metavar="NAME",
        help=summary,
    )
