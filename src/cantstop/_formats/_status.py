"""A position, apart from its pieces, as clients are told of it."""

from .._core._core import State
from ._dicts import listed
from ._json_types import LabelDict, StatusDict


def status_of(state: State) -> StatusDict:
    question = state.question
    return {
        "player": state.player,
        "mover": state.mover,
        "phase": state.phase.value,
        "dice": listed(state.dice),
        "moves": [list(move) for move in state.legal_moves()],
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
        "labels": [_label(place, text) for place, text in state.labels.items()],
        "data": {
            key: listed(value)
            for key, value in state.data.items()
            if not any(part.startswith("_") for part in key.split("."))
        },
    }


def _label(place: int | tuple[int, int], text: str) -> LabelDict:
    column, height = place if isinstance(place, tuple) else (place, None)
    return {"column": column, "height": height, "text": text}
