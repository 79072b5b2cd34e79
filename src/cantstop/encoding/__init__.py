"""Positions as arrays and actions as numbers: the one format that every adapter shares."""

import random
from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations_with_replacement
from types import MappingProxyType
from typing import Any, Final, Self, SupportsIndex, final

from .._core._arguments import bounded, integer, integers
from .._core._errors import (
    CantStopError,
    FormatError,
    IllegalActionError,
    InvalidRulesError,
    show,
    show_move,
)
from .._core._phase import Phase
from .._core._rules import Rules
from .._core._state import State
from .._core._types import Ints, Move
from .._extras import needs_extra
from . import _observation

with needs_extra(__name__, "rl"):
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = ["ROLL", "STOP", "VERSION", "Encoding"]

VERSION: Final = 1
"""The version of the format. Store it, and the rules, beside a trained model."""
ROLL: Final = 0
"""The action that rolls the dice."""
STOP: Final = 1
"""The action that stops."""

_FIRST_MOVE = 2
_PHASES = (Phase.ROLL, Phase.MOVE, Phase.DECIDE, Phase.OVER)
_TRIAL_ACTIONS = 2000


@final
class Encoding:
    """The actions and observations of one set of rules, by default the standard ones.

    It is immutable, and equal to any other encoding of the same rules. A variant that keeps
    ``State.data``, or adds a move of other than one or two steps, cannot be expressed: it
    gets an :class:`~cantstop.InvalidRulesError`.

    >>> from cantstop.encoding import Encoding
    >>> encoding = Encoding()
    >>> encoding.action_count, encoding.observation_size
    (79, 43)
    >>> [encoding.move(action) for action in encoding.legal_actions(State().roll((3, 4, 2, 6)))]
    [(5, 10), (6, 9), (7, 8)]
    """

    __slots__ = ("_actions", "_fields", "_moves", "_rules")

    _rules: Rules
    _moves: tuple[Move, ...]
    _actions: dict[Move, int]
    _fields: Mapping[str, slice]

    def __new__(cls, rules: Rules | None = None) -> "Encoding":
        if rules is not None and not isinstance(rules, Rules):
            raise TypeError(f"rules must be a Rules or None, not {show(rules)}")
        return _encoding_of(rules or Rules())

    @property
    def rules(self) -> Rules:
        """The rules that the numbers follow from."""
        return self._rules

    @property
    def action_count(self) -> int:
        """How many actions there are: :data:`ROLL`, :data:`STOP` and every move."""
        return _FIRST_MOVE + len(self._moves)

    @property
    def observation_size(self) -> int:
        """The length of an observation."""
        return int(self._fields["seat"].stop)

    @property
    def fields(self) -> Mapping[str, slice]:
        """Where each field lies in an observation, in order."""
        return self._fields

    @property
    def high(self) -> NDArray[np.int8]:
        """The highest value of each entry of an observation. The lowest is 0."""
        high = np.ones(self.observation_size, np.int8)
        high[self._fields["banked"]] = self._rules.heights * self._rules.players
        high[self._fields["markers"]] = self._rules.heights
        high[self._fields["dice"]] = self._rules.sides
        return high

    def action(self, move: Ints) -> int:
        """The number of a move, whose steps may come in any order."""
        steps = tuple(sorted(integers(move, "move", 2)))
        if steps not in self._actions:
            raise IllegalActionError(
                f"no action is the move {show(move)}: a move has one or two steps, on columns "
                f"2 to {self._rules.columns[-1]}",
                "malformed",
            )
        return self._actions[steps]

    def move(self, action: SupportsIndex) -> Move:
        """The move that an action plays. :data:`ROLL` and :data:`STOP` are not moves."""
        number = self._checked(action)
        if number < _FIRST_MOVE:
            raise IllegalActionError(
                f"action {number} is not a move: moves are 2 to {self.action_count - 1}",
                "malformed",
            )
        return self._moves[number - _FIRST_MOVE]

    def legal_actions(self, state: State) -> list[int]:
        """The actions open to the player to act, ascending; none once the game is over."""
        self._check_state(state)
        if state.can_roll:
            return [ROLL, STOP] if state.can_stop else [ROLL]
        try:
            return sorted([self._actions[move] for move in state.legal_moves()])
        except KeyError as error:
            raise self._refusal(
                f"the move {show_move(error.args[0])} is legal, and only moves of one or two "
                "steps have numbers"
            ) from None

    def mask(self, state: State) -> NDArray[np.int8]:
        """An array with 1 for each legal action, and 0 for the others."""
        return self._mask_of(self.legal_actions(state))

    def observe(self, state: State, player: SupportsIndex | None = None) -> NDArray[np.int8]:
        """The position as ``player`` sees it, by default the player to act."""
        self._check_state(state)
        observer = state.player if player is None else self._seat(player)
        return np.frombuffer(_observation.observation(state, observer), np.int8)

    def position(self, observation: ArrayLike, player: SupportsIndex | None = None) -> State:
        """The State that looks like ``observation`` to ``player``: the inverse of :meth:`observe`.

        Without ``player``, the observer is the one in the ``seat`` field, or else player 0.
        An array that no position gives is a :class:`~cantstop.FormatError`.
        """
        seen = self._checked_observation(observation)
        part = {name: seen[where].tolist() for name, where in self._fields.items()}
        players, columns = self._rules.players, self._rules.columns
        observer = _hot(part["seat"]) if player is None else self._seat(player)
        banked = np.roll(np.reshape(part["banked"], (players, -1)), observer, axis=0)
        phase = _PHASES[_hot(part["phase"])]
        named_phase: dict[str, Any] = {} if phase is Phase.OVER else {"phase": phase}
        try:
            state = State(self._rules).replace(
                player=(observer + _hot(part["turn"])) % players,
                banked=[dict(zip(columns, row, strict=True)) for row in banked.tolist()],
                markers={c: h for c, h in zip(columns, part["markers"], strict=True) if h},
                dice=part["dice"] if phase is Phase.MOVE else None,
                **named_phase,
            )
        except CantStopError as error:
            raise FormatError(f"no position gives this observation: {error}") from error
        again = self.observe(state, observer)
        for name, where in self._fields.items():
            if again[where].tolist() != part[name]:
                raise FormatError(
                    f"no position gives this observation: its {name!r} is {part[name]}, where "
                    f"the rest implies {again[where].tolist()}"
                )
        return state

    def __eq__(self, other: object) -> bool:
        return self._rules == other._rules if isinstance(other, Encoding) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rules)

    def __repr__(self) -> str:
        return f"Encoding({self._rules!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Encoding, (self._rules,)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _mask_of(self, actions: list[int]) -> NDArray[np.int8]:
        mask = np.zeros(self.action_count, np.int8)
        for action in actions:
            mask[action] = 1
        return mask

    def _checked(self, action: SupportsIndex) -> int:
        number = integer(action, "an action")
        if not 0 <= number < self.action_count:
            raise IllegalActionError(
                f"there is no action {show(number)}: actions are 0 to {self.action_count - 1}",
                "malformed",
            )
        return number

    def _checked_observation(self, observation: ArrayLike) -> NDArray[np.int8]:
        size = self.observation_size
        # The length comes first, so that NumPy is not asked to copy a huge sequence.
        if len(observation) != size or np.shape(observation) != (size,):  # type: ignore[arg-type]
            raise FormatError(f"an observation has shape ({size},): {show(observation)} does not")
        seen = np.asarray(observation)
        if seen.dtype.kind not in "iuf":  # floats too, as OpenSpiel's tensors are
            raise TypeError(f"an observation holds numbers, not {seen.dtype}")
        fits = (seen >= 0) & (seen <= self.high) & (seen == np.floor(seen))
        if not fits.all():
            index = fits.argmin()
            raise FormatError(
                f"entry {index} of the observation is {seen[index]}: it must be a whole number "
                f"from 0 to {self.high[index]}"
            )
        return seen.astype(np.int8)

    def _seat(self, player: SupportsIndex) -> int:
        return bounded(player, "player", 0, self._rules.players - 1)

    def _check_state(self, state: State) -> None:
        if not isinstance(state, State):
            raise TypeError(f"state must be a State, not {show(state)}")
        if state.rules is not self._rules and state.rules != self._rules:
            raise CantStopError(
                f"this encoding is for {show(self._rules)}, and the state has {show(state.rules)}"
            )
        if state.data:
            raise self._refusal(
                f"the position remembers {show(sorted(state.data))} in State.data, for which an "
                "observation has no room"
            )

    def _refusal(self, reason: str) -> InvalidRulesError:
        variants = self._rules.variants
        names = ", ".join(type(variant).__name__ for variant in variants) or "this position"
        return InvalidRulesError(f"the encoding cannot express {names}: {reason}")


@lru_cache(maxsize=32)
def _encoding_of(rules: Rules) -> Encoding:
    encoding = object.__new__(Encoding)
    encoding._rules = rules
    encoding._fields = MappingProxyType(_observation.fields(rules))
    encoding._moves = tuple(
        move for steps in (1, 2) for move in combinations_with_replacement(rules.columns, steps)
    )
    encoding._actions = {move: number for number, move in enumerate(encoding._moves, _FIRST_MOVE)}
    if rules.variants:
        _try_out(encoding)
    return encoding


def _try_out(encoding: Encoding) -> None:
    """Play a little, so that most refusals come now and not hours into training."""
    rules, chance = encoding.rules, random.Random(0)
    state = opening = State(rules)
    for _ in range(_TRIAL_ACTIONS):
        actions = encoding.legal_actions(state)
        if not actions:
            state = opening
        elif STOP in actions and chance.random() < 0.2:
            state = state.stop()
        elif ROLL in actions:
            state = state.roll([chance.randint(1, rules.sides) for _ in range(4)])
        else:
            state = state.advance(encoding.move(chance.choice(actions)))


def _hot(field: list[int]) -> int:
    return field.index(1) if 1 in field else 0
