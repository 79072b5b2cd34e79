"""Environments that were pickled attribute by attribute, with their private classes."""

from typing import Any, NamedTuple

MOVED = {f"cantstop.rl.{name}": __name__ for name in ("_batch", "_episode", "_loop", "_table")}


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


def upgraded_environment(stored: dict[str, Any]) -> dict[str, Any]:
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
