"""A fast, exact rules engine for Sid Sackson's dice game Can't Stop.

>>> from cantstop import State
>>> State().roll((3, 4, 2, 6)).legal_moves()
((5, 10), (6, 9), (7, 8))
"""

from ._base._errors import (
    CantStopError,
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    InvalidStateError,
    VariantError,
)
from ._core._core import Rules, State
from ._core._phase import Phase
from ._core.hooks._variant import Variant

__version__ = "0.2.0"

__all__ = [
    "Action",
    "Branch",
    "CantStopError",
    "Cause",
    "CorrectionError",
    "DataValue",
    "Dice",
    "FormError",
    "FormatError",
    "Game",
    "IllegalActionError",
    "InvalidRulesError",
    "InvalidStateError",
    "ListenerError",
    "Model",
    "Move",
    "Pairing",
    "Phase",
    "Question",
    "Reason",
    "Results",
    "Rules",
    "SavedAction",
    "State",
    "Tournament",
    "Variant",
    "VariantError",
    "analysis",
    "bots",
    "events",
    "json_schema",
    "odds",
    "perft",
    "render",
    "rule_options",
    "rules_from_form",
    "simulate",
    "solver",
    "testing",
    "tournament",
    "train",
    "variants",
    "vector_path",
]

# What loads on first use, and from where. The other unbound names above are submodules.
_HOMES = {
    "Action": "_formats._json_types",
    "Branch": "_core._types",
    "Cause": "_base._reasons",
    "CorrectionError": "_game",
    "DataValue": "_core._types",
    "Dice": "_core._types",
    "FormError": "_formats._forms",
    "Game": "_game",
    "ListenerError": "_game",
    "Model": "_expert.model",
    "Move": "_core._types",
    "Pairing": "_core._types",
    "Question": "_core._types",
    "Reason": "_base._reasons",
    "Results": "_simulation._match_results",
    "SavedAction": "_formats._json_types",
    "Tournament": "analysis._standings",
    "json_schema": "_formats._schema",
    "perft": "_core._core",
    "rule_options": "_formats._form_options",
    "rules_from_form": "_formats._forms",
    "simulate": "_simulation._simulate",
    "tournament": "analysis._tournament",
    "train": "_expert.training.rounds",
    "vector_path": "_core._core",
}
# These load on first use too. They need an extra, so `import *` and `dir` leave them out.
_OPTIONAL = ("encoding", "openspiel", "rl")

TYPE_CHECKING = False  # importing typing would take longer than importing the engine
if TYPE_CHECKING:
    from . import analysis, bots, events, odds, render, solver, testing, variants
    from . import encoding as encoding
    from . import openspiel as openspiel
    from . import rl as rl
    from ._base._reasons import Cause, Reason
    from ._core._core import perft, vector_path
    from ._core._types import Branch, DataValue, Dice, Move, Pairing, Question
    from ._expert.model import Model
    from ._expert.training.rounds import train
    from ._formats._form_options import rule_options
    from ._formats._forms import FormError, rules_from_form
    from ._formats._json_types import Action, SavedAction
    from ._formats._schema import json_schema
    from ._game import CorrectionError, Game, ListenerError
    from ._simulation._match_results import Results
    from ._simulation._simulate import simulate
    from .analysis._standings import Tournament
    from .analysis._tournament import tournament
else:

    def __getattr__(name: str) -> object:
        if name not in __all__ and name not in _OPTIONAL:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
        value = globals()[name] = getattr(module, name) if name in _HOMES else module
        return value

    def __dir__() -> list[str]:
        return sorted({*__all__, "__version__"})
