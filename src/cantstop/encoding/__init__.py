"""Positions as arrays and actions as numbers: the one format that every adapter shares."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Final, Self, SupportsIndex, final

from .._base._arguments import bounded, integer, integers
from .._base._errors import (
    CantStopError,
    FormatError,
    IllegalActionError,
    show,
)
from .._base._extras import needs_extra
from .._core._core import Rules, State, features_of, rules_or_standard
from .._core._limits import MAX_STEPS
from .._core._phase import Phase
from .._core._types import Ints, Move
from . import _memory, _observation
from ._contents import Contents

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
_PHASES = (Phase.ROLL, Phase.MOVE, Phase.DECIDE, Phase.OVER, Phase.CHOOSE)


@final
class Encoding:
    """The actions and observations of one set of rules, by default the standard ones.

    It is immutable, and equal to any other encoding of the same rules. A variant that keeps
    ``State.data`` needs a ``features`` hook, and one that offers choices a ``choice_names`` hook:
    without it, it gets an :class:`~cantstop.InvalidRulesError`.

    >>> from cantstop.encoding import Encoding
    >>> encoding = Encoding()
    >>> encoding.action_count, encoding.observation_size
    (79, 43)
    >>> [encoding.move(action) for action in encoding.legal_actions(State().roll((3, 4, 2, 6)))]
    [(5, 10), (6, 9), (7, 8)]
    """

    __slots__ = ("_actions", "_contents", "_fields", "_rules")

    _rules: Rules
    _contents: Contents
    _actions: dict[Move | str, int]
    _fields: Mapping[str, slice]

    def __new__(cls, rules: Rules | None = None) -> "Encoding":
        return _encoding_of(rules_or_standard(rules))

    @property
    def rules(self) -> Rules:
        """The rules that the numbers follow from."""
        return self._rules

    @property
    def action_count(self) -> int:
        """How many actions there are: :data:`ROLL`, :data:`STOP`, every move and every choice."""
        return _FIRST_MOVE + len(self._actions)

    @property
    def observation_size(self) -> int:
        """The length of an observation."""
        return int(self._fields["seat"].stop) + self._contents.feature_count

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
        high[self._fields["seat"].stop :] = np.iinfo(np.int8).max
        return high

    def action(self, move: Ints | str) -> int:
        """The number of a move, whose steps may come in any order, or of a choice's name."""
        contents = self._contents
        if isinstance(move, str) and contents.choices:
            if move not in contents.choices:
                raise IllegalActionError(
                    f"no action is the choice {show(move)}: they are {show(contents.choices)}",
                    "malformed",
                )
            return self._actions[move]
        steps = tuple(sorted(integers(move, "move", MAX_STEPS)))
        if steps not in self._actions:
            lengths = " or ".join(map(str, sorted(contents.lengths)))
            raise IllegalActionError(
                f"no action is the move {show(move)}: a move has {lengths} steps, on columns "
                f"2 to {self._rules.columns[-1]}",
                "malformed",
            )
        return self._actions[steps]

    def move(self, action: SupportsIndex) -> Move:
        """The move that an action plays. :data:`ROLL`, :data:`STOP` and choices are not moves."""
        number, moves = self._checked(action), self._contents.moves
        if not 0 <= number - _FIRST_MOVE < len(moves):
            raise IllegalActionError(
                f"action {number} is not a move: moves are 2 to {_FIRST_MOVE + len(moves) - 1}",
                "malformed",
            )
        return moves[number - _FIRST_MOVE]

    def choice(self, action: SupportsIndex) -> str | None:
        """The name of the choice that an action takes, or ``None`` for any other action."""
        place = self._checked(action) - _FIRST_MOVE - len(self._contents.moves)
        return self._contents.choices[place] if place >= 0 else None

    def legal_actions(self, state: State) -> list[int]:
        """The actions open to the player to act, ascending; none once the game is over."""
        self._check_state(state)
        actions = ([ROLL, STOP] if state.can_stop else [ROLL]) if state.can_roll else []
        others: tuple[Move | str, ...] = (*state.legal_moves(), *state.choices())
        try:
            return actions + sorted([self._actions[each] for each in others])
        except KeyError as error:
            raise self._contents.unnumbered(error.args[0]) from None

    def mask(self, state: State) -> NDArray[np.int8]:
        """An array with 1 for each legal action, and 0 for the others."""
        return self._mask_of(self.legal_actions(state))

    def observe(self, state: State, player: SupportsIndex | None = None) -> NDArray[np.int8]:
        """The position as ``player`` sees it, by default the player to act."""
        self._check_state(state)
        observer = state.player if player is None else self._seat(player)
        return self._observe(state, observer)

    def position(self, observation: ArrayLike, player: SupportsIndex | None = None) -> State:
        """The State that looks like ``observation`` to ``player``: the inverse of :meth:`observe`.

        Without ``player``, the observer is the one in the ``seat`` field, or else player 0.
        An array that no position gives is a :class:`~cantstop.FormatError`. So are features of
        your own variant that the opening position's ``data`` does not give: they cannot be undone.
        """
        seen = self._checked_observation(observation)
        part = {name: seen[where].tolist() for name, where in self._fields.items()}
        players, columns = self._rules.players, self._rules.columns
        observer = _hot(part["seat"]) if player is None else self._seat(player)
        banked = np.roll(np.reshape(part["banked"], (players, -1)), observer, axis=0)
        phase = _PHASES[_hot(part["phase"])]
        named_phase: dict[str, Any] = {} if phase is Phase.OVER else {"phase": phase}
        has_dice = phase is Phase.MOVE or (phase is Phase.CHOOSE and any(part["dice"]))
        mover, opening = (observer + _hot(part["turn"])) % players, State(self._rules)
        claims = int((banked[mover] == self._rules.heights).sum())
        data = _memory.data_behind(part.get("features", ()), self._rules, observer, claims)
        try:
            state = opening.replace(
                player=mover,
                banked=[dict(zip(columns, row, strict=True)) for row in banked.tolist()],
                markers={c: h for c, h in zip(columns, part["markers"], strict=True) if h},
                dice=part["dice"] if has_dice else None,
                data={**opening.data, **data},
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

    def _decided(self, state: State, action: int) -> State:
        """The position after any action but a roll."""
        if action == STOP:
            return state.stop()
        name = self.choice(action) if self._contents.choices else None
        return state.advance(self.move(action)) if name is None else state.choose(name)

    def _observe(self, state: State, observer: int) -> NDArray[np.int8]:
        features = features_of(state, observer) if self._contents.feature_count else ()
        return np.frombuffer(_observation.observation(state, observer, features), np.int8)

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
        self._contents.check_shown(state)


@lru_cache(maxsize=32)
def _encoding_of(rules: Rules) -> Encoding:
    encoding = object.__new__(Encoding)
    encoding._rules = rules
    encoding._contents = contents = Contents(rules)
    encoding._fields = MappingProxyType(_observation.fields(rules, contents.feature_count))
    numbered: tuple[Move | str, ...] = (*contents.moves, *contents.choices)
    encoding._actions = {each: number for number, each in enumerate(numbered, _FIRST_MOVE)}
    return encoding


def _hot(field: list[int]) -> int:
    return field.index(1) if 1 in field else 0
