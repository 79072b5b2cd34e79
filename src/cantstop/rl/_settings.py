"""The arguments that the environments share. Each has a form that JSON can hold."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces

from .. import bots
from .._base._arguments import bounded, integer, sequence
from .._base._errors import CantStopError, show
from .._core._core import Rules
from .._core._limits import MAX_PLAYERS, MAX_SEED
from .._formats._data import whole
from .._play._bot_protocol import check_bot
from ..encoding import Encoding
from ._episodes import Bytes, Matchup

MAX_EPISODE_STEPS = 10_000
MOST_STEPS = 2**31 - 1
SEEDS = MAX_SEED + 1

RulesArgument: TypeAlias = Rules | Mapping[str, Any] | None
Opponents: TypeAlias = Sequence[bots.Bot | str]
MaskArgument: TypeAlias = bool | Sequence[str]
Keys: TypeAlias = tuple[str, str] | None  # of the observation and of the mask, if in one dict


def checked_rules(rules: RulesArgument, players: int = Rules().players) -> Rules:
    """`players` is the default. A dict without a version holds the arguments of Rules."""
    if isinstance(rules, Rules):
        return rules
    if rules is not None and not isinstance(rules, Mapping):
        raise TypeError(f"rules must be a Rules, a dict or None, not {show(rules)}")
    if rules and "version" in rules:
        return Rules.from_dict(rules)
    fields: dict[str, Any] = {
        name: [*map(whole, value)] if isinstance(value, list) else whole(value)
        for name, value in (rules or {}).items()
    }
    if "variants" in fields:
        saved = Rules().to_dict() | {"variants": fields["variants"]}
        fields["variants"] = Rules.from_dict(saved).variants
    return Rules(players).replace(**fields)


def checked_matchup(
    rules: RulesArgument, opponents: Opponents, seat: SupportsIndex | None
) -> Matchup:
    given = sequence(opponents, "opponents", MAX_PLAYERS)
    if len(given) >= MAX_PLAYERS:
        raise CantStopError(f"there can be at most {MAX_PLAYERS - 1} opponents")
    seated = tuple(map(_checked_bot, given))
    encoding = Encoding(checked_rules(rules, 1 + len(seated)))
    players = encoding.rules.players
    if len(seated) != players - 1:
        raise CantStopError(
            f"opponents must have one bot for each player but the learner: {players - 1} "
            f"under these rules, not {len(seated)}"
        )
    seat = None if seat is None else bounded(seat, "seat", 0, players - 1)
    return Matchup(encoding, seated, seat)


def _checked_bot(bot: bots.Bot | str) -> bots.Bot:
    if isinstance(bot, str):
        return bots.named(bot)
    check_bot(bot)
    return bot


def checked_seed(seed: SupportsIndex) -> int:
    number = integer(seed, "seed")
    if number < 0:
        raise CantStopError(f"seed must be 0 or more, not {show(number)}")
    return number


def checked_step_limit(limit: SupportsIndex | None) -> int | None:
    if limit is None or integer(limit, "max_episode_steps") == -1:  # as gymnasium.make reads it
        return None
    return bounded(limit, "max_episode_steps", 1, MOST_STEPS)


def checked_keys(mask_in_observation: MaskArgument) -> Keys:
    if isinstance(mask_in_observation, bool):
        return ("observation", "action_mask") if mask_in_observation else None
    match mask_in_observation:
        case [str(observation), str(mask)] if observation != mask:
            return observation, mask
    raise TypeError(
        "mask_in_observation must be a bool, or two keys such as ('obs', 'mask'), "
        f"not {show(mask_in_observation)}"
    )


def observation_space(encoding: Encoding, keys: Keys = None) -> spaces.Space[Any]:
    box = spaces.Box(0, encoding.high, dtype=np.int8)
    if keys is None:
        return box
    mask = spaces.Box(0, 1, (encoding.action_count,), np.bool_)  # type: ignore[arg-type]
    return spaces.Dict({keys[0]: box, keys[1]: mask})


def packed(observation: Bytes, mask: Bytes, keys: Keys) -> Any:
    """An observation, or a batch of them, in the form that the caller has asked for."""
    return observation if keys is None else {keys[0]: observation, keys[1]: mask.astype(np.bool_)}
