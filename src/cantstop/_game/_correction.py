"""Works out a game in which earlier actions were different."""

import json
from collections.abc import Sequence
from typing import Any, SupportsIndex

from .._base._arguments import bounded, entries, sequence
from .._base._errors import CantStopError, IllegalActionError, show
from .._core._limits import MAX_DICE, MAX_IN_A_ROW
from .._formats._data import json_integer, json_integers
from ._draws import draw_afresh
from ._game import MAX_ACTIONS, replay, write_actions
from ._record import Record, Step


class CorrectionError(IllegalActionError):
    """An action that does not fit in a corrected game. Its other attributes say why not.

    >>> game = Game()
    >>> _ = game.roll((3, 4, 2, 6)), game.advance((7, 8))
    >>> try:
    ...     game.correct(0, {"type": "roll", "dice": [3, 4, 2, 5]})
    ... except CorrectionError as error:
    ...     error.index, error.legal_moves
    (1, ((5, 9), (6, 8), (7, 7)))
    """

    __module__ = "cantstop"

    index: int
    """Where a later action stands in :attr:`Game.actions`, or where a given one would have."""

    def to_dict(self) -> dict[str, Any]:
        """The ``message`` and the attributes, ready for JSON."""
        return {**super().to_dict(), "index": self.index}


def corrected_steps(
    record: Record, index: SupportsIndex, actions: Sequence[object], replacing: SupportsIndex | None
) -> tuple[int, list[Step]]:
    """The index counted from the start, and the steps that are to stand from there on."""
    count = len(record.steps)
    first = bounded(index, "index", -count, count)
    first += count if first < 0 else 0
    if replacing is None and not actions:
        raise TypeError("correct needs actions to put in, or `replacing` to take some out")
    gone = min(len(actions), count - first) if replacing is None else replacing
    gone = bounded(gone, "replacing", 0, count - first)
    if count - gone + len(actions) > MAX_ACTIONS:
        raise CantStopError(f"a game holds at most {MAX_ACTIONS:,} actions")

    old = json.loads(write_actions(record.steps[first:]))
    seeded = record.seed is not None
    given = [_as_saved(each, old[n] if n < gone else {}, seeded) for n, each in enumerate(actions)]
    items = given + old[gone:]
    steps: list[Step] = []
    try:
        replay(record.step_before(first), items, record.seed, steps, draw_afresh)
    except IllegalActionError as error:
        n = len(steps)
        if n < len(given):
            at, what = first + n, f"{show(actions[n])} cannot be actions[{first + n}]"
        else:
            at = first + n - len(given) + gone
            what = f"actions[{at}], {show(items[n])}, no longer fits"
        misfit = CorrectionError(f"{what}: {error}", error.reason)
        vars(misfit).update(vars(error), index=at)
        raise misfit from None
    return first, steps


def _as_saved(action: object, replaced: dict[str, Any], seeded: bool) -> object:
    """A caller's action as JSON would give it, or None, which `replay` refuses."""
    drawn = replaced.get("draws", [])
    try:
        fields = dict(entries(action, "an action", 4))
        for key, value in fields.items():
            if key in ("dice", "move"):
                fields[key] = list(json_integers(value, key, MAX_DICE))
            elif key == "player":
                fields[key] = json_integer(value, key)
            elif key == "draws":
                draws = [dict(entries(each, key, 3)) for each in sequence(value, key, MAX_IN_A_ROW)]
                fields[key] = [each if each in drawn else each | {"typed": True} for each in draws]
            elif type(value) is not bool:
                fields[key] = str.__str__(value)
    except TypeError:
        return None
    if "dice" in fields and (fields["dice"] != replaced.get("dice") or "typed" in replaced):
        fields["typed"] = True
    if "draws" not in fields:  # mending a slip does not draw again; a seed gives the same anyway
        fields["draws"] = [each for each in drawn if "typed" in each or not seeded]
    return fields
