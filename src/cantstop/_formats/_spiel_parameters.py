"""Rules as the parameters of an OpenSpiel game: numbers, and text without commas or brackets."""

import json
import zlib
from collections.abc import Mapping
from threading import Lock
from typing import Any, SupportsIndex
from urllib.parse import quote, unquote

from .._base._arguments import bounded
from .._base._errors import FormatError, show
from .._core._core import Rules, dice_groups
from .._core.hooks._variant import Variant
from ._dicts import shipped_variants

HORIZON = 10_000

_MAX_HORIZON = 10**9  # OpenSpiel doubles it in a C int
_NONE = "none"  # OpenSpiel 1.6 cannot read an empty parameter
# These are left out of a game's name while they have these values.
_RARE = {"dice": Rules().dice, "groups": _NONE, "columns": _NONE, "sides": 0, "max_turns": 0}

# OpenSpiel rebuilds a game from its name and parameters alone, and these can only name a class.
_classes: dict[str, dict[str, type[Variant]]] = {}  # by variant_id, and then by tag
_lock = Lock()


def checked_limits(horizon: SupportsIndex, max_turns: SupportsIndex) -> tuple[int, int]:
    return (
        bounded(horizon, "horizon", 1, _MAX_HORIZON),
        bounded(max_turns, "max_turns", 0, _MAX_HORIZON),
    )


def parameters_of(rules: Rules, horizon: int, max_turns: int) -> dict[str, int | str]:
    """From now on, `read_rules` knows the classes of these rules."""
    groups = dice_groups(rules)
    is_usual = tuple(rules.columns) == tuple(range(2, 2 * rules.sides + 1))
    saved = zip(rules.variants, rules.to_dict()["variants"], strict=True)
    return {
        "players": rules.players,
        "heights": _spaced(rules.heights),
        "markers": rules.markers,
        "columns_to_win": rules.columns_to_win,
        "occupied": rules.occupied,
        "dice": sum(groups),
        "groups": _spaced(groups if len(groups) > 1 else ()),
        "columns": _spaced(() if is_usual else rules.columns),
        "sides": 0 if is_usual else rules.sides,
        "variants": _spaced([_variant_text(type(variant), each) for variant, each in saved]),
        "horizon": horizon,
        "max_turns": max_turns,
    }


def named(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that stand in a game's name."""
    return {name: each for name, each in parameters.items() if _RARE.get(name) != each}


def read_rules(parameters: Mapping[str, Any]) -> Rules:
    given = {**_RARE, **parameters}
    try:
        heights, groups, columns = (
            [int(word) for word in _words(given[name])] for name in ("heights", "groups", "columns")
        )
        texts = [(*text.split(":", 2), "", "")[:3] for text in _words(given["variants"])]
        variants = [
            {"id": unquote(name), "fields": json.loads(unquote(fields) or "{}")}
            for name, fields, _ in texts
        ]
    except (ValueError, RecursionError) as error:
        raise FormatError(
            f"cannot read the parameters {show(parameters)}: heights, groups and columns are "
            f"numbers and variants are names, all separated by spaces ({error})"
        ) from None
    if groups and given["dice"] not in (sum(groups), _RARE["dice"]):
        raise FormatError(f"the groups {show(groups)} do not add up to {given['dice']} dice")
    rules = Rules(
        **{name: given[name] for name in ("players", "markers", "columns_to_win", "occupied")},
        heights=heights,
        dice=groups or given["dice"],
        columns=columns or None,
        sides=given["sides"] or None,
    )
    classes = [cls for name, _, tag in texts if (cls := _class_named(unquote(name), tag))]
    return Rules.from_dict(rules.to_dict() | {"variants": variants}, classes) if texts else rules


def _spaced(items: Any) -> str:
    return " ".join(map(str, items)) or _NONE


def _words(text: str) -> list[str]:
    return [] if text == _NONE else text.split()


def _variant_text(cls: type[Variant], saved: Mapping[str, Any]) -> str:
    fields = json.dumps(saved["fields"], separators=(",", ":")) if saved["fields"] else ""
    text = f"{quote(saved['id'], safe='')}:{quote(fields, safe='')}"
    return text if cls is shipped_variants().get(saved["id"]) else f"{text}:{_tag_of(cls)}"


def _tag_of(cls: type[Variant]) -> str:
    """What tells a class from its namesakes: where it is written, and which of those it is."""
    place = f"{cls.__module__.replace('__mp_main__', '__main__')}.{cls.__qualname__}"
    stem = tag = f"{zlib.crc32(place.encode()):08x}"
    with _lock:
        known = _classes.setdefault(cls.variant_id, {})
        count = 1
        while known.setdefault(tag, cls) is not cls:
            count += 1
            tag = f"{stem}.{count}"
    return tag


def _class_named(name: str, tag: str) -> type[Variant] | None:
    """None leaves it to the shipped variants."""
    known = dict(_classes.get(name, {}))
    if tag and tag not in known:
        raise FormatError(
            f"this process does not know the class of the variant {show(name)} that the game was "
            "made with: pass its rules to cantstop.openspiel.game_for first"
        )
    if tag or name in shipped_variants():
        return known.get(tag)
    if len(known) > 1:
        raise FormatError(
            f"{len(known)} classes of variant are named {show(name)}: make the game with "
            "cantstop.openspiel.game_for"
        )
    return next(iter(known.values()), None)
