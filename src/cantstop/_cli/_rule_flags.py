"""Where a command's rules come from: its flags, the user's module, a model or a saved game."""

import re
from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .. import CantStopError, Game, Model, Rules, State, Variant
from ._importing import is_reference, load, reporting
from ._output import counted, quote
from ._reading import tidy
from ._variant_flag import VARIANTS

FIELDS = ("sides", "heights", "columns", "dice", "markers", "columns_to_win", "occupied")


class OwnRules(NamedTuple):
    """What ``--rules`` names."""

    name: str
    rules: Rules

    def are(self, other: Rules) -> bool:
        """Whether these are the other rules, at a table of their size."""
        try:
            return self.rules.replace(players=other.players) == other
        except CantStopError:
            return False


def read_own_rules(text: str) -> OwnRules:
    """Read ``module:Name``: a Rules, or a function that makes one."""
    if not is_reference(text):
        raise CantStopError(f"expected module:Name, such as house:RULES, not {quote(text)}")
    found = load(text)
    if isinstance(found, Variant) or (isinstance(found, type) and issubclass(found, Variant)):
        raise CantStopError(f"{quote(text)} is a variant: give it as --variant")
    if callable(found):
        with reporting(f"cannot load {quote(text)}"):
            found = found()
    if not isinstance(found, Rules):
        raise CantStopError(f"{quote(text)} is a {type(found).__name__}, not a cantstop.Rules")
    return OwnRules(text.strip(), found)


def usual_players(arguments: Namespace) -> int:
    source = arguments.model or arguments.rules
    return int(source.rules.players) if source else 2


def read_rules(arguments: Namespace, players: int | None = None) -> Rules:
    """The model's rules; or else the user's or the standard ones, changed by the other flags."""
    fields = _given(arguments)
    if not arguments.model:
        base: Rules = arguments.rules.rules if arguments.rules else Rules()
        variants = [*base.variants, *(named.build() for named in arguments.variants)]
        return _changed(base, fields | {"players": players or base.players, "variants": variants})
    rules: Rules = arguments.model.rules
    if players not in (None, rules.players):
        trained = counted(rules.players, "player")
        raise CantStopError(f"{arguments.model_file} was trained for {trained}, not {players}")
    _check_model(arguments, _changed(rules, fields))
    _check_named(arguments, {arguments.model_file: rules})
    return rules


def read_position(text: str, arguments: Namespace) -> State:
    text = text.strip().strip("'")  # cmd.exe passes single quotes on
    tokens = re.split(r"\bp[0-9]", tidy(text))[0]
    return State.parse(text, read_rules(arguments, players=tokens.count("/") + 1))


def load_games(paths: Sequence[Path], arguments: Namespace) -> dict[Path, Game]:
    """Saved games. They hold their rules, so the flags only supply the user's classes."""
    if _given(arguments):
        raise CantStopError(
            "a saved game has its own rules: give no flag for them but --variant or --rules"
        )
    games = {}
    for path in paths:
        try:
            games[path] = Game.load(path, _classes(arguments))
            _check_model(arguments, games[path].state.rules)
        except CantStopError as error:
            raise CantStopError(f"{path}: {error}") from error
    _check_named(arguments, {path: game.state.rules for path, game in games.items()})
    return games


def load_game(path: Path, arguments: Namespace) -> Game:
    return load_games([path], arguments)[path]


def load_model(arguments: Namespace) -> Model | None:
    return Model.load(arguments.model_file, _classes(arguments)) if arguments.model_file else None


def own_flags(arguments: Namespace, rules: Rules) -> list[str]:
    """The flags that a later command needs, to open a file with these rules."""
    if arguments.rules and arguments.rules.are(rules):
        return ["--rules", arguments.rules.name]
    names = {named.kind: named.name for named in arguments.variants}
    own = [kind for kind in map(type, rules.variants) if kind not in VARIANTS.values()]
    spelt = (names.get(kind, f"{kind.__module__}:{kind.__qualname__}") for kind in own)
    return [word for name in dict.fromkeys(spelt) for word in ("--variant", name)]


def _classes(arguments: Namespace) -> list[type[Variant]]:
    listed = arguments.rules.rules.variants if arguments.rules else ()
    return list(dict.fromkeys([*map(type, listed), *(named.kind for named in arguments.variants)]))


def _given(arguments: Namespace) -> dict[str, Any]:
    """The fields of Rules that flags set, but for the players and the variants."""
    values = {flag: getattr(arguments, flag, None) for flag in FIELDS}
    return {flag: value for flag, value in values.items() if value is not None}


def _changed(rules: Rules, fields: dict[str, Any]) -> Rules:
    """Without ``--columns``, the sides set the heights, and the heights set the sides."""
    if "sides" in fields and "columns" not in fields:
        if "heights" in fields:
            raise CantStopError("--sides is not allowed with --heights, unless there is --columns")
        slope = range(3, 2 * fields["sides"] + 2, 2)
        fields = fields | {"heights": (*slope, *slope[-2::-1]), "columns": None}
    return rules.replace(**fields)


def _check_named(arguments: Namespace, saved: Mapping[Path, Rules]) -> None:
    """Refuse a ``--variant`` or ``--rules`` that none of some files has, as it would do nothing."""
    variants = [variant for rules in saved.values() for variant in rules.variants]
    unused = [
        f"--variant {quote(named.name)}"
        for named in arguments.variants
        if not any(map(named.fits, variants))
    ]
    if arguments.rules and not any(map(arguments.rules.are, saved.values())):
        unused.append(f"--rules {quote(arguments.rules.name)}")
    if unused:
        path, rules = next(iter(saved.items()))
        raise CantStopError(f"{unused[0]} differs from the rules in {path}: {rules!r}")


def _check_model(arguments: Namespace, rules: Rules) -> None:
    if arguments.model and arguments.model.rules != rules:
        raise CantStopError(
            f"{arguments.model_file} was trained for {arguments.model.rules!r}, not for {rules!r}"
        )
