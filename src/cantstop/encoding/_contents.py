"""Which moves, choices and features the encoding of some rules holds, and what it refuses."""

from itertools import combinations_with_replacement

from .._base._arguments import bounded, sequence
from .._base._errors import InvalidRulesError, show, show_move
from .._core._core import Rules, State, choice_names, features_of
from .._core._limits import MAX_STEPS
from .._core._types import Move
from .._core.hooks._variant import overrides
from . import _memory, _observation
from ._trial import trial_positions

_USUAL_LENGTHS = (1, 2)
_FEATURES = "features(self, state, player, features)"
_CHOICE_NAMES = "choice_names(self, rules, names)"


class Contents:
    """A trial of the rules decides these, so that most refusals come before any training."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.choices = choice_names(rules)
        if self._has_hook("choices") and not self._has_hook("choice_names"):
            raise self._refusal(f"its choices have no numbers. Add the hook {_CHOICE_NAMES}")
        self.shipped = _memory.shipped_features(rules)  # None if a user's hook gives features
        self.shipped_keys = _memory.keys_of(rules, self.shipped or ())

        positions = trial_positions(rules)
        lengths = {*_USUAL_LENGTHS, _observation.longest_move(rules) or 1, *self._declared()}
        for state in positions:
            self.check_shown(state)
            lengths.update(map(len, state.legal_moves()))
            for name in set(state.choices()).difference(self.choices):
                raise self.unnumbered(name)

        # Rules that need nothing but the plain layout get it, without shipped variants' features.
        is_plain = (
            self.shipped is not None
            and lengths == {*_USUAL_LENGTHS}
            and rules.dice == Rules().dice
            and not (self._has_hook("pairings") or self._has_hook("choices"))
            and not any(state.data for state in positions)
        )
        self.feature_count = 0 if is_plain else len(features_of(State(rules), 0))
        if self._has_hook("moves") and not is_plain:
            lengths.add(0)  # it costs one action, and the trial may have missed it
        self.lengths = (*_USUAL_LENGTHS, *sorted(lengths.difference(_USUAL_LENGTHS)))
        self.moves = tuple(
            move
            for steps in self.lengths
            for move in combinations_with_replacement(rules.columns, steps)
        )

    def check_shown(self, state: State) -> None:
        """Refuse a position of which an observation would hide a part."""
        if self.shipped is None or not (state.data or state.resigned):
            return
        if hidden := sorted(state.data.keys() - self.shipped_keys):
            raise self._refusal(
                f"the position remembers {show(hidden)} in State.data, which no feature shows. "
                f"Add the hook {_FEATURES}"
            )
        if state.resigned:
            raise self._refusal(
                f"the players {show(state.resigned)} have resigned, which no feature shows. "
                f"Add the hook {_FEATURES}"
            )

    def unnumbered(self, action: Move | str) -> InvalidRulesError:
        """The error for a legal move or choice that is no action."""
        if isinstance(action, str):
            return self._refusal(
                f"the choice {show(action)} is offered, but has no number. "
                f"Return it from the hook {_CHOICE_NAMES}"
            )
        return self._refusal(
            f"the move {show_move(action)} is legal, but has no number. Beside the moves hook, "
            f"add move_lengths = ({len(action)},)"
        )

    def _declared(self) -> list[int]:
        return [
            bounded(steps, "each of move_lengths", 0, MAX_STEPS, InvalidRulesError)
            for variant, _ in overrides(self.rules.variants, "moves")
            for steps in sequence(getattr(variant, "move_lengths", ()), "move_lengths", MAX_STEPS)
        ]

    def _has_hook(self, hook: str) -> bool:
        return bool(overrides(self.rules.variants, hook))

    def _refusal(self, reason: str) -> InvalidRulesError:
        names = ", ".join(type(variant).__name__ for variant in self.rules.variants)
        return InvalidRulesError(
            f"the encoding cannot express {names or 'this position'}: {reason}"
        )
