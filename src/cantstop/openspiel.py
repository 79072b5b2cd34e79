"""Can't Stop for OpenSpiel. Importing this registers the game ``python_cant_stop``."""

import re
import sys
from collections.abc import Mapping
from functools import lru_cache
from operator import methodcaller
from traceback import walk_stack
from typing import Any, SupportsIndex

from ._base._errors import (
    CantStopError,
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    VariantError,
    show,
    show_move,
)
from ._base._extras import needs_extra
from ._core._core import Rules, State, check_is_rules, turn_has_ended
from ._core._limits import MAX_CHOICES, MAX_IN_A_ROW, MAX_PLAYERS
from ._core._phase import Phase
from ._core._types import Dice
from ._core.hooks._variant import overrides
from ._formats._data import is_hidden
from ._formats._spiel_parameters import HORIZON, checked_limits, named, parameters_of, read_rules
from ._formats.upgrade import _unpickled_state as _unpickled_state
from .variants import Teams

with needs_extra(__name__, "openspiel"):
    import numpy as np
    import pyspiel
    from open_spiel.python.observation import IIGObserverForPublicInfoGame

from .encoding import ROLL, STOP, Encoding
from .encoding._encoding import with_keys_left_out
from .encoding._trial import endgame_positions, trial_positions

__all__ = ["game_for"]

_NAME = "python_cant_stop"
_LARGEST_INT = 2**31 - 1
_SHORT_HORIZON = 1000  # below this, a state's text says how many decisions are left
# What may follow the notation in a state's text
_ROLLING = " (rolling)"
_COUNTS = re.compile(r"(.*?)(?: \(turns: ([0-9]{1,10})\))?(?: \(left: ([0-9]{1,3})\))?", re.DOTALL)
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_VALUE_ITERATION = "open_spiel.python.algorithms.value_iteration"


def game_for(
    rules: Rules, horizon: SupportsIndex = HORIZON, max_turns: SupportsIndex = 0
) -> pyspiel.Game:
    """The OpenSpiel game with these rules. It ends unfinished after ``horizon`` decisions, or
    after ``max_turns`` turns unless that is 0.

    From then on, ``pyspiel.load_game`` also knows the rules' variants in this process.

    >>> from cantstop.openspiel import game_for
    >>> game_for(Rules(players=3)).num_players()
    3
    """
    check_is_rules(rules)
    game = pyspiel.load_game(_NAME, parameters_of(rules, *checked_limits(horizon, max_turns)))
    if game.encoding.rules != rules:
        raise InvalidRulesError(
            f"OpenSpiel rebuilds a game from its parameters, and those of {show(rules)} give "
            f"other rules: {show(game.encoding.rules)}"
        )
    return game


def _game_type(utility: pyspiel.GameType.Utility) -> pyspiel.GameType:
    return pyspiel.GameType(
        short_name=_NAME,
        long_name="Python Can't Stop",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=utility,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=MAX_PLAYERS,
        min_num_players=1,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters_of(Rules(), HORIZON, 0),
    )


_ZERO_SUM = _game_type(pyspiel.GameType.Utility.ZERO_SUM)
_GENERAL_SUM = _game_type(pyspiel.GameType.Utility.GENERAL_SUM)


@lru_cache(maxsize=32)
def _counts_of_winners(rules: Rules) -> frozenset[int]:
    """How many players may win, as far as a trial of the rules can tell."""
    if all(type(v).__module__ == Teams.__module__ for v, _ in overrides(rules.variants, "outcome")):
        teams = [team for v in rules.variants if isinstance(v, Teams) for team in v.teams or ()]
        return frozenset({max(map(len, teams), default=1)})
    positions = trial_positions(rules) + endgame_positions(rules)
    return frozenset(len(state.winners) for state in positions if state.is_over)


