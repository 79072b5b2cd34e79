"""Where a command's rules come from: its flags, a model or a saved game."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from .. import CantStopError, Game, Model, Rules, State
from ._output import counted, quote

_FLAGS = ("sides", "heights", "dice", "markers", "columns_to_win", "occupied")


def read_rules(arguments: Namespace, players: int | None) -> Rules:
    """The model's rules, or else the standard ones, changed by whichever flags were given."""
    fields = _given(arguments)
    if not arguments.model:
        built = [named.build() for named in arguments.variants]
        return Rules(2 if players is None else players, **fields, variants=built)
    rules: Rules = arguments.model.rules
    if players not in (None, rules.players):
        trained = counted(rules.players, "player")
        raise CantStopError(f"{arguments.model_file} was trained for {trained}, not {players}")
    _check_model(arguments, rules.replace(**fields))
    _check_variants(arguments, rules, arguments.model_file)
    return rules


def read_position(arguments: Namespace) -> State:
    text = " ".join(arguments.operands).strip().strip("'")  # cmd.exe passes single quotes on
    return State.parse(text, read_rules(arguments, players=text.count("/") + 1))


def load_game(path: Path, arguments: Namespace) -> Game:
    """A saved game. It holds its rules, so ``--variant`` only supplies the user's classes."""
    if _given(arguments):
        raise CantStopError("a saved game has its own rules: give no flag for them but --variant")
    try:
        game = Game.load(path, [named.kind for named in arguments.variants])
    except CantStopError as error:
        raise CantStopError(f"{path}: {error}") from error
    _check_variants(arguments, game.state.rules, path)
    _check_model(arguments, game.state.rules)
    return game


def load_model(arguments: Namespace) -> Model | None:
    kinds = [named.kind for named in arguments.variants]
    return Model.load(arguments.model_file, kinds) if arguments.model_file else None


def own_variant_flags(arguments: Namespace) -> list[str]:
    """The flags that a later command needs, to open a file with these rules."""
    own = dict.fromkeys(named.name for named in arguments.variants if named.is_own)
    return [word for name in own for word in ("--variant", name)]


def _given(arguments: Namespace) -> dict[str, Any]:
    """The fields of Rules that flags set, but for the variants."""
    values = {flag: getattr(arguments, flag, None) for flag in _FLAGS}
    if sides := values.pop("sides"):
        slope = range(3, 2 * sides + 2, 2)
        values["heights"] = (*slope, *slope[-2::-1])
    return {flag: value for flag, value in values.items() if value is not None}


def _check_variants(arguments: Namespace, saved: Rules, path: Path) -> None:
    for named in arguments.variants:
        if named.kind not in map(type, saved.variants) or named.ready not in (
            None,
            *saved.variants,
        ):
            raise CantStopError(
                f"--variant {quote(named.name)} differs from the rules in {path}: {saved!r}"
            )


def _check_model(arguments: Namespace, rules: Rules) -> None:
    if arguments.model and arguments.model.rules != rules:
        raise CantStopError(
            f"{arguments.model_file} was trained for {arguments.model.rules!r}, not for {rules!r}"
        )
