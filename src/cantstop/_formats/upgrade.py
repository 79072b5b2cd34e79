"""All that knows old data. It brings each old version to the newest, for that one's reader."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from .._base._errors import FormatError

# Modules that old pickles name. Their classes stand here, and importing `rl` lets them be found.
MOVED = [f"cantstop.rl.{name}" for name in ("_batch", "_episode", "_loop", "_table")]


# Dicts of Rules and States, of versions 1 and 2.


def upgrade_rules(fields: dict[str, Any], version: int) -> dict[str, Any]:
    _refuse_later(fields, version, {"dice": 2, "columns": 3, "sides": 3})
    return {"dice": 4, "columns": None, "sides": None} | fields


def upgrade_state(fields: dict[str, Any], version: int) -> dict[str, Any]:
    _refuse_later(fields, version, {"resigned": 2, "must_roll": 3, "interrupted": 3})
    return {"resigned": [], "must_roll": False, "interrupted": None, "ended_in": None} | fields


def _refuse_later(fields: dict[str, Any], version: int, added_in: dict[str, int]) -> None:
    for key, first in added_in.items():
        if key in fields and version < first:
            raise FormatError(f"version {version} has no field {key!r}; that needs version {first}")


def upgrade_state_winners(saved: tuple[int, ...], state: Any) -> tuple[int, ...]:
    """These versions could leave a winner's partners out."""
    has_partners = any(hasattr(variant, "_partners") for variant in state.rules.variants)
    return state.winners if has_partners and set() < set(saved) < set(state.winners) else saved


# Saved games, and pickled events.


def upgrade_game(fields: dict[str, Any], version: int) -> dict[str, Any]:
    """Version 2 added kinds of action, and version 3 optional fields, so the old ones fit as is."""
    return fields | {"version": 3} if version < 3 else fields