def _is_contest(rules: Rules) -> bool:
    """Whether some win at the others' cost, so that a win by all would be a tie. It cannot be
    one if there are also games that nobody wins."""
    counts, ties = _counts_of_winners(rules), {0, rules.players}
    return bool(counts - ties) and not counts >= ties


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: Mapping[str, Any]) -> None:
        rules = read_rules(parameters)
        horizon, max_turns = checked_limits(parameters["horizon"], parameters["max_turns"])
        encoding, alone = Encoding(rules), rules.players == 1
        is_contest, asks = not alone and _is_contest(rules), encoding._contents.asks
        info = pyspiel.GameInfo(
            num_distinct_actions=encoding.action_count,
            max_chance_outcomes=max(len(rules.rolls), MAX_CHOICES * asks),
            num_players=rules.players,
            min_utility=-float(horizon) if alone else -1.0,
            max_utility=0.0 if alone else 1.0,
            utility_sum=0.0 if is_contest else None,
            max_game_length=horizon,
        )
        super().__init__(_ZERO_SUM if is_contest else _GENERAL_SUM, info, named(parameters))
        self._max_turns, self._horizon = max_turns, horizon
        self.encoding, self._opening = encoding, State(encoding.rules)

    def new_initial_state(self, notation: str | State | None = None) -> "_State":
        if notation is None:
            return _State(self, self._opening)
        if isinstance(notation, State):
            self.encoding.legal_actions(notation)  # refuses other rules
            return _State(self, notation)
        if not isinstance(notation, str):
            raise TypeError(f"a state's text must be a string, not {show(notation)}")
        text, turns, left = _COUNTS.fullmatch(notation.removesuffix(_ROLLING)).groups()  # type: ignore[union-attr]
        state = _State(self, State.parse(text, self.encoding.rules))
        state._turns, state._rolling = int(turns or 0), notation.endswith(_ROLLING)
        state._decisions_left = int(left or self._horizon)
        if state._rolling and not state.position.can_roll:
            raise FormatError(f"the dice cannot be rolling in {show(text)}")
        if state._turns + state._rolling > self._max_turns > 0:
            raise FormatError(f"{show(notation)} goes on beyond max_turns, {self._max_turns}")
        if state._decisions_left > self._horizon:
            raise FormatError(f"{show(notation)} goes on beyond the horizon, {self._horizon}")
        return state

    def new_initial_states(self) -> list["_State"]:
        """OpenSpiel's value_iteration starts here. It knows no reward but the last, so in
        solitaire it would value any loop at 0; and it asks nothing that a game could decline."""
        state = self.new_initial_state()
        if self.num_players() == 1 and self._horizon >= _SHORT_HORIZON:
            callers = (frame.f_globals.get("__name__") for frame, _ in walk_stack(sys._getframe()))
            if _VALUE_ITERATION in callers:
                if not self._max_turns:
                    raise _unsolvable("the turns have no bound", "max_turns")
                state._this_turn = frozenset([state.position])
        return [state]

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if isinstance(iig_obs_type, dict):  # OpenSpiel's C++ passes the parameters alone
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise CantStopError(f"observations take no parameters, not {show(params)}")
        if iig_obs_type is None or (iig_obs_type.public_info and not iig_obs_type.perfect_recall):
            return _Observer(self.encoding)
        return IIGObserverForPublicInfoGame(iig_obs_type, params)

    def max_chance_nodes_in_history(self) -> int:
        draws = (self._horizon + 1) * 2 * MAX_IN_A_ROW * self.encoding._contents.asks
        return min(self._horizon + draws, _LARGEST_INT - self._horizon)

    def __reduce__(self) -> tuple[object, ...]:
        limits = (self._horizon, self._max_turns) if self._max_turns else (self._horizon,)
        return game_for, (self.encoding.rules, *limits)


