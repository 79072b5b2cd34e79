"""Every command and flag."""

import re
import textwrap
from argparse import ArgumentParser, HelpFormatter, Namespace
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NoReturn

from .. import CantStopError, __version__, vector_path
from ._bot_names import BOT_NAMES
from ._output import Screen
from ._reading import tidy
from ._rule_flags import read_own_rules
from ._sweep_flag import read_sweep
from ._values import FILE, MODEL, OCCUPIED, RULE_READERS, SEED, THREADS, checked, decimal, whole
from ._variant_flag import VARIANTS, read_variant
from .commands._balance_command import balance
from .commands._hint_command import hint
from .commands._odds_command import calculate
from .commands._play_command import play
from .commands._review_command import review
from .commands._simulate_command import compare
from .commands._tournament_command import rate
from .commands._train_command import make_model

_ROLLOUT_GAMES = 500
_UNSET: dict[str, object] = {"operands": (), "variants": (), "sweeps": ()}
_UNSET |= {"rules": None, "model_file": None}  # for the commands that lack these flags


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CantStopError(message if len(message) <= 400 else message[:397] + "...")


class _Help(HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        return textwrap.wrap(text, width, break_on_hyphens=False)  # variants' names stay whole


def build_parser() -> ArgumentParser:
    """The whole command line."""
    return _parsers()[0]


def _parsers() -> tuple[ArgumentParser, Mapping[str, ArgumentParser]]:
    """That, and each command's own parser by its name."""
    parser = _Parser(
        prog="cantstop",
        description="Play and study Can't Stop, Sid Sackson's dice game.",
        epilog="Try: cantstop play",
        allow_abbrev=False,
    )
    version = f"cantstop {__version__} (vector path: {vector_path()})"
    parser.add_argument("--version", action="version", version=version)
    parser.set_defaults(run=lambda arguments, screen: parser.print_help(screen.file))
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
    origin = sub.add_mutually_exclusive_group().add_argument
    origin("--resume", **FILE, help="go on with a saved game")
    origin("--start", metavar="POSITION", help="begin at a position, given in notation and quoted")
    pause = "the pause after a bot's roll (default: 0.6 on a terminal, else 0)"
    add("--delay", type=decimal(60), metavar="SECONDS", help=pause)
    add("--model", **MODEL)
    _add_rules(sub)

    sub = command("odds", calculate, "work out the chance of a bust", "6 7 8")
    add = sub.add_argument
    where = "where the markers are, as 6 7 8 or 6:1 7:13; or a position (default: every set)"
    add("operands", nargs="*", metavar="COLUMN", help=where)
    rolls = (
        "how many to look ahead (default: 10; 3 in the table, or with a free marker or a variant)"
    )
    add("--rolls", type=whole(1, 100), metavar="N", help=rolls)
    _add_rules(sub)

    sub = command("simulate", compare, "measure bots against each other", "rule28 random --seed 1")
    add = sub.add_argument
    add("operands", nargs="+", metavar="BOT", help=BOT_NAMES)
    games = "how many to play (default: 10,000)"
    add("--games", type=whole(1, 10**12), default=10_000, metavar="N", help=games)
    add("--seed", **SEED, help="the same seed gives the same results")
    add("--threads", **THREADS, help="default: one for each processor")
    _add_dask(sub)
    turns = "give up on a game after this many turns (default: 10,000)"
    add("--max-turns", type=whole(1, 10**6), default=10_000, metavar="N", help=turns)
    add("--model", **MODEL)
    _add_rules(sub)

    summary = "rate bots, by playing every pair of them"
    sub = command("tournament", rate, summary, "rule28 glenn expert --games 1000")
    add = sub.add_argument
    add("operands", nargs="+", metavar="BOT", help=f"two or more: {BOT_NAMES}")
    games = "how many each pair plays (default: 1,000)"
    add("--games", type=whole(1, 10**12), default=1000, metavar="N", help=games)
    luck = "take the luck of the dice off each result, for smaller errors"
    add("--remove-luck", action="store_true", help=luck)
    add("--html", **FILE, help="also write a page with a chart to this new file")
    add("--seed", **SEED, help="the same seed gives the same results")
    add("--threads", **THREADS, help="default: one for each processor")
    _add_dask(sub)
    add("--model", **MODEL)
    _add_rules(sub, players=True)

    sub = command("hint", hint, "rank the options in a position", "-/- p0 - 2,3,4,6")
    add = sub.add_argument
    position = "in notation, quoted or not; or a saved game"
    add("operands", nargs="+", metavar="POSITION", help=position)
    method = sub.add_mutually_exclusive_group().add_argument
    _add_depth(method)
    rollout = f"play each option out, so many times (default: {_ROLLOUT_GAMES})"
    method("--rollout", nargs="?", type=whole(1, 10**7), metavar="GAMES", help=rollout)
    add("--seed", **SEED, help="the same seed gives the same rollout")
    add("--threads", **THREADS, help="for a rollout (default: as many as help)")
    add("--model", **MODEL)
    _add_rules(sub)

    sub = command("review", review, "show the luck and the mistakes in saved games", "game.json")
    add = sub.add_argument
    add("files", nargs="+", **FILE, help="saved games; several are summed up by player's name")
    top = "how many decisions to list (default: 5)"
    add("--top", type=whole(1, 10**6), default=5, metavar="N", help=top)
    _add_depth(sub.add_mutually_exclusive_group().add_argument)
    add("--threads", **THREADS, help="default: as many as help")
    add("--model", **MODEL)
    _add_own(add, "a variant of your own that a game uses, as module:Name")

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
    swept = (
        "compare settings, as in markers=2..4 or head-start:steps=0,2,4; repeat the flag for "
        "every combination"
    )
    read = checked(read_sweep)
    add("--sweep", dest="sweeps", action="append", type=read, metavar="FIELD=VALUES", help=swept)
    _add_dask(sub)
    _add_training(sub)
    return parser, commands.choices


def parse(argv: Sequence[str]) -> Namespace:
    parser, commands = _parsers()
    # A position may begin with "-". With a space before it, argparse does not take it for a flag.
    shielded = [f" {word}" if re.match(r"-[/\s]", word) else word for word in argv]
    # Nor may an operand be taken for the number of games, which --rollout can do without.
    for place, (word, following) in enumerate(pairwise([*shielded, ""])):
        if word == "--rollout" and not re.fullmatch("[0-9][0-9,_e]*", tidy(following)):
            shielded[place] = f"--rollout={_ROLLOUT_GAMES}"
    if shielded and shielded[0] in commands:  # argparse cannot intermix through subcommands
        arguments = commands[shielded[0]].parse_intermixed_args(shielded[1:])
    else:
        arguments = parser.parse_args(shielded)
    for name, unset in _UNSET.items():
        setattr(arguments, name, getattr(arguments, name, None) or unset)
    return arguments


def _add_depth(add: Callable[..., object]) -> None:
    deep = "search each turn to its end (the default, where the rules allow)"
    add("--deep", action="store_true", default=None, help=deep)
    quick = "look only one action ahead"
    add("--quick", dest="deep", action="store_false", default=None, help=quick)


def _add_dask(parser: ArgumentParser) -> None:
    parser.add_argument("--dask", metavar="ADDRESS", help="play on the cluster of this scheduler")


def _add_training(parser: ArgumentParser) -> None:
    add = parser.add_argument
    effort = "scales the training; 1, the default, takes a few minutes of one processor"
    add("--effort", type=decimal(1000), default=1.0, metavar="X", help=effort)
    goal = "win, the highest score, or the fewest turns (default: win; in solitaire, turns)"
    add("--goal", type=tidy, choices=("win", "score", "turns"), metavar="GOAL", help=goal)
    add("--threads", **THREADS, help="default: as many as help")
    _add_rules(parser, players=True)


def _add_rules(parser: ArgumentParser, *, players: bool = False) -> None:
    add = parser.add_argument_group("rules").add_argument

    def field(name: str, metavar: str, summary: str, **more: Any) -> None:
        flag = f"--{name.replace('_', '-')}"
        add(flag, type=RULE_READERS[name], metavar=metavar, help=summary, **more)

    if players:
        field("players", "N", "default: 2")
    field("sides", "N", "dice of N sides, on columns of heights 3, 5, 7 and so on (default: 6)")
    field("heights", "H,H,...", "of columns 2 and up, or of --columns")
    field("columns", "C,C,...", "other columns, such as 3..18, each with one of --heights")
    field("dice", "N", "how many are rolled, or groups such as 3,1 for a die apart (default: 4)")
    field("markers", "N", "default: 3")
    field("columns_to_win", "N", "default: 3")
    shared = "on another's token: stack (the default), jump over it, or no_stop there"
    field("occupied", "RULE", shared, choices=OCCUPIED)
    _add_own(
        add,
        f"a house rule; repeat the flag for more: {', '.join(VARIANTS)}, or your own as "
        "module:Name. Settings follow colons, as in head-start:steps=2:columns=6,7,8",
    )


def _add_own(add: Callable[..., object], summary: str) -> None:
    rules = "a Rules object of your own, or a function that makes one"
    add("--rules", type=checked(read_own_rules), metavar="MODULE:NAME", help=rules)
    read = checked(read_variant)
    add(
        "--variant",
        dest="variants",
        action="append",
        type=read,
        metavar="NAME",
        help=summary,
    )
