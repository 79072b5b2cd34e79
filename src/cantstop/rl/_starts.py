"""The `options` of `reset`."""

from collections.abc import Mapping
from typing import Any

from .._base._errors import CantStopError, show
from .._core._core import State
from ..encoding import Encoding


def checked_options(options: Mapping[str, Any] | None, *known: str) -> Mapping[str, Any]:
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise TypeError(f"options must be a dict or None, not {show(options)}")
    for name in options:
        if name not in known:
            raise CantStopError(
                f"reset has no option {show(name)}: it takes {' and '.join(map(repr, known))}"
            )
    return options


def checked_start(start: State | str, encoding: Encoding) -> State:
    """A position to begin an episode from, or its notation."""
    if isinstance(start, str):
        start = State.parse(start, encoding.rules)
    if not isinstance(start, State):
        raise TypeError(f"start must be a State or its notation, not {show(start)}")
    encoding.legal_actions(start)  # refuses other rules, and what no observation shows
    if start.is_over:
        raise CantStopError(f"an episode cannot start from a finished game: {start!r}")
    return start


def start_in(options: Mapping[str, Any] | None, encoding: Encoding) -> State | None:
    start = checked_options(options, "start").get("start")
    return None if start is None else checked_start(start, encoding)
