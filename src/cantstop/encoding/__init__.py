"""Positions as arrays and actions as numbers: the one format that every adapter shares."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import methodcaller
from types import MappingProxyType
from typing import Final, Self, SupportsIndex, final

from .._base._arguments import bounded, integer, integers
from .._base._errors import CantStopError, FormatError, IllegalActionError, show
from .._base._extras import needs_extra
from .._core._core import Rules, State, rules_or_standard
from .._core._limits import MAX_STEPS
from .._core._types import Ints, Move

with needs_extra(__name__, "rl"):
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

from ._contents import FIRST_MOVE, Contents
from ._encoding import Coder
from ._inverse import hot, position_behind

__all__ = ["ROLL", "STOP", "VERSION", "Encoding"]

VERSION: Final = 1
"""The version of the format. Store it, and the rules, beside a trained model."""
ROLL: Final = 0
"""The action that rolls the dice."""
STOP: Final = 1
"""The action that stops."""


@final
class Encoding:
    """The actions and observations of one set of rules, by default the standard ones.

    It is immutable, and equal to any other encoding of the same rules. A variant that keeps
    ``State.data`` needs a ``features`` hook, and one that offers choices or asks players a
    ``choice_names`` hook: without it, it gets an :class:`~cantstop.InvalidRulesError`.

    >>> from cantstop.encoding import Encoding
    >>> encoding = Encoding()
    >>> encoding.action_count, encoding.observation_size
    (79, 43)
    >>> [encoding.move(action) for action in encoding.legal_actions(State().roll((3, 4, 2, 6)))]
    [(5, 10), (6, 9), (7, 8)]
    """

    __slots__ = ("_coder", "_contents", "_rules")

    _rules: Rules
    _contents: Contents
    _coder: Coder

    def __new__(cls, rules: Rules | None = None) -> "Encoding":
        return _encoding_of(rules_or_standard(rules), True)

    @property
    def rules(self) -> Rules:
        """The rules that the numbers follow from."""
        return self._rules

    @property
    def action_count(self) -> int:
        """How many actions there are: :data:`ROLL`, :data:`STOP`, every move and every choice."""
        return FIRST_MOVE + len(self._contents.numbers)

    @property
    def observation_size(self) -> int:
        """The length of an observation."""
        return self._contents.size

    @property
    def fields(self) -> Mapping[str, slice]:
        """Where each field lies in an observation, in order."""
        return MappingProxyType(self._contents.fields)

    @property
    def high(self) -> NDArray[np.int8]:
        """The highest value of each entry of an observation. The lowest is 0."""
        rules, high = self._rules, np.ones(self.observation_size, np.int8)
        fields = self._contents.fields
        high[fields["banked"]] = rules.heights * rules.players
        high[fields["markers"]] = rules.heights
        for name, highest in {"dice": rules.sides, **self._contents.highest}.items():
            high[fields[name]] = highest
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
            return contents.numbers[move]
        steps = tuple(sorted(integers(move, "move", MAX_STEPS)))
        if steps not in contents.numbers:
            lengths = " or ".join(map(str, sorted(contents.lengths)))
            columns = self._rules.columns
            named = f"{columns[0]} to {columns[-1]}" if isinstance(columns, range) else columns
            raise IllegalActionError(
                f"no action is the move {show(move)}: a move has {lengths} steps, on columns "
                f"{named}",
                "malformed",
            )
        return contents.numbers[steps]

    def move(self, action: SupportsIndex) -> Move:
        """The move that an action plays. :data:`ROLL`, :data:`STOP` and choices are not moves."""
        number, moves = self._checked(action), self._contents.moves
        if not 0 <= number - FIRST_MOVE < len(moves):
            raise IllegalActionError(
                f"action {number} is not a move: moves are 2 to {FIRST_MOVE + len(moves) - 1}",
                "malformed",
            )
        return moves[number - FIRST_MOVE]

    def choice(self, action: SupportsIndex) -> str | None:
        """The choice or answer that an action gives, or ``None`` for any other action."""
        place = self._checked(action) - FIRST_MOVE - len(self._contents.moves)
        return self._contents.choices[place] if place >= 0 else None

    def legal_actions(self, state: State) -> list[int]:
        """The actions open to the player to act, ascending; none in a draw or a finished game."""
        return self._coder.legal_actions(state)

    def mask(self, state: State | Iterable[State]) -> NDArray[np.int8]:
        """1 for each legal action, and 0 for the others. A sequence gives a row for each State."""
        return self._coder.mask(state)

    def observe(
        self, state: State | Iterable[State], player: SupportsIndex | None = None
    ) -> NDArray[np.int8]:
        """The position as ``player`` sees it, by default the player to act.

        A sequence gives a row for each State, many times faster than a loop.

        >>> from cantstop.encoding import Encoding
        >>> Encoding().observe([State()] * 1000).shape
        (1000, 43)
        """
        return self._coder.observe(state, player)

    def successors(
        self, states: State | Iterable[State]
    ) -> tuple[NDArray[np.int8], NDArray[np.int64], NDArray[np.int64]]:
        """``(observations, parents, actions)``, with a row for every legal action but a roll.

        Each observation is of the position after the action, as the player who took it sees it.
        ``parents`` index ``states``. Rows are sorted by parent, and then by action.

        >>> from cantstop.encoding import Encoding
        >>> rolled = State().roll((3, 4, 2, 6))
        >>> observations, parents, actions = Encoding().successors([rolled, rolled.advance((7, 8))])
        >>> observations.shape, parents.tolist(), actions.tolist()
        ((4, 43), [0, 0, 0, 1], [48, 54, 59, 1])
        """
        return self._coder.successors(states)

    def position(self, observation: ArrayLike, player: SupportsIndex | None = None) -> State:
        """The State that looks like ``observation`` to ``player``: the inverse of :meth:`observe`.

        ``player`` may be left out in solitaire, and where the ``seat`` field has entries.
        An array that no position gives is a :class:`~cantstop.FormatError`. So are features of
        your own variant that the opening position's ``data`` does not give: they cannot be undone.
        """
        seen, fields = self._checked_observation(observation), self._contents.fields
        part = {name: seen[where].tolist() for name, where in fields.items()}
        last = self._rules.players - 1
        if player is None and last and not part["seat"]:
            raise CantStopError(
                f"this observation does not hold the observer's seat: pass player, 0 to {last}"
            )
        observer = hot(part["seat"]) if player is None else bounded(player, "player", 0, last)
        try:
            state = position_behind(self._contents, part, observer)
        except CantStopError as error:
            raise FormatError(f"no position gives this observation: {error}") from error
        again = self.observe(state, observer)
        for name, where in fields.items():
            if again[where].tolist() != part[name]:
                raise FormatError(
                    f"no position gives this observation: its {name!r} is {part[name]}, where "
                    f"the rest implies {again[where].tolist()}"
                )
        return state

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Encoding):
            return NotImplemented
        return self._rules == other._rules and self.observation_size == other.observation_size

    def __hash__(self) -> int:
        return hash(self._rules)

    def __repr__(self) -> str:
        return f"Encoding({self._rules!r})"

    def __reduce__(self) -> tuple[object, ...]:
        if self._contents.whole:
            return Encoding, (self._rules,)
        return methodcaller("_narrowed"), (Encoding(self._rules),)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _decided(self, state: State, action: int) -> State:
        """The position after any action but a roll."""
        if action == STOP:
            return state.stop()
        name = self.choice(action) if self._contents.choices else None
        return state.advance(self.move(action)) if name is None else state.choose(name)

    def _narrowed(self) -> "Encoding":
        """The encoding of a stored environment whose observations lack the last fields."""
        return _encoding_of(self._rules, False)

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


@lru_cache(maxsize=32)
def _encoding_of(rules: Rules, whole: bool) -> Encoding:
    encoding = object.__new__(Encoding)
    encoding._rules, encoding._contents = rules, Contents(rules, whole)
    encoding._coder = Coder(rules, encoding._contents)
    return encoding
