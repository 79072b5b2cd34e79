"""Can't Stop for OpenSpiel. Importing this registers the game ``python_cant_stop``."""

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, SupportsIndex
from urllib.parse import quote, unquote

from ._base._arguments import bounded
from ._base._errors import CantStopError, FormatError, IllegalActionError, show, show_move
from ._base._extras import needs_extra
from ._core._core import Rules, State, check_is_rules, turn_has_ended
from ._core._limits import MAX_PLAYERS
from ._core._phase import Phase
from ._core._types import Dice
from ._core.hooks._variant import Variant

with needs_extra(__name__, "openspiel"):
    import numpy as np
    import pyspiel
    from open_spiel.python.observation import IIGObserverForPublicInfoGame

from .encoding import ROLL, STOP, Encoding

__all__ = ["game_for"]

_NAME = "python_cant_stop"
_NONE = "none"  # OpenSpiel 1.6 cannot read an empty parameter
_HORIZON = 10_000
_MAX_HORIZON = 10**9  # OpenSpiel doubles it in a C int
# These are left out of a game's name while they have these values.
_RARE_PARAMETERS = {"dice": Rules().dice, "max_turns": 0}
# What may follow the notation in a state's text
_ROLLING = " (rolling)"
_COUNTED = re.compile(r"(.*) \(turns: ([0-9]{1,10})\)")
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)

# OpenSpiel rebuilds a game from its name and parameters alone, and these can only name a class.
_variant_types: dict[str, type[Variant]] = {}


def game_for(
    rules: Rules, horizon: SupportsIndex = _HORIZON, max_turns: SupportsIndex = 0
) -> pyspiel.Game:
    """The OpenSpiel game with these rules. It ends unfinished after ``horizon`` decisions, or
    after ``max_turns`` turns unless that is 0.

    From then on, ``pyspiel.load_game`` also knows the rules' variants in this process.

    >>> from cantstop.openspiel import game_for
    >>> game_for(Rules(players=3)).num_players()
    3
    """
    check_is_rules(rules)
    parameters = _parameters(rules, *_checked_limits(horizon, max_turns))
    _variant_types.update({variant.variant_id: type(variant) for variant in rules.variants})
    return pyspiel.load_game(_NAME, parameters)


def _checked_limits(horizon: SupportsIndex, max_turns: SupportsIndex) -> tuple[int, int]:
    return (
        bounded(horizon, "horizon", 1, _MAX_HORIZON),
        bounded(max_turns, "max_turns", 0, _MAX_HORIZON),
    )


def _parameters(rules: Rules, horizon: int, max_turns: int) -> dict[str, int | str]:
    """A parameter is a number or text without commas and brackets, so lists use spaces."""
    return {
        "players": rules.players,
        "heights": " ".join(map(str, rules.heights)),
        "markers": rules.markers,
        "columns_to_win": rules.columns_to_win,
        "occupied": rules.occupied,
        "dice": rules.dice,
        "variants": " ".join(map(_variant_text, rules.to_dict()["variants"])) or _NONE,
        "horizon": horizon,
        "max_turns": max_turns,
    }


def _variant_text(saved: Mapping[str, Any]) -> str:
    fields = json.dumps(saved["fields"], separators=(",", ":")) if saved["fields"] else ""
    return f"{quote(saved['id'], safe='')}:{quote(fields, safe='')}"


def _read_rules(parameters: Mapping[str, Any]) -> Rules:
    listed = [] if parameters["variants"] == _NONE else parameters["variants"].split()
    try:
        heights = [int(height) for height in parameters["heights"].split()]
        variants = [
            {"id": unquote(name), "fields": json.loads(unquote(fields) or "{}")}
            for name, _, fields in (text.partition(":") for text in listed)
        ]
    except (ValueError, RecursionError) as error:
        raise FormatError(
            f"cannot read the parameters {show(parameters)}: heights are numbers and variants "
            f"are names, both separated by spaces ({error})"
        ) from None
    plain = ("players", "markers", "columns_to_win", "occupied", "dice")
    saved = {"version": 2, "heights": heights, "variants": variants}
    saved |= {name: parameters[name] for name in plain}
    return Rules.from_dict(saved, list(_variant_types.values()))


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
        parameter_specification=_parameters(Rules(), _HORIZON, 0),
    )


_CONTEST = _game_type(pyspiel.GameType.Utility.ZERO_SUM)
_SOLITAIRE = _game_type(pyspiel.GameType.Utility.GENERAL_SUM)


