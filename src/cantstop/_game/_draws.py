"""Answers the draws that an action leads to: afresh, or as a record has them."""

import random
from collections.abc import Iterable
from typing import TypeAlias

from .._base._errors import IllegalActionError, show
from .._core._core import State, seeded_answer
from .._core._limits import MAX_IN_A_ROW
from .._core._types import Question

# Each is the State that asked, the answer, and whether the host gave that in a correction.
Draws: TypeAlias = tuple[tuple[State, str, bool], ...]
_Listed: TypeAlias = tuple[str, str, bool]  # the same, with the topic for the State

SYSTEM = random.SystemRandom()


def draw_afresh(
    state: State, seed: int | None, count: int, listed: object = ()
) -> tuple[State, Draws]:
    """The State after all of its draws, which follow `count` others in the game.

    Those of the `listed` ones that are still asked keep their answers.
    """
    spare, draws = _read_draws(listed), list[tuple[State, str, bool]]()
    while (draw := state.question) and draw.weights:
        if kept := next((each for each in spare if _fits(each, draw)), None):
            spare.remove(kept)
            draws.append(_checked(state, seed, count + len(draws), kept))
        elif seed is None:
            (answer,) = SYSTEM.sample(draw.options, 1, counts=draw.weights)
            draws.append((state, answer, False))
        else:
            draws.append((state, seeded_answer(state, seed, count + len(draws)), False))
        state = state.choose(draws[-1][1])
    _refuse_surplus(each for each in spare if each[2])
    return state, tuple(draws)


def draw_as_saved(
    state: State, seed: int | None, count: int, listed: object
) -> tuple[State, Draws]:
    """The same, where the listed draws must be exactly those that are asked."""
    saved, draws = iter(_read_draws(listed)), list[tuple[State, str, bool]]()
    while (draw := state.question) and draw.weights:
        if (kept := next(saved, None)) is None or not _fits(kept, draw):
            raise IllegalActionError(
                f"the draw {show(draw.topic)} lacks its answer, one of {show(draw.options)}",
                "illegal_choice",
                legal_choices=draw.options,
            )
        draws.append(_checked(state, seed, count + len(draws), kept))
        state = state.choose(kept[1])
    _refuse_surplus(saved)
    return state, tuple(draws)


def _fits(listed: _Listed, draw: Question) -> bool:
    return listed[0] == draw.topic and listed[1] in draw.options


def _checked(state: State, seed: int | None, n: int, listed: _Listed) -> tuple[State, str, bool]:
    topic, answer, typed = listed
    if seed is not None and not typed and answer != seeded_answer(state, seed, n):
        # The message leaves out the right answer: it may reach a player.
        raise IllegalActionError(
            f"the seed gives another answer to {show(topic)}, and this one is not typed", "bad_dice"
        )
    return state, answer, typed


def _refuse_surplus(unused: Iterable[_Listed]) -> None:
    for topic, answer, _ in unused:
        raise IllegalActionError(
            f"no draw {show(topic)} can give {show(answer)} here", "illegal_choice"
        )


def _read_draws(listed: object) -> list[_Listed]:
    if not isinstance(listed, list | tuple) or len(listed) > MAX_IN_A_ROW:
        raise _malformed(listed)
    return [_read_draw(each) for each in listed]


def _read_draw(saved: object) -> _Listed:
    if isinstance(saved, dict) and saved.keys() - {"typed"} == {"topic", "answer"}:
        topic, answer, typed = saved["topic"], saved["answer"], saved.get("typed", False)
        if isinstance(topic, str) and isinstance(answer, str) and isinstance(typed, bool):
            return topic, str.__str__(answer), typed
    raise _malformed(saved)


def _malformed(given: object) -> IllegalActionError:
    return IllegalActionError(
        f'draws are a list of {{"topic": ..., "answer": ...}}, not {show(given)}', "malformed"
    )
