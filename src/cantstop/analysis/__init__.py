"""A coach: who is ahead, what to do now, how a game was won, and whether a house rule is fair.

The numbers are the estimates of :class:`~cantstop.bots.Expert`, and suppose that everyone plays as
it does from here on. For rules that it does not know, give each function a ``model`` from
:func:`~cantstop.train`. Without one they raise :class:`~cantstop.CantStopError`, with the reason,
except for :func:`balance`, which trains one.
"""

from ._action_values import action_values
from ._balance import balance
from ._balance_result import Balance
from ._balance_sweep import Sweep, sweep
from ._positions import evaluate, expected_turns, hint
from ._report import PlayerReport, Report, TurningPoint, report
from ._results import Decision, Hint, Option, Review
from ._review import review
from ._rollout import rollout

__all__ = [
    "Balance",
    "Decision",
    "Hint",
    "Option",
    "PlayerReport",
    "Report",
    "Review",
    "Sweep",
    "TurningPoint",
    "action_values",
    "balance",
    "evaluate",
    "expected_turns",
    "hint",
    "report",
    "review",
    "rollout",
    "sweep",
]

for _name in __all__:  # pickles hold these names
    globals()[_name].__module__ = __name__