class _Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: Mapping[str, Any]) -> None:
        rules = _read_rules(parameters)
        horizon, max_turns = _checked_limits(parameters["horizon"], parameters["max_turns"])
        encoding, alone = Encoding(rules), rules.players == 1
        info = pyspiel.GameInfo(
            num_distinct_actions=encoding.action_count,
            max_chance_outcomes=len(rules.rolls),
            num_players=rules.players,
            min_utility=-float(horizon) if alone else -1.0,
            max_utility=0.0 if alone else 1.0,
            utility_sum=None if alone else 0.0,
            max_game_length=horizon,
        )
        named = {key: each for key, each in parameters.items() if _RARE_PARAMETERS.get(key) != each}
        super().__init__(_SOLITAIRE if alone else _CONTEST, info, named)
        self._max_turns = max_turns
        self.encoding, self._horizon, self._opening = encoding, horizon, State(encoding.rules)

    def new_initial_state(self, notation: str | None = None) -> "_State":
        if notation is None:
            return _State(self, self._opening)
        if not isinstance(notation, str):
            raise TypeError(f"a state's text must be a string, not {show(notation)}")
        text, turns = notation.removesuffix(_ROLLING), "0"
        if self._max_turns and (found := _COUNTED.fullmatch(text)):
            text, turns = found.groups()
        state = _State(self, State.parse(text, self.encoding.rules))
        state._turns, state._rolling = int(turns), notation.endswith(_ROLLING)
        if state._rolling and not state.position.can_roll:
            raise FormatError(f"the dice cannot be rolling in {show(text)}")
        if state._turns + state._rolling > self._max_turns > 0:
            raise FormatError(f"{show(notation)} goes on beyond max_turns, {self._max_turns}")
        return state

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if isinstance(iig_obs_type, dict):  # OpenSpiel's C++ passes the parameters alone
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise CantStopError(f"observations take no parameters, not {show(params)}")
        if iig_obs_type is None or (iig_obs_type.public_info and not iig_obs_type.perfect_recall):
            return _Observer(self.encoding)
        return IIGObserverForPublicInfoGame(iig_obs_type, params)

    def max_chance_nodes_in_history(self) -> int:
        return self._horizon

    def __reduce__(self) -> tuple[object, ...]:
        limits = (self._horizon, self._max_turns) if self._max_turns else (self._horizon,)
        return game_for, (self.encoding.rules, *limits)


class _State(pyspiel.State):  # type: ignore[misc]
    # OpenSpiel serializes a state by pickling its attributes, so their names are a stored format.
    _max_turns = 0

    def __init__(self, game: _Game, position: State) -> None:
        super().__init__(game)
        self.position = position
        self._encoding = game.encoding
        self._decisions_left = game._horizon
        self._turns = 0
        self._rolling = False
        if game._max_turns:
            self._max_turns = game._max_turns

    def current_player(self) -> int:
        if self._rolling:
            return _CHANCE
        return _TERMINAL if self.is_terminal() else self.position.player

    def is_terminal(self) -> bool:
        out_of_time = not (self._decisions_left or self._rolling)
        return self.position.is_over or out_of_time or self._turns == self._max_turns > 0

    def chance_outcomes(self) -> list[tuple[int, float]]:
        rules = self._encoding.rules
        return list(_chances(rules.sides, rules.dice)) if self._rolling else []

    def returns(self) -> list[float]:
        players, winners = self._encoding.rules.players, self.position.winners
        if players == 1 and self.is_terminal():
            counts = self.position.is_over or self._turns == self._max_turns > 0
            return [-float(self._turns) if counts else self.get_game().min_utility()]
        if len(winners) in (0, players):
            return [0.0] * players
        won, lost = 1 / len(winners), -1 / (players - len(winners))
        return [won if player in winners else lost for player in range(players)]

    def _legal_actions(self, player: int) -> list[int]:
        return self._encoding.legal_actions(self.position)

    def _apply_action(self, action: int) -> None:
        before, rolled = self.position, self._rolling
        if rolled:
            self.position, self._rolling = before.roll(self._dice(action)), False
        elif self.is_terminal():
            raise IllegalActionError("cannot act: the game is over", "game_over")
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
        self._turns += turn_has_ended(before, self.position, rolled)

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE:
            return " ".join(map(str, ("dice", *self._dice(action))))
        if action in (ROLL, STOP):
            return "roll" if action == ROLL else "stop"
        return self._encoding.choice(action) or show_move(self._encoding.move(action))

    def _dice(self, outcome: int) -> Dice:
        rolls = self._encoding.rules.rolls
        if not 0 <= outcome < len(rolls):
            raise IllegalActionError(
                f"there is no chance outcome {outcome}: they are 0 to {len(rolls) - 1}", "bad_dice"
            )
        return rolls[outcome][0]

    def __str__(self) -> str:
        turns = f" (turns: {self._turns})" if self._max_turns else ""
        return self.position.notation() + turns + _ROLLING * self._rolling

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled_state, (self.get_game(), self.serialize())


class _Observer:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self.tensor = np.zeros(encoding.observation_size, np.float32)
        views = {name: self.tensor[where] for name, where in encoding.fields.items()}
        self.dict = {name: view for name, view in views.items() if view.size}

    def set_from(self, state: _State, player: int) -> None:
        self.tensor[:] = self._encoding.observe(state.position, player)

    def string_from(self, state: _State, player: int) -> str:
        return str(state)


@cache
def _chances(sides: int, dice: int) -> tuple[tuple[int, float], ...]:
    rolls = Rules(heights=[1] * (2 * sides - 1), dice=dice).rolls
    return tuple((outcome, ways / sides**dice) for outcome, (_, ways) in enumerate(rolls))


def _unpickled_state(game: pyspiel.Game, text: str) -> pyspiel.State:
    return game.deserialize_state(text)


pyspiel.register_game(_CONTEST, _Game)
