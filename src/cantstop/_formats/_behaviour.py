"""A fingerprint of how some Rules play, by which a stored model notices that a rule was edited.

It digests a fixed series of trial games, so a comment or a tidier hook changes nothing. Stored
models hold the result: the trial of a version must never change.
"""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice
from typing import Any

from .._base._errors import FormatError, check_version, show
from .._core._core import Rules, State
from .._core.hooks._variant import Variant, hooks_of

VERSION = 1

_ACTIONS = 6000  # in the trial of the whole rules
_ACTIONS_ALONE = 2000  # in that of one variant, which only serves to name it
_LONGEST_GAME = 1500
_SURVEY_EVERY = 64  # at so many actions, the moves of many rolls are listed
_SURVEYED_ROLLS = 126
_BOLDNESS = (3, 2, 5, 3, 9, 2)  # by game: a player who may stop does so once in so many times
_MASK = 2**64 - 1


def behaviour_of(rules: Rules) -> dict[str, Any] | None:
    """What to store, as JSON. It takes some 0.1 s, and rules without variants need nothing."""
    if not rules.variants:
        return None
    own = own_variants(rules)
    return {
        "version": VERSION,
        "play": _digest(rules, _ACTIONS),
        "own": [digest_alone(rules, each) if len(own) > 1 else "" for each in own],
    }


def check_behaviour(rules: Rules, stored: Any) -> None:
    """Refuse rules that no longer play as they did. None stands for a time that kept no record."""
    if stored is None:
        return
    kinds = {"version": int, "play": str, "own": list}
    if isinstance(stored, dict) and type(stored.get("version")) is int:
        check_version("the record of the rules' behaviour", stored["version"], VERSION)
    if not isinstance(stored, dict) or {key: type(stored[key]) for key in stored} != kinds:
        raise FormatError(f"the record of the rules' behaviour is damaged: {show(stored)}")
    own = own_variants(rules)
    # The shipped variants as they come are the same rules in every release.
    if not (own or stored["own"]) or stored["play"] == _digest(rules, _ACTIONS):
        return
    suspects = own or list(rules.variants)
    if len(own) == len(stored["own"]) > 1:
        pairs = zip(own, stored["own"], strict=True)
        suspects = [each for each, was in pairs if digest_alone(rules, each) != was] or own
    names = " or ".join(dict.fromkeys(variant.variant_id for variant in suspects))
    raise FormatError(f"the variant {names} has been edited since: the rules now play otherwise")


def own_variants(rules: Rules) -> list[Variant]:
    return [variant for variant in rules.variants if not _is_as_shipped(variant)]


def _is_as_shipped(variant: Variant) -> bool:
    homes = [
        getattr(hook, "__globals__", {}).get("__name__") for hook in hooks_of(variant).values()
    ]
    return all(
        str(home).startswith("cantstop.variants") for home in (type(variant).__module__, *homes)
    )


def digest_alone(rules: Rules, variant: Variant) -> str:
    try:
        return _digest(rules.replace(variants=[variant]), _ACTIONS_ALONE)
    except Exception:  # it may need the others
        return ""


def _digest(rules: Rules, actions: int) -> str:
    digest = blake2b(digest_size=8)
    # Equal rules, with none of the answers that the hooks gave before an edit.
    for seen in islice(_trial(rules.replace()), actions):
        digest.update(ascii(seen).encode())
    return digest.hexdigest()


def _words() -> Iterator[int]:
    """SplitMix64, since Python does not promise the streams of `random`."""
    state = 0
    while True:
        word = state = state + 0x9E3779B97F4A7C15 & _MASK
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        word = (word ^ word >> 27) * 0x94D049BB133111EB & _MASK
        yield word ^ word >> 31


def _trial(rules: Rules) -> Iterator[object]:
    """All that can be seen of each position, in game after game."""
    words, rolls = _words(), sorted(dice for dice, _ in rules.rolls)
    stride = -(-len(rolls) // _SURVEYED_ROLLS)
    for game in range(_ACTIONS):
        try:
            state, board = State(rules), None
            for action in range(_LONGEST_GAME):
                word = next(words)
                if state.can_roll and word >> 48 < 2**16 // _SURVEY_EVERY:
                    yield [state.legal_moves(dice) for dice in rolls[action % stride :: stride]]
                banked = state.banked
                yield _seen(state), None if banked == board else list(map(_pairs, banked))
                if state.is_over:
                    break
                state, board = _next(state, word, rolls, _BOLDNESS[game % len(_BOLDNESS)]), banked
        except Exception:  # where a rule fails is part of how it behaves
            yield "failed"


def _pairs(mapping: Any) -> list[Any]:
    return sorted(mapping.items())


def _seen(state: State) -> tuple[object, ...]:
    question = state.question
    return (
        *(state.mover, state.phase.value, state.dice, _pairs(state.markers), _pairs(state.data)),
        *(state.legal_moves(), state.choices(), state.can_roll, state.can_stop),
        question and (question.topic, question.player, question.default, question.weights),
        *(state.scores, state.winners, state.resigned),
    )


def _next(state: State, word: int, rolls: list[Any], boldness: int) -> State:
    """Every distinct roll and every answer is as likely as any other, so rare ones are met."""
    word, pick = divmod(word, 2**24)
    moves, choices = state.legal_moves(), state.choices()
    if choices and (word % 4 == 0 or not (moves or state.can_roll or state.can_stop)):
        return state.choose(choices[pick % len(choices)])
    if moves:
        return state.advance(moves[pick % len(moves)])
    if state.can_stop and (word // 4 % boldness == 0 or not state.can_roll):
        return state.stop()
    return state.roll(rolls[pick % len(rolls)])