class _State(pyspiel.State):  # type: ignore[misc]
    # OpenSpiel serializes a state by pickling its attributes, so their names are a stored format.
    _max_turns = 0
    _is_short = False
    _this_turn: frozenset[State] = frozenset()  # its positions, only for value_iteration

    def __init__(self, game: _Game, position: State) -> None:
        super().__init__(game)
        self.position = position
        self._encoding = game.encoding
        self._decisions_left = game._horizon
        self._turns = 0
        self._rolling = False
        if game._max_turns:
            self._max_turns = game._max_turns
        if game._horizon < _SHORT_HORIZON:
            self._is_short = True

    def current_player(self) -> int:
        if self.is_terminal():
            return _TERMINAL
        return _CHANCE if self._awaits_chance() else self.position.player

    def is_terminal(self) -> bool:
        out_of_time = not (self._decisions_left or self._awaits_chance())
        return self.position.is_over or out_of_time or self._turns == self._max_turns > 0

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._rolling:
            return list(_chances(self._encoding.rules))
        question = None if self.is_terminal() else self.position.question
        weights = question.weights or () if question else ()
        return [(outcome, weight / sum(weights)) for outcome, weight in enumerate(weights)]

    def returns(self) -> list[float]:
        rules, winners = self._encoding.rules, self.position.winners
        players = rules.players
        if players == 1 and self.is_terminal():
            counts = winners if self.position.is_over else self._turns == self._max_turns > 0
            worst = self.get_game().min_utility()
            return [max(-float(self._turns), worst) if counts else worst]
        if len(winners) == players:
            return [self._return_of_all()] * players
        won, lost = 1 / (len(winners) or 1), -bool(winners) / (players - len(winners))
        return [won if player in winners else lost for player in range(players)]

    def _return_of_all(self) -> float:
        rules = self._encoding.rules
        if not _is_contest(rules):
            return 1.0
        if 0 in _counts_of_winners(rules):
            names = " and ".join(type(v).__name__ for v, _ in overrides(rules.variants, "outcome"))
            raise VariantError(
                f"under {names} everyone has won, which a trial of the rules never saw. OpenSpiel "
                "was told that the game is zero-sum, where that would look like a loss by all"
            )
        return 0.0

    def _awaits_chance(self) -> bool:
        return self._rolling or self.position.phase is Phase.CHANCE

    def _legal_actions(self, player: int) -> list[int]:
        return self._encoding.legal_actions(self.position)

    def _apply_action(self, action: int) -> None:
        before, rolled = self.position, self._rolling
        if rolled:
            self.position, self._rolling = before.roll(self._dice(action)), False
        elif self.is_terminal():
            raise IllegalActionError("cannot act: the game is over", "game_over")
        elif before.phase is Phase.CHANCE:
            self.position = before.choose(self._answer(action))
        else:
            if action != ROLL:
                self.position = self._encoding._decided(before, action)
            elif before.can_roll:
                self._rolling = True
            else:
                awaited = "a choice" if before.phase is Phase.CHOOSE else "a move"
                raise IllegalActionError(
                    f"cannot roll: the game waits for {awaited}", "wrong_phase"
                )
            self._decisions_left -= 1
        if self._rolling:  # the position still tells of the action before
            return
        has_ended = turn_has_ended(before, self.position, rolled)
        self._turns += has_ended
        if self._this_turn:
            earlier = frozenset() if has_ended else self._this_turn
            if self.position in earlier:
                raise _unsolvable("a turn can go on for ever", f"a horizon below {_SHORT_HORIZON}")
            self._this_turn = earlier | {self.position}

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE and (question := self.position.question) and question.weights:
            return f"{question.topic}: {self._answer(action)}"
        if player == _CHANCE:
            return " ".join(map(str, ("dice", *self._dice(action))))
        if action in (ROLL, STOP):
            return "roll" if action == ROLL else "stop"
        return self._encoding.choice(action) or show_move(self._encoding.move(action))

    def _dice(self, outcome: int) -> Dice:
        rolls = self._encoding.rules.rolls
        return rolls[_checked_outcome(outcome, len(rolls), "bad_dice")][0]

    def _answer(self, outcome: int) -> str:
        options = self.position.choices()
        return options[_checked_outcome(outcome, len(options), "illegal_choice")]

    def _text(self, position: State) -> str:
        """Algorithms take states with one text to be one, so it has the counts that matter."""
        counts_turns = self._max_turns or (self._is_short and position.rules.players == 1)
        turns = f" (turns: {self._turns})" if counts_turns else ""
        left = f" (left: {self._decisions_left})" if self._is_short else ""
        return position.notation() + turns + left + _ROLLING * self._rolling

    def __str__(self) -> str:
        return self._text(self.position)

    def __reduce__(self) -> tuple[object, ...]:
        return methodcaller("deserialize_state", self.serialize()), (self.get_game(),)


class _Observer:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self.tensor = np.zeros(encoding.observation_size, np.float32)
        views = {name: self.tensor[where] for name, where in encoding.fields.items()}
        self.dict = {name: view for name, view in views.items() if view.size}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor[:] = self._encoding.observe(state.position, player)

    def string_from(self, state: _State, player: int) -> str:
        hidden = [key for key in state.position.data if is_hidden(key)]
        return state._text(with_keys_left_out(state.position, hidden))


def _unsolvable(cause: str, limit: str) -> CantStopError:
    return CantStopError(
        f"OpenSpiel's value_iteration cannot solve this solitaire game, since {cause}. "
        f"Set {limit}, or use cantstop.solver.solve"
    )


def _checked_outcome(outcome: int, count: int, reason: str) -> int:
    if not 0 <= outcome < count:
        raise IllegalActionError(
            f"there is no chance outcome {outcome}: they are 0 to {count - 1}", reason
        )
    return outcome


@lru_cache(maxsize=32)
def _chances(rules: Rules) -> tuple[tuple[int, float], ...]:
    throws = sum(ways for _, ways in rules.rolls)
    return tuple((outcome, ways / throws) for outcome, (_, ways) in enumerate(rules.rolls))


pyspiel.register_game(_ZERO_SUM, _Game)
