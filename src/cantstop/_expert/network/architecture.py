"""All that decides the shape of a model's networks, besides the rules."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from ..._base._errors import FormatError, show
from ..._core._core import Rules
from ._network import GOALS, LARGEST, MOST_FEATURES, MOST_LEVELS, are_routes

MOST_LABELS = 64


class Feature(NamedTuple):
    """One value in ``State.data``, and what the networks can tell apart in it."""

    key: str
    path: tuple[int, ...]  # the indices that lead to it, if it lies in a tuple; below 0, a question
    numbers: tuple[int, ...]  # ascending; one that lies between two is a blend of them
    labels: tuple[str | None, ...]  # None stands for "" and () too


@dataclass(frozen=True)
class Architecture:
    goal: str
    hooked: bool = False  # the networks see whose turn it is, and the features
    lopsided: bool = False  # the hooks treat a column unlike the opposite one
    flags: bool = False  # they are told when a stop is barred or unusual
    independent: bool = False  # rivals often share a win
    partners: tuple[tuple[int, ...], ...] = ()  # players who always win together
    scale: int = 1  # of the scores
    features: tuple[Feature, ...] = ()
    routes: tuple[tuple[int, ...], ...] = ()  # the sets of columns that win, if not the usual ones

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def default_goal(rules: Rules) -> str:
    return "turns" if rules.players == 1 else "win"


def read_architecture(saved: object, rules: Rules) -> Architecture:
    """The inverse of `to_dict`, for what JSON has made of it."""
    names = Architecture.__dataclass_fields__.keys()
    if not isinstance(saved, dict) or saved.keys() != names:
        raise FormatError(f"the architecture must have the fields {', '.join(names)}")
    partners = tuple(_items(side, int) for side in _items(saved["partners"], list))
    features = tuple(map(_feature, _items(saved["features"], list)))
    routes = tuple(_items(route, int) for route in _items(saved["routes"], list))
    seats = [player for side in partners for player in side]
    switches = "hooked", "lopsided", "flags", "independent"
    valid = {
        "goal": saved["goal"] in GOALS and (saved["goal"] != "turns" or rules.players == 1),
        **{name: type(saved[name]) is bool for name in switches},
        "partners": len(seats) == len(set(seats) & set(range(rules.players))),
        "scale": type(saved["scale"]) is int and 1 <= saved["scale"] <= LARGEST,
        "features": len({each[:2] for each in features}) == len(features) <= MOST_FEATURES,
        "routes": (not routes or saved["hooked"] is True) and are_routes(routes, rules),
    }
    for name, holds in valid.items():
        if not holds:
            raise FormatError(f"the architecture cannot have {name} {show(saved[name])}")
    return Architecture(**{**saved, "partners": partners, "features": features, "routes": routes})


def _feature(saved: list[Any]) -> Feature:
    if len(saved) == len(Feature._fields) and type(saved[0]) is str:
        path, numbers = _items(saved[1], int), _items(saved[2], int)
        labels = _items(saved[3], str, type(None))
        if (
            len(numbers) <= MOST_LEVELS
            and len(labels) <= MOST_LABELS
            and all(abs(number) <= LARGEST for number in numbers)
            and all(lower < higher for lower, higher in pairwise(numbers))
        ):
            return Feature(saved[0], path, numbers, labels)
    raise FormatError(f"the architecture cannot have the feature {show(saved)}")


def _items(saved: object, *kinds: type) -> tuple[Any, ...]:
    if not isinstance(saved, list) or any(type(item) not in kinds for item in saved):
        raise FormatError(f"the architecture needs a list of {kinds[0].__name__}: {show(saved)}")
    return tuple(saved)
