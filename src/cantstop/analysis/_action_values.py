"""The quick values of many positions, as an array."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from .._base._errors import show
from .._base._workers import Workers
from .._core._core import Rules, State
from .._expert.model import Model, checked_model
from .._expert.network._network import needs_hooks
from ._positions import coach_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def action_values(
    states: Iterable[State], *, model: Model | None = None, threads: SupportsIndex | None = None
) -> "NDArray[np.float64]":
    """The values of ``hint(state, deep=False)``, with a row for each State and NaN where an action
    is not legal. The columns are the actions of :class:`~cantstop.encoding.Encoding`.

    The States must have the same rules. It needs NumPy.

    >>> values = analysis.action_values([State(), State().replace(markers={7: 2})])
    >>> values.shape, (values > 0).sum(axis=1).tolist()
    ((2, 79), [1, 2])

    :param threads: by default every core, or one thread if a variant changes play.
    """
    from ..encoding import ROLL, STOP, Encoding  # which names the extra if NumPy is missing

    if not isinstance(states, Iterable):
        raise TypeError(f"states must be a sequence of States, not {show(states)}")
    positions, workers = list(states), Workers(threads)
    rules = Rules() if model is None else checked_model(model).rules
    if positions:
        coach_for(positions[0], model)  # refuses rules that need a model
        rules = positions[0].rules
    encoding = Encoding(rules)
    numbers: dict[tuple[str, Any], int] = {("roll", None): ROLL, ("stop", None): STOP}
    for detail, number in encoding._contents.numbers.items():
        numbers["choose" if isinstance(detail, str) else "advance", detail] = number
    table, width = bytearray(), encoding.action_count

    def work(batch: range) -> bytearray:
        coach = coach_for(positions[0], model)
        return coach.tabulate(positions[batch.start : batch.stop], numbers, width)

    def take(_: range, rows: bytearray) -> None:
        table.extend(rows)

    workers.run(work, len(positions), take, compiled=not needs_hooks(rules))
    import numpy as np

    return np.frombuffer(table, np.float64).reshape(len(positions), width)
