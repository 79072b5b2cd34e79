"""A position, apart from its pieces, as clients are told of it."""

from typing import Any, cast

from .._core._core import State
from ._data import listed, visible
from ._json_types import LabelDict, StatusDict


def status_of(state: State) -> StatusDict:
    question, dice, labels, data = state.question, state.dice, state.labels, state.data
    return {
        "player": state.player,
        "mover": state.mover,
        "phase": cast(Any, str(state.phase)),
        "dice": None if dice is None else list(dice),
        "moves": list(map(list, state.legal_moves())),
        "can_roll": state.can_roll,
        "can_stop": state.can_stop,
        "choices": list(state.choices()),
        "question": None
        if question is None
        else {
            "topic": question.topic,
            "options": list(question.options),
            "player": question.player,
            "default": question.default,
        },
        "claims": {str(column): player for column, player in state.claims.items()},
        "scores": list(state.scores),
        "winners": list(state.winners),
        "resigned": list(state.resigned),
        "labels": [_label(place, text) for place, text in labels.items()] if labels else [],
        "data": {key: listed(value) for key, value in visible(data).items()} if data else {},
    }


def _label(place: int | tuple[int, int], text: str) -> LabelDict:
    column, height = place if isinstance(place, tuple) else (place, None)
    return {"column": column, "height": height, "text": text}