def upgrade_winners(event: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1 could leave a winner's partners out of GameOver. Its State has them."""
    winners = event["state"].winners
    return event | {"winners": winners} if set() < set(event["winners"]) < set(winners) else event


# Weights files and pickled models.


_STANDARD = {"hooked": False, "lopsided": False, "flags": False, "independent": False, "scale": 1}
_EMPTY: dict[str, Any] = {"partners": [], "features": [], "routes": []}
_MOST_COLUMNS_IN_VERSION_1 = 15
_DENSE_WEIGHTS = 4392


def upgrade_architecture(saved: object) -> object:
    """Empty routes used to be left out."""
    return {"routes": [], **saved} if isinstance(saved, dict) else saved


def upgrade_model(version: int, take: Callable[[int], bytes]) -> tuple[dict[str, Any], bytes]:
    """The description and the weights of the next model in a file of version 1 or 2.

    Neither kept how the rules behave, nor the size of the weights.
    """
    try:
        saved = _description_1(take) if version == 1 else _description_2(take)
        size = _size_of_weights(saved["rules"], saved["architecture"])
    except FormatError:
        raise
    except (ValueError, TypeError, LookupError, RecursionError):
        raise FormatError(f"its description is not one of version {version}") from None
    return saved | {"behaviour": None}, take(size)


def _description_1(take: Callable[[int], bytes]) -> dict[str, Any]:
    players, markers, to_win, columns = take(4)
    heights = list(take(columns))
    if heights != heights[::-1] or columns > _MOST_COLUMNS_IN_VERSION_1:
        raise FormatError(
            f"version 1 needs a board that is its own mirror image, of at most "
            f"{_MOST_COLUMNS_IN_VERSION_1} columns; these heights are {heights}"
        )
    rules = {"version": 1, "players": players, "heights": heights, "markers": markers}
    return {
        "rules": rules | {"columns_to_win": to_win, "occupied": "stack", "variants": []},
        "architecture": {"goal": "turns" if players == 1 else "win"} | _STANDARD | _EMPTY,
    }


def _description_2(take: Callable[[int], bytes]) -> dict[str, Any]:
    saved = json.loads(take(int.from_bytes(take(4), "little")).decode())
    return {**saved, "architecture": upgrade_architecture(saved["architecture"])}


def _size_of_weights(rules: dict[str, Any], architecture: dict[str, Any]) -> int:
    players, spaces = _count(rules["players"]), sum(map(_count, rules["heights"]))
    rows = 8 * players + spaces * (players + 2 * (players > 1))  # that both networks have
    if architecture["flags"] or architecture["hooked"]:
        rows += 3
    if architecture["hooked"]:
        rows += players * (1 + sum(len(f[2]) + len(f[3]) for f in architecture["features"]))
    if architecture["routes"]:
        rows += 25 * players + 34
    mirrored = not architecture["lopsided"] and rules["heights"] == rules["heights"][::-1]
    return 2 * ((2 * rows + spaces + 30) * (64 if mirrored else 128) + 2 * _DENSE_WEIGHTS)


def _count(number: object) -> int:
    if type(number) is not int or number < 0:
        raise ValueError(number)
    return number


# Pickled solutions.


def upgrade_solution(version: int, stored: tuple[Any, ...]) -> tuple[Any, ...]:
    """Version 1 had no goal, and version 2 no record of how an explored solution's rules behave."""
    lacks_last = version == 1 or (version == 2 and len(stored) > 4)
    return (*stored, None) if lacks_last else stored


# Pickled Results.


def upgrade_results(state: Any) -> Any:
    """Version 1 was a pair of dicts, and its bots moved round by one seat with each game."""
    if not isinstance(state, tuple):
        return state
    match, tally = dict(state[0]), state[1]
    seats = range(len(match["bots"]))
    firsts = seats if match.pop("rotates") else [0]
    match["seatings"] = bytes((first + seat) % len(seats) for first in firsts for seat in seats)
    return {"version": 2, "match": match, "tally": tally, "records": None, "trails": ()}


# Environments that were pickled attribute by attribute, with their private classes.


class Matchup:
    """Takes whatever attributes the pickle has."""


Table = Loop = Matchup


class Episode(NamedTuple):
    position: object
    seed: int
    rolls: int
    seat: int
    opponents: object
    legal: object


class Batch:
    def __init__(
        self, rules: object, opponents: object, seat: object, count: int, step_limit: int
    ) -> None:
        self.form = {"opponents": opponents, "seat": seat, "step_limit": step_limit or None}

    def __setstate__(self, games: list[tuple[Any, ...]]) -> None:
        self.form["games"] = [  # a seat of None is the one that follows from the seed
            (position, seed, rolls, 0, None, streams, steps, ended)
            for position, seed, rolls, steps, ended, streams in games
        ]


def _unpickled_state(game: Any, text: str) -> Any:
    """Pickles of OpenSpiel's states name this, in cantstop.openspiel."""
    return game.deserialize_state(text)


def upgrade_environment(stored: dict[str, Any]) -> dict[str, Any]:
    """An environment's attributes, with its private parts in the form of version 2."""
    if "_form" in stored:
        return stored
    rest = dict(stored)
    upgrade = _vector if "_games" in rest else _pettingzoo if "possible_agents" in rest else _single
    form = upgrade(rest)
    # Its spaces, and the models trained on it, have the observations of its own day.
    return rest | {"_form": form | {"version": 2, "encoding": form["encoding"]._narrowed()}}


def _single(rest: dict[str, Any]) -> dict[str, Any]:
    rest.setdefault("_keys", None)
    episode = rest.pop("_episode")
    return _matchup(rest) | {"episode": episode and _episode(episode)}


def _vector(rest: dict[str, Any]) -> dict[str, Any]:
    rest.setdefault("_keys", None)
    games, encoding = rest.pop("_games"), rest.pop("_encoding")
    if isinstance(games, Batch):
        return games.form | {"encoding": encoding, "compiled": True}
    loop = vars(games)
    saved = [
        (*_episode(episode), int(loop["_steps"][index]), bool(loop["_ended"][index]))
        for index, episode in sorted(loop["_episodes"].items())
    ]
    return _matchup(loop) | {"step_limit": loop["_step_limit"], "compiled": False, "games": saved}


def _pettingzoo(rest: dict[str, Any]) -> dict[str, Any]:
    seed = rest.pop("_seed")
    course = (rest.pop("position"), seed, rest.pop("_rolls"), 0) if "position" in rest else None
    return {"encoding": rest.pop("encoding"), "course": course, "is_seeded": course is not None}


def _matchup(attributes: dict[str, Any]) -> dict[str, Any]:
    return dict(vars(attributes.pop("_matchup" if "_matchup" in attributes else "_table")))


def _episode(old: Episode) -> tuple[object, ...]:
    return old.position, old.seed, old.rolls, 0, old.seat, old.opponents
