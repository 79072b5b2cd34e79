"""Where a command's rules come from: its flags, a position or a saved game."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .. import CantStopError, Game, Rules, State
from ._output import quote

_FLAGS = ("sides", "heights", "dice", "markers", "columns_to_win", "occupied")


def read_rules(arguments: Namespace, players: int) -> Rules:
    """The standard rules, changed by whichever flags were given."""
    fields = _given(arguments)
    if sides := fields.pop("sides", None):
        slope = range(3, 2 * sides + 2, 2)
        fields["heights"] = (*slope, *slope[-2::-1])
    return Rules(players, **fields, variants=[named.build() for named in arguments.variants])


def read_position(arguments: Namespace) -> State:
    text = " ".join(arguments.operands).strip().strip("'")  # cmd.exe passes single quotes on
    return State.parse(text, read_rules(arguments, players=text.count("/") + 1))


def load_game(path: Path, arguments: Namespace) -> Game:
    """A saved game. It holds its rules, so ``--variant`` only supplies the user's classes."""
    if _given(arguments):
        raise CantStopError("a saved game has its own rules: give no flag for them but --variant")
    with _opening(path):
        game = Game.load(path, [named.kind for named in arguments.variants])
    saved = game.state.rules.variants
    for named in arguments.variants:
        if named.kind not in map(type, saved) or named.ready not in (None, *saved):
            raise CantStopError(
                f"a saved game has its own rules, and --variant {quote(named.name)} differs "
                f"from those of {path}"
            )
    return game


def _given(arguments: Namespace) -> dict[str, Any]:
    values = {flag: getattr(arguments, flag, None) for flag in _FLAGS}
    return {flag: value for flag, value in values.items() if value is not None}


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    """Have errors name the file, and the flag in place of the library's argument."""
    try:
        yield
    except CantStopError as error:
        advice = "pass its class in variant_types", "name its class with --variant module:Name"
        raise CantStopError(f"{path}: {str(error).replace(*advice)}") from error
