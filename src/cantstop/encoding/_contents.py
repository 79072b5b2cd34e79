"""Which moves, choices and fields the encoding of some rules holds, and what it refuses."""

from itertools import combinations_with_replacement

from .._base._arguments import bounded, sequence
from .._base._errors import InvalidRulesError, show, show_move
from .._core._core import (
    Rules,
    State,
    agenda_of,
    choice_names,
    features_of,
    interrupted,
    interrupts,
)
from .._core._limits import MAX_STEPS
from .._core._phase import Phase
from .._core._types import Move
from .._core.hooks._variant import overrides
from .._formats._data import is_hidden
from . import _codes, _encoding, _showing
from ._codes import CODE, HIGHEST, Agenda
from ._shipped import shipped_features
from ._trial import endgame_positions, trial_positions

FIRST_MOVE = 2

_USUAL_LENGTHS = (1, 2)
_FEATURES = "features(self, state, player, features)"
_CHOICE_NAMES = "choice_names(self, rules, names)"


class Contents:
    """A trial of the rules decides these, so that most refusals come before any training.

    Unless `whole`, they lack the fields that only a trial of the endgame adds, as do some stored
    environments. Those fields come last.
    """

    def __init__(self, rules: Rules, whole: bool) -> None:
        self.rules, self.whole = rules, whole
        self.choices = choice_names(rules)
        self.asks = self._has_hook("after_answer")
        if self._has_hook("choices") and not self._has_hook("choice_names"):
            raise self._refusal(f"its choices have no numbers. Add the hook {_CHOICE_NAMES}")
        self.shipped = shipped_features(rules)  # None if a user's hook gives features
        self.shipped_keys = tuple({key: 0 for _, keys in self.shipped or () for key in keys})
        self.shown_keys = frozenset(self.shipped_keys)
        self.codes_data = False

        positions = trial_positions(rules)
        self._check_trial(positions)
        self.agendas = {agenda_of(state): 0 for state in positions if state.question}
        lengths = {*_USUAL_LENGTHS, _encoding.longest_move(rules) or 1, *self._declared()}
        lengths.update(len(move) for state in positions for move in state.legal_moves())
        is_plain = (
            self.shipped is not None
            and lengths == {*_USUAL_LENGTHS}
            and rules.dice == Rules().dice
            and not (self._has_hook("pairings") or self._has_hook("choices") or interrupts(rules))
            and not any(state.data for state in positions)
        )
        if self._has_hook("moves") and not is_plain:
            lengths.add(0)  # it costs one action, and the trial may have missed it
        self._number_actions(lengths)

        has_features = not is_plain or (whole and self._shipped_keep_data())
        self.feature_count = len(features_of(State(rules), 0)) if has_features else 0
        if whole and not has_features:
            self.shown_keys = frozenset()
        elif whole and self.shipped is None:
            self._find_shown(positions + endgame_positions(rules))
        self._lay_out()

    def check_shown(self, state: State) -> None:
        """Refuse a position of which an observation would hide a part."""
        keys, resigned = state.data.keys() - self.shown_keys, state.resigned
        if self.shipped is None:
            if self.codes_data or not self.whole or state.is_over:
                return
            keys = {key for key in keys if not (is_hidden(key) or _showing.shows_key(state, key))}
            resigned = () if resigned and _showing.shows_resignations(state) else resigned
        advice = "Add the hook" if self.shipped is not None else "Show that in the hook"
        if keys:
            raise self._refusal(
                f"the position remembers {show(sorted(keys))} in State.data, which no feature "
                f"shows. {advice} {_FEATURES}"
            )
        if resigned:
            raise self._refusal(
                f"the players {show(resigned)} have resigned, which no feature shows. "
                f"{advice} {_FEATURES}"
            )

    def last_fields(self, state: State, observer: int) -> list[int]:
        """The entries after the features."""
        entries = [0] * self._question_size
        if state.question and (agenda := agenda_of(state)):
            entries = self.question_entries(agenda, interrupted(state).phase, observer)
        if self.codes_data:
            data = state.data
            unshown = [(k, data[k]) for k in data.keys() - self.shown_keys if not is_hidden(k)]
            entries += _codes.code_of([*unshown, *state.resigned])
        return entries

    def question_entries(self, agenda: Agenda, resumes: Phase, observer: int) -> list[int]:
        seats = [(observer + place) % self.rules.players for place in range(self.rules.players)]
        try:
            return _codes.question_entries(agenda, resumes, seats, self._places)
        except KeyError as error:
            raise self.unnumbered(error.args[0]) from None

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

    def _check_trial(self, positions: list[State]) -> None:
        numbered = set(self.choices)
        for state in positions:
            if self.shipped is not None:
                self.check_shown(state)
            for name in () if state.phase is Phase.CHANCE else state.choices():
                if name not in numbered:
                    raise self.unnumbered(name)

    def _number_actions(self, lengths: set[int]) -> None:
        self.lengths = (*_USUAL_LENGTHS, *sorted(lengths.difference(_USUAL_LENGTHS)))
        self.moves = tuple(
            move
            for steps in self.lengths
            for move in combinations_with_replacement(self.rules.columns, steps)
        )
        numbered: tuple[Move | str, ...] = (*self.moves, *self.choices)
        self.numbers = {each: number for number, each in enumerate(numbered, FIRST_MOVE)}
        self._places = {name: place for place, name in enumerate(self.choices)}

    def _shipped_keep_data(self) -> bool:
        if not self.shipped:
            return False
        return any(busts for busts, _ in self.shipped) or any(
            not self.shown_keys.isdisjoint(state.data) for state in endgame_positions(self.rules)
        )

    def _find_shown(self, positions: list[State]) -> None:
        keys = _showing.keys_by_showing(positions)
        self.shown_keys = frozenset(key for key in keys if keys[key] or is_hidden(key))
        leavers = _showing.sample([s for s in positions if s.resigned and not s.is_over])
        hides_leavers = bool(leavers) and not any(map(_showing.shows_resignations, leavers))
        self.codes_data = hides_leavers or len(self.shown_keys) < len(keys)

    def _lay_out(self) -> None:
        self.fields = _encoding.first_fields(self.rules)
        self.size: int = self.fields["seat"].stop
        question = _codes.question_sizes(self.rules.players, len(self.choices)) if self.asks else {}
        self._question_size = sum(size for size, _ in question.values())
        self.highest = {}
        later = {"features": (self.feature_count, HIGHEST), **question}
        for name, (size, highest) in (later | {"data": (CODE * self.codes_data, HIGHEST)}).items():
            if size:
                self.fields[name], self.highest[name] = slice(self.size, self.size + size), highest
                self.size += size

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
