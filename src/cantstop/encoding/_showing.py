"""Finding out what a user's `features` hooks show, by changing a position's memory under them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from .._core._core import State, interrupted
from ._encoding import features_given

_POSITIONS_TRIED, _VALUES_TRIED = 40, 4  # for each key


def keys_by_showing(positions: Iterable[State]) -> dict[str, bool]:
    """For each key of the positions' data, whether some feature depends on it."""
    holders = defaultdict(list)
    for state in positions:
        for key in state.data:
            holders[key].append(state)
    found = {}
    for key, states in holders.items():
        values = [*dict.fromkeys(state.data[key] for state in states)][:_VALUES_TRIED]
        found[key] = any(shows_key(state, key, values) for state in sample(states))
    return found


def shows_key(state: State, key: str, values: Iterable[Any] = ()) -> bool:
    data = dict(state.data)
    value = data.pop(key)
    others = [*values]
    if isinstance(value, int):
        others += [not value] if isinstance(value, bool) else [value + 1, abs(value - 1)]
    return _changes(state, [data, *({**data, key: other} for other in others)], True)


def shows_resignations(state: State) -> bool:
    return _changes(state, [dict(state.data)], False)


def sample(states: Sequence[State]) -> Sequence[State]:
    return states[:: len(states) // _POSITIONS_TRIED + 1]


def _changes(state: State, others: Iterable[dict[str, Any]], with_resigned: bool) -> bool:
    state = interrupted(state)
    shown = features_given(state, dict(state.data), True)
    try:
        return any(features_given(state, data, with_resigned) != shown for data in others)
    except Exception:  # a hook that cannot do without a value has read it
        return True
